// Weka's ARFF, dense or sparse, with the labels named as Mulan or MEKA names them.
#include <tightrope/core/words.h>
#include <tightrope/io/tables/label_columns.h>
#include <tightrope/io/tables/table_dataset.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace tightrope {
namespace {

struct ArffValue {
    std::string_view text; ///< Without its quotes.
    bool quoted = false;
    std::string_view padded; ///< The same, with any blanks that were inside the quotes.

    std::string unescaped() const { return unescape(text); }
    std::string unescape(std::string_view escapedText) const {
        std::string plain;
        for (std::size_t index = 0; index < escapedText.size(); ++index) {
            const bool escaped =
                quoted && escapedText[index] == '\\' && index + 1 < escapedText.size();
            const char c = escapedText[index += escaped];
            const std::size_t control =
                escaped ? std::string_view("ntr").find(c) : std::string::npos;
            plain += control == std::string::npos ? c : "\n\t\r"[control];
        }
        return plain;
    }
};

/// What is left of one line.
class ArffLine {
public:
    ArffLine(const Source& source, std::string_view line) : source_(source), rest_(trimmed(line)) {}

    bool atEnd() const { return rest_.empty() || rest_[0] == '%'; }
    bool at(char mark) const { return rest_.starts_with(mark); }
    std::string_view rest() const { return rest_; }
    bool accept(char mark) {
        const bool found = at(mark);
        rest_ = trimmed(rest_.substr(found));
        return found;
    }

    /// Whether a comma comes before the end, outside quotes and comments.
    bool hasComma() const {
        ArffLine line = *this;
        while (!line.atEnd() && !line.at(',')) {
            line.value(" \t,%");
        }
        return line.at(',');
    }

    /// Without quotes it ends at one of `ends`.
    ArffValue value(std::string_view ends) {
        const bool quoted = at('\'') || at('"');
        std::size_t end = quoted ? 1 : std::min(rest_.find_first_of(ends), rest_.size());
        while (quoted && end < rest_.size() && rest_[end] != rest_[0]) {
            end += rest_[end] == '\\' ? 2 : 1;
        }
        if (quoted && end >= rest_.size()) {
            source_.fail(rest_, "this quotation mark is never closed");
        }
        const std::string_view inside = rest_.substr(quoted, end - quoted);
        const ArffValue found{trimmed(inside), quoted, quoted ? inside : trimmed(inside)};
        rest_ = trimmed(rest_.substr(end + quoted));
        return found;
    }

private:
    const Source& source_;
    std::string_view rest_;
};

/// MEKA's options follow a colon, as in 'Music: -C 6'. Weka's filters add their names after that.
int statedLabelCount(std::string_view relation) {
    takeUntil(relation, ':');
    for (std::string_view word = takeWord(relation); !word.empty(); word = takeWord(relation)) {
        if (word == "-C" || word.ends_with(":-C")) {
            const std::string_view number = takeWord(relation);
            const auto count = parseFinite<int>(number.substr(0, number.find_first_of("'\",-", 1)));
            return count && *count > -1'000'000'000 ? *count : 0;
        }
    }
    return 0;
}

class ArffReader {
public:
    /// Weka takes blanks and commas alike. Files written by hand often leave a value with blanks
    /// unquoted, and are read with `blanksInValues`: where a line has commas, only they separate.
    ArffReader(Source& source, const DataRequest& request, bool blanksInValues)
        : source_(source), lines_(source), firstRevision_(followsFirstRevision(request)),
          blanksInValues_(blanksInValues) {}

    Table read() {
        const std::int64_t lines = checkRowCount(source_);
        const std::string_view onDataLine = readHeader();
        mostRows_ = lines - std::ssize(table_.columns);
        if (!firstRevision_) {
            readRow(onDataLine);
        }
        for (std::string_view text; lines_.next(text);) {
            readRow(text);
        }
        return std::move(table_);
    }

private:
    /// Returns what follows @data on its line.
    std::string_view readHeader() {
        for (std::string_view text; lines_.next(text);) {
            ArffLine line(source_, text);
            if (line.atEnd()) {
                continue;
            }
            const std::string keyword = asciiLowerCase(line.value(" \t%").text);
            if (keyword == "@relation") {
                table_.statedLabels = statedLabelCount(
                    line.at('\'') || line.at('"') ? line.rest() : line.value("%").text);
            } else if (keyword == "@attribute") {
                readAttribute(line);
                checkColumnCount(source_, text, std::ssize(table_.columns));
            } else if (keyword == "@data" && !table_.columns.empty()) {
                return line.rest();
            } else {
                source_.fail(text, fmt::format("expected @relation, @attribute or, after those, "
                                               "@data; found {}",
                                               inQuotes(trimmed(text))));
            }
        }
        source_.fail(source_.end(), "the file ends before its @data line");
    }

    void readRow(std::string_view text) {
        ArffLine line(source_, text);
        if (line.atEnd()) {
            return;
        }
        SparseRow& row =
            table_.rows.emplace_back(SparseRow{text, lines_.number(), std::ssize(table_.rows) + 1});
        if (line.accept('{')) {
            readSparseRow(line, row);
        } else {
            readDenseRow(line, row);
        }
        line.accept(',');
        if (firstRevision_ && line.at('{')) {
            return;
        }
        if (line.accept('{')) {
            const std::string_view weight = line.value("}").text;
            row.weight = parseDataNumber(weight).value_or(-1);
            if (!line.accept('}') || !std::isfinite(row.weight) || row.weight < 0) {
                source_.fail(text, "a row's weight must be a number of at least 0 in braces, not " +
                                       inQuotes(weight));
            }
        }
        if (!line.atEnd()) {
            source_.fail(text, "the row goes on after its end, with " + inQuotes(line.rest()));
        }
    }

    void readCategories(ArffLine& line, std::string_view place, TableColumn& column) const {
        const bool onlyCommas = blanksInValues_ && line.hasComma();
        std::vector<ArffValue> values;
        while (!line.accept('}')) {
            if (line.atEnd()) {
                source_.fail(place, "the list of values has no closing brace");
            }
            values.push_back(line.value(onlyCommas ? ",}" : " \t,}"));
            column.words.add(values.back().unescaped());
            line.accept(',');
        }
        if (values.empty()) {
            source_.fail(place, "the list of values is empty");
        }
        // Blanks within quotes are padding, unless they are all that tells two values apart.
        if (column.words.size() < std::ssize(values) && !firstRevision_) {
            column.words = {};
            for (const ArffValue& value : values) {
                column.words.add(value.unescape(value.padded));
            }
        }
    }

    void readAttribute(ArffLine& line) {
        const std::string_view place = line.rest();
        TableColumn& column = table_.columns.emplace_back();
        column.name = line.value(" \t{").unescaped();
        if (line.accept('{')) {
            column.type = TableColumn::Type::Category;
            readCategories(line, place, column);
            return;
        }
        const std::string type = asciiLowerCase(line.value(" \t%[").text);
        if (type == "string" || type == "date") {
            column.type = TableColumn::Type::Text;
            if (type == "date") {
                column.datePattern = line.atEnd() ? "yyyy-MM-dd" : line.value("%").unescaped();
            }
        } else if (type != "numeric" && type != "real" && type != "integer") {
            source_.fail(place,
                         fmt::format("{} has the type {}; it must be numeric, string, date "
                                     "or a list in braces, and a name with spaces needs quotes",
                                     inQuotes(column.name), inQuotes(type)));
        }
    }

    double cell(TableColumn& column, const ArffValue& value) {
        const bool blank = value.text.empty() || value.text == "?";
        if (blank && (!value.quoted || !column.datePattern.empty())) {
            return NAN;
        }
        if (column.type == TableColumn::Type::Number) {
            return blank || equalsIgnoringCase(value.text, "nan")
                       ? NAN
                       : featureValue(source_, value.text);
        }
        if (column.type == TableColumn::Type::Text) {
            return column.words.add(value.unescaped());
        }
        int word = column.words.find(value.unescape(value.padded));
        word = word < 0 ? column.words.find(value.unescaped()) : word;
        if (const auto number = word < 0 ? parseNumber(value.text) : std::nullopt) {
            word = column.words.find(fmt::to_string(*number)); // "1.0" for "1"
        }
        if (word < 0 && !blank) {
            source_.fail(value.text, fmt::format("{} is not among the values declared for {}",
                                                 inQuotes(value.text), inQuotes(column.name)));
        }
        return word < 0 ? NAN : static_cast<double>(word);
    }

    void readDenseRow(ArffLine& line, SparseRow& row) {
        checkCellCount(source_, firstRevision_ || table_.sparse ? 0 : mostRows_,
                       std::ssize(table_.columns));
        const bool onlyCommas = blanksInValues_ && line.hasComma();
        values_.clear();
        while (!line.atEnd() && !line.at('{')) {
            values_.push_back(line.value(onlyCommas ? ",%" : " \t,%"));
            checkColumnCount(source_, row.place, std::ssize(values_));
            line.accept(',');
        }
        if (values_.size() != table_.columns.size()) {
            source_.fail(row.place, fmt::format("the row has {}, but {} declared",
                                                counted(std::ssize(values_), "field"),
                                                table_.columns.size() == 1
                                                    ? "1 attribute is"
                                                    : fmt::format("{} attributes are",
                                                                  table_.columns.size())));
        }
        row.cells.reserve(values_.size());
        for (int column = 0; column < std::ssize(values_); ++column) {
            row.cells.push_back({column, cell(table_.columns[column], values_[column])});
        }
    }

    /// A string that a sparse row leaves out is word 0, which must not be another row's.
    void reserveEmptyStrings() {
        for (TableColumn& column : table_.columns) {
            if (column.type == TableColumn::Type::Text && column.words.size() == 0) {
                column.words.add("");
            }
        }
    }

    void readSparseRow(ArffLine& line, SparseRow& row) {
        if (!std::exchange(table_.sparse, true)) {
            reserveEmptyStrings();
        }
        while (!line.accept('}')) {
            if (line.atEnd()) {
                source_.fail(row.place, "the sparse row has no closing brace");
            }
            const std::string_view text = line.value(" \t,}").text;
            const std::int64_t column = parseInteger(text).value_or(-1);
            if (column < 0 || column >= std::ssize(table_.columns)) {
                source_.fail(
                    row.place,
                    fmt::format("there is no attribute {}: the file has {}, counted from 0",
                                inQuotes(text), table_.columns.size()));
            }
            if (line.at(',') || line.at('}')) {
                source_.fail(row.place, fmt::format("attribute {} has no value", column));
            }
            row.cells.push_back(
                {static_cast<int>(column),
                 cell(table_.columns[column], line.value(blanksInValues_ ? ",}" : " \t,}"))});
            line.accept(',');
        }
        std::ranges::sort(row.cells, {}, &Feature::column);
        if (const auto twice = std::ranges::adjacent_find(row.cells, {}, &Feature::column);
            twice != row.cells.end()) {
            source_.fail(row.place, fmt::format("attribute {} is given twice", twice->column));
        }
    }

    Source& source_;
    Lines lines_;
    bool firstRevision_;
    bool blanksInValues_;
    std::int64_t mostRows_ = 0;
    Table table_;
    std::vector<ArffValue> values_;
};

/// If neither way of separating values reads the file, the one that got further names the fault.
Table readArffTable(Source& source, const DataRequest& request) {
    std::optional<Error> fault;
    for (const bool second : {false, true}) {
        try {
            return ArffReader(source, request, second != followsFirstRevision(request)).read();
        } catch (const ReadingStopped&) {
            throw;
        } catch (const Error& error) {
            if (!fault || error.line() >= fault->line()) {
                fault = error;
            }
        }
    }
    throw Error(*fault);
}

LoadedData readArff(Source& source, const DataRequest& request) {
    Table table = readArffTable(source, request);
    makeNamesDistinct(source, {}, table.columns);
    findLabelColumns(source, table, request);
    return datasetFromTable(source, std::move(table), request);
}

bool looksLikeArff(std::string_view start) {
    start = afterComments(start, '%');
    return equalsIgnoringCase(takeWord(start), "@relation");
}

} // namespace

Format arffFormat() {
    return {.name = "arff",
            .title = "ARFF",
            .kind = FileKind::Dataset,
            .extensions = {".arff"},
            .table = true,
            .recognises = looksLikeArff,
            .readData = readArff};
}

} // namespace tightrope
