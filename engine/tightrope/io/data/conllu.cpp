// Universal Dependencies' CoNLL-U. The labels are the UPOS tags.
#include <tightrope/core/words.h>
#include <tightrope/io/data/reading.h>

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace tightrope {
namespace {

namespace conllu {
enum Column { Id, Form, Lemma, Upos, Xpos, Feats, Head, Deprel, Deps, Misc, Count };
}

std::vector<std::string_view> conlluFields(std::string_view line) {
    line = trimmed(line);
    return split(line, line.find('\t') != std::string_view::npos ? '\t' : ' ');
}

/// Not a comment, a multiword token such as "1-2", or an empty node such as "5.1".
bool isConlluWord(std::string_view line) {
    const std::string_view id = takeWord(line);
    return !id.empty() && std::ranges::all_of(id, isDigit);
}

std::string unlessUnderscore(std::string_view field) {
    return std::string(field == "_" ? "" : field);
}

void checkConlluTree(const Source& source, const std::vector<int>& heads,
                     const std::vector<std::string_view>& places) {
    for (std::size_t word = 0; word < heads.size(); ++word) {
        if (heads[word] < 0 || heads[word] > std::ssize(heads)) {
            source.fail(places[word],
                        fmt::format("the head must be 0 or one of the sentence's {}, not {}",
                                    counted(std::ssize(heads), "word"), inQuotes(places[word])));
        }
    }
    std::vector<int> reachedFrom(heads.size() + 1);
    for (int start = 1; start <= std::ssize(heads); ++start) {
        int word = start;
        for (; word != 0 && reachedFrom[word] == 0; word = heads[word - 1]) {
            reachedFrom[word] = start;
        }
        if (word != 0 && reachedFrom[word] == start) {
            source.fail(places[word - 1], "this word's heads lead back to it, not to the root");
        }
    }
}

void readConlluSentence(const Source& source, const Block& block, NameIndex& labels,
                        Example& example) {
    std::vector<std::string_view> headFields;
    for (const std::string_view line : block.lines) {
        if (std::string_view comment = trimmed(line); comment.starts_with('#')) {
            if (trimmed(takeUntil(comment, '=').substr(1)) == "sent_id") {
                example.name = trimmed(comment);
            }
            continue;
        }
        const auto fields = conlluFields(line);
        if (fields.size() != conllu::Count) {
            source.fail(line, fmt::format("the line has {}, and CoNLL-U needs 10 with tabs between",
                                          counted(std::ssize(fields), "column")));
        }
        const std::string_view id = fields[conllu::Id];
        if (id.find_first_of("-.", 1) != std::string_view::npos && isDigit(id[0])) {
            continue;
        }
        if (!isConlluWord(line) || parseInteger(id) != std::ssize(example.tokens) + 1) {
            source.fail(line,
                        fmt::format("expected word {}, found {}{}", example.tokens.size() + 1,
                                    inQuotes(id),
                                    id == "1" ? "; an empty line must end each sentence" : ""));
        }
        const Token& token = example.tokens.emplace_back(
            Token{std::string(fields[conllu::Form]), unlessUnderscore(fields[conllu::Lemma]),
                  unlessUnderscore(fields[conllu::Upos]), unlessUnderscore(fields[conllu::Xpos]),
                  unlessUnderscore(fields[conllu::Feats])});
        example.labels.push_back(token.tag.empty() ? unknownLabel : labels.add(token.tag));
        headFields.push_back(fields[conllu::Head]);
    }
    dropUnknownLabels(example);
    if (std::ranges::count(headFields, "_") < std::ssize(headFields)) {
        for (const std::string_view field : headFields) {
            example.heads.push_back(static_cast<int>(std::clamp<std::int64_t>(
                parseInteger(field).value_or(-1), -1, std::ssize(headFields) + 1)));
        }
        checkConlluTree(source, example.heads, headFields);
    }
}

LoadedData readConllu(Source& source, const DataRequest& /*request*/) {
    LoadedData loaded;
    NameIndex labels;
    Example example;
    Lines lines(source);
    for (Block block; lines.next(block);) {
        example.line = block.line;
        example.source.append(block.text()).append("\n");
        readConlluSentence(source, block, labels, example);
        if (!example.tokens.empty()) {
            loaded.data.examples.push_back(std::move(example));
            example = {};
        }
    }
    loaded.data.kind = DataKind::Sequences;
    loaded.data.sparse = true;
    loaded.data.labelNames = labels.names();
    return loaded;
}

bool looksLikeConllu(std::string_view start) {
    start = afterComments(start, '#');
    const auto fields = conlluFields(takeUntil(start, '\n'));
    return fields.size() == conllu::Count &&
           (fields[conllu::Id] == "1" || fields[conllu::Id].starts_with("1-")) &&
           !parseNumber(fields[conllu::Upos]) && !parseNumber(fields[conllu::Deprel]) &&
           (fields[conllu::Head] == "_" || parseInteger(fields[conllu::Head]));
}

std::string_view orUnderscore(std::string_view field) {
    return field.empty() ? "_" : checkedField(field);
}

/// The parser gives no relations, and these two are valid for any arc.
std::string_view unlabelledRelation(int head) {
    return head == 0 ? "root" : "dep";
}

Written writeConllu(const Dataset& data, const RunControl& control) {
    Written written;
    for (const Example& example : data.examples) {
        stopWritingIfAsked(control);
        if (example.tokens.empty()) {
            throw Error("CoNLL-U holds only sequences of words");
        }
        if (looksLikeConllu(example.source)) {
            written.text.append(example.source).append("\n");
            continue;
        }
        for (std::size_t word = 0; word < example.tokens.size(); ++word) {
            const Token& token = example.tokens[word];
            const int label = example.labels.empty() ? unknownLabel : example.labels[word];
            const bool parsed = !example.heads.empty();
            written.text +=
                fmt::format("{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\t_\t_\n", word + 1,
                            orUnderscore(token.form), orUnderscore(token.lemma),
                            label == unknownLabel ? "_" : orUnderscore(data.labelNames[label]),
                            orUnderscore(token.fineTag), orUnderscore(token.morphology),
                            parsed ? std::to_string(example.heads[word]) : "_",
                            parsed ? unlabelledRelation(example.heads[word]) : "_");
        }
        written.text += '\n';
    }
    return written;
}

void appendPredictedSentence(std::string& text, std::string_view source,
                             const Prediction& prediction, const std::vector<std::string>& labels) {
    constexpr std::string_view boundsKey = "# distance_bounds = ";
    bool boundsDue = prediction.distanceLower && prediction.distanceUpper;
    for (std::size_t word = 0; !source.empty();) {
        const std::string_view line = trimmed(takeUntil(source, '\n'));
        if (line.starts_with('#')) {
            text += line.starts_with(boundsKey) ? "" : fmt::format("{}\n", line);
            continue;
        }
        if (std::exchange(boundsDue, false)) {
            text += fmt::format("{}{} {}\n", boundsKey, *prediction.distanceLower,
                                *prediction.distanceUpper);
        }
        auto fields = conlluFields(line);
        std::string head;
        if (isConlluWord(line) && !prediction.heads.empty()) {
            fields[conllu::Head] = head = std::to_string(prediction.heads.at(word));
            fields[conllu::Deprel] = unlabelledRelation(prediction.heads[word++]);
        } else if (isConlluWord(line)) {
            fields[conllu::Upos] = orUnderscore(labels.at(prediction.labels.at(word++)));
        }
        text += fmt::format("{}\n", fmt::join(fields, "\t"));
    }
    text += '\n';
}

std::string writeConlluPredictions(const LoadedData& loaded, const Predictions& predictions) {
    const Dataset& data = loaded.data;
    std::string text;
    for (int index = 0; index < data.size(); ++index) {
        appendPredictedSentence(text, data.examples[index].source, predictions.examples[index],
                                predictions.labelNames);
    }
    return text;
}

} // namespace

Format conlluFormat() {
    return {.name = "conllu",
            .title = "CoNLL-U",
            .kind = FileKind::Dataset,
            .extensions = {".conllu", ".conllx"},
            .recognises = looksLikeConllu,
            .readData = readConllu,
            .writeData = writeConllu,
            .writePredictions = writeConlluPredictions};
}

} // namespace tightrope
