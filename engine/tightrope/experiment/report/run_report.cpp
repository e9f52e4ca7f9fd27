#include <tightrope/experiment/report/reports.h>

#include <tightrope/core/error.h>
#include <tightrope/experiment/guarantees/advice.h>
#include <tightrope/experiment/report/charts.h>
#include <tightrope/experiment/report/sections.h>
#include <tightrope/experiment/report/tables.h>
#include <tightrope/experiment/run/baselines.h>
#include <tightrope/experiment/run/resolve.h>

#include <fmt/format.h>

#include <algorithm>

namespace tightrope {
namespace {

void addRunSummary(HtmlPage& page, const RunRecord& record, const Figures& last) {
    const auto text = [&](const Figures& figures, FigureId id) {
        return figureText(infoOf(id).name, figure(figures, id));
    };
    page.paragraph(fmt::format("A model of {} weights with the structure {}, trained by {} on {} "
                               "examples to minimise the {} with lambda {}. It {} after {} passes.",
                               text(record.facts, FigureId::Dimension), record.spec.structure,
                               record.spec.trainer, text(record.facts, FigureId::Examples),
                               objectiveName(record.spec), findRunOption("lambda").get(record.spec),
                               record.status == RunStatus::Converged ? "converged"
                               : record.finished()                   ? "reached its limit"
                                                                     : "was last measured",
                               text(last, FigureId::Passes)));
    std::vector<std::string> results;
    for (const FigureId id :
         {FigureId::Hamming, FigureId::EntityF1, FigureId::MicroF1, FigureId::IntegralShare}) {
        if (const auto value = figure(last, {Split::Test, id})) {
            const std::string_view name = infoOf(id).name;
            results.push_back(phraseOfFigure(name) + ' ' + figureText(name, value));
        }
    }
    page.paragraph(results.empty()
                       ? "It has no figures on held-out data."
                       : fmt::format("On held-out data: {}.", fmt::join(results, ", ")));
}

void addFiguresSection(HtmlPage& page, const RunRecord& record, const Figures& last) {
    TextTable bySplit{.headings = {"Figure", "Training", "Held out", "Meaning"}};
    TextTable others{.headings = {"Figure", "Value", "Meaning"}};
    for (const FigureInfo& info : figureCatalogue()) {
        const std::string label(info.label);
        const std::string definition(info.definition);
        const auto training = figure(last, {Split::Train, info.id});
        const auto heldOut = figure(last, {Split::Test, info.id});
        const auto whole =
            figure(info.scope == FigureInfo::Scope::OfRun ? record.facts : last, info.id);
        if (training || heldOut) {
            bySplit.rows.push_back({label, figureText(info.name, training),
                                    figureText(info.name, heldOut), definition});
        } else if (whole) {
            others.rows.push_back({label, figureText(info.name, whole), definition});
        }
    }
    bySplit.notes.emplace_back("A dash stands for a figure that is unproven or was not measured.");
    page.heading("Figures");
    page.table(bySplit);
    page.beginFold("The data's sizes, the objective and the weights");
    page.table(others);
    page.endFold();
}

constexpr std::array<std::pair<Reference, const char*>, 2> reportedBaselines{
    {{Reference::Majority, "majority label"}, {Reference::Independent, "independent labels"}}};

void addBaselinesSection(HtmlPage& page, const RunRecord& record, const Figures& last) {
    const Split split = baselineSplit(record);
    TextTable table{.headings = {"Figure", "This run", "Majority label", "Independent labels"}};
    for (const FigureInfo& info : figureCatalogue()) {
        if (record.facts.has({Reference::Majority, info.id})) {
            std::vector row{std::string(info.label),
                            figureText(info.name, figure(last, {split, info.id}))};
            for (const auto& [baseline, name] : reportedBaselines) {
                row.push_back(figureText(info.name, figure(record.facts, {baseline, info.id})));
            }
            table.rows.push_back(std::move(row));
        }
    }
    if (table.rows.empty()) {
        return;
    }
    table.notes.push_back(fmt::format(
        "On the {} data. One baseline gives each label its commonest value in training, and the "
        "other is the same run without edges{}.",
        split == Split::Test ? "held-out" : "training",
        lacksIndependentBaseline(record) ? ", which train --baselines adds" : ""));
    page.heading("Baselines");
    page.table(table);
}

/// A level line for each baseline, as long as the chart's first curve.
void addBaselineLevels(const RunRecord& record, FigureId id, LineChart& chart) {
    const std::vector<ChartSeries::Point> curve = chart.series.front().points;
    for (const auto& [baseline, name] : reportedBaselines) {
        if (const auto level = figure(record.facts, {baseline, id}); level && !curve.empty()) {
            chart.series.push_back({name, {{curve.front().x, *level}, {curve.back().x, *level}}});
        }
    }
}

ChartSeries curveOf(const RunRecord& record, FigureKey key, std::string name) {
    ChartSeries series{std::move(name), {}};
    for (const Checkpoint& checkpoint : record.checkpoints) {
        const auto passes = figure(checkpoint.figures, FigureId::Passes);
        if (const auto value = figure(checkpoint.figures, key); value && passes) {
            series.points.push_back({*passes, *value});
        }
    }
    return series;
}

void addCurvesSection(HtmlPage& page, const RunRecord& record) {
    if (record.checkpoints.size() < 2) {
        return;
    }
    std::vector<LineChart> charts;
    for (const char* name : {"hamming", "entity_f1", "micro_f1", "integral_share", "distance_upper",
                             "approximate_distortion"}) {
        if (const FigureInfo* info = findFigure(name)) {
            charts.push_back({.title = std::string(info->label),
                              .percent = isShareFigure(name),
                              .series = {curveOf(record, {Split::Train, info->id}, "training"),
                                         curveOf(record, {Split::Test, info->id}, "held out")}});
            addBaselineLevels(record, info->id, charts.back());
        }
    }
    charts.push_back({.title = "Objective",
                      .series = {curveOf(record, FigureId::Primal, "at these weights"),
                                 curveOf(record, FigureId::Dual, "no weights do better than")}});
    for (LineChart& chart : charts) {
        chart.xTitle = "passes over the training data";
        chart.logarithmicX = true;
    }
    page.heading("Curves");
    page.paragraph("Points before the last may be measured on a sample of each split.");
    page.charts(charts);
}

void addTuningSection(HtmlPage& page, const Tuning& tuning) {
    const TextTable table = tuningTable(tuning);
    page.heading(table.caption);
    page.table(table);
    const LineChart chart = tuningChart(tuning);
    page.charts({&chart, 1});
}

void addBoundsSection(HtmlPage& page, const RunRecord& record, int checkpoint) {
    std::vector<BoundReport> bounds = boundsToShow(record, boundsAt(record, checkpoint));
    std::ranges::stable_sort(bounds, {}, [](const BoundReport& bound) {
        return std::pair(bound.vacuous(), !bound.guarantee());
    });
    page.heading("Bounds");
    if (const auto tight = tightByStructure(record)) {
        page.paragraph(*tight);
    }
    page.paragraph(
        bounds.empty()
            ? "No bound is defined for this run."
            : "A guarantee has all its conditions met, and fails with chance delta at most. A "
              "diagnostic guarantees nothing. A vacuous bound says no more than is known "
              "without data.");
    for (const BoundReport& bound : bounds) {
        addBoundFold(
            page, bound,
            fmt::format("{}: {} ({})", bound.name, boundText(bound.value), bound.standing()));
    }
}

} // namespace

std::string runReport(const Project& project, ItemId run) {
    const std::string command = repeatRunCommand(project, run);
    const ProjectRun& reported = *project.run(run);
    const RunRecord& record = *reported.record;
    const std::optional<int> last = record.lastMeasured();
    HtmlPage page(reported.name);
    if (last) {
        addRunSummary(page, record, record.checkpoints[*last].figures);
    }
    if (!record.finished()) {
        page.warning(last ? "The run is unfinished, so its figures may change."
                          : "The run has not been measured yet.");
    }
    if (const auto runs = figure(record.facts, FigureId::RunsCompared)) {
        page.warning(
            fmt::format("It is one of {} runs of an experiment. Its bounds allow for that; its "
                        "held-out figures flatter it if it was picked by them.",
                        *runs));
    }
    for (const std::string& warning : runWarnings(record)) {
        page.warning("Warning: " + warning + '.');
    }
    addDataSection(page, *project.dataset(reported.dataset), record.dataDigest);
    addOptionsSection(page, record.spec);
    if (const std::optional<Tuning> tuning = tuningOf(record)) {
        addTuningSection(page, *tuning);
    }
    if (last) {
        addFiguresSection(page, record, record.checkpoints[*last].figures);
        addBaselinesSection(page, record, record.checkpoints[*last].figures);
        addCurvesSection(page, record);
        addBoundsSection(page, record, *last);
    }
    addCommandSection(page, command);
    return std::move(page).finish();
}

} // namespace tightrope
