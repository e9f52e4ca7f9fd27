#pragma once

#include "app/cli/command.h"

#include <tightrope/inference/proving/prover.h>
#include <tightrope/inference/questions/findings.h>

namespace tightrope {
class OutputGuard;
}

namespace tightrope::cli {

/// The flags of `solve` that ask more than the answer: their work, and their part of the report.
class QuestionArguments {
public:
    void declare(Arguments& arguments);
    /// Refuses what cannot work, before any time is spent.
    void prepare(const AnalysisOptions& options, OutputGuard& guard) const;
    /// Analyses the model, and then does what was asked. Each part gets a share of the time limit.
    Analysis analyse(const FactorGraph& graph, const AnalysisOptions& options, Context& context);

    Json json(const FactorGraph& graph, const AnalysisOptions& options,
              const Analysis& analysis) const;
    void print(const FactorGraph& graph, const Analysis& analysis) const;

private:
    std::optional<std::string> proofFile_;
    Questions questions_;
    std::optional<WrittenProof> proof_;
    Findings findings_;
};

} // namespace tightrope::cli
