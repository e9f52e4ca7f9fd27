#include <tightrope/inference/questions/conflict.h>

#include <tightrope/model/editing/rule_words.h>

#include <fmt/format.h>

#include <algorithm>

namespace tightrope {
namespace {

/// "a, b and c", or "a, b, c, d, e, f and 3 more".
std::string listInWords(std::vector<std::string> items, std::string_view conjunction = "and") {
    constexpr std::ptrdiff_t mostNamed = 6;
    if (const auto extra = std::ssize(items) - mostNamed; extra > 1) {
        items.resize(mostNamed);
        items.push_back(fmt::format("{} more", extra));
    }
    return items.size() == 1
               ? items[0]
               : fmt::format("{} {} {}", fmt::join(items.begin(), items.end() - 1, ", "),
                             conjunction, items.back());
}

/// A factor without a name of its own is known by its variables.
std::string conflictingFactorInWords(const FactorGraph& graph, int factor) {
    const std::string title = fmt::format("\"{}\"", factorTitle(graph, factor));
    return graph.hasFactorName(factor) || graph.scope(factor).empty()
               ? title
               : fmt::format("{} (on {})", title, namesInBrief(graph, graph.scope(factor)));
}

} // namespace

std::string observationInWords(const FactorGraph& graph, int variable) {
    std::vector<std::string> allowed;
    std::vector<std::string> ruledOut;
    for (int state = 0; state < graph.states(variable); ++state) {
        (graph.isAllowed(variable, state) ? allowed : ruledOut)
            .push_back(graph.stateName(variable, state));
    }
    const std::string name = graph.variableName(variable);
    return allowed.empty() ? name + " has no state left"
           : allowed.size() <= ruledOut.size() || ruledOut.empty()
               ? fmt::format("{} = {}", name, listInWords(allowed, "or"))
               : fmt::format("{} is not {}", name, listInWords(ruledOut, "or"));
}

std::string conflictInWords(const FactorGraph& graph, const Conflict& conflict) {
    std::vector<std::string> observations;
    for (const int variable : conflict.observedVariables()) {
        observations.push_back(fmt::format("\"{}\"", observationInWords(graph, variable)));
    }
    std::vector<std::string> factors;
    factors.reserve(conflict.factors.size());
    for (const int factor : conflict.factors) {
        factors.push_back(conflictingFactorInWords(graph, factor));
    }
    const std::string goal =
        conflict.needsScoreToBeat
            ? fmt::format("score more than the model's bound, {},", graph.scoreToBeat().value())
            : "";
    std::string words;
    if (observations.empty() && factors.empty()) {
        words = fmt::format("No assignment can {} whatever its states.", goal);
    } else if (observations.empty()) {
        words = goal.empty()
                    ? fmt::format("No assignment can keep {}{}.", listInWords(factors),
                                  factors.size() > 1 ? " together" : "")
                    : fmt::format("No assignment can {} under {}.", goal, listInWords(factors));
    } else {
        const std::string hold = observations.size() == 1   ? "hold"
                                 : observations.size() == 2 ? "both hold"
                                                            : "all hold";
        words = fmt::format("The observation{} {} cannot {}{}{}.",
                            observations.size() == 1 ? "" : "s", listInWords(observations), hold,
                            factors.empty() ? "" : " under " + listInWords(factors),
                            goal.empty() ? "" : " and still " + goal.substr(0, goal.size() - 1));
    }
    if (!conflict.isMinimal) {
        words += " The search was stopped, so some of these may not be needed.";
    } else if (observations.size() + factors.size() > 1) {
        words += " Without any one of these, the others can hold.";
    }
    return words;
}

} // namespace tightrope
