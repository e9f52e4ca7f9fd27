#include "ui/pages/experiment/experiment_page.h"

#include "ui/pages/common/data_link_bar.h"
#include "ui/pages/common/figure_names.h"
#include "ui/pages/common/report_export.h"
#include "ui/pages/common/start_button.h"
#include "ui/pages/experiment/further_runs.h"
#include "ui/views/charts/chart_view.h"
#include "ui/views/export_dialog.h"
#include "ui/views/shown_exportable.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QMenu>

namespace tightrope::ui {

struct ExperimentPage::Views {
    ExperimentResults results;
    QString advice;
    QString criterion;
    Results comparison;
    Results summary;
    Results bounds;
    Results runs;
    QString command;
};

namespace {

QString timeLeftInWords(double seconds) {
    if (seconds < 90) {
        return Tr::tr("about %1 s left").arg(std::ceil(seconds));
    }
    return seconds < 5400 ? Tr::tr("about %1 min left").arg(std::round(seconds / 60))
                          : Tr::tr("about %1 h left").arg(seconds / 3600, 0, 'f', 1);
}

} // namespace

ExperimentPage::ExperimentPage(Workspace& workspace, ItemId experiment)
    : workspace_(workspace), experiment_(experiment) {
    state_->setObjectName("state");
    advice_->setObjectName("advice");
    progress_->setAccessibleName(Tr::tr("Runs finished"));
    progress_->setTextVisible(false);
    progress_->setFixedHeight(8);
    summary_->setObjectName("summary");
    bounds_->setObjectName("bounds");
    summary_->setAccessibleName(Tr::tr("Mean and deviation"));
    bounds_->setAccessibleName(Tr::tr("Bounds"));
    runs_->setAccessibleName(Tr::tr("Runs"));
    tabs_->setObjectName("experimentTabs");
    tabs_->setAccessibleName(Tr::tr("Views of the experiment"));
    tabs_->setDocumentMode(true);
    tabs_->addTab(makePlots(), Tr::tr("Plots"));
    tabs_->addTab(makeComparison(), Tr::tr("Comparison"));
    tabs_->addTab(summary_, Tr::tr("Mean and spread"));
    tabs_->addTab(makeBounds(), Tr::tr("Bounds"));
    tabs_->addTab(runs_, Tr::tr("Queue and runs"));

    extend_ = pushButton(
        Tr::tr("Extend…"),
        Tr::tr("Adds values, seeds or repeats, and keeps the runs. Pause the experiment first."),
        this, [this] { askToExtend(workspace_, experiment_, this); });
    QPushButton* copy =
        pushButton(Tr::tr("Copy…"), Tr::tr("Starts a new experiment from this one's settings."),
                   this, [this] { askToCopy(workspace_, experiment_, this); });
    QWidget* header = rowOf({{name_, 1},
                             state_,
                             Gap{8},
                             new StartButton(workspace.session(), experiment),
                             extend_,
                             copy,
                             makeExportButton()});
    setLayout(down(
        {header,
         progress_,
         new DataLinkBar(workspace, workspace.document().project().experiment(experiment)->dataset),
         problem_,
         advice_,
         {tabs_, 1},
         makeCommandRow()}));
    setFirstFocus(tabs_);

    connect(runs_, &ResultTable::rowActivated, this,
            [this](int row) { workspace_.showItem(results_.rows[row].run); });
    connect(&workspace.trainings(), &Trainings::changed, this, &ExperimentPage::invalidate);
}

QWidget* ExperimentPage::makePlots() {
    auto* charts = new QHBoxLayout;
    for (std::size_t index = 0; index < plots_.size(); ++index) {
        PlotSlot& slot = plots_[index];
        slot = {choiceBox(Tr::tr("Figure in plot %1").arg(index + 1)), new ChartView,
                index == 0 ? "test.hamming" : "bound.held-out"};
        slot.chart->setObjectName(QString("plot%1").arg(index + 1));
        charts->addLayout(down({slot.column, {slot.chart, 1}}), 1);
        connect(slot.column, &QComboBox::activated, this, [this, &slot] {
            slot.wanted = slot.column->currentData().toString();
            showPlots();
        });
        connect(slot.chart, &ChartView::pointActivated, this, [this, &slot](int series, int point) {
            workspace_.showItem(slot.runs[series][point]);
        });
    }
    ChartView::link({plots_[0].chart, plots_[1].chart});
    against_->setAccessibleName(Tr::tr("Swept option on the x axis"));
    against_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    connect(against_, &QComboBox::activated, this, [this] {
        plots_[0].chart->resetZoom();
        showPlots();
    });
    return widgetOf(down({{charts, 1}, across({against_, {note_, 1}})}), {0, 6, 0, 0});
}

QWidget* ExperimentPage::makeComparison() {
    comparison_->setObjectName("comparison");
    comparison_->setAccessibleName(Tr::tr("Comparison"));
    criteria_->setObjectName("compareBy");
    criteria_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    connect(criteria_, &QComboBox::activated, this, [this] {
        figure_ = criteria_->currentData().toString().toStdString();
        invalidate();
    });
    return widgetOf(down({across({plainLabel(Tr::tr("Best by")), criteria_, Gap{}}),
                          {comparison_, 1},
                          comparisonNotes_}),
                    {0, 6, 0, 0});
}

QWidget* ExperimentPage::makeBounds() {
    bounds_->horizontalHeader()->setStretchLastSection(true);

    bounds_->setSelectionMode(QAbstractItemView::SingleSelection);
    auto* why = new Notice(Notice::Tone::Plain);
    connect(bounds_, &ResultTable::rowChosen, why,
            [this, why](int row) { why->say(bounds_->results().rows[row].back().text); });
    return widgetOf(down({{bounds_, 1}, why}));
}

QWidget* ExperimentPage::makeExportButton() {
    auto* menu = new QMenu(this);
    menu->setObjectName("exports");
    const auto offerCsv = [this, menu](const QString& title, auto write) {
        menu->addAction(Tr::tr("%1 as CSV…").arg(title), this, [this, title, write] {
            askToExport(this, {.title = title, .csv = [results = results_, write] {
                                   return QString::fromStdString(write(results));
                               }});
        });
    };
    for (const auto& [title, table] : {std::pair(Tr::tr("Comparison as shown…"), comparison_),
                                       std::pair(Tr::tr("Mean and spread as shown…"), summary_)}) {
        menu->addAction(title, this, [this, table] { askToExport(this, table->exportable()); });
    }
    offerCsv(Tr::tr("Every mean"), summaryCsv);
    offerCsv(Tr::tr("Every run"), runsCsv);
    for (const PlotSlot& slot : plots_) {
        menu->addAction(&slot == plots_.data() ? Tr::tr("Left plot…") : Tr::tr("Right plot…"), this,
                        [this, &slot] { askToExport(this, slot.chart->exportable()); });
    }
    menu->addAction(Tr::tr("Report…"), this,
                    [this] { askToWriteReport(workspace_, experiment_, figure_); });
    auto* button = new QPushButton(Tr::tr("Export"));
    button->setMenu(menu);
    return button;
}

QLayout* ExperimentPage::makeCommandRow() {
    command_->setObjectName("command");
    command_->setAccessibleName(Tr::tr("Command that repeats the experiment"));
    command_->setReadOnly(true);
    QPushButton* copy =
        pushButton(Tr::tr("Copy the command"), Tr::tr("Puts it on the clipboard."), this, [this] {
            QGuiApplication::clipboard()->setText(command_->text());
            workspace_.showStatus(Tr::tr("Copied the command"));
        });
    return across({plainLabel(Tr::tr("To repeat it")), {command_, 1}, copy});
}

std::optional<Exportable> ExperimentPage::exportable() const {
    const auto* table = qobject_cast<const ResultTable*>(tabs_->currentWidget());
    std::optional<Exportable> shown = table != nullptr
                                          ? table->exportable()
                                          : shownExportable(*tabs_->currentWidget(), name_->text());
    if (shown) {
        shown->notes.push_back(
            {Tr::tr("Verdict"), [text = advice_->text()] { return text; }, true});
    }
    return shown;
}

QList<QWidget*> ExperimentPage::presented() const {
    if (plots_[0].chart->isVisible()) {
        return {advice_, plots_[0].chart, plots_[1].chart};
    }
    return {advice_, tabs_->currentWidget()};
}

void ExperimentPage::refresh() {
    showProgress();
    changedMeanwhile_ = job_.busy();
    if (changedMeanwhile_) {
        return;
    }
    const Project& project = workspace_.document().project();
    std::map<ItemId, QString> states;
    for (const ProjectRun& run : project.runs) {
        states[run.id] = workspace_.trainings().stateOf(run);
    }
    job_.start(
        {},
        [project, states, id = experiment_, figure = figure_](const JobContext&) {
            Views views{experimentResults(project, id)};
            const Comparison comparison = compareSettings(views.results, figure);
            views.advice = experimentAdvice(views.results, comparison);
            views.criterion = toQt(comparison.criterion->name);
            views.comparison =
                comparisonResults(views.results, comparison, project.experiment(id)->name);
            views.summary = summaryTable(views.results, comparison);
            views.bounds = boundTable(views.results);
            views.runs = runTable(views.results, states);
            views.command = QString::fromStdString(repeatCommand(project, id));
            return views;
        },
        [this](Views views) {
            showViews(std::move(views));
            if (changedMeanwhile_) {
                QTimer::singleShot(300, this, &ExperimentPage::invalidate);
            }
        });
}

void ExperimentPage::showProgress() {
    const Project& project = workspace_.document().project();
    const Trainings& trainings = workspace_.trainings();
    const auto total = std::ranges::count(project.runs, experiment_, &ProjectRun::experiment);
    const auto finished = total - std::ssize(unfinishedRuns(project, experiment_));
    QString state = Tr::tr("%1 of %2 finished").arg(finished).arg(Tr::tr("%Ln run(s)", "", total));
    if (trainings.isActive(experiment_)) {
        const QueueProgress progress = trainings.queueProgress(experiment_);
        state += Tr::tr(", %1 training").arg(progress.running.size());
        state += progress.secondsLeft ? ", " + timeLeftInWords(*progress.secondsLeft) : "";
    }
    name_->setText(toQt(project.experiment(experiment_)->name));
    state_->setText(state);
    progress_->setRange(0, std::max(1, static_cast<int>(total)));
    progress_->setValue(static_cast<int>(finished));
    problem_->say(trainings.failure(experiment_));
    extend_->setEnabled(!hasActiveRuns(workspace_, experiment_));
}

void ExperimentPage::showViews(Views views) {
    results_ = std::move(views.results);
    advice_->setText(views.advice);
    showCriteria(views.criterion);
    comparisonNotes_->setText(
        QStringList(views.comparison.notes.begin(), views.comparison.notes.end()).join('\n'));
    comparison_->setResults(std::move(views.comparison));
    summary_->setResults(std::move(views.summary));
    bounds_->setResults(std::move(views.bounds));
    runs_->setResults(std::move(views.runs));
    if (command_->text() != views.command) {
        command_->setText(views.command);
        command_->setCursorPosition(0);
    }
    while (against_->count() > std::ssize(results_.swept)) { // An extension was undone.
        against_->removeItem(against_->count() - 1);
    }
    for (int index = against_->count(); index < std::ssize(results_.swept); ++index) {
        against_->addItem(Tr::tr("Against %1").arg(toQt(results_.swept[index])));
    }
    against_->setVisible(against_->count() > 1);
    note_->setText(Tr::tr("Click a point or a bar to open its highest run. The bounds share delta "
                          "among the %Ln run(s) compared.",
                          "", results_.runsCompared));
    showPlots();
}

void ExperimentPage::showCriteria(const QString& chosen) {
    for (const Criterion& criterion : criteria()) {
        const QString name = toQt(criterion.name);
        if (results_.column(criterion.heldOutName()) && criteria_->findData(name) < 0) {
            addChoice(*criteria_, figureLabel(criterion.heldOutName()),
                      figureDefinition(criterion.name), name);
        }
    }
    criteria_->setCurrentIndex(criteria_->findData(chosen));
    criteria_->setEnabled(criteria_->count() > 0);
}

void ExperimentPage::showPlots() {
    for (PlotSlot& slot : plots_) {
        if (slot.column->count() != std::ssize(results_.columns)) {
            slot.column->clear();
            for (const ResultColumn& column : results_.columns) {
                addChoice(*slot.column, columnLabel(column), columnDefinition(column),
                          toQt(column.name));
            }
        }
        if (results_.columns.empty()) {
            slot.chart->setPlot({.hint = Tr::tr("The curves appear as runs finish.")});
            continue;
        }
        int column = slot.column->findData(slot.wanted);
        if (column < 0) {
            column = slot.column->findData(&slot == plots_.data() ? "train.hamming" : "seconds");
        }
        column = std::max(column, 0);
        if (slot.column->currentIndex() != column) {
            slot.column->setCurrentIndex(column);
        }
        SpreadPlot spread = spreadPlot(results_, column, std::max(0, against_->currentIndex()));
        slot.runs = std::move(spread.runs);
        slot.chart->setPlot(std::move(spread.plot));
    }
}

} // namespace tightrope::ui
