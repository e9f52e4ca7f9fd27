#include "ui/pages/run/run_page.h"

#include "ui/pages/common/data_link_bar.h"
#include "ui/pages/common/figure_names.h"
#include "ui/pages/common/run_launcher.h"
#include "ui/pages/common/start_button.h"
#include "ui/pages/run/bound_view.h"
#include "ui/pages/run/checkpoint_bar.h"
#include "ui/pages/run/guarantees/set_aside_bar.h"
#include "ui/pages/run/outputs/output_tabs.h"
#include "ui/pages/run/panels/bounds_panel.h"
#include "ui/pages/run/panels/compare_panel.h"
#include "ui/pages/run/panels/curves_panel.h"
#include "ui/pages/run/panels/errors_panel.h"
#include "ui/pages/run/panels/examples_panel.h"
#include "ui/pages/run/panels/predict_panel.h"
#include "ui/pages/run/panels/weights_panel.h"
#include "ui/pages/run/publishing/run_exports.h"
#include "ui/pages/run/publishing/tuning_panel.h"
#include "ui/pages/run/scores/scores_panel.h"
#include "ui/support/docking_window.h"
#include "ui/support/layouts.h"
#include "ui/support/numbers.h"
#include "ui/views/shown_exportable.h"

#include <tightrope/bounds/catalogue.h>
#include <tightrope/experiment/guarantees/advice.h>
#include <tightrope/experiment/run/baselines.h>
#include <tightrope/experiment/run/resolve.h>
#include <tightrope/experiment/tuning/tuning.h>

#include <QMenu>

#include <cmath>

namespace tightrope::ui {

namespace {

/// Such as " (majority label 8.8%)"; nothing if the baselines were measured on the other split.
QString baselinesInWords(const RunRecord& record, Split split) {
    QStringList errors;
    for (const auto& [baseline, words] :
         {std::pair(Reference::Majority, Tr::tr("majority label %1")),
          std::pair(Reference::Independent, Tr::tr("independent labels %1"))}) {
        if (const auto error = figure(record.facts, {baseline, FigureId::Hamming})) {
            errors << words.arg(formatPercent(error));
        }
    }
    return errors.isEmpty() || split != baselineSplit(record) ? QString()
                                                              : " (" + errors.join(", ") + ')';
}

/// Error always stands beside tightness, since training on nonsense is tight too.
QString verdictAt(const RunRecord& record, int checkpoint, Split split,
                  std::span<const BoundReport> headlines) {
    const auto value = [&](const char* name) {
        return withoutNoise(figure(record.checkpoints[checkpoint].figures,
                                   std::string(split == Split::Test ? "test." : "train.") + name));
    };
    QStringList parts;
    if (trainsParser(record.spec)) {
        parts << Tr::tr("attachment %1 (attaching to a neighbour: %2)")
                     .arg(formatPercent(value("accuracy")),
                          formatPercent(figure(record.facts, "baseline_attachment")));
    } else if (const auto error = value("hamming")) {
        parts << Tr::tr("mean error %1").arg(formatPercent(error)) +
                     baselinesInWords(record, split);
    }
    if (const auto entities = value("entity_f1")) {
        parts << Tr::tr("entity F1 %1").arg(formatPercent(entities));
    }
    if (const auto integral = value("integral_share")) {
        parts << Tr::tr("%1 of solutions integral").arg(formatPercent(integral));
    }
    if (const auto distance = value("integrality_distance")) {
        parts << Tr::tr("integrality distance %1").arg(formatFigure(distance));
    } else if (const auto upper = value("distance_upper")) {
        parts << Tr::tr("integrality distance between %1 and %2")
                     .arg(formatFigure(value("distance_lower")), formatFigure(upper));
    }
    if (const auto gibbs = value("gibbs")) {
        parts << Tr::tr("error under noise %1").arg(formatPercent(gibbs));
    }
    QString words =
        (split == Split::Test ? Tr::tr("Held out: ") : Tr::tr("On the training data: ")) +
        parts.join(", ");
    if (isSampled(record, record.checkpoints[checkpoint], split)) {
        words += Tr::tr(" (on a sample of %1)").arg(formatFigure(value("measured")));
    }
    QStringList bounds;
    for (const BoundReport& report : headlines) {
        bounds << boundVerdict(report);
    }
    return Tr::tr("%1.\n%2.")
        .arg(words, bounds.isEmpty() ? Tr::tr("No bound is defined here") : bounds.join(". "));
}

/// Defines what the verdict names.
QString verdictTerms(const Checkpoint& checkpoint, std::span<const BoundReport> headlines) {
    QStringList lines;
    for (const char* name : {"hamming", "integral_share", "integrality_distance", "gibbs"}) {
        if (figure(checkpoint.figures, std::string("train.") + name)) {
            lines << figureLabel(name) + ". " + figureDefinition(name);
        }
    }
    for (const BoundReport& report : headlines) {
        lines << boundLabel(report.name) + ". " + boundDefinition(report.name);
    }
    return lines.join("\n\n");
}

QString sizeOfRun(const RunRecord& record) {
    const auto examples = figure(record.facts, "examples");
    const auto dimension = figure(record.facts, "dimension");
    if (!examples || !dimension) {
        return {};
    }
    const QString lambda =
        record.spec.lambda ? Tr::tr(", lambda %1").arg(formatFigure(record.spec.lambda)) : "";
    return "  ·  " + toQt(objectiveName(record.spec)) + lambda + "  ·  " +
           Tr::tr("%Ln example(s)", "", static_cast<qint64>(*examples)) + ", " +
           Tr::tr("%Ln weight(s)", "", static_cast<qint64>(*dimension));
}

} // namespace

RunPage::RunPage(Workspace& workspace, ItemId run)
    : workspace_(workspace), run_(run), focus_(workspace.session().datasets) {
    followRun();
    const ItemId dataset = focus_.dataset().id;
    launcher_ = new RunLauncher(workspace, dataset, Tr::tr("Start a new run"));
    launcher_->setMaximumWidth(QWIDGETSIZE_MAX);
    launcher_->form().setSpec(focus_.record().spec);
    advice_->setObjectName("advice");

    verdict_->setObjectName("verdict");
    state_->setObjectName("state");

    auto* start = new StartButton(workspace.session(), run);
    auto* options = new QPushButton(Tr::tr("Options"));
    options->setObjectName("options");
    options->setCheckable(true);
    options->setToolTip(
        Tr::tr("Shows this run's options, to start another run or an experiment from."));
    QWidget* header =
        rowOf({name_, Gap{8}, {state_, 1}, start, makeRunExports(focus_, workspace), options});
    addTabs();
    QBoxLayout* centre = down({header,
                               new DataLinkBar(workspace, dataset),
                               problem_,
                               warnings_,
                               advice_,
                               verdict_,
                               new SetAsideBar(focus_, workspace),
                               {tabs_, 1},
                               new CheckpointBar(focus_)});
    auto* docks = new DockingWindow("runDocks");
    docks->setWindowFlags(Qt::Widget);
    docks->setCentralWidget(new QWidget);
    docks->centralWidget()->setLayout(centre);
    launcher_->layout()->setContentsMargins(4, 4, 6, 6);
    QDockWidget* dock = docks->addDock(Tr::tr("Options"), launcher_, Qt::RightDockWidgetArea,
                                       launcher_->minimumWidth());
    dock->hide();
    view_ = new QMenu(Tr::tr("&View"), this);
    docks->addDockActions(*view_);
    setLayout(inset(down({docks})));
    setFirstFocus(tabs_);

    connect(options, &QPushButton::clicked, this, [this, dock](bool on) {
        launcher_->form().setSpec(focus_.record().spec);
        launcherHasData_ = false;
        dock->setVisible(on);
    });
    connect(dock->toggleViewAction(), &QAction::toggled, options, [this, options](bool shown) {
        options->setChecked(shown);
        if (shown) {
            showState();
        }
    });
    connect(&focus_, &RunFocus::changed, this, &RunPage::showState);
    connect(&workspace.trainings(), &Trainings::changed, this, &RunPage::invalidate);
}

RunPage::~RunPage() {
    // The panels refer to the focus, which as a member would go before them.
    qDeleteAll(findChildren<QWidget*>(Qt::FindDirectChildrenOnly));
}

void RunPage::addTabs() {
    tabs_->setObjectName("runTabs");
    tabs_->setAccessibleName(Tr::tr("Views of the run"));
    tabs_->setDocumentMode(true);
    const auto add = [this](RunTab tab, const QString& title, QWidget* panel) {
        panel->layout()->setContentsMargins(0, 6, 0, 0);
        tabs_->addTab(panels_[tab] = panel, title);
    };
    add(RunTab::Curves, Tr::tr("Curves"), new CurvesPanel(focus_, workspace_));
    add(RunTab::Bounds, Tr::tr("Bounds"), new BoundsPanel(focus_));
    if (focus_.hasFactorGraphs()) {
        add(RunTab::Scores, Tr::tr("Scores"), new ScoresPanel(focus_, workspace_));
        add(RunTab::Examples, Tr::tr("Examples"), new ExamplesPanel(focus_, workspace_));
        add(RunTab::Errors, Tr::tr("Errors"), new ErrorsPanel(focus_, workspace_));
    }
    if (trainsOnOutputs(focus_.record().spec) || !focus_.hasFactorGraphs()) {
        for (const auto& [tab, title] : {std::pair(RunTab::Outputs, Tr::tr("Outputs")),
                                         std::pair(RunTab::Proposals, Tr::tr("Proposals")),
                                         std::pair(RunTab::Perturbation, Tr::tr("Perturbation")),
                                         std::pair(RunTab::ProposalCount, Tr::tr("Against |T|"))}) {
            add(tab, title, makeOutputPanel(tab, focus_));
        }
    }
    if (isTuned(focus_.record().spec)) {
        add(RunTab::Tuning, Tr::tr("Tuning"), new TuningPanel(focus_));
        if (!focus_.record().started()) { // The other tabs are empty until tuning ends.
            showTab(RunTab::Tuning);
        }
    }
    add(RunTab::Weights, Tr::tr("Weights"), new WeightsPanel(focus_));
    add(RunTab::Compare, Tr::tr("Compare"), new ComparePanel(focus_, workspace_));
    if (focus_.hasFactorGraphs() || focus_.dataset().synthetic.empty()) {
        add(RunTab::Predict, Tr::tr("Predict"), new PredictPanel(focus_, workspace_));
    }
}

void RunPage::showTab(RunTab tab) {
    if (panels_.contains(tab)) {
        tabs_->setCurrentWidget(panels_.at(tab));
    }
}

bool RunPage::holdsWork() const {
    return panels_.contains(RunTab::Predict) &&
           static_cast<PredictPanel*>(panels_.at(RunTab::Predict))->holdsWork();
}

QList<QWidget*> RunPage::presented() const {
    return static_cast<RunPanel*>(tabs_->currentWidget())->presented()
           << problem_ << warnings_ << advice_ << verdict_;
}

std::optional<Exportable> RunPage::exportable() const {
    std::optional<Exportable> shown =
        shownExportable(*tabs_->currentWidget(), toQt(focus_.run().name));
    if (shown && focus_.checkpoint()) {
        shown->notes.push_back(
            {Tr::tr("Verdict"), [text = advice_->text()] { return text; }, true});
        shown->notes.push_back(
            {Tr::tr("Figures"), [text = verdict_->text().simplified()] { return text; }});
    }
    return shown;
}

void RunPage::refresh() {
    followRun();
    showState();
}

void RunPage::suspend() {
    // What was typed here belongs to the run that was started from it.
    launcher_->form().setSpec(focus_.record().spec);
    launcherHasData_ = false;
    invalidate();
}

void RunPage::followRun() {
    const Project& project = workspace_.document().project();
    const ProjectRun& run = *project.run(run_);
    focus_.setRun(workspace_.trainings().latest(run), *project.dataset(run.dataset));
}

void RunPage::showState() {
    const Trainings& trainings = workspace_.trainings();
    name_->setText(toQt(focus_.run().name));
    state_->setText(trainings.stateOf(focus_.run()) + sizeOfRun(focus_.record()));
    problem_->say(trainings.failure(run_));
    warnings_->say(focus_.record().finished() ? listWarnings(runWarnings(focus_.record())) : "");
    if (const std::optional<int> index = focus_.checkpoint()) {
        const RunRecord& record = focus_.record();
        const Checkpoint& checkpoint = record.checkpoints[*index];
        const std::vector<BoundReport> headlines =
            headlineBounds(boundsToShow(record, boundsAt(record, *index)));
        const QString when =
            Tr::tr("At pass %1. ").arg(formatFigure(timeOf(checkpoint, TimeAxis::Passes)));
        advice_->setText((focus_.cursor() ? when : QString()) + adviceFrom(record, headlines));
        verdict_->setToolTip(plainToolTip(verdictTerms(checkpoint, headlines)));
        verdict_->say(verdictAt(record, *index, focus_.split(), headlines));
    } else {
        advice_->clear();
        verdict_->setToolTip({});
        verdict_->say(Tr::tr("Nothing has been measured yet.\n"));
    }
    if (launcher_->isVisible() && focus_.inspector() && !std::exchange(launcherHasData_, true)) {
        launcher_->form().setSpec(focus_.inputs().chosen);
        launcher_->setData(focus_.inputs().data);
    }
}

} // namespace tightrope::ui
