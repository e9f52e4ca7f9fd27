#include <tightrope/structured/graph_models.h>

#include <tightrope/core/unicode.h>
#include <tightrope/structured/word_shape.h>

#include <unordered_map>

namespace tightrope {
namespace {

class WordFeatures {
public:
    explicit WordFeatures(FeatureColumns& columns) : columns_(columns) {}

    FeatureRows rowsFor(const Example& example, const FeatureColumns& given) {
        std::vector<std::string> words;
        std::vector<std::size_t> places; // Of each token among the words.
        for (int item = 0; item < std::ssize(example.tokens); ++item) {
            words.insert(words.end(), example.startsSentence(item) ? 2 : 0, "<start>");
            places.push_back(words.size());
            words.push_back(lowerCase(example.tokens[item].form));
            words.insert(words.end(), example.endsSentence(item) ? 2 : 0, "<end>");
        }
        FeatureRows rows;
        for (int item = 0; item < std::ssize(example.tokens); ++item) {
            row_.clear();
            const std::string* word = &words[places[item]];
            add("word=", *word);
            add("shape=", shapeOf(example.tokens[item].form));
            for (int length = 1; length <= 4; ++length) {
                if (length == 1 || prefixOf(*word, length - 1).size() < word->size()) {
                    add("prefix=", prefixOf(*word, length));
                    add("suffix=", suffixOf(*word, length));
                }
            }
            add("word-1=", word[-1]);
            add("word+1=", word[1]);
            add("word-2=", word[-2]);
            add("word+2=", word[2]);
            add("suffix-1=", suffixOf(word[-1], 2));
            add("suffix+1=", suffixOf(word[1], 2));
            addGiven("given ", example.nodes, item, given);
            if (!example.startsSentence(item)) {
                addGiven("given-1 ", example.nodes, item - 1, given);
            }
            if (!example.endsSentence(item)) {
                addGiven("given+1 ", example.nodes, item + 1, given);
            }
            rows.addRow(row_);
        }
        return rows;
    }

private:
    /// The features that the file gives for an item, such as a CoNLL file's middle columns.
    void addGiven(std::string_view kind, const FeatureRows& rows, int item,
                  const FeatureColumns& given) {
        if (item >= rows.size()) {
            return;
        }
        for (const auto [column, value] : rows[item]) {
            add(kind, given.names.empty() ? std::to_string(column) : given.names[column]);
            row_.back().value = value;
        }
    }

    void add(std::string_view kind, std::string_view text) {
        name_.assign(kind).append(text);
        const auto [entry, added] = indices_.try_emplace(name_, columns_.count);
        if (added) {
            columns_.names.push_back(name_);
            ++columns_.count;
        }
        row_.push_back({entry->second, 1});
    }

    FeatureColumns& columns_;
    std::unordered_map<std::string, int> indices_;
    std::string name_;
    std::vector<Feature> row_;
};

/// Joins each capitalised word to its latest few mentions, so that the edges of a word that is
/// everywhere stay in proportion to the text.
std::vector<Edge> repeatedWords(const Example& example) {
    constexpr std::size_t mostMentions = 3;
    std::unordered_map<std::string, std::vector<int>> mentions;
    std::vector<Edge> edges;
    for (int item = 0; item < std::ssize(example.tokens); ++item) {
        const std::string& form = example.tokens[item].form;
        if (shapeOf(prefixOf(form, 1)) != "X") {
            continue;
        }
        std::vector<int>& earlier = mentions[lowerCase(form)];
        for (const int mention : std::span(earlier).last(std::min(earlier.size(), mostMentions))) {
            edges.push_back({mention, item});
        }
        earlier.push_back(item);
    }
    return edges;
}

} // namespace

Dataset withWordFeatures(const Dataset& data, const StopCheck& checkStop) {
    Dataset expanded{
        .kind = data.kind, .name = data.name, .sparse = true, .labelNames = data.labelNames};
    WordFeatures features(expanded.features);
    for (const Example& example : data.examples) {
        checkStop();
        expanded.examples.push_back({.line = example.line,
                                     .weight = example.weight,
                                     .nodes = features.rowsFor(example, data.features),
                                     .labels = example.labels,
                                     .edges = repeatedWords(example),
                                     .sentenceStarts = example.sentenceStarts});
    }
    return expanded;
}

} // namespace tightrope
