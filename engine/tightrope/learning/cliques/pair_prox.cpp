// With u = q - 1/2, a pair of weight w scores w/2 (u + v) - |w|/2 |u - sign(w) v| and a constant.
// The step is therefore total-variation denoising on a signed graph, clipped to the box. It is
// found by coordinate descent on the dual, which has a bounded flow for each pair.

#include <tightrope/learning/cliques/pair_prox.h>

#include <algorithm>
#include <cmath>

namespace tightrope {

void PairProx::reset(std::span<const double> start, std::span<const double> fields,
                     double curvature) {
    curvature_ = curvature;
    start_.resize(start.size());
    fields_.resize(start.size());
    unclipped_.resize(start.size());
    for (std::size_t label = 0; label < start.size(); ++label) {
        start_[label] = start[label] - 0.5;
        fields_[label] = fields[label] / curvature;
        unclipped_[label] = start_[label] + fields_[label];
    }
    clipped_.resize(start.size());
    pairs_.clear();
    variationAtStart_ = 0;
}

void PairProx::addField(int label, double field) {
    fields_[label] += field / curvature_;
    unclipped_[label] += field / curvature_;
}

void PairProx::addPair(int first, int second, double weight) {
    const double half = weight / (2 * curvature_);
    const double sign = std::copysign(1.0, weight);
    const double capacity = std::abs(half);
    const double apart = start_[first] - sign * start_[second];
    // The flow of a pair that is apart is full, and mostly stays so.
    const double flow = std::clamp(apart * 1e6 * capacity, -capacity, capacity);
    fields_[first] += half;
    fields_[second] += half;
    unclipped_[first] += half - flow;
    unclipped_[second] += half + sign * flow;
    variationAtStart_ += capacity * std::abs(apart);
    pairs_.push_back({first, second, sign, capacity, flow});
}

inline void PairProx::relax(Pair& pair) {
    constexpr double overRelaxation = 1.4;
    const double apart = unclipped_[pair.first] - pair.sign * unclipped_[pair.second];
    const double flow =
        std::min(pair.capacity, std::max(-pair.capacity, pair.flow + overRelaxation / 2 * apart));
    unclipped_[pair.first] -= flow - pair.flow;
    unclipped_[pair.second] += pair.sign * (flow - pair.flow);
    pair.flow = flow;
}

double PairProx::evaluate() {
    gain_ = variationAtStart_;
    squaredStep_ = 0;
    for (std::size_t label = 0; label < start_.size(); ++label) {
        clipped_[label] = std::min(0.5, std::max(-0.5, unclipped_[label]));
        const double step = clipped_[label] - start_[label];
        gain_ += fields_[label] * step;
        squaredStep_ += step * step;
    }
    inPlay_.resize(pairs_.size());
    double variation = 0;
    double gap = 0;
    int count = 0;
    for (int index = 0; index < std::ssize(pairs_); ++index) {
        const Pair& pair = pairs_[index];
        const double apart = clipped_[pair.first] - pair.sign * clipped_[pair.second];
        const double slack = pair.capacity * std::abs(apart) - pair.flow * apart;
        variation += pair.capacity * std::abs(apart);
        gap += slack;
        inPlay_[count] = index;
        count += slack > 0 ? 1 : 0;
    }
    inPlay_.resize(count);
    gain_ -= variation;
    return gap;
}

bool PairProx::solve(const RunControl& control) {
    constexpr std::size_t pairsWorthStopping = 100'000;
    constexpr int mostRounds = 30;
    constexpr int sweepsPerRound = 3;
    constexpr double closeEnough = 0.5;
    for (int round = 0;; ++round) {
        const double gap = evaluate();
        if (round == mostRounds || gap <= closeEnough * (gain_ - squaredStep_ / 2) ||
            inPlay_.empty()) {
            return true;
        }
        if (pairs_.size() > pairsWorthStopping && control.shouldStop()) {
            return false;
        }
        // Neighbours in the list share a label. Far ones seldom do, and so overlap in the
        // processor.
        const std::size_t stride = (inPlay_.size() + 3) / 4;
        for (int sweep = 0; sweep < sweepsPerRound; ++sweep) {
            for (std::size_t first = 0; first < stride; ++first) {
                for (std::size_t at = first; at < inPlay_.size(); at += stride) {
                    relax(pairs_[inPlay_[at]]);
                }
            }
        }
    }
}

double PairProx::gapAtStart() const {
    double gap = variationAtStart_;
    for (const Pair& pair : pairs_) {
        gap -= pair.flow * (start_[pair.first] - pair.sign * start_[pair.second]);
    }
    for (std::size_t label = 0; label < start_.size(); ++label) {
        const double pull = unclipped_[label] - start_[label];
        gap += std::abs(pull) / 2 - pull * start_[label];
    }
    return curvature_ * std::max(0.0, gap);
}

} // namespace tightrope
