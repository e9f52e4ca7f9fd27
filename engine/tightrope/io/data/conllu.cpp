// Universal Dependencies' CoNLL-U, and CoNLL-U Plus, whose first line names its columns.
#include <tightrope/core/words.h>
#include <tightrope/io/data/reading.h>
#include <tightrope/io/data/size_limits.h>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

namespace tightrope {
namespace {

namespace conllu {
enum Column { Id, Form, Lemma, Upos, Xpos, Feats, Head, Deprel, Deps, Misc, Count };
constexpr std::array<std::string_view, Count> names{"ID",    "FORM", "LEMMA",  "UPOS", "XPOS",
                                                    "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"};
} // namespace conllu

using ConlluRow = std::vector<std::string_view>;

ConlluRow conlluFields(std::string_view line) {
    line = trimmed(line);
    return split(line, line.find('\t') != std::string_view::npos ? '\t' : ' ');
}

/// The value in a comment of the form "# key = value".
std::optional<std::string_view> conlluComment(std::string_view line, std::string_view key) {
    line = trimmed(line);
    if (!line.starts_with('#') || trimmed(takeUntil(line, '=').substr(1)) != key) {
        return std::nullopt;
    }
    return trimmed(line);
}

/// Where a file has each of the standard columns.
struct ConlluColumns {
    /// `text` is the start of the file.
    explicit ConlluColumns(std::string_view text) {
        ConlluRow names(conllu::names.begin(), conllu::names.end());
        for (text = trimmed(text); text.starts_with('#');) {
            if (const auto listed = conlluComment(takeUntil(text, '\n'), "global.columns")) {
                names = split(*listed, ' ');
                declared = true;
            }
        }
        count = static_cast<int>(names.size());
        for (int column = 0; column < conllu::Count; ++column) {
            const auto found = std::ranges::find(names, conllu::names[column]);
            place[column] = found == names.end() ? -1 : static_cast<int>(found - names.begin());
        }
    }

    std::string_view cell(const ConlluRow& row, conllu::Column column) const {
        return place[column] < 0 ? "_" : row[place[column]];
    }

    /// Not a multiword token such as "1-2", or an empty node such as "5.1".
    bool isWord(const ConlluRow& row) const {
        const std::string_view id = cell(row, conllu::Id);
        return id.find_first_of("-.", 1) == std::string_view::npos || !isDigit(id[0]);
    }

    /// Where no ID comes first, a word may begin with "#".
    bool isComment(std::string_view line) const {
        return trimmed(line).starts_with('#') &&
               (place[conllu::Id] == 0 || line.starts_with("# ") ||
                std::ssize(conlluFields(line)) != count);
    }

    std::array<int, conllu::Count> place{}; ///< From 0, or -1 if it is absent.
    int count = 0;
    bool declared = false;
};

std::string unlessUnderscore(std::string_view field) {
    return std::string(field == "_" ? "" : field);
}

/// The heads, if they make a tree. A tagger needs none, so a broken tree only gets a warning.
std::vector<int> conlluHeads(Source& source, const ConlluRow& fields) {
    const auto words = std::ssize(fields);
    if (std::ranges::count(fields, "_") == words) {
        return {};
    }
    const auto broken = [&](std::string_view place, const std::string& cause) {
        source.warn(place, cause + ", so the sentence has no tree, and a parser leaves it out");
        return std::vector<int>();
    };
    std::vector<int> heads;
    for (const std::string_view field : fields) {
        const std::int64_t head = parseInteger(field).value_or(-1);
        if (head < 0 || head > words) {
            return broken(field, fmt::format("the head {} is neither 0 nor one of the {}",
                                             inQuotes(field), counted(words, "word")));
        }
        heads.push_back(static_cast<int>(head));
    }
    std::vector<int> reachedFrom(heads.size() + 1);
    for (int start = 1; start <= words; ++start) {
        int word = start;
        for (; word != 0 && reachedFrom[word] == 0; word = heads[word - 1]) {
            reachedFrom[word] = start;
        }
        if (word != 0 && reachedFrom[word] == start) {
            return broken(fields[word - 1], "this word's heads lead back to it");
        }
    }
    return heads;
}

class ConlluReader {
public:
    ConlluReader(Source& source, const DataRequest& request)
        : source_(source), columns_(source.text()) {
        const bool inherits =
            request.training != nullptr && request.training->format.starts_with("conllu");
        const auto choice = [&](int own, int DataSchema::* trained) {
            return own == 0 && inherits ? request.training->*trained : own;
        };
        loaded_.schema.wordColumn = choice(request.options.wordColumn, &DataSchema::wordColumn);
        loaded_.schema.labelColumn = choice(request.options.labelColumn, &DataSchema::labelColumn);
        word_ = placeOf(loaded_.schema.wordColumn, conllu::Form);
        label_ = placeOf(loaded_.schema.labelColumn, conllu::Upos);
        if (word_ < 0) {
            source.fail({}, "no column is named FORM; give the words' column with --word-column");
        }
        if (word_ == label_) {
            source.fail(
                {}, fmt::format("column {} cannot hold both the words and the labels", word_ + 1));
        }
        if (label_ < 0 && columns_.place[conllu::Head] < 0 && request.training == nullptr) {
            source.fail({}, "no column is named UPOS; give the labels' column with --label-column");
        }
    }

    LoadedData read() {
        loaded_.data.examples.reserve(checkSequenceCount(source_));
        Example example;
        Lines lines(source_);
        for (Block block; lines.next(block);) {
            example.line = block.line;
            example.source.append(block.text()).append("\n");
            example.tokens.reserve(block.lines.size());
            readSentence(block, example);
            if (!example.tokens.empty()) {
                loaded_.data.examples.push_back(std::move(example));
                example = {};
            }
        }
        loaded_.data.kind = DataKind::Sequences;
        loaded_.data.sparse = true;
        loaded_.data.labelNames = labels_.names();
        return std::move(loaded_);
    }

private:
    int placeOf(int chosen, conllu::Column usual) const {
        if (chosen < 0 || chosen > columns_.count) {
            source_.fail({}, fmt::format("there is no column {}: the file has {}, counted from 1",
                                         chosen, columns_.count));
        }
        return chosen > 0 ? chosen - 1 : columns_.place[usual];
    }

    void readSentence(const Block& block, Example& example) {
        ConlluRow heads;
        for (const std::string_view line : block.lines) {
            if (columns_.isComment(line)) {
                example.name = conlluComment(line, "sent_id").value_or(example.name);
                if (conlluComment(line, "global.columns") &&
                    ConlluColumns(line).place != columns_.place) {
                    source_.fail(line, "these columns are not those at the start of the file");
                }
                continue;
            }
            const ConlluRow row = conlluFields(line);
            if (std::ssize(row) != columns_.count) {
                source_.fail(line, fmt::format("the line has {}, and {} needs {} with tabs between",
                                               counted(std::ssize(row), "column"),
                                               columns_.declared ? "global.columns" : "CoNLL-U",
                                               columns_.count));
            }
            if (!columns_.isWord(row)) {
                continue;
            }
            if (const std::string_view id = columns_.cell(row, conllu::Id);
                columns_.place[conllu::Id] >= 0 &&
                parseInteger(id) != std::ssize(example.tokens) + 1) {
                source_.fail(
                    line, fmt::format("expected word {}, found {}{}", example.tokens.size() + 1,
                                      inQuotes(id),
                                      id == "1" ? "; an empty line must end each sentence" : ""));
            }
            const auto given = [&](conllu::Column column) {
                return unlessUnderscore(columns_.cell(row, column));
            };
            example.tokens.push_back({std::string(row[word_]), given(conllu::Lemma),
                                      given(conllu::Upos), given(conllu::Xpos),
                                      given(conllu::Feats)});
            const std::string label = label_ < 0 ? "" : unlessUnderscore(row[label_]);
            example.labels.push_back(label.empty() ? unknownLabel : labels_.add(label));
            heads.push_back(columns_.cell(row, conllu::Head));
        }
        dropUnknownLabels(example);
        example.heads = conlluHeads(source_, heads);
    }

    Source& source_;
    ConlluColumns columns_;
    int word_ = 0;
    int label_ = 0;
    NameIndex labels_;
    LoadedData loaded_;
};

LoadedData readConllu(Source& source, const DataRequest& request) {
    return ConlluReader(source, request).read();
}

bool looksLikeConllu(std::string_view start) {
    if (ConlluColumns(start).declared) {
        return true;
    }
    start = afterComments(start, '#');
    const auto fields = conlluFields(takeUntil(start, '\n'));
    return fields.size() == conllu::Count &&
           (fields[conllu::Id] == "1" || fields[conllu::Id].starts_with("1-") ||
            fields[conllu::Id] == "0.1") &&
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

/// The sentence as it was read, in the ten standard columns.
void appendStandardSentence(std::string& text, std::string_view source,
                            const ConlluColumns& columns) {
    for (int word = 0; !source.empty();) {
        const std::string_view line = takeUntil(source, '\n');
        if (columns.isComment(line)) {
            text += conlluComment(line, "global.columns") ? "" : fmt::format("{}\n", line);
            continue;
        }
        const ConlluRow row = conlluFields(line);
        text += columns.place[conllu::Id] < 0 ? std::to_string(++word)
                                              : std::string(columns.cell(row, conllu::Id));
        for (int column = conllu::Form; column < conllu::Count; ++column) {
            text.append("\t").append(columns.cell(row, static_cast<conllu::Column>(column)));
        }
        text += '\n';
    }
}

void appendTokens(std::string& text, const Dataset& data, const Example& example) {
    for (std::size_t word = 0; word < example.tokens.size(); ++word) {
        const Token& token = example.tokens[word];
        const int label = example.labels.empty() ? unknownLabel : example.labels[word];
        const bool parsed = !example.heads.empty();
        text += fmt::format("{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\t_\t_\n", word + 1,
                            orUnderscore(token.form), orUnderscore(token.lemma),
                            label == unknownLabel ? "_" : orUnderscore(data.labelNames[label]),
                            orUnderscore(token.fineTag), orUnderscore(token.morphology),
                            parsed ? std::to_string(example.heads[word]) : "_",
                            parsed ? unlabelledRelation(example.heads[word]) : "_");
    }
}

bool fitsConlluColumns(std::string_view source, const ConlluColumns& columns) {
    while (!source.empty()) {
        const std::string_view line = takeUntil(source, '\n');
        if (!columns.isComment(line) && std::ssize(conlluFields(line)) != columns.count) {
            return false;
        }
    }
    return true;
}

Written writeTreebank(const Dataset& data, bool plus, const RunControl& control) {
    const std::string_view first =
        data.examples.empty() ? std::string_view() : data.examples.front().source;
    const ConlluColumns columns(first);
    const bool verbatim = plus && columns.declared;
    const auto standard =
        std::ranges::count_if(columns.place, [](int place) { return place >= 0; });
    bool dropped = data.features.count > 0 || (!verbatim && standard < columns.count);
    Written written;
    if (plus && !verbatim) {
        written.text = fmt::format("# global.columns = {}\n", fmt::join(conllu::names, " "));
    }
    for (const Example& example : data.examples) {
        stopWritingIfAsked(control);
        if (example.tokens.empty()) {
            throw Error("CoNLL-U holds only sequences of words");
        }
        if (verbatim) {
            written.text += example.source;
        } else if ((columns.declared || looksLikeConllu(example.source)) &&
                   fitsConlluColumns(example.source, columns)) {
            appendStandardSentence(written.text, example.source, columns);
        } else {
            appendTokens(written.text, data, example);
        }
        written.text += '\n';
    }
    if (dropped) {
        written.warnings.emplace_back("columns that CoNLL-U does not have were left out");
    }
    return written;
}

std::string predictionComments(const Prediction& prediction, const PredictionRequest& request) {
    std::string text = prediction.finished ? "" : "# finished = false\n";
    if (request.exact) {
        text += fmt::format("# answer = {}\n", prediction.answerName());
    }
    if (prediction.distanceLower && prediction.distanceUpper) {
        text += fmt::format("# distance_bounds = {} {}\n", *prediction.distanceLower,
                            *prediction.distanceUpper);
    }
    return text;
}

std::string writeConlluPredictions(const LoadedData& loaded, const Predictions& predictions) {
    const ConlluColumns columns(loaded.data.examples.at(0).source);
    const bool parsed = !predictions.examples.at(0).heads.empty();
    const conllu::Column answer = parsed ? conllu::Head : conllu::Upos;
    const int given = !parsed && loaded.schema.labelColumn > 0 ? loaded.schema.labelColumn - 1
                                                               : columns.place[answer];
    // A CoNLL-U Plus file that lacks the column gains it.
    const int target = given < 0 ? columns.count : given;
    std::string text;
    for (int index = 0; index < loaded.data.size(); ++index) {
        const Prediction& prediction = predictions.examples[index];
        std::string comments = predictionComments(prediction, predictions.request);
        std::size_t word = 0;
        for (std::string_view rest = loaded.data.examples[index].source; !rest.empty();) {
            const std::string_view line = trimmed(takeUntil(rest, '\n'));
            if (columns.isComment(line)) {
                const bool stale = conlluComment(line, "distance_bounds") ||
                                   conlluComment(line, "finished") ||
                                   (predictions.request.exact && conlluComment(line, "answer"));
                const bool grows = given < 0 && conlluComment(line, "global.columns");
                text += stale   ? ""
                        : grows ? fmt::format("{} {}\n", line, conllu::names[answer])
                                : fmt::format("{}\n", line);
                continue;
            }
            ConlluRow row = conlluFields(line);
            row.resize(std::max(columns.count, target + 1), "_");
            std::string head;
            if (columns.isWord(row) && parsed) {
                row[target] = head = std::to_string(prediction.heads.at(word));
                if (const int relation = columns.place[conllu::Deprel]; relation >= 0) {
                    row[relation] = unlabelledRelation(prediction.heads[word]);
                }
                ++word;
            } else if (columns.isWord(row)) {
                row[target] = orUnderscore(predictions.labelNames.at(prediction.labels.at(word++)));
            }
            text += fmt::format("{}{}\n", std::exchange(comments, {}), fmt::join(row, "\t"));
        }
        text += '\n';
    }
    return text;
}

} // namespace

Format conlluFormat() {
    return {
        .name = "conllu",
        .title = "CoNLL-U",
        .kind = FileKind::Dataset,
        .extensions = {".conllu", ".conllx"},
        .recognises = looksLikeConllu,
        .readData = readConllu,
        .writeData = [](const Dataset& data,
                        const RunControl& control) { return writeTreebank(data, false, control); },
        .writePredictions = writeConlluPredictions};
}

Format conlluPlusFormat() {
    return {
        .name = "conllup",
        .title = "CoNLL-U Plus",
        .kind = FileKind::Dataset,
        .extensions = {".conllup", ".cupt"},
        .readData = readConllu,
        .writeData = [](const Dataset& data,
                        const RunControl& control) { return writeTreebank(data, true, control); },
        .writePredictions = writeConlluPredictions};
}

} // namespace tightrope
