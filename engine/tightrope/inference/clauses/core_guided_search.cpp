// The OLL algorithm for MaxSAT (Morgado, Dodaro and Marques-Silva, 2014). It assumes that nothing
// is lost, and each unsatisfiable core shows that something must be. The core's literals are then
// replaced by limits on how many of them are false, which totalizers count. Heavy literals are
// assumed first, and cores are relaxed only when no more can be found (Berg and Jarvisalo, 2017).
#include <tightrope/inference/clauses/core_guided_search.h>

#include <tightrope/inference/rounding/local_search.h>

#include <algorithm>
#include <utility>

namespace tightrope {
namespace {

using Answer = SatSolver::Answer;

/// The work that one attempt to shrink a core, or to exhaust it, may take.
constexpr double briefSolve = 5e6;
/// All such attempts in one step may take this share of the work so far.
constexpr double shareForPolishing = 0.3;
/// Each stratum reaches down to this share of its heaviest weight.
constexpr double stratumDepth = 0.5;

} // namespace

CoreGuidedSearch::CoreGuidedSearch(const Problem& problem, Incumbent& incumbent,
                                   const RunControl& control)
    : problem_(problem), incumbent_(incumbent), control_(control) {}

bool CoreGuidedSearch::advance(double allowance) {
    if (!encoding_) {
        encoding_ = encodeAsClauses(problem_, solver_, control_);
        if (!encoding_) {
            return false;
        }
        for (const auto& [literal, weight] : encoding_->softLiterals) {
            solver_.keep(literal);
        }
    }
    const double until = solver_.work() + allowance;
    bool isDone = false;
    while (!isDone && solver_.work() < until && !control_.shouldStop()) {
        isDone = step(until) || incumbent_.settles(bound());
    }
    return isDone;
}

/// True if nothing can beat the incumbent.
bool CoreGuidedSearch::step(double until) {
    std::vector<Literal> assumptions;
    for (const auto& [literal, weight] : encoding_->softLiterals) {
        if (weight >= threshold_) {
            assumptions.push_back(literal);
        }
    }
    const Answer answer = solver_.solve(assumptions, until, control_);
    if (answer == Answer::Unknown) {
        return false;
    }
    // A core that is left large weakens every later one, so the end of a turn does not cut this
    // short.
    until = std::max(until, (1 + shareForPolishing) * solver_.work());
    if (answer == Answer::Unsatisfiable) {
        std::vector<Literal> core = shrink(solver_.core(assumptions), until);
        const bool isEmpty = core.empty();
        if (!isEmpty) {
            payFor(std::move(core));
        }
        return isEmpty;
    }
    takeAssignment();
    if (waiting_.empty() && !lowerThreshold()) {
        return true;
    }
    for (const Core& core : std::exchange(waiting_, {})) {
        relax(core, until);
    }
    harden();
    return false;
}

void CoreGuidedSearch::takeAssignment() {
    const Coordinates& coordinates = *problem_.coordinates;
    Assignment assignment(coordinates.variableCount(), 0);
    for (int variable = 0; variable < coordinates.variableCount(); ++variable) {
        while (!solver_.isTrue(
            encoding_->states[coordinates.variableOffset(variable) + assignment[variable]])) {
            ++assignment[variable];
        }
    }
    improveLocally(problem_, assignment, control_);
    incumbent_.offer(std::move(assignment));
}

/// Leaves out each literal that the others can soon be refuted without, lightest first.
std::vector<Literal> CoreGuidedSearch::shrink(std::vector<Literal> core, double until) {
    std::ranges::stable_sort(core, std::greater(),
                             [&](Literal literal) { return encoding_->softLiterals.at(literal); });
    for (auto place = std::ssize(core) - 1; place >= 0 && core.size() > 1 && solver_.work() < until;
         --place) {
        std::vector<Literal> others = core;
        others.erase(others.begin() + place);
        if (solver_.solve(others, solver_.work() + briefSolve, control_) == Answer::Unsatisfiable) {
            const auto tried = std::span(others).subspan(place);
            core = solver_.core(others);
            place = std::ssize(core) - std::ssize(solver_.core(tried));
        }
    }
    return core;
}

void CoreGuidedSearch::payFor(std::vector<Literal> core) {
    std::map<Literal, double>& weights = encoding_->softLiterals;
    double least = -forbidden;
    for (const Literal literal : core) {
        least = std::min(least, weights.at(literal));
    }
    lost_ += least;
    for (const Literal literal : core) {
        // What rounding leaves of equal weights would only make for more strata.
        constexpr double rounding = 1e-14;
        weights.at(literal) -= least;
        if (weights.at(literal) <= rounding * least) {
            weights.erase(literal);
        }
    }
    waiting_.push_back({std::move(core), least});
}

void CoreGuidedSearch::relax(const Core& core, double until) {
    std::vector<Literal> clause;
    for (const Literal literal : core.literals) {
        clause.push_back(-literal);
        if (const auto known = limits_.extract(literal)) {
            const auto [counter, most, weight] = known.mapped();
            addLimit({counter, most + 1, weight});
        }
    }
    solver_.addClause(clause);
    // While the clauses alone refute a limit, its weight is lost too.
    Limit limit{addCounter(core.literals), 1, core.weight};
    for (; limit.most < std::ssize(clause) && solver_.work() < until; ++limit.most) {
        countUpTo(limit.counter, limit.most + 1);
        const Literal keptTo = -counters_[limit.counter].atLeast[limit.most];
        if (solver_.solve(std::span(&keptTo, 1), solver_.work() + briefSolve, control_) !=
            Answer::Unsatisfiable) {
            break;
        }
        lost_ += limit.weight;
        solver_.addClause({-keptTo});
    }
    addLimit(limit);
}

void CoreGuidedSearch::addLimit(const Limit& limit) {
    if (limit.most < counters_[limit.counter].size) {
        countUpTo(limit.counter, limit.most + 1);
        const Literal literal = -counters_[limit.counter].atLeast[limit.most];
        encoding_->softLiterals[literal] = limit.weight;
        limits_[literal] = limit;
    }
}

int CoreGuidedSearch::addCounter(std::span<const Literal> softLiterals) {
    Counter counter{.size = static_cast<int>(softLiterals.size())};
    if (counter.size == 1) {
        counter.atLeast = {-softLiterals[0]};
    } else {
        counter.left = addCounter(softLiterals.first(softLiterals.size() / 2));
        counter.right = addCounter(softLiterals.subspan(softLiterals.size() / 2));
    }
    counters_.push_back(std::move(counter));
    return static_cast<int>(counters_.size()) - 1;
}

void CoreGuidedSearch::countUpTo(int counter, int most) {
    Counter& own = counters_[counter];
    most = std::min(most, own.size);
    if (std::ssize(own.atLeast) >= most) {
        return;
    }
    countUpTo(own.left, most);
    countUpTo(own.right, most);
    const std::vector<Literal>& left = counters_[own.left].atLeast;
    const std::vector<Literal>& right = counters_[own.right].atLeast;
    for (int total = static_cast<int>(own.atLeast.size()) + 1; total <= most; ++total) {
        own.atLeast.push_back(solver_.addVariable());
        solver_.keep(own.atLeast.back());
        for (int fromLeft = std::max(0, total - static_cast<int>(right.size()));
             fromLeft <= std::min(total, static_cast<int>(left.size())); ++fromLeft) {
            std::vector<Literal> clause{own.atLeast.back()};
            if (fromLeft > 0) {
                clause.push_back(-left[fromLeft - 1]);
            }
            if (fromLeft < total) {
                clause.push_back(-right[total - fromLeft - 1]);
            }
            solver_.addClause(clause);
        }
    }
}

/// False if every soft literal is assumed already.
bool CoreGuidedSearch::lowerThreshold() {
    double heaviest = 0;
    for (const auto& [literal, weight] : encoding_->softLiterals) {
        heaviest = weight < threshold_ ? std::max(heaviest, weight) : heaviest;
    }
    threshold_ = stratumDepth * heaviest;
    return heaviest > 0;
}

/// A soft literal must hold if losing it could not beat the incumbent.
void CoreGuidedSearch::harden() {
    std::erase_if(encoding_->softLiterals, [&](const auto& soft) {
        const bool mustHold = incumbent_.settles(bound() - soft.second);
        if (mustHold) {
            solver_.addClause({soft.first});
        }
        return mustHold;
    });
}

} // namespace tightrope
