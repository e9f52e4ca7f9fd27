#pragma once

#include "app/cli/command.h"

#include <tightrope/io/answers/full_answer.h>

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
    FullAnswer answer(const FactorGraph& graph, const AnalysisOptions& options, Context& context);
    void print(const FactorGraph& graph, const FullAnswer& found) const;

private:
    std::optional<std::string> proofFile_;
    Questions questions_;
};

} // namespace tightrope::cli
