#pragma once

#include <tightrope/model/factor_graph.h>

namespace tightrope {

/// How a table is written. A cost is minus the score, and a probability its exponential, which
/// need not sum to 1.
enum class TableUnit { Score, Cost, Probability };

double inUnit(double score, TableUnit unit);

/// One cell as a score. "forbidden" is understood in every unit. Throws Error with the cause.
double parseScore(std::string_view cell, TableUnit unit);

/// Scores from text that was typed or copied from a spreadsheet, row by row: `size` of them, or
/// `tables` times as many. Tabs, semicolons, commas or spaces part the cells, and line ends or " /
/// " the rows. Brackets, decimal commas, and a row and a column of headings are understood. Throws
/// Error with the cause.
std::vector<double> parseScores(std::string_view text, TableUnit unit, int size, int tables = 1);

/// Rows of `columns` cells between tabs, with digits enough to read back exactly.
std::string formatScores(std::span<const double> scores, TableUnit unit, int columns);

} // namespace tightrope
