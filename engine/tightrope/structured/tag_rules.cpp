#include <tightrope/structured/tag_rules.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

namespace tightrope {
namespace {

/// B, I, E or S; and O for a tag that is in no span.
char roleOfTag(std::string_view tag) {
    constexpr std::string_view letters = "BIESMLU";
    constexpr std::string_view roles = "BIESIES";
    const bool prefixed = tag.size() == 1 || (tag.size() > 2 && (tag[1] == '-' || tag[1] == '_'));
    const std::size_t letter = prefixed ? letters.find(tag[0]) : std::string_view::npos;
    return letter == std::string_view::npos ? 'O' : roles[letter];
}

bool canLabelAnything(const TagRules& rules, int tags) {
    for (int tag = 0; tag < tags; ++tag) {
        if (rules.allows(TagRules::boundary, tag) && rules.allows(tag, tag) &&
            rules.allows(tag, TagRules::boundary)) {
            return true;
        }
    }
    return false;
}

} // namespace

TagRules::TagRules(std::span<const std::string> tags, SpanScheme scheme) : scheme_(scheme) {
    std::map<std::string_view, int> types;
    std::set<std::pair<char, int>> present;
    for (const std::string_view name : tags) {
        Tag& tag = tags_.emplace_back(Tag{roleOfTag(name)});
        if (tag.role != 'O') {
            const std::string_view type = name.substr(std::min<std::size_t>(name.size(), 2));
            tag.type = types.emplace(type, types.size()).first->second;
            present.emplace(tag.role, tag.type);
        }
    }
    for (Tag& tag : tags_) {
        tag.hasPartner = present.contains({'B', tag.type}) && present.contains({'I', tag.type});
    }
}

bool TagRules::allows(int earlier, int later) const {
    const Tag first = earlier == boundary ? Tag() : tags_[earlier];
    const Tag second = later == boundary ? Tag() : tags_[later];
    const bool open = first.role == 'B' || first.role == 'I';
    const bool sameSpanType = open && first.type == second.type;
    if (scheme_ == SpanScheme::Bioes) {
        return second.role == 'I' || second.role == 'E' ? sameSpanType : !open;
    }
    const char follower = scheme_ == SpanScheme::Iob2 ? 'I' : 'B';
    return scheme_ == SpanScheme::None || second.role != follower || !second.hasPartner ||
           sameSpanType;
}

std::vector<int> TagRules::illegalItems(const Example& example, std::span<const int> tags) const {
    std::vector<int> illegal;
    for (int item = 0; item < std::ssize(tags); ++item) {
        const int tag = tags[item];
        if (tag < 0) {
            continue;
        }
        const bool follows = example.startsSentence(item)
                                 ? allows(boundary, tag)
                                 : tags[item - 1] < 0 || allows(tags[item - 1], tag);
        if (!follows || (example.endsSentence(item) && !allows(tag, boundary))) {
            illegal.push_back(item);
        }
    }
    return illegal;
}

bool hasSpanTags(const Dataset& data) {
    int marking = 0;
    int typed = 0;
    for (const std::string& tag : data.labelNames) {
        marking += roleOfTag(tag) != 'O' ? 1 : 0;
        typed += roleOfTag(tag) != 'O' && tag.size() > 1 ? 1 : 0;
    }
    // Single letters may as well be parts of speech, so they count only if there is nothing else.
    const auto others = data.labelCount() - marking - std::ranges::count(data.labelNames, "O");
    return data.traits().isSequence() &&
           (others < typed || (others == 0 && std::ranges::count(data.labelNames, "B") > 0));
}

SpanUse spanUseOf(const Dataset& data, std::span<const int> examples) {
    if (!hasSpanTags(data)) {
        return {};
    }
    const bool marksEnds = std::ranges::any_of(data.labelNames, [](const std::string& tag) {
        return roleOfTag(tag) == 'E' || roleOfTag(tag) == 'S';
    });
    SpanUse best;
    for (const SpanScheme scheme : marksEnds ? std::vector{SpanScheme::Bioes}
                                             : std::vector{SpanScheme::Iob2, SpanScheme::Iob1}) {
        const TagRules rules(data.labelNames, scheme);
        std::int64_t illegal = 0;
        std::int64_t inSpans = 0;
        for (const int index : examples) {
            const Example& example = data.examples[index];
            illegal += std::ssize(rules.illegalItems(example, example.labels));
            inSpans += std::ranges::count_if(example.labels, [&](int tag) {
                return tag >= 0 && roleOfTag(data.labelNames[tag]) != 'O';
            });
        }
        const double share = 1.0 * illegal / std::max<std::int64_t>(inSpans, 1);
        if (canLabelAnything(rules, data.labelCount()) &&
            (best.scheme == SpanScheme::None || share < best.illegalShare)) {
            best = {scheme, share};
        }
    }
    return best;
}

SpanUse spanUseOf(const Dataset& data) {
    std::vector<int> all(data.size());
    std::iota(all.begin(), all.end(), 0);
    return spanUseOf(data, all);
}

} // namespace tightrope
