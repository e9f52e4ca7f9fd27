#pragma once

#include <tightrope/io/tables/table.h>

namespace tightrope {

/// 1, 0 or -1 for a cell that a column of one label may hold.
std::optional<int> labelValueOfWord(std::string_view word);

/// Reads the table's label columns: one for each label, which is on or off or has named values, or
/// a single one that lists the labels.
class TableLabels {
public:
    /// Records named values, and a column that lists the labels, in the table's schema.
    TableLabels(Source& source, Table& table, const DataRequest& request);

    /// With a list, the training data's come first, and then those that it never had.
    const std::vector<std::string>& names() const { return names_.names(); }
    /// As `Dataset::labelValues`. The training data's come first here too.
    std::vector<std::vector<std::string>> namedValues() const;
    /// Throws Error if a cell is no label.
    Assignment of(std::size_t row);

private:
    void readLists(Table& table, const DataSchema* training);
    void readValues(Table& table, std::size_t label, const DataRequest& request);
    int labelIn(std::size_t row, std::size_t label);

    Source& source_;
    const Table& table_;
    bool mixesZeroAndMinusOne_;
    NameIndex names_;
    bool ticked_ = false; ///< Whether an empty cell means off.
    bool listed_ = false;
    std::vector<std::vector<int>> lists_;                 ///< For each word of the list's column.
    std::vector<std::vector<std::optional<int>>> values_; ///< For each label column's words.
    std::vector<NameIndex> namedValues_;                  ///< Empty for a label that is on or off.
    std::vector<std::optional<int>> offValues_;           ///< Whether each label has used 0 or -1.
    std::optional<std::size_t> firstOffLabel_; ///< The first to have written that as a number.
};

} // namespace tightrope
