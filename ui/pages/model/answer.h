#pragma once

#include <tightrope/experiment/project/project.h>
#include <tightrope/inference/analysis.h>
#include <tightrope/inference/explore/broken_law.h>
#include <tightrope/inference/explore/score_gaps.h>

namespace tightrope::ui {

/// The best assignment's score lies between these.
struct ScoreRange {
    double found = forbidden;
    double bound = -forbidden;
};

/// What the solvers have said so far about one version of a model.
struct Answer {
    std::shared_ptr<const FactorGraph> graph;
    std::shared_ptr<const Problem> problem;
    Analysis analysis;
    bool finished = false;
    bool tied = false;     ///< Whether a second best assignment is known.
    bool wasSaved = false; ///< Whether it was read from the project, and not solved just now.
    ScoreGaps gaps = scoreGaps(*problem, analysis);
    /// The steps of the rounding at which it takes a forbidden entry.
    std::vector<int> forbiddenSteps = findForbiddenSteps();

    /// Each is empty if there is no such answer.
    std::span<const double> marginals() const;
    std::span<const int> rounded() const;
    std::span<const int> exact() const;
    bool exactIsProven() const;
    bool isFractional() const { return !marginals().empty() && !analysis.relaxed->integral(); }
    ScoreRange exactRange() const;

private:
    std::vector<int> findForbiddenSteps() const;
};

using SharedAnswer = std::shared_ptr<const Answer>;

/// The model's own solvers, rounding and tightening, which every view and export of it uses.
AnalysisOptions optionsOf(const ProjectModel& model);

/// Rules that cross, which come with an inequality, and then those that are only kept on average.
std::vector<MixedRule> rulesToBlame(const Answer& answer, int limit, const RunControl& control);

/// The answer that is saved with the model, if it is still good; otherwise a new one.
/// `onPartial` gets the answers so far. With a `basis`, the first comes from followDrag().
SharedAnswer solveModel(const ProjectModel& model, const RunControl& control,
                        const std::function<void(SharedAnswer)>& onPartial = {},
                        WarmStart* basis = nullptr);

} // namespace tightrope::ui
