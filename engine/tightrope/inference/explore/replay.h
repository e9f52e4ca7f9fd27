#pragma once

#include <tightrope/inference/relaxed/relaxed_solver.h>

namespace tightrope {

/// A kept Iterate.
struct ReplayFrame {
    std::string phase;
    std::int64_t step = 0;
    double upperBound = -forbidden;
    double value = forbidden;
    bool feasible = false;
    std::vector<float> marginals; ///< Of the variables.
};

/// Keeps evenly spaced iterates within a budget, however many arrive: when full, it drops every
/// other frame and from then on keeps half as many.
class ReplayRecorder {
public:
    /// It keeps at least four frames, even if they exceed the budget.
    explicit ReplayRecorder(int variableEntries, std::size_t budgetBytes = std::size_t{32} << 20);

    void record(const Iterate& iterate);
    /// The frames, ending with `last`.
    std::vector<ReplayFrame> finish(const Iterate& last) &&;

private:
    void keep(const Iterate& iterate);

    std::size_t variableEntries_;
    std::size_t capacity_;
    std::int64_t seen_ = 0;
    std::int64_t stride_ = 1;
    std::vector<ReplayFrame> frames_;
};

struct Replay {
    std::vector<ReplayFrame> frames; ///< The last one is the solver's answer.
    std::string solver;
    Status status = Status::Stopped;
};

/// Solves while recording. With "auto" it takes the first solver that works step by step.
Replay recordReplay(const Problem& problem, RelaxedOptions options = {},
                    const RunControl& control = {});

/// The steps of a rounding at which the variables decided so far first take a forbidden entry.
std::vector<int> forbiddenSteps(const Problem& problem, std::span<const int> assignment,
                                std::span<const int> order);

} // namespace tightrope
