#pragma once

#include "app/cli/command.h"

#include <tightrope/inference/persistency/persistency.h>
#include <tightrope/inference/proving/prover.h>

namespace tightrope {
class OutputGuard;
}

namespace tightrope::cli {

/// `solve --proof` and `solve --persistency`: the work that they add, and its part of the report.
class TrustArguments {
public:
    void declare(Arguments& arguments);
    /// Refuses what cannot work, before any time is spent.
    void prepare(const AnalysisOptions& options, OutputGuard& guard) const;
    /// Analyses the model, and then does what was asked. Each part gets a share of the time limit.
    Analysis analyse(const FactorGraph& graph, const AnalysisOptions& options, Context& context);

    void addTo(Json& object) const;
    void print(const FactorGraph& graph) const;

private:
    void printPersistency(const FactorGraph& graph) const;

    std::optional<std::string> proofFile_;
    bool wantsPersistency_ = false;
    std::optional<WrittenProof> proof_;
    std::optional<Persistency> persistency_;
    std::vector<int> misledVariables_;
};

} // namespace tightrope::cli
