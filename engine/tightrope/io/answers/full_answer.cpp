#include <tightrope/io/answers/full_answer.h>

#include <tightrope/inference/time_shares.h>
#include <tightrope/io/answers/proof_report.h>
#include <tightrope/io/proof_files.h>

#include <fmt/format.h>

namespace tightrope {
namespace {

/// A stopped search reports the bound that its proof shows.
void squareWithProof(FullAnswer& answer) {
    const WrittenProof& proof = *answer.proof;
    std::optional<ExactResult>& exact = answer.analysis.exact;
    if (exact && exact->status == Status::Stopped && !proof.verdict.isInfeasible()) {
        if (!proof.isComplete) {
            answer.warnings.push_back(
                fmt::format("the search reached the bound {}, but the weaker one that the proof "
                            "reached is reported",
                            exact->upperBound));
        }
        exact->upperBound = proof.verdict.upperBound;
    } else if (!proof.isComplete) {
        answer.warnings.push_back("the proof falls short of the answer. It shows that " +
                                  verdictInWords(proof.verdict));
    }
}

} // namespace

FullAnswer answerInFull(const FactorGraph& graph, const AnalysisOptions& options,
                        const Questions& questions, const std::optional<std::string>& proofFile,
                        const RunControl& control) {
    const Problem problem = compile(graph);
    if (!proofFile && questions.count() == 0) {
        return {analyse(problem, options, control)};
    }
    WarmStart warm;
    FullAnswer answer{
        analyse(problem, options, shareOfTimeLeft(control, 0.5), {.relaxed = {.warm = &warm}})};
    if (proofFile) {
        answer.proof = writeProofFile(*proofFile, graph, problem, answer.analysis, warm,
                                      shareOfTimeLeft(control, questions.count() > 0 ? 0.5 : 1));
        squareWithProof(answer);
    }
    answer.findings = answerQuestions(graph, problem, answer.analysis, questions, control);
    if (questions.explain && !answer.findings.broken && !answer.findings.conflict) {
        answer.warnings.emplace_back("there is nothing to explain yet: the search was stopped "
                                     "before it found an assignment, or that there is none");
    }
    return answer;
}

Json fullAnswerJson(const FactorGraph& graph, const AnalysisOptions& options,
                    const FullAnswer& answer, Solutions solutions) {
    Json object = answerJson(graph, options, answer.analysis, answer.findings, solutions);
    if (const auto& proof = answer.proof) {
        object["proof"] = verdictJson(proof->verdict);
        object["proof"].update({{"bytes", proof->bytes}, {"seconds", proof->seconds}});
    }
    return object;
}

std::span<const StageTime> partsOfStage(const Analysis& analysis, std::string_view stage) {
    return stage == relaxationStage ? analysis.relaxed->stages
           : stage == exactStage    ? analysis.exact->stages
                                    : std::span<const StageTime>();
}

Json stagesJson(const Analysis& analysis) {
    Json list = Json::array();
    for (const auto& [stage, seconds] : analysis.stages) {
        Json parts = Json::array();
        for (const StageTime& part : partsOfStage(analysis, stage)) {
            parts.push_back({{"stage", part.stage}, {"seconds", part.seconds}});
        }
        list.push_back({{"stage", stage}, {"seconds", seconds}, {"parts", std::move(parts)}});
    }
    return list;
}

} // namespace tightrope
