#include "ui/pages/model/questions/inquiry.h"

#include "ui/support/translation.h"

#include <algorithm>

namespace tightrope::ui {

Inquiry::Inquiry(ModelSession& session) : session_(session) {
    connect(&session_, &ModelSession::answerChanged, this, &Inquiry::followAnswer);
    connect(&session_, &ModelSession::problemChanged, this, &Inquiry::followAnswer);
    const auto onFailure = [this](JobRunner& runner, const std::function<void()>& conclude) {
        connect(&runner, &JobRunner::failed, this, [this, &runner, conclude](const QString& cause) {
            session_.workspace().reportError(
                Tr::tr("%1 did not work: %2").arg(runner.title(), cause));
            conclude();
        });
    };
    onFailure(costsJob_, [this] { emit costsChanged(); });
    onFailure(conflictJob_, [this] { emit conflictChanged(); });
    onFailure(probabilitiesJob_, [this] {
        probabilities_.emplace();
        emit probabilitiesChanged();
    });
}

void Inquiry::followAnswer() {
    const SharedAnswer current = session_.currentAnswer();
    const SharedAnswer before =
        std::exchange(answer_, current && current->isConclusive() ? current : nullptr);
    if (before == answer_) {
        return;
    }
    if (before && answer_ && before->problem == answer_->problem) {
        // What was found holds for any best assignment; only which one is shown may have changed.
        if (!std::ranges::equal(before->exact(), answer_->exact())) {
            emit costsChanged();
        }
        return;
    }
    for (JobRunner* job : {&costsJob_, &glanceJob_, &probabilitiesJob_, &conflictJob_}) {
        job->cancel();
    }
    costs_.clear();
    costsAsked_.clear();
    glancedAt_ = -1;
    probabilities_.reset();
    conflict_.reset();
    if (answer_ && answer_->isInfeasible()) {
        probabilities_ = Probabilities{ProbabilityStatus::Infeasible};
        seekConflict();
    }
    emit costsChanged();
    emit probabilitiesChanged();
    emit conflictChanged();
}

StateCost Inquiry::costOf(int variable, int state) const {
    return costs_.empty() ? StateCost()
                          : costs_[answer_->problem->coordinates->variableOffset(variable) + state];
}

bool Inquiry::lacksCosts(std::span<const int> variables) const {
    if (!answer_ || answer_->graph != session_.model().graph || answer_->exact().empty()) {
        return false;
    }
    return std::ranges::any_of(variables, [this](int variable) {
        for (int state = 0; state < answer_->graph->states(variable); ++state) {
            if (!costOf(variable, state).isProven()) {
                return true;
            }
        }
        return false;
    });
}

void Inquiry::askCosts(const std::vector<int>& variables) {
    if (variables != costsAsked_ && lacksCosts(variables)) {
        costsAsked_ = variables;
        glanceJob_.cancel();
        std::vector<int> open;
        std::ranges::copy_if(variables, std::back_inserter(open),
                             [this](const int& each) { return lacksCosts(std::span(&each, 1)); });
        findCosts(costsJob_, Tr::tr("Asking why not"), open, session_.solvers().seconds);
    }
}

void Inquiry::stopCosting() {
    costsJob_.cancel();
    costsAsked_.clear();
}

void Inquiry::glanceAtCosts(int variable) {
    constexpr double mostSeconds = 3;
    constexpr double quickSolve = 0.5;
    if (variable == glancedAt_ || (isCosting() && std::ranges::count(costsAsked_, variable) > 0) ||
        !lacksCosts(std::span(&variable, 1))) {
        return;
    }
    const Analysis& analysis = answer_->analysis;
    if (answer_->exactIsProven() &&
        analysis.exact->seconds + (analysis.relaxed ? analysis.relaxed->seconds : 0) < quickSolve) {
        glancedAt_ = variable;
        findCosts(glanceJob_, {}, {variable}, mostSeconds);
    }
}

void Inquiry::findCosts(JobRunner& runner, const QString& title, const std::vector<int>& variables,
                        double seconds) {
    runner.start(
        title,
        [this, answer = answer_, variables, seconds](const JobContext& job) {
            return findStateCosts(
                *answer->problem, *answer->analysis.exact, variables, job.control.within(seconds),
                [&](const StateCosts& soFar) { job.post([this, soFar] { takeCosts(soFar); }); });
        },
        [this](const StateCosts& found) { takeCosts(found); });
}

void Inquiry::takeCosts(const StateCosts& found) {
    costs_.resize(found.size());
    for (std::size_t entry = 0; entry < found.size(); ++entry) {
        StateCost& known = costs_[entry];
        const StateCost& fresh = found[entry];
        known = known.isProven()   ? known
                : fresh.isProven() ? fresh
                                   : StateCost{std::max(known.least, fresh.least),
                                               std::min(known.most, fresh.most)};
    }
    emit costsChanged();
}

void Inquiry::askProbabilities(bool again) {
    if (!answer_ || probabilitiesJob_.busy() || (probabilities_ && !again)) {
        return;
    }
    probabilities_.reset();
    probabilitiesJob_.start(
        Tr::tr("Finding the probabilities"),
        [answer = answer_, solvers = session_.solvers()](const JobContext& job) {
            return findProbabilities(*answer->graph, *answer->problem, answer->exact(),
                                     job.control.within(solvers.seconds), solvers.seed);
        },
        [this](Probabilities found) {
            probabilities_ = std::move(found);
            emit probabilitiesChanged();
        });
    if (again) {
        emit probabilitiesChanged();
    }
}

void Inquiry::seekConflict() {
    conflictJob_.start(
        Tr::tr("Finding what conflicts"),
        [graph = answer_->graph, seconds = session_.solvers().seconds](const JobContext& job) {
            return findConflict(*graph, job.control.within(seconds));
        },
        [this](std::optional<Conflict> found) {
            conflict_ = std::move(found);
            emit conflictChanged();
        });
}

Findings Inquiry::findings() const {
    Findings findings{.conflict = conflict_};
    if (answer_ && answer_->exactLosses) {
        findings.broken = answer_->exactLosses->ranked;
    }
    if (!costs_.empty() && std::ranges::all_of(costs_, &StateCost::isProven)) {
        findings.stateCosts = costs_;
    }
    if (probabilities_ && !probabilities_->marginals.empty()) {
        findings.probabilities = probabilities_;
    }
    return findings;
}

} // namespace tightrope::ui
