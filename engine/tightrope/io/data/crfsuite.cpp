// CRFsuite's text: an item a line, as a label and then attributes, each "name" or "name:weight".
#include <tightrope/core/words.h>
#include <tightrope/io/data/reading.h>
#include <tightrope/io/data/size_limits.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace tightrope {
namespace {

std::string crfUnescaped(std::string_view field) {
    std::string name;
    for (std::size_t index = 0; index < field.size(); ++index) {
        const std::string_view rest = field.substr(index);
        index += rest.starts_with("\\:") || rest.starts_with("\\\\");
        name += field[index];
    }
    return name;
}

Feature readCrfAttribute(const Source& source, std::string_view field, NameIndex& columns) {
    if (field.find_first_of(":\\") == std::string_view::npos) {
        return {columns.add(field), 1};
    }
    std::string name;
    for (std::size_t index = 0; index < field.size(); ++index) {
        const std::string_view after = field.substr(index + 1);
        // A colon that no number follows is part of the name, escaped or not.
        if (field[index] == ':' && parseNumber(after)) {
            return {columns.add(name), featureValue(source, after)};
        }
        index += field[index] == '\\' && (after.starts_with(':') || after.starts_with('\\'));
        name += field[index];
    }
    return {columns.add(name), 1};
}

char crfSeparator(std::string_view text) {
    return trimmed(text).find('\t') != std::string_view::npos ? '\t' : ' ';
}

constexpr std::string_view crfWeightMark = "@weight";

bool declaresCrfWeight(std::string_view field) {
    return takeUntil(field, ':') == crfWeightMark;
}

std::string crfEscaped(std::string_view name) {
    std::string text;
    for (const char c : checkedField(name)) {
        text.append(c == ':' || c == '\\', '\\') += c;
    }
    return text;
}

class CrfsuiteReader {
public:
    CrfsuiteReader(Source& source, const DataSchema* training)
        : source_(source), separator_(crfSeparator(source.text())),
          full_(training == nullptr || training->format != "crfsuite" ||
                training->fullCrfsuiteSyntax) {
        judgeFirstFields(training);
    }

    LoadedData read() {
        LoadedData loaded;
        loaded.data.examples.reserve(checkSequenceCount(source_));
        Lines lines(source_);
        for (Block block; lines.next(block);) {
            Example& example = loaded.data.examples.emplace_back(Example{.line = block.line});
            for (const std::string_view line : block.lines) {
                source_.reached(line);
                readLine(line, example);
            }
            if (example.labels.empty()) {
                source_.fail(block.lines[0],
                             "no item follows this weight; take out the empty line after it");
            }
            dropUnknownLabels(example);
        }
        loaded.data.kind = DataKind::Sequences;
        loaded.data.sparse = true;
        loaded.data.features = columns_.columns();
        loaded.data.labelNames = labels_.names();
        loaded.schema.fullCrfsuiteSyntax = full_;
        return loaded;
    }

private:
    std::string labelOf(std::string_view field) const {
        return full_ ? crfUnescaped(field) : std::string(field);
    }

    /// New data may leave out the labels or hold a dummy, which is harmless as an attribute.
    /// "?" is a label like any other, unless there is no other.
    void judgeFirstFields(const DataSchema* training) {
        std::set<std::string_view> known;
        if (training != nullptr) {
            known.insert(training->labelNames.begin(), training->labelNames.end());
        }
        bool onlyPlaceholders = true;
        bool plainText = training != nullptr && separator_ == ' ';
        for (std::string_view text = source_.text(); !text.empty() && !labelled_;) {
            source_.reached(text);
            std::string_view line = takeUntil(text, '\n');
            plainText = plainText && line.find_first_of("=:") == std::string_view::npos;
            const std::string_view field =
                separator_ == ' ' ? takeWord(line) : trimmed(takeUntil(line, '\t'));
            if (!field.empty() && field != "?" && !(full_ && declaresCrfWeight(field))) {
                onlyPlaceholders = false;
                labelled_ = training == nullptr || known.contains(labelOf(field));
            }
        }
        questionMarkIsLabel_ = full_ && labelled_;
        labelled_ = labelled_ || onlyPlaceholders;
        const std::string_view text = trimmed(source_.text());
        if (!labelled_ && plainText && text.find('\n') == std::string_view::npos &&
            text.find(' ') != std::string_view::npos) {
            source_.fail(
                text,
                "this looks like running text, not one item; put each item on a line of its own, "
                "with tabs between its attributes");
        }
    }

    void readLine(std::string_view line, Example& example) {
        const auto fields = split(line, separator_);
        if (std::string_view weight = fields[0]; full_ && declaresCrfWeight(weight)) {
            takeUntil(weight, ':');
            const auto number = parseFinite<double>(trimmed(weight));
            if (!number || *number < 0 || trimmed(line) != fields[0]) {
                source_.fail(
                    line,
                    "a weight is a number of at least 0 on a line of its own, such as @weight:2.5");
            }
            example.weight = *number;
            return;
        }
        const bool known =
            labelled_ && !fields[0].empty() && (questionMarkIsLabel_ || fields[0] != "?");
        example.labels.push_back(known ? labels_.add(labelOf(fields[0])) : unknownLabel);
        row_.clear();
        for (const std::string_view field : std::span(fields).subspan(labelled_)) {
            if (!field.empty()) {
                row_.push_back(readCrfAttribute(source_, field, columns_));
            }
        }
        example.nodes.addRow(row_);
    }

    Source& source_;
    char separator_;
    bool full_; ///< DataSchema::fullCrfsuiteSyntax.
    bool labelled_ = false;
    bool questionMarkIsLabel_ = false;
    NameIndex columns_;
    NameIndex labels_;
    std::vector<Feature> row_;
};

/// `labelOf` gives an item's first field, and `ending` follows its attributes.
template <class LabelOf>
void appendCrfSequence(std::string& text, const Dataset& data, const Example& example,
                       const LabelOf& labelOf, std::string_view ending = {}) {
    if (example.weight != 1) {
        text += fmt::format("{}:{}\n", crfWeightMark, example.weight);
    }
    for (int node = 0; node < example.nodeCount(); ++node) {
        const std::string label = labelOf(node);
        if (label.empty() && example.nodes[node].empty()) {
            throw Error("CRFsuite's format cannot hold an item with neither a label nor a feature");
        }
        text += label;
        for (const auto& [column, value] : example.nodes[node]) {
            if (std::isnan(value)) {
                throw Error("CRFsuite's format cannot hold a missing value");
            }
            text.append("\t").append(crfEscaped(columnName(data.features, column)));
            text += value == 1 ? "" : fmt::format(":{}", value);
        }
        text.append(ending) += '\n';
    }
    text += '\n';
}

Written writeCrfsuite(const Dataset& data, const RunControl& control) {
    Written written;
    if (std::ranges::count(data.labelNames, crfWeightMark) > 0) {
        throw Error("CRFsuite's format would take the label '@weight' for a weight");
    }
    bool gaps = false;
    for (const Example& example : data.examples) {
        stopWritingIfAsked(control);
        if (data.kind != DataKind::Sequences || example.nodes.size() == 0 ||
            !example.tokens.empty()) {
            throw Error(
                "CRFsuite's format holds only sequences whose items are features, not words");
        }
        appendCrfSequence(written.text, data, example, [&](int node) -> std::string {
            if (!example.labels.empty() && example.labels[node] != unknownLabel) {
                return crfEscaped(data.labelNames[example.labels[node]]);
            }
            gaps = !data.labelNames.empty();
            return gaps ? "" : "?";
        });
    }
    if (gaps) {
        written.warnings.emplace_back(
            "unknown labels were left empty; CRFsuite itself cannot train on such items");
    }
    return written;
}

std::string writeCrfsuitePredictions(const LoadedData& loaded, const Predictions& predictions) {
    std::string text;
    for (int index = 0; index < loaded.data.size(); ++index) {
        const Prediction& prediction = predictions.examples[index];
        const auto labelOf = [&](int node) {
            const std::string& name = predictions.labelNames.at(prediction.labels.at(node));
            return loaded.schema.fullCrfsuiteSyntax ? crfEscaped(name)
                                                    : std::string(checkedField(name));
        };
        // The format has no comments, but its tagger passes over an attribute that it never saw.
        appendCrfSequence(text, loaded.data, loaded.data.examples[index], labelOf,
                          !prediction.finished ? "\t__unfinished__"
                          : predictions.request.exact
                              ? fmt::format("\t__{}__", prediction.answerName())
                              : "");
    }
    return text;
}

/// Unlike CoNLL's columns, its lines vary in length, or nearly every line has "name=value".
bool looksLikeCrfsuite(std::string_view start) {
    std::set<std::size_t> widths;
    int items = 0;
    int templated = 0;
    bool gaps = false;
    for (const std::string_view line : split(trimmed(start), '\n')) {
        const auto fields = split(line, '\t');
        gaps = gaps || line.empty();
        if (line.starts_with(crfWeightMark) && fields.size() == 1 &&
            line.find(':') == crfWeightMark.size()) {
            return true;
        }
        if (fields.size() > 1) {
            widths.insert(fields.size());
            ++items;
            templated += fields[1].find_first_of("=:", 1) != std::string_view::npos;
        }
    }
    return 2 * templated > items || (gaps && widths.size() > 2);
}

} // namespace

Format crfsuiteFormat() {
    return {.name = "crfsuite",
            .title = "CRFsuite",
            .kind = FileKind::Dataset,
            .extensions = {".crfsuite", ".crf"},
            .recognises = looksLikeCrfsuite,
            .readData =
                [](Source& source, const DataRequest& request) {
                    return CrfsuiteReader(source, request.training).read();
                },
            .writeData = writeCrfsuite,
            .writePredictions = writeCrfsuitePredictions};
}

} // namespace tightrope
