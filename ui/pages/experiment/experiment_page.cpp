#include "ui/pages/experiment/experiment_page.h"

#include "ui/pages/common/data_link_bar.h"
#include "ui/pages/common/start_button.h"
#include "ui/support/controls.h"
#include "ui/support/labels.h"
#include "ui/support/notice.h"
#include "ui/support/numbers.h"
#include "ui/views/charts/chart_view.h"
#include "ui/views/shown_figure.h"

#include <QBoxLayout>
#include <QClipboard>
#include <QComboBox>
#include <QGuiApplication>
#include <QHeaderView>
#include <QLineEdit>
#include <QMenu>
#include <QProgressBar>
#include <QTabWidget>

namespace tightrope::ui {

struct ExperimentPage::Views {
    ExperimentResults results;
    Results summary;
    Results bounds;
    Results runs;
    QString command;
};

namespace {

QString timeLeftInWords(double seconds) {
    if (seconds < 90) {
        return QString("about %1 s left").arg(std::ceil(seconds));
    }
    return seconds < 5400 ? QString("about %1 min left").arg(std::round(seconds / 60))
                          : QString("about %1 h left").arg(seconds / 3600, 0, 'f', 1);
}

} // namespace

ExperimentPage::ExperimentPage(Workspace& workspace, ItemId experiment)
    : workspace_(workspace), experiment_(experiment), name_(headingLabel({}, 1.25)),
      state_(plainLabel()), progress_(new QProgressBar),
      problem_(new Notice(Notice::Tone::Problem)), tabs_(new QTabWidget), against_(new QComboBox),
      note_(hintLabel()), summary_(new ResultTable), bounds_(new ResultTable),
      runs_(new ResultTable), command_(new QLineEdit) {
    name_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    state_->setObjectName("state");
    progress_->setAccessibleName("Runs finished");
    progress_->setTextVisible(false);
    progress_->setFixedHeight(8);
    summary_->setObjectName("summary");
    bounds_->setObjectName("bounds");
    runs_->setObjectName("runs");
    summary_->setAccessibleName("Mean and deviation");
    bounds_->setAccessibleName("Bounds");
    runs_->setAccessibleName("Runs");
    tabs_->setObjectName("experimentTabs");
    tabs_->setAccessibleName("Views of the experiment");
    tabs_->setDocumentMode(true);
    tabs_->addTab(makePlots(), "Plots");
    tabs_->addTab(summary_, "Mean and spread");
    tabs_->addTab(makeBounds(), "Bounds");
    tabs_->addTab(runs_, "Queue and runs");

    auto* header = new QHBoxLayout;
    header->addWidget(name_, 1);
    header->addWidget(state_);
    header->addSpacing(8);
    header->addWidget(new StartButton(workspace.session(), experiment));
    header->addWidget(makeExportButton());
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(header);
    layout->addWidget(progress_);
    layout->addWidget(
        new DataLinkBar(workspace, workspace.document().project().experiment(experiment)->dataset));
    layout->addWidget(problem_);
    layout->addWidget(tabs_, 1);
    layout->addLayout(makeCommandRow());
    setFirstFocus(tabs_);

    connect(runs_, &ResultTable::rowActivated, this,
            [this](int row) { workspace_.showItem(results_.rows[row].run); });
    connect(&workspace.trainings(), &Trainings::changed, this, &ExperimentPage::invalidate);
}

QWidget* ExperimentPage::makePlots() {
    auto* panel = new QWidget;
    auto* charts = new QHBoxLayout;
    for (std::size_t index = 0; index < plots_.size(); ++index) {
        PlotSlot& slot = plots_[index];
        slot = {new QComboBox, new ChartView, index == 0 ? "test.hamming" : "bound.held-out"};
        slot.column->setObjectName(QString("plotted%1").arg(index + 1));
        slot.column->setAccessibleName(QString("Figure in plot %1").arg(index + 1));
        slot.column->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        slot.chart->setObjectName(QString("plot%1").arg(index + 1));
        auto* column = new QVBoxLayout;
        column->addWidget(slot.column);
        column->addWidget(slot.chart, 1);
        charts->addLayout(column, 1);
        connect(slot.column, &QComboBox::activated, this, [this, &slot] {
            slot.wanted = slot.column->currentData().toString();
            showPlots();
        });
        connect(slot.chart, &ChartView::pointActivated, this, [this, &slot](int series, int point) {
            workspace_.showItem(slot.runs[series][point]);
        });
    }
    ChartView::link({plots_[0].chart, plots_[1].chart});
    against_->setObjectName("against");
    against_->setAccessibleName("Swept option on the x axis");
    against_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    connect(against_, &QComboBox::activated, this, [this] {
        plots_[0].chart->resetZoom();
        showPlots();
    });
    auto* footer = new QHBoxLayout;
    footer->addWidget(against_);
    footer->addWidget(note_, 1);
    auto* layout = new QVBoxLayout(panel);
    layout->setContentsMargins(0, 6, 0, 0);
    layout->addLayout(charts, 1);
    layout->addLayout(footer);
    return panel;
}

QWidget* ExperimentPage::makeBounds() {
    bounds_->horizontalHeader()->setStretchLastSection(true);
    bounds_->horizontalHeader()->setMaximumSectionSize(10 * fontMetrics().height());
    bounds_->setSelectionMode(QAbstractItemView::SingleSelection);
    auto* why = new Notice(Notice::Tone::Plain);
    connect(bounds_, &ResultTable::rowChosen, why,
            [this, why](int row) { why->say(bounds_->results().rows[row].back().text); });
    auto* panel = new QWidget;
    auto* layout = new QVBoxLayout(panel);
    layout->setContentsMargins({});
    layout->addWidget(bounds_, 1);
    layout->addWidget(why);
    return panel;
}

QWidget* ExperimentPage::makeExportButton() {
    auto* menu = new QMenu(this);
    menu->setObjectName("exports");
    const auto offerCsv = [this, menu](const QString& title, auto write) {
        menu->addAction(title + " as CSV…", this, [this, title, write] {
            askToExportFigure(this, {.title = title, .csv = [results = results_, write] {
                                         return QString::fromStdString(write(results));
                                     }});
        });
    };
    offerCsv("Mean and spread", summaryCsv);
    offerCsv("Every run", runsCsv);
    for (const PlotSlot& slot : plots_) {
        menu->addAction(&slot == plots_.data() ? "Left plot…" : "Right plot…", this,
                        [this, &slot] { askToExportFigure(this, slot.chart->figure()); });
    }
    auto* button = new QPushButton("Export");
    button->setMenu(menu);
    return button;
}

QLayout* ExperimentPage::makeCommandRow() {
    command_->setObjectName("command");
    command_->setAccessibleName("Command that repeats the experiment");
    command_->setReadOnly(true);
    auto* copy = new QPushButton("Copy");
    copy->setAccessibleName("Copy the command");
    connect(copy, &QPushButton::clicked, this, [this] {
        QGuiApplication::clipboard()->setText(command_->text());
        workspace_.showStatus("Copied the command");
    });
    auto* row = new QHBoxLayout;
    row->addWidget(plainLabel("To repeat it"));
    row->addWidget(command_, 1);
    row->addWidget(copy);
    return row;
}

std::optional<Figure> ExperimentPage::figure() const {
    const auto* table = qobject_cast<const ResultTable*>(tabs_->currentWidget());
    return table != nullptr ? table->figure() : shownFigure(*tabs_->currentWidget(), name_->text());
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
        [project, states, id = experiment_](const JobContext&) {
            Views views{experimentResults(project, id)};
            views.summary = summaryTable(views.results);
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
    QString state = QString("%1 of %2 finished").arg(finished).arg(countOf(total, "run"));
    if (trainings.isActive(experiment_)) {
        const QueueProgress progress = trainings.queueProgress(experiment_);
        state += QString(", %1 training").arg(progress.running.size());
        state += progress.secondsLeft ? ", " + timeLeftInWords(*progress.secondsLeft) : "";
    }
    name_->setText(toQt(project.experiment(experiment_)->name));
    state_->setText(state);
    progress_->setRange(0, std::max(1, static_cast<int>(total)));
    progress_->setValue(static_cast<int>(finished));
    problem_->say(trainings.failure(experiment_));
}

void ExperimentPage::showViews(Views views) {
    results_ = std::move(views.results);
    summary_->setResults(std::move(views.summary));
    bounds_->setResults(std::move(views.bounds));
    runs_->setResults(std::move(views.runs));
    if (command_->text() != views.command) {
        command_->setText(views.command);
        command_->setCursorPosition(0);
    }
    for (int index = against_->count(); index < std::ssize(results_.swept); ++index) {
        against_->addItem("Against " + toQt(results_.swept[index]));
    }
    against_->setVisible(against_->count() > 1);
    note_->setText(
        QString("Click a point or a bar to open its highest run. The bounds share delta among the "
                "%1 compared.")
            .arg(countOf(results_.runsCompared, "run")));
    showPlots();
}

void ExperimentPage::showPlots() {
    for (PlotSlot& slot : plots_) {
        if (slot.column->count() != std::ssize(results_.columns)) {
            slot.column->clear();
            for (const ResultColumn& column : results_.columns) {
                addChoice(*slot.column, toQt(column.label), toQt(column.definition),
                          toQt(column.name));
            }
        }
        if (results_.columns.empty()) {
            slot.chart->setPlot({.hint = "The curves appear as runs finish."});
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
