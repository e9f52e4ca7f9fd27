#include "ui/pages/model/model_session.h"

#include "ui/support/labels.h"

#include <tightrope/inference/explore/dragging.h>
#include <tightrope/model/layout/network.h>

#include <algorithm>

#include <QScopedValueRollback>

namespace tightrope::ui {

std::span<const double> Answer::marginals() const {
    return analysis.relaxed && analysis.relaxed->hasPoint() ? analysis.relaxed->marginals
                                                            : std::span<const double>();
}

std::span<const int> Answer::rounded() const {
    return analysis.rounded ? analysis.rounded->assignment : std::span<const int>();
}

std::span<const int> Answer::exact() const {
    return analysis.exact && analysis.exact->hasAssignment() ? analysis.exact->assignment
                                                             : std::span<const int>();
}

bool Answer::exactIsProven() const {
    return analysis.exact && analysis.exact->status == Status::Optimal;
}

ScoreRange Answer::exactRange() const {
    return {analysis.exact ? analysis.exact->value : forbidden,
            std::min(analysis.exact ? analysis.exact->upperBound : -forbidden,
                     analysis.relaxed ? analysis.relaxed->upperBound : -forbidden)};
}

ModelSession::ModelSession(Workspace& workspace, ItemId id)
    : workspace_(workspace), model_(*workspace.document().project().model(id)),
      isNetwork_(isBayesianNetwork(graph())) {
    grace_.setSingleShot(true);
    grace_.setInterval(80);
    connect(&grace_, &QTimer::timeout, this, &ModelSession::answerChanged);
    connect(&solveJob_, &JobRunner::progressed, this, &ModelSession::noteSearchProgress);
    connect(&solveJob_, &JobRunner::failed, this, [this](const QString& message) {
        failure_ = message;
        grace_.stop();
        emit answerChanged();
    });
    connect(&workspace_.document(), &Document::changed, this, [this](const ChangeEvent& event) {
        using enum ChangeEvent::Kind;
        if (event.item == model_.id && (event.kind == Edited || event.kind == Renamed)) {
            followDocument();
        }
    });
    rebuildScene();
}

void ModelSession::followDocument() {
    const ProjectModel before =
        std::exchange(model_, *workspace_.document().project().model(model_.id));
    if (before.graph->variableCount() != graph().variableCount() ||
        before.graph->factorCount() != graph().factorCount()) {
        // After a deletion the old numbers would point at other things.
        const bool fewerVariables = graph().variableCount() < before.graph->variableCount();
        const bool fewerFactors = graph().factorCount() < before.graph->factorCount();
        selection_ = {fewerVariables ? std::vector<int>() : selection_.variables,
                      fewerFactors ? std::vector<int>() : selection_.factors};
    }
    if (before.graph->variableCount() != graph().variableCount()) {
        setSpotlight({});
    }
    if (answer_ && !std::ranges::equal(answer_->graph->stateCounts(), graph().stateCounts())) {
        answer_.reset();
    }
    const bool newProblem = before.graph != model_.graph || before.clusters != model_.clusters;
    if (newProblem && !dragging_) {
        basisJob_.cancel();
        basis_.reset();
    }
    if (newProblem) {
        preview_.reset();
        highlighted_.clear();
        solve();
    }
    if (before.graph != model_.graph || before.positions != model_.positions) {
        rebuildScene();
    }
    if (newProblem) {
        emit problemChanged();
        emit selectionChanged();
    }
    if (before.notes != model_.notes || before.name != model_.name) {
        emit notesChanged();
    }
}

void ModelSession::rebuildScene() {
    layoutJob_.cancel();
    const auto fits = [this](const auto& layout) {
        return layout && std::ssize(*layout) == graph().variableCount();
    };
    if (!fits(model_.positions) && !fits(automaticLayout_) && model_.gridWidth > 0) {
        automaticLayout_ =
            std::make_shared<const Layout>(rowLayout(graph().variableCount(), model_.gridWidth));
    }
    const auto& layout = fits(model_.positions) ? model_.positions : automaticLayout_;
    scene_ = fits(layout) ? std::make_shared<const GraphScene>(model_.graph, layout, form_)
                          : GraphScene::empty();
    if (!fits(layout)) {
        layoutJob_.start(
            Tr::tr("Laying out %1").arg(toQt(model_.name)),
            [graph = model_.graph](const JobContext& job) {
                return automaticLayout(*graph, job.control);
            },
            [this](Layout found) {
                automaticLayout_ = std::make_shared<const Layout>(std::move(found));
                rebuildScene();
            });
    }
    emit sceneChanged();
}

void ModelSession::setForm(std::optional<GraphScene::Form> form) {
    form_ = form;
    rebuildScene();
}

bool ModelSession::edit(const QString& text, const std::function<void(ProjectModel&)>& change,
                        int gesture) {
    if (!isLaidOut()) {
        workspace_.showStatus(Tr::tr("The model can be edited once it is laid out."));
        return false;
    }
    ProjectModel edited = model_;
    edited.positions = scene_->layout();
    try {
        change(edited);
    } catch (...) {
        workspace_.reportError(
            Tr::tr("%1 did not work: %2").arg(text, describeFailure(std::current_exception())));
        return false;
    }
    const QScopedValueRollback dragging(dragging_, gesture > 0);
    workspace_.document().edit(
        text, model_.id, [&](Project& project) { *project.model(edited.id) = edited; }, gesture);
    return true;
}

bool ModelSession::editGraph(const QString& text, const std::function<void(FactorGraph&)>& change,
                             int gesture) {
    const auto onCopy = [&change](ProjectModel& model) {
        auto graph = std::make_shared<FactorGraph>(*model.graph);
        change(*graph);
        model.graph = std::move(graph);
    };
    return edit(text, onCopy, gesture);
}

void ModelSession::select(Selection selection) {
    if (selection != selection_) {
        selection_ = std::move(selection);
        emit selectionChanged();
    }
}

void ModelSession::setUnit(TableUnit unit) {
    unit_ = unit;
    emit unitChanged();
}

void ModelSession::setSolvers(const SolverChoice& solvers) {
    solvers_ = solvers;
    solve();
}

void ModelSession::setActive(bool active) {
    active_ = active;
    if (!active) {
        current_ = current_ && !solveJob_.busy();
        solveJob_.cancel();
    } else if (!current_ && !solveJob_.busy()) {
        solve();
    }
}

void ModelSession::prepareForDragging() {
    basisJob_.start(
        {},
        [graph = model_.graph, clusters = model_.clusters](const JobContext& job) {
            return prepareDrag(compile(*graph), clusters, job.control);
        },
        [this](std::optional<WarmStart> basis) { basis_ = std::move(basis); });
}

void ModelSession::solve() {
    if (std::exchange(current_, false)) {
        grace_.start();
    }
    failure_.clear();
    if (!active_ || graph().variableCount() == 0) {
        solveJob_.cancel();
        return;
    }
    AnalysisOptions options;
    options.relax = options.boundDistance = !solvers_.relaxed.empty();
    options.solveExactly = !solvers_.exact.empty();
    options.relaxed = {options.relax ? solvers_.relaxed : "auto", model_.clusters};
    options.exact.solver = options.solveExactly ? solvers_.exact : "auto";
    solveJob_.start(
        Tr::tr("Solving %1").arg(toQt(model_.name)),
        [this, graph = model_.graph, options, seconds = solvers_.seconds,
         basis = dragging_ && solvers_.relaxed == "auto" ? basis_ : std::nullopt](
            const JobContext& job) mutable {
            const auto problem = std::make_shared<const Problem>(compile(*graph));
            const auto onPartial = [&](const Analysis& partial) {
                job.post([this, answer = std::make_shared<const Answer>(
                                    Answer{graph, problem, partial})] { accept(answer); });
            };
            if (basis) {
                const Analysis quick =
                    followDrag(*problem, options.relaxed.clusters, *basis, job.control);
                job.post([this, basis] { basis_ = basis; });
                onPartial(quick);
            }
            return std::make_shared<const Answer>(Answer{
                graph, problem,
                analyse(*problem, options, job.control.within(seconds), {.onPartial = onPartial}),
                true});
        },
        [this](std::shared_ptr<const Answer> answer) { accept(std::move(answer)); });
}

void ModelSession::accept(std::shared_ptr<const Answer> answer) {
    answer_ = std::move(answer);
    exactRange_ = answer_->exactRange();
    current_ = true;
    grace_.stop();
    emit answerChanged();
}

void ModelSession::noteSearchProgress() {
    // Until the distance is bounded, reports are about relaxations and not about the search.
    const Progress& progress = solveJob_.progress();
    if (current_ && answer_->analysis.distanceBounds && (progress.value || progress.upperBound)) {
        exactRange_ = {std::max(exactRange_.found, progress.value.value_or(forbidden)),
                       std::min(exactRange_.bound, progress.upperBound.value_or(-forbidden))};
        emit searchProgressed();
    }
}

void ModelSession::setPreview(std::optional<Shading> preview) {
    if (preview_ || preview) {
        preview_ = std::move(preview);
        emit decorationChanged();
    }
}

void ModelSession::setSpotlight(Spotlight spotlight) {
    std::ranges::sort(spotlight.variables);
    spotlight_ = std::move(spotlight);
    emit spotlightChanged();
}

void ModelSession::highlight(std::vector<Cluster> clusters) {
    highlighted_ = std::move(clusters);
    emit decorationChanged();
}

} // namespace tightrope::ui
