#pragma once

#include <tightrope/inference/persistency/persistency.h>
#include <tightrope/inference/questions/conflict.h>
#include <tightrope/inference/questions/losses.h>
#include <tightrope/inference/questions/probabilities.h>
#include <tightrope/inference/questions/state_costs.h>

namespace tightrope {

/// What else to ask of a model once it is analysed.
struct Questions {
    bool persistency = false;
    bool explain = false; ///< Where the best assignment loses points, or why there is none.
    bool stateCosts = false;
    bool probabilities = false;
    std::uint64_t seed = 0;

    int count() const;
    /// Throws Error if one of them needs a side that the options leave out.
    void check(const AnalysisOptions& options) const;
};

/// Each is absent if it was not asked for, or does not apply.
struct Findings {
    std::optional<Persistency> persistency;
    std::vector<int> integralButWrong;
    std::optional<std::vector<FactorLoss>> broken;
    std::optional<Conflict> conflict;
    std::optional<StateCosts> stateCosts;
    std::optional<Probabilities> probabilities;
};

/// Each question gets a share of the time left. Persistency narrows the analysis's distance bounds.
Findings answerQuestions(const FactorGraph& graph, const Problem& problem, Analysis& analysis,
                         const Questions& questions, const RunControl& control = {});

} // namespace tightrope
