#include <tightrope/inference/exact/incumbent.h>

#include <tightrope/inference/exact/elimination.h>
#include <tightrope/inference/exact/pruning.h>
#include <tightrope/inference/rounding/local_search.h>

namespace tightrope {

Incumbent::Incumbent(const Problem& problem, double floor, Effort& effort)
    : problem_(problem), effort_(effort), scale_(problem.scale()), value_(floor) {}

void Incumbent::offer(Assignment assignment) {
    if (const double value = problem_.score(assignment); value > value_) {
        value_ = value;
        assignment_ = std::move(assignment);
    }
}

bool Incumbent::settles(double bound) const {
    return bound == forbidden || boundsMeet(value_, bound, exactTolerance / 100, scale_);
}

Incumbent::Assessment Incumbent::sweep(Ascent& ascent, DualPoint& dual, int sweeps) {
    for (int done = 0; done < sweeps && !effort_.isExhausted(); ++done) {
        ascent.sweep(dual, effort_.control);
        effort_.spent += ascent.sweepWork();
    }
    Assessment assessment{dual.bound(), ascent.decode(dual)};
    offer(assessment.guess);
    if (!settles(assessment.bound)) {
        Assignment improved = assessment.guess;
        improveLocally(problem_, improved, effort_.control);
        offer(std::move(improved));
    }
    effort_.spent += 2 * ascent.sweepWork();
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
    // Planning and setting up tables, which is most of the cost of a small part.
    const double overhead = 2000.0 * part.coordinates->variableCount() +
                            300.0 * part.coordinates->scopeCount() + 5.0 * part.coordinates->size();
    const auto plan = planElimination(*part.coordinates,
                                      effort_.afford(allowance / eliminationCost), effort_.control);
    const double work = overhead + (plan ? plan->work * eliminationCost : 0);
    effort_.spent += work;
    allowance -= work;
    return plan ? eliminate(part, *plan, effort_.control) : std::nullopt;
}

} // namespace tightrope
