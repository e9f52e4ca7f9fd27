#include "ui/views/canvas/pair_factors.h"

#include <tightrope/model/editing/rule_words.h>

#include <algorithm>
#include <cmath>

namespace tightrope::ui {

PairFactors::PairFactors(const FactorGraph& graph)
    : count_(graph.variableCount()), factors_(static_cast<std::size_t>(count_) * count_, -1),
      strengths_(graph.factorCount()) {
    double largest = 0;
    for (int factor = 0; factor < graph.factorCount(); ++factor) {
        const auto scope = graph.scope(factor);
        const double spread =
            scope.size() < 2 || graph.isSwitchedOff(factor) ? 0 : spreadOf(graph, factor);
        strengths_[factor] = spread;
        largest = std::isinf(spread) ? largest : std::max(largest, spread);
        for (const int first : scope) {
            for (const int second : scope) {
                int& known = factors_[first * count_ + second];
                if (first != second && (known < 0 || strengths_[known] < spread)) {
                    known = factor;
                }
            }
        }
    }
    for (double& strength : strengths_) {
        strength = strength == 0 ? 0 : std::min(1.0, strength / std::max(largest, 1e-300));
    }
}

} // namespace tightrope::ui
