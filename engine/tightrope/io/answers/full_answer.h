#pragma once

#include <tightrope/inference/proving/prover.h>
#include <tightrope/io/answers/answer_json.h>

namespace tightrope {

/// All that `tightrope solve` finds.
struct FullAnswer {
    Analysis analysis;
    Findings findings;
    std::optional<WrittenProof> proof;
    std::vector<std::string> warnings;
};

/// Analyses the model, writes a proof if a file is named, and answers the questions. Each part gets
/// a share of the time limit.
FullAnswer answerInFull(const FactorGraph& graph, const AnalysisOptions& options,
                        const Questions& questions, const std::optional<std::string>& proofFile,
                        const RunControl& control = {});

/// answerJson(), and the proof's verdict.
Json fullAnswerJson(const FactorGraph& graph, const AnalysisOptions& options,
                    const FullAnswer& answer, Solutions solutions = Solutions::Included);

/// The stages within one of the analysis.
std::span<const StageTime> partsOfStage(const Analysis& analysis, std::string_view stage);
/// Where the time went.
Json stagesJson(const Analysis& analysis);

} // namespace tightrope
