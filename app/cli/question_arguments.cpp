#include "app/cli/question_arguments.h"

#include "app/cli/findings_report.h"

#include <tightrope/experiment/project/output_guard.h>
#include <tightrope/io/answers/proof_report.h>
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

FullAnswer QuestionArguments::answer(const FactorGraph& graph, const AnalysisOptions& options,
                                     Context& context) {
    questions_.seed = options.rounding.seed;
    FullAnswer found = answerInFull(graph, options, questions_, proofFile_, context.control);
    context.warn(found.warnings);
    return found;
}

void QuestionArguments::print(const FactorGraph& graph, const FullAnswer& found) const {
    printFindings(graph, found.analysis, found.findings);
    if (found.proof) {
        printTable({{},
                    {fmt::format("The proof in {} shows that {}.", *proofFile_,
                                 verdictInWords(found.proof->verdict))}});
    }
}

} // namespace tightrope::cli
