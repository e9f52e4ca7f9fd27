#pragma once

#include "ui/pages/model/model_session.h"

#include <tightrope/inference/questions/answer_change.h>

namespace tightrope::ui {

/// An answer that can be compared with another, and drawn beside it.
struct Case {
    QString name;
    SharedAnswer answer;
    std::shared_ptr<const GraphScene> scene;
};

/// Nothing unless both have an assignment.
std::optional<AnswerChange> changeOfBest(const Answer& earlier, const Answer& later);

/// Compares each new answer with an earlier one: the one that is pinned, or else the last before
/// the model changed. A whole drag counts as one change.
class ChangeTracker : public QObject {
    Q_OBJECT
public:
    explicit ChangeTracker(ModelSession& session);

    const std::optional<Case>& earlier() const { return earlier_; }
    /// Absent until the answer to the model as it is now is conclusive.
    const std::optional<Case>& latest() const { return latest_; }
    /// From the earlier answer to the latest, once that is worked out.
    const std::optional<AnswerChange>& change() const { return change_; }
    const QString& sentence() const { return sentence_; }

    bool isPinned() const { return isPinned_; }
    /// Pinning makes the latest answer the earlier one.
    void setPinned(bool pinned);
    void forget();

signals:
    /// One of the two answers is another.
    void changed();
    void compared();

private:
    void followProblem();
    void followAnswer();
    void compare();

    ModelSession& session_;
    std::optional<Case> earlier_;
    std::optional<Case> latest_;
    std::optional<AnswerChange> change_;
    QString sentence_;
    bool isPinned_ = false;
    int gesture_ = 0;
    JobRunner job_;
};

} // namespace tightrope::ui
