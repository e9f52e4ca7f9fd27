#pragma once

#include <tightrope/io/data/reading.h>

/// ARFF and CSV both come to a Table, and one piece of code makes multi-label data of that.
namespace tightrope {

struct TableColumn {
    enum class Type { Number, Category, Text };

    std::string name;
    Type type = Type::Number;
    NameIndex words; ///< Of a Category or a Text.
    /// Each row's cell as it was written, for whole numbers that may be identifiers: a double loses
    /// leading zeros and a 17th digit. Empty if the values say as much.
    std::vector<std::string> spellings;
    std::string datePattern; ///< Such as "dd.MM.yyyy", if the file declares a column of dates.
};

struct SparseRow {
    std::string_view place;
    std::int64_t line = 0;
    std::int64_t number = 0; ///< From 1, counting the rows that were skipped too.
    double weight = 1;
    /// In increasing order of column: a number or the index of a word, or NaN if it is missing.
    /// A cell that is left out is 0.
    std::vector<Feature> cells;

    double operator[](int column) const;
};

struct Table {
    std::vector<TableColumn> columns;
    std::vector<SparseRow> rows;
    bool sparse = false;
    int statedLabels = 0;          ///< From a "-C N" in the file.
    std::vector<int> labelColumns; ///< In increasing order.
    TableSchema schema;            ///< Filled in as things are decided.

    /// A cell as the file has it, or "?" if it is missing.
    std::string text(std::size_t row, int column) const;
    /// The place of the first row that has this word, for a message.
    std::string_view placeOfWord(int column, int word) const;
};

/// What the caller, or the training data, says about each column.
class ColumnChoices {
public:
    enum class Use { Undecided, Ignored, NotInTraining, Numbers, Categories, Dates };

    explicit ColumnChoices(const DataRequest& request);

    Use of(std::string_view name) const;
    bool keeps(std::string_view name) const { return kept_.find(name) >= 0; }
    /// Null unless there is training data, and a record of each of its columns.
    const TableSchema* training() const { return training_; }
    /// Training data without that record had no dates, units or numeric identifiers, and data that
    /// is read to match it must find none either.
    bool plain() const { return plain_; }

private:
    void set(std::string_view name, Use use);

    const TableSchema* training_ = nullptr;
    bool plain_ = false;
    NameIndex names_;
    std::vector<Use> uses_;
    NameIndex kept_;
};

/// Whether these are the files of a saved run that revision 1 of the readers read.
bool followsFirstRevision(const DataRequest& request);

/// Refuses a file with more lines that hold something than the limit on rows. Returns their number.
std::int64_t checkRowCount(Source& source);
void checkColumnCount(const Source& source, std::string_view place, std::int64_t columns);
void checkCellCount(const Source& source, std::int64_t rows, std::int64_t columns);
/// For a loop over columns, which has no place in the text to report.
void stopReadingIfAsked(const Source& source);

/// Tells repeated names apart, with a warning.
void makeNamesDistinct(Source& source, std::string_view place, std::vector<TableColumn>& columns);

} // namespace tightrope
