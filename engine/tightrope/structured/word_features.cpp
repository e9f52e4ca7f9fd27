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
        std::vector<std::string> words{"<start>", "<start>"};
        for (const Token& token : example.tokens) {
            words.push_back(lowerCase(token.form));
        }
        words.insert(words.end(), {"<end>", "<end>"});
        FeatureRows rows;
        for (int item = 0; item < std::ssize(example.tokens); ++item) {
            row_.clear();
            const std::string* word = &words[item + 2];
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
            addGiven("given-1 ", example.nodes, item - 1, given);
            addGiven("given+1 ", example.nodes, item + 1, given);
            rows.addRow(row_);
        }
        return rows;
    }

private:
    /// The features that the file gives for an item, such as a CoNLL file's middle columns.
    void addGiven(std::string_view kind, const FeatureRows& rows, int item,
                  const FeatureColumns& given) {
        if (item < 0 || item >= rows.size()) {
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
                                     .labels = example.labels});
    }
    return expanded;
}

} // namespace tightrope
