#pragma once

#include <tightrope/io/data/reading.h>

#include <deque>

namespace tightrope {

/// One row of a delimited file, with its cells unquoted and trimmed.
class CsvRecord {
public:
    std::string_view place;
    std::int64_t line = 0;
    /// What was left out just above it: rows of empty cells, and lines with nothing on them.
    int emptyRowsAbove = 0;
    int blankLinesAbove = 0;

    void add(std::string_view cell) { ends_.push_back(text_.append(cell).size()); }
    void clear();
    int size() const { return static_cast<int>(ends_.size()); }
    /// Empty past the end.
    std::string_view operator[](int index) const;
    /// The number of cells that are not empty, and the place after the last of them.
    int filled() const;
    int extent() const;
    bool sameCells(const CsvRecord& other) const;

private:
    std::string text_;
    std::vector<std::size_t> ends_;
};

struct CsvRecords {
    char separator = ',';
    std::deque<CsvRecord> records; ///< Empty rows are left out.
};

/// Whether a line begins as a comment does, and not as "#1" or "#ff0000".
bool startsAsComment(std::string_view line);

/// The separator is the one that gives the most rows the same number of cells.
CsvRecords readCsvRecords(Source& source, const DataRequest& request);

} // namespace tightrope
