#include "ui/pages/model/answer_views.h"

#include "ui/pages/model/model_edits.h"
#include "ui/pages/model/model_figure.h"
#include "ui/pages/model/trust_words.h"
#include "ui/support/labels.h"
#include "ui/views/canvas/graph_editor.h"

#include <QBoxLayout>
#include <QPainter>

namespace tightrope::ui {

Shading relaxedShading(const Answer& answer) {
    const auto marginals = answer.marginals();
    if (marginals.empty()) {
        return {.caption = Tr::tr("Relaxed: no solution")};
    }
    const RelaxedResult& relaxed = *answer.analysis.relaxed;
    return {.caption = Tr::tr("Relaxed%1 · %2 of %3 fractional")
                           .arg(relaxed.status == Status::Optimal ? "" : Tr::tr(" (unproven)"))
                           .arg(relaxed.fractionalVariables)
                           .arg(answer.graph->variableCount()),
            .marginals = {marginals.begin(),
                          marginals.begin() + answer.problem->coordinates->variableEntries()}};
}

namespace {

Shading roundedShading(const Answer& answer) {
    if (answer.rounded().empty()) {
        return {.caption = Tr::tr("Rounded: nothing to round")};
    }
    const RoundingResult& rounded = *answer.analysis.rounded;
    Shading shading = Shading::ofAssignment(*answer.graph, rounded.assignment,
                                            Tr::tr("Rounded (%1)").arg(toQt(rounded.scheme)));
    shading.marks.resize(rounded.assignment.size());
    if (answer.exactIsProven()) {
        shading.markDifferences(rounded.assignment, answer.exact());
        shading.caption +=
            Tr::tr(" · %1 ≠ exact").arg(std::ranges::count(shading.marks, Shading::Mark::Differs));
    }
    if (!rounded.feasible()) {
        shading.caption += Tr::tr(" · × forbidden");
        for (const int step : answer.forbiddenSteps) {
            shading.marks[rounded.order[step]] = Shading::Mark::Forbidden;
        }
    }
    return shading;
}

Shading exactShading(const Answer& answer, std::span<const int> truth) {
    if (answer.exact().empty()) {
        return {.caption =
                    answer.finished ? Tr::tr("Exact: no assignment") : Tr::tr("Exact: searching…")};
    }
    Shading shading =
        Shading::ofAssignment(*answer.graph, answer.exact(),
                              !answer.exactIsProven() ? Tr::tr("Best found (unproven)")
                              : answer.tied           ? Tr::tr("Exact · one of several that tie")
                                                      : Tr::tr("Exact"));
    if (truth.size() == answer.exact().size()) {
        shading.markDifferences(answer.exact(), truth);
        shading.caption +=
            Tr::tr(" · %1 ≠ truth").arg(std::ranges::count(shading.marks, Shading::Mark::Differs));
    }
    return shading;
}

Shading differenceShading(const Answer& answer) {
    Shading shading = relaxedShading(answer);
    if (answer.marginals().empty() || answer.exact().empty()) {
        return {.caption = Tr::tr("Difference: needs a relaxed and an exact answer")};
    }
    shading.caption = answer.exactIsProven() ? Tr::tr("Difference from exact")
                                             : Tr::tr("Difference from best found (unproven)");
    for (int variable = 0; variable < answer.graph->variableCount(); ++variable) {
        const auto weights = answer.problem->coordinates->ofVariable(answer.marginals(), variable);
        shading.heat.push_back(1 - weights[answer.exact()[variable]]);
    }
    return shading;
}

} // namespace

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
    setFocusProxy(views_[0]);
    connect(&session_, &ModelSession::sceneChanged, this, &AnswerViews::showScene);
    for (const auto changed : {&ModelSession::answerChanged, &ModelSession::problemChanged,
                               &ModelSession::decorationChanged}) {
        connect(&session_, changed, this, &AnswerViews::showShading);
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
    for (GraphEditor* view : std::span(views_).subspan(1)) {
        view->setVisible(mode == Mode::All);
    }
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
    Shading shading = !answer                    ? Shading()
                      : mode == Mode::Rounded    ? roundedShading(*answer)
                      : mode == Mode::Exact      ? exactShading(*answer, session_.model().truth)
                      : mode == Mode::Difference ? differenceShading(*answer)
                      : mode == Mode::Trust      ? trustShading(trust_, *answer)
                                                 : relaxedShading(*answer);
    shading.stale = answer && session_.looksStale();
    return shading;
}

void AnswerViews::showShading() {
    for (int index = 0; index < (mode_ == Mode::All ? std::ssize(views_) : 1); ++index) {
        Shading shading = index == 0 && session_.preview()
                              ? *session_.preview()
                              : shadingFor(mode_ == Mode::All ? static_cast<Mode>(index) : mode_);
        shading.tightened = session_.model().clusters;
        shading.highlighted = session_.highlighted();
        views_[index]->setShading(std::move(shading));
    }
}

Exportable AnswerViews::exportable() const {
    const QString title = toQt(session_.model().name);
    std::vector<Exportable> parts;
    for (const GraphEditor* view :
         std::span(views_).first(mode_ == Mode::All ? views_.size() : 1)) {
        parts.push_back(view->exportable(title));
    }
    Exportable figure = tiled(title, parts, parts.size() > 1 ? 2 : 1);
    if (const auto answer = session_.currentAnswer()) {
        figure.notes = notesOn(answer, session_.exactRange(), session_.highlighted());
    }
    return figure;
}

} // namespace tightrope::ui
