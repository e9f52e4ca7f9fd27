// CoNLL columns: a word a line, with its label, and sentences apart.
#include <tightrope/core/words.h>
#include <tightrope/io/data/conll_layout.h>
#include <tightrope/io/data/size_limits.h>

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace tightrope {
namespace {

/// A feature is named after its column and its value, as in "column 2=NN".
constexpr std::string_view conllFeaturePrefix = "column ";

std::string_view conllWord(std::string_view field) {
    return field.empty() ? " " : field;
}

class ConllReader {
public:
    ConllReader(Source& source, const DataRequest& request)
        : source_(source), blocks_(checkSequenceCount(source)),
          layout_(findConllLayout(source, request)), ignored_(request.options.ignoredColumns),
          wantsDocuments_(request.training != nullptr ? request.training->documents
                                                      : request.options.documents) {}

    LoadedData read() {
        LoadedData loaded;
        std::vector<Example>& examples = loaded.data.examples;
        examples.reserve(blocks_);
        Lines lines(source_);
        const char* unclaimed = source_.text().data();
        bool continuesDocument = false;
        for (Block block; lines.next(block);) {
            const bool marked =
                wantsDocuments_ && trimmed(block.lines.front()).starts_with("-DOCSTART-");
            loaded.schema.documents = loaded.schema.documents || marked;
            continuesDocument = continuesDocument && !marked;
            Example fresh{.line = block.line};
            fresh.tokens.reserve(block.lines.size());
            Example& example = continuesDocument ? examples.back() : fresh;
            if (!readSentence(block, example)) {
                continue;
            }
            // Every line belongs to some example, so that predictions line up with the file.
            const char* end = block.text().end();
            example.source.append(unclaimed, end).append("\n");
            unclaimed = std::min(end + 1, source_.text().end());
            if (!continuesDocument) {
                examples.push_back(std::move(fresh));
            }
            continuesDocument = loaded.schema.documents;
        }
        std::ranges::for_each(examples, dropUnknownLabels);
        if (!examples.empty() && unclaimed < source_.end().data()) {
            examples.back().source.append(unclaimed, source_.end().begin()).append("\n");
        }
        loaded.data.kind = DataKind::Sequences;
        loaded.data.sparse = true;
        loaded.data.features = features_.columns();
        loaded.data.labelNames = labels_.names();
        loaded.schema.columns = layout_.width;
        loaded.schema.wordColumn = layout_.literal ? 0 : layout_.word + 1;
        loaded.schema.labelColumn = layout_.label.value_or(-1) + 1;
        for (const auto& column : layout_.features) {
            loaded.schema.featureColumns.push_back(column.here + 1);
        }
        loaded.schema.ignoredColumns = ignored_;
        return loaded;
    }

private:
    /// False if the block has only notes.
    bool readSentence(const Block& block, Example& example) {
        const auto start = std::ssize(example.tokens);
        for (const std::string_view line : block.lines) {
            source_.reached(line);
            if (!layout_.isNote(line, std::ssize(example.tokens) > start)) {
                readWord(line, example);
            }
        }
        if (start > 0 && std::ssize(example.tokens) > start) {
            example.sentenceStarts.push_back(static_cast<int>(start));
        }
        return std::ssize(example.tokens) > start;
    }

    void readWord(std::string_view line, Example& example) {
        const auto fields = layout_.cells(line);
        if (std::ssize(fields) != layout_.width) {
            source_.fail(
                line,
                fmt::format("the line has {}, but most have {}; each word needs a line of its own",
                            counted(std::ssize(fields), "column"), layout_.width));
        }
        const int next = layout_.word + 1;
        const bool tagged = next < layout_.label.value_or(layout_.width);
        example.tokens.push_back({.form = std::string(conllWord(fields[layout_.word])),
                                  .tag = std::string(tagged ? fields[next] : "")});
        const std::string_view label = layout_.label ? fields[*layout_.label] : "";
        example.labels.push_back(label.empty() || label == "_" ? unknownLabel : labels_.add(label));
        if (layout_.features.empty()) {
            return;
        }
        row_.clear();
        for (const auto [here, inTraining] : layout_.features) {
            if (!fields[here].empty() && fields[here] != "_") {
                row_.push_back({features_.add(fmt::format("{}{}={}", conllFeaturePrefix,
                                                          inTraining + 1, fields[here])),
                                1});
            }
        }
        example.nodes.addRow(row_);
    }

    Source& source_;
    std::size_t blocks_;
    ConllLayout layout_;
    std::vector<std::string> ignored_;
    bool wantsDocuments_;
    NameIndex labels_;
    NameIndex features_;
    std::vector<Feature> row_;
};

/// Puts features back into the columns that they came from.
class ConllMiddle {
public:
    explicit ConllMiddle(const FeatureColumns& features) {
        for (std::string_view name : features.names) {
            const std::string_view column = takeUntil(name, '=');
            const auto number = column.starts_with(conllFeaturePrefix)
                                    ? parseInteger(column.substr(conllFeaturePrefix.size()))
                                    : std::nullopt;
            cells_.emplace_back(number.value_or(0), name);
            if (number) {
                empty_[*number] = "_";
            }
        }
    }

    /// With a tab before each cell.
    std::string text(std::span<const Feature> features) {
        auto cells = empty_;
        for (const auto [column, value] : features) {
            if (column < std::ssize(cells_) && value == 1 && cells.contains(cells_[column].first)) {
                cells[cells_[column].first] = checkedField(cells_[column].second);
            } else {
                dropped = true;
            }
        }
        std::string text;
        for (const auto& [number, cell] : cells) {
            text.append("\t").append(cell);
        }
        return text;
    }

    int width() const { return static_cast<int>(empty_.size()); }

    bool dropped = false;

private:
    std::vector<std::pair<std::int64_t, std::string_view>> cells_;
    std::map<std::int64_t, std::string_view> empty_;
};

Written writeConll(const Dataset& data, const RunControl& control) {
    Written written;
    ConllMiddle middle(data.features);
    const ConllLayout layout{.width = 2 + middle.width()};
    const bool hasDocuments = std::ranges::any_of(
        data.examples, [](const Example& example) { return !example.sentenceStarts.empty(); });
    bool dropped = false;
    for (const Example& example : data.examples) {
        stopWritingIfAsked(control);
        if (example.tokens.empty()) {
            throw Error("CoNLL columns hold only sequences of words");
        }
        written.text += hasDocuments ? "-DOCSTART-\n\n" : "";
        for (int node = 0; node < example.nodeCount(); ++node) {
            const Token& token = example.tokens[node];
            const int label = example.labels.empty() ? unknownLabel : example.labels[node];
            const std::string name = label == unknownLabel ? "_" : data.labelNames[label];
            const std::string line =
                fmt::format("{}{}\t{}", checkedField(token.form),
                            middle.text(example.nodes.size() > 0 ? example.nodes[node]
                                                                 : std::span<const Feature>()),
                            checkedField(name));
            if (token.form.empty() || layout.isNote(line, !example.startsSentence(node)) ||
                std::ssize(conllFields(line, layout.width)) != layout.width) {
                throw Error("CoNLL columns cannot hold the word and label " + inQuotes(line));
            }
            written.text.append(line).append(example.endsSentence(node) ? "\n\n" : "\n");
            dropped = dropped || !example.heads.empty() || !token.lemma.empty() ||
                      (middle.width() == 0 && !token.tag.empty() && token.tag != "_" &&
                       token.tag != name);
        }
    }
    if (dropped || middle.dropped) {
        written.warnings.emplace_back("only the words and their labels were written");
    }
    return written;
}

/// conlleval takes the last two columns for the truth and the prediction, passes over the others,
/// and needs as many on each line. So `mark`, if there is one, goes before the truth.
std::string predictedConllLine(std::string_view line, const ConllLayout& layout,
                               std::string_view mark, std::string_view prediction) {
    auto fields = layout.cells(line);
    fields.resize(layout.width, "O"); // "-DOCSTART-" may stand alone.
    fields[layout.word] = conllWord(fields[layout.word]);
    const std::string_view truth = layout.label ? fields[*layout.label] : "";
    if (layout.label == layout.width - 1) {
        fields.pop_back();
    }
    for (const std::string_view field :
         {mark, truth, prediction.empty() ? (truth.empty() ? "O" : truth) : prediction}) {
        if (!field.empty()) {
            fields.push_back(field);
        }
    }
    const bool spaces = line.find('\t') == std::string_view::npos && layout.width > 1 &&
                        prediction.find(' ') == std::string_view::npos;
    return fmt::format("{}", fmt::join(fields, spaces ? " " : "\t"));
}

std::string writeConllPredictions(const LoadedData& loaded, const Predictions& predictions) {
    const DataSchema& schema = loaded.schema;
    const ConllLayout layout{.width = schema.columns,
                             .word = std::max(schema.wordColumn - 1, 0),
                             .label = schema.labelColumn > 0 ? std::optional(schema.labelColumn - 1)
                                                             : std::nullopt,
                             .literal = schema.wordColumn == 0};
    const bool stopped = !std::ranges::all_of(predictions.examples, &Prediction::finished);
    std::string text;
    for (int index = 0; index < loaded.data.size(); ++index) {
        const Example& example = loaded.data.examples[index];
        const Prediction& prediction = predictions.examples[index];
        const std::string_view mark = predictions.request.exact ? prediction.answerName()
                                      : !stopped                ? ""
                                      : prediction.finished     ? "finished"
                                                                : "unfinished";
        std::size_t node = 0;
        for (std::string_view rest = example.source; !rest.empty(); text += '\n') {
            const std::string_view line = takeUntil(rest, '\n');
            const auto fields = layout.cells(line);
            if (node < example.tokens.size() && std::ssize(fields) == layout.width &&
                conllWord(fields[layout.word]) == example.tokens[node].form &&
                !layout.isNote(line, !example.startsSentence(static_cast<int>(node)))) {
                text += predictedConllLine(
                    line, layout, mark,
                    checkedField(predictions.labelNames.at(prediction.labels.at(node++))));
            } else if (!fields.empty()) {
                text += line.starts_with('#') ? std::string(line)
                                              : predictedConllLine(line, layout, mark, {});
            }
        }
    }
    return text + '\n';
}

} // namespace

Format conllFormat() {
    return {
        .name = "conll",
        .title = "CoNLL columns",
        .kind = FileKind::Dataset,
        .extensions = {".conll", ".bio", ".iob", ".iob2"},
        .recognises = looksLikeConll,
        .readData = [](Source& source,
                       const DataRequest& request) { return ConllReader(source, request).read(); },
        .writeData = writeConll,
        .writePredictions = writeConllPredictions};
}

} // namespace tightrope
