#include <tightrope/structured/costs.h>

#include <tightrope/core/error.h>
#include <tightrope/core/words.h>
#include <tightrope/structured/graph_set.h>

#include <fmt/format.h>

#include <charconv>
#include <numeric>

namespace tightrope {
namespace {

std::string escapedCostName(std::string_view name) {
    std::string text;
    for (const char letter : name) {
        const auto byte = static_cast<unsigned char>(letter);
        const bool plain = byte > ' ' && byte != 0x7f &&
                           std::string_view("%>:;,*").find(letter) == std::string_view::npos;
        text += plain ? std::string(1, letter) : fmt::format("%{:02X}", byte);
    }
    return name.empty() ? "*" : text;
}

std::optional<std::string> unescapedCostName(std::string_view text) {
    std::string name;
    for (std::size_t at = 0; at < text.size() && text != "*"; ++at) {
        auto byte = static_cast<unsigned char>(text[at]);
        if (byte == '%') {
            const char* digits = text.data() + at + 1;
            if (at + 3 > text.size() ||
                std::from_chars(digits, digits + 2, byte, 16).ptr != digits + 2) {
                return std::nullopt;
            }
            at += 2;
        }
        name += static_cast<char>(byte);
    }
    return text.empty() ? std::nullopt : std::optional(name);
}

std::vector<int> statesNamed(std::string_view name, const LabelScheme::Variable& variable) {
    const std::size_t length = variable.name.size();
    const bool qualified =
        length > 0 && name.starts_with(variable.name) && name.substr(length).starts_with('=');
    std::vector<int> states;
    for (int state = 0; state < std::ssize(variable.states); ++state) {
        const std::string& own = variable.states[state].name;
        if (name.empty() || name == own || (qualified && name.substr(length + 1) == own)) {
            states.push_back(state);
        }
    }
    return states;
}

[[noreturn]] void refuseCostRule(const CostRule& rule, const LabelScheme& scheme) {
    const auto isKnown = [&](const std::string& name) {
        return std::ranges::any_of(scheme.variables, [&](const LabelScheme::Variable& variable) {
            return !statesNamed(name, variable).empty();
        });
    };
    if (isKnown(rule.truth) && isKnown(rule.answer)) {
        throw Error(fmt::format("costs: {} and {} are values of different labels",
                                inQuotes(rule.truth), inQuotes(rule.answer)));
    }
    const LabelScheme::Variable& first = scheme.variables.front();
    const std::string& state = first.states.back().name;
    throw Error(fmt::format("costs: the data has no {}; write a name like {}{}",
                            inQuotes(isKnown(rule.truth) ? rule.answer : rule.truth),
                            inQuotes(state),
                            first.name.empty() ? "" : " or " + inQuotes(first.name + '=' + state)));
}

} // namespace

std::optional<CostChoice> parseCosts(std::string_view text) {
    CostChoice choice{.balanced = text == "balanced"};
    if (choice.balanced || text == "uniform") {
        return choice;
    }
    for (std::string_view piece : split(text, ';')) {
        const auto truth = unescapedCostName(trimmed(takeUntil(piece, '>')));
        const auto answer = unescapedCostName(trimmed(takeUntil(piece, ':')));
        const auto cost = parseFinite<double>(trimmed(piece));
        if (!truth || !answer || !cost || *cost < 0 || *cost > CostRule::mostCost ||
            (truth == answer && !truth->empty() && *cost != 0) ||
            std::ssize(choice.rules) == CostRule::mostRules) {
            return std::nullopt;
        }
        choice.rules.push_back({*truth, *answer, *cost});
    }
    return choice.rules.empty() ? std::nullopt : std::optional(choice);
}

std::string costsText(std::span<const CostRule> rules) {
    std::string text;
    for (const CostRule& rule : rules) {
        text += fmt::format("{}{}>{}:{}", text.empty() ? "" : ";", escapedCostName(rule.truth),
                            escapedCostName(rule.answer), rule.cost);
    }
    return rules.empty() ? "uniform" : text;
}

Costs::Costs(std::span<const CostRule> rules, const LabelScheme& scheme) {
    for (const LabelScheme::Variable& variable : scheme.variables) {
        rows_.emplace_back(variable.states.size());
    }
    std::vector<CostRule> ranked(rules.begin(), rules.end());
    std::ranges::stable_sort(ranked, {}, [](const CostRule& rule) {
        return (rule.truth.empty() ? 0 : 1) + (rule.answer.empty() ? 0 : 1);
    });
    for (const CostRule& rule : ranked) {
        bool applied = false;
        for (std::size_t variable = 0; variable < rows_.size(); ++variable) {
            const std::vector<int> answers = statesNamed(rule.answer, scheme.variables[variable]);
            for (const int truth : statesNamed(rule.truth, scheme.variables[variable])) {
                Row& row = rows_[variable][truth];
                if (rule.answer.empty()) {
                    row = {rule.cost, {}};
                } else if (!answers.empty() && answers.front() != truth) {
                    std::erase_if(row.exceptions, [&](const auto& earlier) {
                        return earlier.first == answers.front();
                    });
                    row.exceptions.emplace_back(answers.front(), rule.cost);
                }
                applied = applied || !answers.empty();
            }
        }
        if (!applied) {
            refuseCostRule(rule, scheme);
        }
    }
}

Costs Costs::balanced(const GraphSet& train, std::span<const double> exampleWeights,
                      const LabelScheme& scheme) {
    Costs costs({}, scheme);
    std::vector<std::vector<double>> counts;
    counts.reserve(costs.rows_.size());
    for (const std::vector<Row>& rows : costs.rows_) {
        counts.emplace_back(rows.size());
    }
    for (int example = 0; example < train.size(); ++example) {
        const Assignment& labels = train.labels(example);
        for (std::size_t variable = 0; variable < labels.size(); ++variable) {
            if (labels[variable] >= 0) {
                counts[std::min(variable, counts.size() - 1)][labels[variable]] +=
                    exampleWeights[example];
            }
        }
    }
    for (std::size_t variable = 0; variable < counts.size(); ++variable) {
        const std::vector<double>& seen = counts[variable];
        const double even = std::accumulate(seen.begin(), seen.end(), 0.0) /
                            static_cast<double>(std::ssize(seen) - std::ranges::count(seen, 0.0));
        for (std::size_t state = 0; state < seen.size(); ++state) {
            costs.rows_[variable][state].usual = seen[state] > 0 ? even / seen[state] : 1;
        }
    }
    return costs;
}

double Costs::of(int variable, int truth, int state) const {
    if (state == truth) {
        return 0;
    }
    const Row& row = rowOf(variable, truth);
    for (const auto& [answer, cost] : row.exceptions) {
        if (answer == state) {
            return cost;
        }
    }
    return row.usual;
}

double Costs::most(int variable, int truth) const {
    const Row& row = rowOf(variable, truth);
    double most = 0;
    for (const auto& [answer, cost] : row.exceptions) {
        most = std::max(most, cost);
    }
    const auto states = std::ssize(rows_[std::min<std::size_t>(variable, rows_.size() - 1)]);
    return std::ssize(row.exceptions) + 1 < states ? std::max(most, row.usual) : most;
}

} // namespace tightrope
