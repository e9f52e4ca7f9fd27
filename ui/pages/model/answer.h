#pragma once

#include <tightrope/experiment/project/project.h>
#include <tightrope/inference/analysis.h>
#include <tightrope/inference/explore/broken_law.h>
#include <tightrope/inference/explore/score_gaps.h>
#include <tightrope/inference/questions/losses.h>
#include <tightrope/inference/questions/what_if.h>

namespace tightrope::ui {

/// The best assignment's score lies between these.
struct ScoreRange {
    double found = forbidden;
    double bound = -forbidden;
};

/// Where one answer's points go.
struct Losses {
    std::vector<FactorLoss> ranked;
    std::vector<double> byFactor;
    std::vector<int> brokenRules;
    double total = 0;
};

/// What the solvers have said so far about one version of a model.
struct Answer {
    std::shared_ptr<const FactorGraph> graph;
    std::shared_ptr<const Problem> problem;
    Analysis analysis;
    bool finished = false;
    bool tied = false;     ///< Whether a second best assignment is known.
    bool wasSaved = false; ///< Whether it was read from the project, and not solved just now.
    /// Each is null if there is no such answer.
    std::shared_ptr<const Losses> exactLosses;
    std::shared_ptr<const Losses> roundedLosses;
    std::shared_ptr<const Losses> relaxedLosses;
    ScoreGaps gaps = scoreGaps(*problem, analysis);
    /// The steps of the rounding at which it takes a forbidden entry.
    std::vector<int> forbiddenSteps = findForbiddenSteps();

    /// Each is empty if there is no such answer.
    std::span<const double> marginals() const;
    std::span<const int> rounded() const;
    std::span<const int> exact() const;
    bool exactIsProven() const;
    bool isInfeasible() const;
    /// Whether the best score is as well known as it is going to be.
    bool isConclusive() const { return finished || exactIsProven() || isInfeasible(); }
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

/// Ways to a first answer that is as good as the final one, but may be another of those that tie.
struct HeadStart {
    WarmStart* basis = nullptr; ///< For followDrag().
    const WhatIfStart* whatIf = nullptr;
    double seconds = 0; ///< After this long, the what-if is given up.
};

/// The answer that is saved with the model, if it is still good; otherwise a new one.
/// `onPartial` gets the answers so far.
SharedAnswer solveModel(const ProjectModel& model, const RunControl& control,
                        const std::function<void(SharedAnswer)>& onPartial = {},
                        const HeadStart& headStart = {});

} // namespace tightrope::ui
