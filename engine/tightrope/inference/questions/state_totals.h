#pragma once

#include <tightrope/inference/exact/two_pass_elimination.h>

namespace tightrope {

/// eliminateTwice() for any problem: it first takes out the states that are forbidden, turns
/// diagrams into tables, and looks for an order that needs at most `workLimit`. Nothing if there is
/// none. The score to beat plays no part.
std::optional<StateTotals> findStateTotals(const Problem& problem, Totalling totalling,
                                           double workLimit, const RunControl& control);

} // namespace tightrope
