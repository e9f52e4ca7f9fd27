#include <tightrope/inference/explore/crossed_rules.h>

#include <tightrope/inference/exact/exact_solver.h>
#include <tightrope/inference/explore/clashing_supports.h>
#include <tightrope/inference/explore/drop_spare.h>
#include <tightrope/inference/explore/islands.h>
#include <tightrope/inference/time_shares.h>
#include <tightrope/model/editing/rule_words.h>
#include <tightrope/model/marginals.h>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace tightrope {
namespace {

/// "The variable is in one of these states."
struct Statement {
    int variable;
    std::vector<int> states;
    double probability;
};

double totalOf(std::span<const Statement> statements) {
    double total = 0;
    for (const Statement& statement : statements) {
        total += statement.probability;
    }
    return total;
}

/// A mixture of assignments has these probabilities only if one of them makes this many true.
int neededFor(std::span<const Statement> statements) {
    constexpr double leastBreach = 1e-3;
    return static_cast<int>(std::ceil(totalOf(statements) - leastBreach));
}

/// What some factors allow, whatever they score.
class HardRules {
public:
    HardRules(const FactorGraph& graph, const std::vector<int>& factors, const RunControl& control)
        : control_(control) {
        Subgraph part = selectedPart(graph, {{}, factors});
        Problem compiled = compile(part.graph);
        std::ranges::replace_if(
            compiled.scores, [](double score) { return score != forbidden; }, 0);
        problem_ = {compiled.coordinates, std::move(compiled.scores)};
        variables_ = std::move(part.variables);
    }

    std::vector<Statement> concerned(std::vector<Statement> statements) const {
        std::erase_if(statements, [this](const Statement& each) {
            return !std::ranges::binary_search(variables_, each.variable);
        });
        return statements;
    }

    /// Whether it is proven that no mixture of assignments has the statements' probabilities.
    bool refute(std::span<const Statement> statements) const {
        constexpr double workLimit = 2e7;
        const int needed = neededFor(statements);
        if (needed <= 0) {
            return false;
        }
        // Where all must be true, forbidding the other states makes the search far shorter.
        const double miss = needed == std::ssize(statements) ? forbidden : -1;
        Problem problem = problem_;
        for (const auto& [variable, states, probability] : statements) {
            const auto place = static_cast<int>(std::ranges::lower_bound(variables_, variable) -
                                                variables_.begin());
            for (int state = 0; state < problem.coordinates->states(place); ++state) {
                problem.scores[problem.coordinates->variableOffset(place) + state] +=
                    std::ranges::binary_search(states, state) ? 0 : miss;
            }
        }
        const double bound = solveExact(problem, {.workLimit = workLimit}, control_).upperBound;
        return static_cast<double>(statements.size()) + bound < needed - 1e-6;
    }

private:
    const RunControl& control_;
    Problem problem_;
    std::vector<int> variables_;
};

class CrossingFinder {
public:
    CrossingFinder(const FactorGraph& graph, const Coordinates& coordinates,
                   std::span<const double> marginals, const RunControl& control)
        : graph_(graph), coordinates_(coordinates), marginals_(marginals),
          control_(control.nested()) {}

    std::optional<MixedRule> explain(const std::vector<int>& island) const {
        std::vector<int> factors = rulesTouching(island);
        std::vector<Statement> statements = refutedStatements(factors, island);
        if (statements.empty()) {
            return std::nullopt;
        }
        dropSpare(factors, control_, [&](const std::vector<int>& fewer) {
            if (fewer.empty()) {
                return false;
            }
            const HardRules rules(graph_, fewer, control_);
            return rules.refute(rules.concerned(statements));
        });
        const HardRules rules(graph_, factors, control_);
        statements = rules.concerned(statements);
        dropSpare(statements, control_, [&](const auto& fewer) { return rules.refute(fewer); });
        return inWords(factors, statements);
    }

private:
    std::vector<int> rulesTouching(const std::vector<int>& island) const {
        const auto isInside = [&](int each) { return std::ranges::binary_search(island, each); };
        std::vector<int> factors;
        for (int factor = 0; factor < graph_.factorCount(); ++factor) {
            if (!graph_.isSwitchedOff(factor) &&
                std::ranges::any_of(graph_.scope(factor), isInside) &&
                (graph_.isWide(factor) || spreadOf(graph_, factor) == hardCost)) {
                factors.push_back(factor);
            }
        }
        return factors;
    }

    Statement about(int variable, std::vector<int> states) const {
        double probability = 0;
        for (const int state : states) {
            probability += coordinates_.ofVariable(marginals_, variable)[state];
        }
        return {variable, std::move(states), probability};
    }

    Statement supportOf(int variable) const {
        std::vector<int> states;
        for (int state = 0; state < graph_.states(variable); ++state) {
            if (coordinates_.ofVariable(marginals_, variable)[state] > integralTolerance) {
                states.push_back(state);
            }
        }
        return about(variable, std::move(states));
    }

    /// It tries the states with weight; then those with one variable held to a single state; then
    /// each variable's favourite among them, which finds a knapsack's covers.
    std::vector<Statement> refutedStatements(const std::vector<int>& factors,
                                             const std::vector<int>& island) const {
        constexpr int mostHeld = 60;
        const HardRules rules(graph_, factors, control_);
        std::vector<Statement> supports;
        for (const int variable : withNeighbours(graph_, island)) {
            supports.push_back(supportOf(variable));
        }
        supports = rules.concerned(std::move(supports));
        if (rules.refute(supports)) {
            return supports;
        }
        int held = 0;
        for (std::size_t at = 0; at < supports.size(); ++at) {
            for (const int state : supports[at].states) {
                if (supports[at].states.size() > 1 && held++ < mostHeld && !control_.shouldStop()) {
                    std::vector<Statement> tried = supports;
                    tried[at] = about(supports[at].variable, {state});
                    if (rules.refute(tried)) {
                        return tried;
                    }
                }
            }
        }
        const std::vector<int> own = ownFactors(graph_);
        for (Statement& each : supports) {
            const int factor = own[each.variable];
            each = about(each.variable, {std::ranges::max(each.states, {}, [&](int state) {
                             return factor < 0 ? state : graph_.scores(factor)[state];
                         })});
        }
        return rules.refute(supports) ? supports : std::vector<Statement>();
    }

    std::string titlesOf(std::span<const int> factors) const {
        constexpr std::size_t mostNamed = 6;
        std::vector<std::pair<std::string, int>> titles;
        for (const int factor : factors) {
            const std::string title = factorTitle(graph_, factor);
            const auto known =
                std::ranges::find(titles, title, &std::pair<std::string, int>::first);
            ++(known != titles.end() ? *known : titles.emplace_back(title, 0)).second;
        }
        std::string words;
        for (std::size_t at = 0; at < std::min(titles.size(), mostNamed); ++at) {
            const auto& [title, count] = titles[at];
            words += at == 0 ? "" : at + 1 == titles.size() ? " and " : ", ";
            words += count == 1 ? fmt::format("\"{}\"", title)
                                : fmt::format("{} \"{}\" rules", count, title);
        }
        return titles.size() > mostNamed ? words + " and others" : words;
    }

    MixedRule inWords(const std::vector<int>& factors,
                      const std::vector<Statement>& statements) const {
        const int most = neededFor(statements) - 1;
        MixedRule crossed{.factors = factors};
        for (const auto& [variable, states, probability] : statements) {
            std::vector<std::string> names;
            names.reserve(states.size());
            for (const int state : states) {
                names.push_back(graph_.stateName(variable, state));
            }
            crossed.variables.push_back(variable);
            crossed.law.events.push_back(
                {fmt::format("{} = {}", graph_.variableName(variable), fmt::join(names, " or ")),
                 probability});
        }
        crossed.sentence =
            fmt::format("No mixture of assignments that keep {} together gives the relaxed "
                        "marginals of {}.",
                        titlesOf(factors), namesInBrief(graph_, crossed.variables));
        crossed.law.law = fmt::format(
            "An assignment that keeps these rules makes {} of these true, so their probabilities "
            "must add up to {}{}:",
            most == 0 ? "none" : fmt::format("at most {}", most), most,
            most == 0 ? "" : " or less");
        crossed.law.breach =
            fmt::format("In the relaxed solution they add up to {:.4g}.", totalOf(statements));
        return crossed;
    }

    const FactorGraph& graph_;
    const Coordinates& coordinates_;
    std::span<const double> marginals_;
    RunControl control_;
};

} // namespace

std::vector<MixedRule> findCrossedRules(const FactorGraph& graph, const Coordinates& coordinates,
                                        std::span<const double> marginals,
                                        const RunControl& control) {
    constexpr std::size_t mostIslands = 10;
    std::vector<MixedRule> found;
    if (coordinates.diagrams().empty()) {
        return found;
    }
    const auto islands = fractionalIslands(coordinates, marginals);
    for (std::size_t at = 0; at < std::min(islands.size(), mostIslands) && !control.shouldStop();
         ++at) {
        const std::vector<int>& island = islands[at];
        if (std::ranges::all_of(island,
                                [&](int each) { return coordinates.layersOf(each).empty(); })) {
            continue;
        }
        std::optional<MixedRule> crossed =
            CrossingFinder(graph, coordinates, marginals, shareOfTimeLeft(control, 0.5))
                .explain(island);
        if (!crossed) {
            crossed = findClashingSupports(island, graph, coordinates, marginals, control.nested());
        }
        if (crossed) {
            found.push_back(*std::move(crossed));
        }
    }
    return found;
}

} // namespace tightrope
