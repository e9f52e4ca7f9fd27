#pragma once

#include <tightrope/structured/costs.h>

namespace tightrope {

class Source;

/// Reads what mistakes cost, from delimited text: a row of truth, prediction and cost for each, or
/// a matrix with a row for each truth. Throws Error, naming the line, if it is neither.
std::vector<CostRule> readCostFile(Source& source);

} // namespace tightrope
