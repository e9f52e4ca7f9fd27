#include "ui/pages/model/model_session.h"

#include "ui/pages/model/questions/change_tracker.h"
#include "ui/pages/model/questions/inquiry.h"
#include "ui/support/labels.h"

#include <tightrope/experiment/project/model_results.h>
#include <tightrope/inference/explore/dragging.h>
#include <tightrope/model/editing/changes.h>
#include <tightrope/model/layout/network.h>

#include <algorithm>

#include <QScopedValueRollback>

namespace tightrope::ui {

ModelSession::ModelSession(Workspace& workspace, ItemId id)
    : workspace_(workspace), model_(*workspace.document().project().model(id)),
      changes_(std::make_unique<ChangeTracker>(*this)), inquiry_(std::make_unique<Inquiry>(*this)) {
    const std::vector<int> children = networkChildren(graph());
    isNetwork_ = !children.empty();
    unit_ = isNetwork_ ? TableUnit::Probability : TableUnit::Score;
    for (int factor = 0; factor < std::ssize(children); ++factor) {
        childComesFirst_ = childComesFirst_ || children[factor] != graph().scope(factor).back();
    }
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
        } else if (event.item == model_.id && event.kind == Recorded) {
            model_.results = workspace_.document().project().model(model_.id)->results;
        }
    });
    rebuildScene();
    solve(model_);
}

ModelSession::~ModelSession() = default;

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
    const bool newProblem = !before.posesSameProblem(model_);
    if (newProblem && gesture_ == 0) {
        basisJob_.cancel();
        basis_.reset();
    }
    if (before.clusters != model_.clusters || before.solvers != model_.solvers) {
        whatIfStart_.reset();
    }
    if (newProblem) {
        whatIfJob_.cancel();
        preview_.reset();
        highlighted_.clear();
        solve(model_);
    }
    if (before.graph != model_.graph || before.positions != model_.positions ||
        before.form != model_.form) {
        rebuildScene();
    }
    if (newProblem) {
        emit problemChanged();
        emit selectionChanged();
    }
    if (before.scenarios != model_.scenarios ||
        before.evidenceUnderTrial != model_.evidenceUnderTrial) {
        emit casesChanged();
    }
    if (before.notes != model_.notes || before.name != model_.name) {
        emit notesChanged();
    }
    if (!editing_ && before.graph != model_.graph) {
        selectChange(before);
    }
}

void ModelSession::selectChange(const ProjectModel& before) {
    if (Selection changed = changedPart(*before.graph, graph()); !changed.empty()) {
        select(std::move(changed));
        emit revealRequested();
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
    scene_ = fits(layout) ? std::make_shared<const GraphScene>(model_.graph, layout,
                                                               GraphScene::formNamed(model_.form))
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
    if (!edited.posesSameProblem(model_)) {
        edited.results.clear();
    }
    const QScopedValueRollback dragging(gesture_, gesture);
    const QScopedValueRollback editing(editing_, true);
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
    if (solvers != model_.solvers) {
        workspace_.document().edit(Tr::tr("Change how it is solved"), model_.id,
                                   [&](Project& project) {
                                       project.model(model_.id)->solvers = solvers;
                                       project.model(model_.id)->results.clear();
                                   });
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

void ModelSession::keepResult(const ProjectModel& askedOf, const char* name, std::string bytes) {
    if (!bytes.empty() && askedOf.posesSameProblem(model_)) {
        workspace_.document().record(model_.id, [&](Project& project) {
            project.model(model_.id)->results[name] =
                std::make_shared<const std::string>(std::move(bytes));
        });
    }
}

void ModelSession::solveAgain() {
    ProjectModel model = model_;
    model.results.clear();
    whatIfStart_.reset();
    solve(std::move(model));
}

void ModelSession::prepareForWhatIfs() {
    constexpr double quickEnough = 0.02;
    constexpr double leastSeconds = 2;
    constexpr int mostEntries = 2'000'000; // The start holds a few copies of them.
    if (!answer_->exactIsProven() || answer_->problem->coordinates->size() > mostEntries) {
        return;
    }
    const Analysis& analysis = answer_->analysis;
    const double seconds =
        analysis.exact->seconds + (analysis.relaxed ? analysis.relaxed->seconds : 0);
    if (seconds > quickEnough) {
        whatIfJob_.start(
            {},
            [answer = answer_, options = optionsOf(model_), seconds](const JobContext& job) {
                return prepareWhatIf(*answer->problem, options, answer->analysis,
                                     job.control.nested().within(leastSeconds + seconds));
            },
            [this, seconds](std::shared_ptr<const WhatIfStart> start) {
                whatIfStart_ = std::move(start);
                solvingSeconds_ = seconds;
            });
    }
}

void ModelSession::solve(ProjectModel model) {
    if (std::exchange(current_, false)) {
        grace_.start();
    }
    failure_.clear();
    if (graph().variableCount() == 0) {
        solveJob_.cancel();
        return;
    }
    solveJob_.start(
        Tr::tr("Solving %1").arg(toQt(model_.name)),
        [this, model = std::move(model), replacesSaved = model_.results.contains(SavedAnswer::name),
         start = whatIfStart_, patience = solvingSeconds_ / 2,
         basis = gesture_ > 0 && solvers().relaxed == "auto" ? basis_ : std::nullopt](
            const JobContext& job) mutable {
            const auto onPartial = [&](const SharedAnswer& answer) {
                job.post([this, answer, basis] {
                    basis_ = basis ? basis : basis_;
                    accept(answer);
                });
            };
            constexpr double leastSecondsKept = 1;
            const Stopwatch stopwatch;
            SharedAnswer answer =
                solveModel(model, job.control.within(model.solvers.seconds), onPartial,
                           {basis ? &*basis : nullptr, start.get(), patience});
            const bool isKept =
                !answer->wasSaved && (stopwatch.seconds() >= leastSecondsKept || replacesSaved);
            std::string bytes =
                isKept ? SavedAnswer{answer->analysis, answer->tied}.encodeFor(model) : "";
            return std::pair(std::move(answer), std::move(bytes));
        },
        [this](std::pair<SharedAnswer, std::string> solved) {
            keepResult(model_, SavedAnswer::name, std::move(solved.second));
            accept(std::move(solved.first));
            prepareForWhatIfs();
        });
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

void ModelSession::setSideBySide(std::vector<PicturedAnswer> sides) {
    if (!sideBySide_.empty() || !sides.empty()) {
        sideBySide_ = std::move(sides);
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
