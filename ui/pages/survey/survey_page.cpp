#include "ui/pages/survey/survey_page.h"

#include "ui/support/file_dialogs.h"
#include "ui/views/shown_exportable.h"

#include <tightrope/core/stopwatch.h>
#include <tightrope/experiment/survey/model_list.h>
#include <tightrope/io/formats.h>

#include <QFileInfo>
#include <QHeaderView>
#include <QSplitter>

namespace tightrope::ui {
namespace {

/// Calls `show` now and then with the rows so far, and returns the whole.
SurveyDisplay runSurvey(const std::vector<std::string>& inputs, const SurveyOptions& options,
                        const RunControl& control, const std::function<void(SurveyDisplay)>& show) {
    ModelList list = findModels(inputs, control);
    const std::size_t total = list.models.size();
    const std::filesystem::path first = inputs.front();
    const std::string folder = (inputs.size() == 1 ? first : first.parent_path()) / "";

    Survey soFar;
    std::size_t shown = 0;
    const Stopwatch stopwatch;
    double due = 0;
    const auto showIfDue = [&] {
        if (const double now = stopwatch.seconds(); now >= due && shown < soFar.rows.size()) {
            shown = soFar.rows.size();
            show(displayOf(soFar, total, folder, list.warnings));
            // However long the table grows, making it takes a small share of the time.
            due = now + std::max(0.25, 20 * (stopwatch.seconds() - now));
        }
    };
    // Progress also comes while only hard models are at work, and the last rows must not wait.
    RunControl watched = control;
    watched.onProgress = [&](const Progress& progress) {
        control.report(progress);
        showIfDue();
    };
    const auto observe = [&](const SurveyRow& row) { soFar.rows.push_back(row); };
    const Survey survey = surveyModels(std::move(list.models), options, watched, observe);
    return displayOf(survey, total, folder, list.warnings);
}

} // namespace

SurveyPage::SurveyPage(Workspace& workspace) : workspace_(workspace) {
    exact_->setChecked(true);
    exact_->setToolTip(plainToolTip(
        Tr::tr("Without it the survey is quicker, and only bounds each model's distance.")));
    tighten_->setToolTip(
        plainToolTip(Tr::tr("Adds violated cycles and clusters to each relaxation.")));
    evidence_->setToolTip(
        plainToolTip(Tr::tr("Applies the evidence file beside each model, such as a.uai.evid.")));
    seconds_->setSuffix(Tr::tr(" s each"));
    seconds_->setToolTip(plainToolTip(Tr::tr("A model that takes longer is stopped.")));
    headline_->setObjectName("surveyHeadline");
    guarantees_->setObjectName("surveyGuarantees");
    warnings_->setObjectName("surveyWarnings");
    table_->horizontalHeader()->setStretchLastSection(true);
    QPushButton* choose =
        pushButton(Tr::tr("Choose Folder…"), Tr::tr("Surveys every model in and below a folder."),
                   this, [this] {
                       askForFolder(this, Tr::tr("Survey a folder"),
                                    [this](const QString& folder) { survey({folder}); });
                   });

    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->addWidget(widgetOf(across({{distances_, 1}, {gaps_, 1}})));
    splitter->addWidget(table_);
    splitter->setSizes({2000, 2400});
    setLayout(down({across({headingLabel(Tr::tr("Survey"), 1.25),
                            Gap{8},
                            {source_, 1},
                            across({exact_, tighten_, evidence_, seconds_, choose, button_})}),
                    headline_,
                    guarantees_,
                    conditions_,
                    warnings_,
                    {splitter, 1}}));
    setFirstFocus(table_);

    for (const QCheckBox* box : {exact_, tighten_, evidence_}) {
        connect(box, &QCheckBox::toggled, this, &SurveyPage::start);
    }
    connect(button_, &QPushButton::clicked, this,
            [this] { solving_.busy() ? solving_.stop() : start(); });
    connect(&solving_, &JobRunner::busyChanged, this, &SurveyPage::showBusy);
    connect(&solving_, &JobRunner::failed, this, [this](const QString& message) {
        showDisplay(emptySurveyDisplay());
        workspace_.reportError(message);
    });
    connect(table_, &ResultTable::rowActivated, this, &SurveyPage::openRow);
    connect(gaps_, &ChartView::pointClicked, this,
            [this](int series, int point) { table_->chooseRow(rowsOfPoints_[series][point]); });
    showDisplay(emptySurveyDisplay());
    showBusy(false);
}

void SurveyPage::survey(const QStringList& filesOrFolders) {
    inputs_ = filesOrFolders;
    const QString first = toQt(toPath(inputs_.front()).native());
    source_->setText(
        inputs_.size() == 1
            ? first
            : Tr::tr("%1 and %2 more").arg(first, QString::number(inputs_.size() - 1)));
    start();
}

std::optional<Exportable> SurveyPage::exportable() const {
    return distances_->hasFocus() || gaps_->hasFocus() ? shownExportable(*this, Tr::tr("Survey"))
                                                       : table_->exportable();
}

QList<QWidget*> SurveyPage::presented() const {
    return {headline_, guarantees_, conditions_, warnings_, distances_, gaps_};
}

void SurveyPage::start() {
    if (inputs_.isEmpty()) {
        return;
    }
    options_ = {.solveExactly = exact_->isChecked(),
                .tighten = tighten_->isChecked(),
                .secondsEach = seconds_->value(),
                .appliesEvidence = evidence_->isChecked()};
    opened_.clear();
    std::vector<std::string> inputs;
    for (const QString& input : inputs_) {
        inputs.push_back(toPath(input));
    }
    SurveyDisplay waiting = emptySurveyDisplay();
    waiting.table.hint = Tr::tr("Solving…");
    showDisplay(std::move(waiting));
    solving_.start(
        Tr::tr("Surveying"),
        [this, inputs, options = options_](const JobContext& job) {
            return runSurvey(inputs, options, job.control, [&](SurveyDisplay soFar) {
                job.post([this, soFar = std::move(soFar)] { showDisplay(soFar); });
            });
        },
        [this](SurveyDisplay whole) { showDisplay(std::move(whole)); });
}

void SurveyPage::showDisplay(SurveyDisplay display) {
    const std::optional<int> chosen = table_->chosenRow();
    const std::string chosenFile = chosen ? files_[*chosen] : "";
    files_ = std::move(display.files);
    rowsOfPoints_ = std::move(display.rowsOfPoints);
    for (const auto& [label, text] :
         {std::pair(headline_, display.headline), std::pair(guarantees_, display.guarantees),
          std::pair(conditions_, display.conditions)}) {
        label->setText(text);
        label->setHidden(text.isEmpty());
    }
    warnings_->say(display.warnings);
    distances_->setPlot(std::move(display.distances));
    gaps_->setPlot(std::move(display.gaps));
    table_->setResults(std::move(display.table));
    // Rows are listed as they finish, and at the end in the order of their files.
    if (const auto row = std::ranges::find(files_, chosenFile) - files_.begin();
        row < std::ssize(files_) && row != chosen) {
        table_->chooseRow(static_cast<int>(row));
    }
}

void SurveyPage::showBusy(bool busy) {
    button_->setText(busy ? Tr::tr("Stop") : Tr::tr("Start"));
    button_->setEnabled(!inputs_.isEmpty());
}

void SurveyPage::openRow(int row) {
    const std::string file = files_[row];
    const QString wayBack = Tr::tr("Tools > Survey (%1) returns to the table.")
                                .arg(actionShortcuts(ActionId::Survey).front().toString());
    if (workspace_.document().project().model(opened_[file]) != nullptr) {
        workspace_.showItem(opened_[file]);
        workspace_.showStatus(wayBack);
        return;
    }
    workspace_.session().filesRead.insert(fromPath(file));
    oneOffJob(workspace_, this)
        .start(
            Tr::tr("Opening %1").arg(toQt(plainName(file))),
            [file, options = options_](const JobContext& job) {
                return readForSurvey(file, options, job.control);
            },
            [this, file, wayBack](LoadedModel loaded) {
                opened_[file] = workspace_.addModel(
                    {.name = plainName(file),
                     .graph = std::make_shared<const FactorGraph>(std::move(loaded.graph))});
                workspace_.reportWarnings(loaded.warnings);
                workspace_.showStatus(wayBack);
            });
}

} // namespace tightrope::ui
