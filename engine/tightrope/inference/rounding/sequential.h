#pragma once

#include <tightrope/inference/rounding/rounding.h>
#include <tightrope/inference/rounding/schemes.h>

namespace tightrope {

/// Fixes the surest variables first, each to the state that the joint marginals favour given those
/// already fixed. After each step, states that forbidden entries now rule out are dropped, and a
/// dead end is backed out of a limited number of times.
RoundingTrace roundSequentially(const Problem& problem, std::span<const double> marginals,
                                Random& random, const RunControl& control);

} // namespace tightrope
