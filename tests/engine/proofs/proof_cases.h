#pragma once

#include "tests/engine/inference/solver_checks.h"
#include "tests/support/scratch.h"
#include "tests/support/wide_models.h"

#include <tightrope/inference/proving/prover.h>

#include <fstream>
#include <sstream>

namespace tightrope::test {

/// By turns a model of tables and one with wide factors, each small enough to enumerate.
inline FactorGraph smallModel(int seed) {
    return seed % 2 == 0 ? awkwardModel(seed / 2) : wideModel(seed / 2);
}

inline double optimumOf(const FactorGraph& graph) {
    const std::vector<double> scores = allScores(graph);
    return scores.empty() ? forbidden : scores[0];
}

struct Proved {
    Analysis analysis;
    WrittenProof written;
    std::string text;
};

inline Proved proved(const FactorGraph& graph, const AnalysisOptions& options,
                     const RunControl& control = {}) {
    static const Scratch scratch;
    const Problem problem = compile(graph);
    WarmStart warm;
    Proved result{analyse(problem, options, {.threads = 1}, {.relaxed = {.warm = &warm}})};
    result.written =
        writeProof(graph, problem, result.analysis, warm, scratch.path("proof"), control);
    result.text = (std::ostringstream() << std::ifstream(scratch.path("proof")).rdbuf()).str();
    return result;
}

inline ProofVerdict checkText(const FactorGraph& graph, const std::string& text) {
    std::istringstream stream(text);
    return checkProof(graph, stream, "proof");
}

} // namespace tightrope::test
