#include <tightrope/inference/explore/broken_law.h>

#include <tightrope/inference/tightening/candidates.h>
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

    /// Round a cycle, the answer to "is it in its state?" changes an even number of times. So no
    /// assignment can follow a pattern with an odd number of changes: on some edge it does the
    /// opposite. Dynamic programming finds the pattern that the marginals depart from least.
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
        for (const int first : statesWithWeight(cycle[0])) {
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
    /// A variable's state, and what the pattern asks of the edge to the next variable.
    struct Step {
        int state;
        bool changes;
        double departure; ///< The probability that the edge does the opposite.
    };
    struct Walk {
        double total = -forbidden;
        std::vector<Step> steps;
    };
    /// By the state reached: the best walk with an even, and with an odd, number of changes.
    using Frontier = std::map<int, std::array<Walk, 2>>;

    Walk cheapestOddWalk(const std::vector<int>& cycle,
                         const std::vector<std::vector<double>>& joints, int first) const {
        Frontier frontier;
        frontier[first][0].total = 0;
        for (std::size_t at = 0; at < cycle.size(); ++at) {
            const bool closing = at + 1 == cycle.size();
            const int next = cycle[closing ? 0 : at + 1];
            Frontier reached;
            for (const auto& [from, walks] : frontier) {
                for (const int to : closing ? std::vector{first} : statesWithWeight(next)) {
                    const double justOne =
                        std::clamp(weight(cycle[at], from) + weight(next, to) -
                                       2 * joints[at][from * graph_.states(next) + to],
                                   0.0, 1.0);
                    extend(walks, {from, false, justOne}, reached[to]);
                    extend(walks, {from, true, 1 - justOne}, reached[to]);
                }
            }
            frontier = std::move(reached);
        }
        return frontier[first][1];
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
        const auto table = jointOf(coordinates_, marginals_, scope);
        projectEntries(coordinates_, coordinates_.scope(scope), variables,
                       [&](int entry, int projected) { joint[projected] += table[entry]; });
        return joint;
    }

    std::string inWords(int variable, int state) const {
        return graph_.variableName(variable) + " = " + graph_.stateName(variable, state);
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
    return cluster.kind == Cluster::Kind::Cycle ? finder.ofCycle(cluster.variables)
                                                : finder.ofSharedVariables(cluster.variables);
}

} // namespace tightrope
