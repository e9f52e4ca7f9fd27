#include "app/cli/findings_report.h"

#include "app/cli/output.h"

#include <tightrope/core/words.h>
#include <tightrope/model/editing/rule_words.h>

#include <fmt/format.h>

#include <algorithm>

namespace tightrope::cli {
namespace {

constexpr int mostListed = 20;

/// A heading, and the first few of `count` rows.
void printListed(const std::string& heading, std::ptrdiff_t count, const auto& rowAt) {
    Rows rows{{}, {heading}};
    for (int index = 0; index < std::min<std::ptrdiff_t>(count, mostListed); ++index) {
        rows.push_back(rowAt(index));
        rows.back()[0].insert(0, "  ");
    }
    if (count > mostListed) {
        rows.push_back({fmt::format("  and {} more, which --json lists", count - mostListed)});
    }
    printTable(std::move(rows));
}

void printPersistency(const FactorGraph& graph, const Persistency& persistency,
                      std::span<const int> misledVariables) {
    const auto isMisled = [&](int variable) {
        return std::ranges::binary_search(misledVariables, variable);
    };
    std::vector<int> listed;
    for (int variable = 0; variable < graph.variableCount(); ++variable) {
        if (persistency.trustIn(variable) != Trust::Settled || isMisled(variable)) {
            listed.push_back(variable);
        }
    }
    const std::string heading =
        fmt::format("Settled: {} of {}. Tied: {}. Open: {}.", persistency.count(Trust::Settled),
                    counted(graph.variableCount(), "variable"), persistency.count(Trust::Tied),
                    persistency.count(Trust::Open));
    printListed(heading, std::ssize(listed), [&](int index) {
        const int variable = listed[index];
        std::vector<std::string> states;
        for (const int state : persistency.possibleStates[variable]) {
            states.push_back(graph.stateName(variable, state));
        }
        return std::vector<std::string>{
            graph.variableName(variable), toString(persistency.trustIn(variable)),
            fmt::format("{}{}", fmt::join(states, ", "),
                        isMisled(variable) ? " (the relaxation is integral here, and wrong)" : "")};
    });
}

/// One row for each variable, with `cell(entry)` after the name of each state.
void printByState(const std::string& heading, const FactorGraph& graph,
                  const Coordinates& coordinates, const auto& cell) {
    printListed(heading, graph.variableCount(), [&](int variable) {
        std::vector<std::string> cells;
        cells.reserve(graph.states(variable));
        for (int state = 0; state < graph.states(variable); ++state) {
            cells.push_back(graph.stateName(variable, state) + ": " +
                            cell(coordinates.variableOffset(variable) + state));
        }
        return std::vector{graph.variableName(variable), fmt::format("{}", fmt::join(cells, ", "))};
    });
}

std::string bestInWords(const Analysis& analysis) {
    return analysis.exact->status == Status::Optimal ? "the best assignment"
                                                     : "the best assignment found";
}

void printLosses(const FactorGraph& graph, const Analysis& analysis,
                 std::span<const FactorLoss> losses) {
    const std::string heading =
        losses.empty()
            ? fmt::format("Under {}, every factor has its best score.", bestInWords(analysis))
            : fmt::format("Where {} loses points:", bestInWords(analysis));
    printListed(heading, std::ssize(losses), [&](int index) {
        const auto [factor, loses] = losses[index];
        return std::vector{formatNumber(loses), factorTitle(graph, factor),
                           namesInBrief(graph, graph.scope(factor))};
    });
}

std::string costInWords(const StateCost& cost) {
    return cost.isImpossible() ? "impossible"
           : cost.isProven()   ? formatNumber(cost.least, 4)
           : cost.most != hardCost
               ? formatNumber(cost.least, 4) + " to " + formatNumber(cost.most, 4)
           : cost.least > 0 ? formatNumber(cost.least, 4) + " or more"
                            : "unknown";
}

void printProbabilities(const FactorGraph& graph, const Analysis& analysis,
                        const Probabilities& found) {
    if (found.logZ == forbidden) {
        printTable({{},
                    {found.status == ProbabilityStatus::Infeasible
                         ? "There are no probabilities, since no assignment is allowed."
                         : "The work on probabilities was stopped before it had any."}});
        return;
    }
    const bool isExact = found.status == ProbabilityStatus::Exact;
    printByState(isExact ? "Exact probabilities:" : "Estimated probabilities:", graph,
                 *analysis.coordinates,
                 [&](int entry) { return formatNumber(found.marginals[entry], isExact ? 4 : 2); });
    const std::string mark = isExact ? "" : " (estimated)";
    Rows rows{{},
              {"ln Z", formatNumber(found.logZ, isExact ? 10 : 6) +
                           (found.draws > 0 ? " ± " + formatNumber(found.margin, 2) : "") + mark}};
    if (found.logChanceOfEvidence) {
        rows.push_back(
            {"chance of the evidence", chanceInDigits(*found.logChanceOfEvidence) + mark});
    }
    if (found.logChanceOfBest) {
        rows.push_back(
            {"chance of " + bestInWords(analysis), chanceInDigits(*found.logChanceOfBest) + mark});
    }
    if (!isExact) {
        rows.push_back({whyEstimated(found)});
    }
    printTable(std::move(rows));
}

} // namespace

void printFindings(const FactorGraph& graph, const Analysis& analysis, const Findings& findings) {
    if (findings.persistency && findings.persistency->status != Status::Infeasible) {
        printPersistency(graph, *findings.persistency, findings.integralButWrong);
    }
    if (findings.broken) {
        printLosses(graph, analysis, *findings.broken);
    }
    if (findings.conflict) {
        printTable({{}, {conflictInWords(graph, *findings.conflict)}});
    }
    if (findings.stateCosts) {
        printByState("What insisting on each state costs:", graph, *analysis.coordinates,
                     [&](int entry) { return costInWords((*findings.stateCosts)[entry]); });
    }
    if (findings.probabilities) {
        printProbabilities(graph, analysis, *findings.probabilities);
    }
}

} // namespace tightrope::cli
