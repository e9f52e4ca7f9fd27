#pragma once

#include <tightrope/io/tables/table.h>

namespace tightrope {

/// 1, 0 or -1 for a cell that a column of one label may hold.
std::optional<int> labelValueOfWord(std::string_view word);

/// Reads the table's label columns: one for each label, or a single one that lists them.
class TableLabels {
public:
    /// Records a column that lists the labels in the table's schema.
    TableLabels(Source& source, Table& table, const DataRequest& request);

    /// With a list, the training data's come first, and then those that it never had.
    const std::vector<std::string>& names() const { return names_.names(); }
    /// Throws Error if a cell is no label.
    Assignment of(std::size_t row);

private:
    void readLists(Table& table, const DataSchema* training);
    int labelIn(std::size_t row, std::size_t label);

    Source& source_;
    const Table& table_;
    bool mixesZeroAndMinusOne_;
    NameIndex names_;
    bool listed_ = false;
    std::vector<std::vector<int>> lists_;                 ///< For each word of the list's column.
    std::vector<std::vector<std::optional<int>>> values_; ///< For each label column's words.
    std::vector<std::optional<int>> offValues_;           ///< Whether each label has used 0 or -1.
};

} // namespace tightrope
