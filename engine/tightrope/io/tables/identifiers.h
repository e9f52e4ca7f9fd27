#pragma once

#include <tightrope/io/tables/table.h>

/// An identifier tells which row this is and nothing about it. As a feature it would let a model
/// learn the order of a file, and would put private values into a project.
namespace tightrope {

enum class IdentifierHint {
    None,
    Possible, ///< "row", "name", "order_no": some such columns are measurements or categories.
    Plain,    ///< "id", "customer_id", "PassengerId"
    Quantity, ///< "year", "age", "x": these are features even if they count up.
};

IdentifierHint hintInName(std::string_view name);

struct ColumnFacts {
    std::int64_t stored = 0; ///< The cells that a sparse row did not leave out.
    std::int64_t missing = 0;
    std::vector<bool> used; ///< For each word of the column.
    bool whole = true;      ///< Of numbers, as are the rest.
    bool countsUp = true;   ///< Each is one more than the one before.
    double least = 0;
    double most = 0;
};

std::vector<ColumnFacts> factsOfColumns(Source& source, const Table& table);

enum class ColumnNature {
    Ordinary,
    Code,      ///< A few numbers that each name a group of rows, such as a shop: categories.
    Numbering, ///< An identifier by its values alone.
    Identifier,
};

/// `leads` says that only labels stand to the left of the column.
ColumnNature natureOfColumn(const Table& table, int column, const ColumnFacts& facts, bool leads);

} // namespace tightrope
