#include <tightrope/io/tables/table_labels.h>

#include <tightrope/core/words.h>
#include <tightrope/io/tables/spreadsheet_numbers.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace tightrope {
namespace {

constexpr std::string_view listSeparators = "|;,";

std::optional<int> labelValueOfNumber(double number) {
    return number == 0 || std::abs(number) == 1 ? std::optional(static_cast<int>(number))
                                                : std::nullopt;
}

/// Python, JSON and PostgreSQL put brackets round a list, and R writes c("a", "b").
std::string_view withoutListBrackets(std::string_view cell) {
    const std::size_t start = cell.starts_with("c(") ? 1 : 0;
    const std::size_t kind = std::string_view("[({").find(cell.empty() ? ' ' : cell[start]);
    return kind != std::string_view::npos && cell.ends_with("])}"[kind])
               ? trimmed(cell.substr(start + 1, cell.size() - start - 2))
               : cell;
}

/// An item in quotes may hold the separator. Without a separator, the whole is one item.
std::vector<std::string_view> itemsOfList(std::string_view cell, std::string_view separator) {
    std::vector<std::string_view> items;
    for (std::string_view rest = withoutListBrackets(cell); !(rest = trimmed(rest)).empty();) {
        const bool opens = rest[0] == '\'' || rest[0] == '"';
        const std::size_t close = opens ? rest.find(rest[0], 1) : std::string_view::npos;
        const bool quoted = close != std::string_view::npos;
        const std::size_t end =
            std::min(rest.find_first_of(separator, quoted ? close : 0), rest.size());
        std::string_view item = trimmed(rest.substr(0, end));
        item = quoted && close + 1 == item.size() ? item.substr(1, close - 1) : item;
        if (!item.empty()) {
            items.push_back(item);
        }
        rest.remove_prefix(std::min(end + 1, rest.size()));
    }
    return items;
}

/// Whether every cell of several words is a word that never stands alone before one that does, as
/// "very low" is beside "low".
bool blanksFollowQualifiers(const std::vector<std::string>& cells) {
    const std::set<std::string_view> whole(cells.begin(), cells.end());
    return std::ranges::all_of(cells, [&](const std::string& cell) {
        const auto items = itemsOfList(cell, " ");
        return items.size() < 2 || (!whole.contains(items.front()) && whole.contains(items.back()));
    });
}

/// Blanks separate if some cell is made wholly of words that other cells have too. So "haze road"
/// is two labels beside "haze" and "road water", and "New York" is one beside "New Delhi".
bool blanksSeparateLabels(const std::vector<std::string>& cells) {
    std::map<std::string_view, int> cellsWith;
    for (const std::string& cell : cells) {
        for (const std::string_view item : itemsOfList(cell, " ")) {
            ++cellsWith[item];
        }
    }
    return !blanksFollowQualifiers(cells) &&
           std::ranges::any_of(cells, [&](const std::string& cell) {
               const auto items = itemsOfList(cell, " ");
               return items.size() > 1 && std::ranges::all_of(items, [&](std::string_view item) {
                          return cellsWith[item] > 1 || parseInteger(item);
                      });
           });
}

std::string markBetweenLabels(const std::vector<std::string>& cells) {
    for (const char mark : listSeparators) {
        if (std::ranges::any_of(cells, [mark](const std::string& cell) {
                return itemsOfList(cell, {&mark, 1}).size() > 1;
            })) {
            return {mark};
        }
    }
    return {};
}

/// "(0, 5]", as pandas and R name the bins of a number.
bool isHalfOpenInterval(std::string_view cell) {
    return (cell.starts_with('(') && cell.ends_with(']')) ||
           (cell.starts_with('[') && cell.ends_with(')'));
}

/// Labels that are listed recur in other company. The parts of "Portland, OR" or "under $1,000" do
/// not stand alone, and each keeps to its side of the comma.
bool commasMayBelongToNames(const std::vector<std::string>& cells) {
    std::set<std::string_view> leading;
    std::set<std::string_view> following;
    for (const std::string& cell : cells) {
        const auto items = itemsOfList(cell, ",");
        for (std::size_t place = 0; place < items.size(); ++place) {
            (place == 0 ? leading : following).insert(items[place]);
        }
    }
    return std::ranges::none_of(following,
                                [&](std::string_view item) { return leading.contains(item); });
}

/// Whether some cell of a lone label column holds several labels.
bool listsLabels(const Table& table, const TableColumn& column) {
    const bool decimalCommas = std::ranges::any_of(
        table.schema.decimalMarks, [](const auto& entry) { return entry.second == ","; });
    bool several = false;
    bool named = false;
    bool valued = false;
    for (const std::string& word : column.words.names()) {
        const bool number = readSpreadsheetNumber(word).any();
        if (labelValueOfWord(word) || parseNumber(word) || (number && decimalCommas)) {
            valued = valued || number || word.size() > 1;
            continue;
        }
        named = named || !word.empty();
        const auto items = itemsOfList(word, "|;, ");
        const bool numbered =
            items.size() > 1 && std::ranges::all_of(items, [](std::string_view item) {
                return parseInteger(item).has_value();
            });
        several = several || numbered || withoutListBrackets(word) != word ||
                  word.find_first_of(listSeparators) != std::string::npos;
    }
    if (std::ranges::any_of(column.words.names(), isHalfOpenInterval)) {
        return false;
    }
    return several || (named && !valued && blanksSeparateLabels(column.words.names()));
}

/// Whether the labels are ticked off as on a form: a mark for on, and an empty cell for off.
bool areTicked(const Table& table) {
    bool marks = false;
    bool blanks = false;
    for (const int column : table.labelColumns) {
        if (table.columns[column].type == TableColumn::Type::Number) {
            return false;
        }
        for (const std::string& word : table.columns[column].words.names()) {
            const bool mark =
                labelValueOfWord(word) == 1 || equalsIgnoringCase(word, "x") || word == "\u2713";
            if (!mark && !word.empty()) {
                return false;
            }
            marks = marks || mark;
            blanks = blanks || word.empty();
        }
    }
    return marks && blanks;
}

/// What a cell is called as a named value: "2" for 2.0 too. Empty if it is missing.
std::string valueNameIn(const Table& table, std::size_t row, int column) {
    if (std::isnan(table.rows[row][column])) {
        return {};
    }
    const std::string text = table.text(row, column);
    const auto number =
        text.find_first_of(".eE") != std::string::npos ? parseNumber(text) : std::nullopt;
    return number && *number == std::floor(*number) ? fmt::to_string(*number) : text;
}

/// What the cells of a label column are, from how many rows hold each.
struct ValueTally {
    std::int64_t rows = 0;
    std::int64_t otherRows = 0; ///< Those that are neither on nor off.
    std::int64_t distinct = 0;
    bool onlyWords = true; ///< No number, and no word of several letters for true or false.
    bool fractions = false;
    bool minusOne = false;

    explicit ValueTally(const std::map<std::string, std::int64_t>& counts)
        : distinct(std::ssize(counts)) {
        for (const auto& [name, count] : counts) {
            const std::optional<int> onOrOff = labelValueOfWord(name);
            const bool number = readSpreadsheetNumber(name).any();
            rows += count;
            otherRows += onOrOff ? 0 : count;
            onlyWords = onlyWords && !number && !(onOrOff && name.size() > 1);
            fractions = fractions || (number && !onOrOff && !parseInteger(name));
            minusOne = minusOne || onOrOff == -1;
        }
    }

    /// Numbers, or words beside yes and no, name values if they recur. A rare one among 0s and 1s
    /// is a mistake, many different numbers are a measurement, and -1 may mean "unknown".
    bool namesValues() const {
        constexpr int mostCodes = 1000;
        const bool recur =
            otherRows >= std::max<std::int64_t>(2, rows / 20) && rows >= 2 * distinct;
        return otherRows > 0 &&
               (onlyWords || (recur && distinct <= mostCodes && !fractions && !minusOne));
    }
};

} // namespace

std::optional<int> labelValueOfWord(std::string_view word) {
    const NumberReadings readings = readSpreadsheetNumber(word);
    for (const std::optional<double>& number : {readings.withPoint, readings.withComma}) {
        if (const auto value = number ? labelValueOfNumber(*number) : std::nullopt) {
            return value;
        }
    }
    const auto truth = parseTruth(word);
    return truth ? std::optional<int>(*truth) : std::nullopt;
}

TableLabels::TableLabels(Source& source, Table& table, const DataRequest& request)
    : source_(source), table_(table), mixesZeroAndMinusOne_(ColumnChoices(request).plain()),
      namedValues_(table.labelColumns.size()), offValues_(table.labelColumns.size()) {
    if (!request.options.readsLabels) {
        return;
    }
    listed_ = table.labelColumns.size() == 1 &&
              (request.training != nullptr
                   ? !request.training->table.listColumn.empty()
                   : !ColumnChoices(request).keeps(table.columns[table.labelColumns[0]].name) &&
                         listsLabels(table, table.columns[table.labelColumns[0]]));
    if (listed_) {
        readLists(table, request.training);
        return;
    }
    ticked_ = table.schema.labelsAreTicked =
        areTicked(table) &&
        (request.training == nullptr || request.training->table.labelsAreTicked);
    if (ticked_ && request.training == nullptr) {
        source.warn({}, "the labels are only ever on or empty, so an empty cell is taken as off; "
                        "write ? for a label that is unknown");
    }
    for (const int column : table.labelColumns) {
        names_.add(table.columns[column].name);
        if (ticked_) {
            continue;
        }
        std::ranges::transform(table.columns[column].words.names(),
                               std::back_inserter(values_.emplace_back()), labelValueOfWord);
        readValues(table, values_.size() - 1, request);
    }
}

void TableLabels::readValues(Table& table, std::size_t label, const DataRequest& request) {
    const int index = table.labelColumns[label];
    const TableColumn& column = table.columns[index];
    const DataSchema* training = request.training;
    const bool kept = std::ranges::count(request.options.keptColumns, column.name) > 0;
    const auto isOnOrOff = [](std::optional<int> value) { return value.has_value(); };
    const bool plainlyOnOrOff =
        column.type != TableColumn::Type::Number && std::ranges::all_of(values_[label], isOnOrOff);
    if (training != nullptr ? !training->table.labelValues.contains(column.name)
                            : plainlyOnOrOff && !kept) {
        return;
    }
    std::map<std::string, std::int64_t> counts;
    for (std::size_t row = 0; row < table.rows.size(); ++row) {
        source_.reached(table.rows[row].place);
        ++counts[valueNameIn(table, row, index)];
    }
    counts.erase("");
    NameIndex& values = namedValues_[label];
    if (training != nullptr) {
        for (const std::string& name : training->table.labelValues.at(column.name)) {
            values.add(name);
        }
    } else if (const ValueTally tally(counts); !kept && !tally.namesValues()) {
        return;
    } else if (!kept && !tally.onlyWords) {
        source_.warn({}, fmt::format("the label {} is not just on or off, so its {} values are "
                                     "taken as classes, in no order",
                                     inQuotes(column.name), counts.size()));
    }
    for (const auto& [name, count] : counts) {
        values.add(name);
    }
    if (values.size() > 0) {
        table.schema.labelValues[column.name] = values.names();
    }
}

std::vector<std::vector<std::string>> TableLabels::namedValues() const {
    std::vector<std::vector<std::string>> names;
    if (std::ranges::any_of(namedValues_,
                            [](const NameIndex& values) { return values.size() > 0; })) {
        std::ranges::transform(namedValues_, std::back_inserter(names), &NameIndex::names);
    }
    return names;
}

void TableLabels::readLists(Table& table, const DataSchema* training) {
    const TableColumn& column = table.columns[table.labelColumns[0]];
    const std::vector<std::string>& cells = column.words.names();
    if (column.type == TableColumn::Type::Number) {
        source_.fail({}, fmt::format("column {} listed the labels in training, so it cannot be "
                                     "numeric",
                                     inQuotes(column.name)));
    }
    std::string separator = training != nullptr ? training->table.listSeparator : "";
    if (separator.empty()) {
        separator = markBetweenLabels(cells);
    }
    if (separator.empty() && training == nullptr && blanksSeparateLabels(cells)) {
        separator = " ";
        source_.warn({}, fmt::format("blanks are taken to separate the labels in column {}",
                                     inQuotes(column.name)));
    }
    if (training == nullptr && separator == "," && commasMayBelongToNames(cells)) {
        source_.warn({}, fmt::format("commas are taken to separate the labels in column {}; if "
                                     "each cell is one name, say so with --keep",
                                     inQuotes(column.name)));
    }
    table.schema.listColumn = column.name;
    table.schema.listSeparator = separator;
    std::set<std::string_view> found;
    for (const std::string& cell : cells) {
        stopReadingIfAsked(source_);
        std::ranges::copy(itemsOfList(cell, separator), std::inserter(found, found.end()));
    }
    if (training != nullptr && std::ranges::count(cells, "") == std::ssize(cells)) {
        listed_ = false; // New data whose column is still to be filled in.
        return;
    }
    if (training != nullptr) {
        for (const std::string& name : training->labelNames) {
            names_.add(name);
        }
    }
    for (const std::string_view name : found) {
        names_.add(name);
    }
    source_.checkEntries({}, std::ssize(table.rows) * names_.size(),
                         fmt::format("{} examples of the {} labels in column {}", table.rows.size(),
                                     names_.size(), inQuotes(column.name)));
    for (const std::string& cell : cells) {
        std::vector<int>& list = lists_.emplace_back();
        for (const std::string_view item : itemsOfList(cell, separator)) {
            list.push_back(names_.find(item));
        }
    }
}

int TableLabels::labelIn(std::size_t row, std::size_t label) {
    const int index = table_.labelColumns[label];
    const TableColumn& column = table_.columns[index];
    const double cell = table_.rows[row][index];
    const bool number = column.type == TableColumn::Type::Number;
    if (ticked_ && !std::isnan(cell)) {
        return column.words.names()[static_cast<int>(cell)].empty() ? 0 : 1;
    }
    if (std::isnan(cell) || (!number && column.words.names()[static_cast<int>(cell)].empty())) {
        return unknownLabel;
    }
    if (namedValues_[label].size() > 0) {
        return namedValues_[label].find(valueNameIn(table_, row, index));
    }
    const auto value = number ? labelValueOfNumber(cell) : values_[label][static_cast<int>(cell)];
    if (!value) {
        source_.fail(table_.rows[row].place,
                     fmt::format("the label {} must be 0 or 1, or true or false, not {}; if its "
                                 "values are classes, say so with --keep",
                                 inQuotes(column.name), inQuotes(table_.text(row, index))));
    }
    if (*value == 1) {
        return 1;
    }
    if (offValues_[label].value_or(*value) != *value && !mixesZeroAndMinusOne_) {
        source_.fail(
            table_.rows[row].place,
            fmt::format(
                "the label {} has both 0 and -1, and either may mean that it is "
                "unknown; write 0 for off and ? for unknown, or make classes of them with --keep",
                inQuotes(column.name)));
    }
    offValues_[label] = value;
    // A label that is never 0 may still use -1 for "unknown", if the others use 0 for off.
    if (!mixesZeroAndMinusOne_ &&
        (number || parseNumber(column.words.names()[static_cast<int>(cell)]))) {
        const std::size_t first = firstOffLabel_.value_or(label);
        if (offValues_[first] != value) {
            source_.fail(table_.rows[row].place,
                         fmt::format("the label {} has {} where {} has {}, and either may mean "
                                     "unknown; write 0 for off and ? for unknown",
                                     inQuotes(column.name), *value, inQuotes(names_.names()[first]),
                                     -1 - *value));
        }
        firstOffLabel_ = first;
    }
    return 0;
}

Assignment TableLabels::of(std::size_t row) {
    Assignment labels(names_.size(), 0);
    if (!listed_) {
        for (std::size_t label = 0; label < labels.size(); ++label) {
            labels[label] = labelIn(row, label);
        }
        return labels;
    }
    const double cell = table_.rows[row][table_.labelColumns[0]];
    if (std::isnan(cell)) {
        return {};
    }
    for (const int label : lists_[static_cast<int>(cell)]) {
        labels[label] = 1;
    }
    return labels;
}

} // namespace tightrope
