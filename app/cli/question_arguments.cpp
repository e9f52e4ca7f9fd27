#include "app/cli/question_arguments.h"

#include "app/cli/findings_report.h"
#include "app/cli/proof_report.h"

#include <tightrope/experiment/project/output_guard.h>
#include <tightrope/inference/time_shares.h>
#include <tightrope/io/answers/answer_json.h>
#include <tightrope/io/proof_files.h>

#include <fmt/format.h>

namespace tightrope::cli {

void QuestionArguments::declare(Arguments& arguments) {
    arguments.add("--proof", proofFile_, "FILE",
                  "Write a proof of the exact bound for 'tightrope check'; with --only relaxed, of "
                  "the relaxation's");
    arguments.addFlag("--persistency", questions_.persistency,
                      "Also find, for each variable, the states that some best assignment takes");
    arguments.addFlag("--explain", questions_.explain,
                      "Also list the factors that lose points, or else a conflict that allows no "
                      "assignment");
    arguments.addFlag("--state-costs", questions_.stateCosts,
                      "Also find what insisting on each state would cost");
    arguments.addFlag("--probabilities", questions_.probabilities,
                      "Also find each state's probability, and ln Z");
}

void QuestionArguments::prepare(const AnalysisOptions& options, OutputGuard& guard) const {
    questions_.check(options);
    if (proofFile_) {
        guard.writes(*proofFile_);
        checkProofFileName(*proofFile_);
    }
}

Analysis QuestionArguments::analyse(const FactorGraph& graph, const AnalysisOptions& options,
                                    Context& context) {
    const Problem problem = compile(graph);
    const RunControl& control = context.control;
    if (!proofFile_ && questions_.count() == 0) {
        return tightrope::analyse(problem, options, control);
    }
    WarmStart warm;
    Analysis analysis = tightrope::analyse(problem, options, shareOfTimeLeft(control, 0.5),
                                           {.relaxed = {.warm = &warm}});
    if (proofFile_) {
        proof_ = writeProofFile(*proofFile_, graph, problem, analysis, warm,
                                shareOfTimeLeft(control, questions_.count() > 0 ? 0.5 : 1));
        if (analysis.exact && analysis.exact->status == Status::Stopped &&
            !proof_->verdict.isInfeasible()) {
            if (!proof_->isComplete) {
                context.warn(fmt::format("the search reached the bound {}, but the weaker one that "
                                         "the proof reached is reported",
                                         analysis.exact->upperBound));
            }
            analysis.exact->upperBound = proof_->verdict.upperBound;
        } else if (!proof_->isComplete) {
            context.warn("the proof falls short of the answer. It shows that " +
                         verdictInWords(proof_->verdict));
        }
    }
    questions_.seed = options.rounding.seed;
    findings_ = answerQuestions(graph, problem, analysis, questions_, control);
    if (questions_.explain && !findings_.broken && !findings_.conflict) {
        context.warn("there is nothing to explain yet: the search was stopped before it found an "
                     "assignment, or that there is none");
    }
    return analysis;
}

Json QuestionArguments::json(const FactorGraph& graph, const AnalysisOptions& options,
                             const Analysis& analysis) const {
    Json object = answerJson(graph, options, analysis, findings_);
    if (proof_) {
        object["proof"] = verdictJson(proof_->verdict);
        object["proof"].update({{"bytes", proof_->bytes}, {"seconds", proof_->seconds}});
    }
    return object;
}

void QuestionArguments::print(const FactorGraph& graph, const Analysis& analysis) const {
    printFindings(graph, analysis, findings_);
    if (proof_) {
        printTable({{},
                    {fmt::format("The proof in {} shows that {}.", *proofFile_,
                                 verdictInWords(proof_->verdict))}});
    }
}

} // namespace tightrope::cli
