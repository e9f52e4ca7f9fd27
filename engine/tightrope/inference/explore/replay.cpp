#include <tightrope/inference/explore/replay.h>

#include <tightrope/inference/relaxed/catalogue.h>

#include <algorithm>

namespace tightrope {

ReplayRecorder::ReplayRecorder(int variableEntries, std::size_t budgetBytes)
    : variableEntries_(variableEntries),
      capacity_(std::clamp<std::size_t>(
          budgetBytes / (sizeof(ReplayFrame) + sizeof(float) * variableEntries_), 4, 1000)) {}

void ReplayRecorder::record(const Iterate& iterate) {
    const std::int64_t number = seen_++;
    // One place stays free for the last frame.
    if (number % stride_ == 0 && frames_.size() + 1 == capacity_) {
        for (std::size_t kept = 1; 2 * kept < frames_.size(); ++kept) {
            frames_[kept] = std::move(frames_[2 * kept]);
        }
        frames_.resize((frames_.size() + 1) / 2);
        stride_ *= 2;
    }
    if (number % stride_ == 0) {
        keep(iterate);
    }
}

std::vector<ReplayFrame> ReplayRecorder::finish(const Iterate& last) && {
    keep(last);
    return std::move(frames_);
}

void ReplayRecorder::keep(const Iterate& iterate) {
    const auto shown =
        iterate.marginals.first(std::min(iterate.marginals.size(), variableEntries_));
    frames_.push_back({std::string(iterate.phase), iterate.step, iterate.upperBound, iterate.value,
                       iterate.feasible, std::vector<float>(shown.begin(), shown.end())});
}

Replay recordReplay(const Problem& problem, RelaxedOptions options, const RunControl& control) {
    if (options.solver == "auto") {
        options.solver = firstRelaxedSolverThat(&RelaxedSolverEntry::hasIterates).name;
    }
    ReplayRecorder recorder(problem.coordinates->variableEntries());
    std::int64_t steps = 0;
    const auto observer = [&](const Iterate& iterate) {
        steps = iterate.step;
        recorder.record(iterate);
    };
    const RelaxedResult result = solveRelaxed(problem, options, control, {.observer = observer});
    return {std::move(recorder).finish({.phase = toString(result.status),
                                        .step = steps + 1,
                                        .upperBound = result.upperBound,
                                        .value = result.value,
                                        .marginals = result.marginals,
                                        .feasible = result.hasPoint()}),
            options.solver, result.status};
}

std::vector<int> forbiddenSteps(const Problem& problem, std::span<const int> assignment,
                                std::span<const int> order) {
    const Coordinates& coordinates = *problem.coordinates;
    std::vector<bool> decided(coordinates.variableCount());
    std::vector<int> steps;
    for (int step = 0; step < std::ssize(order); ++step) {
        const int variable = order[step];
        decided[variable] = true;
        const auto completesForbidden = [&](int scope) {
            return problem.scores[coordinates.entry(scope, assignment)] == forbidden &&
                   std::ranges::all_of(coordinates.scope(scope),
                                       [&](int member) { return decided[member]; });
        };
        if (coordinates.ofVariable(problem.scores, variable)[assignment[variable]] == forbidden ||
            std::ranges::any_of(coordinates.scopesOf(variable), completesForbidden)) {
            steps.push_back(step);
        }
    }
    return steps;
}

} // namespace tightrope
