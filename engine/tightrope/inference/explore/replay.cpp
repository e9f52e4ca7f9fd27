#include <tightrope/inference/explore/replay.h>

#include <tightrope/inference/relaxed/catalogue.h>
#include <tightrope/model/wide/diagram.h>

#include <algorithm>
#include <set>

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
    std::vector<int> stepOf(coordinates.variableCount());
    for (int step = 0; const int variable : order) {
        stepOf[variable] = step++;
    }
    std::set<int> steps;
    const auto blame = [&](std::span<const int> variables) {
        steps.insert(
            stepOf[std::ranges::max(variables, {}, [&](int each) { return stepOf[each]; })]);
    };
    for (const int variable : order) {
        if (coordinates.ofVariable(problem.scores, variable)[assignment[variable]] == forbidden) {
            steps.insert(stepOf[variable]);
        }
    }
    for (int scope = 0; scope < coordinates.scopeCount(); ++scope) {
        if (problem.scores[coordinates.entry(scope, assignment)] == forbidden) {
            blame(coordinates.scope(scope));
        }
    }
    for (const Coordinates::PlacedDiagram& diagram : coordinates.diagrams()) {
        for (int layer = 0, node = 0; layer < diagram.shape->layerCount(); ++layer) {
            const int arc = diagram.shape->follow(
                node, diagram.shape->labels(layer)[assignment[diagram.variables[layer]]]);
            if (arc < 0 || problem.scores[diagram.offset + arc] == forbidden) {
                blame(std::span(diagram.variables).first(layer + 1));
                break;
            }
            node = diagram.shape->arcs[arc].to;
        }
    }
    return {steps.begin(), steps.end()};
}

} // namespace tightrope
