#include <tightrope/inference/dual/ascent.h>
#include <tightrope/inference/dual/finisher.h>
#include <tightrope/inference/dual/local_repair.h>
#include <tightrope/inference/relaxed/catalogue.h>
#include <tightrope/inference/relaxed/relaxed_solver.h>

#include <algorithm>
#include <cmath>

namespace tightrope {
namespace {

/// Ascent is slowing, or crawling, when a batch of sweeps closes less than this share of the gap
/// between the bound and the best assignment.
constexpr double slowing = 0.1;
constexpr double crawling = 0.02;
/// The exact finish starts with the states whose belief is within this share of the problem's scale
/// of their variable's best.
constexpr double nearlyBest = 0.02;

constexpr std::string_view ascentName = "dual-ascent";

/// One solve. Sweeps of ascent alternate with attempts to finish exactly. An attempt is allowed
/// about as much work as the sweeps have had, so that neither can waste more than a constant share.
class AscentRun {
public:
    AscentRun(const RegionGraph& graph, Ascent& ascent, const Problem& problem,
              const RunControl& control, const SolveHooks& hooks)
        : graph_(graph), ascent_(ascent), problem_(problem), control_(control), hooks_(hooks),
          dual_(graph, problem), scale_(problem.scale()) {
        result_.solver = ascentName;
    }

    RelaxedResult run() {
        if (!resume()) {
            ascend();
        }
        // An assignment that ties with a fractional point is the better answer.
        if (assignmentValue_ > result_.value ||
            boundsMeet(assignmentValue_, result_.upperBound, exactTolerance / 10, scale_)) {
            result_.value = assignmentValue_;
            result_.marginals = indicators(graph_.coordinates(), assignment_);
            saveWarmStart({});
        }
        return std::move(result_);
    }

private:
    double workLeft() const {
        return hooks_.workLimit > 0 ? hooks_.workLimit - result_.work : -forbidden;
    }

    /// Tries to repair the last optimum where the scores changed. True if that settles the solve.
    bool resume() {
        const SavedDual* saved = std::get_if<SavedDual>(hooks_.warm);
        if (saved == nullptr) {
            return false;
        }
        dual_.setMessages(saved->messages, false);
        if (saved->optimum.empty() || !graph_.coordinates().isPlain() ||
            saved->graph != graph_.fingerprint() ||
            saved->optimum.back().entry >= graph_.entryCount()) {
            return false;
        }
        const StageTimer timer(result_.stages, "repair of the last optimum");
        std::vector<double> marginals(graph_.entryCount(), 0);
        for (const auto [entry, marginal] : saved->optimum) {
            marginals[entry] = marginal;
        }
        if (repairLocally(dual_, marginals, scale_, control_)) {
            takePoint({marginals.begin(), marginals.begin() + graph_.coordinates().size()});
            saveWarmStart(marginals);
            return true;
        }
        Finisher finisher(dual_, scale_);
        constexpr double fewChanges = 0.1;
        constexpr double sweepsWorth = 50;
        return finisher.startFrom(std::move(marginals)) <= fewChanges &&
               finish(finisher, {.firstRound = sweepsWorth * ascent_.sweepWork()});
    }

    void ascend() {
        const StageTimer timer(result_.stages, "dual ascent");
        double lastBound = -forbidden;
        for (int batch = 1;; batch = std::max(2, sweeps_ / 2)) {
            for (int sweep = 0; sweep < batch && ascent_.sweep(dual_, control_); ++sweep) {
                ++sweeps_;
                result_.work += ascent_.sweepWork();
                if (hooks_.observer) {
                    measure();
                    showBeliefs();
                }
            }
            const double bound = measure();
            control_.report(
                {"dual ascent", {}, std::max(assignmentValue_, result_.value), result_.upperBound});
            if (bound == forbidden || control_.shouldStop() || workLeft() <= 0 ||
                boundsMeet(assignmentValue_, bound, exactTolerance / 10, scale_)) {
                return;
            }
            const double progress = lastBound - bound;
            lastBound = bound;
            if (const auto budget = budgetAfter(progress, bound);
                budget && finishFromBeliefs(*budget)) {
                return;
            }
        }
    }

    /// While the bound falls fast, finishing is premature. Once it crawls, more sweeps would hardly
    /// shrink the job, so an attempt that can afford its first round is seen through.
    std::optional<Finisher::Budget> budgetAfter(double progress, double bound) const {
        constexpr int mostSweeps = 1000;
        const double size = std::max(scale_, std::abs(bound));
        if (sweeps_ > mostSweeps || progress <= exactTolerance * size) {
            return Finisher::Budget{};
        }
        const double gap = assignmentValue_ == forbidden ? size / 100 : bound - assignmentValue_;
        const double allowance = ascent_.sweepWork() * sweeps_;
        if (progress <= crawling * gap) {
            return Finisher::Budget{.firstRound = allowance};
        }
        return progress <= slowing * gap ? std::optional(Finisher::Budget{.total = allowance})
                                         : std::nullopt;
    }

    /// Gives the current bound, and keeps it and the decoded assignment if they are the best yet.
    double measure() {
        const double bound = dual_.bound();
        result_.upperBound = std::min(result_.upperBound, bound);
        Assignment decoded = ascent_.decode(dual_);
        if (const double value = problem_.score(decoded);
            value > assignmentValue_ || assignmentValue_ == forbidden) {
            assignmentValue_ = value;
            assignment_ = std::move(decoded);
        }
        return bound;
    }

    bool finishFromBeliefs(Finisher::Budget budget) {
        const StageTimer timer(result_.stages, "exact finish");
        for (int pass = 0; pass < 4 + sweeps_ / 10; ++pass) {
            ascent_.balance(dual_, control_);
        }
        Finisher finisher(dual_, scale_);
        finisher.startNear(assignment_, scale_ * nearlyBest);
        return finish(finisher, budget);
    }

    /// False, with the messages as they were, if sweeps should go on: it would cost more than
    /// `budget`.
    bool finish(Finisher& finisher, Finisher::Budget budget) {
        const std::vector<double> messages = dual_.messages();
        const bool isLastAttempt = budget.total == -forbidden && budget.firstRound == -forbidden;
        const bool keepsPoints = hooks_.observer || budget.total == -forbidden;
        budget.total = std::min(budget.total, workLeft());
        const auto outcome =
            finisher.run(budget, result_.upperBound - exactTolerance / 10 * scale_, control_, [&] {
                if (keepsPoints) {
                    takePoint(finisher.point());
                }
                control_.report({"exact finish",
                                 {},
                                 std::max(assignmentValue_, result_.value),
                                 result_.upperBound});
            });
        result_.work += finisher.spent();
        if (outcome == Finisher::Outcome::TooCostly) {
            dual_.setMessages(messages, true);
            return isLastAttempt;
        }
        if (outcome == Finisher::Outcome::Infeasible) {
            result_.upperBound = forbidden;
        } else if (outcome == Finisher::Outcome::Optimal) {
            result_.value = forbidden;
            takePoint(finisher.point());
            if (!boundsMeet(result_.value, dual_.bound(), exactTolerance, scale_)) {
                dual_.setMessages(messages, true); // It was these that proved the bound.
            }
            saveWarmStart(finisher.regionMarginals());
        }
        return true;
    }

    void takePoint(Marginals point) {
        result_.upperBound = std::min(result_.upperBound, dual_.bound());
        const double value = problem_.value(point);
        if (hooks_.observer) {
            hooks_.observer({"exact finish", sweeps_ + ++rounds_, result_.upperBound,
                             std::max({value, result_.value, assignmentValue_}),
                             std::span(point).first(graph_.coordinates().variableEntries()), true,
                             assignment_});
        }
        if (value > result_.value) {
            result_.value = value;
            result_.marginals = std::move(point);
        }
    }

    void showBeliefs() {
        std::vector<double> beliefs(graph_.coordinates().variableEntries());

        for (int variable = 0; variable < graph_.variableCount(); ++variable) {
            const auto values =
                std::span(beliefs).subspan(graph_.offset(variable), graph_.size(variable));
            dual_.belief(variable, values.data());
            maxplus::soften(values, 0.1 * scale_);
        }
        hooks_.observer({"dual ascent", sweeps_ + rounds_, result_.upperBound,
                         std::max(result_.value, assignmentValue_), beliefs, false, assignment_});
    }

    /// With no marginals, the optimum is the assignment.
    void saveWarmStart(std::span<const double> marginals) const {
        if (hooks_.warm == nullptr) {
            return;
        }
        SavedDual saved{graph_.fingerprint(), dual_.messages(), {}};
        if (!graph_.coordinates().isPlain()) { // Repair needs each scope's own marginals.
            *hooks_.warm = std::move(saved);
            return;
        }
        for (int entry = 0; entry < std::ssize(marginals); ++entry) {
            if (marginals[entry] > 0) {
                saved.optimum.push_back({entry, marginals[entry]});
            }
        }
        for (int region = 0; marginals.empty() && region < graph_.regionCount(); ++region) {
            saved.optimum.push_back({graph_.offset(region) + graph_.entry(region, assignment_), 1});
        }
        *hooks_.warm = std::move(saved);
    }

    const RegionGraph& graph_;
    Ascent& ascent_;
    const Problem& problem_;
    const RunControl& control_;
    const SolveHooks& hooks_;
    DualPoint dual_;
    double scale_;
    RelaxedResult result_;
    Assignment assignment_;
    double assignmentValue_ = forbidden;
    int sweeps_ = 0;
    int rounds_ = 0;
};

class DualAscentSolver : public RelaxedSolver {
public:
    DualAscentSolver(const std::shared_ptr<const Coordinates>& coordinates,
                     std::span<const Cluster> clusters)
        : graph_(coordinates, clusters), ascent_(graph_) {}

private:
    RelaxedResult run(const Problem& problem, const RunControl& control,
                      const SolveHooks& hooks) override {
        const bool isWarm = std::get_if<SavedDual>(hooks.warm) != nullptr;
        RelaxedResult result = AscentRun(graph_, ascent_, problem, control, hooks).run();
        const bool isDone = result.upperBound == forbidden || control.shouldStop() ||
                            boundsMeet(result.value, result.upperBound, exactTolerance, problem);
        // A gap that is left now is rounding error, from the large messages of earlier scores.
        if (isWarm && !isDone && hooks.workLimit == 0) {
            *hooks.warm = {};
            return run(problem, control, hooks);
        }
        return result;
    }

    RegionGraph graph_;
    Ascent ascent_;
};

} // namespace

RelaxedSolverEntry dualAscentSolver() {
    return {
        .name = ascentName,
        .description =
            "message passing, finished exactly by simplex on what it leaves open, for any model",
        .takesClusters = true,
        .hasIterates = true,
        .make = [](const std::shared_ptr<const Coordinates>& coordinates,
                   std::span<const Cluster> clusters) -> std::unique_ptr<RelaxedSolver> {
            return std::make_unique<DualAscentSolver>(coordinates, clusters);
        }};
}

} // namespace tightrope
