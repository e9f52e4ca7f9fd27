#include <tightrope/learning/cliques/clique_solver.h>

#include <tightrope/learning/cliques/pair_order.h>
#include <tightrope/structured/loss.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tightrope {

void CliqueSolver::load(const GraphSet& graphs, int example, Weights weights) {
    labels_ = graphs.coordinates(example)->variableCount();
    pairs_ = weights.last(graphs.coordinates(example)->scopeCount());
    coordinates_.resize(labels_);
    for (int label = 0; label < labels_; ++label) {
        coordinates_[label] = 2 * label + 1;
    }
    scores_.resize(labels_);
    graphs.scoresAt(example, weights, coordinates_, scores_);
}

/// Entry k is the weight of the pair with label `label + 1 + k`.
const double* CliqueSolver::rowOf(int label) const {
    return pairs_.data() + pairsBefore(label, labels_);
}

double CliqueSolver::weightOf(int label, int other) const {
    return pairs_[placeOfPair(label, other, labels_)];
}

double CliqueSolver::score(std::span<const int> assignment) const {
    double sum = 0;
    for (int label = 0; label < labels_; ++label) {
        if (assignment[label] == 1) {
            sum += std::inner_product(assignment.begin() + label + 1, assignment.end(),
                                      rowOf(label), scores_[label]);
        }
    }
    return sum;
}

double CliqueSolver::gainOfTurningOn(int label, std::span<const int> assignment) const {
    double gain = scores_[label];
    for (int other = 0; other < labels_; ++other) {
        if (assignment[other] == 1 && other != label) {
            gain += weightOf(label, other);
        }
    }
    return gain;
}

std::optional<double> CliqueSolver::hinge(std::span<const int> reference, const Costs* costs,
                                          const RunControl& control) {
    const Loss loss(reference, costs);
    double constant = -score(reference);
    fields_ = scores_;
    for (int label = 0; label < labels_; ++label) {
        constant += loss.ofState(label, 0);
        fields_[label] += loss.ofState(label, 1) - loss.ofState(label, 0);
        if (const double excess = loss.excess(label, 1 - reference[label]); excess > 0) {
            const double lead = (1 - 2 * reference[label]) * gainOfTurningOn(label, reference);
            constant += excess * std::max(0.0, loss.ofMistakes(1) + lead);
        }
    }
    const std::optional<double> best = maximise(control);
    return best ? std::optional(std::max(0.0, constant + *best)) : std::nullopt;
}

std::optional<Assignment> CliqueSolver::integralOptimum(const RunControl& control) {
    fields_ = scores_;
    if (!maximise(control) || std::ranges::count(halves_, 1) > 0) {
        return std::nullopt;
    }
    Assignment best(labels_);
    std::ranges::transform(halves_, best.begin(), [](int halves) { return halves / 2; });
    return best;
}

std::optional<double> CliqueSolver::maximise(const RunControl& control) {
    halves_.assign(labels_, 1);
    undecided_.resize(labels_);
    std::iota(undecided_.begin(), undecided_.end(), 0);
    double decided = 0;
    // A round that decides few labels saves less than it costs.
    for (std::size_t before = 2 * undecided_.size(); 8 * undecided_.size() < 7 * before;) {
        before = undecided_.size();
        decided += decideDominated();
    }
    const std::optional<double> rest = undecided_.empty() ? 0.0 : solveUndecided(control);
    return rest ? std::optional(decided + *rest) : std::nullopt;
}

double CliqueSolver::decideDominated() {
    highest_ = fields_;
    lowest_ = fields_;
    for (std::size_t at = 0; at < undecided_.size(); ++at) {
        const int first = undecided_[at];
        const double* row = rowOf(first);
        double rise = 0;
        double fall = 0;
        for (const int second : std::span(undecided_).subspan(at + 1)) {
            const double weight = row[second - first - 1];
            const double positive = (weight + std::abs(weight)) / 2;
            rise += positive;
            fall += weight - positive;
            highest_[second] += positive;
            lowest_[second] += weight - positive;
        }
        highest_[first] += rise;
        lowest_[first] += fall;
    }
    double score = 0;
    for (const int label : undecided_) {
        halves_[label] = highest_[label] <= 0 ? 0 : lowest_[label] >= 0 ? 2 : 1;
        if (halves_[label] == 2) {
            score += fields_[label];
            for (const int other : undecided_) {
                fields_[other] += other != label ? weightOf(label, other) : 0;
            }
        }
    }
    std::erase_if(undecided_, [&](int label) { return halves_[label] != 1; });
    return score;
}

std::optional<double> CliqueSolver::solveUndecided(const RunControl& control) {
    // A few sizes of network serve for all, with spare labels that stay off.
    const int count = static_cast<int>(undecided_.size());
    int size = 4;
    while (size < count) {
        size += size / 4;
    }
    size = std::min(size, labels_);
    Network& network = networks_[size];
    if (!network.shape) {
        network.shape = pairwiseShape(std::vector<int>(size, 2), everyPair(size));
        network.flow = makeDenseNetwork(*network.shape);
    }
    model_.constant = 0;
    model_.fields.assign(size, 0);
    model_.couplings.assign(network.shape->scopeCount(), 0);
    double magnitude = 0;
    for (int at = 0; at < count; ++at) {
        const int first = undecided_[at];
        const double* row = rowOf(first);
        double* couplings = model_.couplings.data() + pairsBefore(at, size);
        double sum = 0;
        double sizes = 0;
        for (int other = at + 1; other < count; ++other) {
            const double coupling = row[undecided_[other] - first - 1] / 2;
            couplings[other - at - 1] = coupling;
            model_.fields[other] += coupling;
            sum += coupling;
            sizes += std::abs(coupling);
        }
        model_.fields[at] += fields_[first] + sum;
        model_.constant += (sizes - sum) / 2;
        magnitude += std::abs(fields_[first]) + sizes;
    }
    const std::optional<double> bound = network.flow->solve(model_, nullptr, control);
    if (!bound) {
        return std::nullopt;
    }
    for (int at = 0; at < count; ++at) {
        halves_[undecided_[at]] = static_cast<unsigned char>(network.flow->halves()[at]);
    }
    const double value = valueOfUndecided();
    return std::abs(*bound - value) <= 1e-11 * magnitude ? std::optional(std::max(*bound, value))
                                                         : std::nullopt;
}

double CliqueSolver::valueOfUndecided() const {
    double twice = 0;
    for (std::size_t at = 0; at < undecided_.size(); ++at) {
        const int first = undecided_[at];
        if (halves_[first] == 0) {
            continue;
        }
        const double* row = rowOf(first);
        twice += fields_[first] * halves_[first];
        for (const int second : std::span(undecided_).subspan(at + 1)) {
            const double weight = row[second - first - 1];
            twice += std::max(weight * std::min(halves_[first], halves_[second]),
                              weight * std::max(0, halves_[first] + halves_[second] - 2));
        }
    }
    return twice / 2;
}

} // namespace tightrope
