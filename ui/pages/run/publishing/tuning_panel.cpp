#include "ui/pages/run/publishing/tuning_panel.h"

#include "ui/support/layouts.h"

#include <tightrope/core/words.h>
#include <tightrope/experiment/report/charts.h>
#include <tightrope/experiment/report/tables.h>

namespace tightrope::ui {
namespace {

Plot trialsPlot(const Tuning& tuning) {
    const LineChart chart = tuningChart(tuning);
    Plot plot{.title = toQt(chart.title),
              .x = {.title = toQt(chart.xTitle), .logarithmic = chart.logarithmicX},
              .y = {.percent = chart.percent},
              .hint = chart.title.empty() ? Tr::tr("There are too many settings to draw.")
                                          : Tr::tr("A trial appears once it has every fold.")};
    std::ranges::transform(chart.categories, std::back_inserter(plot.x.categories), toQt);
    for (ChartSeries curve : chart.series) {
        std::ranges::sort(curve.points, {}, &ChartSeries::Point::x);
        Series& series = plot.series.emplace_back(Series{
            .name = toQt(curve.name),
            .kind = chart.categories.empty() ? Series::Kind::MarkedLine : Series::Kind::Bars});
        for (const ChartSeries::Point& point : curve.points) {
            series.add(point.x, point.y, point.y - point.margin, point.y + point.margin);
        }
    }
    if (tuning.finished && chart.categories.empty()) {
        if (const auto best = parseNumber(tuning.trials[*tuning.best()].values.back())) {
            plot.references.push_back({Tr::tr("chosen"), *best, Qt::Vertical});
        }
    }
    return plot;
}

} // namespace

TuningPanel::TuningPanel(RunFocus& focus) : RunPanel(focus) {
    table_->setObjectName("trials");
    chart_->setObjectName("trialsChart");
    note_->setObjectName("tuningNote");
    setLayout(down({{across({{table_, 1}, {chart_, 1}}), 1}, note_}));
}

void TuningPanel::refresh() {
    const std::optional<Tuning> tuning = tuningOf(focus().record());
    if (!tuning) {
        table_->setResults(
            {.title = Tr::tr("Trials"), .hint = Tr::tr("The trials appear once the run starts.")});
        chart_->setPlot({.title = Tr::tr("Trials")});
        return;
    }
    Results trials = resultsOf(tuningTable(*tuning));
    note_->setText(trials.title + ". " + trials.notes.front());
    table_->setResults(std::move(trials));
    chart_->setPlot(trialsPlot(*tuning));
}

} // namespace tightrope::ui
