#include <tightrope/inference/explore/formulas.h>

#include <tightrope/core/error.h>
#include <tightrope/model/editing/rule_words.h>
#include <tightrope/model/editing/rules.h>
#include <tightrope/model/problem.h>

#include <fmt/format.h>

#include <cmath>

namespace tightrope {

namespace {

/// Appends "+ 2 x" or "− x", and nothing for a weight of 0.
void addTerm(std::string& sum, double weight, const std::string& unknown) {
    if (weight != 0) {
        sum += weight < 0 ? (sum.empty() ? "−" : " − ") : (sum.empty() ? "" : " + ");
        sum += std::abs(weight) == 1 && !unknown.empty()
                   ? ""
                   : fmt::format("{:.15g}{}", std::abs(weight), unknown.empty() ? "" : " ");
        sum += unknown;
    }
}

class FormulaWriter {
public:
    explicit FormulaWriter(const FactorGraph& graph)
        : graph_(graph), problem_(compile(graph, Sharing::Never)),
          coordinates_(*problem_.coordinates) {}

    std::vector<FormulaGroup> write(std::span<const Cluster> clusters) && {
        addScore(problem_.constant, "");
        for (int variable = 0; variable < graph_.variableCount(); ++variable) {
            writeVariable(variable);
        }
        for (int scope = 0; scope < coordinates_.scopeCount(); ++scope) {
            writeScope(scope);
        }
        for (int factor = 0; factor < graph_.factorCount(); ++factor) {
            if (graph_.isWide(factor) && !graph_.isSwitchedOff(factor)) {
                writeRule(factor);
            }
        }
        FormulaGroup tightening{"Tightening"};
        for (const Cluster& cluster : clusters) {
            tightening.lines.push_back(
                fmt::format("the marginals {} {} come from one joint distribution",
                            cluster.kind == Cluster::Kind::Cycle ? "round the cycle" : "over",
                            namesInBrief(graph_, cluster.variables)));
        }
        std::vector<FormulaGroup> groups{
            {"Maximise, over marginals μ ≥ 0", {objective_.empty() ? "0" : objective_}},
            sums_,
            agreements_,
            zeros_,
            rules_,
            tightening};
        std::erase_if(groups, [](const FormulaGroup& group) { return group.lines.empty(); });
        return groups;
    }

private:
    std::string stateOf(int variable, int state) const {
        return graph_.variableName(variable) + '=' + graph_.stateName(variable, state);
    }

    std::string marginalOf(int variable, int state) const {
        return "μ(" + stateOf(variable, state) + ')';
    }

    void addScore(double score, const std::string& unknown) {
        if (score == forbidden) {
            zeros_.lines.push_back((unknown.empty() ? "1" : unknown) + " = 0");
        } else {
            // Six digits are enough to read, but must not hide what an offset leaves.
            addTerm(objective_, std::abs(score) < 1e-3 ? score : std::round(score * 1e6) / 1e6,
                    unknown);
        }
    }

    void writeVariable(int variable) {
        std::string sum;
        for (int state = 0;
             const double score : coordinates_.ofVariable(problem_.scores, variable)) {
            addScore(score, marginalOf(variable, state));
            addTerm(sum, 1, marginalOf(variable, state++));
        }
        sums_.lines.push_back(sum + " = 1");
    }

    void writeScope(int index) {
        const auto scope = coordinates_.scope(index);
        std::map<std::pair<int, int>, std::string> sums;
        std::vector<int> states(scope.size());
        for (const double score : coordinates_.ofScope(problem_.scores, index)) {
            std::string unknown = "μ(";
            for (std::size_t at = 0; at < scope.size(); ++at) {
                unknown += stateOf(scope[at], states[at]) + (at + 1 < scope.size() ? ", " : ")");
            }
            addScore(score, unknown);
            for (std::size_t at = 0; at < scope.size(); ++at) {
                addTerm(sums[{scope[at], states[at]}], 1, unknown);
            }
            for (auto at = std::ssize(scope) - 1;
                 at >= 0 && ++states[at] == graph_.states(scope[at]); --at) {
                states[at] = 0;
            }
        }
        for (const auto& [state, sum] : sums) {
            agreements_.lines.push_back(sum + " = " + marginalOf(state.first, state.second));
        }
    }

    void writeRule(int factor) {
        const auto scope = graph_.scope(factor);
        const std::string title = factorTitle(graph_, factor);
        const RuleChoice rule = *ruleOf(graph_, factor);
        std::string line = title + ", over " + namesInBrief(graph_, scope);
        const auto* sum = std::get_if<SumRule>(&graph_.wideRule(factor));
        if (rule.strength != hardCost && scope.size() > 1) {
            addTerm(objective_, 1, "score(" + line + ')');
        } else if (sum != nullptr && !sum->isNegated && sum->cost == hardCost) {
            std::string total;
            for (std::size_t at = 0; at < scope.size(); ++at) {
                for (int state = 0; const std::int64_t weight : sum->weights[at]) {
                    addTerm(total, static_cast<double>(weight), marginalOf(scope[at], state++));
                }
            }
            line = fmt::format(
                "{}, and so {}{}{}", title,
                sum->least > -SumRule::unbounded ? fmt::format("{} ≤ ", sum->least) : "",
                total.empty() ? "0" : total,
                sum->most < SumRule::unbounded ? fmt::format(" ≤ {}", sum->most) : "");
        }
        rules_.lines.push_back(line);
    }

    const FactorGraph& graph_;
    Problem problem_;
    const Coordinates& coordinates_;
    std::string objective_;
    FormulaGroup sums_{"Each variable's marginals add up to 1"};
    FormulaGroup agreements_{"Each table's marginals agree with its variables'"};
    FormulaGroup zeros_{"What is forbidden has no weight"};
    FormulaGroup rules_{"Each rule's variables are a mixture of what it allows, and it scores as "
                        "the best such mixture"};
};

} // namespace

std::vector<FormulaGroup> relaxationAsFormulas(const FactorGraph& graph,
                                               std::span<const Cluster> clusters) {
    std::int64_t terms = 0;
    for (const int states : graph.stateCounts()) {
        terms += states;
    }
    for (int factor = 0; factor < graph.factorCount(); ++factor) {
        const auto scope = graph.scope(factor);
        terms += scope.size() < 2       ? 0
                 : graph.isWide(factor) ? std::ssize(scope)
                                        : std::ssize(graph.scores(factor));
    }
    if (terms > mostFormulaTerms) {
        throw Error(fmt::format("formulas are written for up to {} terms, and this model has {}. "
                                "Extract a part of it, or export it as an LP file",
                                mostFormulaTerms, terms));
    }
    return FormulaWriter(graph).write(clusters);
}

} // namespace tightrope
