#include <tightrope/core/lists.h>

#include <numeric>

namespace tightrope {

Lists Lists::grouping(int count, std::span<const int> owners) {
    Lists lists;
    lists.starts_.assign(count + 1, 0);
    for (const int owner : owners) {
        ++lists.starts_[owner + 1];
    }
    std::partial_sum(lists.starts_.begin(), lists.starts_.end(), lists.starts_.begin());
    std::vector<int> next = lists.starts_;
    lists.items_.resize(owners.size());
    for (int index = 0; index < std::ssize(owners); ++index) {
        lists.items_[next[owners[index]]++] = index;
    }
    return lists;
}

void Lists::add(std::span<const int> list) {
    items_.insert(items_.end(), list.begin(), list.end());
    starts_.push_back(static_cast<int>(items_.size()));
}

} // namespace tightrope
