#include "ui/pages/run/panels/compare_panel.h"

#include "ui/pages/common/figure_names.h"
#include "ui/pages/common/workspace.h"
#include "ui/support/numbers.h"

#include <tightrope/experiment/run/baselines.h>
#include <tightrope/experiment/run/resolve.h>
#include <tightrope/learning/figures.h>

namespace tightrope::ui {

namespace {

Plot overlayPlot(const std::vector<ProjectRun>& runs, const std::string& name, TimeAxis time) {
    Plot plot{.title = figureLabel(name),
              .x = axisOf(time),
              .y = {.from = 0, .percent = isShare(name), .noise = measuringNoise},
              .hint = Tr::tr("None of the ticked runs has this figure."),
              .definition = figureDefinition(name)};
    for (int index = 0; index < std::ssize(runs); ++index) {
        Series series =
            figureSeries(*runs[index].record, name, time, toQt(runs[index].name), index);
        if (!series.x.empty()) {
            plot.series.push_back(std::move(series));
        }
    }
    return plot;
}

Results comparisonResults(const std::vector<ProjectRun>& runs,
                          const std::vector<std::string>& names, const Trainings& trainings) {
    Results results{.title = Tr::tr("Runs compared"),
                    .columns = {{Tr::tr("Run")},
                                {Tr::tr("State")},
                                {Tr::tr("Trained on"), Tr::tr("The loss that it minimises.")}},
                    .hint = Tr::tr("Tick the runs to compare.")};
    for (const std::string& name : names) {
        results.columns.push_back({figureLabel(name).replace(", ", ",\n"), figureDefinition(name)});
    }
    for (const ProjectRun& run : runs) {
        std::vector<Cell>& row = results.rows.emplace_back();
        row = {{toQt(run.name)}, {trainings.stateOf(run)}};
        if (const std::optional<int> last = run.record->lastMeasured()) {
            row.push_back({toQt(objectiveName(run.record->spec))});
            for (const std::string& name : names) {
                const auto value = figure(run.record->checkpoints[*last].figures, name);
                row.push_back(isShare(name) ? percentCell(value) : numberCell(withoutNoise(value)));
            }
        }
    }
    return results;
}

} // namespace

ComparePanel::ComparePanel(RunFocus& focus, Workspace& workspace)
    : RunPanel(focus), workspace_(workspace) {
    runs_->setAccessibleName(Tr::tr("Runs to overlay"));
    runs_->setTextElideMode(Qt::ElideNone);
    charts_->setObjectName("overlays");
    table_->setObjectName("comparison");
    variants_->setObjectName("baselines");
    for (const FigureInfo& info : figureCatalogue()) {
        if (info.scope != FigureInfo::Scope::OfRun) {
            addChoice(*extra_, figureLabel(info.name), figureDefinition(info.name),
                      toQt(info.name));
        }
    }
    extra_->setCurrentIndex(extra_->findData("seconds"));
    auto* beside = new QPushButton(Tr::tr("Train beside it"));
    beside->setToolTip(Tr::tr("Trains a baseline on the same data, and overlays it."));
    beside->setMenu(variants_);
    QBoxLayout* choices = down({{runs_, 1}, beside, extra_});
    QBoxLayout* bottom = across({{choices, 1}, {table_, 4}});
    setLayout(down({{charts_, 2}, {bottom, 1}}));

    connect(variants_, &QMenu::aboutToShow, this, &ComparePanel::offerVariants);
    connect(extra_, &QComboBox::activated, this, &ComparePanel::refresh);
    connect(runs_, &QListWidget::itemChanged, this, [this](const QListWidgetItem* item) {
        checked_[item->data(Qt::UserRole).toLongLong()] = item->checkState() == Qt::Checked;
        refresh();
    });
    connect(table_, &ResultTable::rowActivated, this,
            [this](int row) { workspace_.showItem(checkedRuns().at(row).id); });
    connect(&workspace.trainings(), &Trainings::changed, this, &ComparePanel::invalidate);
}

void ComparePanel::listRuns() {
    constexpr int mostByDefault = 6;
    const QSignalBlocker blocker(runs_);
    const std::vector<ProjectRun>& all = workspace_.document().project().runs;
    while (runs_->count() > std::ssize(all)) {
        delete runs_->takeItem(runs_->count() - 1);
    }
    int ticked = 0;
    for (int index = 0; index < std::ssize(all); ++index) {
        const ProjectRun& run = all[index];
        QListWidgetItem* item =
            index < runs_->count() ? runs_->item(index) : new QListWidgetItem(runs_);
        const bool sibling = run.dataset == focus().run().dataset && run.experiment == 0;
        const bool usual = run.id == focus().run().id || (sibling && ticked < mostByDefault);
        const bool checked = checked_.contains(run.id) ? checked_.at(run.id) : usual;
        ticked += checked ? 1 : 0;
        item->setText(toQt(run.name));
        item->setToolTip(plainToolTip(item->text()));
        item->setData(Qt::UserRole, qlonglong{run.id});
        item->setCheckState(checked ? Qt::Checked : Qt::Unchecked);
    }
}

std::vector<ProjectRun> ComparePanel::checkedRuns() const {
    std::vector<ProjectRun> runs;
    Document& document = workspace_.document();
    for (int index = 0; index < runs_->count(); ++index) {
        const QListWidgetItem* item = runs_->item(index);
        const ProjectRun* run = document.project().run(item->data(Qt::UserRole).toLongLong());
        if (run != nullptr && item->checkState() == Qt::Checked) {
            runs.push_back(workspace_.trainings().latest(*run));
        }
    }
    return runs;
}

void ComparePanel::refresh() {
    focus().inspector(); // The baselines on offer depend on the data.
    listRuns();
    const std::vector<ProjectRun> runs = checkedRuns();
    const std::string split = focus().split() == Split::Test ? "test." : "train.";
    const std::string extra = extra_->currentData().toString().toStdString();
    const std::vector<std::string> names{
        split + "hamming", split + (focus().hasFactorGraphs() ? "integrality_distance" : "gibbs"),
        (findFigure(extra)->scope == FigureInfo::Scope::OfSplit ? split : "") + extra};
    std::vector<Plot> plots;
    plots.reserve(names.size());
    for (const std::string& name : names) {
        plots.push_back(overlayPlot(runs, name, focus().time()));
    }
    charts_->setPlots(std::move(plots));
    table_->setResults(comparisonResults(runs, names, workspace_.trainings()));
}

void ComparePanel::offerVariants() {
    variants_->clear();
    if (!focus().inspector()) {
        variants_->addAction(withoutMnemonics(focus().waitingHint()))->setEnabled(false);
        return;
    }
    for (const Baseline& baseline : focus().inputs().baselines) {
        variants_->addAction(toQt(baseline.name), this, [this, baseline] {
            Trainings& trainings = workspace_.trainings();
            const ItemId run = trainings.addRun(focus().dataset().id, baseline.spec,
                                                baseline.name + ", " + focus().dataset().name);
            checked_[run] = true;
            trainings.startInTurn(run);
        });
    }
}

} // namespace tightrope::ui
