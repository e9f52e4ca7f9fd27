#include "ui/pages/run/outputs/slides_page.h"

#include "ui/views/shown_exportable.h"

#include <QHeaderView>

namespace tightrope::ui {

namespace {

struct Unit {
    double factor;
    int decimals;
    const char* suffix;
};

Cell estimateCell(std::optional<double> mean, std::optional<double> interval, Unit unit) {
    if (!mean) {
        return numberCell({});
    }
    const auto written = [&](double value) {
        return QString::number(unit.factor * value, 'f', unit.decimals);
    };
    return {written(*mean) + (interval ? " ± " + written(*interval) : "") + unit.suffix, mean};
}

Results slidesResults(const std::vector<TableRow>& rows) {
    const Column published{"slides", Tr::tr("The value that Honorio and Jaakkola report.")};
    Results results{
        .title = Tr::tr("Random outputs"),
        .columns = {{Tr::tr("Space")},
                    {Tr::tr("Method"),
                     Tr::tr("all: trains and decodes over every output. random: over the proposals "
                            "T. random/all: trains over T and decodes over every output.")},
                    {Tr::tr("Train distortion"), Tr::tr("The mean, with its 95% interval.")},
                    published,
                    {Tr::tr("Test distortion"), Tr::tr("The mean, with its 95% interval.")},
                    published,
                    {Tr::tr("Distance"), Tr::tr("|w - w*| / sqrt(parts), to the true weights.")},
                    published,
                    {Tr::tr("Angle"), Tr::tr("To the true weights.")},
                    published,
                    {Tr::tr("Time"),
                     Tr::tr(
                         "Training time over that of \"all\". It depends on the implementation.")},
                    published},
        .hint = Tr::tr("Press Start to fill in the table.")};
    for (const TableRow& row : rows) {
        std::vector<Cell>& cells = results.rows.emplace_back();
        cells = {{toQt(row.space)}, {toQt(row.method)}};
        const auto add = [&](const TableCell& cell, Unit unit, int publishedDecimals) {
            cells.push_back(estimateCell(cell.mean, cell.interval, unit));
            cells.push_back(
                estimateCell(cell.published, {}, {unit.factor, publishedDecimals, unit.suffix}));
            cells.back().shade = 0.1;
            if (cell.publishedInterval) {
                cells.back().toolTip =
                    "± " + QString::number(unit.factor * *cell.publishedInterval);
            }
        };
        add(row.trainDistortion, {100, 1, "%"}, 0);
        add(row.testDistortion, {100, 1, "%"}, 0);
        add(row.distance, {1, 3, ""}, 2);
        add(row.angle, {1, 1, "°"}, 0);
        const auto all = std::ranges::find(rows, row.space, &TableRow::space)->trainSeconds.mean;
        TableCell time;
        if (row.trainSeconds.mean && all > 0) {
            time.mean = *row.trainSeconds.mean / *all;
        }
        if (row.testDistortion.published) {
            time.published = row.publishedTimeRatio;
        }
        add(time, {1, 2, ""}, 2);
    }
    return results;
}

Plot slidesPlot(const std::vector<TableRow>& rows) {
    Plot plot{.title = Tr::tr("Test distortion, with 95% intervals"), .y = {.percent = true}};
    Series ours{.name = Tr::tr("Here"), .kind = Series::Kind::Points};
    Series slides{.name = Tr::tr("The slides"), .kind = Series::Kind::Points};
    for (const TableRow& row : rows) {
        if (row.method == "random/all") {
            continue;
        }
        const auto place = static_cast<double>(plot.x.categories.size());
        plot.x.categories.append(toQt(row.space + ' ' + row.method));
        const auto add = [](Series& series, double x, std::optional<double> mean, double interval) {
            if (mean) {
                series.add(x, *mean, *mean - interval, *mean + interval);
            }
        };
        const TableCell& cell = row.testDistortion;
        add(ours, place - 0.1, cell.mean, cell.interval.value_or(0));
        add(slides, place + 0.1, cell.published, cell.publishedInterval.value_or(0));
    }
    plot.series = {ours};
    if (!slides.x.empty()) {
        plot.series.push_back(slides);
    }
    return plot;
}

} // namespace

SlidesPage::SlidesPage()
    : repetitions_(wholeBox(Tr::tr("Repetitions"), 2, 1000, ReproduceOptions().repetitions)) {
    spaces_->addItem(Tr::tr("every space"));
    for (const std::string& space : options_.spaces) {
        spaces_->addItem(toQt(space));
    }
    repetitions_->setSuffix(Tr::tr(" repetitions"));
    seed_->setPrefix(Tr::tr("seed "));
    withoutH_->setObjectName("withoutH");
    withoutH_->setToolTip(
        plainToolTip(Tr::tr("The ablation: the hinge leaves out H, the distance between "
                            "the outputs' parts. Random then loses its lead.")));
    state_->setObjectName("state");
    table_->setObjectName("slidesTable");
    QBoxLayout* header = across({headingLabel(Tr::tr("The slides' table"), 1.25),
                                 Gap{8},
                                 {state_, 1},
                                 across({spaces_, repetitions_, seed_, withoutH_, button_})});
    QBoxLayout* charts = across({{distortions_, 3}, {scaling_, 2}});
    setLayout(down({header,
                    hintLabel(Tr::tr("Honorio and Jaakkola compare training over all outputs with "
                                     "training over a few random ones. %1")
                                  .arg(toQt(reconstructionNote))),
                    table_,
                    {charts, 1}}));
    table_->setFixedHeight(table_->verticalHeader()->defaultSectionSize() * 21 / 2);

    connect(button_, &QPushButton::clicked, this,
            [this] { jobs_.busy() ? jobs_.stop() : start(); });
    connect(spaces_, &QComboBox::currentIndexChanged, this, &SlidesPage::start);
    connect(withoutH_, &QCheckBox::toggled, this, &SlidesPage::start);
    connect(&jobs_, &JobRunner::busyChanged, this,
            [this](bool busy) { button_->setText(busy ? Tr::tr("Stop") : Tr::tr("Start")); });
    showScaling({});
    start();
}

std::optional<Exportable> SlidesPage::exportable() const {
    return shownExportable(*this, Tr::tr("Random outputs"));
}

void SlidesPage::start() {
    options_.spaces = spaces_->currentIndex() == 0
                          ? ReproduceOptions().spaces
                          : std::vector{spaces_->currentText().toStdString()};
    options_.repetitions = repetitions_->value();
    options_.withoutH = withoutH_->isChecked();
    options_.seed = seed_->value();
    showRows({});
    static constexpr std::array sizes{4, 5, 6, 7, 10, 14, 20, 28, 38, 50};
    const bool timed = scaling_->plot().series.front().x.size() == sizes.size();
    jobs_.start(
        Tr::tr("Reproducing the table"),
        [this, options = options_, timed](const JobContext& job) {
            const auto post = [&](const std::vector<TableRow>& rows) {
                job.post([this, rows] { showRows(rows); });
            };
            post(reproduceRandomOutputs(options, job.control, post));
            // Afterwards, so that the table does not disturb the timing.
            std::vector<ScalingPoint> points;
            for (const int nodes : sizes) {
                if (!timed && !job.control.shouldStop()) {
                    std::ranges::copy(measureTreeScaling({nodes}, job.control),
                                      std::back_inserter(points));
                    job.post([this, points] { showScaling(points); });
                }
            }
        },
        [] {});
}

void SlidesPage::showRows(const std::vector<TableRow>& rows) {
    const int done =
        rows.empty() ? 0 : std::ranges::min(rows, {}, &TableRow::repetitions).repetitions;
    state_->setText(
        Tr::tr("%1 of %2 repetitions").arg(done).arg(options_.repetitions) +
        (options_.withoutH ? Tr::tr(", without H (the slides have no such figures)") : ""));
    table_->setResults(slidesResults(rows));
    distortions_->setPlot(slidesPlot(rows));
}

void SlidesPage::showScaling(const std::vector<ScalingPoint>& points) {
    Series random{.name = "max-random", .kind = Series::Kind::MarkedLine};
    Series all{.name = Tr::tr("max-all, while it can enumerate"), .kind = Series::Kind::MarkedLine};
    for (const ScalingPoint& point : points) {
        random.add(point.nodes, 1000 * point.maxRandomSeconds);
        if (point.maxAllSeconds) {
            all.add(point.nodes, 1000 * *point.maxAllSeconds);
        }
    }
    scaling_->setPlot(
        {.title = Tr::tr("Time for one example"),
         .x = {.title = Tr::tr("Nodes in the tree"), .logarithmic = true, .whole = true},
         .y = {.title = Tr::tr("Milliseconds"), .logarithmic = true},
         .series = {random, all},
         .hint = Tr::tr("This is measured once the table is complete.")});
}

} // namespace tightrope::ui
