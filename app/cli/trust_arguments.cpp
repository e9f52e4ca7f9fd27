#include "app/cli/trust_arguments.h"

#include "app/cli/proof_report.h"

#include <tightrope/core/error.h>
#include <tightrope/core/words.h>
#include <tightrope/experiment/project/output_guard.h>
#include <tightrope/inference/time_shares.h>
#include <tightrope/io/proof_files.h>

#include <fmt/format.h>

namespace tightrope::cli {

void TrustArguments::declare(Arguments& arguments) {
    arguments.add("--proof", proofFile_, "FILE",
                  "Write a proof of the exact bound for 'tightrope check'; with --only relaxed, of "
                  "the relaxation's");
    arguments.addFlag("--persistency", wantsPersistency_,
                      "Also find, for each variable, the states that some best assignment takes");
}

void TrustArguments::prepare(const AnalysisOptions& options, OutputGuard& guard) const {
    if (wantsPersistency_ && !options.solveExactly) {
        throw Error("--persistency needs exact search, which --only relaxed leaves out");
    }
    if (proofFile_) {
        guard.writes(*proofFile_);
        checkProofFileName(*proofFile_);
    }
}

Analysis TrustArguments::analyse(const FactorGraph& graph, const AnalysisOptions& options,
                                 Context& context) {
    const Problem problem = compile(graph);
    const RunControl& control = context.control;
    if (!proofFile_ && !wantsPersistency_) {
        return tightrope::analyse(problem, options, control);
    }
    WarmStart warm;
    Analysis analysis = tightrope::analyse(problem, options, shareOfTimeLeft(control, 0.5),
                                           {.relaxed = {.warm = &warm}});
    if (proofFile_) {
        proof_ = writeProofFile(*proofFile_, graph, problem, analysis, warm,
                                shareOfTimeLeft(control, wantsPersistency_ ? 0.5 : 1));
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
    if (wantsPersistency_) {
        persistency_ = findPersistency(problem, analysis, control);
        analysis.distanceBounds = narrowedDistance(*persistency_, analysis);
        misledVariables_ = integralButWrong(*persistency_, analysis);
    }
    return analysis;
}

void TrustArguments::addTo(Json& object) const {
    if (proof_) {
        object["proof"] = verdictJson(proof_->verdict);
        object["proof"].update({{"bytes", proof_->bytes}, {"seconds", proof_->seconds}});
    }
    if (persistency_) {
        object["persistency"] = {{"status", toString(persistency_->status)},
                                 {"possible_states", persistency_->possibleStates},
                                 {"settled_variables", persistency_->count(Trust::Settled)},
                                 {"tied_variables", persistency_->count(Trust::Tied)},
                                 {"open_variables", persistency_->count(Trust::Open)},
                                 {"integral_but_wrong", misledVariables_},
                                 {"seconds", persistency_->seconds}};
    }
}

void TrustArguments::print(const FactorGraph& graph) const {
    if (persistency_ && persistency_->status != Status::Infeasible) {
        printPersistency(graph);
    }
    if (proof_) {
        printTable({{},
                    {fmt::format("The proof in {} shows that {}.", *proofFile_,
                                 verdictInWords(proof_->verdict))}});
    }
}

void TrustArguments::printPersistency(const FactorGraph& graph) const {
    Rows rows{
        {},
        {fmt::format("Settled: {} of {}. Tied: {}. Open: {}.", persistency_->count(Trust::Settled),
                     counted(graph.variableCount(), "variable"), persistency_->count(Trust::Tied),
                     persistency_->count(Trust::Open))}};
    constexpr int mostListed = 20;
    int listed = 0;
    for (int variable = 0; variable < graph.variableCount(); ++variable) {
        const Trust trust = persistency_->trustIn(variable);
        const bool isMisled = std::ranges::binary_search(misledVariables_, variable);
        if ((trust == Trust::Settled && !isMisled) || ++listed > mostListed) {
            continue;
        }
        std::vector<std::string> states;
        for (const int state : persistency_->possibleStates[variable]) {
            states.push_back(graph.stateName(variable, state));
        }
        rows.push_back(
            {"  " + graph.variableName(variable), toString(trust),
             fmt::format("{}{}", fmt::join(states, ", "),
                         isMisled ? " (the relaxation is integral here, and wrong)" : "")});
    }
    if (listed > mostListed) {
        rows.push_back({fmt::format("  and {} more, which --json lists", listed - mostListed)});
    }
    printTable(std::move(rows));
}

} // namespace tightrope::cli
