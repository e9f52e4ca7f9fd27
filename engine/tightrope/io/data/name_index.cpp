#include <tightrope/io/data/name_index.h>

namespace tightrope {

int NameIndex::add(std::string_view name) {
    if (const int index = find(name); index >= 0) {
        return index;
    }
    indices_.emplace(name, size());
    names_.emplace_back(name);
    return size() - 1;
}

int NameIndex::find(std::string_view name) const {
    const auto found = indices_.find(name);
    return found == indices_.end() ? -1 : found->second;
}

} // namespace tightrope
