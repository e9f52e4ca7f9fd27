#include <tightrope/inference/dual/finisher.h>

#include <tightrope/core/parallel.h>
#include <tightrope/inference/tables/entries.h>
#include <tightrope/model/wide/diagram.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>
#include <utility>

namespace tightrope {
namespace {

/// The whole program is solved instead once a round costs this share of that, or all the rounds so
/// far this many times as much. Its cost is known only roughly, and grows faster than theirs.
constexpr double largestRound = 0.3;
constexpr double mostForRounds = 1.5;

/// How many of a variable's tied states it starts with.
constexpr int firstStates = 4;

// The table operations that take as long as each method does on a program with this many rows,
// fitted to measured times.
double simplexWork(double rows) {
    return 2e4 + 1e3 * rows + 15 * rows * rows;
}

double interiorWork(double rows) {
    return 1e5 + 5e3 * rows;
}

void sortDistinct(std::vector<int>& items) {
    std::ranges::sort(items);
    items.erase(std::unique(items.begin(), items.end()), items.end());
}

} // namespace

Finisher::Finisher(DualPoint& dual, double unit)
    : dual_(dual), graph_(dual.graph()), unit_(unit > 0 ? unit : 1), workspace_(graph_),
      pricing_(dual, workspace_, unit_), scratch_(graph_.largestSize()) {}

double Finisher::wholeWork(const RegionGraph& graph) {
    const Coordinates& coordinates = graph.coordinates();
    return interiorWork(graph.messageCount() + graph.arcCount() / 2.0) +
           200.0 * (graph.entryCount() - coordinates.size() + coordinates.unsharedSize());
}

void Finisher::activate(int variable, int state) {
    if (workspace_.activate(variable, state) && workspace_.isOpen(variable)) {
        unsolved_.push_back(variable);
        unsupported_.emplace_back(variable, state);
    }
}

/// Of many candidates, takes those with the highest merit. A large program is slow, and ties can
/// make every state a candidate when a few would do.
void Finisher::activateSome(int variable, std::vector<std::pair<double, int>>& candidates,
                            int most) {
    if (std::ssize(candidates) > 2 * most) {
        std::ranges::sort(candidates, std::greater(), [&](const auto& candidate) {
            // Ties fall in an order that differs between variables.
            return std::pair(std::round(1e9 * candidate.first / unit_),
                             static_cast<std::uint32_t>(candidate.second + 1) *
                                 static_cast<std::uint32_t>(2 * variable + 1) * 0x9e3779b9U);
        });
        candidates.resize(most);
    }
    for (const auto& [merit, state] : candidates) {
        activate(variable, state);
    }
    candidates.clear();
}

/// A state is of no use while some pair forbids it with every active partner.
void Finisher::activateSupports() {
    while (!unsupported_.empty()) {
        const auto [variable, state] = unsupported_.back();
        unsupported_.pop_back();
        for (const int region : graph_.regionsOf(variable)) {
            if (!graph_.isPair(region)) {
                continue;
            }
            const auto pair = graph_.variables(region);
            const int other = pair[0] + pair[1] - variable;
            const auto scoreWith = [&, own = state, isFirst = other == pair[1]](int partner) {
                const int columns = graph_.size(pair[1]);
                return maxplus::larger(dual_.score(region, isFirst ? own * columns + partner
                                                                   : partner * columns + own),
                                       forbidden);
            };
            const auto partners = std::views::iota(0, graph_.size(other));
            if (std::ranges::none_of(partners, [&](int partner) {
                    return workspace_.isActive(other, partner) && scoreWith(partner) != forbidden;
                })) {
                activate(other, std::ranges::max(partners, {}, [&](int partner) {
                             return maxplus::larger(
                                 scoreWith(partner) + dual_.score(other, partner), forbidden);
                         }));
            }
        }
    }
}

void Finisher::suspectEverything() {
    suspects_.resize(graph_.regionCount());
    std::iota(suspects_.begin(), suspects_.end(), 0);
}

void Finisher::startNear(std::span<const int> assignment, double margin) {
    suspectEverything();
    std::vector<std::pair<double, int>> candidates;
    for (int variable = 0; variable < graph_.variableCount(); ++variable) {
        activate(variable, assignment[variable]);
        dual_.belief(variable, scratch_.data());
        const double enough = maxplus::largest(scratch_.data(), graph_.size(variable)) - margin;
        for (int state = 0; state < graph_.size(variable); ++state) {
            if (scratch_[state] > enough) {
                candidates.emplace_back(scratch_[state], state);
            }
        }
        activateSome(variable, candidates, firstStates);
    }
}

double Finisher::startFrom(std::vector<double> marginals) {
    workspace_.marginals = std::move(marginals);
    for (int variable = 0; variable < graph_.variableCount(); ++variable) {
        for (int state = 0; state < graph_.size(variable); ++state) {
            if (workspace_.marginals[graph_.offset(variable) + state] > 0) {
                activate(variable, state);
            }
        }
    }
    unsolved_.clear();
    unsupported_.clear();
    for (int region = 0; region < graph_.regionCount(); ++region) {
        const double level = dual_.best(region);
        pricing_.setLevel(region, level);
        bool optimal = true;
        for (int entry = 0; entry < graph_.size(region); ++entry) {
            if (workspace_.marginals[graph_.offset(region) + entry] > 0) {
                const double score = dual_.score(region, entry);
                optimal = optimal && maxplus::isAlive(score) && !pricing_.exceeds(level, score);
            }
        }
        if (!optimal) {
            suspects_.push_back(region);
            unsolved_.insert(unsolved_.end(), graph_.variables(region).begin(),
                             graph_.variables(region).end());
        }
    }
    sortDistinct(unsolved_);
    return static_cast<double>(unsolved_.size()) / std::max(1, graph_.variableCount());
}

Finisher::Outcome Finisher::run(Budget budget, double enough, const RunControl& control,
                                const std::function<void()>& onRound) {
    while (!control.shouldStop()) {
        activateSupports();
        std::vector<Part> parts = unsolvedParts();
        double work = 0;
        for (const Part& part : parts) {
            work += part.work;
        }
        work += 20.0 * static_cast<double>(suspects_.size());
        budget.total -= work;
        if (budget.total < 0 || work > std::exchange(budget.firstRound, -forbidden)) {
            return Outcome::TooCostly;
        }
        // The first round may well be the last.
        if (const double whole = wholeWork(graph_);
            ((spent_ > 0 ? work : work / 2) > largestRound * whole ||
             spent_ + work > mostForRounds * whole) &&
            activateEverything()) {
            budget.total += work;
            continue;
        }
        spent_ += work;
        const RunControl quiet = control.quiet();
        constexpr double worthThreads = 3e6;
        parallelFor(static_cast<int>(parts.size()), work > worthThreads ? control.threadCount() : 1,
                    [&](int index, int) {
                        solve(parts[index], budget.factorisation,
                              parts.size() > 1 ? quiet : control);
                    });
        std::vector<int> regions = std::exchange(suspects_, {});
        for (const Part& part : parts) {
            if (part.status == LpStatus::Stopped) {
                return Outcome::Stopped;
            }
            if (part.status == LpStatus::Infeasible && !widen(part) &&
                !(part.canWiden && activateEverything())) {
                return part.canWiden ? Outcome::Stopped : Outcome::Infeasible;
            }
            regions.insert(regions.end(), part.touching.begin(), part.touching.end());
        }
        sortDistinct(regions);
        if (!setLevels(regions)) {
            return Outcome::Infeasible;
        }
        if (!unsolved_.empty()) { // Feasibility comes first; these wait to be priced.
            suspects_ = std::move(regions);
            continue;
        }
        if (pricing_.total() >= enough) {
            return Outcome::Optimal;
        }
        const auto improving = pricing_.price(regions);
        if (improving.empty()) {
            return Outcome::Optimal;
        }
        onRound();
        std::vector<std::pair<double, int>> candidates;
        for (auto next = improving.begin(); next != improving.end();) {
            const auto [variable, state] = *next++;
            candidates.emplace_back(dual_.score(variable, state), state);
            if (next == improving.end() || next->first != variable) {
                activateSome(variable, candidates,
                             std::max(2, workspace_.activeCount(variable) / 2));
            }
        }
    }
    return Outcome::Stopped;
}

/// False if some region or diagram allows nothing.
bool Finisher::setLevels(std::span<const int> regions) {
    for (const int region : regions) {
        const double level = pricing_.bestActive(region);
        pricing_.setLevel(region, level);
        if (!maxplus::isAlive(level) && !revive(region)) {
            return false;
        }
    }
    return std::ranges::all_of(everyDiagram(graph_), [&](int diagram) {
        return pricing_.levelDiagram(diagram) != forbidden || reviveDiagram(diagram);
    });
}

bool Finisher::activateEverything() {
    // Shared tables let a model be far larger than any program that would fit in memory.
    constexpr double mostColumns = 1e7;
    if ((!graph_.coordinates().sharedTables().empty() &&
         graph_.coordinates().unsharedSize() > mostColumns) ||
        !workspace_.activateEverything()) {
        return false;
    }
    unsolved_.resize(graph_.variableCount());
    std::iota(unsolved_.begin(), unsolved_.end(), 0);
    return true;
}

/// Activates one more state of each variable in and around the part. False if none is left.
bool Finisher::widen(const Part& part) {
    std::vector<int> variables;
    for (const int diagram : part.diagrams) {
        const std::vector<int>& own = graph_.coordinates().diagrams()[diagram].variables;
        variables.insert(variables.end(), own.begin(), own.end());
    }
    for (const int region : part.touching) {
        variables.insert(variables.end(), graph_.variables(region).begin(),
                         graph_.variables(region).end());
    }
    sortDistinct(variables);
    bool widened = !unsolved_.empty(); // Another part may just have widened a shared variable.
    for (const int variable : variables) {
        dual_.belief(variable, scratch_.data());
        int chosen = -1;
        for (int state = 0; state < graph_.size(variable); ++state) {
            if (!workspace_.isActive(variable, state) && maxplus::isAlive(scratch_[state]) &&
                (chosen < 0 || scratch_[state] > scratch_[chosen])) {
                chosen = state;
            }
        }
        if (chosen >= 0) {
            activate(variable, chosen);
            widened = true;
        }
    }
    unsolved_.insert(unsolved_.end(), variables.begin(), variables.end());
    return widened;
}

/// For a region with no active entry left alive: activates its best one. False if it has none.
bool Finisher::revive(int region) {
    dual_.table(region, scratch_.data());
    const double most = maxplus::largest(scratch_.data(), graph_.size(region));
    if (!maxplus::isAlive(most)) {
        return false;
    }
    const int entry = static_cast<int>(std::ranges::find(scratch_, most) - scratch_.begin());
    forEachState(entry, graph_.variables(region), graph_.coordinates().stateCounts(),
                 [&](int variable, int state) { activate(variable, state); });
    return true;
}

/// The same for a diagram and its best path.
bool Finisher::reviveDiagram(int diagram) {
    const Coordinates::PlacedDiagram& placed = graph_.coordinates().diagrams()[diagram];
    const Diagram& shape = *placed.shape;
    const std::span<const double> best = dual_.bestFromNodes(diagram);
    if (best[0] == forbidden) {
        return false;
    }
    int node = 0;
    for (const Coordinates::Layer& layer : graph_.coordinates().layersIn(diagram)) {
        const auto arcs = std::views::iota(shape.firstArcs[node], shape.firstArcs[node + 1]);
        const Diagram::Arc& taken = shape.arcs[std::ranges::max(arcs, {}, [&](int arc) {
            return maxplus::larger(best[shape.arcs[arc].to] + dual_.arcScore(layer, arc),
                                   forbidden);
        })];
        node = taken.to;
        if (!workspace_.isActive(layer, taken.label)) {
            const auto states = std::views::iota(0, graph_.size(layer.variable));
            activate(layer.variable, std::ranges::max(states, {}, [&](int state) {
                         return std::pair(
                             layer.labels[state] == taken.label,
                             maxplus::larger(dual_.score(layer.variable, state), forbidden));
                     }));
        }
    }
    return true;
}

/// Whether a scope hangs from one open variable alone, and so needs no place in a program. It does
/// if it forbids one of that variable's states, which is only for as long as the others stay fixed.
bool Finisher::isLeaf(int region) const {
    const auto isOpen = [&](int variable) { return workspace_.isOpen(variable); };
    const auto toVariable = [&](int link) {
        return graph_.link(link).child < graph_.variableCount();
    };
    bool leaf = graph_.parentLinks(region).empty() &&
                std::ranges::count_if(graph_.variables(region), isOpen) == 1 &&
                std::ranges::all_of(graph_.childLinks(region), toVariable);
    if (leaf) {
        workspace_.forEachActive(region, [&](int entry) {
            leaf = leaf && maxplus::isAlive(dual_.score(region, entry));
        });
    }
    return leaf;
}

std::vector<Finisher::Part> Finisher::unsolvedParts() {
    std::vector<Part> parts;
    // The regions, and then the diagrams.
    std::vector<char> seen(graph_.regionCount() + graph_.coordinates().diagrams().size(), 0);
    for (const int variable : std::exchange(unsolved_, {})) {
        if (workspace_.isOpen(variable) && seen[variable] == 0) {
            parts.push_back(partAround(variable, seen));
        }
    }
    return parts;
}

Finisher::Part Finisher::partAround(int variable, std::vector<char>& seen) {
    Part part;
    std::vector<int> open{variable};
    seen[variable] = 1;
    const Coordinates& coordinates = graph_.coordinates();
    const auto reach = [&](int other) {
        if (workspace_.isOpen(other) && std::exchange(seen[other], 1) == 0) {
            open.push_back(other);
        }
    };
    for (std::size_t next = 0; next < open.size();) { // The list grows meanwhile.
        const int member = open[next++];
        for (const int region : graph_.regionsOf(member)) {
            if (std::exchange(seen[region], 1) == 0) {
                (isLeaf(region) ? part.touching : part.regions).push_back(region);
                std::ranges::for_each(graph_.variables(region), reach);
            }
        }
        for (const int index : coordinates.layersOf(member)) {
            const int diagram = coordinates.layers()[index].diagram;
            if (!workspace_.isOpen(coordinates.layers()[index]) ||
                std::exchange(seen[graph_.regionCount() + diagram], 1) != 0) {
                continue;
            }
            part.diagrams.push_back(diagram);
            for (const Coordinates::Layer& layer : coordinates.layersIn(diagram)) {
                if (workspace_.isOpen(layer)) {
                    reach(layer.variable);
                }
            }
        }
    }
    const double rows = rowsOf(part);
    part.suitsSimplex = simplexWork(rows) <= interiorWork(rows);
    part.work = rows == 0 ? 200 : std::min(simplexWork(rows), interiorWork(rows));
    const auto hasInactiveState = [&](int member) {
        return std::ranges::any_of(std::views::iota(0, graph_.size(member)), [&](int state) {
            return !workspace_.isActive(member, state) &&
                   maxplus::isAlive(dual_.score(member, state));
        });
    };
    part.canWiden = !part.suitsSimplex &&
                    (std::ranges::any_of(open, hasInactiveState) ||
                     std::ranges::any_of(part.regions, [&](int region) {
                         return std::ranges::any_of(graph_.variables(region), hasInactiveState);
                     }));
    part.leafCount = part.touching.size();
    part.regions.insert(part.regions.end(), open.begin(), open.end());
    std::ranges::sort(part.regions, {}, [&](int region) {
        return std::pair(graph_.variables(region).size(), region);
    });
    part.touching.insert(part.touching.end(), part.regions.begin(), part.regions.end());
    return part;
}

double Finisher::rowsOf(const Part& part) const {
    double rows = 0;
    for (const int region : part.regions) {
        for (const int link : graph_.childLinks(region)) {
            double entries = 1;
            for (const int other : graph_.variables(graph_.link(link).child)) {
                entries *= workspace_.activeCount(other);
            }
            rows += entries > 1 ? entries : 0;
        }
    }
    for (const int diagram : part.diagrams) {
        const Diagram& shape = *graph_.coordinates().diagrams()[diagram].shape;
        double paths = 1;
        for (const Coordinates::Layer& layer : graph_.coordinates().layersIn(diagram)) {
            const int labels = workspace_.activeLabelCount(layer);
            const double width =
                shape.layers[layer.index + 1].firstNode - shape.layers[layer.index].firstNode;
            rows += labels > 1 ? labels - 1 + std::min(paths, width) : 0;
            paths = std::min(paths, width) * labels;
        }
    }
    return rows;
}

void Finisher::solve(Part& part, double mostPerStep, const RunControl& control) {
    for (const int leaf : std::span(part.touching).first(part.leafCount)) {
        foldLeaf(leaf);
    }
    if (part.regions.size() > 1 || !part.diagrams.empty()) {
        RegionLp program(dual_, workspace_, part.regions, part.diagrams, unit_);
        if (!part.suitsSimplex && program.solveFromInside(control, mostPerStep)) {
            return;
        }
        if (control.shouldStop() || (!part.suitsSimplex && std::isfinite(mostPerStep))) {
            part.status = LpStatus::Stopped;
        } else if (part.canWiden) { // It is most likely infeasible, which simplex is slow to show.
            part.status = LpStatus::Infeasible;
        } else {
            part.status = program.solve(LinearProgram::Method::Dual, control);
        }
        return;
    }
    const int variable = part.regions[0];
    const double most = pricing_.bestActive(variable);
    bool chosen = false;
    workspace_.forEachActive(variable, [&](int state) {
        const bool takes = !chosen && dual_.score(variable, state) == most;
        workspace_.marginals[graph_.offset(variable) + state] = takes ? 1 : 0;
        chosen = chosen || takes;
    });
    part.status = maxplus::isAlive(most) ? LpStatus::Optimal : LpStatus::Infeasible;
}

/// Moves a leaf's preferences among its active entries to its open variable.
void Finisher::foldLeaf(int region) {
    const auto links = graph_.childLinks(region);
    const auto& link = graph_.link(*std::ranges::find_if(
        links, [&](int index) { return workspace_.isOpen(graph_.link(index).child); }));
    const double most = pricing_.bestActive(region);
    workspace_.forEachActive(region, [&](int entry) {
        dual_.message(link)[graph_.project(link, entry)] += most - dual_.score(region, entry);
    });
}

} // namespace tightrope
