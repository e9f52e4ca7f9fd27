#include <tightrope/structured/loss.h>

#include <tightrope/structured/costs.h>

namespace tightrope {

double Loss::ofState(int variable, int state) const {
    const int truth = reference_[variable];
    return (costs_ != nullptr ? costs_->of(variable, truth, state)
            : state == truth  ? 0
                              : 1) /
           variables();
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

double Loss::most() const {
    if (costs_ == nullptr) {
        return largest;
    }
    double sum = 0;
    for (int variable = 0; variable < std::ssize(reference_); ++variable) {
        sum += costs_->most(variable, reference_[variable]);
    }
    return sum / variables();
}

void Loss::augment(const Coordinates& shape, std::span<double> scores, double scale) const {
    const double divisor = scale * variables();
    for (int variable = 0; variable < shape.variableCount(); ++variable) {
        double* own = &scores[shape.variableOffset(variable)];
        const int truth = reference_[variable];
        if (costs_ == nullptr) {
            own[truth] -= 1 / divisor;
            continue;
        }
        for (int state = 0; state < shape.states(variable); ++state) {
            own[state] += (costs_->of(variable, truth, state) - 1) / divisor;
        }
    }
}

} // namespace tightrope
