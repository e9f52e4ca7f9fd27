#include "ui/pages/model/answer_views.h"

#include "ui/pages/model/answer_shadings.h"
#include "ui/pages/model/model_edits.h"
#include "ui/pages/model/model_figure.h"
#include "ui/pages/model/questions/change_tracker.h"
#include "ui/pages/model/questions/inquiry.h"
#include "ui/pages/model/trust_words.h"
#include "ui/support/labels.h"
#include "ui/views/canvas/graph_editor.h"

#include <tightrope/experiment/project/scenarios.h>

#include <QBoxLayout>
#include <QPainter>

namespace tightrope::ui {

AnswerViews::AnswerViews(ModelSession& session, TrustSession& trust)
    : session_(session), trust_(trust) {
    auto* line = new QHBoxLayout(this);
    line->setContentsMargins({});
    line->setSpacing(0);
    const std::array names{Tr::tr("Canvas"), Tr::tr("Rounded answer"), Tr::tr("Exact answer"),
                           Tr::tr("Difference")};
    for (std::size_t index = 0; index < views_.size(); ++index) {
        views_[index] = new GraphEditor;
        views_[index]->setAccessibleName(names[index]);
        line->addWidget(views_[index], 1);
        connectView(views_[index]);
    }
    sides_ = {new GraphView, new GraphView};
    for (const int index : {0, 1}) {
        sides_[index]->setAccessibleName(index == 0 ? Tr::tr("First case") : Tr::tr("Second case"));
        line->addWidget(sides_[index], 1);
        connect(sides_[index], &GraphView::viewportChanged, this, [this, index] {
            sides_[1 - index]->follow(*sides_[index]);
            mainView().follow(*sides_[index]);
        });
        // The menus zoom the main view.
        connect(views_[0], &GraphView::viewportChanged, this,
                [this, index] { sides_[index]->follow(mainView()); });
    }
    setFocusProxy(views_[0]);
    connect(&session_, &ModelSession::sceneChanged, this, &AnswerViews::showScene);
    for (const auto changed : {&ModelSession::answerChanged, &ModelSession::problemChanged,
                               &ModelSession::casesChanged, &ModelSession::decorationChanged}) {
        connect(&session_, changed, this, &AnswerViews::showShading);
    }
    connect(&session_.changes(), &ChangeTracker::compared, this, &AnswerViews::showShading);
    for (const auto found : {&Inquiry::probabilitiesChanged, &Inquiry::conflictChanged}) {
        connect(&session_.inquiry(), found, this, &AnswerViews::showShading);
    }
    connect(&trust_, &TrustSession::changed, this, [this] {
        if (mode_ == Mode::Trust) {
            showShading();
        }
    });
    connect(&session_, &ModelSession::selectionChanged, this, [this] {
        for (GraphEditor* view : views_) {
            view->setSelection(session_.selection());
        }
        showSides();
    });
    connect(&session_, &ModelSession::spotlightChanged, this, [this] {
        for (GraphEditor* view : views_) {
            view->setSpotlight(session_.spotlight());
        }
    });
    connect(&session_, &ModelSession::revealRequested, this, &AnswerViews::revealSelection);
    showScene();
    setMode(Mode::Relaxed);
}

void AnswerViews::connectView(GraphEditor* view) {
    connect(view, &GraphEditor::selectionRequested, &session_, &ModelSession::select);
    connect(view, &GraphEditor::spotlightDismissed, this, [this] { session_.setSpotlight({}); });
    connect(view, &GraphEditor::menuRequested, this, &AnswerViews::menuRequested);
    connect(view, &GraphEditor::variableRequested, this,
            [this](Point at) { addVariableAt(session_, at); });
    connect(view, &GraphEditor::factorRequested, this,
            [this](int from, int to) { joinVariables(session_, from, to); });
    connect(view, &GraphEditor::layoutRequested, this,
            [this](const Layout& layout) { setPositions(session_, Tr::tr("Move"), layout); });
    connect(view, &GraphEditor::clampToggled, this,
            [this](const std::vector<int>& variables, int state) {
                toggleClamps(session_, variables, state);
            });
    connect(view, &GraphEditor::forbidToggled, this, [this](int variable, int state) {
        toggleForbidden(session_, std::span(&variable, 1), state);
    });
    connect(view, &GraphView::viewportChanged, this, [this, view] {
        for (GraphEditor* other : views_) {
            if (other != nullptr && other != view) {
                other->follow(*view);
            }
        }
    });
}

void AnswerViews::setMode(Mode mode) {
    if ((mode == Mode::All) != (mode_ == Mode::All)) {
        mainView().fit();
    }
    mode_ = mode;
    trust_.setWanted(mode == Mode::Trust);
    showShading();
}

void AnswerViews::revealSelection() {
    const Selection& selected = session_.selection();
    const auto near = !selected.variables.empty() || selected.factors.empty()
                          ? std::span(selected.variables)
                          : session_.graph().scope(selected.factors[0]);
    // A change to much of the model is best seen from where the user is.
    constexpr std::size_t mostRevealed = 20;
    if (!near.empty() && selected.variables.size() + selected.factors.size() <= mostRevealed &&
        session_.isLaidOut()) {
        mainView().reveal(near[0]);
    }
}

void AnswerViews::showScene() {
    const bool wasEmpty = mainView().picture().scene.graph().variableCount() == 0;
    for (GraphEditor* view : views_) {
        view->setScene(session_.scene());
        view->setHint(session_.isLaidOut()
                          ? Tr::tr("Double-click to add a variable, or press V.\n"
                                   "Drag from one variable to another to join them with a factor.")
                          : Tr::tr("Laying out…"));
    }
    if (wasEmpty && session_.graph().variableCount() > 1) {
        mainView().fit();
    }
    if (const auto viewport = std::exchange(awaitingLayout_, std::nullopt)) {
        chooseViewport(*viewport);
    }
}

std::optional<Viewport> AnswerViews::chosenViewport() const {
    return awaitingLayout_ || mainView().showsAll() ? awaitingLayout_
                                                    : mainView().picture().viewport;
}

void AnswerViews::chooseViewport(const Viewport& viewport) {
    if (session_.isLaidOut()) {
        mainView().moveViewport(viewport.centre, viewport.scale);
    } else {
        awaitingLayout_ = viewport;
    }
}

Shading AnswerViews::shadingFor(Mode mode) const {
    const auto& answer = session_.latestAnswer();
    const Inquiry& inquiry = session_.inquiry();
    if (inquiry.conflict() && session_.currentAnswer() && answer->graph == session_.model().graph &&
        (answer->marginals().empty() || mode == Mode::Exact || mode == Mode::Trust ||
         mode == Mode::Probability)) {
        return conflictShading(*answer->graph, *inquiry.conflict());
    }
    if (mode == Mode::Probability) {
        return inquiry.probabilities() ? probabilityShading(*inquiry.probabilities())
                                       : Shading{.caption = Tr::tr("Probabilities: working…")};
    }
    Shading shading = !answer                    ? Shading()
                      : mode == Mode::Rounded    ? roundedShading(*answer)
                      : mode == Mode::Exact      ? exactShading(*answer, session_.model().truth)
                      : mode == Mode::Difference ? differenceShading(*answer)
                      : mode == Mode::Trust      ? trustShading(trust_, *answer)
                                                 : relaxedShading(*answer);
    shading.stale = answer && session_.looksStale();
    if (answer && answer->graph->factorCount() != session_.graph().factorCount()) {
        shading.broken.clear();
    }
    if (mode == Mode::Exact || (mode == Mode::Relaxed && answer && !answer->isFractional())) {
        markMoves(shading);
    }
    return shading;
}

void AnswerViews::markMoves(Shading& shading) const {
    const std::optional<AnswerChange>& change = session_.changes().change();
    if (!change || !session_.currentAnswer() || change->moved.empty()) {
        return;
    }
    shading.marks.resize(session_.graph().variableCount());
    for (const int variable : change->moved) {
        // A clamped variable keeps the badge that says why it moved.
        if (variable < std::ssize(shading.marks) &&
            shading.marks[variable] == Shading::Mark::None &&
            !session_.graph().clampedState(variable)) {
            shading.marks[variable] = Shading::Mark::Moved;
        }
    }
}

void AnswerViews::showSides() {
    const std::vector<PicturedAnswer>& sides = session_.sideBySide();
    for (std::size_t index = 0; index < sides_.size(); ++index) {
        const PicturedAnswer side =
            sides.empty() ? PicturedAnswer{GraphScene::empty(), {}} : sides[index];
        const bool isAlike =
            side.scene->graph().variableCount() == session_.graph().variableCount();
        sides_[index]->setScene(side.scene);
        sides_[index]->setShading(side.shading);
        sides_[index]->setSelection(
            {isAlike ? session_.selection().variables : std::vector<int>(), {}});
        sides_[index]->setVisible(!sides.empty());
    }
    for (std::size_t index = 0; index < views_.size(); ++index) {
        views_[index]->setVisible(sides.empty() && (index == 0 || mode_ == Mode::All));
    }
}

void AnswerViews::showShading() {
    if (mode_ == Mode::Probability) {
        session_.inquiry().askProbabilities();
    }
    showSides();
    for (int index = 0; index < (mode_ == Mode::All ? std::ssize(views_) : 1); ++index) {
        Shading shading = index == 0 && session_.preview()
                              ? *session_.preview()
                              : shadingFor(mode_ == Mode::All ? static_cast<Mode>(index) : mode_);
        shading.tightened = session_.model().clusters;
        shading.highlighted = session_.highlighted();
        shading.onTrial = variablesOnTrial(session_.model());
        views_[index]->setShading(std::move(shading));
    }
}

Exportable AnswerViews::exportable() const {
    const QString title = toQt(session_.model().name);
    if (!session_.sideBySide().empty()) {
        return tiled(title, {sides_[0]->exportable(title), sides_[1]->exportable(title)}, 2);
    }
    std::vector<Exportable> parts;
    for (const GraphEditor* view :
         std::span(views_).first(mode_ == Mode::All ? views_.size() : 1)) {
        parts.push_back(view->exportable(title));
    }
    Exportable figure = tiled(title, parts, parts.size() > 1 ? 2 : 1);
    if (const auto answer = session_.currentAnswer()) {
        figure.notes = notesOn(answer, session_.exactRange(), session_.highlighted());
    }
    if (const auto& conflict = session_.inquiry().conflict()) {
        figure.notes.push_back(noteOn(session_.graph(), *conflict));
    }
    return figure;
}

} // namespace tightrope::ui
