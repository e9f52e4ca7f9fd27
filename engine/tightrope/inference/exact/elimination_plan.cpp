// Chooses the order of variable elimination, by the weighted min-fill heuristic with random
// restarts, or by a breadth-first front, which suits grids.
#include <tightrope/inference/exact/elimination_plan.h>

#include <tightrope/core/random.h>
#include <tightrope/inference/exact/unrolling.h>
#include <tightrope/model/neighbours.h>

#include <algorithm>
#include <limits>
#include <queue>
#include <tuple>
#include <utility>

namespace tightrope {
namespace {

/// Scanning the list of a variable with this many neighbours, once for each, would be quadratic.
constexpr std::size_t hub = 300;

/// Eliminates variables from the graph alone, to count what the tables would cost.
class Rehearsal {
public:
    Rehearsal(const Coordinates& coordinates, Neighbours neighbours, double workLimit,
              double giveUpAt, Effort& effort)
        : coordinates_(coordinates), neighbours_(std::move(neighbours)),
          marks_(neighbours_.size(), 0), workLimit_(workLimit), giveUpAt_(giveUpAt),
          effort_(effort) {}

    /// Always takes the variable whose neighbours lack the fewest links, weighted by their states.
    /// Seeds other than 0 blur that choice a little.
    std::optional<EliminationPlan> leastFill(int seed) {
        using Candidate = std::tuple<double, double, int>;
        std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> queue;
        std::vector<Candidate> latest(neighbours_.size());
        Random random(seed);
        const auto rate = [&](int variable) {
            const double size = tableSize(variable);
            const double blur = seed == 0 ? 1 : random.uniform(1, 1.3);
            latest[variable] = {size * coordinates_.states(variable) > workLimit_ ||
                                        size > largestEliminationTable
                                    ? std::numeric_limits<double>::max()
                                    : fill(variable) * blur,
                                size, variable};
            queue.push(latest[variable]);
        };
        for (int variable = 0; variable < coordinates_.variableCount(); ++variable) {
            rate(variable);
            if (!mayGoOn()) {
                return std::nullopt;
            }
        }
        while (plan_.order.size() < neighbours_.size()) {
            const Candidate candidate = queue.top();
            queue.pop();
            const int variable = std::get<2>(candidate);
            if (candidate != latest[variable]) {
                continue;
            }
            std::get<2>(latest[variable]) = -1;
            if (!eliminate(variable)) {
                return std::nullopt;
            }
            std::ranges::for_each(affectedBy(variable, std::get<0>(candidate) > 0), rate);
        }
        return std::move(plan_);
    }

    /// Sweeps a front across each component from a far corner, which suits grids.
    std::optional<EliminationPlan> frontwards() {
        std::vector<int> order;
        std::vector<char> probed(neighbours_.size(), 0);
        std::vector<char> ordered(neighbours_.size(), 0);
        std::vector<int> probe;
        for (int start = 0; start < coordinates_.variableCount(); ++start) {
            if (probed[start] == 0) {
                spread(start, probed, probe);
                spread(probe.back(), ordered, order);
            }
        }
        const bool fits =
            std::ranges::all_of(order, [&](int variable) { return eliminate(variable); });
        return fits ? std::optional(std::move(plan_)) : std::nullopt;
    }

    double uncounted() const { return uncounted_; }

private:
    void spread(int start, std::vector<char>& seen, std::vector<int>& order) const {
        seen[start] = 1;
        order.push_back(start);
        for (std::size_t next = order.size() - 1; next < order.size(); ++next) {
            for (const int other : neighbours_[order[next]]) {
                if (std::exchange(seen[other], 1) == 0) {
                    order.push_back(other);
                }
            }
        }
    }

    /// Whose fill an elimination changed: the neighbours', and if it linked any of those, also that
    /// of whoever is next to two of them.
    std::vector<int> affectedBy(int variable, bool addedLinks) {
        std::vector<int> affected = neighbours_[variable];
        mark(variable);
        const int listed = mark_;
        const int metOnce = ++mark_;
        for (const int first : addedLinks ? neighbours_[variable] : std::span<const int>()) {
            for (const int second :
                 neighbours_[first].size() <= hub ? neighbours_[first] : std::span<const int>()) {
                if (marks_[second] == metOnce) {
                    affected.push_back(second);
                }
                marks_[second] =
                    marks_[second] == metOnce || marks_[second] == listed ? listed : metOnce;
            }
        }
        return affected;
    }

    double tableSize(int variable) const {
        double size = 1;
        for (const int other : neighbours_[variable]) {
            size *= coordinates_.states(other);
            if (size > largestEliminationTable) {
                break;
            }
        }
        return size;
    }

    void mark(int variable) {
        ++mark_;
        for (const int other : neighbours_[variable]) {
            marks_[other] = mark_;
        }
    }

    double fill(int variable) {
        mark(variable);
        std::int64_t total = 0;
        for (const int other : neighbours_[variable]) {
            total += coordinates_.states(other);
        }
        std::int64_t missing = 0;
        for (const int first : neighbours_[variable]) {
            std::int64_t joined = coordinates_.states(first);
            if (neighbours_[first].size() > hub) {
                continue;
            }
            for (const int second : neighbours_[first]) {
                joined += marks_[second] == mark_ ? coordinates_.states(second) : 0;
            }
            missing += coordinates_.states(first) * (total - joined);
            uncounted_ += 3 * static_cast<double>(neighbours_[first].size() + 10);
        }
        return static_cast<double>(missing);
    }

    bool mayGoOn() {
        constexpr double workPerVariable = 300;
        constexpr double workBetweenChecks = 1e5;
        uncounted_ += workPerVariable;
        return uncounted_ < workBetweenChecks ||
               (effort_.spend(std::exchange(uncounted_, 0)) && effort_.spent < giveUpAt_);
    }

    bool eliminate(int variable) {
        const double size = tableSize(variable);
        plan_.work += size * coordinates_.states(variable);
        if (size > largestEliminationTable || plan_.work > workLimit_ || !mayGoOn()) {
            return false;
        }
        plan_.order.push_back(variable);
        for (const int first : neighbours_[variable]) {
            std::erase(neighbours_[first], variable);
            if (neighbours_[variable].size() == 1) {
                break;
            }
            mark(first);
            for (const int second : neighbours_[variable]) {
                if (second != first && marks_[second] != mark_) {
                    neighbours_[first].push_back(second);
                }
            }
        }
        return true;
    }

    const Coordinates& coordinates_;
    Neighbours neighbours_;
    std::vector<int> marks_;
    int mark_ = 0;
    double workLimit_;
    double giveUpAt_;
    Effort& effort_;
    EliminationPlan plan_;
    double uncounted_ = 0;
};

} // namespace

std::optional<EliminationPlan> planElimination(const Coordinates& coordinates, double workLimit,
                                               double patience, Effort& effort) {
    if (!coordinates.diagrams().empty()) {
        const auto unrolled =
            unrolledCoordinates(coordinates, std::min(workLimit, largestEliminationTable));
        return unrolled ? planElimination(*unrolled, workLimit, patience, effort) : std::nullopt;
    }
    const Neighbours neighbours = neighboursIn(coordinates);
    workLimit = std::min(workLimit, mostEliminationWork);
    std::optional<EliminationPlan> best;
    const double start = effort.spent;
    constexpr int attempts = 30;
    for (int attempt = 0; attempt < attempts && !effort.isExhausted(); ++attempt) {
        Rehearsal rehearsal(coordinates, neighbours, best ? best->work : workLimit,
                            effort.spent + patience, effort);
        if (auto plan = attempt == 1 ? rehearsal.frontwards() : rehearsal.leastFill(attempt)) {
            best = std::move(plan);
        }
        // Look further only while looking costs much less than the plan in hand.
        effort.spend(rehearsal.uncounted());
        if (best ? 8 * (effort.spent - start) > best->work : attempt >= 1) {
            break;
        }
    }
    return best;
}

} // namespace tightrope
