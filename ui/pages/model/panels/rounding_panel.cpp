#include "ui/pages/model/panels/rounding_panel.h"

#include "ui/support/controls.h"
#include "ui/support/labels.h"
#include "ui/support/numbers.h"
#include "ui/views/charts/chart_view.h"
#include "ui/views/playback_bar.h"

#include <tightrope/inference/explore/replay.h>
#include <tightrope/inference/rounding/schemes.h>

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QSpinBox>

#include <algorithm>
#include <cmath>

namespace tightrope::ui {

RoundingPanel::RoundingPanel(ModelSession& session)
    : Panel(session), scheme_(choiceBox("Rounding scheme")), polish_(new QCheckBox("Polish")),
      seed_(wholeBox("Rounding seed", 0, 9999, 0)),
      draws_(wholeBox("Draws", 1, 100'000, RoundingOptions().draws)), playback_(new PlaybackBar),
      chart_(new ChartView) {
    for (const RoundingScheme& scheme : roundingSchemes()) {
        addChoice(*scheme_, toQt(scheme.name), toQt(scheme.description));
    }
    polish_->setToolTip("Improve the result by changing one variable at a time");
    seed_->setPrefix("seed ");
    chart_->setAccessibleName("Distance of the rounding");
    QFormLayout* form = arrangeBeside(chart_);
    draws_->setSuffix(" draws");
    form->addRow(rowOf({scheme_, polish_}));
    form->addRow(rowOf({draws_, seed_}));
    form->addRow(playback_);

    connect(scheme_, &QComboBox::currentIndexChanged, this, &RoundingPanel::invalidate);
    connect(polish_, &QCheckBox::toggled, this, &RoundingPanel::invalidate);
    connect(draws_, &QSpinBox::valueChanged, this, &RoundingPanel::invalidate);
    connect(seed_, &QSpinBox::valueChanged, this, &RoundingPanel::invalidate);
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

void RoundingPanel::refresh() {
    job_.cancel();
    session_.setPreview({});
    playback_->setFrameCount(0);
    chart_->setPlot({.hint = "How far the rounding lands from the exact answer is shown here."});
    seed_->parentWidget()->setEnabled(roundingSchemes()[scheme_->currentIndex()].randomised);
    answer_ = session_.currentAnswer();
    if (!answer_ || answer_->marginals().empty()) {
        answer_.reset();
        setNote("Rounding needs a relaxed solution.");
        return;
    }
    setNote("Rounding…");
    const RoundingOptions options{.scheme = scheme_->currentText().toStdString(),
                                  .polish = polish_->isChecked(),
                                  .draws = draws_->value(),
                                  .seed = static_cast<std::uint64_t>(seed_->value())};
    job_.start(
        "Rounding",
        [answer = answer_, options, exact = reference()](const JobContext& job) {
            RoundingResult result =
                roundMarginals(*answer->problem, answer->marginals(), options, job.control, exact);
            auto steps = forbiddenSteps(*answer->problem, result.assignment, result.order);
            return std::pair(std::move(result), std::move(steps));
        },
        [this](std::pair<RoundingResult, std::vector<int>> rounded) {
            std::tie(result_, forbiddenSteps_) = std::move(rounded);
            playback_->setFrameCount(static_cast<int>(result_.order.size()) + 1);
            showDecided(static_cast<int>(result_.order.size()));
            plot();
            explain();
        });
}

void RoundingPanel::plot() {
    const Analysis& analysis = answer_->analysis;
    Plot plot{.hint = "The distance needs a proven exact answer."};
    if (!result_.draws.empty()) {
        const bool measured = !reference().empty();
        std::vector<double> values;
        values.reserve(result_.draws.size());
        for (const RoundingDraw& draw : result_.draws) {
            values.push_back(measured ? draw.distanceToReference.value_or(forbidden) : draw.value);
        }
        std::erase(values, forbidden);
        plot.x.title = measured ? "Distance from the exact answer" : "Score of the allowed draws";
        plot.y = {.title = "Draws", .whole = true};
        plot.hint = "Every draw is forbidden.";
        if (!values.empty()) {
            const auto [low, high] = std::ranges::minmax(values);
            plot.series = {histogram({}, values, measured ? 0 : low,
                                     high + 1e-9 + (high > low ? 0 : 0.1), 20)};
        }
        if (analysis.integralityDistance) {
            plot.references = {
                {"integrality distance", *analysis.integralityDistance, Qt::Vertical}};
        }
    } else if (analysis.integralityDistance) {
        plot.x.categories = {"This rounding", "Integrality distance", "Lemma 2: 2 ×",
                             QString("As published: %1 ×").arg(answer_->graph->maxStates())};
        plot.y = {.title = "Distance", .from = 0};
        plot.series = {
            {.kind = Series::Kind::Bars,
             .x = {0, 1, 2, 3},
             .y = {distance(result_.assignment, reference()), *analysis.integralityDistance,
                   *analysis.roundingBound, *analysis.publishedRoundingBound}}};
    }
    chart_->setPlot(std::move(plot));
}

void RoundingPanel::explain() {
    const Analysis& analysis = answer_->analysis;
    QString note =
        (result_.draws.empty() ? "Score "
                               : "Best of " + countOf(std::ssize(result_.draws), "draw") + ": ") +
        formatScore(result_.value);
    if (!reference().empty()) {
        note += ", distance " + formatDistance(distance(result_.assignment, reference()));
    }
    note += '.';
    if (analysis.roundingBound) {
        note += QString(" Lemma 2 holds the largest-marginal scheme to %1 (as published, %2).")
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
    for (const int variable : std::span(result_.order).first(count)) {
        const auto weights = shading.marginals.begin() + coordinates.variableOffset(variable);
        std::fill_n(weights, coordinates.states(variable), 0.0);
        weights[result_.assignment[variable]] = 1;
        if (!reference().empty() && reference()[variable] != result_.assignment[variable]) {
            shading.marks[variable] = Shading::Mark::Differs;
            ++departures;
        }
    }
    const auto broken = std::ranges::lower_bound(forbiddenSteps_, count) - forbiddenSteps_.begin();
    for (const int step : std::span(forbiddenSteps_).first(broken)) {
        shading.marks[result_.order[step]] = Shading::Mark::Forbidden;
    }
    shading.caption = QString("Rounding (%1) · %2 of %3 decided")
                          .arg(toQt(result_.scheme))
                          .arg(count)
                          .arg(result_.order.size()) +
                      (reference().empty() ? "" : QString(" · %1 ≠ exact").arg(departures)) +
                      (broken == 0 ? "" : QString(" · %1 × forbidden").arg(broken));
    session_.setPreview(std::move(shading));
}

} // namespace tightrope::ui
