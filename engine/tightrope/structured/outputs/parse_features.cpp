#include <tightrope/structured/outputs/parse_features.h>

#include <tightrope/core/unicode.h>
#include <tightrope/structured/word_shape.h>

#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <map>
#include <ranges>

namespace tightrope {
namespace {

std::uint64_t hashText(std::string_view text) {
    return XXH3_64bits(text.data(), text.size());
}

std::uint64_t combine(std::uint64_t hash, std::uint64_t value) {
    return (std::rotl(hash, 23) ^ value) * 0x9e3779b97f4a7c15;
}

std::uint64_t lengthBucket(int length) {
    return length <= 5 ? length : length <= 7 ? 6 : length <= 10 ? 7 : length <= 20 ? 8 : 9;
}

} // namespace

int ParseFeatures::tagCount(const FeatureMap& map) {
    // Besides the root, the last index takes unknown tags and any that would not fit a 64-bit set.
    return static_cast<int>(std::min<std::size_t>(map.tags.size() + 2, 64));
}

int ParseFeatures::dimension(const FeatureMap& map, bool secondOrder) {
    const int tags = tagCount(map);
    return hashedWeights + (secondOrder ? tables * tags * tags * tags : 0);
}

ParseFeatures::ParseFeatures(const FeatureMap& map, const std::vector<Token>& tokens)
    : tags_(tagCount(map)), words_{{1, 1, 1, 1, 1}, {2, 2, 2, 2, 2}} {
    for (const Token& token : tokens) {
        const std::string form = lowerCase(token.form);
        const auto known = std::ranges::find(map.tags, token.tag) - map.tags.begin();
        words_.push_back({.form = hashText(form),
                          .lemma = hashText(token.lemma.empty() ? prefixOf(form, 5) : token.lemma),
                          .tag = hashText(token.tag),
                          .fineTag = hashText(token.tag + ' ' + token.fineTag),
                          .morphology = hashText(token.tag + ' ' + token.morphology),
                          .tagIndex = std::min(static_cast<int>(known) + 1, tags_ - 1)});
    }
    words_.push_back({3, 3, 3, 3, 3});
}

void ParseFeatures::arc(int head, int word, std::vector<int>& indices) const {
    const Word& h = at(head);
    const Word& m = at(word);
    const std::uint64_t side = word > head ? 1 : 2;
    const std::uint64_t span = side + 4 * lengthBucket(std::abs(word - head));
    indices.clear();
    std::uint64_t kind = 0;
    const auto add = [&](std::uint64_t hash, auto... values) {
        ((hash = combine(hash, values)), ...);
        indices.push_back(
            static_cast<int>(hash >> (64 - std::countr_zero(unsigned{hashedWeights}))));
    };
    const auto addSided = [&](auto... values) { add(++kind, side, values...); };
    const auto addSpanned = [&](auto... values) {
        addSided(values...);
        add(++kind, span, values...);
    };
    addSpanned(h.tag);
    addSpanned(m.tag);
    addSpanned(h.form, h.tag);
    addSpanned(m.form, m.tag);
    addSpanned(h.tag, m.tag);
    addSpanned(h.fineTag, m.fineTag);
    addSpanned(h.morphology, m.tag);
    addSpanned(h.tag, m.morphology);
    addSpanned(h.lemma, h.tag, m.tag);
    addSpanned(h.tag, m.form, m.tag);
    addSided(h.morphology, m.morphology);
    addSided(h.lemma, m.lemma);
    const std::uint64_t beforeHead = at(head - 1).tag;
    const std::uint64_t afterHead = at(head + 1).tag;
    const std::uint64_t beforeWord = at(word - 1).tag;
    const std::uint64_t afterWord = at(word + 1).tag;
    for (const std::uint64_t nearHead : {beforeHead, afterHead}) {
        addSpanned(h.tag, m.tag, nearHead);
        addSided(h.tag, m.tag, nearHead, beforeWord);
        addSided(h.tag, m.tag, nearHead, afterWord);
    }
    addSpanned(h.tag, m.tag, beforeWord);
    addSpanned(h.tag, m.tag, afterWord);
    addSided(h.tag, m.tag, at(head - 1).form);
    addSided(h.tag, m.tag, at(word - 1).form);
    addSided(h.tag, m.tag, at(word + 1).form);

    std::uint64_t between = 0;
    std::uint64_t likeHead = 0;
    std::uint64_t likeWord = 0;
    for (int position = std::min(head, word) + 1; position < std::max(head, word); ++position) {
        between |= std::uint64_t{1} << at(position).tagIndex;
        likeHead += at(position).tagIndex == h.tagIndex && likeHead < 3 ? 1 : 0;
        likeWord += at(position).tagIndex == m.tagIndex && likeWord < 3 ? 1 : 0;
    }
    addSided(h.tag, m.tag, likeHead);
    addSided(h.tag, m.tag, likeWord);
    for (++kind; between != 0; between &= between - 1) {
        add(kind, side, h.tag, m.tag, static_cast<std::uint64_t>(std::countr_zero(between)));
    }
}

std::vector<int> ParseFeatures::weightsRead(bool secondOrder) const {
    std::vector<int> read;
    std::vector<bool> listed(hashedWeights);
    std::vector<int> indices;
    std::map<int, int> wordWithTag{{rootTag, 0}};
    for (int word = 1; word <= words(); ++word) {
        wordWithTag.emplace(at(word).tagIndex, word);
        for (int head = 0; head <= words(); ++head) {
            arc(head, word, indices);
            for (const int index : indices) {
                if (!listed[index]) {
                    listed[index] = true;
                    read.push_back(index);
                }
            }
        }
    }
    for (int table = 0; secondOrder && table < tables; ++table) {
        for (const int first : std::views::keys(wordWithTag)) {
            for (const int second : std::views::keys(wordWithTag)) {
                for (const int word : std::views::values(wordWithTag)) {
                    read.push_back(tableEntry(table, first, second, word));
                }
            }
        }
    }
    return read;
}

} // namespace tightrope
