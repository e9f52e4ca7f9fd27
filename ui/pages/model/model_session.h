#pragma once

#include "ui/pages/common/workspace.h"
#include "ui/pages/model/answer.h"
#include "ui/views/canvas/graph_scene.h"
#include "ui/views/canvas/shading.h"
#include "ui/views/canvas/spotlight.h"

#include <tightrope/model/editing/graph_edits.h>
#include <tightrope/model/editing/rules.h>
#include <tightrope/model/editing/table_text.h>

#include <QTimer>

namespace tightrope::ui {

class ChangeTracker;
class Inquiry;

/// One of two answers that are shown side by side.
struct PicturedAnswer {
    std::shared_ptr<const GraphScene> scene;
    Shading shading;
};

/// What the parts of one model's page share: the model, the selection, and an answer that follows
/// every edit. Each solve ends with one from scratch, so it gives the command line's answer. Where
/// that is slow, a warm start answers first. An answer that took long is kept in the project, and
/// shown again in place of a solve.
class ModelSession : public QObject {
    Q_OBJECT
public:
    ModelSession(Workspace& workspace, ItemId id);
    ~ModelSession() override;

    Workspace& workspace() const { return workspace_; }
    const ProjectModel& model() const { return model_; }
    const FactorGraph& graph() const { return *model_.graph; }
    /// Empty while the model is being laid out.
    const std::shared_ptr<const GraphScene>& scene() const { return scene_; }
    bool isLaidOut() const { return scene_->sharedGraph() == model_.graph; }

    /// One undoable step. If `change` throws, the user is told why and false is returned.
    bool edit(const QString& text, const std::function<void(ProjectModel&)>& change,
              int gesture = 0);
    bool editGraph(const QString& text, const std::function<void(FactorGraph&)>& change,
                   int gesture = 0);

    /// The gesture of the edit that is being made, or 0.
    int gesture() const { return gesture_; }

    const Selection& selection() const { return selection_; }
    void select(Selection selection);
    /// The rule that was last given to a factor, which the next new factor takes too.
    const RuleChoice& lastRule() const { return lastRule_; }
    void setLastRule(RuleChoice rule) { lastRule_ = std::move(rule); }
    /// Whether the model was a Bayesian network when its page opened.
    bool isNetwork() const { return isNetwork_; }
    /// Whether that network's tables had the child first in their scopes, as BIF has.
    bool childComesFirst() const { return childComesFirst_; }
    TableUnit unit() const { return unit_; }
    void setUnit(TableUnit unit);

    /// The latest answer, even if it is to an earlier version, as long as the variables still fit.
    const std::shared_ptr<const Answer>& latestAnswer() const { return answer_; }
    /// Null unless the latest answer is to the model as it is now.
    std::shared_ptr<const Answer> currentAnswer() const { return current_ ? answer_ : nullptr; }
    /// Whether to grey the latest answer. A quick solve replaces it first, and nothing flickers.
    bool looksStale() const { return !current_ && !grace_.isActive(); }
    /// From the latest answer, narrowed by a search that is still running.
    ScoreRange exactRange() const { return exactRange_; }
    const QString& failure() const { return failure_; }
    JobRunner& solveJob() { return solveJob_; }
    bool isSolving() const { return solveJob_.busy(); }
    const SolverChoice& solvers() const { return model_.solvers; }
    void setSolvers(const SolverChoice& solvers);
    /// From scratch, whatever answer the project keeps.
    void solveAgain();
    /// Stores a result in the project, unless the model has changed since it was `askedOf`.
    void keepResult(const ProjectModel& askedOf, const char* name, std::string bytes);
    /// Makes the first answer to each step of a slider quicker; see prepareDrag().
    void prepareForDragging();
    ChangeTracker& changes() const { return *changes_; }
    Inquiry& inquiry() const { return *inquiry_; }

    /// A panel may borrow the canvas, until it gives it back or the user picks a view.
    const std::optional<Shading>& preview() const { return preview_; }
    void setPreview(std::optional<Shading> preview);
    /// The same for two answers, which take the canvas's place. Usually there are none.
    const std::vector<PicturedAnswer>& sideBySide() const { return sideBySide_; }
    void setSideBySide(std::vector<PicturedAnswer> sides);
    const std::vector<Cluster>& highlighted() const { return highlighted_; }
    void highlight(std::vector<Cluster> clusters);
    /// It ends when the number of variables changes, or the user presses Escape on the canvas.
    const Spotlight& spotlight() const { return spotlight_; }
    void setSpotlight(Spotlight spotlight);

signals:
    void sceneChanged();
    /// The graph or its clusters have changed, so every result is out of date.
    void problemChanged();
    void notesChanged();
    /// The scenarios have changed, or which clamps count as evidence.
    void casesChanged();
    void answerChanged();
    void searchProgressed();
    void selectionChanged();
    void unitChanged();
    void decorationChanged();
    void spotlightChanged();
    /// The canvas should move to the selection, as when Undo has selected what it changed.
    void revealRequested();
    /// One of the page's views should be shown.
    void viewRequested(tightrope::ui::ActionId view);
    void whyNotRequested(int variable, int state);

private:
    void followDocument();
    void solve(ProjectModel model);
    void prepareForWhatIfs();
    void selectChange(const ProjectModel& before);
    void rebuildScene();
    void accept(std::shared_ptr<const Answer> answer);
    void noteSearchProgress();

    Workspace& workspace_;
    ProjectModel model_;
    std::shared_ptr<const GraphScene> scene_ = GraphScene::empty();
    std::shared_ptr<const Layout> automaticLayout_; ///< Stands in until an edit stores it.
    Selection selection_;
    bool isNetwork_ = false;
    bool childComesFirst_ = false;
    TableUnit unit_ = TableUnit::Score;
    RuleChoice lastRule_{"Agree"};
    std::shared_ptr<const Answer> answer_;
    ScoreRange exactRange_;
    bool current_ = false;
    bool editing_ = false; ///< Otherwise a change comes from Undo or Redo.
    int gesture_ = 0;
    std::optional<WarmStart> basis_;
    std::shared_ptr<const WhatIfStart> whatIfStart_;
    QString failure_;
    std::optional<Shading> preview_;
    std::vector<PicturedAnswer> sideBySide_;
    std::vector<Cluster> highlighted_;
    Spotlight spotlight_;
    QTimer grace_; ///< After an edit, the old answer is greyed only once this has run out.
    JobRunner solveJob_;
    JobRunner layoutJob_;
    JobRunner basisJob_;
    JobRunner whatIfJob_;
    double solvingSeconds_ = 0; ///< What the solvers took over the answer that what-ifs start from.
    std::unique_ptr<ChangeTracker> changes_;
    std::unique_ptr<Inquiry> inquiry_;
};

} // namespace tightrope::ui
