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

/// Blanks separate if some cell is made wholly of words that other cells have too. So "haze road"
/// is two labels beside "haze" and "road water", and "New York" is one beside "New Delhi".
bool blanksSeparateLabels(const std::vector<std::string>& cells) {
    std::map<std::string_view, int> cellsWith;
    for (const std::string& cell : cells) {
        for (const std::string_view item : itemsOfList(cell, " ")) {
            ++cellsWith[item];
        }
    }
    return std::ranges::any_of(cells, [&](const std::string& cell) {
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

/// A stray word among 0s and 1s is a mistake, and a column of numbers is a measurement.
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
    return several || (named && !valued);
}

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
      offValues_(table.labelColumns.size()) {
    listed_ =
        table.labelColumns.size() == 1 &&
        (request.training != nullptr ? !request.training->table.listColumn.empty()
                                     : listsLabels(table, table.columns[table.labelColumns[0]]));
    if (listed_) {
        readLists(table, request.training);
        return;
    }
    for (const int column : table.labelColumns) {
        names_.add(table.columns[column].name);
        std::ranges::transform(table.columns[column].words.names(),
                               std::back_inserter(values_.emplace_back()), labelValueOfWord);
    }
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
    if (std::isnan(cell) || (!number && column.words.names()[static_cast<int>(cell)].empty())) {
        return unknownLabel;
    }
    const auto value = number ? labelValueOfNumber(cell) : values_[label][static_cast<int>(cell)];
    if (!value) {
        source_.fail(table_.rows[row].place,
                     fmt::format("the label {} must be 0 or 1, or true or false, not {}",
                                 inQuotes(column.name), inQuotes(table_.text(row, index))));
    }
    if (*value == 1) {
        return 1;
    }
    if (offValues_[label].value_or(*value) != *value && !mixesZeroAndMinusOne_) {
        source_.fail(table_.rows[row].place,
                     fmt::format("the label {} has both 0 and -1, and either may mean that it is "
                                 "unknown; write 0 for off and ? for unknown",
                                 inQuotes(column.name)));
    }
    offValues_[label] = value;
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
