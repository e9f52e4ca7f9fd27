#include "ui/pages/model/questions/change_tracker.h"

#include "ui/pages/model/questions/question_words.h"
#include "ui/support/translation.h"

namespace tightrope::ui {

std::optional<AnswerChange> changeOfBest(const Answer& earlier, const Answer& later) {
    if (earlier.exact().empty() || later.exact().empty()) {
        return std::nullopt;
    }
    return changeBetween({*earlier.graph, *earlier.problem, earlier.exact()},
                         {*later.graph, *later.problem, later.exact()});
}

ChangeTracker::ChangeTracker(ModelSession& session) : session_(session) {
    connect(&session_, &ModelSession::problemChanged, this, &ChangeTracker::followProblem);
    connect(&session_, &ModelSession::answerChanged, this, &ChangeTracker::followAnswer);
    connect(&session_, &ModelSession::sceneChanged, this, [this] {
        if (latest_ && latest_->answer->graph == session_.scene()->sharedGraph()) {
            latest_->scene = session_.scene();
            emit changed();
        }
    });
}

void ChangeTracker::setPinned(bool pinned) {
    if (pinned && latest_) {
        earlier_ = latest_;
        earlier_->name = Tr::tr("Baseline");
        isPinned_ = true;
        compare();
    } else {
        forget();
    }
}

void ChangeTracker::forget() {
    earlier_.reset();
    isPinned_ = false;
    compare();
}

void ChangeTracker::followProblem() {
    const int gesture = session_.gesture();
    const bool goesOn = std::exchange(gesture_, gesture) == gesture && gesture != 0;
    if (latest_ && !isPinned_ && !goesOn) {
        earlier_ = latest_;
        earlier_->name = Tr::tr("Before");
    }
    latest_.reset();
    compare();
}

void ChangeTracker::followAnswer() {
    const SharedAnswer answer = session_.currentAnswer();
    if (answer && answer->isConclusive()) {
        latest_ = {Tr::tr("Now"), answer, session_.scene()};
        compare();
    }
}

void ChangeTracker::compare() {
    job_.cancel();
    if (!earlier_ || !latest_) {
        change_.reset();
        sentence_.clear();
    } else if (earlier_->answer->problem == latest_->answer->problem) {
        change_.reset();
        sentence_ = Tr::tr("Pinned. Later answers are compared with this one.");
    } else {
        job_.start(
            {},
            [earlier = earlier_->answer, later = latest_->answer](const JobContext&) {
                std::optional<AnswerChange> change = changeOfBest(*earlier, *later);
                QString words = changeInWords(*earlier, *later, change, Naming::Few);
                return std::pair(std::move(change), std::move(words));
            },
            [this](std::pair<std::optional<AnswerChange>, QString> found) {
                change_ = std::move(found.first);
                sentence_ = (isPinned_ ? Tr::tr("Against the baseline, %1.")
                                       : Tr::tr("Since the last answer, %1."))
                                .arg(found.second);
                emit compared();
            });
    }
    emit changed();
    if (!job_.busy()) {
        emit compared();
    }
}

} // namespace tightrope::ui
