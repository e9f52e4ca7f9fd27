#include "ui/pages/model/panels/rounding_panel.h"

#include "ui/support/numbers.h"

#include <tightrope/inference/rounding/schemes.h>

#include <algorithm>
#include <array>

namespace tightrope::ui {

RoundingPanel::RoundingPanel(ModelSession& session)
    : Panel(session), draws_(wholeBox(Tr::tr("Draws"), 1, 100'000, RoundingOptions().draws)) {
    for (const RoundingScheme& scheme : roundingSchemes()) {
        addChoice(*scheme_, toQt(scheme.name), toQt(scheme.description));
    }
    polish_->setToolTip(Tr::tr("Improve the result by changing one variable at a time"));
    seed_->setPrefix(Tr::tr("seed "));
    chart_->setAccessibleName(Tr::tr("Distance of the rounding"));
    QFormLayout* form = arrangeBeside(chart_);
    draws_->setSuffix(Tr::tr(" draws"));
    form->addRow(rowOf({scheme_, polish_}));
    form->addRow(rowOf({draws_, seed_}));
    form->addRow(playback_);

    connect(scheme_, &QComboBox::currentIndexChanged, this, &RoundingPanel::choose);
    connect(polish_, &QCheckBox::toggled, this, &RoundingPanel::choose);
    connect(draws_, &QSpinBox::valueChanged, this, &RoundingPanel::choose);
    connect(seed_, &QSpinBox::valueChanged, this, &RoundingPanel::choose);
    connect(&session_, &ModelSession::problemChanged, this, &RoundingPanel::invalidate);
    connect(&session_, &ModelSession::answerChanged, this, [this] {
        // A search that goes on must not restart the animation; one that ends adds the marks.
        const auto answer = session_.currentAnswer();
        if (!answer_ || !answer || answer->problem != answer_->problem ||
            answer->exactIsProven() != answer_->exactIsProven()) {
            invalidate();
        }
    });
    connect(playback_, &PlaybackBar::moved, this, &RoundingPanel::showDecided);
}

std::span<const int> RoundingPanel::reference() const {
    return answer_->exactIsProven() ? answer_->exact() : std::span<const int>();
}

void RoundingPanel::choose() {
    SolverChoice chosen = session_.solvers();
    chosen.rounding = scheme_->currentText().toStdString();
    chosen.polish = polish_->isChecked();
    chosen.draws = draws_->value();
    chosen.seed = seed_->value();
    session_.setSolvers(chosen);
}

void RoundingPanel::refresh() {
    const SolverChoice& chosen = session_.solvers();
    const std::array quiet{QSignalBlocker(scheme_), QSignalBlocker(polish_), QSignalBlocker(draws_),
                           QSignalBlocker(seed_)};
    scheme_->setCurrentText(toQt(chosen.rounding));
    polish_->setChecked(chosen.polish);
    draws_->setValue(chosen.draws);
    seed_->setValue(chosen.seed);
    session_.setPreview({});
    playback_->setFrameCount(0);
    chart_->setPlot(
        {.hint = Tr::tr("How far the rounding lands from the exact answer is shown here.")});
    seed_->parentWidget()->setEnabled(roundingSchemes()[scheme_->currentIndex()].randomised);
    answer_ = session_.currentAnswer();
    if (!answer_ || answer_->marginals().empty()) {
        answer_.reset();
        setNote(Tr::tr("Rounding needs a relaxed solution."));
        return;
    }
    playback_->setFrameCount(static_cast<int>(result().order.size()) + 1);
    showDecided(static_cast<int>(result().order.size()));
    plot();
    explain();
}

void RoundingPanel::plot() {
    const Analysis& analysis = answer_->analysis;
    Plot plot{.hint = Tr::tr("The distance needs a proven exact answer.")};
    if (!result().draws.empty()) {
        const bool measured = !reference().empty();
        std::vector<double> values;
        values.reserve(result().draws.size());
        for (const RoundingDraw& draw : result().draws) {
            values.push_back(measured ? draw.distanceToReference.value_or(forbidden) : draw.value);
        }
        std::erase(values, forbidden);
        plot.x.title = measured ? Tr::tr("Distance from the exact answer")
                                : Tr::tr("Score of the allowed draws");
        plot.y = {.title = Tr::tr("Draws"), .whole = true};
        plot.hint = Tr::tr("Every draw is forbidden.");
        if (!values.empty()) {
            const auto [low, high] = std::ranges::minmax(values);
            plot.series = {histogram({}, values, measured ? 0 : low,
                                     high + 1e-9 + (high > low ? 0 : 0.1), 20)};
        }
        if (analysis.integralityDistance) {
            plot.references = {
                {Tr::tr("the relaxation"), *analysis.integralityDistance, Qt::Vertical}};
        }
    } else if (analysis.integralityDistance) {
        plot.x.categories = {Tr::tr("Rounded"), Tr::tr("Relaxed"), Tr::tr("Guarantee"),
                             Tr::tr("As published")};
        plot.y = {.title = Tr::tr("Distance"), .from = 0};
        plot.series = {
            {.kind = Series::Kind::Bars,
             .x = {0, 1, 2, 3},
             .y = {distance(result().assignment, reference()), *analysis.integralityDistance,
                   *analysis.roundingBound, *analysis.publishedRoundingBound}}};
    }
    chart_->setPlot(std::move(plot));
}

void RoundingPanel::explain() {
    const Analysis& analysis = answer_->analysis;
    QString note =
        (result().draws.empty() ? Tr::tr("Score ")
                                : Tr::tr("Best of %Ln draw(s): ", "", std::ssize(result().draws))) +
        formatScore(result().value);
    if (!reference().empty()) {
        note +=
            Tr::tr(", distance %1").arg(formatDistance(distance(result().assignment, reference())));
    }
    note += '.';
    if (analysis.roundingBound) {
        note += Tr::tr(" Taking the largest marginals is guaranteed to stay within %1 (Lemma 2; as "
                       "published, %2).")
                    .arg(formatDistance(*analysis.roundingBound),
                         formatDistance(*analysis.publishedRoundingBound));
    }
    setNote(note);
}

void RoundingPanel::showDecided(int count) {
    const Coordinates& coordinates = *answer_->problem->coordinates;
    const auto relaxed = answer_->marginals().first(coordinates.variableEntries());
    Shading shading{.marginals = {relaxed.begin(), relaxed.end()}};
    shading.marks.resize(coordinates.variableCount());
    int departures = 0;
    for (const int variable : std::span(result().order).first(count)) {
        const auto weights = shading.marginals.begin() + coordinates.variableOffset(variable);
        std::fill_n(weights, coordinates.states(variable), 0.0);
        weights[result().assignment[variable]] = 1;
        if (!reference().empty() && reference()[variable] != result().assignment[variable]) {
            shading.marks[variable] = Shading::Mark::Differs;
            ++departures;
        }
    }
    const auto broken =
        std::ranges::lower_bound(answer_->forbiddenSteps, count) - answer_->forbiddenSteps.begin();
    for (const int step : std::span(answer_->forbiddenSteps).first(broken)) {
        shading.marks[result().order[step]] = Shading::Mark::Forbidden;
    }
    shading.caption = Tr::tr("Rounding (%1) · %2 of %3 decided")
                          .arg(toQt(result().scheme))
                          .arg(count)
                          .arg(result().order.size()) +
                      (reference().empty() ? "" : Tr::tr(" · %1 ≠ exact").arg(departures)) +
                      (broken == 0 ? "" : Tr::tr(" · %1 × forbidden").arg(broken));
    session_.setPreview(std::move(shading));
}

} // namespace tightrope::ui
