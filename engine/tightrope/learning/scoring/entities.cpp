#include <tightrope/learning/scoring/entities.h>

#include <algorithm>

namespace tightrope {
namespace {

bool marksEntity(std::string_view tag) {
    return tag.find_first_of("BIES") == 0 && (tag.size() == 1 || tag[1] == '-');
}

} // namespace

bool areEntityTags(std::span<const std::string> tags) {
    const auto marking = std::ranges::count_if(tags, marksEntity);
    return marking > 0 && marking + std::ranges::count(tags, "O") == std::ssize(tags);
}

std::vector<Entity> entitiesIn(std::span<const std::string_view> tags) {
    std::vector<Entity> entities;
    bool open = false;
    for (int item = 0; item < std::ssize(tags); ++item) {
        const std::string_view tag = tags[item];
        if (!marksEntity(tag)) {
            open = false;
            continue;
        }
        const std::string_view type = tag.substr(std::min<std::size_t>(2, tag.size()));
        if (open && (tag[0] == 'I' || tag[0] == 'E') && type == entities.back().type) {
            entities.back().last = item;
        } else {
            entities.push_back({item, item, type});
        }
        open = tag[0] == 'B' || tag[0] == 'I';
    }
    return entities;
}

} // namespace tightrope
