#include <tightrope/structured/loss.h>

#include <tightrope/structured/costs.h>

#include <algorithm>

namespace tightrope {

Loss::Loss(std::span<const int> reference, const Costs* costs)
    : reference_(reference), costs_(costs), divisor_(static_cast<double>(reference.size())) {
    if (costs != nullptr) {
        double dearest = 0;
        for (int variable = 0; variable < std::ssize(reference); ++variable) {
            dearest += costs->most(variable, reference[variable]);
        }
        constexpr double leastWeight = 1e-9; // For an example whose mistakes are all free.
        divisor_ = std::max(dearest, leastWeight * divisor_);
    }
}

double Loss::ofState(int variable, int state) const {
    const int truth = reference_[variable];
    if (state == truth) {
        return 0;
    }
    return (costs_ != nullptr ? costs_->of(variable, truth, state) : 1) / divisor_;
}

double Loss::of(std::span<const int> labelling) const {
    if (costs_ == nullptr) {
        return distance(labelling, reference_);
    }
    double sum = 0;
    for (int variable = 0; variable < std::ssize(labelling); ++variable) {
        sum += ofState(variable, labelling[variable]);
    }
    return sum;
}

double Loss::of(const Coordinates& shape, std::span<const double> marginals) const {
    if (costs_ == nullptr) {
        return distance(shape, marginals, reference_);
    }
    double sum = 0;
    for (int variable = 0; variable < shape.variableCount(); ++variable) {
        const std::span<const double> own = shape.ofVariable(marginals, variable);
        for (int state = 0; state < std::ssize(own); ++state) {
            sum += own[state] != 0 ? own[state] * ofState(variable, state) : 0;
        }
    }
    return sum;
}

void Loss::augment(const Coordinates& shape, std::span<double> scores, double scale) const {
    const double even = 1 / (scale * shape.variableCount());
    for (int variable = 0; variable < shape.variableCount(); ++variable) {
        double* own = &scores[shape.variableOffset(variable)];
        const int truth = reference_[variable];
        if (costs_ == nullptr) {
            own[truth] -= even;
            continue;
        }
        for (int state = 0; state < shape.states(variable); ++state) {
            own[state] += ofState(variable, state) / scale - even;
        }
    }
}

} // namespace tightrope
