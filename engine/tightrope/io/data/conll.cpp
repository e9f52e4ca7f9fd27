// CoNLL columns: a word a line, with its label last, and sentences apart.
#include <tightrope/core/words.h>
#include <tightrope/io/data/reading.h>

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace tightrope {
namespace {

/// Where there are tabs, a word may hold spaces.
std::vector<std::string_view> conllFields(std::string_view line) {
    line = trimmed(line);
    auto fields = split(line, line.find('\t') != std::string_view::npos ? '\t' : ' ');
    std::erase(fields, "");
    return fields;
}

/// A word may begin with "#", so only the likes of "# id = 7" are comments.
bool isConllNote(std::string_view line) {
    return trimmed(line).starts_with("-DOCSTART-") ||
           (line.starts_with("# ") && line.find(" = ") != std::string_view::npos &&
            line.find('\t') == std::string_view::npos);
}

std::size_t usualConllWidth(std::string_view text) {
    std::map<std::size_t, int> linesOfWidth;
    std::size_t usual = 1;
    for (int count = 0; count < 1000 && !text.empty(); ++count) {
        const std::string_view line = takeUntil(text, '\n');
        const std::size_t width = conllFields(line).size();
        if (width > 0 && !isConllNote(line) && ++linesOfWidth[width] > linesOfWidth[usual]) {
            usual = width;
        }
    }
    return usual;
}

LoadedData readConll(Source& source, const DataRequest& request) {
    const std::size_t width = usualConllWidth(source.text());
    const bool labelled = width > 1 && (request.training == nullptr ||
                                        request.training->columns != static_cast<int>(width) + 1);
    LoadedData loaded;
    NameIndex labels;
    Example example;
    Lines lines(source);
    for (Block block; lines.next(block);) {
        example.line = block.line;
        example.source.append(block.text()).append("\n\n");
        for (const std::string_view line : block.lines) {
            if (isConllNote(line)) {
                continue;
            }
            const auto fields = conllFields(line);
            if (fields.size() != width) {
                source.fail(line, fmt::format("the line has {}, but most have {}",
                                              counted(std::ssize(fields), "column"), width));
            }
            example.tokens.push_back({.form = std::string(fields[0]),
                                      .tag = std::string(width - labelled > 1 ? fields[1] : "")});
            const bool known = labelled && fields.back() != "_";
            example.labels.push_back(known ? labels.add(fields.back()) : unknownLabel);
        }
        if (!example.tokens.empty()) {
            dropUnknownLabels(example);
            loaded.data.examples.push_back(std::move(example));
            example = {};
        }
    }
    loaded.data.kind = DataKind::Sequences;
    loaded.data.sparse = true;
    loaded.data.labelNames = labels.names();
    loaded.schema.columns = static_cast<int>(width);
    return loaded;
}

Written writeConll(const Dataset& data, const RunControl& control) {
    Written written;
    bool dropped = false;
    for (const Example& example : data.examples) {
        stopWritingIfAsked(control);
        if (example.tokens.empty()) {
            throw Error("CoNLL columns hold only sequences of words");
        }
        for (std::size_t node = 0; node < example.tokens.size(); ++node) {
            const Token& token = example.tokens[node];
            const int label = example.labels.empty() ? unknownLabel : example.labels[node];
            const std::string name = label == unknownLabel ? "_" : data.labelNames[label];
            const std::string line =
                fmt::format("{}\t{}", checkedField(token.form), checkedField(name));
            if (isConllNote(line) || conllFields(line).size() != 2) {
                throw Error("CoNLL columns cannot hold the word and label " + inQuotes(line));
            }
            written.text.append(line) += '\n';
            dropped = dropped || !example.heads.empty() || !token.lemma.empty() ||
                      (!token.tag.empty() && token.tag != name);
        }
        written.text += '\n';
    }
    if (dropped) {
        written.warnings.emplace_back("only the words and their labels were written");
    }
    return written;
}

/// The prediction is a new last column, which is what conlleval reads.
std::string writeConllPredictions(const LoadedData& loaded, const Predictions& predictions) {
    const Dataset& data = loaded.data;
    std::string text;
    for (int index = 0; index < data.size(); ++index) {
        std::size_t node = 0;
        for (std::string_view rest = data.examples[index].source; !rest.empty(); text += '\n') {
            const std::string_view line = takeUntil(rest, '\n');
            text += trimmed(line);
            if (!line.empty() && !isConllNote(line)) {
                const std::string& label =
                    predictions.labelNames.at(predictions.examples[index].labels.at(node++));
                const bool spaces = trimmed(line).find('\t') == std::string_view::npos &&
                                    conllFields(line).size() > 1;
                text.append(spaces ? " " : "\t").append(checkedField(label));
            }
        }
    }
    return text;
}

bool looksLikeConll(std::string_view start) {
    const std::size_t width = usualConllWidth(start);
    int words = 0;
    int odd = 0;
    bool gaps = false;
    for (const std::string_view line : split(trimmed(start), '\n')) {
        const auto fields = conllFields(line);
        gaps = gaps || fields.empty();
        if (!fields.empty() && !isConllNote(line)) {
            const bool tagged = !parseNumber(fields.back()) && !parseTruth(fields.back());
            ++(fields.size() == width && tagged ? words : odd);
        }
    }
    return gaps && width > 1 && words > 3 * odd;
}

} // namespace

Format conllFormat() {
    return {.name = "conll",
            .title = "CoNLL columns",
            .kind = FileKind::Dataset,
            .extensions = {".conll", ".bio", ".iob", ".iob2"},
            .recognises = looksLikeConll,
            .readData = readConll,
            .writeData = writeConll,
            .writePredictions = writeConllPredictions};
}

} // namespace tightrope
