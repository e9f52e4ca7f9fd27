#include <tightrope/inference/exact/improvement.h>

#include <tightrope/inference/exact/neighbourhood_search.h>

namespace tightrope {

Improvement::Improvement(const Problem& problem, Incumbent& incumbent, Effort& effort)
    : problem_(problem), incumbent_(incumbent), effort_(effort) {
    if (problem.coordinates->diagrams().empty()) {
        annealing_.emplace(problem, incumbent, effort);
    }
}

bool Improvement::advance(double allowance) {
    constexpr double leastShare = 0.15;
    constexpr double memory = 0.5;
    const double until = work() + allowance;
    const double gains = annealingGain_ + neighbourhoodGain_;
    const double share =
        gains > 0 ? std::clamp(annealingGain_ / gains, leastShare, 1 - leastShare) : 0.5;
    const double before = incumbent_.value();
    if (annealing_) {
        annealing_->advance(work() + share * allowance);
    }
    const double annealed = incumbent_.value();
    searchNeighbourhoods(problem_, incumbent_, effort_, until, neighbourhoodSize_);
    annealingGain_ = memory * annealingGain_ + (annealed - before) / share;
    neighbourhoodGain_ =
        memory * neighbourhoodGain_ + (incumbent_.value() - annealed) / (1 - share);
    return false;
}

} // namespace tightrope
