#include "ui/pages/run/panels/predict_panel.h"

#include "ui/pages/common/encoding_dialog.h"
#include "ui/support/file_dialogs.h"
#include "ui/support/numbers.h"

#include <tightrope/experiment/guarantees/advice.h>
#include <tightrope/experiment/sweep/run_history.h>
#include <tightrope/io/formats.h>

#include <QFileInfo>
#include <QHeaderView>

namespace tightrope::ui {

struct PredictPanel::Labelled {
    std::shared_ptr<const LoadedData> data;
    std::shared_ptr<const SavedPredictions> predictions;
    Results table;
    std::string bytes;
};

namespace {

QString answerInWords(const std::vector<std::string>& answer) {
    QStringList words;
    std::ranges::transform(answer, std::back_inserter(words), toQt);
    return words.isEmpty() ? Tr::tr("(none)") : words.join(", ");
}

/// Names the data and the weights, which are the latest whichever checkpoint is chosen.
QString withOrigin(const QString& words, const ResultOrigin& origin, const RunRecord& record) {
    const NewData& data = origin.data;
    QString source =
        data.examples ? Tr::tr("The data is fresh, from seed %1.").arg(data.seed)
                      : Tr::tr("The data is %1.").arg(QFileInfo(fromPath(data.source)).fileName());
    if (!record.finished() ||
        origin.passes != timeOf(record.checkpoints.back(), TimeAxis::Passes)) {
        source += Tr::tr(" The run was unfinished, at pass %1.").arg(formatFigure(origin.passes));
    } else {
        source += Tr::tr(" The weights are the final ones.");
    }
    return (words + ' ' + source + '\n' + listWarnings(origin.warnings)).trimmed();
}

QString predictionsInWords(const SavedPredictions& predictions) {
    QString words = Tr::tr("Labelled %Ln example(s).", "", std::ssize(predictions.examples));
    if (const auto quick = std::ranges::count(predictions.examples, false, &Prediction::finished);
        quick > 0) {
        words += Tr::tr(" Stopping left %Ln example(s) with only a quick answer, marked here and "
                        "in a saved file.",
                        "", quick);
    }
    return words;
}

} // namespace

Results predictionResults(const SavedPredictions& predictions, const Dataset* data) {
    Results results{
        .title = Tr::tr("Predictions"),
        .columns = {{Tr::tr("Example"), Tr::tr("Its name, or its place in the data.")},
                    {Tr::tr("Line"), Tr::tr("Where it starts in its file.")},
                    {Tr::tr("Distance ≥"), Tr::tr("F: the integrality distance is at least this.")},
                    {Tr::tr("Distance ≤"), Tr::tr("U: the integrality distance is at most this.")},
                    {Tr::tr("Prediction")}}};
    const bool stopped = !std::ranges::all_of(predictions.examples, &Prediction::finished);
    if (stopped) {
        results.columns.insert(
            results.columns.begin() + 2,
            {Tr::tr("Finished"), Tr::tr("After a stop, an example gets only a quick answer.")});
    }
    for (int index = 0; index < std::ssize(predictions.examples); ++index) {
        const Prediction& prediction = predictions.examples[index];
        const std::string name = data != nullptr ? data->examples[index].name : "";
        const auto line = static_cast<qint64>(predictions.lines[index]);
        std::vector<Cell>& row = results.rows.emplace_back();
        row = {name.empty() ? countCell(index + 1) : Cell{toQt(name)},
               line > 0 ? countCell(line) : numberCell({}),
               numberCell(withoutNoise(prediction.distanceLower)),
               numberCell(withoutNoise(prediction.distanceUpper)),
               {answerInWords(predictions.answerOf(prediction))}};
        if (stopped) {
            row.insert(row.begin() + 2, {prediction.finished ? Tr::tr("yes") : Tr::tr("no")});
        }
    }
    return results;
}

PredictPanel::PredictPanel(RunFocus& focus, Session& session)
    : RunPanel(focus), session_(session),
      results_(widgetOf(
          across({{down({predicted_, {table_, 1}}), 3}, {down({certified_, {bound_, 1}}), 2}}))) {
    predict_->setObjectName("predict");
    certify_->setObjectName("certify");
    save_->setObjectName("savePredictions");
    predicted_->setObjectName("predicted");
    certified_->setObjectName("certified");
    table_->setObjectName("predictions");
    table_->horizontalHeader()->setMaximumSectionSize(1'000'000);
    predict_->setToolTip(
        Tr::tr("Labels every example, with the range of its integrality distance."));
    certify_->setToolTip(
        Tr::tr("Bounds the expected integrality distance. The data needs no labels."));
    table_->setResults(
        {.title = Tr::tr("Predictions"),
         .hint = Tr::tr("Once the run has trained, choose new data and press Predict. A "
                        "file must have the training data's format.")});
    fresh_->setPrefix(Tr::tr("or "));
    fresh_->setSuffix(Tr::tr(" fresh examples"));
    fresh_->setToolTip(Tr::tr("Generated like the training data, but never seen in training."));
    seed_->setPrefix(Tr::tr("seed "));
    delta_->setPrefix("δ = ");
    delta_->setDecimals(4);
    delta_->setRange(0.0001, 0.5);
    delta_->setSingleStep(0.01);
    delta_->setValue(focus.record().spec.delta);
    delta_->setToolTip(Tr::tr("The chance that the certificate is wrong."));
    QWidget* columns = rowOf({plainLabel(Tr::tr("Word column")), wordColumn_,
                              plainLabel(Tr::tr("Label column")), labelColumn_});
    QPushButton* encoding = pushButton(
        Tr::tr("Encoding…"), Tr::tr("Chooses the character set that the file is written in."), this,
        [this] { chooseEncoding([] {}); });
    setLayout(down(
        {across({plainLabel(Tr::tr("New data")), {file_, 1}, encoding, columns, fresh_, seed_}),
         across({predict_, save_, Gap{}, target_, delta_, certify_}),
         problem_,
         {results_, 1},
         hintLabel(
             Tr::tr("For batches, save the project and run: tightrope predict PROJECT DATA"))}));
    columns->setVisible(focus.dataset().schema.format.starts_with("conll"));
    encoding->setEnabled(false);

    connect(file_, &FileField::changed, this, [this, encoding] {
        encoding_.clear();
        encoding->setEnabled(!file_->path().isEmpty());
        session_.filesRead.insert(file_->path());
        problem_->say({});
        refresh();
    });
    connect(predict_, &QPushButton::clicked, this,
            [this] { begin(&PredictPanel::startPredicting); });
    connect(certify_, &QPushButton::clicked, this,
            [this] { begin(&PredictPanel::startCertifying); });
    connect(save_, &QPushButton::clicked, this, &PredictPanel::savePredictions);
    connect(&jobs_, &JobRunner::busyChanged, this, &PredictPanel::refresh);
    connect(&jobs_, &JobRunner::failed, this, [this](const QString& message) {
        problem_->say(withFieldNames(message));
        if (latest_ != nullptr && undecodedFile(jobs_)) {
            chooseEncoding([this] { begin(latest_); });
        }
    });
    connect(&job_, &JobRunner::failed, problem_, &Notice::say);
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
    const bool ready =
        focus().checkpoint() && (generated || !file_->path().isEmpty()) && !jobs_.busy();
    for (QSpinBox* box : {fresh_, seed_}) {
        box->setVisible(generated);
        box->setEnabled(file_->path().isEmpty());
    }
    predict_->setEnabled(ready);
    certify_->setEnabled(ready);
    target_->setVisible(focus().hasFactorGraphs() && !tightByStructure(focus().record()));
    save_->setEnabled(predictions_ && !jobs_.busy());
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
                predictions_ = stored.first.predictions;
                session_.filesRead.insert(fromPath(predictions_->origin.data.source));
                showTable(std::move(stored.first.table));
            }
            if (stored.second && !certificate_) {
                certificate_ = std::move(stored.second);
                bound_->showCertificate(certificate_->certificate, focus().record());
            }
            refresh();
        });
}

NewData PredictPanel::wantedData() const {
    return file_->path().isEmpty() ? NewData{focus().dataset().source(), fresh_->value(),
                                             static_cast<std::uint64_t>(seed_->value())}
                                   : NewData{.source = toPath(file_->path()).string(),
                                             .options = {.encoding = encoding_,
                                                         .wordColumn = wordColumn_->value(),
                                                         .labelColumn = labelColumn_->value()}};
}

Project PredictPanel::snapshot() const {
    Project project = session_.document.project();
    project.run(focus().run().id)->record = focus().run().record;
    return project;
}

void PredictPanel::startPredicting() {
    jobs_.start(
        Tr::tr("Predicting"),
        [project = snapshot(), run = focus().run(), wanted = wantedData()](const JobContext& job) {
            const auto loaded =
                std::make_shared<const LoadedData>(loadNewData(project, run, wanted, job.control));
            Predictions found = predict(*run.record, loaded->data, job.control);
            const auto saved = std::make_shared<const SavedPredictions>(SavedPredictions::of(
                originOf(*run.record, wanted, *loaded), loaded->data, std::move(found)));
            return Labelled{loaded, saved, predictionResults(*saved, &loaded->data),
                            saved->encode()};
        },
        [this](Labelled labelled) {
            data_ = labelled.data;
            predictions_ = labelled.predictions;
            showTable(std::move(labelled.table));
            keepResult(SavedPredictions::name, std::move(labelled.bytes));
        });
}

void PredictPanel::startCertifying() {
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

void PredictPanel::showTable(Results table) {
    // The table sizes its columns by the first rows alone, which would cut a later, longer answer.
    QString longest;
    for (const std::vector<Cell>& row : table.rows) {
        longest = row.back().text.size() > longest.size() ? row.back().text : longest;
    }
    const int last = static_cast<int>(table.columns.size()) - 1;
    table_->setResults(std::move(table));
    const int needed = qRound(1.2 * table_->fontMetrics().horizontalAdvance(longest + "    "));
    table_->setColumnWidth(last, std::max(needed, table_->columnWidth(last)));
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

void PredictPanel::savePredictions() {
    latest_ = nullptr;
    problem_->say({});
    if (data_) {
        askWhereToSave();
        return;
    }
    jobs_.start(
        Tr::tr("Reading the data"),
        [project = snapshot(), run = focus().run(), saved = predictions_](const JobContext& job) {
            return std::make_shared<const LoadedData>(
                loadAgain(project, run, saved->origin, job.control));
        },
        [this](std::shared_ptr<const LoadedData> loaded) {
            data_ = std::move(loaded);
            if (isVisible()) {
                askWhereToSave();
            }
        });
}

void PredictPanel::askWhereToSave() {
    QStringList filters{Tr::tr("CSV (*.csv)")};
    if (const Format* own = findFormat(data_->schema.format);
        own != nullptr && own->writePredictions != nullptr) {
        filters.prepend(Tr::tr("The data's own format, %1 (*%2)")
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
                writePredictions(file, *loaded,
                                 withAnswers(*record, loaded->data, saved->examples, job.control));
            },
            [this, path] {
                predicted_->say(predicted_->text() + '\n' + Tr::tr("Saved in %1").arg(path));
            });
    };
    askForFileToWrite(this, Tr::tr("Save predictions"), filters,
                      source.examples ? "predictions" : fromPath(beside), write);
}

} // namespace tightrope::ui
