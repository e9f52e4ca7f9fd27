// The default exact solver. Dual ascent bounds the problem and rules states out, and whenever that
// shrinks the problem enough, the search moves to what is left. Soft arc consistency, a SAT solver
// and local search take turns with it. The numbers behind these choices are in search_tuning.h.
#include <tightrope/inference/exact/search.h>

#include <tightrope/inference/exact/catalogue.h>
#include <tightrope/inference/exact/elimination.h>
#include <tightrope/inference/exact/pruning.h>
#include <tightrope/inference/exact/search_tuning.h>
#include <tightrope/inference/relaxed/relaxed_solver.h>

#include <algorithm>
#include <utility>

namespace tightrope {
namespace {

/// What the caller does during a pause is none of the search's stages.
constexpr std::string_view pauseStage = "pause";

/// The messages of a problem without clusters, on the scopes and states that a part of it keeps.
/// Where a scope has lost a variable they start again from 0.
std::vector<double> messagesWithin(const SubProblem& part, const Coordinates& whole,
                                   std::span<const double> messages) {
    if (messages.empty()) {
        return {};
    }
    std::vector<int> firstMessages{whole.labelCount()};
    for (int scope = 0; scope < whole.scopeCount(); ++scope) {
        firstMessages.push_back(firstMessages.back());
        for (const int variable : whole.scope(scope)) {
            firstMessages.back() += whole.states(variable);
        }
    }
    const Coordinates& own = *part.problem.coordinates;
    std::vector<double> kept(own.labelCount(), 0);
    std::vector<int> variables;
    for (int scope = 0; scope < own.scopeCount(); ++scope) {
        variables.clear();
        for (const int variable : own.scope(scope)) {
            variables.push_back(part.variables[variable]);
        }
        const std::optional<int> found = whole.findScope(variables);
        int first = found ? firstMessages[*found] : 0;
        for (const int variable : own.scope(scope)) {
            for (const int state : part.states[variable]) {
                kept.push_back(found ? messages[first + state] : 0);
            }
            first += whole.states(part.variables[variable]);
        }
    }
    return kept;
}

bool hasSmallDiagram(const Coordinates& coordinates) {
    return std::ranges::any_of(coordinates.diagrams(), [&](const auto& diagram) {
        return suitsATable(*diagram.shape, diagram.variables, coordinates.stateCounts());
    });
}

ExactResult solveBySearch(const Problem& problem, const ExactOptions& options,
                          const RunControl& control, const SearchHooks& hooks) {
    StageTimes stages;
    Interruption interruption(control);
    Effort effort{interruption.control(), stages, options.workLimit};
    ExactResult result =
        Search(problem, forbidden, effort, interruption, hooks).run(options.relaxed);
    std::erase_if(stages, [](const StageTime& time) { return time.stage == pauseStage; });
    result.stages = std::move(stages);
    return result;
}

} // namespace

Search::Search(const Problem& problem, double floor, Effort& effort, Interruption& interruption,
               SearchHooks hooks)
    : problem_(problem), coordinates_(*problem.coordinates), effort_(effort),
      interruption_(interruption), hooks_(std::move(hooks)), start_(effort.spent),
      incumbent_(problem, floor, effort), mask_(allowedStates(problem)) {}

ExactResult Search::run(const RelaxedResult* relaxed) {
    if (relaxed != nullptr && relaxed->hasPoint()) {
        incumbent_.offer(largestMarginals(coordinates_, relaxed->marginals));
    }
    const bool isSmall =
        coordinates_.variableCount() <= searchTuning.mostVariablesForImmediateElimination;
    if (!moveToSmaller(searchTuning.restartShareBeforeAscent,
                       hooks_.clusters.empty() ? inheritedMessages() : std::span<const double>()) &&
        !(isSmall &&
          eliminateWhole(searchTuning.immediateEliminationPerEntry * coordinates_.size())) &&
        !keepPersistent(relaxed)) {
        sides_ = std::make_unique<SideSearches>(problem_, incumbent_, effort_, interruption_);
        effort_.onWork = [this] { takeSideTurns(); };
        ascend(relaxed != nullptr && hooks_.dual != nullptr);
        endSideSearches();
    }
    return {.value = incumbent_.value(),
            .upperBound = isProven() ? incumbent_.value() : bound_,
            .assignment = incumbent_.assignment().value_or(Assignment()),
            .solver = method_};
}

std::span<const double> Search::inheritedMessages() const {
    return hooks_.dual != nullptr ? hooks_.dual->messages : std::span<const double>();
}

/// For a method that has ruled out everything but the incumbent.
void Search::complete(const char* method) {
    if (!std::exchange(isComplete_, true)) {
        lowerBound(incumbent_.value(), method);
        method_ = method;
    }
}

void Search::lowerBound(double bound, const char* method) {
    dualBound_ = std::min(dualBound_, bound);
    takeBound(bound, method);
}

void Search::takeBound(double bound, const char* method) {
    bound = incumbent_.lattice().atOrBelow(bound);
    if (bound < bound_) {
        method_ = isProven() ? method_ : method;
        bound_ = bound;
    }
    effort_.control.report({method, {}, incumbent_.value(), std::max(bound_, incumbent_.value())});
}

void Search::takeSideTurns() {
    if (!sides_->isTurnDue(spent())) {
        return;
    }
    endSideTurn();
    if (isOver()) {
        return;
    }
    if (hooks_.onPause && effort_.spent + effort_.spentAside > hooks_.pauseAfter) {
        const StageTimer timer(effort_.stages, pauseStage);
        std::exchange(hooks_.onPause, nullptr)(incumbent_.assignment().value_or(Assignment()));
    }
    sides_->startTurn(spent(), dualBound_, bound_);
}

void Search::endSideTurn() {
    sides_->endTurn([&](const char* method, double bound) {
        if (bound == forbidden) {
            isComplete_ = false; // On one thread, the dual side would not have finished first.
            complete(method);
        } else {
            takeBound(bound, method);
        }
    });
    if (isProven()) {
        interruption_.request(); // The dual side may be within a long step.
    }
}

void Search::endSideSearches() {
    if (sides_) {
        effort_.onWork = nullptr;
        endSideTurn();
        sides_.reset();
    }
}

/// Hands over to a search of the masked states if they leave less than this share of the
/// entries. True if so, or if they leave nothing.
bool Search::moveToSmaller(double share, std::span<const double> messages) {
    const double left = entriesLeft(coordinates_, mask_);
    if (left == 0 && coordinates_.variableCount() > 0) {
        complete("pruning");
        return true;
    }
    // A smaller copy shares no tables, and must not take much more memory than the whole.
    constexpr double alwaysAffordable = 4e6;
    if ((left >= share * coordinates_.unsharedSize() && !hasSmallDiagram(coordinates_)) ||
        left > std::max<double>(coordinates_.size(), alwaysAffordable) || effort_.isExhausted()) {
        return false;
    }
    endSideSearches();
    if (isOver()) {
        return true;
    }
    const StageTimer timer(effort_.stages, "pruning");
    Assignment whole;
    const SubProblem rest = restrictTo(problem_, mask_, whole);
    constexpr double copyingWorkPerEntry = 10;
    effort_.spend(copyingWorkPerEntry * left);
    const auto takeOver = [&](const Assignment& ofRest) {
        if (ofRest.size() == rest.variables.size()) {
            rest.lift(ofRest, whole);
            incumbent_.offer(whole);
        }
    };
    const SavedDual inherited{.messages = messagesWithin(rest, coordinates_, messages)};
    SearchHooks hooks{messages.empty() ? nullptr : &inherited, {}, hooks_.pauseAfter};
    if (hooks_.onPause) {
        hooks.onPause = [&](const Assignment& ofRest) {
            takeOver(ofRest);
            hooks_.onPause(incumbent_.assignment().value_or(Assignment()));
        };
    }
    Search smaller(rest.problem, incumbent_.value(), effort_, interruption_, hooks);
    const ExactResult result = smaller.run(nullptr);
    takeOver(result.assignment);
    // The rest's own verdict stands: its sums round differently from ours.
    result.upperBound <= result.value ? complete("") : lowerBound(result.upperBound, "");
    method_ = result.solver;
    return true;
}

/// Persistency (Hammer, Hansen and Simeone, 1984): on binary pairwise models, a variable that
/// is integral in the relaxation keeps its state in some best assignment.
bool Search::keepPersistent(const RelaxedResult* relaxed) {
    if (!coordinates_.isBinary() || !coordinates_.isPairwise() || !coordinates_.isPlain()) {
        return false;
    }
    const StageTimer timer(effort_.stages, "persistency");
    const bool reusable = relaxed != nullptr && relaxed->isPersistent;
    const RelaxedResult own =
        reusable
            ? RelaxedResult()
            : makeRelaxedSolver(problem_.coordinates)->solveOrdinary(problem_, effort_.control);
    const RelaxedResult& roof = reusable ? *relaxed : own;
    constexpr double flowWorkPerEntry = 30;
    effort_.spend(flowWorkPerEntry * coordinates_.size());
    lowerBound(roof.upperBound, "relaxation");
    if (!boundsMeet(roof.value, roof.upperBound, exactTolerance, problem_)) {
        return isOver();
    }
    incumbent_.offer(largestMarginals(coordinates_, roof.marginals));
    for (int entry = 0; entry < coordinates_.variableEntries(); ++entry) {
        mask_[entry] = static_cast<char>(roof.marginals[entry] > 0);
    }
    return isOver() || moveToSmaller(searchTuning.restartShareBeforeAscent);
}

bool Search::eliminateWhole(double allowance) {
    const StageTimer timer(effort_.stages, "elimination");
    allowance = effort_.afford(allowance) / eliminationCost;
    if (!plan_ && allowance > planAgainAt_) {
        // Planning costs much the same for any limit, so later tries look far ahead.
        const double before = spent();
        const double patience = std::max(allowance / 4, searchTuning.leastPlanning);
        plan_ = planElimination(coordinates_, planAgainAt_ > 0 ? mostEliminationWork : allowance,
                                patience, effort_);
        planAgainAt_ = planAgainAt_ == 0              ? allowance
                       : spent() - before >= patience ? 8 * allowance
                                                      : -forbidden;
    }
    if (!plan_ || plan_->work > std::max(allowance, 1.0)) {
        return false;
    }
    effort_.spent += plan_->work * eliminationCost; // It will end the search, so none waits.
    if (auto best = eliminate(problem_, *plan_, effort_.control)) {
        incumbent_.offer(std::move(best->assignment));
        complete("elimination");
    }
    return true;
}

ExactSolverEntry searchSolver() {
    return {.name = "search",
            .description =
                "tightening, elimination, branch and bound and a SAT solver, as the model needs",
            .isAnytime = true,
            .solve = solveBySearch};
}

} // namespace tightrope
