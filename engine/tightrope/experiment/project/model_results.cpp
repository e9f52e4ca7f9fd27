#include <tightrope/experiment/project/model_results.h>

#include <tightrope/experiment/project/parts.h>
#include <tightrope/io/text/digest.h>
#include <tightrope/structured/saved_state.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace tightrope {
namespace {

std::string problemDigest(const ProjectModel& model) {
    Project alone;
    alone.add(
        ProjectModel{.graph = model.graph, .clusters = model.clusters, .solvers = model.solvers});
    std::string digests;
    forEachPart(alone, {}, [&](const PartKey&, const auto&, const auto& encode) {
        digests += digestOfBytes(encode());
    });
    return digestOfBytes(digests);
}

StateWriter resultWriter(const ProjectModel& model) {
    StateWriter state;
    state("problem", problemDigest(model));
    return state;
}

/// A result can always be computed again, so one that is unsound is passed over.
template <class Result>
std::optional<Result> readModelResult(const ProjectModel& model, const auto& read) {
    const auto found = model.results.find(Result::name);
    if (found == model.results.end()) {
        return std::nullopt;
    }
    try {
        const StateReader state(*found->second);
        std::string digest;
        state("problem", digest);
        StateReader::require(digest == problemDigest(model));
        Result result;
        read(result, state);
        state.finish();
        return result;
    } catch (const Error&) {
        return std::nullopt;
    }
}

template <class Optional>
void optionalGroup(const char* name, Optional& value, const auto& state, const auto& fields) {
    bool isThere = value.has_value();
    state(("has_" + std::string(name)).c_str(), isThere);
    if (isThere) {
        if constexpr (!std::is_const_v<Optional>) {
            value.emplace();
        }
        fields(*value, state.group(name));
    }
}

void optionalField(const char* name, auto& value, const auto& state) {
    optionalGroup(name, value, state, [](auto& inner, const auto& group) { group("is", inner); });
}

void solverFields(auto& result, const auto& field) {
    field("status", result.status, {"optimal", "stopped", "infeasible"});
    field("value", result.value);
    field("upper_bound", result.upperBound);
    field("solver", result.solver);
    field("seconds", result.seconds);
    optionalGroup("stop_reason", result.stopReason, field, [](auto& reason, const auto& group) {
        group("is", reason, {"time-limit", "interrupted", "work-limit", "numerical"});
    });
}

void analysisFields(auto& analysis, const auto& field) {
    optionalGroup("relaxed", analysis.relaxed, field, [](auto& relaxed, const auto& group) {
        solverFields(relaxed, group);
        group("marginals", relaxed.marginals);
        group("fractional_variables", relaxed.fractionalVariables);
        group("is_persistent", relaxed.isPersistent);
        group("work", relaxed.work);
    });
    optionalGroup("rounded", analysis.rounded, field, [](auto& rounded, const auto& group) {
        group("scheme", rounded.scheme);
        group("assignment", rounded.assignment);
        group("order", rounded.order);
        group("value", rounded.value);
        group("draws", rounded.drawCount);
    });
    optionalGroup("exact", analysis.exact, field, [](auto& exact, const auto& group) {
        solverFields(exact, group);
        group("assignment", exact.assignment);
    });
    optionalGroup("distance", analysis.distanceBounds, field, [](auto& bounds, const auto& group) {
        group("lower", bounds.lower);
        group("upper", bounds.upper);
    });
    optionalField("untightened_value", analysis.untightenedValue, field);
    optionalField("tight", analysis.tight, field);
    optionalField("integrality_gap", analysis.integralityGap, field);
    optionalField("integrality_distance", analysis.integralityDistance, field);
    optionalField("full_integrality_distance", analysis.fullIntegralityDistance, field);
    optionalField("rounding_distance", analysis.roundingDistance, field);
    optionalField("rounding_bound", analysis.roundingBound, field);
    optionalField("published_rounding_bound", analysis.publishedRoundingBound, field);
}

constexpr double missingFigure = std::numeric_limits<double>::quiet_NaN();

std::optional<double> unlessMissing(double figure) {
    return std::isnan(figure) ? std::nullopt : std::optional(figure);
}

bool allBelow(std::span<const int> indices, int count) {
    return std::ranges::all_of(indices, [count](int index) { return index >= 0 && index < count; });
}

bool isAssignmentOf(std::span<const int> assignment, const Problem& problem) {
    return std::ranges::equal(assignment, problem.coordinates->stateCounts(),
                              [](int state, int states) { return state >= 0 && state < states; });
}

bool scoresAgree(double stored, double found) {
    return stored == found || std::abs(stored - found) <= 1e-6 * std::max(1.0, std::abs(stored));
}

/// With the triples that follow the last coordinate; see Marginals.
bool areMarginalsOf(std::span<const double> marginals, const Coordinates& coordinates) {
    const auto isWeight = [](double weight) { return std::isfinite(weight); };
    bool fit = std::ssize(marginals) >= coordinates.size() &&
               (marginals.size() - coordinates.size()) % 3 == 0 &&
               std::ranges::all_of(marginals, isWeight);
    for (std::size_t at = coordinates.size(); fit && at < marginals.size(); at += 3) {
        fit = marginals[at] >= 0 && marginals[at] < coordinates.scopeCount() &&
              marginals[at + 1] >= 0 &&
              marginals[at + 1] < coordinates.scopeSize(static_cast<int>(marginals[at]));
    }
    return fit;
}

void requireFit(const Analysis& analysis, const Problem& problem) {
    const auto requireScore = [&](const Assignment& assignment, double value) {
        StateReader::require(
            isAssignmentOf(assignment, problem) &&
            scoresAgree(value, problem.allows(assignment) ? problem.score(assignment) : forbidden));
    };
    const bool hasPoint = analysis.relaxed && analysis.relaxed->hasPoint();
    StateReader::require(hasPoint == analysis.rounded.has_value());
    if (const auto& relaxed = analysis.relaxed; hasPoint) {
        const int variables = problem.coordinates->variableCount();
        StateReader::require(areMarginalsOf(relaxed->marginals, *problem.coordinates) &&
                             scoresAgree(relaxed->value, problem.value(relaxed->marginals)) &&
                             std::ssize(analysis.rounded->order) == variables &&
                             allBelow(analysis.rounded->order, variables));
        requireScore(analysis.rounded->assignment, analysis.rounded->value);
    } else {
        StateReader::require(!relaxed || relaxed->status != Status::Optimal);
    }
    if (const auto& exact = analysis.exact;
        exact && (exact->hasAssignment() || exact->status == Status::Optimal)) {
        requireScore(exact->assignment, exact->value);
    }
    StateReader::require(!analysis.tight || (analysis.relaxed && analysis.exact));
}

void axisFields(auto& axis, const auto& field) {
    field("factors", axis.factors);
    field("from", axis.from);
    field("to", axis.to);
    field("steps", axis.steps);
}

/// Its column, its row, whether it is tight, and its three figures.
constexpr std::size_t numbersOfAPoint = 6;

} // namespace

std::string SavedAnswer::encodeFor(const ProjectModel& model) const {
    const StateWriter state = resultWriter(model);
    analysisFields(analysis, state);
    state("tied", tied);
    state("had_surrogate", analysis.relaxed && analysis.relaxed->surrogate);
    std::vector<double> draws;
    for (const RoundingDraw& draw :
         analysis.rounded ? analysis.rounded->draws : std::span<const RoundingDraw>()) {
        draws.insert(draws.end(), {draw.value, draw.distanceToReference.value_or(missingFigure)});
    }
    state("draws", draws);
    return state.takeBytes();
}

std::optional<SavedAnswer> SavedAnswer::in(const ProjectModel& model, const Problem& problem,
                                           const RunControl& control) {
    return readModelResult<SavedAnswer>(model, [&](SavedAnswer& saved, const StateReader& state) {
        Analysis& analysis = saved.analysis;
        analysis.coordinates = problem.coordinates;
        analysisFields(analysis, state);
        analysis.clusters = analysis.relaxed ? model.clusters : std::vector<Cluster>();
        state("tied", saved.tied);
        requireFit(analysis, problem);
        std::vector<double> draws;
        state("draws", draws);
        for (std::size_t at = 0; analysis.rounded && at + 1 < draws.size(); at += 2) {
            analysis.rounded->draws.push_back({draws[at], unlessMissing(draws[at + 1])});
        }
        bool hadSurrogate = false;
        state("had_surrogate", hadSurrogate);
        if (hadSurrogate && analysis.relaxed && analysis.relaxed->status == Status::Optimal) {
            const RelaxedResult again =
                solveRelaxed(problem, {model.solvers.relaxed, model.clusters}, control);
            StateReader::require(again.status == Status::Optimal);
            analysis.relaxed->surrogate = again.surrogate;
            analysis.relaxed->surrogateSlack = again.surrogateSlack;
        }
    });
}

std::string SavedSweep::encodeFor(const ProjectModel& model) const {
    const StateWriter state = resultWriter(model);
    state("axis_count", static_cast<int>(axes.size()));
    for (std::size_t index = 0; index < axes.size(); ++index) {
        axisFields(axes[index], state.group("axes", index));
    }
    std::vector<double> numbers;
    for (const ScalePoint& point : points) {
        numbers.insert(numbers.end(),
                       {static_cast<double>(point.column), static_cast<double>(point.row),
                        point.tight ? static_cast<double>(*point.tight) : missingFigure,
                        point.gap.value_or(missingFigure), point.distance.value_or(missingFigure),
                        point.fractionality.value_or(missingFigure)});
    }
    state("points", numbers);
    return state.takeBytes();
}

std::optional<SavedSweep> SavedSweep::in(const ProjectModel& model) {
    return readModelResult<SavedSweep>(model, [&](SavedSweep& saved, const StateReader& state) {
        int count = 0;
        state("axis_count", count);
        StateReader::require(count == 1 || count == 2);
        for (int index = 0; index < count; ++index) {
            ScaleAxis& axis = saved.axes.emplace_back();
            axisFields(axis, state.group("axes", index));
            StateReader::require(allBelow(axis.factors, model.graph->factorCount()));
        }
        std::vector<double> numbers;
        state("points", numbers);
        const int rows = count == 2 ? saved.axes[1].steps : 1;
        for (std::span<const double> rest = numbers; rest.size() >= numbersOfAPoint;
             rest = rest.subspan(numbersOfAPoint)) {
            StateReader::require(rest[0] >= 0 && rest[0] < saved.axes[0].steps && rest[1] >= 0 &&
                                 rest[1] < rows);
            saved.points.push_back(
                {static_cast<int>(rest[0]), static_cast<int>(rest[1]),
                 std::isnan(rest[2]) ? std::nullopt : std::optional(rest[2] != 0),
                 unlessMissing(rest[3]), unlessMissing(rest[4]), unlessMissing(rest[5])});
        }
    });
}

std::string SavedBest::encodeFor(const ProjectModel& model) const {
    const StateWriter state = resultWriter(model);
    std::vector<int> states;
    for (const ScoredAssignment& each : best.assignments) {
        states.insert(states.end(), each.assignment.begin(), each.assignment.end());
    }
    state("wanted", wanted);
    state("stopped", best.stopped);
    state("states", states);
    return state.takeBytes();
}

std::optional<SavedBest> SavedBest::in(const ProjectModel& model, const Problem& problem) {
    return readModelResult<SavedBest>(model, [&](SavedBest& saved, const StateReader& state) {
        std::vector<int> states;
        state("wanted", saved.wanted);
        state("stopped", saved.best.stopped);
        state("states", states);
        const int variables = model.graph->variableCount();
        StateReader::require(variables > 0 && std::ssize(states) % variables == 0 &&
                             std::ssize(states) / variables <= saved.wanted);
        for (auto next = states.begin(); next != states.end(); next += variables) {
            const Assignment assignment(next, next + variables);
            StateReader::require(isAssignmentOf(assignment, problem) && problem.allows(assignment));
            saved.best.assignments.push_back({problem.score(assignment), assignment});
        }
    });
}

} // namespace tightrope
