#include <tightrope/inference/exact/side_searches.h>

#include <tightrope/inference/clauses/core_guided_search.h>
#include <tightrope/inference/exact/improvement.h>
#include <tightrope/inference/exact/propagation_search.h>
#include <tightrope/inference/exact/search_tuning.h>

#include <algorithm>
#include <utility>

namespace tightrope {

SideSearches::Lane::Lane(const char* name, const Incumbent& shared, const RunControl& control)
    : name(name), interruption(control), effort{interruption.control(), unreported},
      incumbent(shared, effort) {}

SideSearches::SideSearches(const Problem& problem, Incumbent& incumbent, Effort& effort,
                           Interruption& interruption)
    : problem_(problem), incumbent_(incumbent), effort_(effort), interruption_(interruption),
      control_(interruption.caller().nested()),
      propagation_("soft arc consistency", incumbent, control_),
      clauses_("core-guided search", incumbent, control_),
      improvement_("local search", incumbent, control_) {}

void SideSearches::offerMessages(DualPoint& dual, const StateMask& mask) {
    if (problem_.coordinates->unsharedSize() <= searchTuning.mostEntriesForPropagation) {
        start_ = {dual.messages(), mask, dual.bound()};
    }
}

bool SideSearches::isTurnDue(double dualWork) const {
    return dualWork - lastTurn_ >=
           std::max(searchTuning.leastBetweenTurns, searchTuning.betweenTurns * lastTurn_);
}

double SideSearches::shareOf(const Pace& own) const {
    const bool isDual = &own == &dualPace_;
    const double least = 1 / searchTuning.mostSideShare;
    if (incumbent_.value() == forbidden) {
        // Bounds mean nothing yet, and branching finds an assignment soonest.
        return isDual && (clauses_.method || propagation_.method) ? least : 1;
    }
    const std::optional<double> left = own.workLeft(incumbent_.cutoff());
    if (!left) {
        return isDual ? 1 : searchTuning.firstSideShare;
    }
    double shortest = *left;
    for (const Pace* pace : {&dualPace_, &clauses_.pace, &propagation_.pace}) {
        shortest = std::min(shortest, pace->workLeft(incumbent_.cutoff()).value_or(shortest));
    }
    return std::max(*left > shortest ? shortest / *left : 1, least);
}

void SideSearches::grantCredit(double dualWork) {
    const double unit = (dualWork - std::exchange(lastTurn_, dualWork)) / shareOf(dualPace_);
    if (profile_->hasHardRules || profile_->distinctLosses <= searchTuning.fewLosses) {
        clauses_.credit += unit * shareOf(clauses_.pace);
    }
    if (start_ || propagation_.method) {
        propagation_.credit += unit * shareOf(propagation_.pace);
    }
    if (incumbent_.assignment()) {
        const bool isFruitful =
            improvement_.effort.spent < searchTuning.improvingPatience * improvement_.improvedAt;
        improvement_.credit +=
            unit * (isFruitful ? searchTuning.fruitfulImprovingShare : searchTuning.improvingShare);
    }
}

/// They are made within their turns, since that takes a while.
void SideSearches::prepareMethods() {
    if (start_ && (!propagation_.method || start_->bound < propagation_.method->bound())) {
        propagation_.pace = {};
        propagation_.make = [this, start = std::move(*start_)] {
            const RegionGraph graph(problem_.coordinates, {});
            DualPoint dual(graph, problem_);
            dual.setMessages(start.messages, true);
            return std::make_unique<PropagationSearch>(dual, start.mask, propagation_.incumbent,
                                                       propagation_.effort.control);
        };
    }
    start_.reset();
    if (!clauses_.method && clauses_.credit > profile_->work) {
        clauses_.make = [this] {
            return std::make_unique<CoreGuidedSearch>(problem_, clauses_.incumbent,
                                                      clauses_.effort.control);
        };
    }
    if (!improvement_.method && improvement_.credit > problem_.coordinates->unsharedSize()) {
        improvement_.make = [this] {
            return std::make_unique<Improvement>(problem_, improvement_.incumbent,
                                                 improvement_.effort);
        };
    }
}

void SideSearches::startTurn(double dualWork, double dualBound, double bound) {
    dualPace_.note(dualWork, dualBound);
    if (!profile_) {
        profile_ = clauseProfileOf(problem_);
    }
    grantCredit(dualWork);
    prepareMethods();
    double total = 0;
    for (Lane* lane : {&propagation_, &clauses_, &improvement_}) {
        if (const double allowance = effort_.afford(lane->credit);
            allowance > 0 && (lane->make || lane->method)) {
            lane->incumbent.adopt(incumbent_);
            turn_.emplace_back(lane, allowance);
            total += allowance;
        }
    }
    std::ranges::stable_sort(turn_, std::greater(), &std::pair<Lane*, double>::second);
    boundAtStart_ = bound;
    nextInTurn_ = 0;
    const int spare = total > searchTuning.worthAThread ? effort_.control.threadCount() - 1 : 0;
    while (std::ssize(helpers_) < std::min<std::ptrdiff_t>(spare, std::ssize(turn_))) {
        helpers_.push_back(std::async([this] { runLanes(false); }));
    }
    if (helpers_.empty()) {
        runLanes(true);
    }
}

void SideSearches::runLanes(bool isCaller) {
    for (std::size_t place = nextInTurn_++; place < turn_.size(); place = nextInTurn_++) {
        Lane& lane = *turn_[place].first;
        const StageTimer timer(isCaller ? effort_.stages : lane.unreported, lane.name);
        run(lane, turn_[place].second);
        if (lane.hasProof) {
            for (const auto& [later, allowance] : std::span(turn_).subspan(place + 1)) {
                later->interruption.request();
            }
            interruption_.request();
        }
    }
}

void SideSearches::run(Lane& lane, double allowance) const {
    lane.workInTurn = 0;
    lane.hasImproved = false;
    if (lane.effort.isExhausted()) {
        return;
    }
    const double workBefore = lane.make ? 0 : lane.method->work();
    const double valueBefore = lane.incumbent.value();
    if (lane.make) {
        lane.method.reset(); // Two at once could take much memory.
        lane.method = std::exchange(lane.make, nullptr)();
    }
    lane.hasProof = lane.method->advance(allowance) || lane.incumbent.settles(boundAtStart_);
    lane.workInTurn = lane.method->work() - workBefore;
    lane.hasImproved = lane.incumbent.value() > valueBefore;
    lane.improvedAt = lane.hasImproved ? lane.method->work() : lane.improvedAt;
}

void SideSearches::endTurn(const OnBound& onBound) {
    runLanes(true);
    for (std::future<void>& helper : std::exchange(helpers_, {})) {
        const StageTimer timer(effort_.stages, turn_[0].first->name);
        helper.get();
    }
    const auto turn = std::exchange(turn_, {});
    for (const auto& [lane, allowance] : turn) {
        if (lane->hasProof) {
            incumbent_.adopt(lane->incumbent);
            onBound(lane->name, forbidden);
            return;
        }
    }
    for (const auto& [lane, allowance] : turn) {
        effort_.spentAside += lane->workInTurn;
        lane->credit -= lane->workInTurn;
        if (lane->hasImproved) {
            incumbent_.combine(lane->incumbent.assignment().value());
        }
        if (lane->method) {
            lane->pace.note(lane->method->work(), lane->method->bound());
            onBound(lane->name, lane->method->bound());
        }
    }
}

} // namespace tightrope
