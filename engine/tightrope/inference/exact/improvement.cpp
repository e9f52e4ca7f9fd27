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
    constexpr double winnersShare = 0.75;
    const double until = work() + allowance;
    const double before = incumbent_.value();
    if (annealing_) {
        annealing_->advance(work() + annealingShare_ * allowance);
    }
    const double annealed = incumbent_.value();
    searchNeighbourhoods(problem_, incumbent_, effort_, until, neighbourhoodSize_);
    if (incumbent_.value() > before) {
        annealingShare_ =
            annealed - before > incumbent_.value() - annealed ? winnersShare : 1 - winnersShare;
    }
    return false;
}

} // namespace tightrope
