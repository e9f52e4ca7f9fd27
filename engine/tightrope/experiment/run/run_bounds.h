#pragma once

#include <tightrope/bounds/bounds.h>
#include <tightrope/bounds/catalogue.h>

namespace tightrope {

/// Independent draws can repeat an input, so a few repeats are no sign of leakage; many are.
std::vector<BrokenAssumption> checkUnseen(double seen, double examples);

} // namespace tightrope
