#pragma once

#include <string>
#include <vector>

namespace tightrope {

/// What a file of data may leave unsaid.
struct DataOptions {
    /// A Mulan XML file; N for the first N columns or -N for the last; or names with commas. If it
    /// is empty, an XML file beside the data decides, and failing that a "-C N" in the relation's
    /// name.
    std::string labels;
    std::vector<std::string> labelColumns; ///< By name; these outrank `labels`.
    std::vector<std::string> ignoredColumns;
    std::string encoding; ///< The character set, as iconv names it; empty for UTF-8.
    int wordColumn = 0;   ///< Of a CoNLL file, from 1; 0 leaves it to the file.
    int labelColumn = 0;

    bool operator==(const DataOptions& other) const = default;
};

/// How training data was laid out, so that test data and new data can be read to match.
struct DataSchema {
    std::string format; ///< Such as "csv".
    std::vector<std::string> labelNames;
    std::vector<std::string> nominalColumns; ///< A table's columns that held words.
    std::vector<std::string> ignoredColumns;
    int columns = 0;       ///< Of a table or a CoNLL file, labels included.
    int firstIndex = 1;    ///< What a LIBSVM file counts features from.
    bool twoClass = false; ///< Whether a LIBSVM file has the labels -1 and +1, which make one.
    std::string encoding;  ///< As in DataOptions.

    bool operator==(const DataSchema& other) const = default;
};

} // namespace tightrope
