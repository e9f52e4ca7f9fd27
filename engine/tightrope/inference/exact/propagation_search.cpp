// Hybrid best-first search (Allouche, de Givry, Katsirelos, Schiex and Zytnicki, 2015): it takes
// the open node with the highest bound, and dives from there for a limited number of backtracks.
// Variables are chosen by their states left over their weighted degree (Boussemart et al., 2004).
#include <tightrope/inference/exact/propagation_search.h>

#include <algorithm>
#include <utility>

namespace tightrope {
namespace {

/// Dives are kept long enough for the way back to open nodes to take about this share of the work.
constexpr double replayingShare = 0.1;
constexpr double mostBacktracks = 1 << 14;
/// Beyond this many stored decisions, which take 20 bytes each, dives are not cut short.
constexpr std::size_t mostDecisions = 1 << 24;
/// A variable with more states left has them halved, since neighbouring states often fail alike.
constexpr std::size_t mostStatesTriedSingly = 10;

} // namespace

PropagationSearch::PropagationSearch(DualPoint& dual, const StateMask& mask, Incumbent& incumbent,
                                     const RunControl& control)
    : network_(dual, mask), incumbent_(incumbent), control_(control) {
    open_.push({network_.bound(), 0, -1});
}

bool PropagationSearch::advance(double allowance) {
    const double until = work() + allowance;
    while (!open_.empty() && work() < until && !control_.shouldStop()) {
        if (incumbent_.settles(bound()) || !network_.propagate(incumbent_.cutoff())) {
            open_ = {};
            break;
        }
        const OpenNode node = open_.top();
        open_.pop();
        const SoftNetwork::Mark root = network_.mark();
        const double before = work();
        const bool isOpen = replay(node.decision);
        replayingWork_ += work() - before;
        if (isOpen) {
            dive(node, until);
        }
        network_.undo(root);
        const double change = replayingWork_ > replayingShare * work()       ? 2
                              : replayingWork_ < replayingShare * work() / 2 ? 0.5
                                                                             : 1;
        backtracksPerDive_ = std::clamp(change * backtracksPerDive_, 1.0, mostBacktracks);
    }
    return open_.empty();
}

double PropagationSearch::work() const {
    // Its steps jump about in memory, and take longer than those along a table.
    constexpr double slowness = 1.5;
    return slowness * (network_.work() + choosingWork_);
}

PropagationSearch::Decision PropagationSearch::decide(int variable) const {
    // The best assignment so far is worth following wherever that is still possible.
    const auto& best = incumbent_.assignment();
    const int state = best && network_.has(variable, (*best)[variable])
                          ? (*best)[variable]
                          : network_.likeliestState(variable);
    const auto left = network_.states(variable);
    if (left.size() <= mostStatesTriedSingly) {
        return {-1, variable, state, state, false};
    }
    std::vector<int> sorted(left.begin(), left.end());
    std::ranges::sort(sorted);
    const int middle = sorted[sorted.size() / 2];
    return state < middle ? Decision{-1, variable, 0, middle - 1, false}
                          : Decision{-1, variable, middle, sorted.back(), false};
}

void PropagationSearch::impose(const Decision& decision) {
    network_.restrict(decision.variable, decision.firstState, decision.lastState,
                      !decision.isRefuted);
}

bool PropagationSearch::apply(const Decision& decision) {
    impose(decision);
    return network_.propagate(incumbent_.cutoff());
}

bool PropagationSearch::replay(int decision) {
    for (; decision >= 0; decision = decisions_[decision].parent) {
        impose(decisions_[decision]);
    }
    return network_.propagate(incumbent_.cutoff());
}

void PropagationSearch::dive(const OpenNode& node, double until) {
    steps_.clear();
    for (int backtracks = 0, nodes = 1;; ++nodes) {
        if ((backtracks >= backtracksPerDive_ && decisions_.size() < mostDecisions) ||
            work() > until || (nodes % 16 == 0 && control_.shouldStop())) {
            leaveOpen(node);
            return;
        }
        const int variable = chooseVariable();
        if (variable < 0) {
            Assignment assignment(network_.variableCount());
            for (int settled = 0; settled < network_.variableCount(); ++settled) {
                assignment[settled] = network_.states(settled)[0];
            }
            incumbent_.offer(std::move(assignment));
        } else {
            steps_.push_back({decide(variable), network_.mark(), network_.bound()});
            if (apply(steps_.back().decision)) {
                lastConflict_ = -1;
                continue;
            }
            lastConflict_ = variable;
        }
        ++backtracks;
        if (!backtrack()) {
            return;
        }
    }
}

/// Goes to the nearest other branch that survives propagation. False if there is none.
bool PropagationSearch::backtrack() {
    for (; !steps_.empty(); steps_.pop_back()) {
        Step& step = steps_.back();
        if (!std::exchange(step.decision.isRefuted, true) && !incumbent_.settles(step.bound)) {
            network_.undo(step.mark);
            if (apply(step.decision)) {
                return true;
            }
        }
    }
    return false;
}

/// Stores the dive's current node, and the branches that it has yet to take.
void PropagationSearch::leaveOpen(const OpenNode& start) {
    const auto store = [&](Decision decision, int parent) {
        decision.parent = parent;
        decisions_.push_back(decision);
        return static_cast<int>(decisions_.size()) - 1;
    };
    OpenNode node = start;
    for (const Step& step : steps_) {
        node = {std::min(node.bound, step.bound), node.depth + 1, node.decision};
        if (!step.decision.isRefuted && !incumbent_.settles(node.bound)) {
            Decision other = step.decision;
            other.isRefuted = true;
            open_.push({node.bound, node.depth, store(other, node.decision)});
        }
        node.decision = store(step.decision, node.decision);
    }
    open_.push({std::min(node.bound, network_.bound()), node.depth, node.decision});
}

/// -1 if every variable has just one state left.
int PropagationSearch::chooseVariable() {
    if (lastConflict_ >= 0 && network_.states(lastConflict_).size() > 1) {
        return lastConflict_;
    }
    int chosen = -1;
    std::pair<double, double> most{-1, 0};
    for (int variable = 0; variable < network_.variableCount(); ++variable) {
        const auto states = network_.states(variable);
        if (states.size() < 2) {
            continue;
        }
        const double urgency =
            network_.weightedDegree(variable) / static_cast<double>(states.size());
        constexpr double workPerVariable = 20;
        choosingWork_ += workPerVariable;
        if (urgency < most.first) {
            continue;
        }
        double dearest = 0;
        for (const int state : states) {
            dearest = std::max(dearest, network_.cost(variable, state));
        }
        if (std::pair(urgency, dearest) > most) {
            most = {urgency, dearest};
            chosen = variable;
        }
    }
    choosingWork_ += network_.variableCount();
    return chosen;
}

} // namespace tightrope
