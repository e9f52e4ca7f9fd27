// Weka's ARFF, dense or sparse, with the labels named as Mulan or MEKA names them.
#include <tightrope/core/words.h>
#include <tightrope/io/tables/table.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace tightrope {
namespace {

struct ArffValue {
    std::string_view text; ///< Without its quotes.
    bool quoted = false;

    std::string unescaped() const {
        std::string plain;
        for (std::size_t index = 0; index < text.size(); ++index) {
            const bool escaped = quoted && text[index] == '\\' && index + 1 < text.size();
            const char c = text[index += escaped];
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
        const ArffValue found{trimmed(rest_.substr(quoted, end - quoted)), quoted};
        rest_ = trimmed(rest_.substr(end + quoted));
        return found;
    }

private:
    const Source& source_;
    std::string_view rest_;
};

int statedLabelCount(std::string_view relation) {
    for (std::size_t at = 0; (at = relation.find("-C ", at)) != std::string_view::npos; ++at) {
        std::string_view after = relation.substr(at + 2);
        after = takeWord(after);
        const auto count = parseInteger(after.substr(0, after.find_first_of("'\",")));
        if (count && *count > -1'000'000'000 && *count < 1'000'000'000) {
            return static_cast<int>(*count);
        }
    }
    return 0;
}

class ArffReader {
public:
    explicit ArffReader(Source& source) : source_(source), lines_(source) {}

    Table read() {
        readHeader();
        makeNamesDistinct(source_, {}, table_.columns);
        for (std::string_view text; lines_.next(text);) {
            ArffLine line(source_, text);
            if (line.atEnd()) {
                continue;
            }
            SparseRow& row = table_.rows.emplace_back(SparseRow{text, lines_.number(), {}});
            if (line.accept('{')) {
                readSparseRow(line, row);
            } else {
                readDenseRow(line, row);
            }
            line.accept(',');
            if (line.at('{')) {
                if (!std::exchange(weighted_, true)) {
                    source_.warn(text, "the weights of examples are ignored");
                }
            } else if (!line.atEnd()) {
                source_.fail(text, "the row goes on after its end, with " + inQuotes(line.rest()));
            }
        }
        return std::move(table_);
    }

private:
    void readHeader() {
        for (std::string_view text; lines_.next(text);) {
            ArffLine line(source_, text);
            if (line.atEnd()) {
                continue;
            }
            const std::string keyword = asciiLowerCase(line.value(" \t%").text);
            if (keyword == "@relation") {
                table_.statedLabels = statedLabelCount(line.rest());
            } else if (keyword == "@attribute") {
                readAttribute(line);
            } else if (keyword == "@data" && !table_.columns.empty()) {
                return;
            } else {
                source_.fail(text, fmt::format("expected @relation, @attribute or, after those, "
                                               "@data; found {}",
                                               inQuotes(trimmed(text))));
            }
        }
        source_.fail(source_.end(), "the file ends before its @data line");
    }

    void readAttribute(ArffLine& line) {
        const std::string_view place = line.rest();
        TableColumn& column = table_.columns.emplace_back();
        column.name = line.value(" \t{").unescaped();
        if (line.accept('{')) {
            column.type = TableColumn::Type::Category;
            const bool commas = line.rest().find(',') != std::string_view::npos;
            while (!line.accept('}')) {
                if (line.atEnd()) {
                    source_.fail(place, "the list of values has no closing brace");
                }
                column.categories.add(line.value(commas ? ",}" : " \t}").unescaped());
                line.accept(',');
            }
            if (column.categories.size() == 0) {
                source_.fail(place, "the list of values is empty");
            }
            return;
        }
        const std::string type = asciiLowerCase(line.value(" \t%[").text);
        if (type == "string" || type == "date") {
            column.type = TableColumn::Type::Text;
        } else if (type != "numeric" && type != "real" && type != "integer") {
            source_.fail(place,
                         fmt::format("{} has the type {}; it must be numeric, string, date "
                                     "or a list in braces, and a name with spaces needs quotes",
                                     inQuotes(column.name), inQuotes(type)));
        }
    }

    double cell(TableColumn& column, const ArffValue& value) {
        const bool blank = value.text.empty() || value.text == "?";
        if (blank && !value.quoted) {
            return NAN;
        }
        if (column.type == TableColumn::Type::Number) {
            return blank || equalsIgnoringCase(value.text, "nan")
                       ? NAN
                       : featureValue(source_, value.text);
        }
        if (column.type == TableColumn::Type::Text) {
            return column.categories.add(value.unescaped());
        }
        int word = column.categories.find(value.unescaped());
        if (const auto number = word < 0 ? parseNumber(value.text) : std::nullopt) {
            word = column.categories.find(fmt::to_string(*number)); // "1.0" for "1"
        }
        if (word < 0 && !blank) {
            source_.fail(value.text, fmt::format("{} is not among the values declared for {}",
                                                 inQuotes(value.text), inQuotes(column.name)));
        }
        return word < 0 ? NAN : static_cast<double>(word);
    }

    void readDenseRow(ArffLine& line, SparseRow& row) {
        const bool commas = line.rest().find(',') != std::string_view::npos;
        values_.clear();
        while (!line.atEnd() && !line.at('{')) {
            values_.push_back(line.value(commas ? ",%" : " \t%"));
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

    void readSparseRow(ArffLine& line, SparseRow& row) {
        table_.sparse = true;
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
                {static_cast<int>(column), cell(table_.columns[column], line.value(",}"))});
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
    Table table_;
    std::vector<ArffValue> values_;
    bool weighted_ = false;
};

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
            .readData = [](Source& source, const DataRequest& request) {
                return datasetFromTable(source, ArffReader(source).read(), request);
            }};
}

} // namespace tightrope
