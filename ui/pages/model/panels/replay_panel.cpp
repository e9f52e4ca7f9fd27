#include "ui/pages/model/panels/replay_panel.h"

#include "ui/support/controls.h"
#include "ui/support/labels.h"
#include "ui/support/numbers.h"
#include "ui/views/charts/chart_view.h"
#include "ui/views/playback_bar.h"

#include <tightrope/inference/relaxed/catalogue.h>

#include <QComboBox>
#include <QFormLayout>

#include <algorithm>
#include <cmath>

namespace tightrope::ui {

ReplayPanel::ReplayPanel(ModelSession& session)
    : Panel(session), solver_(choiceBox("Solver to replay")), playback_(new PlaybackBar),
      chart_(new ChartView) {
    solver_->addItem("auto");
    for (const RelaxedSolverEntry& entry : relaxedSolvers()) {
        if (entry.hasIterates) {
            addChoice(*solver_, toQt(entry.name), toQt(entry.description));
        }
    }
    chart_->setAccessibleName("Primal and dual curves");
    QFormLayout* form = arrangeBeside(chart_);
    form->addRow("Solver", solver_);
    form->addRow(playback_);

    connect(solver_, &QComboBox::currentIndexChanged, this, &ReplayPanel::invalidate);
    connect(&session_, &ModelSession::problemChanged, this, &ReplayPanel::invalidate);
    connect(playback_, &PlaybackBar::moved, this, &ReplayPanel::showFrame);
    connect(chart_, &ChartView::clicked, this, [this](double step) {
        const auto frame =
            std::ranges::lower_bound(replay_.frames, std::llround(step), {}, &ReplayFrame::step);
        playback_->goTo(static_cast<int>(frame - replay_.frames.begin()));
    });
}

void ReplayPanel::refresh() {
    job_.cancel();
    load({});
    if (session_.graph().variableCount() == 0) {
        setNote("Add some variables, and the solver's work can be played here.");
        return;
    }
    setNote("Recording the solver…");
    job_.start(
        "Recording the solver",
        [model = session_.model(), solver = solver_->currentText().toStdString(),
         seconds = session_.solvers().seconds](const JobContext& job) {
            return recordReplay(compile(*model.graph), {solver, model.clusters},
                                job.control.within(seconds));
        },
        [this](Replay replay) { load(std::move(replay)); });
}

void ReplayPanel::load(Replay replay) {
    replay_ = std::move(replay);
    session_.setPreview({});
    Series dual{.name = "Dual bound",
                .style = 5,
                .dashes = 0,
                .definition = "No point of the polytope scores higher."};
    Series primal{.name = "Primal score",
                  .style = 0,
                  .dashes = 1,
                  .definition = "The best score of a feasible point so far."};
    for (const ReplayFrame& frame : replay_.frames) {
        dual.add(static_cast<double>(frame.step), frame.upperBound);
        primal.add(static_cast<double>(frame.step), frame.value);
    }
    dual.kind = primal.kind =
        replay_.frames.size() < 30 ? Series::Kind::MarkedLine : Series::Kind::Line;
    chart_->setPlot({.x = {.title = "Sweeps and pivots", .whole = true},
                     .y = {.title = "Score"},
                     .series = {dual, primal},
                     .hint = "The dual bound falls and the primal score rises until they meet."});
    chart_->setCursorAt({});
    playback_->setFrameCount(static_cast<int>(replay_.frames.size()));
    if (!replay_.frames.empty()) {
        setNote(QString("%1 ended %2 after %3. Press Play to watch it on the canvas.")
                    .arg(toQt(replay_.solver), toString(replay_.status),
                         countOf(replay_.frames.back().step, "step")));
    }
}

void ReplayPanel::showFrame(int index) {
    const ReplayFrame& frame = replay_.frames[index];
    const QString moment = QString("step %1, %2").arg(frame.step).arg(toQt(frame.phase));
    session_.setPreview(Shading{.caption = "Replay · " + moment +
                                           (frame.feasible ? "" : " · beliefs, not yet consistent"),
                                .marginals = {frame.marginals.begin(), frame.marginals.end()}});
    chart_->setCursorAt(static_cast<double>(frame.step));
    setNote(
        toQt(replay_.solver) + ", " + moment + "\nDual bound: " +
        (frame.upperBound == -forbidden ? "none yet" : formatScore(frame.upperBound)) +
        "\nPrimal score: " + (frame.value == forbidden ? "none yet" : formatScore(frame.value)));
}

} // namespace tightrope::ui
