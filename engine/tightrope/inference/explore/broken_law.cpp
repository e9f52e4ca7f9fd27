#include <tightrope/inference/explore/broken_law.h>

#include <tightrope/inference/tightening/candidates.h>
#include <tightrope/model/editing/rule_words.h>
#include <tightrope/model/marginals.h>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace tightrope {
namespace {

class LawFinder {
public:
    LawFinder(const FactorGraph& graph, const Coordinates& coordinates,
              std::span<const double> marginals)
        : graph_(graph), coordinates_(coordinates), marginals_(marginals) {}

    /// Round a cycle, the answer to "is it in one of its chosen states?" changes an even number of
    /// times. So no assignment can follow a pattern with an odd number of changes: on some edge it
    /// does the opposite. Dynamic programming finds the pattern that the marginals depart from
    /// least.
    std::optional<BrokenLaw> ofCycle(const std::vector<int>& cycle) const {
        std::vector<std::vector<double>> joints;
        for (std::size_t at = 0; at < cycle.size(); ++at) {
            const std::vector pair{cycle[at], cycle[(at + 1) % cycle.size()]};
            const std::optional<int> scope = scopeHolding(coordinates_, pair[0], pair[1]);
            if (!scope) {
                return std::nullopt;
            }
            joints.push_back(jointOver(pair, *scope));
        }
        Walk best;
        for (const Question& first : questionsAbout(cycle[0])) {
            Walk walk = cheapestOddWalk(cycle, joints, first);
            if (walk.total < best.total) {
                best = std::move(walk);
            }
        }
        if (best.total > 1 - integralTolerance) {
            return std::nullopt;
        }
        BrokenLaw broken{
            .law = "In every assignment at least one of these is true, so their probabilities must "
                   "add up to 1 or more:",
            .breach = fmt::format("In the relaxed solution they add up to {:.3g}.", best.total)};
        for (std::size_t at = 0; at < cycle.size(); ++at) {
            const std::size_t next = (at + 1) % cycle.size();
            const Step& step = best.steps[at];
            broken.events.push_back(
                {fmt::format(fmt::runtime(step.changes ? "both or neither of {} and {}"
                                                       : "just one of {} and {}"),
                             inWords(cycle[at], step.state),
                             inWords(cycle[next], best.steps[next].state)),
                 step.departure});
        }
        return broken;
    }

    BrokenLaw ofMixedRule(int factor, const std::vector<int>& fractional) const {
        constexpr std::size_t mostEvents = 40;
        BrokenLaw broken{
            .law = fmt::format("An assignment takes one state of each variable. The relaxed "
                               "solution keeps \"{}\" by mixing them:",
                               factorTitle(graph_, factor)),
            .breach = "Each rule and table may choose its own mixture, as long as they agree on "
                      "these numbers. Nothing makes them mix the same assignments."};
        for (const int variable : fractional) {
            for (const int state : statesWithWeight(variable)) {
                if (broken.events.size() < mostEvents) {
                    broken.events.push_back({inWords(variable, state), weight(variable, state)});
                }
            }
        }
        return broken;
    }

    std::optional<BrokenLaw> ofSharedVariables(const std::vector<int>& shared) const {
        std::vector<std::pair<int, std::vector<double>>> joints;
        for (const int scope : coordinates_.scopesOf(shared[0])) {
            if (std::ranges::includes(coordinates_.scope(scope), shared)) {
                joints.emplace_back(scope, jointOver(shared, scope));
            }
        }
        std::optional<BrokenLaw> broken;
        double widest = integralTolerance;
        for (int entry = 0; !joints.empty() && entry < std::ssize(joints[0].second); ++entry) {
            const auto [low, high] = std::ranges::minmax_element(
                joints, {}, [&](const auto& joint) { return joint.second[entry]; });
            if (const double apart = high->second[entry] - low->second[entry]; apart > widest) {
                widest = apart;
                broken = {fmt::format("However assignments are mixed, {} has a single probability. "
                                      "The relaxed solution gives it two:",
                                      entryInWords(shared, entry)),
                          {{scopeInWords(high->first), high->second[entry]},
                           {scopeInWords(low->first), low->second[entry]}},
                          "The relaxation only asks factors to agree on one variable at a time."};
            }
        }
        return broken;
    }

private:
    /// Some states of one variable.
    using Question = std::vector<int>;
    /// A variable's states, and what the pattern asks of the edge to the next variable.
    struct Step {
        Question state;
        bool changes;
        double departure; ///< The probability that the edge does the opposite.
    };
    struct Walk {
        double total = -forbidden;
        std::vector<Step> steps;
    };
    /// By the question reached: the best walk with an even, and with an odd, number of changes.
    using Frontier = std::map<Question, std::array<Walk, 2>>;

    Walk cheapestOddWalk(const std::vector<int>& cycle,
                         const std::vector<std::vector<double>>& joints,
                         const Question& first) const {
        Frontier frontier;
        frontier[first][0].total = 0;
        for (std::size_t at = 0; at < cycle.size(); ++at) {
            const bool closing = at + 1 == cycle.size();
            const int next = cycle[closing ? 0 : at + 1];
            Frontier reached;
            for (const auto& [from, walks] : frontier) {
                for (const Question& to :
                     closing ? std::vector<Question>{first} : questionsAbout(next)) {
                    const double justOne = chanceOfJustOne(cycle[at], from, next, to, joints[at]);
                    extend(walks, {from, false, justOne}, reached[to]);
                    extend(walks, {from, true, 1 - justOne}, reached[to]);
                }
            }
            frontier = std::move(reached);
        }
        return frontier[first][1];
    }

    double chanceOfJustOne(int first, const Question& ofFirst, int second, const Question& ofSecond,
                           std::span<const double> joint) const {
        double chance = 0;
        for (const int state : ofSecond) {
            chance += weight(second, state);
        }
        for (const int state : ofFirst) {
            chance += weight(first, state);
            for (const int other : ofSecond) {
                chance -= 2 * joint[state * graph_.states(second) + other];
            }
        }
        return chance < integralTolerance * 1e-3 ? 0 : std::min(chance, 1.0);
    }

    /// Each state with weight; where there are four or five, each pair too. Larger sets ask the
    /// same as their complements.
    std::vector<Question> questionsAbout(int variable) const {
        const std::vector<int> states = statesWithWeight(variable);
        std::vector<Question> questions;
        for (const int first : states) {
            questions.push_back({first});
            for (const int second : states) {
                if (first < second && (states.size() == 4 || states.size() == 5)) {
                    questions.push_back({first, second});
                }
            }
        }
        return questions;
    }

    static void extend(const std::array<Walk, 2>& walks, const Step& step,
                       std::array<Walk, 2>& best) {
        for (const bool odd : {false, true}) {
            Walk& longer = best[odd != step.changes ? 1 : 0];
            if (const Walk& walk = walks[odd ? 1 : 0]; walk.total + step.departure < longer.total) {
                longer = {walk.total + step.departure, walk.steps};
                longer.steps.push_back(step);
            }
        }
    }

    double weight(int variable, int state) const {
        return coordinates_.ofVariable(marginals_, variable)[state];
    }

    std::vector<int> statesWithWeight(int variable) const {
        std::vector<int> states;
        for (int state = 0; state < graph_.states(variable); ++state) {
            if (weight(variable, state) > integralTolerance) {
                states.push_back(state);
            }
        }
        return states;
    }

    /// The marginals that a scope gives to some of its variables.
    std::vector<double> jointOver(const std::vector<int>& variables, int scope) const {
        std::vector<double> joint(graph_.tableSize(variables));
        const std::vector<double> table = jointOf(coordinates_, marginals_, scope);
        projectEntries(coordinates_, coordinates_.scope(scope), variables,
                       [&](int entry, int projected) { joint[projected] += table[entry]; });
        return joint;
    }

    std::string inWords(int variable, int state) const {
        return graph_.variableName(variable) + " = " + graph_.stateName(variable, state);
    }

    std::string inWords(int variable, const Question& states) const {
        return states.size() == 1 ? inWords(variable, states[0])
                                  : fmt::format("{} in {{{}, {}}}", graph_.variableName(variable),
                                                graph_.stateName(variable, states[0]),
                                                graph_.stateName(variable, states[1]));
    }

    std::string entryInWords(const std::vector<int>& variables, int entry) const {
        std::vector<std::string> parts(variables.size());
        for (auto at = std::ssize(variables) - 1; at >= 0;
             entry /= graph_.states(variables[at--])) {
            parts[at] = inWords(variables[at], entry % graph_.states(variables[at]));
        }
        return fmt::format("\"{}\"", fmt::join(parts, " and "));
    }

    std::string scopeInWords(int scope) const {
        std::vector<std::string> names;
        for (const int variable : coordinates_.scope(scope)) {
            names.push_back(graph_.variableName(variable));
        }
        return fmt::format("by the factor over {}", fmt::join(names, ", "));
    }

    const FactorGraph& graph_;
    const Coordinates& coordinates_;
    std::span<const double> marginals_;
};

} // namespace

std::optional<BrokenLaw> findBrokenLaw(const Cluster& cluster, const FactorGraph& graph,
                                       const Coordinates& coordinates,
                                       std::span<const double> marginals) {
    const LawFinder finder(graph, coordinates, marginals);
    const std::vector<int>& variables = cluster.variables;
    if (cluster.kind != Cluster::Kind::Cycle) {
        return finder.ofSharedVariables(variables);
    }
    std::optional<BrokenLaw> broken = finder.ofCycle(variables);
    // An edge may lie in several factors, which need not agree about it.
    for (std::size_t at = 0; !broken && at < variables.size(); ++at) {
        const auto [first, second] =
            std::minmax(variables[at], variables[(at + 1) % variables.size()]);
        broken = finder.ofSharedVariables({first, second});
    }
    return broken;
}

std::vector<MixedRule> findMixedRules(const FactorGraph& graph, const Coordinates& coordinates,
                                      std::span<const double> marginals, int limit) {
    std::vector<MixedRule> mixed;
    for (int factor = 0; factor < graph.factorCount(); ++factor) {
        MixedRule rule{.factors = {factor}};
        if (graph.isWide(factor) && !graph.isSwitchedOff(factor)) {
            std::ranges::copy_if(
                graph.scope(factor), std::back_inserter(rule.variables), [&](int variable) {
                    return fractionality(coordinates.ofVariable(marginals, variable)) >
                           integralTolerance;
                });
        }
        if (!rule.variables.empty()) {
            std::ranges::sort(rule.variables);
            mixed.push_back(std::move(rule));
        }
    }
    // A rule with one fractional variable seldom holds anything up.
    std::ranges::stable_sort(mixed, {}, [](const MixedRule& rule) {
        return std::pair(rule.variables.size() == 1, rule.variables.size());
    });
    mixed.resize(std::min<std::size_t>(mixed.size(), limit));
    for (MixedRule& rule : mixed) {
        rule.sentence =
            fmt::format("\"{}\" is kept only on average, by fractions of {}.",
                        factorTitle(graph, rule.factors[0]), namesInBrief(graph, rule.variables));
        rule.law =
            LawFinder(graph, coordinates, marginals).ofMixedRule(rule.factors[0], rule.variables);
    }
    return mixed;
}

} // namespace tightrope
