#include "app/cli/analysis_report.h"

#include <tightrope/io/answers/full_answer.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tightrope::cli {
namespace {

/// Ten digits, and more where an offset would leave too few of them after the point.
std::string formatScore(double score) {
    const double digitsBeforePoint = std::log10(std::max(1.0, std::abs(score)));
    return formatNumber(score, static_cast<int>(std::clamp(digitsBeforePoint + 7, 10.0, 16.0)));
}

Rows answerRows(const Analysis& analysis) {
    Rows rows{{"", "status", "score", "upper bound", "seconds", "by"}};
    const auto add = [&](const char* name, const auto& result) {
        rows.push_back({name, toString(result.status), formatScore(result.value),
                        formatScore(result.upperBound), fmt::format("{:.3f}", result.seconds),
                        result.solver});
    };
    if (analysis.untightenedValue) {
        rows.push_back({"untightened", "optimal", formatScore(*analysis.untightenedValue), ""});
    }
    if (analysis.relaxed) {
        add(analysis.clusters.empty() ? "relaxed" : "tightened", *analysis.relaxed);
    }
    if (analysis.exact) {
        add("exact", *analysis.exact);
    }
    if (const auto& rounded = analysis.rounded) {
        rows.push_back({"rounded", rounded->feasible() ? "allowed" : "forbidden",
                        formatScore(rounded->value), "", "", rounded->scheme});
    }
    return rows;
}

const char* inWords(StopReason reason) {
    switch (reason) {
    case StopReason::TimeLimit:
        return "ran out of time";
    case StopReason::Interrupted:
        return "was interrupted";
    case StopReason::WorkLimit:
        return "reached its limit of work";
    case StopReason::Numerical:
        break;
    }
    return "could not close its gap, because of rounding errors";
}

void printWhyStopped(std::string_view side, const auto& result) {
    if (result && result->stopReason) {
        fmt::print("{} {}.\n", side, inWords(*result->stopReason));
    }
}

std::string drawSummary(const RoundingResult& rounded) {
    std::vector<RoundingDraw> draws = rounded.draws;
    const std::string count = rounded.drawCount > std::ssize(draws)
                                  ? fmt::format("{}; the first {}", rounded.drawCount, draws.size())
                                  : std::to_string(draws.size());
    std::erase_if(draws, [](const RoundingDraw& draw) { return draw.value == forbidden; });
    std::ranges::sort(draws, {}, &RoundingDraw::value);
    if (draws.empty()) {
        return fmt::format("{}, all forbidden", count);
    }
    return fmt::format("{}, of which {} allowed: worst {}, median {}, best {}", count, draws.size(),
                       formatNumber(draws.front().value),
                       formatNumber(draws[draws.size() / 2].value),
                       formatNumber(draws.back().value));
}

Rows comparisonRows(const Analysis& analysis) {
    const RelaxedResult& relaxed = *analysis.relaxed;
    Rows rows{{},
              {"fractional variables",
               fmt::format("{} of {}{}", relaxed.fractionalVariables,
                           analysis.coordinates->variableCount(),
                           relaxed.status == Status::Optimal ? "" : " (of an unproven point)")}};
    if (!analysis.clusters.empty()) {
        rows.push_back({"clusters added", std::to_string(analysis.clusters.size())});
    }
    if (analysis.exact) {
        const char* const missing = analysis.exact->status == Status::Infeasible
                                        ? "none: no assignment is allowed"
                                        : "unproven";
        const auto proven = [&](std::optional<double> number) {
            return number ? formatNumber(number) : missing;
        };
        rows.push_back({"tight", analysis.tight ? (*analysis.tight ? "yes" : "no") : "unproven"});
        rows.push_back({"integrality gap", proven(analysis.integralityGap)});
        rows.push_back({"integrality distance", proven(analysis.integralityDistance)});
        if (const auto& bounds = analysis.distanceBounds) {
            rows.push_back({"its proven range",
                            formatNumber(bounds->lower) + " to " + formatNumber(bounds->upper)});
        }
        rows.push_back({"rounded to exact", proven(analysis.roundingDistance)});
    }
    if (analysis.roundingBound) {
        const auto marked = [](double bound) {
            return formatNumber(bound) + (bound >= 1 ? " (vacuous)" : "");
        };
        rows.push_back({"Lemma 2, for 'largest'",
                        fmt::format("at most {}; as published, {}", marked(*analysis.roundingBound),
                                    marked(*analysis.publishedRoundingBound))});
    }
    if (!analysis.rounded->draws.empty()) {
        rows.push_back({"draws", drawSummary(*analysis.rounded)});
    }
    return rows;
}

constexpr int mostVariablesShown = 20;

std::string marginalSummary(const FactorGraph& graph, int variable,
                            std::span<const double> distribution) {
    std::vector<std::string> parts;
    for (int state = 0; state < std::ssize(distribution); ++state) {
        if (distribution[state] > 0) {
            parts.push_back(
                fmt::format("{}: {:.3g}", graph.stateName(variable, state), distribution[state]));
        }
    }
    return fmt::format("{}", fmt::join(parts, ", "));
}

Rows variableRows(const FactorGraph& graph, const Analysis& analysis) {
    const bool hasExact = analysis.exact && analysis.exact->hasAssignment();
    const auto marginal = [&](int variable) {
        return analysis.coordinates->ofVariable(analysis.relaxed->marginals, variable);
    };
    std::vector<int> variables(graph.variableCount());
    std::iota(variables.begin(), variables.end(), 0);
    if (analysis.rounded && graph.variableCount() > mostVariablesShown) {
        std::ranges::stable_sort(variables, std::greater(),
                                 [&](int variable) { return fractionality(marginal(variable)); });
    }
    variables.resize(std::min(graph.variableCount(), mostVariablesShown));
    Rows rows{{}, {"variable"}};
    if (hasExact) {
        rows.back().emplace_back(analysis.exact->status == Status::Optimal ? "exact"
                                                                           : "best so far");
    }
    if (analysis.rounded) {
        rows.back().insert(rows.back().end(), {"rounded", "relaxed marginals"});
    }
    for (const int variable : variables) {
        rows.push_back({graph.variableName(variable)});
        if (hasExact) {
            rows.back().push_back(graph.stateName(variable, analysis.exact->assignment[variable]));
        }
        if (analysis.rounded) {
            rows.back().push_back(
                graph.stateName(variable, analysis.rounded->assignment[variable]));
            rows.back().push_back(marginalSummary(graph, variable, marginal(variable)));
        }
    }
    if (graph.variableCount() > mostVariablesShown) {
        rows.push_back({fmt::format("... and {} more; --json lists them all",
                                    graph.variableCount() - mostVariablesShown)});
    }
    return rows[1].size() > 1 ? rows : Rows();
}

Rows rankingRows(const FactorGraph& graph, const BestAssignments& best) {
    Rows rows{{}, {"rank", "score", "differs from the first in"}};
    for (const auto& [value, assignment] : best.assignments) {
        std::vector<std::string> changes;
        for (int variable = 0; variable < graph.variableCount(); ++variable) {
            if (assignment[variable] != best.assignments[0].assignment[variable]) {
                changes.push_back(graph.variableName(variable) + "=" +
                                  graph.stateName(variable, assignment[variable]));
            }
        }
        if (const auto extra = std::ssize(changes) - mostVariablesShown / 2; extra > 0) {
            changes.resize(mostVariablesShown / 2);
            changes.push_back(fmt::format("and {} more", extra));
        }
        rows.push_back({std::to_string(rows.size() - 1), formatScore(value),
                        fmt::format("{}", fmt::join(changes, " "))});
    }
    return rows;
}

} // namespace

void printStages(const Analysis& analysis) {
    Rows rows{{}, {"stage", "seconds"}};
    for (const auto& [stage, seconds] : analysis.stages) {
        rows.push_back({std::string(stage), fmt::format("{:.3f}", seconds)});
        for (const StageTime& part : partsOfStage(analysis, stage)) {
            rows.push_back({fmt::format("  {}", part.stage), fmt::format("{:.3f}", part.seconds)});
        }
    }
    printTable(rows);
}

void printAnalysis(const FactorGraph& graph, const Analysis& analysis) {
    fmt::print("{} variables, {} factors\n", graph.variableCount(), graph.factorCount());
    if (const auto bound = graph.scoreToBeat()) {
        fmt::print("Only assignments that score more than {} are allowed.\n", *bound);
    }
    fmt::print("\n");
    printTable(answerRows(analysis));
    printWhyStopped("The relaxation", analysis.relaxed);
    printWhyStopped("Exact search", analysis.exact);
    if (analysis.rounded) {
        printTable(comparisonRows(analysis));
    }
    printTable(variableRows(graph, analysis));
    if (analysis.best) {
        printTable(rankingRows(graph, *analysis.best));
        if (analysis.best->stopped) {
            fmt::print("The search was stopped before it could rank more.\n");
        }
    }
}

} // namespace tightrope::cli
