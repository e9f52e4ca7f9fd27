#pragma once

#include <tightrope/structured/dataset.h>

namespace tightrope {

/// How tags mark spans of words, such as names.
enum class SpanScheme {
    None,
    Iob2,  ///< Every span begins with B, and I continues it.
    Iob1,  ///< Spans are runs of I, and B only parts two of one type.
    Bioes, ///< B, any number of I and then E, or a lone S. L stands for E, U for S and M for I.
};

/// Which tags may follow which.
class TagRules {
public:
    /// Stands for what comes before a sentence, and after it.
    static constexpr int boundary = -1;

    TagRules(std::span<const std::string> tags, SpanScheme scheme);

    bool allows(int earlier, int later) const;
    /// The items of an example whose `tags` may not stand where they do. Of two that clash, the
    /// later is blamed. A negative tag is unknown, and clashes with none.
    std::vector<int> illegalItems(const Example& example, std::span<const int> tags) const;

private:
    struct Tag {
        char role = 'O';
        int type = -1;
        bool hasPartner = false; ///< Whether its type has both a B and an I.
    };

    SpanScheme scheme_;
    std::vector<Tag> tags_;
};

/// Whether the data is sequences whose tags are named as those of spans are.
bool hasSpanTags(const Dataset& data);

struct SpanUse {
    SpanScheme scheme = SpanScheme::None;
    double illegalShare = 0; ///< The tags that break it, over those inside spans.
};

/// The scheme that these examples break least. None unless the data has span tags, and they can
/// label every sentence legally.
SpanUse spanUseOf(const Dataset& data, std::span<const int> examples);
SpanUse spanUseOf(const Dataset& data);

} // namespace tightrope
