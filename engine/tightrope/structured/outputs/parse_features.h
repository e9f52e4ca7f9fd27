#pragma once

#include <tightrope/structured/feature_map.h>

#include <array>

namespace tightrope {

/// A sentence's features. Positions count from 1, with 0 for the root. Arc features are hashed into
/// the first weights; sibling and grandparent features, over tags, index tables after them.
class ParseFeatures {
public:
    static constexpr int hashedWeights = 1 << 19;
    static int dimension(const FeatureMap& map, bool secondOrder);

    ParseFeatures(const FeatureMap& map, const std::vector<Token>& tokens);

    int words() const { return static_cast<int>(words_.size()) - 3; }
    /// Replaces `indices` with the weights that the arc scores.
    void arc(int head, int word, std::vector<int>& indices) const;
    /// `inner` is the head's next child towards it on that side, or the head if there is none.
    std::array<int, 2> sibling(int head, int inner, int word) const {
        const int side = word > head ? 1 : 0;
        const int innerTag = inner == head ? rootTag : at(inner).tagIndex;
        return {tableEntry(side, at(head).tagIndex, innerTag, word),
                tableEntry(2 + side, rootTag, innerTag, word)};
    }
    int grandparent(int grand, int head, int word) const {
        return tableEntry(4 + (head > grand ? 2 : 0) + (word > head ? 1 : 0), at(grand).tagIndex,
                          at(head).tagIndex, word);
    }
    /// The weights that some tree may score, each once.
    std::vector<int> weightsRead(bool secondOrder) const;

private:
    static constexpr int rootTag = 0;
    static constexpr int tables = 8;
    static int tagCount(const FeatureMap& map);

    struct Word {
        std::uint64_t form = 0;
        std::uint64_t lemma = 0;
        std::uint64_t tag = 0;
        std::uint64_t fineTag = 0;
        std::uint64_t morphology = 0;
        int tagIndex = rootTag;
    };

    const Word& at(int position) const { return words_[position + 1]; }
    int tableEntry(int table, int first, int second, int word) const {
        return hashedWeights + ((table * tags_ + first) * tags_ + second) * tags_ +
               at(word).tagIndex;
    }

    int tags_;
    std::vector<Word> words_; ///< With one of padding at each end.
};

} // namespace tightrope
