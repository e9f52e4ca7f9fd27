#include <tightrope/inference/exact/incumbent.h>

#include <tightrope/inference/exact/elimination.h>
#include <tightrope/inference/exact/pruning.h>
#include <tightrope/inference/exact/search_tuning.h>
#include <tightrope/inference/rounding/local_search.h>

#include <utility>

namespace tightrope {
namespace {

/// Each connected piece in which two assignments differ is independent of the others, so it can
/// take the better side (partition crossover; Tinos, Whitley and Chicano, 2015). `other` is
/// allowed.
void takeBetterPieces(const Problem& problem, const Assignment& other, Assignment& own) {
    const Coordinates& coordinates = *problem.coordinates;
    std::vector<char> isSeen(own.size(), 0);
    std::vector<char> isCounted(coordinates.scopeCount(), 0);
    std::vector<int> piece;
    const auto reach = [&](int variable) {
        if (own[variable] != other[variable] && std::exchange(isSeen[variable], 1) == 0) {
            piece.push_back(variable);
        }
    };
    for (int start = 0; start < std::ssize(own); ++start) {
        piece.clear();
        reach(start);
        double lead = 0;
        for (std::size_t next = 0; next < piece.size();) { // The list grows meanwhile.
            const int variable = piece[next++];
            const auto scores = coordinates.ofVariable(problem.scores, variable);
            lead += scores[own[variable]] - scores[other[variable]];
            for (const int scope : coordinates.scopesOf(variable)) {
                if (std::exchange(isCounted[scope], 1) == 0) {
                    lead += problem.scores[coordinates.entry(scope, own)] -
                            problem.scores[coordinates.entry(scope, other)];
                    std::ranges::for_each(coordinates.scope(scope), reach);
                }
            }
        }
        for (const int variable : lead < 0 ? piece : std::span<const int>()) {
            own[variable] = other[variable];
        }
    }
}

} // namespace

Incumbent::Incumbent(const Problem& problem, double floor, Effort& effort)
    : problem_(problem), effort_(effort), scale_(problem.scale()), lattice_(problem) {
    setValue(floor);
}

Incumbent::Incumbent(const Incumbent& other, Effort& effort)
    : problem_(other.problem_), effort_(effort), scale_(other.scale_), lattice_(other.lattice_) {
    adopt(other);
}

void Incumbent::adopt(const Incumbent& other) {
    value_ = other.value_;
    cutoff_ = other.cutoff_;
    assignment_ = other.assignment_;
}

void Incumbent::offer(Assignment assignment) {
    if (const double value = problem_.score(assignment); value > value_) {
        setValue(value);
        assignment_ = std::move(assignment);
    }
}

void Incumbent::combine(Assignment assignment) {
    if (assignment_ && problem_.coordinates->diagrams().empty()) {
        takeBetterPieces(problem_, *assignment_, assignment);
    }
    offer(std::move(assignment));
}

void Incumbent::setValue(double value) {
    value_ = value;
    if (value != forbidden) {
        cutoff_ = std::max(value + exactTolerance / 100 * std::max(scale_, std::abs(value)),
                           lattice_.highestBoundFor(value));
    }
}

Incumbent::Assessment Incumbent::sweep(Ascent& ascent, DualPoint& dual, int sweeps) {
    for (int done = 0; done < sweeps && !effort_.isExhausted(); ++done) {
        if (done > 0 && done % searchTuning.sweepsBetweenGuesses == 0) {
            combine(ascent.decode(dual));
            effort_.spend(ascent.sweepWork() / 2);
        }
        ascent.sweep(dual, effort_.control);
        effort_.spend(ascent.sweepWork());
    }
    Assessment assessment{dual.bound(), ascent.decode(dual)};
    offer(assessment.guess);
    if (!settles(assessment.bound)) {
        Assignment improved = assessment.guess;
        improveLocally(problem_, improved, effort_.control);
        combine(std::move(improved));
    }
    effort_.spend(2 * ascent.sweepWork());
    return assessment;
}

std::vector<double> Incumbent::prune(DualPoint& dual, double bound, StateMask& mask) {
    std::vector<double> bounds = boundsByState(dual, bound);
    const RegionGraph& graph = dual.graph();
    for (int variable = 0; variable < graph.variableCount(); ++variable) {
        for (int state = 0; state < graph.size(variable); ++state) {
            const int entry = graph.offset(variable) + state;
            if (mask[entry] == 0 || settles(bounds[entry])) {
                mask[entry] = 0;
                dual.ruleOut(variable, state);
            }
        }
    }
    return bounds;
}

std::optional<ScoredAssignment> Incumbent::eliminateWithin(const Problem& part, double& allowance) {
    // Setting up its tables, which is most of the cost of a small part.
    const double overhead = 2000.0 * part.coordinates->variableCount() +
                            300.0 * part.coordinates->scopeCount() + 5.0 * part.coordinates->size();
    const double before = effort_.spent;
    const auto plan = planElimination(
        *part.coordinates, effort_.afford(allowance / eliminationCost), allowance, effort_);
    effort_.spend(overhead + (plan ? plan->work * eliminationCost : 0));
    allowance -= effort_.spent - before;
    return plan ? eliminate(part, *plan, effort_.control) : std::nullopt;
}

} // namespace tightrope
