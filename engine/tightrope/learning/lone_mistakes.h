#pragma once

#include <tightrope/inference/results.h>
#include <tightrope/structured/loss.h>

namespace tightrope {

/// Adds to the answer of loss-augmented inference the hinge of each variable alone, with the others
/// at their truth, times its Loss::excess(). The marginals gain the same multiple of the change, so
/// that they still give the hinge's slope. `problem` has the plain scores.
void addLoneMistakes(const Problem& problem, std::span<const int> truth, const Loss& loss,
                     RelaxedResult& answer);

} // namespace tightrope
