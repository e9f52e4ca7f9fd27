#pragma once

#include <map>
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
    /// Features, even if they look like identifiers; categories, if they mix numbers with words.
    /// A label column among them has named values, whatever its cells look like.
    std::vector<std::string> keptColumns;
    std::string encoding; ///< The character set, as iconv names it; empty for UTF-8.
    int wordColumn = 0;   ///< Of a CoNLL file, from 1; 0 leaves it to the file.
    int labelColumn = 0;
    bool documents =
        false; ///< Whether a CoNLL file's examples run from one -DOCSTART- to the next.
    /// Of a test file that is not UTF-8, beside training data that is.
    std::string testEncoding;
    /// False to pass over a table's label columns, which may then be incomplete or hold anything.
    bool readsLabels = true;
    /// False if a table may lack some of the training data's label columns.
    bool needsEveryLabel = true;

    bool operator==(const DataOptions& other) const = default;
};

/// What was decided about the columns of a training table. The maps go by a column's name.
struct TableSchema {
    /// In order. If there are none, only the lists in DataSchema say what a column is.
    std::vector<std::string> columnNames;
    bool hasHeader = true;
    /// The words of each one-hot column, in the order of their features.
    std::map<std::string, std::vector<std::string>> categories;
    std::map<std::string, std::string> decimalMarks; ///< "." or ",", where the file showed it.
    std::map<std::string, std::string> units;        ///< Such as "kg", if every number had it.
    /// For each column of dates: "dmy", "mdy", or "ymd" if every year came first.
    std::map<std::string, std::string> dateOrders;
    /// The values of each label that is not just on or off.
    std::map<std::string, std::vector<std::string>> labelValues;
    bool labelsAreTicked = false; ///< Whether an empty cell of a label means off.
    std::string listColumn;       ///< The one column that lists each row's labels, if there is one,
    std::string listSeparator;    ///< and what stands between them, if any row had two.
    std::vector<std::string> identifierColumns; ///< Those ignored without being asked.
    std::vector<std::string> keptColumns;       ///< As in DataOptions.

    bool operator==(const TableSchema& other) const = default;
};

/// Revision 1 of the readers of tables and LIBSVM let a stray quote join rows, passed over weights
/// and kept unused label numbers. A saved run needs its own files to be read as they were then.
inline constexpr int latestReaderRevision = 2;

/// How training data was laid out, so that test data and new data can be read to match.
struct DataSchema {
    std::string format; ///< Such as "csv".
    std::vector<std::string> labelNames;
    std::vector<std::string> nominalColumns; ///< A table's columns that held words.
    std::vector<std::string> ignoredColumns;
    int columns = 0;       ///< Of a table or a CoNLL file, labels included.
    int firstIndex = 1;    ///< What a LIBSVM file counts features from.
    bool twoClass = false; ///< Whether a LIBSVM file has the labels -1 and +1, which make one.
    int readerRevision = 1;
    TableSchema table;
    std::string encoding;               ///< As in DataOptions.
    bool encodingIsOfTestAlone = false; ///< Whether the training file is UTF-8 all the same.

    /// Of a CoNLL file, from 1. With 0 the word is first, the label is last, and no column is a
    /// feature.
    int wordColumn = 0;
    int labelColumn = 0;
    std::vector<int> featureColumns;
    bool documents = false; ///< As in DataOptions; false if the file marks none.
    /// Whether a CRFsuite file has "@weight" lines, escapes in its labels, and "?" as a label.
    bool fullCrfsuiteSyntax = false;
    /// Whether the other keys of a JSON node or edge are its features, where none has "features".
    bool keysAsFeatures = false;

    bool operator==(const DataSchema& other) const = default;
};

} // namespace tightrope
