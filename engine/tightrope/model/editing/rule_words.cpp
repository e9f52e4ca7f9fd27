#include <tightrope/model/editing/rule_words.h>

#include <tightrope/core/words.h>
#include <tightrope/model/editing/rules.h>
#include <tightrope/model/editing/wide_edits.h>
#include <tightrope/model/score_range.h>
#include <tightrope/model/wide/rule_diagrams.h>

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace tightrope {

namespace {

std::string rangeInWords(std::int64_t least, std::int64_t most) {
    return least == most ? fmt::format("exactly {}", least)
           : least <= -SumRule::unbounded
               ? (most >= SumRule::unbounded ? "any number" : fmt::format("at most {}", most))
           : most >= SumRule::unbounded ? fmt::format("at least {}", least)
                                        : fmt::format("{} to {}", least, most);
}

bool isClause(const SumRule& sum) {
    return !sum.isNegated && sum.least == 1 && sum.most >= std::ssize(sum.weights) &&
           std::ranges::all_of(sum.weights, [](const auto& row) {
               return std::ranges::count(row, 0) + std::ranges::count(row, 1) == std::ssize(row);
           });
}

FactorMark markOfTable(const FactorGraph& graph, int factor) {
    constexpr int mostStates = 16;
    const auto scope = graph.scope(factor);
    const int states = scope.size() == 2 ? graph.states(scope[0]) : 0;
    if (states < 2 || states > mostStates || graph.states(scope[1]) != states) {
        return {};
    }
    std::array<double, 2> least{-forbidden, -forbidden};
    std::array<double, 2> most{forbidden, forbidden};
    for (int entry = 0; const double score : graph.scores(factor)) {
        const int equal = entry++ % (states + 1) == 0 ? 1 : 0;
        least[equal] = std::min(least[equal], score);
        most[equal] = std::max(most[equal], score);
    }
    return least[1] > most[0]   ? FactorMark{"="}
           : least[0] > most[1] ? FactorMark{"≠", true}
                                : FactorMark{};
}

} // namespace

std::string ruleInWords(const FactorGraph& graph, int factor) {
    const std::optional<RuleChoice> rule = ruleOf(graph, factor);
    if (!rule) {
        return {};
    }
    std::string words = rule->preset;
    const WideRule* wide = graph.isWide(factor) ? &graph.wideRule(factor) : nullptr;
    if (const auto* sum = std::get_if<SumRule>(wide); sum != nullptr && words == sumPreset) {
        words = isClause(*sum) ? "Clause"
                               : (sum->isNegated ? "Sum not " : "Sum ") +
                                     rangeInWords(rule->least, rule->most);
    } else if (words == countPreset) {
        words = rangeInWords(rule->least <= 0 && rule->most > 0 ? -SumRule::unbounded : rule->least,
                             rule->most);
        words[0] = isDigit(words[0]) || words[0] == '-' ? words[0]
                                                        : static_cast<char>(words[0] - 'a' + 'A');
    } else if (const auto* parity = std::get_if<ParityRule>(wide);
               parity != nullptr && parity->isOdd) {
        words = "Odd parity";
    }
    return !rule->state
               ? words
               : words + (parseInteger(*rule->state) ? " in state " : " on ") + *rule->state;
}

std::string factorTitle(const FactorGraph& graph, int factor) {
    std::string words = graph.hasFactorName(factor) ? std::string() : ruleInWords(graph, factor);
    return words.empty() ? graph.factorName(factor) : words;
}

std::string namesInBrief(const FactorGraph& graph, std::span<const int> variables) {
    constexpr std::size_t mostNamed = 12;
    std::string names;
    for (const int variable : variables.first(std::min(variables.size(), mostNamed))) {
        names += (names.empty() ? "" : ", ") + graph.variableName(variable);
    }
    return variables.size() > mostNamed
               ? fmt::format("{} and {} more", names, variables.size() - mostNamed)
               : names;
}

FactorMark markOf(const FactorGraph& graph, int factor) {
    const auto noted = graph.rules().find(factor);
    if (noted == graph.rules().end() && !graph.isWide(factor)) {
        return markOfTable(graph, factor);
    }
    const RuleChoice rule = *ruleOf(graph, factor);
    const FactorPreset* preset = presetNamed(rule.preset);
    const std::string_view symbol = preset != nullptr && rule.strength > 0 ? preset->symbol : "";
    return {symbol, symbol == "≠", symbol != "≠" && symbol != "=" && symbol != "≈"};
}

double spreadOf(const FactorGraph& graph, int factor) {
    if (!graph.isWide(factor)) {
        const auto [least, most] = std::ranges::minmax(graph.scores(factor));
        return least == forbidden ? hardCost : most - least;
    }
    if (const double* cost = costOf(graph.wideRule(factor))) {
        return *cost;
    }
    double spread = 0;
    for (const ScoredDiagram& diagram : graph.wideFactor(factor).diagrams) {
        const auto [least, most] = allowedRange(diagram.scores);
        spread += most - least;
    }
    return spread > 0 ? spread : hardCost;
}

} // namespace tightrope
