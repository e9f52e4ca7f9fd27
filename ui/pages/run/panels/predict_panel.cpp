#include "ui/pages/run/panels/predict_panel.h"

#include "ui/pages/common/encoding_dialog.h"
#include "ui/support/file_dialogs.h"
#include "ui/support/numbers.h"

#include <tightrope/experiment/project/project_data.h>
#include <tightrope/experiment/run/predict.h>
#include <tightrope/experiment/sweep/run_history.h>
#include <tightrope/io/data_files.h>

#include <QFileInfo>
#include <QHeaderView>

namespace tightrope::ui {

struct PredictPanel::Labelled {
    LoadedData data;
    Predictions predictions;
    Results table;
};

namespace {

QString predictionInWords(const Prediction& prediction, const Predictions& all) {
    constexpr int mostWords = 60;
    QStringList words;
    for (const int head : prediction.heads) {
        words.append(QString::number(head));
    }
    if (all.scheme.variables.empty()) {
        for (const int element : prediction.labels) {
            words.append(QString::number(element));
        }
    } else {
        for (const std::string& label : all.scheme.labelsOf(prediction.labels)) {
            words.append(toQt(label));
        }
    }
    if (words.isEmpty()) {
        return Tr::tr("(none)");
    }
    return words.mid(0, mostWords).join(", ") + (words.size() > mostWords ? ", …" : "");
}

} // namespace

Results predictionResults(const Dataset& data, const Predictions& predictions) {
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
    for (int index = 0; index < data.size(); ++index) {
        const Prediction& prediction = predictions.examples[index];
        const Example& example = data.examples[index];
        std::vector<Cell>& row = results.rows.emplace_back();
        row = {example.name.empty() ? countCell(index + 1) : Cell{toQt(example.name)},
               example.line > 0 ? countCell(example.line) : numberCell({}),
               numberCell(prediction.distanceLower),
               numberCell(prediction.distanceUpper),
               {predictionInWords(prediction, predictions)}};
        if (stopped) {
            row.insert(row.begin() + 2, {prediction.finished ? Tr::tr("yes") : Tr::tr("no")});
        }
    }
    return results;
}

PredictPanel::PredictPanel(RunFocus& focus, Session& session) : RunPanel(focus), session_(session) {
    predict_->setObjectName("predict");
    certify_->setObjectName("certify");
    save_->setObjectName("savePredictions");
    outcome_->setObjectName("outcome");
    table_->setObjectName("predictions");
    table_->horizontalHeader()->setStretchLastSection(true);
    predict_->setToolTip(
        Tr::tr("Labels every example, with the range of its integrality distance."));
    certify_->setToolTip(
        Tr::tr("Bounds the expected integrality distance. The data needs no labels."));
    certificate_->setPlaceholderText(
        Tr::tr("Certify bounds the relaxation's expected distance, from examples "
               "that training never saw. They need no labels."));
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
        [this] { chooseEncoding([this] { forgetResults(); }); });
    setLayout(down(
        {across({plainLabel(Tr::tr("New data")), {file_, 1}, encoding, columns, fresh_, seed_}),
         across({predict_, save_, Gap{}, delta_, certify_}),
         problem_,
         outcome_,
         {across({{table_, 1}, {certificate_, 1}}), 1},
         hintLabel(
             Tr::tr("For batches, save the project and run: tightrope predict PROJECT DATA"))}));
    columns->setVisible(focus.dataset().schema.format.starts_with("conll"));
    encoding->setEnabled(false);

    connect(file_, &FileField::changed, this, [this, encoding] {
        encoding_.clear();
        encoding->setEnabled(!file_->path().isEmpty());
        session_.filesRead.insert(file_->path());
        forgetResults();
    });
    for (QSpinBox* box : {wordColumn_, labelColumn_}) {
        connect(box, &QSpinBox::valueChanged, this, &PredictPanel::forgetResults);
    }
    connect(predict_, &QPushButton::clicked, this,
            [this] { begin(&PredictPanel::startPredicting); });
    connect(certify_, &QPushButton::clicked, this,
            [this] { begin(&PredictPanel::startCertifying); });
    connect(save_, &QPushButton::clicked, this, &PredictPanel::savePredictions);
    connect(&jobs_, &JobRunner::busyChanged, this, &PredictPanel::refresh);
    connect(&jobs_, &JobRunner::failed, this, [this](const QString& message) {
        outcome_->say({});
        problem_->say(withFieldNames(message));
        if (undecodedFile(jobs_)) {
            chooseEncoding([this] { begin(latest_); });
        }
    });
    forgetResults();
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

bool PredictPanel::holdsWork() const {
    return jobs_.busy() || labelled_ || !certificate_->document()->isEmpty();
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
    save_->setEnabled(labelled_ && !jobs_.busy());
}

void PredictPanel::forgetResults() {
    jobs_.cancel();
    labelled_.reset();
    outcome_->say({});
    problem_->say({});
    certificate_->clear();
    table_->setResults(
        {.title = Tr::tr("Predictions"),
         .hint = Tr::tr("Once the run has trained, choose new data and press Predict. A "
                        "file must have the training data's format.")});
    refresh();
}

std::function<LoadedData(const RunControl&)> PredictPanel::newData() const {
    const NewData wanted = file_->path().isEmpty()
                               ? NewData{focus().dataset().source(), fresh_->value(),
                                         static_cast<std::uint64_t>(seed_->value())}
                               : NewData{.source = toPath(file_->path()).string(),
                                         .options = {.encoding = encoding_,
                                                     .wordColumn = wordColumn_->value(),
                                                     .labelColumn = labelColumn_->value()}};
    return [wanted, run = focus().run(), project = Project{.datasets = {focus().dataset()}}](
               const RunControl& control) { return loadNewData(project, run, wanted, control); };
}

void PredictPanel::startPredicting() {
    outcome_->say(Tr::tr("Predicting…"));
    const QString weights = weightsInUse();
    jobs_.start(
        Tr::tr("Predicting"),
        [record = focus().run().record, load = newData()](const JobContext& job) {
            auto labelled = std::make_shared<Labelled>();
            labelled->data = load(job.control);
            labelled->predictions = predict(*record, labelled->data.data, job.control);
            labelled->table = predictionResults(labelled->data.data, labelled->predictions);
            return labelled;
        },
        [this, weights](std::shared_ptr<Labelled> labelled) {
            table_->setResults(std::move(labelled->table));
            labelled_ = std::move(labelled);
            const auto quick =
                std::ranges::count(labelled_->predictions.examples, false, &Prediction::finished);
            QString words = Tr::tr("Labelled %Ln example(s).", "", labelled_->data.data.size());
            if (quick > 0) {
                words += Tr::tr(" Stopping left %Ln example(s) with only a quick answer, marked "
                                "here and in a saved file.",
                                "", quick);
            }
            outcome_->say(
                (words + weights + '\n' + listWarnings(labelled_->data.warnings)).trimmed());
            refresh();
        });
}

void PredictPanel::startCertifying() {
    outcome_->say(Tr::tr("Certifying…"));
    jobs_.start(
        Tr::tr("Certifying"),
        [project = session_.document.project(), run = focus().run(), load = newData(),
         delta = delta_->value()](const JobContext& job) mutable {
            *project.run(run.id) = run; // While it trains, this is ahead of the project's copy.
            const LoadedData loaded = load(job.control);
            return std::pair(certify(project, run.id, loaded.data, delta, job.control),
                             listWarnings(loaded.warnings));
        },
        [this, weights = weightsInUse()](const std::pair<Certificate, QString>& result) {
            showCertificate(result.first, weights + '\n' + result.second);
        });
}

QString PredictPanel::weightsInUse() const {
    const RunRecord& record = focus().record();
    return record.finished()
               ? QString()
               : Tr::tr(" The run was unfinished, at pass %1.")
                     .arg(formatFigure(timeOf(record.checkpoints.back(), TimeAxis::Passes)));
}

void PredictPanel::showCertificate(const Certificate& certificate, const QString& remarks) {
    certificate_->showBound(certificate.bound);
    QString words = Tr::tr("On %Ln example(s), %1 of the relaxed solutions are integral, and the "
                           "mean integrality distance is %2. The bound on its expectation: %3.",
                           "", certificate.examples)
                        .arg(formatPercent(certificate.integralShare),
                             certificate.distanceLower == certificate.distanceUpper
                                 ? formatFigure(certificate.distanceUpper)
                                 : Tr::tr("between %1 and %2")
                                       .arg(formatFigure(certificate.distanceLower),
                                            formatFigure(certificate.distanceUpper)),
                             boundVerdict(certificate.bound));
    if (certificate.unsolved > 0) {
        words += Tr::tr(" Stopping left %Ln example(s) unsolved, each counted at its worst.", "",
                        certificate.unsolved);
    }
    outcome_->say((words + remarks).trimmed());
}

void PredictPanel::savePredictions() {
    const QFileInfo source(file_->path());
    askForFileToWrite(
        this, Tr::tr("Save predictions"),
        {Tr::tr("CSV (*.csv)"), Tr::tr("The data's own format (*)")},
        file_->path().isEmpty() ? "predictions.csv"
                                : source.path() + '/' + source.baseName() + "-predictions.csv",
        [this, labelled = labelled_](const QString& path) {
            jobs_.start(
                Tr::tr("Saving predictions"),
                [labelled, file = toPath(path)](const JobContext&) {
                    writePredictions(file, labelled->data, labelled->predictions);
                },
                [this, path] { outcome_->say(Tr::tr("Saved the predictions in %1").arg(path)); });
        });
}

} // namespace tightrope::ui
