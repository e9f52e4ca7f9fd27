#include "ui/pages/model/panels/solvers_panel.h"

#include "ui/support/controls.h"
#include "ui/support/labels.h"

#include <tightrope/inference/exact/catalogue.h>
#include <tightrope/inference/relaxed/catalogue.h>

#include <QComboBox>
#include <QFormLayout>
#include <QHeaderView>
#include <QPushButton>
#include <QSpinBox>

namespace tightrope::ui {
namespace {

constexpr int comparisonSeconds = 5;

Results emptyComparison() {
    return {.title = "Comparison of solvers",
            .columns = {{"Solver"}, {"Score"}, {"Upper bound"}, {"Time (ms)"}, {"Outcome"}},
            .hint = "Press Compare all for every solver's answer and time."};
}

template <class Entries>
QComboBox* solverBox(const QString& name, const Entries& entries) {
    QComboBox* box = choiceBox(name);
    box->addItem("auto", "auto");
    for (const auto& entry : entries) {
        addChoice(*box, toQt(entry.name), toQt(entry.description), toQt(entry.name));
    }
    box->addItem("none", QString());
    return box;
}

} // namespace

SolversPanel::SolversPanel(ModelSession& session)
    : Panel(session), relaxed_(solverBox("Relaxed solver", relaxedSolvers())),
      exact_(solverBox("Exact solver", exactSolvers())),
      seconds_(wholeBox("Time limit", 1, 86'400, session.solvers().seconds)),
      table_(new ResultTable) {
    table_->horizontalHeader()->setStretchLastSection(true);
    table_->setResults(emptyComparison());
    seconds_->setSuffix(" s");
    auto* compareAll = new QPushButton("Compare all");
    compareAll->setToolTip(
        QString("Run every solver from cold, for at most %1 seconds each").arg(comparisonSeconds));
    QFormLayout* form = arrangeBeside(table_);
    form->addRow("Relaxed", relaxed_);
    form->addRow("Exact", exact_);
    form->addRow("Time limit", rowOf({seconds_, compareAll}));

    connect(relaxed_, &QComboBox::currentIndexChanged, this, &SolversPanel::choose);
    connect(exact_, &QComboBox::currentIndexChanged, this, &SolversPanel::choose);
    connect(seconds_, &QSpinBox::valueChanged, this, &SolversPanel::choose);
    connect(compareAll, &QPushButton::clicked, this, &SolversPanel::compare);
    connect(&session_, &ModelSession::answerChanged, this, &SolversPanel::invalidate);
    connect(&session_, &ModelSession::problemChanged, this, [this] {
        job_.cancel();
        table_->setResults(emptyComparison());
    });
}

void SolversPanel::refresh() {
    QStringList lines;
    const auto credit = [&lines](const QString& side, const auto& result) {
        if (result) {
            lines << QString("%1: %2, in %3 ms.")
                         .arg(side, toQt(result->solver))
                         .arg(1000 * result->seconds, 0, 'f', 2);
        }
    };
    if (const auto answer = session_.currentAnswer()) {
        credit("Relaxed", answer->analysis.relaxed);
        credit("Exact", answer->analysis.exact);
    }

    setNote(lines.join('\n'));
}

void SolversPanel::choose() {
    session_.setSolvers({relaxed_->currentData().toString().toStdString(),
                         exact_->currentData().toString().toStdString(), seconds_->value()});
}

void SolversPanel::compare() {
    table_->setResults(emptyComparison());
    job_.start(
        "Comparing solvers",
        [this, model = session_.model()](const JobContext& job) {
            compareSolvers(
                compile(*model.graph), model.clusters, comparisonSeconds, job.control,
                [&](const SolverTrial& trial) { job.post([this, trial] { addRow(trial); }); });
        },
        [] {});
}

void SolversPanel::addRow(const SolverTrial& trial) {
    const Cell name{toQt(trial.solver) + (trial.exact ? " (exact)" : " (relaxed)")};
    const Cell none = numberCell({});
    Results results = table_->results();
    if (trial.refusal.empty()) {
        results.rows.push_back({name,
                                trial.value == forbidden ? none : scoreCell(trial.value),
                                scoreCell(trial.upperBound),
                                numberCell(1000 * trial.seconds),
                                {toString(trial.status)}});
    } else {
        results.rows.push_back({name, none, none, none, {"declined: " + toQt(trial.refusal)}});
    }
    table_->setResults(std::move(results));
}

} // namespace tightrope::ui
