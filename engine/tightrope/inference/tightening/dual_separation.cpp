// Chooses clusters by how far each is sure to lower the dual bound, after Sontag et al. (2008).
#include <tightrope/inference/tightening/dual_separation.h>

#include <tightrope/inference/tightening/candidates.h>
#include <tightrope/inference/tightening/frustrated_cycles.h>

#include <algorithm>
#include <array>
#include <set>

namespace tightrope {
namespace {

/// Long cycles are dear to find and to keep, so they wait until short ones promise less than this
/// share of the gap.
constexpr double shortCyclesSuffice = 0.02;
/// As a share of the best one.
constexpr double leastPromise = 1e-3;

/// The best that a scope's table allows for each entry over two of its variables.
std::vector<double> pairBelief(const DualPoint& dual, int first, int second) {
    const RegionGraph& graph = dual.graph();
    const int region =
        graph.variableCount() + scopeHolding(graph.coordinates(), first, second).value();
    std::vector<double> table(graph.size(region));
    dual.table(region, table.data());
    std::vector<double> belief(graph.size(first) * graph.size(second), forbidden);
    projectEntries(graph.coordinates(), graph.variables(region), std::array{first, second},
                   [&](int entry, int projected) {
                       belief[projected] = maxplus::larger(table[entry], belief[projected]);
                   });
    return belief;
}

/// What the cycle's edges give up by having to agree: the bound falls by at least about this.
double cyclePromise(const DualPoint& dual, std::span<const int> cycle) {
    std::vector<std::vector<double>> edges;
    double apart = 0;
    for (std::size_t index = 0; index < cycle.size(); ++index) {
        edges.push_back(pairBelief(dual, cycle[index], cycle[(index + 1) % cycle.size()]));
        apart += std::ranges::max(edges.back());
    }
    return maxplus::larger(
        apart - std::ranges::max(bestRoundCycle(dual.graph().coordinates(), cycle, edges)), 0);
}

/// Cycles of any length, found in marginals that follow the dual point's tables at a temperature.
std::vector<Cluster> longCycles(const DualPoint& dual, double temperature, Effort& effort) {
    const RegionGraph& graph = dual.graph();
    const Coordinates& coordinates = graph.coordinates();
    Marginals soft(coordinates.size());
    for (int region = graph.variableCount();
         region < graph.variableCount() + coordinates.scopeCount(); ++region) {
        const auto table = std::span(soft).subspan(graph.offset(region), graph.size(region));
        dual.table(region, table.data());
        maxplus::soften(table, temperature);
    }
    DualPoint scratch = dual;
    std::vector<char> undecided(graph.variableCount());
    for (int variable = 0; variable < graph.variableCount(); ++variable) {
        const auto belief = std::span(soft).subspan(graph.offset(variable), graph.size(variable));
        scratch.belief(variable, belief.data());
        maxplus::soften(belief,
                        temperature * static_cast<double>(1 + graph.parentLinks(variable).size()));
        std::ranges::replace_if(belief, [](double chance) { return chance < 0.02; }, 0);
        undecided[variable] = static_cast<char>(fractionality(belief) > 0.05);
    }
    std::vector<Cluster> cycles;
    for (Obstruction& found : frustratedCycles(coordinates, soft, undecided, effort)) {
        if (found.cluster.kind == Cluster::Kind::Cycle) {
            cycles.push_back(std::move(found.cluster));
        }
    }
    return cycles;
}

double entriesOf(const Coordinates& coordinates, std::span<const int> cycle) {
    double states = 0;
    for (const int variable : cycle) {
        states += coordinates.states(variable);
    }
    states /= static_cast<double>(cycle.size());
    constexpr double overhead = 30;
    return static_cast<double>(cycle.size() - 2) * (states * states * states + overhead);
}

} // namespace

void addPromisingClusters(const DualPoint& dual, const StateMask& mask, double gap,
                          std::vector<Cluster>& clusters, Effort& effort) {
    const Coordinates& coordinates = dual.graph().coordinates();
    std::vector<char> open(coordinates.variableCount());
    for (int variable = 0; variable < coordinates.variableCount(); ++variable) {
        open[variable] = static_cast<char>(countStates(coordinates, mask, variable) > 1);
    }
    const int limit = 2000 + 4 * coordinates.scopeCount();
    std::set<Cluster> known(clusters.begin(), clusters.end());
    const std::size_t before = clusters.size();
    // Overlaps are smaller than the tables they join, so all are taken, and before any cycle.
    for (Overlap& overlap : overlapsAmong(coordinates, open, limit)) {
        Cluster cluster{Cluster::Kind::Joint, std::move(overlap.shared)};
        if (known.insert(cluster).second) {
            clusters.push_back(std::move(cluster));
        }
    }
    if (clusters.size() > before) {
        return;
    }
    std::vector<std::pair<double, Cluster>> ranked;
    double promised = 0;
    const auto rank = [&](std::vector<Cluster> cycles) {
        for (Cluster& cycle : cycles) {
            if (effort.isExhausted()) {
                return;
            }
            if (known.insert(cycle).second) {
                constexpr double workPerEdge = 1000;
                effort.spend(workPerEdge * static_cast<double>(cycle.variables.size()) +
                             3 * entriesOf(coordinates, cycle.variables));
                ranked.emplace_back(cyclePromise(dual, cycle.variables), std::move(cycle));
                promised += ranked.back().first;
            }
        }
    };
    rank(shortCyclesAmong(coordinates, open, limit));
    // Long cycles need soft marginals for every scope, which shared tables have no room for.
    if (promised < shortCyclesSuffice * gap && coordinates.sharedTables().empty()) {
        rank(longCycles(dual,
                        std::min(0.05 * dual.problem().scale(), gap / coordinates.variableCount()),
                        effort));
    }
    std::ranges::stable_sort(ranked, std::greater(), &std::pair<double, Cluster>::first);
    // Each round may make a sweep a few times dearer than it was on the model alone.
    double room = 2 * (coordinates.size() + 30.0 * coordinates.scopeCount());
    const double worthwhile =
        ranked.empty() ? 0 : leastPromise * std::min(ranked[0].first, dual.problem().scale());
    for (auto& [promise, cycle] : ranked) {
        if (room < 0 || promise <= worthwhile) {
            break;
        }
        room -= entriesOf(coordinates, cycle.variables);
        clusters.push_back(std::move(cycle));
    }
}

} // namespace tightrope
