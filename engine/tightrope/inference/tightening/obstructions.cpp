#include <tightrope/inference/tightening/candidates.h>
#include <tightrope/inference/tightening/frustrated_cycles.h>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

namespace tightrope {
namespace {

/// Violations below this are rounding noise.
constexpr double leastViolation = 1e-5;

std::vector<double> summedOnto(const Coordinates& coordinates, std::span<const double> marginals,
                               int scope, std::span<const int> onto) {
    std::size_t size = 1;
    for (const int variable : onto) {
        size *= coordinates.states(variable);
    }
    std::vector<double> summed(size, 0);
    const auto table = jointOf(coordinates, marginals, scope);
    projectEntries(coordinates, coordinates.scope(scope), onto,
                   [&](int entry, int projected) { summed[projected] += table[entry]; });
    return summed;
}

/// The total variation between two scopes' views of the variables they share.
double disagreement(const Coordinates& coordinates, std::span<const double> marginals,
                    const Overlap& overlap) {
    const auto first = summedOnto(coordinates, marginals, overlap.first, overlap.shared);
    const auto second = summedOnto(coordinates, marginals, overlap.second, overlap.shared);
    double total = 0;
    for (std::size_t entry = 0; entry < first.size(); ++entry) {
        total += std::abs(first[entry] - second[entry]);
    }
    return total / 2;
}

/// The most weight that an edge puts on entries from which the others' cannot go round the cycle.
double strandedWeight(const Coordinates& coordinates, std::span<const double> marginals,
                      std::vector<int> cycle) {
    std::vector<std::vector<double>> joints;
    std::vector<std::vector<double>> supports;
    for (std::size_t index = 0; index < cycle.size(); ++index) {
        const std::array pair{cycle[index], cycle[(index + 1) % cycle.size()]};
        joints.push_back(summedOnto(coordinates, marginals,
                                    scopeHolding(coordinates, pair[0], pair[1]).value(), pair));
        supports.push_back(joints.back());
        std::ranges::transform(joints.back(), supports.back().begin(),
                               [](double weight) { return weight > 0 ? 0 : forbidden; });
    }
    double most = 0;
    for (const std::vector<double>& joint : joints) {
        const std::vector<double> round = bestRoundCycle(coordinates, cycle, supports);
        double stranded = 0;
        for (std::size_t entry = 0; entry < joint.size(); ++entry) {
            stranded += round[entry] == forbidden ? joint[entry] : 0;
        }
        most = std::max(most, stranded);
        std::ranges::rotate(cycle, cycle.begin() + 1);
        std::ranges::rotate(supports, supports.begin() + 1);
    }
    return most;
}

/// What a scope would lose if its variables kept their marginals but became independent. Forbidden
/// entries count as ten units worse than what it has.
double stake(const Problem& problem, std::span<const double> marginals, int scope, double unit) {
    const Coordinates& coordinates = *problem.coordinates;
    std::vector<double> independent{1};
    for (const int variable : coordinates.scope(scope)) {
        std::vector<double> longer;
        for (const double weight : independent) {
            for (const double chance : coordinates.ofVariable(marginals, variable)) {
                longer.push_back(weight * chance);
            }
        }
        independent = std::move(longer);
    }
    const auto scores = coordinates.ofScope(problem.scores, scope);
    const auto joint = jointOf(coordinates, marginals, scope);
    double held = 0;
    for (std::size_t entry = 0; entry < scores.size(); ++entry) {
        held += joint[entry] > 0 ? joint[entry] * scores[entry] : 0;
    }
    double loss = 0;
    for (std::size_t entry = 0; entry < scores.size(); ++entry) {
        loss +=
            independent[entry] * (scores[entry] == forbidden ? 10 * unit : held - scores[entry]);
    }
    return std::max(0.0, loss);
}

} // namespace

std::vector<Obstruction> findObstructions(const Problem& problem, std::span<const double> marginals,
                                          int limit, const RunControl& control) {
    const Coordinates& coordinates = *problem.coordinates;
    std::vector<char> fractional(coordinates.variableCount());
    for (int variable = 0; variable < coordinates.variableCount(); ++variable) {
        fractional[variable] = static_cast<char>(
            fractionality(coordinates.ofVariable(marginals, variable)) > integralTolerance);
    }
    const double unit = problem.scale() > 0 ? problem.scale() : 1;
    std::vector<Obstruction> found;
    std::set<Cluster> seen;
    // Consistency costs about what the weakest of the scopes involved has at stake.
    const auto keep = [&](Cluster cluster, double violation, std::vector<int> scopes) {
        if (violation < leastViolation || !seen.insert(cluster).second) {
            return;
        }
        const std::vector<int>& cycle = cluster.variables;
        for (std::size_t index = 0;
             scopes.size() < 2 || (cluster.kind == Cluster::Kind::Cycle && index < cycle.size());
             ++index) {
            scopes.push_back(
                scopeHolding(coordinates, cycle[index], cycle[(index + 1) % cycle.size()]).value());
        }
        double weakest = -forbidden;
        for (const int scope : scopes) {
            weakest = std::min(weakest, stake(problem, marginals, scope, unit));
        }
        found.push_back({std::move(cluster), violation, 2 * violation * weakest});
    };
    const int candidates = 20'000 + 4 * coordinates.scopeCount();
    for (const Overlap& overlap : overlapsAmong(coordinates, fractional, candidates)) {
        keep({Cluster::Kind::Joint, overlap.shared}, disagreement(coordinates, marginals, overlap),
             {overlap.first, overlap.second});
    }
    StageTimes unused;
    Effort effort{control, unused};
    for (Obstruction& cycle : frustratedCycles(coordinates, marginals, fractional, effort)) {
        keep(std::move(cycle.cluster), cycle.violation, {});
    }
    for (const Cluster& cycle : shortCyclesAmong(coordinates, fractional, candidates)) {
        if (!control.shouldStop() && !seen.contains(cycle)) {
            keep(cycle, strandedWeight(coordinates, marginals, cycle.variables), {});
        }
    }
    std::ranges::stable_sort(found, {}, [](const Obstruction& obstruction) {
        return std::pair(-obstruction.promise, obstruction.cluster.variables.size());
    });
    found.resize(std::min<std::size_t>(found.size(), std::max(0, limit)));
    return found;
}

std::string describe(const Obstruction& obstruction, const FactorGraph& graph) {
    constexpr std::size_t mostNames = 8;
    const std::vector<int>& variables = obstruction.cluster.variables;
    std::string names;
    for (std::size_t index = 0; index < std::min(variables.size(), mostNames); ++index) {
        names += index == 0 ? "" : (index + 1 == variables.size() ? " and " : ", ");
        names += graph.variableName(variables[index]);
    }
    if (variables.size() > mostNames) {
        names += fmt::format(" and {} more", variables.size() - mostNames);
    }
    const double percent = 100 * obstruction.violation;
    if (obstruction.cluster.kind == Cluster::Kind::Joint) {
        return fmt::format("The factors that share {} agree on each variable alone, but their "
                           "joint marginals over them differ by {:.3g}%.",
                           names, percent);
    }
    return fmt::format(
        "The cycle through {} is frustrated: each factor gets the pairs of states it asks for, but "
        "{:.3g}% of the time no assignment could give them all at once.",
        names, percent);
}

} // namespace tightrope
