#include <tightrope/io/data/conll_layout.h>

#include <tightrope/core/words.h>

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

namespace tightrope {
namespace {

using ConllRow = std::vector<std::string_view>;

bool isAnyOf(std::string_view word, std::initializer_list<std::string_view> lower) {
    return std::ranges::any_of(lower, [&](auto one) { return equalsIgnoringCase(word, one); });
}

bool namesWordColumn(std::string_view cell) {
    return isAnyOf(cell, {"word", "words", "token", "tokens", "form", "text"});
}

bool namesLabelColumn(std::string_view cell) {
    return isAnyOf(cell,
                   {"tag", "tags", "label", "labels", "ner", "ner_tag", "ner_tags", "pos", "upos"});
}

bool isPlainNote(std::string_view line) {
    return trimmed(line).starts_with("-DOCSTART-") ||
           (line.starts_with("# ") && line.find(" = ") != std::string_view::npos &&
            line.find('\t') == std::string_view::npos);
}

/// "B-LOC", and the like in the schemes IOB, IOBES and BILOU.
bool isSpanTag(std::string_view tag) {
    return tag.size() > 2 && tag[1] == '-' &&
           std::string_view("BIESLU").find(tag[0]) != std::string_view::npos;
}

/// The start of a file, by which its layout is judged.
class ConllSample {
public:
    ConllSample(std::string_view text, bool literal) {
        layout.literal = literal;
        constexpr std::size_t mostLines = 5000;
        std::vector<std::string_view> lines;
        std::map<int, int> linesOfWidth;
        while (lines.size() < mostLines && !text.empty()) {
            const std::string_view line = lines.emplace_back(takeUntil(text, '\n'));
            if (const int width = static_cast<int>(conllFields(line).size());
                width > 0 && !isPlainNote(line)) {
                // Comments may outnumber words, so they decide only where there is nothing else.
                linesOfWidth[width] += line.starts_with('#') ? 1 : static_cast<int>(mostLines);
                layout.width =
                    linesOfWidth[width] > linesOfWidth[layout.width] ? width : layout.width;
            }
        }
        bool afterWord = false;
        for (const std::string_view line : lines) {
            if (trimmed(line).empty()) {
                afterWord = false;
            } else if (layout.isNote(line, afterWord)) {
                continue;
            } else if (ConllRow row = layout.cells(line); std::ssize(row) != layout.width) {
                ++oddLines;
            } else if (!literal && rows.empty() && layout.header.empty() &&
                       std::ranges::any_of(row, namesWordColumn) &&
                       std::ranges::any_of(row, namesLabelColumn)) {
                layout.header = line;
            } else {
                sentences += !afterWord;
                continues_.push_back(std::exchange(afterWord, true));
                rows.push_back(std::move(row));
            }
        }
    }

    int last() const { return layout.width - 1; }

    template <class Test>
    double share(int column, const Test& test) const {
        const auto passing =
            std::ranges::count_if(rows, [&](const ConllRow& row) { return test(row[column]); });
        return rows.empty() ? 0 : static_cast<double>(passing) / static_cast<double>(rows.size());
    }

    bool holdsNumbers(int column) const {
        return share(column, [](auto cell) { return parseNumber(cell).has_value(); }) > 0.75;
    }

    bool holdsSpanTags(int column) const {
        return share(column, isSpanTag) > 0 &&
               share(column, [](auto cell) { return isSpanTag(cell) || cell == "O"; }) > 0.95;
    }

    /// Most cells are among the labels, and so are many of the distinct values: "O" alone is in
    /// every column of span tags.
    bool holdsLabels(int column, const std::set<std::string_view>& labels) const {
        std::set<std::string_view> values;
        const double known = share(column, [&](std::string_view cell) {
            values.insert(cell);
            return cell == "_" || labels.contains(cell);
        });
        const auto shared =
            std::ranges::count_if(values, [&](auto value) { return labels.contains(value); });
        return shared > 0 && (known > 0.9 || (known >= 0.5 && 3 * shared > std::ssize(values)));
    }

    /// Whether the column numbers the words of each sentence.
    bool counts(int column) const {
        std::int64_t steps = 0;
        std::int64_t previous = 0;
        for (std::size_t row = 0; row < rows.size(); ++row) {
            const std::int64_t number = parseInteger(rows[row][column]).value_or(-1);
            steps += number >= 0 && (continues_[row] ? number - 1 == previous
                                                     : number <= 1 || number - 1 == previous);
            previous = number;
        }
        return rows.size() > 1 && 10 * steps > 9 * std::ssize(rows);
    }

    ConllLayout layout; ///< Its columns are not placed yet.
    std::vector<ConllRow> rows;
    int sentences = 0;
    int oddLines = 0;

private:
    std::vector<bool> continues_; ///< For each row, whether a word comes before it in its sentence.
};

[[noreturn]] void askForColumns(const Source& source, const ConllSample& sample,
                                std::string_view doubt) {
    source.fail(sample.rows.front().front(),
                fmt::format("{}; name the columns with --word-column and --label-column", doubt));
}

int likelyWordColumn(const Source& source, const ConllSample& sample) {
    const int width = sample.layout.width;
    if (const ConllRow names = sample.layout.cells(sample.layout.header); !names.empty()) {
        return static_cast<int>(std::ranges::find_if(names, namesWordColumn) - names.begin());
    }
    if (width > 2 && sample.counts(0) && !sample.counts(1)) {
        return 1;
    }
    if (width > 3 && (sample.counts(1) || sample.counts(2))) {
        askForColumns(source, sample,
                      "a later column numbers the words, so the first may not hold them");
    }
    return width == 2 && sample.holdsSpanTags(0) && !sample.holdsSpanTags(1) ? 1 : 0;
}

std::optional<int> likelyLabelColumn(const Source& source, const ConllSample& sample, int word) {
    const ConllRow names = sample.layout.cells(sample.layout.header);
    for (int column = static_cast<int>(names.size()) - 1; column >= 0; --column) {
        if (namesLabelColumn(names[column])) {
            return column;
        }
    }
    if (word == sample.last()) {
        return word == 1 && !sample.counts(0) ? std::optional(0) : std::nullopt;
    }
    std::vector<int> spanColumns;
    for (int column = 0; column <= sample.last(); ++column) {
        if (column != word && sample.holdsSpanTags(column)) {
            spanColumns.push_back(column);
        }
    }
    // Files that number their words follow no one order after the word.
    if (word > 0 && word + 1 < sample.last() && sample.counts(word - 1)) {
        if (spanColumns.size() != 1) {
            askForColumns(source, sample,
                          "the words are numbered, and several columns could be the labels");
        }
        return spanColumns.front();
    }
    const auto lastIs = [&](std::string_view value) {
        return sample.share(sample.last(), [&](auto cell) { return cell == value; });
    };
    const bool promisesSpans =
        isAnyOf(withoutCompression(source.path()).extension().native(), {".bio", ".iob", ".iob2"});
    if (!spanColumns.empty() && spanColumns.back() != sample.last() && lastIs("O") == 0 &&
        (promisesSpans || lastIs("-") + lastIs("_") > 0.5)) {
        askForColumns(source, sample,
                      fmt::format("column {} holds tags such as B-LOC, and the last does not",
                                  spanColumns.back() + 1));
    }
    return sample.last();
}

int chosenColumn(const Source& source, int column, int width) {
    if (column < 1 || column > width) {
        source.fail({}, fmt::format("there is no column {}: the file has {}, counted from 1",
                                    column, width));
    }
    return column - 1;
}

[[noreturn]] void refuseRunningText(const Source& source, const ConllSample& sample) {
    source.fail(
        sample.rows.front().front(),
        fmt::format("this looks like running text, not one word with {}; put each word on a line "
                    "of its own, and an empty line after each sentence, or give --word-column",
                    counted(sample.layout.width, "column")));
}

bool hasTabs(const Source& source) {
    return trimmed(source.text()).find('\t') != std::string_view::npos;
}

/// Spaces separate its fields, and no two lines follow each other.
bool mayBeRunningText(const Source& source, const ConllSample& sample) {
    return sample.layout.width > 1 && std::ssize(sample.rows) == sample.sentences &&
           !hasTabs(source);
}

/// The columns that are neither the word nor the label, from the word on towards the label.
std::vector<int> otherColumns(int width, int word, std::optional<int> label, int step) {
    std::vector<int> columns;
    for (int column = word + step; column >= 0 && column < width && column != label;
         column += step) {
        columns.push_back(column);
    }
    return columns;
}

void placeOwnColumns(const Source& source, const ConllSample& sample, const DataOptions& options,
                     ConllLayout& layout) {
    if (options.wordColumn == 0 && options.labelColumn == 0 && layout.width > 4 &&
        mayBeRunningText(source, sample) && !sample.holdsSpanTags(sample.last())) {
        refuseRunningText(source, sample);
    }
    layout.word = options.wordColumn != 0 ? chosenColumn(source, options.wordColumn, layout.width)
                  : options.labelColumn == 1 ? std::min(1, sample.last())
                                             : likelyWordColumn(source, sample);
    layout.label = options.labelColumn != 0
                       ? chosenColumn(source, options.labelColumn, layout.width)
                       : likelyLabelColumn(source, sample, layout.word);
    std::set<int> ignored;
    for (const std::string& name : options.ignoredColumns) {
        const auto column = parseFinite<int>(name);
        if (!column) {
            source.fail({}, fmt::format("CoNLL columns are ignored by their number, not as {}",
                                        inQuotes(name)));
        }
        ignored.insert(chosenColumn(source, *column, layout.width));
    }
    const int label = layout.label.value_or(layout.word);
    for (const int column :
         otherColumns(layout.width, layout.word, label, label < layout.word ? -1 : 1)) {
        if (layout.label && !ignored.contains(column)) {
            layout.features.push_back({column, column});
        }
    }
}

/// Matches new data to the training data. It may lack the labels, the middle columns or the words'
/// numbers, or have more columns.
class ColumnMatcher {
public:
    ColumnMatcher(Source& source, const ConllSample& sample, const DataSchema& training)
        : source_(source), sample_(sample), training_(training), width_(sample.layout.width),
          alike_(training.format == "conll"),
          trainedWord_(alike_ ? std::max(training.wordColumn - 1, 0) : 0),
          trainedLabel_(alike_ && training.labelColumn > 0 ? training.labelColumn - 1
                                                           : std::max(training.columns - 1, 1)),
          labels_(training.labelNames.begin(), training.labelNames.end()) {}

    void place(const DataOptions& options, ConllLayout& layout) const {
        layout.label = options.labelColumn != 0 ? chosenColumn(source_, options.labelColumn, width_)
                                                : labelColumn();
        layout.word = options.wordColumn != 0 ? chosenColumn(source_, options.wordColumn, width_)
                                              : wordColumn(layout.label);
        const auto isKnown = [&](std::string_view cell) {
            return cell == "_" || labels_.contains(cell);
        };
        const bool known = layout.label && sample_.share(*layout.label, isKnown) > 0;
        const bool tooWide = width_ > std::max(training_.columns, 2) && !hasTabs(source_);
        if (!known && options.wordColumn == 0 && options.labelColumn == 0 &&
            (tooWide || mayBeRunningText(source_, sample_))) {
            refuseRunningText(source_, sample_);
        }
        if (alike_) {
            placeFeatures(layout);
        }
    }

private:
    bool isFirstAndLast() const { return alike_ && training_.wordColumn == 0; }
    bool isAsWide() const { return alike_ && width_ == training_.columns; }

    std::optional<int> labelColumn() const {
        if (width_ == 1 || (isFirstAndLast() && width_ + 1 == training_.columns)) {
            return std::nullopt;
        }
        if (isFirstAndLast()) {
            return sample_.last();
        }
        for (const int column : {trainedLabel_, sample_.last()}) {
            if (column < width_ && sample_.holdsLabels(column, labels_)) {
                return column;
            }
        }
        // Labels that are placeholders, or new.
        return isAsWide() ? std::optional(trainedLabel_) : std::nullopt;
    }

    int wordColumn(std::optional<int> label) const {
        if (isFirstAndLast() || (isAsWide() && label == trainedLabel_)) {
            return std::min(trainedWord_, sample_.last());
        }
        if (!label && width_ + 1 == training_.columns) {
            return std::min(trainedWord_ - (trainedLabel_ < trainedWord_ ? 1 : 0), sample_.last());
        }
        const bool numbered = width_ > (label ? 2 : 1) && sample_.counts(0);
        return numbered || label == 0 ? std::min(1, sample_.last()) : 0;
    }

    void placeFeatures(ConllLayout& layout) const {
        const int step = trainedLabel_ < trainedWord_ ? -1 : 1;
        const auto theirs = otherColumns(training_.columns, trainedWord_, trainedLabel_, step);
        const auto ours = otherColumns(width_, layout.word, layout.label, step);
        for (std::size_t place = 0; place < std::min(ours.size(), theirs.size()); ++place) {
            if (std::ranges::count(training_.featureColumns, theirs[place] + 1) > 0) {
                layout.features.push_back({ours[place], theirs[place]});
            }
        }
        if (layout.features.size() < training_.featureColumns.size()) {
            source_.warn(
                {}, fmt::format("column {0} of the training data gave features and is not here, so "
                                "the answers lack its help; a run trained with --ignore {0} does "
                                "not rely on it",
                                training_.featureColumns[layout.features.size()]));
        }
    }

    Source& source_;
    const ConllSample& sample_;
    const DataSchema& training_;
    int width_;
    bool alike_; ///< Whether the training data was in CoNLL columns too.
    int trainedWord_;
    int trainedLabel_;
    std::set<std::string_view> labels_;
};

} // namespace

bool ConllLayout::isNote(std::string_view line, bool afterWord) const {
    if (isPlainNote(line) || (!header.empty() && line.data() == header.data())) {
        return true;
    }
    if (!line.starts_with('#')) {
        return false;
    }
    const auto fields = std::ssize(conllFields(line));
    if (!literal && line.starts_with("#end document")) {
        return true;
    }
    if (afterWord) {
        return false;
    }
    std::string_view rest = line.substr(1);
    std::string_view key = takeWord(rest);
    key = key.substr(0, key.find_first_of(":="));
    const bool spaced = line.starts_with("# ");
    return fields != width ? fields > 1 || spaced || line.find('=') != std::string_view::npos
                           : !literal && spaced &&
                                 isAnyOf(key, {"id", "sent_id", "sentence", "text", "newdoc",
                                               "newpar", "doc", "doc_id"});
}

std::vector<std::string_view> ConllLayout::cells(std::string_view line) const {
    auto fields = conllFields(line, width);
    const auto isQuoted = [](std::string_view cell) {
        return cell.size() > 2 && cell.starts_with('"') && cell.ends_with('"');
    };
    if (literal || fields.size() < 2 || !std::ranges::all_of(fields, [&](auto cell) {
            return isQuoted(cell) || parseNumber(cell);
        })) {
        return fields;
    }
    for (std::string_view& cell : fields) {
        // Spreadsheets double a quotation mark, and R puts a backslash before it.
        const bool mark = cell == R"("""")" || cell == R"("\"")";
        cell = mark ? cell.substr(0, 1) : isQuoted(cell) ? cell.substr(1, cell.size() - 2) : cell;
    }
    return fields;
}

std::vector<std::string_view> conllFields(std::string_view line, int width) {
    const std::string_view content = trimmed(line);
    auto fields = split(content, content.find('\t') != std::string_view::npos ? '\t' : ' ');
    std::erase(fields, "");
    if (fields.empty() || std::ssize(fields) >= width) {
        return fields;
    }
    if (auto cells = split(line, '\t'); std::ssize(cells) == width && !cells.back().empty()) {
        return cells;
    }
    // A blank word, and the space that ends it.
    if (std::ssize(fields) + 1 == width && content.data() - line.data() >= 2) {
        fields.insert(fields.begin(), line.substr(0, 0));
    }
    return fields;
}

ConllLayout findConllLayout(Source& source, const DataRequest& request) {
    const DataSchema* training = request.training;
    const bool firstAndLast =
        training != nullptr && training->format == "conll" && training->wordColumn == 0;
    const ConllSample sample(source.text(), firstAndLast);
    ConllLayout layout = sample.layout;
    if (sample.rows.empty()) {
        return layout;
    }
    if (training == nullptr) {
        placeOwnColumns(source, sample, request.options, layout);
    } else {
        ColumnMatcher(source, sample, *training).place(request.options, layout);
    }
    if (layout.label == layout.word) {
        askForColumns(
            source, sample,
            fmt::format("column {} cannot hold both the words and the labels", layout.word + 1));
    }
    return layout;
}

bool looksLikeConll(std::string_view start) {
    const ConllSample sample(start, false);
    const int width = sample.layout.width;
    if (width < 2 || std::ssize(sample.rows) <= 3 * std::int64_t{sample.oddLines}) {
        return false;
    }
    for (int column = 0; column < width; ++column) {
        if (sample.holdsSpanTags(column) && (sample.sentences > 1 || width == 2)) {
            return true;
        }
    }
    // What is left must be told from a table with a stray empty line: that has columns of numbers,
    // long runs of rows, or a header above its labels.
    constexpr int longestUsualSentence = 200;
    const int word = width > 2 && sample.counts(0) ? 1 : 0;
    for (int column = word; column < sample.last(); ++column) {
        if (column == word
                ? sample.holdsNumbers(column)
                : word == 0 && sample.holdsNumbers(column) && sample.holdsNumbers(sample.last())) {
            return false;
        }
    }
    const auto isValue = [](std::string_view cell) {
        return parseNumber(cell) || parseTruth(cell);
    };
    const bool headed = !isValue(sample.rows.front().back()) &&
                        std::all_of(sample.rows.begin() + 1, sample.rows.end(),
                                    [&](const ConllRow& row) { return isValue(row.back()); });
    return sample.sentences > 1 && !headed &&
           std::ssize(sample.rows) <= std::int64_t{longestUsualSentence} * sample.sentences;
}

} // namespace tightrope
