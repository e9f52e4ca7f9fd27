#pragma once

#include <tightrope/io/data/reading.h>

/// ARFF and CSV both come to a Table, and one piece of code makes multi-label data of that.
namespace tightrope {

struct TableColumn {
    enum class Type { Number, Category, Text };

    std::string name;
    Type type = Type::Number;
    NameIndex categories; ///< The words of a Category or a Text.
};

struct SparseRow {
    std::string_view place;
    std::int64_t line = 0;
    /// In increasing order of column: a number or the index of a word, or NaN if it is missing.
    /// A cell that is left out is 0.
    std::vector<Feature> cells;
};

struct Table {
    std::vector<TableColumn> columns;
    std::vector<SparseRow> rows;
    bool sparse = false;
    bool hasHeader = true;
    int statedLabels = 0; ///< From a "-C N" in the file.
};

/// Tells repeated names apart, with a warning.
void makeNamesDistinct(Source& source, std::string_view place, std::vector<TableColumn>& columns);

/// Whether the caller asked for this column to be left out.
bool isIgnoredColumn(const DataRequest& request, std::string_view name);

LoadedData datasetFromTable(Source& source, const Table& table, const DataRequest& request);

} // namespace tightrope
