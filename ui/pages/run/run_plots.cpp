#include "ui/pages/run/run_plots.h"

#include "ui/pages/common/figure_names.h"
#include "ui/support/labels.h"
#include "ui/support/numbers.h"

#include <tightrope/bounds/bounds.h>
#include <tightrope/experiment/guarantees/advice.h>
#include <tightrope/experiment/run/resolve.h>
#include <tightrope/experiment/run/run_bounds.h>
#include <tightrope/learning/figures.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace tightrope::ui {

namespace {

constexpr double unknownValue = std::numeric_limits<double>::quiet_NaN();

/// A level far above the curves would flatten them, so it is named at the top edge instead.
void leaveFarLevelOut(Plot& plot, double level) {
    double highest = 0;
    for (const Series& series : plot.series) {
        for (const auto* values : {&series.y, &series.high}) {
            for (const double value : *values) {
                highest = std::fmax(highest, value);
            }
        }
    }
    if (highest > measuringNoise && level > 3 * highest) {
        plot.y.to = 1.25 * highest;
    }
}

/// The charts of one run, on one axis.
class CurvePlotter {
public:
    CurvePlotter(const RunRecord& record, TimeAxis time) : record_(record), time_(time) {}

    std::vector<Plot> relaxedTraining() const {
        return {bothSplits(Tr::tr("Mean error"), "hamming"),
                // Where every solution must be integral, their share says nothing.
                tightByStructure(record_)
                    ? measure(headlineF1(record_))
                    : bothSplits(Tr::tr("Integral solutions"), "integral_share"),
                bounds(tightByStructure(record_) ? Tr::tr("Integrality distance: 0 by structure")
                                                 : Tr::tr("Integrality distance and its bounds"),
                       FigureId::IntegralityDistance),
                objective(), chain(),
                figures(withSplit(Tr::tr("Losses"), Split::Train),
                        {"train.l1", "train.ramp", "train.hinge"})};
    }

    std::vector<Plot> randomOutputs() const {
        return {error(),
                distortions(),
                bounds(Tr::tr("Error under noise, and its bounds"), FigureId::Gibbs),
                objective(),
                fullDistortion(),
                figures(Tr::tr("Count of orderings"), {"log_orderings"}),
                figures(Tr::tr("Distance to the true weights"), {"weight_distance"}),
                figures(Tr::tr("Angle to the true weights"), {"weight_angle"}),
                time_ == TimeAxis::Passes ? figures(Tr::tr("Training time (s)"), {"seconds"})
                                          : figures(Tr::tr("Passes"), {"passes"}),
                bothSplits(Tr::tr("Integrality distance"), "integrality_distance"),
                bothSplits(Tr::tr("Integral solutions"), "integral_share")};
    }

    Plot measure(FigureId id) const {
        return bothSplits(figureLabel(infoOf(id).name), std::string(infoOf(id).name));
    }

private:
    Plot blank(QString title) const {
        // Every chart spans the same checkpoints, whichever of them have its figures.
        Axis x = axisOf(time_);
        if (const int last = record_.lastMeasured().value_or(0); last > 0) {
            x.from = timeOf(record_.checkpoints.front(), time_);
            x.to = timeOf(record_.checkpoints[last], time_);
        }
        return {.title = std::move(title),
                .x = x,
                .y = {.from = 0, .noise = measuringNoise},
                .hint = Tr::tr("The curves appear once training has measured a checkpoint."),
                .pointAction = Tr::tr("Click a point for its examples.")};
    }

    void add(Plot& plot, std::string_view name, QString label, int style) const {
        Series series = figureSeries(record_, name, time_, std::move(label), style);
        if (!series.x.empty()) {
            plot.series.push_back(std::move(series));
        }
    }

    Plot figures(QString title, std::initializer_list<std::string_view> names) const {
        Plot plot = blank(std::move(title));
        for (const std::string_view name : names) {
            add(plot, name, figureLabel(name.substr(name.find('.') + 1)),
                static_cast<int>(plot.series.size()));
        }
        return plot;
    }

    Plot bothSplits(QString title, const std::string& name) const {
        Plot plot = blank(std::move(title));
        plot.y.percent = isShare(name);
        plot.definition = figureDefinition(name);
        add(plot, "train." + name, Tr::tr("Training"), 0);
        add(plot, "test." + name, Tr::tr("Held out"), 1);
        for (const auto& [prefix, label] :
             {std::pair("majority.", Tr::tr("majority label")),
              std::pair("independent.", Tr::tr("independent labels"))}) {
            if (const auto level = figure(record_.facts, prefix + name)) {
                plot.references.push_back({label, *level});
            }
        }
        // Random weights show how tight an untrained model is, but are no yardstick for its
        // answers.
        const bool ofAnswers = name == "hamming" || name == "accuracy" || !plot.references.empty();
        if (const auto random = figure(record_.facts, "random." + name); random && !ofAnswers) {
            plot.references.push_back(
                {record_.spec.randomScale == 1
                     ? Tr::tr("random weights")
                     : Tr::tr("random weights, scale %1").arg(record_.spec.randomScale),
                 *random});
            leaveFarLevelOut(plot, *random);
        }
        const auto balanced = figure(record_.facts, "balanced." + name);
        if (balanced && name == "integral_share") {
            plot.references.push_back({Tr::tr("random weights, with stronger edges"), *balanced});
        }
        return plot;
    }

    Plot objective() const {
        Plot plot = blank(withSplit(Tr::tr("Objective"), Split::Train));
        add(plot, "primal", Tr::tr("Objective"), 0);
        if (!plot.series.empty() &&
            std::ranges::max(plot.series[0].y) > 20 * plot.series[0].y.back()) {
            plot.y = {.logarithmic = true, .noise = measuringNoise};
        }
        add(plot, "dual", figureLabel("dual"), 1);
        Series gap{.kind = Series::Kind::Line, .style = 0};
        for (const Checkpoint& checkpoint : record_.checkpoints) {
            const auto primal = figure(checkpoint.figures, "primal");
            const auto dual = figure(checkpoint.figures, "dual");
            if (primal && dual) {
                gap.add(timeOf(checkpoint, time_), unknownValue, std::max(0.0, *dual), *primal);
                plot.definition =
                    Tr::tr("What training minimises: the regulariser plus the mean %1. The shaded "
                           "duality gap is %2 of it at the last checkpoint.")
                        .arg(toQt(objectiveName(record_.spec)),
                             formatPercent(figure(checkpoint.figures, "gap")));
            }
        }
        if (!gap.x.empty()) {
            plot.series.push_back(std::move(gap));
        }
        return plot;
    }

    /// The inequalities by which a low training loss makes the relaxation tight (London, Meshi and
    /// Weller).
    Plot chain() const {
        Plot plot =
            figures(withSplit(tightByStructure(record_) ? Tr::tr("Losses to the exact answer")
                                                        : Tr::tr("Why a low loss makes it tight"),
                              Split::Train),
                    {"train.integrality_distance", "train.map_ramp", "train.map_hinge"});
        plot.definition = Tr::tr("Each curve lies under the next: integrality distance ≤ ramp ≤ "
                                 "hinge ≤ twice the hinge to the truth.");
        Series doubled =
            figureSeries(record_, "train.hinge", time_, Tr::tr("2 × hinge to truth"), 3);
        doubled.definition =
            Tr::tr("Twice the relaxed hinge against the truth, which training minimises.");
        for (double& value : doubled.y) {
            value *= 2;
        }
        if (!doubled.x.empty() && std::ranges::max(doubled.y) > 8) {
            plot.y = {.logarithmic = true, .noise = measuringNoise};
        }
        plot.series.push_back(std::move(doubled));
        return plot;
    }

    Plot bounds(QString title, FigureId bounded) const {
        std::vector<RunBound> plotted;
        std::ranges::copy_if(runBounds(), std::back_inserter(plotted), [&](const RunBound& bound) {
            return bound.bounded == bounded && bound.plotted;
        });
        Plot plot = blank(std::move(title));
        const bool heldOut = figure(record_.facts, "test_examples").value_or(0) > 0;
        add(plot, FigureKey(heldOut ? Split::Test : Split::Train, bounded).name(),
            heldOut ? Tr::tr("Measured, held out") : Tr::tr("Measured, training"), 0);
        plot.definition = figureDefinition(infoOf(bounded).name);
        std::vector<Series> curves(plotted.size());
        double highest = 0;
        for (int index = 0; index < std::ssize(record_.checkpoints); ++index) {
            for (const BoundReport& report : boundsToShow(record_, boundsAt(record_, index))) {
                const auto bound = std::ranges::find(plotted, report.name, &RunBound::name);
                if (bound == plotted.end()) {
                    continue;
                }
                plot.vacuousFrom = report.vacuousFrom;
                const Checkpoint& checkpoint = record_.checkpoints[index];
                const std::optional<Split> split = bound->term.split();
                Series& curve = curves[bound - plotted.begin()];
                curve.add(timeOf(checkpoint, time_), report.value);
                curve.sampled.push_back(split && isSampled(record_, checkpoint, *split));
                if (curve.name.isEmpty()) {
                    curve.style = static_cast<int>(bound - plotted.begin()) + 1;
                    curve.definition = boundDefinition(report.name);
                    curve.key = bound->term.name();
                }
                highest = std::max(highest, report.value);
                // One checkpoint without the guarantee marks the whole curve.
                if (curve.name.isEmpty() || !report.guarantee()) {
                    curve.name = boundLabel(report.name) +
                                 (report.guarantee() ? "" : Tr::tr(" (diagnostic)"));
                }
            }
        }
        std::erase_if(curves, [](const Series& curve) { return curve.x.empty(); });
        std::ranges::stable_sort(curves, {}, [](const Series& curve) { return curve.y.back(); });
        plot.series.insert(plot.series.end(), curves.begin(), curves.end());
        if (highest > 3) {
            plot.y = {.logarithmic = true, .noise = measuringNoise};
        }
        return plot;
    }

    Plot distortions() const {
        Plot plot =
            figures(withSplit(Tr::tr("Error under noise, and what limits it"), Split::Train),
                    {"train.gibbs", "train.max_random", "train.max_all"});
        plot.y.percent = true;
        return plot;
    }

    Plot error() const {
        Plot plot = trainsParser(record_.spec) ? bothSplits(Tr::tr("Attachment score"), "accuracy")
                                               : bothSplits(Tr::tr("Mean error"), "hamming");
        if (const auto baseline = figure(record_.facts, "baseline_attachment")) {
            plot.references.push_back({Tr::tr("attach to neighbour"), *baseline});
        }
        return plot;
    }

    Plot fullDistortion() const {
        Plot plot = figures(withSplit(Tr::tr("The theorem's assumption"), Split::Train),
                            {"train.full_distortion", "train.beta_failures"});
        plot.y.percent = true;
        if (const auto beta = figure(record_.facts, "beta")) {
            plot.references.push_back({Tr::tr("1 − beta"), 1 - *beta});
        }
        return plot;
    }

    const RunRecord& record_;
    TimeAxis time_;
};

} // namespace

Axis axisOf(TimeAxis time) {
    return {.title = time == TimeAxis::Passes ? Tr::tr("Passes") : Tr::tr("Training time (s)"),
            .logarithmic = true};
}

double timeOf(const Checkpoint& checkpoint, TimeAxis time) {
    return figure(checkpoint.figures, time == TimeAxis::Passes ? "passes" : "seconds").value_or(0);
}

bool isSampled(const RunRecord& record, const Checkpoint& checkpoint, Split split) {
    const auto measured = figure(checkpoint.figures, {split, FigureId::Measured});
    return measured && measured < figure(record.facts, split == Split::Test ? FigureId::TestExamples
                                                                            : FigureId::Examples);
}

Series figureSeries(const RunRecord& record, std::string_view figureName, TimeAxis time,
                    QString name, int style) {
    Series series{.name = std::move(name),
                  .style = style,
                  .definition = figureDefinition(figureName),
                  .key = std::string(figureName)};
    const std::string split(figureName.substr(0, figureName.find('.') + 1));
    bool unproven = false;
    for (const Checkpoint& checkpoint : record.checkpoints) {
        if (!checkpoint.measured()) {
            continue;
        }
        const double x = timeOf(checkpoint, time);
        const auto value = figure(checkpoint.figures, figureName);
        const auto other = [&](const char* key) { return figure(checkpoint.figures, split + key); };
        if (figureName.ends_with("integrality_distance") && (value || other("distance_upper"))) {
            series.add(x, value.value_or(unknownValue),
                       value ? *value : other("distance_lower").value_or(0),
                       value ? *value : *other("distance_upper"));
            unproven |= !value;
        } else if (value && figureName.ends_with(".gibbs")) {
            const double half = other("gibbs_interval").value_or(0);
            series.add(x, *value, *value - half, *value + half);
        } else if (value) {
            series.add(x, *value);
        }
        series.sampled.resize(
            series.x.size(),
            !split.empty() &&
                isSampled(record, checkpoint, split == "test." ? Split::Test : Split::Train));
    }
    if (unproven) {
        series.name += Tr::tr(" (proven range)");
        series.definition +=
            Tr::tr(" Where exact inference was too costly, only the range is proven.");
        if (std::ranges::none_of(series.y, [](double value) { return std::isfinite(value); })) {
            series.kind = Series::Kind::Band;
        }
    }
    return series;
}

std::vector<Plot> curvePlots(const RunRecord& record, TimeAxis time) {
    const CurvePlotter plotter(record, time);
    const bool random = trainsOnOutputs(record.spec);
    std::vector<Plot> plots = random ? plotter.randomOutputs() : plotter.relaxedTraining();
    if (random && record.lastMeasured()) {
        // A parser's objective is measured only at the end, which makes no curve.
        const std::size_t fewest = record.lastMeasured() > 1 ? 2 : 1;
        std::erase_if(plots, [&](const Plot& plot) {
            return std::ranges::none_of(
                plot.series, [&](const Series& series) { return series.x.size() >= fewest; });
        });
    } else if (random) {
        plots.resize(6);
    }
    return plots;
}

FigureId headlineF1(const RunRecord& record) {
    return record.facts.has({Reference::Majority, FigureId::EntityF1}) ? FigureId::EntityF1
                                                                       : FigureId::MicroF1;
}

Plot measurePlot(const RunRecord& record, FigureId id, TimeAxis time) {
    Plot plot = CurvePlotter(record, time).measure(id);
    plot.pointAction.clear();
    return plot;
}

Plot termsPlot(const RunRecord& record, const std::string& bound, TimeAxis time) {
    Plot plot{.title = Tr::tr("%1: its terms").arg(boundLabel(bound)),
              .x = axisOf(time),
              .y = {.from = 0}};
    for (int index = 0; index < std::ssize(record.checkpoints); ++index) {
        for (const BoundReport& report : boundsAt(record, index)) {
            if (report.name != bound) {
                continue;
            }
            plot.vacuousFrom = report.vacuousFrom;
            plot.series.resize(report.terms.size(), {.kind = Series::Kind::Stack});
            for (std::size_t term = 0; term < report.terms.size(); ++term) {
                plot.series[term].name = toQt(report.terms[term].label);
                plot.series[term].add(timeOf(record.checkpoints[index], time),
                                      report.terms[term].value);
            }
            const auto split = std::ranges::find(runBounds(), bound, &RunBound::name)->term.split();
            plot.series.back().sampled.push_back(
                split && isSampled(record, record.checkpoints[index], *split));
        }
    }
    if (!plot.series.empty() && plot.series[0].x.size() == 1) { // One checkpoint makes no area.
        Series bars{.kind = Series::Kind::Bars};
        plot.x = {};
        for (const Series& term : plot.series) {
            bars.add(static_cast<double>(plot.x.categories.size()), term.y[0]);
            plot.x.categories << term.name;
        }
        plot.series = {bars};
    }
    return plot;
}

Plot examplesPlot(const BoundReport& report, double target) {
    Plot plot{.title = Tr::tr("With more examples, all else equal"),
              .x = {.title = Tr::tr("Examples"), .logarithmic = true},
              .y = {.logarithmic = true},
              .vacuousFrom = report.vacuousFrom};
    const auto input = std::ranges::find(report.inputs, "examples", &BoundTerm::name);
    const double now = input != report.inputs.end() ? input->value : 1000;
    const std::optional<double> needed = examplesNeeded(report, target);
    const double first = std::max(2.0, std::min(now, needed.value_or(now)) / 10);
    const double last = std::max(100 * now, 10 * needed.value_or(now));
    Series curve{.name = boundLabel(report.name), .definition = boundDefinition(report.name)};
    constexpr int steps = 80;
    for (int step = 0; step <= steps; ++step) {
        const double examples = std::round(first * std::pow(last / first, 1.0 * step / steps));
        if (const auto value = boundWithExamples(report, examples)) {
            curve.add(examples, *value);
        }
    }
    plot.series = {
        curve,
        {.name = Tr::tr("Now"), .kind = Series::Kind::Points, .x = {now}, .y = {report.value}}};
    if (target != report.vacuousFrom) {
        plot.references.push_back({Tr::tr("target"), target});
    }
    if (needed && (target != report.vacuousFrom || report.vacuous())) {
        plot.references.push_back(
            {Tr::tr("%1 needed").arg(formatFigure(needed)), *needed, Qt::Vertical});
    }
    return plot;
}

} // namespace tightrope::ui
