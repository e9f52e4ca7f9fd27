#pragma once

#include <tightrope/model/problem.h>

namespace tightrope {

/// An allowed assignment, with the model that it answers.
struct AnsweredModel {
    const FactorGraph& graph;
    const Problem& problem;
    std::span<const int> assignment;
};

/// What became of an answer. Variables and states are numbered as in the later model.
struct AnswerChange {
    double score = 0; ///< The later less the earlier; exactly 0 within the solvers' tolerance.
    /// The earlier answer, with -1 for a variable that is new or whose state has gone.
    Assignment before;
    std::vector<int> moved;
    /// More variables that differ, but could all go back without lowering the later score.
    std::vector<int> movedByTie;
};

/// If variables or states were added or removed in between, they are matched by name.
AnswerChange changeBetween(const AnsweredModel& earlier, const AnsweredModel& later);

} // namespace tightrope
