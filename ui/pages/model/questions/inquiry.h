#pragma once

#include "ui/pages/model/model_session.h"

#include <tightrope/inference/questions/findings.h>

namespace tightrope::ui {

/// The questions that have been put to the session's answer. Each is worked out once, when some
/// part of the page asks, and forgotten at the next edit. A conflict is sought unasked.
class Inquiry : public QObject {
    Q_OBJECT
public:
    explicit Inquiry(ModelSession& session);

    /// Null until the answer to the model as it is now is conclusive. Until then, asking does
    /// nothing; all three signals tell when to ask again.
    const SharedAnswer& answer() const { return answer_; }

    /// Takes up to the model's time limit.
    void askCosts(const std::vector<int>& variables);
    /// What has been found stays, and asking again goes on from it.
    void stopCosting();
    /// Takes a few seconds at most, and nothing in a model that is slow to solve.
    void glanceAtCosts(int variable);
    StateCost costOf(int variable, int state) const;
    bool isCosting() const { return costsJob_.busy(); }

    /// Unless it is asked `again`, a search that was stopped stays so.
    void askProbabilities(bool again = false);
    const std::optional<Probabilities>& probabilities() const { return probabilities_; }

    const std::optional<Conflict>& conflict() const { return conflict_; }
    bool isSeekingConflict() const { return conflictJob_.busy(); }

    /// What is known by now, with the costs only if all are proven.
    Findings findings() const;

signals:
    void costsChanged();
    void probabilitiesChanged();
    void conflictChanged();

private:
    void followAnswer();
    bool lacksCosts(std::span<const int> variables) const;
    void findCosts(JobRunner& runner, const QString& title, const std::vector<int>& variables,
                   double seconds);
    void takeCosts(const StateCosts& found);
    void seekConflict();

    ModelSession& session_;
    SharedAnswer answer_;
    StateCosts costs_; ///< Empty until some are found.
    std::vector<int> costsAsked_;
    int glancedAt_ = -1;
    std::optional<Probabilities> probabilities_;
    std::optional<Conflict> conflict_;
    JobRunner costsJob_;
    JobRunner glanceJob_;
    JobRunner probabilitiesJob_;
    JobRunner conflictJob_;
};

} // namespace tightrope::ui
