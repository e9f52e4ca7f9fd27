#include "ui/pages/model/panels/replay_panel.h"

#include "ui/support/numbers.h"

#include <tightrope/inference/relaxed/catalogue.h>

#include <algorithm>
#include <cmath>

namespace tightrope::ui {

ReplayPanel::ReplayPanel(ModelSession& session) : Panel(session) {
    solver_->addItem("auto");
    for (const RelaxedSolverEntry& entry : relaxedSolvers()) {
        if (entry.hasIterates) {
            addChoice(*solver_, toQt(entry.name), toQt(entry.description));
        }
    }
    chart_->setAccessibleName(Tr::tr("Primal and dual curves"));
    QFormLayout* form = arrangeBeside(chart_);
    form->addRow(Tr::tr("Solver"), solver_);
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
    // It starts with the page's own solver, if that one works step by step.
    if (const std::string& own = session_.solvers().relaxed; own != std::exchange(followed_, own)) {
        const QSignalBlocker quiet(solver_);
        solver_->setCurrentIndex(std::max(0, solver_->findText(toQt(own))));
    }
    job_.cancel();
    load({});
    if (session_.graph().variableCount() == 0) {
        setNote(Tr::tr("Add some variables, and the solver's work can be played here."));
        return;
    }
    setNote(Tr::tr("Recording the solver…"));
    job_.start(
        Tr::tr("Recording the solver"),
        [model = session_.model(),
         solver = solver_->currentText().toStdString()](const JobContext& job) {
            const ShiftedProblem shifted = withoutOffset(compile(*model.graph));
            return std::pair(recordReplay(shifted.problem, {solver, model.clusters},
                                          job.control.within(model.solvers.seconds)),
                             shifted.offset);
        },
        [this](std::pair<Replay, double> recorded) {
            offset_ = recorded.second;
            load(std::move(recorded.first));
        });
}

void ReplayPanel::load(Replay replay) {
    replay_ = std::move(replay);
    session_.setPreview({});
    Series dual{.name = Tr::tr("Upper bound"),
                .style = 5,
                .dashes = 0,
                .definition = Tr::tr("The dual bound: no point of the polytope scores higher.")};
    Series primal{.name = Tr::tr("Score reached"),
                  .style = 0,
                  .dashes = 1,
                  .definition = Tr::tr("The primal score: the best of a feasible point so far.")};
    for (const ReplayFrame& frame : replay_.frames) {
        dual.add(static_cast<double>(frame.step), frame.upperBound);
        primal.add(static_cast<double>(frame.step), frame.value);
    }
    dual.kind = primal.kind =
        replay_.frames.size() < 30 ? Series::Kind::MarkedLine : Series::Kind::Line;
    chart_->setPlot({.x = {.title = Tr::tr("Sweeps and pivots"), .whole = true},
                     .y = scoreAxis(offset_),
                     .series = {dual, primal},
                     .hint = Tr::tr("The bound falls and the score rises until they meet.")});
    chart_->setCursorAt({});
    playback_->setFrameCount(static_cast<int>(replay_.frames.size()));
    if (!replay_.frames.empty()) {
        setNote(Tr::tr("%1 ended %2 after %Ln step(s). Press Play to watch it on the canvas.", "",
                       replay_.frames.back().step)
                    .arg(toQt(replay_.solver), toString(replay_.status)));
    }
}

void ReplayPanel::showFrame(int index) {
    const ReplayFrame& frame = replay_.frames[index];
    const QString moment = Tr::tr("step %1, %2").arg(frame.step).arg(toQt(frame.phase));
    session_.setPreview(Shading{
        .caption = Tr::tr("Replay · %1%2")
                       .arg(moment, frame.feasible ? "" : Tr::tr(" · beliefs, not yet consistent")),
        .marginals = {frame.marginals.begin(), frame.marginals.end()}});
    chart_->setCursorAt(static_cast<double>(frame.step));
    setNote(Tr::tr("%1, %2\nUpper bound: %3\nScore reached: %4")
                .arg(toQt(replay_.solver), moment,
                     frame.upperBound == -forbidden ? Tr::tr("none yet")
                                                    : formatScore(frame.upperBound + offset_),
                     frame.value == forbidden ? Tr::tr("none yet")
                                              : formatScore(frame.value + offset_)));
}

} // namespace tightrope::ui
