#include <tightrope/structured/loss.h>

#include <tightrope/structured/costs.h>

#include <algorithm>

namespace tightrope {

Loss::Loss(std::span<const int> reference, const Costs* costs)
    : reference_(reference), costs_(costs) {
    if (costs == nullptr || !costs->areClassWeights) {
        return;
    }
    std::vector<double> dearest;
    for (int variable = 0; variable < std::ssize(reference); ++variable) {
        if (const double cost = costs->most(variable, reference[variable]); cost > 0) {
            dearest.push_back(cost);
        }
    }
    if (dearest.empty()) {
        weight_ = 1e-9; // Its mistakes are free, and trainers divide by the weight.
        return;
    }
    const auto median = dearest.begin() + (std::ssize(dearest) - 1) / 2;
    std::ranges::nth_element(dearest, median);
    weight_ = *median;
}

double Loss::ofState(int variable, int state) const {
    if (costs_ == nullptr) {
        return state == reference_[variable] ? 0 : 1 / variables();
    }
    const double cost = costs_->of(variable, reference_[variable], state);
    return (costs_->areClassWeights ? std::min(1.0, cost / weight_) : cost) / variables();
}

double Loss::excess(int variable, int state) const {
    return costs_ != nullptr && costs_->areClassWeights
               ? std::max(0.0, costs_->of(variable, reference_[variable], state) / weight_ - 1)
               : 0;
}

double Loss::meanDearestCost() const {
    double sum = 0;
    for (int variable = 0; variable < std::ssize(reference_); ++variable) {
        sum += costs_ != nullptr ? costs_->most(variable, reference_[variable]) : 1;
    }
    return sum / variables();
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
