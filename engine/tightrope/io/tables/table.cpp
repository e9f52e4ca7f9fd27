#include <tightrope/io/tables/table.h>

#include <tightrope/core/words.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace tightrope {
namespace {

// The rows and the cells each take under 4 GB at their limit.
constexpr std::int64_t mostTableRows = 5'000'000;
constexpr std::int64_t mostTableColumns = 1'000'000;
constexpr std::int64_t mostTableCells = 100'000'000;

} // namespace

double SparseRow::operator[](int column) const {
    if (column < std::ssize(cells) && cells[column].column == column) {
        return cells[column].value;
    }
    const auto found = std::ranges::lower_bound(cells, column, {}, &Feature::column);
    return found != cells.end() && found->column == column ? found->value : 0;
}

std::string Table::text(std::size_t row, int column) const {
    const TableColumn& its = columns[column];
    const double value = rows[row][column];
    if (std::isnan(value)) {
        return "?";
    }
    if (its.type == TableColumn::Type::Number) {
        return its.spellings.empty() ? fmt::to_string(value) : its.spellings[row];
    }
    return its.words.names()[static_cast<int>(value)];
}

std::string_view Table::placeOfWord(int column, int word) const {
    const auto found =
        std::ranges::find_if(rows, [&](const SparseRow& row) { return row[column] == word; });
    return found == rows.end() ? std::string_view() : found->place;
}

ColumnChoices::ColumnChoices(const DataRequest& request) {
    if (request.training == nullptr) {
        for (const std::string& name : request.options.ignoredColumns) {
            set(name, Use::Ignored);
        }
        for (const std::string& name : request.options.keptColumns) {
            kept_.add(name);
        }
        return;
    }
    const DataSchema& schema = *request.training;
    plain_ = schema.table.columnNames.empty();
    training_ = plain_ ? nullptr : &schema.table;
    // A table that was converted to CSV has a column of numbers for each category.
    for (const auto& [name, words] : schema.table.categories) {
        for (const std::string& word : words) {
            set(fmt::format("{}={}", name, word), Use::Numbers);
        }
    }
    for (const std::string& name : schema.table.columnNames) {
        set(name, schema.table.dateOrders.contains(name) ? Use::Dates : Use::Numbers);
    }
    for (const std::string& name : schema.nominalColumns) {
        set(name, Use::Categories);
    }
    for (const std::string& name : schema.ignoredColumns) {
        set(name, Use::Ignored);
    }
}

void ColumnChoices::set(std::string_view name, Use use) {
    const int index = names_.add(name);
    uses_.resize(names_.size());
    uses_[index] = use;
}

ColumnChoices::Use ColumnChoices::of(std::string_view name) const {
    if (const int index = names_.find(name); index >= 0) {
        return uses_[index];
    }
    return training_ != nullptr ? Use::NotInTraining : Use::Undecided;
}

bool followsFirstRevision(const DataRequest& request) {
    return request.training != nullptr && request.training->readerRevision == 1;
}

std::int64_t checkRowCount(Source& source) {
    std::int64_t count = 0;
    Lines lines(source);
    for (std::string_view line; lines.next(line);) {
        if (!line.empty() && ++count > mostTableRows) {
            source.fail({}, fmt::format("the file has more lines than the limit of {} for a table",
                                        mostTableRows));
        }
    }
    return count;
}

void checkColumnCount(const Source& source, std::string_view place, std::int64_t columns) {
    if (columns > mostTableColumns) {
        source.fail(place, fmt::format("there are more columns than the limit of {}; the LIBSVM "
                                       "format holds wider data",
                                       mostTableColumns));
    }
}

void checkCellCount(const Source& source, std::int64_t rows, std::int64_t columns) {
    // Each cell takes a byte at least, so a file with fewer has some other fault.
    if (std::min(rows * columns, std::ssize(source.text())) > mostTableCells) {
        source.fail({}, fmt::format("{} lines of {} columns are over the limit of {} cells; sparse "
                                    "ARFF and LIBSVM hold larger data",
                                    rows, columns, mostTableCells));
    }
}

void stopReadingIfAsked(const Source& source) {
    if (source.control().shouldStop()) {
        throw ReadingStopped(source.path().string());
    }
}

void makeNamesDistinct(Source& source, std::string_view place, std::vector<TableColumn>& columns) {
    NameIndex names;
    for (TableColumn& column : columns) {
        stopReadingIfAsked(source);
        const std::string given = column.name;
        while (names.find(column.name) >= 0) {
            column.name += fmt::format(" ({})", names.size() + 1);
        }
        if (column.name != given) {
            source.warn(place, fmt::format("the name {} is taken, so its column goes by {}",
                                           inQuotes(given), inQuotes(column.name)));
        }
        names.add(column.name);
    }
}

} // namespace tightrope
