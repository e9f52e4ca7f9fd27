#pragma once

#include <string>
#include <vector>

namespace tightrope {

/// How to read a table. Other formats say all this themselves.
struct DataOptions {
    /// A Mulan XML file; N for the first N columns or -N for the last; or names with commas. If it
    /// is empty, an XML file beside the data decides, and failing that a "-C N" in the relation's
    /// name.
    std::string labels;
    std::vector<std::string> labelColumns; ///< By name; these outrank `labels`.
    std::vector<std::string> ignoredColumns;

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

    bool operator==(const DataSchema& other) const = default;
};

} // namespace tightrope
