#pragma once

#include <tightrope/inference/effort.h>
#include <tightrope/inference/tightening/tightening.h>

namespace tightrope {

/// Cycles of any length whose cycle inequalities the marginals violate. Each fractional variable is
/// reduced to questions "is it in this state?"; round a cycle of such questions the answer must
/// change an even number of times, and the marginals may ask for an odd number too often.
/// Promises are left at 0.
std::vector<Obstruction> frustratedCycles(const Coordinates& coordinates,
                                          std::span<const double> marginals,
                                          std::span<const char> fractional, Effort& effort);

} // namespace tightrope
