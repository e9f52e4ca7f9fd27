#include "ui/pages/run/panels/predict_panel.h"

#include "ui/pages/common/encoding_dialog.h"
#include "ui/pages/run/predictions/prediction_tables.h"
#include "ui/support/file_dialogs.h"
#include "ui/support/numbers.h"

#include <tightrope/experiment/guarantees/advice.h>
#include <tightrope/experiment/sweep/run_history.h>
#include <tightrope/io/formats.h>

#include <QFileInfo>
#include <QHeaderView>
#include <QSplitter>

namespace tightrope::ui {

struct PredictPanel::Labelled {
    std::shared_ptr<const LoadedData> data;
    std::shared_ptr<const SavedPredictions> predictions;
    Results table;
    std::string bytes;
    LabelScores scores;
};

namespace {

/// Names the data and the weights, which are the latest whichever checkpoint is chosen.
QString withOrigin(const QString& words, const ResultOrigin& origin, const RunRecord& record) {
    const NewData& data = origin.data;
    QString source =
        !data.typed.empty() ? QString()
        : data.examples
            ? Tr::tr("The data is fresh, from seed %1.").arg(data.seed)
            : Tr::tr("The data is %1.").arg(QFileInfo(fromPath(data.source)).fileName());
    if (!record.finished() ||
        origin.passes != timeOf(record.checkpoints.back(), TimeAxis::Passes)) {
        source += Tr::tr(" The run was unfinished, at pass %1.").arg(formatFigure(origin.passes));
    } else {
        source += Tr::tr(" The weights are the final ones.");
    }
    return (words + ' ' + source.trimmed() + '\n' + listWarnings(origin.warnings)).trimmed();
}

QWidget* splitBetween(QWidget* list, QWidget* details) {
    auto* splitter = new QSplitter;
    splitter->addWidget(list);
    splitter->addWidget(details);
    splitter->setChildrenCollapsible(false);
    splitter->setSizes({5500, 4500}); // Only their ratio counts.
    return splitter;
}

} // namespace

PredictPanel::PredictPanel(RunFocus& focus, Workspace& workspace)
    : RunPanel(focus), workspace_(workspace), session_(workspace.session()),
      request_(new RequestBar(focus.hasFactorGraphs())),
      certificatePage_(widgetOf(down({certified_, {bound_, 1}}))),
      results_(widgetOf(down({predicted_, {splitBetween(table_, details_), 1}}))) {
    describeControls();
    bound_->letStop(jobs_);
    details_->addHidden(certificatePage_, Tr::tr("Certificate"));
    QWidget* columns = rowOf({plainLabel(Tr::tr("Word column")), wordColumn_,
                              plainLabel(Tr::tr("Label column")), labelColumn_, plainText_});
    QPushButton* encoding = pushButton(
        Tr::tr("Encoding…"), Tr::tr("Chooses the character set that the file is written in."), this,
        [this] { chooseEncoding([] {}); });
    setLayout(down(
        {across({plainLabel(Tr::tr("New data")), {file_, 1}, encoding, columns, fresh_, seed_}),
         across({predict_, request_, {sentence_, 1}, Gap{}}),
         problem_,
         {results_, 1},
         across({save_, open_, Gap{}, target_, delta_, certify_})}));
    columns->setVisible(takesPlainText(focus.dataset().schema));
    sentence_->setVisible(takesPlainText(focus.dataset().schema));
    open_->setVisible(focus.hasFactorGraphs());
    encoding->setEnabled(false);

    connect(file_, &FileField::changed, this, [this, encoding] {
        encoding_.clear();
        sentence_->clear();
        encoding->setEnabled(!file_->path().isEmpty());
        session_.filesRead.insert(file_->path());
        problem_->say({});
        refresh();
    });
    connect(predict_, &QPushButton::clicked, this,
            [this] { begin(&PredictPanel::startPredicting); });
    connect(certify_, &QPushButton::clicked, this,
            [this] { begin(&PredictPanel::startCertifying); });
    connect(sentence_, &QLineEdit::textChanged, this, &PredictPanel::refresh);
    connect(sentence_, &QLineEdit::returnPressed, predict_, &QPushButton::click);
    connect(save_, &QPushButton::clicked, this, [this] { withData([this] { askWhereToSave(); }); });
    connect(open_, &QPushButton::clicked, this, [this] { withData([this] { openAsModel(); }); });
    connect(table_, &ResultTable::rowActivated, open_, &QPushButton::click);
    connect(table_, &ResultTable::rowChosen, this, &PredictPanel::showChosen);
    connect(&jobs_, &JobRunner::busyChanged, this, &PredictPanel::refresh);
    connect(&jobs_, &JobRunner::failed, this, [this](const QString& message) {
        problem_->say(withFieldNames(message));
        if (latest_ != nullptr && undecodedFile(jobs_)) {
            chooseEncoding([this] { begin(latest_); });
        }
    });
    connect(&job_, &JobRunner::failed, problem_, &Notice::say);
}

void PredictPanel::describeControls() {
    predict_->setObjectName("predict");
    certify_->setObjectName("certify");
    save_->setObjectName("savePredictions");
    predicted_->setObjectName("predicted");
    certified_->setObjectName("certified");
    table_->setObjectName("predictions");
    table_->horizontalHeader()->setMaximumSectionSize(1'000'000);
    predict_->setToolTip(
        Tr::tr("Labels every example, with the range of its integrality distance."));
    certify_->setToolTip(Tr::tr("Bounds the expected integrality distance. The data needs no "
                                "labels; with them it bounds the error too."));
    table_->setResults(
        {.title = Tr::tr("Predictions"),
         .hint = Tr::tr("Once the run has trained, choose new data and press Predict. A "
                        "file must have the training data's format.\nFor batches, save the "
                        "project and run: tightrope predict PROJECT DATA")});
    fresh_->setPrefix(Tr::tr("or "));
    fresh_->setSuffix(Tr::tr(" fresh examples"));
    fresh_->setToolTip(Tr::tr("Generated like the training data, but never seen in training."));
    seed_->setPrefix(Tr::tr("seed "));
    delta_->setPrefix("δ = ");
    delta_->setDecimals(4);
    delta_->setRange(0.0001, 0.5);
    delta_->setSingleStep(0.01);
    delta_->setValue(focus().record().spec.delta);
    delta_->setToolTip(Tr::tr("The chance that the certificate is wrong."));
    open_->setObjectName("openPrediction");
    open_->setToolTip(Tr::tr("Adds the chosen example, under the run's last weights, to the "
                             "project's models. A double-click does the same."));
    plainText_->setToolTip(Tr::tr("The file is running text, with a sentence on each line."));
    sentence_->setAccessibleName(Tr::tr("A sentence"));
    sentence_->setPlaceholderText(Tr::tr("or type a sentence, and press Enter"));
    sentence_->setToolTip(
        Tr::tr("It is used in place of the file. word/TAG gives a word its tag."));
    sentence_->setClearButtonEnabled(true);
}

void PredictPanel::begin(void (PredictPanel::*start)()) {
    latest_ = start;
    problem_->say({});
    (this->*start)();
}

void PredictPanel::chooseEncoding(const std::function<void()>& then) {
    askForEncoding(this, file_->path(), encoding_, [this, then](const std::string& chosen) {
        encoding_ = chosen;
        then();
    });
}

void PredictPanel::refresh() {
    const bool generated = !focus().dataset().synthetic.empty();
    const bool typed = !sentence_->text().trimmed().isEmpty();
    const bool ready =
        focus().checkpoint() && (generated || typed || !file_->path().isEmpty()) && !jobs_.busy();
    for (QSpinBox* box : {fresh_, seed_}) {
        box->setVisible(generated);
        box->setEnabled(file_->path().isEmpty());
    }
    predict_->setEnabled(ready);
    certify_->setEnabled(ready && !typed);
    target_->setEnabled(!jobs_.busy());
    delta_->setEnabled(!jobs_.busy());
    target_->setVisible(focus().hasFactorGraphs() && !tightByStructure(focus().record()));
    save_->setEnabled(predictions_ && !jobs_.busy());
    open_->setEnabled(save_->isEnabled() && focus().hasFactorGraphs());
    if (!restored_ && !job_.busy()) {
        restoreResults();
    }
    showResults();
}

void PredictPanel::restoreResults() {
    job_.start(
        {},
        [results = session_.document.project().run(focus().run().id)->results](const JobContext&) {
            std::pair<Labelled, std::optional<SavedCertificate>> stored;
            if (const auto found = results.find(SavedPredictions::name); found != results.end()) {
                stored.first.predictions =
                    std::make_shared<SavedPredictions>(SavedPredictions::decode(*found->second));
                stored.first.table = predictionResults(*stored.first.predictions, nullptr);
            }
            if (const auto found = results.find(SavedCertificate::name); found != results.end()) {
                stored.second = SavedCertificate::decode(*found->second);
            }
            return stored;
        },
        [this](std::pair<Labelled, std::optional<SavedCertificate>> stored) {
            restored_ = true;
            if (stored.first.predictions && !predictions_) {
                showLabelled(std::move(stored.first));
                session_.filesRead.insert(fromPath(predictions_->origin.data.source));
            }
            if (stored.second && !certificate_) {
                certificate_ = std::move(stored.second);
                details_->bringUp(certificatePage_);
                bound_->showCertificate(certificate_->certificate, focus().record());
            }
            refresh();
        });
}

NewData PredictPanel::wantedData() const {
    if (!sentence_->text().trimmed().isEmpty()) {
        return {.typed = sentence_->text().toStdString()};
    }
    return file_->path().isEmpty() ? NewData{focus().dataset().source(), fresh_->value(),
                                             static_cast<std::uint64_t>(seed_->value())}
                                   : NewData{.source = toPath(file_->path()).string(),
                                             .options = {.encoding = encoding_,
                                                         .wordColumn = wordColumn_->value(),
                                                         .labelColumn = labelColumn_->value()},
                                             .isPlainText = plainText_->isChecked()};
}

Project PredictPanel::snapshot() const {
    Project project = session_.document.project();
    project.run(focus().run().id)->record = focus().run().record;
    return project;
}

void PredictPanel::startPredicting() {
    const PredictionRequest request = request_->request();
    NewData wanted = wantedData();
    wanted.labels = request.keepsLabels ? LabelReading::Read : LabelReading::ReadIfSound;
    jobs_.start(
        Tr::tr("Predicting"),
        [project = snapshot(), run = focus().run(), wanted, request](const JobContext& job) {
            const auto loaded =
                std::make_shared<const LoadedData>(loadNewData(project, run, wanted, job.control));
            ScoredPredictions found = predict(*run.record, loaded->data, job.control, request);
            LabelScores scores = std::move(found.scores);
            const auto saved = std::make_shared<const SavedPredictions>(SavedPredictions::of(
                originOf(*run.record, wanted, *loaded), loaded->data, std::move(found)));
            // A project holds no text, so it could not find a typed sentence again.
            return Labelled{loaded, saved, predictionResults(*saved, &loaded->data),
                            wanted.typed.empty() ? saved->encode() : "", std::move(scores)};
        },
        [this](Labelled labelled) {
            std::string bytes = std::move(labelled.bytes);
            showLabelled(std::move(labelled));
            details_->leave(certificatePage_);
            bytes.empty() ? refresh() : keepResult(SavedPredictions::name, std::move(bytes));
        });
}

void PredictPanel::startCertifying() {
    details_->bringUp(certificatePage_);
    jobs_.start(
        Tr::tr("Certifying"),
        [project = snapshot(), run = focus().run(), wanted = wantedData(), view = bound_,
         target = target_->value() > 0 ? std::optional(target_->value()) : std::nullopt,
         delta = delta_->value()](const JobContext& job) {
            const LoadedData loaded = loadNewData(project, run, wanted, job.control);
            Certificate certificate = certify(project, run.id, loaded.data, delta, job.control,
                                              view->watching(job, target));
            return SavedCertificate{originOf(*run.record, wanted, loaded), std::move(certificate)};
        },
        [this](SavedCertificate saved) {
            certificate_ = std::move(saved);
            bound_->showCertificate(certificate_->certificate, focus().record());
            keepResult(SavedCertificate::name, certificate_->encode());
        });
}

void PredictPanel::keepResult(const char* name, std::string bytes) {
    const ItemId run = focus().run().id;
    session_.document.record(run, [&](Project& project) {
        project.run(run)->results[name] = std::make_shared<const std::string>(std::move(bytes));
    });
    refresh();
}

void PredictPanel::showLabelled(Labelled labelled) {
    data_ = labelled.data;
    predictions_ = labelled.predictions;
    Results& table = labelled.table;
    // The table sizes its columns by the first rows alone, which would cut a later, longer answer.
    QString longest;
    for (const std::vector<Cell>& row : table.rows) {
        longest = row.back().text.size() > longest.size() ? row.back().text : longest;
    }
    const int last = static_cast<int>(table.columns.size()) - 1;
    table_->setResults(std::move(table));
    const int needed = qRound(1.2 * table_->fontMetrics().horizontalAdvance(longest + "    "));
    table_->setColumnWidth(last, std::max(needed, table_->columnWidth(last)));
    table_->chooseRow(table_->topRow().value_or(0));
    showChosen();
    details_->showScores(*predictions_, labelled.scores);
}

void PredictPanel::showChosen() {
    if (const std::optional<int> row = table_->chosenRow()) {
        details_->showExample(*predictions_, *row, data_ ? &data_->data : nullptr);
    }
}

void PredictPanel::openAsModel() {
    jobs_.start(
        Tr::tr("Opening an example"),
        [record = focus().run().record, loaded = data_, row = table_->chosenRow().value_or(0),
         keeps = predictions_->request.keepsLabels](const JobContext& job) {
            return predictedModel(*record, loaded->data, row, keeps, job.control);
        },
        [this](ExampleModel model) {
            workspace_.addModel(
                {.name = model.name,
                 .notes = "New data, scored by the last weights of the run \"" +
                          focus().run().name + "\".",
                 .graph = std::make_shared<const FactorGraph>(std::move(model.graph)),
                 .gridWidth = model.gridWidth,
                 .truth = std::move(model.truth)});
        });
}

void PredictPanel::showResults() {
    const RunRecord& record = focus().record();
    const auto working = [this](void (PredictPanel::*start)()) {
        return jobs_.busy() && latest_ == start;
    };
    if (working(&PredictPanel::startPredicting)) {
        predicted_->say(Tr::tr("Predicting…"));
    } else {
        predicted_->say(predictions_ ? withOrigin(predictionsInWords(*predictions_),
                                                  predictions_->origin, record)
                                     : QString());
    }
    if (working(&PredictPanel::startCertifying)) {
        certified_->say(Tr::tr("Certifying…"));
    } else {
        certified_->say(certificate_
                            ? withOrigin(certificateInWords(certificate_->certificate, record),
                                         certificate_->origin, record)
                            : QString());
    }
}

void PredictPanel::withData(const std::function<void()>& use) {
    latest_ = nullptr;
    problem_->say({});
    if (data_) {
        use();
        return;
    }
    jobs_.start(
        Tr::tr("Reading the data"),
        [project = snapshot(), run = focus().run(), saved = predictions_](const JobContext& job) {
            return std::make_shared<const LoadedData>(
                loadAgain(project, run, saved->origin, job.control));
        },
        [this, use](std::shared_ptr<const LoadedData> loaded) {
            data_ = std::move(loaded);
            showChosen();
            if (isVisible()) {
                use();
            }
        });
}

void PredictPanel::askWhereToSave() {
    QStringList filters{Tr::tr("CSV (*.csv)")};
    if (const Format* own = findFormat(data_->schema.format);
        own != nullptr && own->writePredictions != nullptr) {
        // Only CSV has room for these.
        const bool detailed = predictions_->request.scores || predictions_->request.best > 0;
        filters.insert(detailed ? 1 : 0, Tr::tr("The data's own format, %1 (*%2)")
                                             .arg(toQt(own->title), toQt(own->extensions.front())));
    }
    const NewData& source = predictions_->origin.data;
    const std::filesystem::path beside =
        std::filesystem::path(source.source)
            .replace_filename(plainName(source.source) + "-predictions");
    const auto write = [this](const QString& path) {
        jobs_.start(
            Tr::tr("Saving predictions"),
            [record = focus().run().record, loaded = data_, saved = predictions_,
             file = toPath(path)](const JobContext& job) {
                return writePredictions(file, *loaded,
                                        withAnswers(*record, loaded->data, saved->examples,
                                                    job.control, saved->request));
            },
            [this, path](const std::vector<std::string>& warnings) {
                predicted_->say(predicted_->text() + '\n' + Tr::tr("Saved in %1").arg(path));
                problem_->say(listWarnings(warnings));
            });
    };
    askForFileToWrite(this, Tr::tr("Save predictions"), filters,
                      source.examples || !source.typed.empty() ? "predictions" : fromPath(beside),
                      write);
}

} // namespace tightrope::ui
