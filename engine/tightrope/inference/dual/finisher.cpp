#include <tightrope/inference/dual/finisher.h>

#include <tightrope/core/parallel.h>
#include <tightrope/inference/tables/entries.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace tightrope {
namespace {

/// Once the rounds have cost this share of solving the whole program, that is done instead.
constexpr double shareOfWholeWorthTrying = 0.4;

// The table operations that take as long as each method does on a program with this many rows,
// fitted to measured times.
double simplexWork(double rows) {
    return 2e4 + 1e3 * rows + 15 * rows * rows;
}

double interiorWork(double rows) {
    return 1e5 + 7e3 * rows;
}

void sortDistinct(std::vector<int>& items) {
    std::ranges::sort(items);
    items.erase(std::unique(items.begin(), items.end()), items.end());
}

} // namespace

Finisher::Finisher(DualPoint& dual, double unit)
    : dual_(dual), graph_(dual.graph()), unit_(unit > 0 ? unit : 1), workspace_(graph_),
      activeCounts_(graph_.variableCount(), 0), pricing_(dual, workspace_, unit_),
      scratch_(graph_.largestSize()) {}

double Finisher::wholeWork(const RegionGraph& graph) {
    return interiorWork(graph.messageCount()) + 200.0 * graph.entryCount();
}

void Finisher::activate(int variable, int state) {
    if (!isActive(variable, state)) {
        workspace_.active[graph_.offset(variable) + state] = 1;
        if (++activeCounts_[variable] > 1) {
            unsolved_.push_back(variable);
        }
    }
}

void Finisher::startNear(std::span<const int> assignment, double margin) {
    suspects_.resize(graph_.regionCount());
    std::iota(suspects_.begin(), suspects_.end(), 0);
    for (int variable = 0; variable < graph_.variableCount(); ++variable) {
        activate(variable, assignment[variable]);
        dual_.belief(variable, scratch_.data());
        const double enough = maxplus::largest(scratch_.data(), graph_.size(variable)) - margin;
        for (int state = 0; state < graph_.size(variable); ++state) {
            if (scratch_[state] > enough) {
                activate(variable, state);
            }
        }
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

Finisher::Outcome Finisher::run(Budget budget, const RunControl& control,
                                const std::function<void()>& onRound) {
    while (!control.shouldStop()) {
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
        // Rounds over most of the model would add up to more than solving it whole.
        if (spent_ + work > shareOfWholeWorthTrying * wholeWork(graph_) && activateEverything()) {
            budget.total += work;
            continue;
        }
        spent_ += work;
        constexpr double worthThreads = 3e6;
        parallelFor(static_cast<int>(parts.size()), work > worthThreads ? control.threadCount() : 1,
                    [&](int index, int) { solve(parts[index], control); });
        std::vector<int> regions = std::exchange(suspects_, {});
        for (const Part& part : parts) {
            if (part.status == LpStatus::Stopped) {
                return Outcome::Stopped;
            }
            if (part.status == LpStatus::Infeasible && !widen(part.touching)) {
                return Outcome::Infeasible;
            }
            regions.insert(regions.end(), part.touching.begin(), part.touching.end());
        }
        sortDistinct(regions);
        for (const int region : regions) {
            const double level = pricing_.bestActive(region);
            pricing_.setLevel(region, level);
            if (!maxplus::isAlive(level) && !revive(region)) {
                return Outcome::Infeasible;
            }
        }
        if (!unsolved_.empty()) { // Feasibility comes first; these wait to be priced.
            suspects_ = std::move(regions);
            continue;
        }
        const auto improving = pricing_.price(regions);
        if (improving.empty()) {
            return Outcome::Optimal;
        }
        onRound();
        for (const auto& [variable, state] : improving) {
            activate(variable, state);
        }
    }
    return Outcome::Stopped;
}

bool Finisher::activateEverything() {
    if (std::ranges::count(workspace_.active, 0) == 0) {
        return false;
    }
    for (int variable = 0; variable < graph_.variableCount(); ++variable) {
        unsolved_.push_back(variable);
        for (int state = 0; state < graph_.size(variable); ++state) {
            activate(variable, state);
        }
    }
    return true;
}

/// Activates one more state of each of the regions' variables. False if none is left.
bool Finisher::widen(std::span<const int> regions) {
    std::vector<int> variables;
    for (const int region : regions) {
        variables.insert(variables.end(), graph_.variables(region).begin(),
                         graph_.variables(region).end());
    }
    sortDistinct(variables);
    bool widened = !unsolved_.empty(); // Another part may just have widened a shared variable.
    for (const int variable : variables) {
        dual_.belief(variable, scratch_.data());
        int chosen = -1;
        for (int state = 0; state < graph_.size(variable); ++state) {
            if (!isActive(variable, state) && maxplus::isAlive(scratch_[state]) &&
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

/// Whether a scope hangs from one open variable alone, and so needs no place in a program. It does
/// if it forbids one of that variable's states, which is only for as long as the others stay fixed.
bool Finisher::isLeaf(int region) const {
    const auto isOpen = [&](int variable) { return activeCounts_[variable] > 1; };
    const auto toVariable = [&](int link) {
        return graph_.link(link).child < graph_.variableCount();
    };
    bool leaf = graph_.parentLinks(region).empty() &&
                std::ranges::count_if(graph_.variables(region), isOpen) == 1 &&
                std::ranges::all_of(graph_.childLinks(region), toVariable);
    if (leaf) {
        forEachActive(region, [&](int entry) {
            leaf = leaf && maxplus::isAlive(dual_.score(region, entry));
        });
    }
    return leaf;
}

std::vector<Finisher::Part> Finisher::unsolvedParts() {
    std::vector<Part> parts;
    std::vector<char> seen(graph_.regionCount(), 0);
    for (const int variable : std::exchange(unsolved_, {})) {
        if (activeCounts_[variable] > 1 && seen[variable] == 0) {
            parts.push_back(partAround(variable, seen));
        }
    }
    return parts;
}

Finisher::Part Finisher::partAround(int variable, std::vector<char>& seen) {
    Part part;
    std::vector<int> open{variable};
    seen[variable] = 1;
    double rows = 0;
    for (std::size_t next = 0; next < open.size(); ++next) {
        for (const int region : graph_.regionsOf(open[next])) {
            if (std::exchange(seen[region], 1) != 0) {
                continue;
            }
            (isLeaf(region) ? part.touching : part.regions).push_back(region);
            for (const int other : graph_.variables(region)) {
                if (activeCounts_[other] > 1 && std::exchange(seen[other], 1) == 0) {
                    open.push_back(other);
                }
            }
        }
    }
    for (const int region : part.regions) {
        for (const int link : graph_.childLinks(region)) {
            double entries = 1;
            for (const int other : graph_.variables(graph_.link(link).child)) {
                entries *= activeCounts_[other];
            }
            rows += entries > 1 ? entries : 0;
        }
    }
    part.suitsSimplex = simplexWork(rows) <= interiorWork(rows);
    part.work = rows == 0 ? 200 : std::min(simplexWork(rows), interiorWork(rows));
    part.leafCount = part.touching.size();
    part.regions.insert(part.regions.end(), open.begin(), open.end());
    std::ranges::sort(part.regions, {}, [&](int region) {
        return std::pair(graph_.variables(region).size(), region);
    });
    part.touching.insert(part.touching.end(), part.regions.begin(), part.regions.end());
    return part;
}

void Finisher::solve(Part& part, const RunControl& control) {
    for (const int leaf : std::span(part.touching).first(part.leafCount)) {
        foldLeaf(leaf);
    }
    if (part.regions.size() > 1) {
        RegionLp program(dual_, workspace_, part.regions, unit_);
        if (part.suitsSimplex || !program.solveFromInside(control)) {
            part.status = control.shouldStop()
                              ? LpStatus::Stopped
                              : program.solve(LinearProgram::Method::Dual, control);
        }
        return;
    }
    const int variable = part.regions[0];
    const double most = pricing_.bestActive(variable);
    bool chosen = false;
    forEachActive(variable, [&](int state) {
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
        links, [&](int index) { return activeCounts_[graph_.link(index).child] > 1; }));
    const double most = pricing_.bestActive(region);
    forEachActive(region, [&](int entry) {
        dual_.message(link)[graph_.project(link, entry)] += most - dual_.score(region, entry);
    });
}

std::vector<double>& Finisher::marginals() {
    std::vector<double>& marginals = workspace_.marginals;
    // With at most one open variable, a region's marginal follows from that variable's.
    for (int region = 0; region < graph_.regionCount(); ++region) {
        const auto variables = graph_.variables(region);
        const auto isOpen = [&](int variable) { return activeCounts_[variable] > 1; };
        const auto open = std::ranges::find_if(variables, isOpen);
        if (open == variables.end()) {
            forEachActive(region, [&](int entry) { marginals[graph_.offset(region) + entry] = 1; });
        } else if (variables.size() > 1 && std::none_of(open + 1, variables.end(), isOpen)) {
            const int stride = strideOf(*open, variables, graph_.coordinates().stateCounts());
            forEachActive(region, [&](int entry) {
                marginals[graph_.offset(region) + entry] =
                    marginals[graph_.offset(*open) + entry / stride % graph_.size(*open)];
            });
        }
    }
    return marginals;
}

} // namespace tightrope
