#include <tightrope/io/tables/table_dataset.h>

#include <tightrope/io/data_summary.h>
#include <tightrope/io/tables/column_plans.h>
#include <tightrope/io/tables/table_labels.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace tightrope {
namespace {

class TableConverter {
    using Kind = ColumnPlan::Kind;

public:
    TableConverter(Source& source, Table& table, const DataRequest& request)
        : source_(source), table_(table), request_(request), labels_(source, table, request),
          plan_(planColumns(source, table, request, loaded_.schema)) {}

    LoadedData convert() {
        findImpliedCells();
        if (request_.preview != nullptr) {
            fillPreview(*request_.preview);
        }
        Dataset& data = loaded_.data;
        data.labelNames = labels_.names();
        data.labelValues = labels_.namedValues();
        data.sparse = table_.sparse;
        data.examples.reserve(table_.rows.size());
        for (std::size_t row = 0; row < table_.rows.size(); ++row) {
            source_.reached(table_.rows[row].place);
            data.examples.push_back(exampleOf(row));
            table_.rows[row].cells = std::vector<Feature>(); // Or the table is in memory twice.
        }
        if (missing_ > 0) {
            source_.warn(
                firstMissing_,
                fmt::format("{} missing, the first here; training fills in "
                            "each column's mean",
                            missing_ == 1 ? "1 value is" : fmt::format("{} values are", missing_)));
        }
        data.features = std::move(plan_.features);
        if (!table_.schema.hasHeader && loaded_.schema.nominalColumns.empty()) {
            data.features.names.clear();
        }
        loaded_.schema.columns = static_cast<int>(table_.columns.size());
        loaded_.schema.table = std::move(table_.schema);
        loaded_.schema.table.keptColumns = request_.options.keptColumns;
        return std::move(loaded_);
    }

private:
    /// A sparse row that leaves out a column of words has its first word, which may set a feature.
    void findImpliedCells() {
        for (int column = 0; table_.sparse && column < std::ssize(plan_.columns); ++column) {
            const ColumnPlan& plan = plan_.columns[column];
            if (!plan.wordValues.empty() &&
                (plan.kind == Kind::OneHot || plan.wordValues[0] != 0)) {
                impliedCells_.push_back(column);
            }
        }
        source_.checkEntries({},
                             std::ssize(table_.rows) *
                                 (std::ssize(impliedCells_) + std::ssize(table_.labelColumns)),
                             "the labels and categories");
    }

    void addCell(const SparseRow& row, const Feature& cell) {
        const ColumnPlan& plan = plan_.columns[cell.column];
        if (plan.kind == Kind::Label || plan.kind == Kind::Ignored) {
            return;
        }
        const bool missing = std::isnan(cell.value);
        if (missing && !plan.categoryIfMissing && missing_++ == 0) {
            firstMissing_ = row.place;
        }
        const double value = missing || plan.wordValues.empty()
                                 ? cell.value
                                 : plan.wordValues[static_cast<int>(cell.value)];
        if (plan.kind != Kind::OneHot) {
            features_.push_back({plan.first, value});
        } else if (missing && !plan.categoryIfMissing) {
            filledCategories_ += plan.categories;
            source_.checkEntries(row.place, filledCategories_, "the missing categories");
            for (int category = 0; category < plan.categories; ++category) {
                features_.push_back({plan.first + category, NAN});
            }
        } else if (const int category = missing ? *plan.categoryIfMissing : static_cast<int>(value);
                   category >= 0) {
            features_.push_back({plan.first + category, 1});
        }
    }

    Example exampleOf(std::size_t index) {
        const SparseRow& row = table_.rows[index];
        Example example{.line = row.line, .weight = row.weight, .labels = labels_.of(index)};
        dropUnknownLabels(example);
        features_.clear();
        for (const Feature& cell : row.cells) {
            addCell(row, cell);
        }
        for (const int column : impliedCells_) {
            if (!std::ranges::binary_search(row.cells, column, {}, &Feature::column)) {
                addCell(row, {column, 0});
            }
        }
        std::erase_if(features_, [](const Feature& feature) { return feature.value == 0; });
        example.nodes.addRow(features_);
        if (plan_.nameColumn >= 0 && !std::isnan(row[plan_.nameColumn])) {
            example.name = table_.text(index, plan_.nameColumn);
        }
        if (example.name.empty() && row.number != static_cast<std::int64_t>(index) + 1) {
            example.name = std::to_string(row.number);
        }
        return example;
    }

    void fillPreview(DataPreview& preview) const {
        using enum PreviewColumn::Role;
        preview.hasChoices = true;
        std::vector<bool> binary(table_.columns.size(), true);
        std::vector<bool> whole = binary;
        for (const SparseRow& row : table_.rows) {
            source_.reached(row.place);
            for (const auto& [column, value] : row.cells) {
                const std::vector<std::string>& words = table_.columns[column].words.names();
                whole[column] = whole[column] && !(value > std::floor(value));
                if (binary[column] && !std::isnan(value)) {
                    binary[column] = words.empty()
                                         ? value == 0 || std::abs(value) == 1
                                         : words[static_cast<int>(value)].empty() ||
                                               labelValueOfWord(words[static_cast<int>(value)]);
                }
            }
        }
        for (std::size_t index = 0; index < table_.columns.size(); ++index) {
            const TableColumn& column = table_.columns[index];
            const Kind kind = plan_.columns[index].kind;
            const bool number = column.type == TableColumn::Type::Number;
            const char* type = binary[index]           ? "true or false"
                               : kind == Kind::Date    ? "date"
                               : number                ? "number"
                               : kind == Kind::Ignored ? "text"
                                                       : "category";
            preview.columns.push_back({column.name, type,
                                       kind == Kind::Label     ? Label
                                       : kind == Kind::Ignored ? Ignored
                                                               : Feature,
                                       whole[index] && kind != Kind::Date});
        }
        for (std::size_t row = 0; row < std::min(table_.rows.size(), previewRows); ++row) {
            std::vector<std::string>& cells = preview.rows.emplace_back();
            for (int column = 0; column < std::ssize(table_.columns); ++column) {
                cells.push_back(table_.text(row, column));
            }
        }
    }

    Source& source_;
    Table& table_;
    const DataRequest& request_;
    LoadedData loaded_;
    TableLabels labels_;
    TablePlan plan_;
    std::vector<int> impliedCells_;
    std::int64_t missing_ = 0;
    std::int64_t filledCategories_ = 0;
    std::string_view firstMissing_;
    std::vector<Feature> features_;
};

} // namespace

LoadedData datasetFromTable(Source& source, Table table, const DataRequest& request) {
    return table.rows.empty() ? LoadedData() : TableConverter(source, table, request).convert();
}

} // namespace tightrope
