#pragma once

#include <tightrope/io/tables/table.h>

namespace tightrope {

/// How one column of a table becomes features.
struct ColumnPlan {
    enum class Kind { Label, Ignored, Number, Truth, Date, OneHot };

    Kind kind = Kind::Number;
    int first = 0; ///< Its first feature.
    /// For each word of the column: its number, or with OneHot its place among the categories,
    /// which is -1 if training never saw it.
    std::vector<double> wordValues;
    int categories = 0;
    /// A missing category sets every one of the column's features, to be filled with their means.
    /// Where they are many, it is instead this category.
    std::optional<int> categoryIfMissing;
};

struct TablePlan {
    std::vector<ColumnPlan> columns;
    FeatureColumns features;
    int nameColumn = -1; ///< The ignored column that names the examples, if one does.
};

/// Decides what each column is, or follows the training data, and records it in `schema` and in
/// the table's own. Numbers that turn out to be categories become words.
TablePlan planColumns(Source& source, Table& table, const DataRequest& request, DataSchema& schema);

} // namespace tightrope
