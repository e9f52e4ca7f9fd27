#pragma once

#include <tightrope/io/tables/csv_records.h>

namespace tightrope {

/// The table within a delimited file, without its titles, comments and row names.
struct CsvLayout {
    char separator = ',';
    bool hasHeader = true;
    std::string_view headerPlace;
    std::vector<std::string> names; ///< Of the columns; "column 3" for one that has none.
    std::vector<int> fields;        ///< Where each column is in a row.
    std::deque<CsvRecord> rows;
    /// Each row's number, from 1. The rows that were skipped between them count too.
    std::vector<std::int64_t> numbers;
};

CsvLayout readCsvLayout(Source& source, const DataRequest& request);

} // namespace tightrope
