#pragma once

#include <tightrope/inference/exact/annealing.h>
#include <tightrope/inference/exact/search_tuning.h>
#include <tightrope/inference/exact/side_method.h>

namespace tightrope {

/// Looks for better assignments, and proves nothing. A better incumbent prunes more, and is the
/// answer after a stop. Of annealing and neighbourhood search, the more successful does most.
class Improvement : public SideMethod {
public:
    /// The incumbent must have an assignment. All three must outlive it.
    Improvement(const Problem& problem, Incumbent& incumbent, Effort& effort);

    bool advance(double allowance) override;
    double bound() const override { return -forbidden; }
    double work() const override { return effort_.spent; }

private:
    const Problem& problem_;
    Incumbent& incumbent_;
    Effort& effort_;
    std::optional<Annealing> annealing_;
    /// What each has gained of late, for the same work.
    double annealingGain_ = 0;
    double neighbourhoodGain_ = 0;
    int neighbourhoodSize_ = searchTuning.firstNeighbourhoodSize;
};

} // namespace tightrope
