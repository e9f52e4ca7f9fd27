#include <tightrope/io/tables/table.h>

#include <tightrope/core/words.h>
#include <tightrope/io/data_summary.h>
#include <tightrope/io/tables/label_columns.h>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace tightrope {
namespace {

using Role = PreviewColumn::Role;
using ColumnType = TableColumn::Type;

struct ColumnPlan {
    Role role = Role::Feature;
    int first = 0; ///< Its place among the labels, or that of its first feature.
    /// For words that all mean true or false: 1 or 0 for each. They make one feature, not several.
    std::vector<int> truths;
};

bool isListed(const std::vector<std::string>& names, std::string_view name) {
    return std::ranges::find(names, name) != names.end();
}

std::optional<bool> labelOfNumber(double number) {
    return number == 0 || std::abs(number) == 1 ? std::optional(number == 1) : std::nullopt;
}

std::optional<bool> labelOfWord(std::string_view word) {
    const auto number = parseNumber(word);
    return number ? labelOfNumber(*number) : parseTruth(word);
}

std::vector<int> truthsOf(const TableColumn& column) {
    std::vector<int> truths;
    for (const std::string& word : column.categories.names()) {
        const auto truth = parseTruth(word);
        if (!truth) {
            return {};
        }
        truths.push_back(*truth);
    }
    return truths;
}

double cellOf(const SparseRow& row, int column) {
    const auto found = std::ranges::lower_bound(row.cells, column, {}, &Feature::column);
    return found != row.cells.end() && found->column == column ? found->value : 0;
}

std::string cellText(const TableColumn& column, double value) {
    if (std::isnan(value) ||
        (column.type != ColumnType::Number && value >= column.categories.size())) {
        return "?";
    }
    return column.type == ColumnType::Number ? fmt::to_string(value)
                                             : column.categories.names()[static_cast<int>(value)];
}

class TableConverter {
public:
    TableConverter(Source& source, const Table& table, const DataRequest& request)
        : source_(source), table_(table), request_(request), plans_(table.columns.size()) {}

    LoadedData convert() {
        for (const int column : findLabelColumns(source_, table_, request_)) {
            plans_[column] = {Role::Label, loaded_.data.labelCount(), {}};
            loaded_.data.labelNames.push_back(table_.columns[column].name);
        }
        for (int column = 0; column < std::ssize(plans_); ++column) {
            planColumn(column);
        }
        source_.checkEntries({}, std::ssize(table_.rows) * std::ssize(impliedCells_),
                             "the labels and categories");
        Dataset& data = loaded_.data;
        data.sparse = table_.sparse;
        data.features.count = static_cast<int>(data.features.names.size());
        if (!table_.hasHeader && loaded_.schema.nominalColumns.empty()) {
            data.features.names.clear();
        }
        for (const SparseRow& row : table_.rows) {
            source_.reached(row.place);
            data.examples.push_back(exampleOf(row));
        }
        if (missing_ > 0) {
            source_.warn(
                firstMissing_,
                fmt::format("{} missing, the first here; training fills in "
                            "each column's mean",
                            missing_ == 1 ? "1 value is" : fmt::format("{} values are", missing_)));
        }
        loaded_.schema.columns = static_cast<int>(plans_.size());
        if (request_.preview != nullptr) {
            fillPreview(*request_.preview);
        }
        return std::move(loaded_);
    }

private:
    bool isIdentifier(int index) const {
        constexpr int fewestRows = 10; // Fewer rows can differ by chance.
        const int words = table_.columns[index].categories.size();
        if (std::ssize(table_.rows) < fewestRows || words < std::ssize(table_.rows)) {
            return false;
        }
        std::vector<bool> seen(words);
        return std::ranges::all_of(table_.rows, [&](const SparseRow& row) {
            const double word = cellOf(row, index);
            const bool fresh = !std::isnan(word) && !seen[static_cast<int>(word)];
            return fresh && (seen[static_cast<int>(word)] = true);
        });
    }

    void planColumn(int index) {
        const TableColumn& column = table_.columns[index];
        ColumnPlan& plan = plans_[index];
        if (plan.role == Role::Label) {
            impliedCells_.push_back(index);
            return;
        }
        const bool nominal = request_.training != nullptr &&
                             isListed(request_.training->nominalColumns, column.name);
        const bool asked = isIgnoredColumn(request_, column.name);
        if (asked || column.type == ColumnType::Text || (!nominal && isIdentifier(index))) {
            if (!asked) {
                source_.warn({}, fmt::format("column {} holds text or identifiers, so it is not "
                                             "used as a feature",
                                             inQuotes(column.name)));
            }
            plan.role = Role::Ignored;
            loaded_.schema.ignoredColumns.push_back(column.name);
            nameColumn_ =
                nameColumn_ < 0 && column.type != ColumnType::Number ? index : nameColumn_;
            return;
        }
        std::vector<std::string>& names = loaded_.data.features.names;
        plan.first = static_cast<int>(names.size());
        plan.truths = nominal ? std::vector<int>() : truthsOf(column);
        if (column.type == ColumnType::Number || !plan.truths.empty()) {
            names.push_back(column.name);
        } else {
            loaded_.schema.nominalColumns.push_back(column.name);
            for (const std::string& word : column.categories.names()) {
                names.push_back(fmt::format("{}={}", column.name, word));
            }
        }
        if (column.type != ColumnType::Number && (plan.truths.empty() || plan.truths[0] == 1)) {
            impliedCells_.push_back(index);
        }
    }

    std::optional<bool> labelOf(int index, double value) const {
        const TableColumn& column = table_.columns[index];
        return column.type == ColumnType::Number ? labelOfNumber(value)
                                                 : labelOfWord(cellText(column, value));
    }

    void addCell(const SparseRow& row, const Feature& cell, Example& example) {
        const TableColumn& column = table_.columns[cell.column];
        const ColumnPlan& plan = plans_[cell.column];
        const bool missing = std::isnan(cell.value);
        if (plan.role == Role::Label && !missing) {
            const auto label = labelOf(cell.column, cell.value);
            if (!label) {
                source_.fail(row.place,
                             fmt::format("the label {} must be 0 or 1, or true or false, not {}",
                                         inQuotes(column.name),
                                         inQuotes(cellText(column, cell.value))));
            }
            example.labels[plan.first] = *label;
        }
        if (plan.role != Role::Feature) {
            return;
        }
        if (missing && missing_++ == 0) {
            firstMissing_ = row.place;
        }
        if (column.type == ColumnType::Number || (missing && !plan.truths.empty())) {
            features_.push_back({plan.first, cell.value});
        } else if (!missing) {
            const auto word = static_cast<int>(cell.value);
            features_.push_back(plan.truths.empty() ? Feature{plan.first + word, 1}
                                                    : Feature{plan.first, 1.0 * plan.truths[word]});
        }
    }

    Example exampleOf(const SparseRow& row) {
        Example example{.line = row.line};
        example.labels.assign(loaded_.data.labelCount(), unknownLabel);
        features_.clear();
        for (const Feature& cell : row.cells) {
            addCell(row, cell, example);
        }
        for (const int column : impliedCells_) {
            if (!std::ranges::binary_search(row.cells, column, {}, &Feature::column)) {
                addCell(row, {column, 0}, example);
            }
        }
        example.nodes.addRow(features_);
        dropUnknownLabels(example);
        if (nameColumn_ >= 0 && !std::isnan(cellOf(row, nameColumn_))) {
            example.name = cellText(table_.columns[nameColumn_], cellOf(row, nameColumn_));
        }
        return example;
    }

    void fillPreview(DataPreview& preview) const {
        preview.hasChoices = true;
        std::vector<bool> binary(plans_.size(), true);
        for (const SparseRow& row : table_.rows) {
            for (const auto& [column, value] : row.cells) {
                binary[column] = binary[column] && (std::isnan(value) || labelOf(column, value));
            }
        }
        for (std::size_t index = 0; index < plans_.size(); ++index) {
            const TableColumn& column = table_.columns[index];
            constexpr std::array types{"number", "category", "text"};
            preview.columns.push_back(
                {column.name,
                 binary[index] ? "true or false" : types[static_cast<int>(column.type)],
                 plans_[index].role, binary[index]});
        }
        for (std::size_t row = 0; row < std::min(table_.rows.size(), previewRows); ++row) {
            std::vector<std::string>& cells = preview.rows.emplace_back();
            for (int column = 0; column < std::ssize(plans_); ++column) {
                cells.push_back(cellText(table_.columns[column], cellOf(table_.rows[row], column)));
            }
        }
    }

    Source& source_;
    const Table& table_;
    const DataRequest& request_;
    std::vector<ColumnPlan> plans_;
    std::vector<int> impliedCells_; ///< Columns in which a cell that is left out still counts.
    int nameColumn_ = -1;
    std::int64_t missing_ = 0;
    std::string_view firstMissing_;
    std::vector<Feature> features_;
    LoadedData loaded_;
};

} // namespace

void makeNamesDistinct(Source& source, std::string_view place, std::vector<TableColumn>& columns) {
    NameIndex names;
    for (TableColumn& column : columns) {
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

bool isIgnoredColumn(const DataRequest& request, std::string_view name) {
    return isListed(request.training != nullptr ? request.training->ignoredColumns
                                                : request.options.ignoredColumns,
                    name);
}

LoadedData datasetFromTable(Source& source, const Table& table, const DataRequest& request) {
    return TableConverter(source, table, request).convert();
}

} // namespace tightrope
