// CRFsuite's text: an item a line, as a label and then attributes, each "name" or "name:weight".
#include <tightrope/core/words.h>
#include <tightrope/io/data/reading.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace tightrope {
namespace {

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

/// New data may leave out the labels or hold a dummy, which is harmless as an attribute.
bool startsWithLabels(const Source& source, const DataSchema* training, char separator) {
    if (training == nullptr) {
        return true;
    }
    const std::set<std::string_view> known(training->labelNames.begin(),
                                           training->labelNames.end());
    for (std::string_view text = source.text(); !text.empty();) {
        std::string_view line = takeUntil(text, '\n');
        if (known.contains(separator == ' ' ? takeWord(line) : trimmed(takeUntil(line, '\t')))) {
            return true;
        }
    }
    return false;
}

LoadedData readCrfsuite(Source& source, const DataRequest& request) {
    const char separator = crfSeparator(source.text());
    const bool labelled = startsWithLabels(source, request.training, separator);
    LoadedData loaded;
    NameIndex columns;
    NameIndex labels;
    std::vector<Feature> features;
    Lines lines(source);
    for (Block block; lines.next(block);) {
        Example& example = loaded.data.examples.emplace_back(Example{.line = block.line});
        for (const std::string_view line : block.lines) {
            const auto fields = split(line, separator);
            const bool known = labelled && !fields[0].empty() && fields[0] != "?";
            example.labels.push_back(known ? labels.add(fields[0]) : unknownLabel);
            features.clear();
            for (const std::string_view field : std::span(fields).subspan(labelled)) {
                if (!field.empty()) {
                    features.push_back(readCrfAttribute(source, field, columns));
                }
            }
            example.nodes.addRow(features);
        }
        dropUnknownLabels(example);
    }
    loaded.data.kind = DataKind::Sequences;
    loaded.data.sparse = true;
    loaded.data.features = columns.columns();
    loaded.data.labelNames = labels.names();
    return loaded;
}

void appendCrfSequence(std::string& text, const Dataset& data, const Example& example,
                       const Assignment& labels, const std::vector<std::string>& labelNames) {
    for (int node = 0; node < example.nodeCount(); ++node) {
        const bool known = !labels.empty() && labels.at(node) != unknownLabel;
        text += known ? checkedField(labelNames.at(labels[node])) : "?";
        for (const auto& [column, value] : example.nodes[node]) {
            if (std::isnan(value)) {
                throw Error("CRFsuite's format cannot hold a missing value");
            }
            text += '\t';
            const std::string name = columnName(data.features, column);
            for (const char c : checkedField(name)) {
                text.append(c == ':' || c == '\\', '\\') += c;
            }
            text += value == 1 ? "" : fmt::format(":{}", value);
        }
        text += '\n';
    }
    text += '\n';
}

Written writeCrfsuite(const Dataset& data, const RunControl& control) {
    Written written;
    for (const Example& example : data.examples) {
        stopWritingIfAsked(control);
        if (data.kind != DataKind::Sequences || example.nodes.size() == 0) {
            throw Error("CRFsuite's format holds only sequences whose items have features");
        }
        appendCrfSequence(written.text, data, example, example.labels, data.labelNames);
    }
    return written;
}

std::string writeCrfsuitePredictions(const LoadedData& loaded, const Predictions& predictions) {
    const Dataset& data = loaded.data;
    std::string text;
    for (int index = 0; index < data.size(); ++index) {
        appendCrfSequence(text, data, data.examples[index], predictions.examples[index].labels,
                          predictions.labelNames);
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
            .readData = readCrfsuite,
            .writeData = writeCrfsuite,
            .writePredictions = writeCrfsuitePredictions};
}

} // namespace tightrope
