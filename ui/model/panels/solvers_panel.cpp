#include "ui/model/panels/solvers_panel.h"

#include "ui/theme/controls.h"
#include "ui/theme/labels.h"

#include <tightrope/inference/exact/catalogue.h>
#include <tightrope/inference/relaxed/catalogue.h>

#include <QComboBox>
#include <QFormLayout>
#include <QHeaderView>
#include <QPushButton>
#include <QSpinBox>
#include <QTableWidget>

namespace tightrope::ui {
namespace {

constexpr int comparisonSeconds = 5;

template <class Entries>
QComboBox* solverBox(const QString& name, const Entries& entries) {
    QComboBox* box = choiceBox(name);
    box->addItem("auto", "auto");
    for (const auto& entry : entries) {
        box->addItem(toQt(entry.name), toQt(entry.name));
        box->setItemData(box->count() - 1, toQt(entry.description), Qt::ToolTipRole);
    }
    box->addItem("none", QString());
    return box;
}

} // namespace

SolversPanel::SolversPanel(ModelSession& session)
    : Panel(session), relaxed_(solverBox("Relaxed solver", relaxedSolvers())),
      exact_(solverBox("Exact solver", exactSolvers())),
      seconds_(wholeBox("Time limit", 1, 86'400, session.solvers().seconds)),
      table_(new QTableWidget(0, 5)) {
    makeListing(table_, "Comparison of solvers");
    table_->setHorizontalHeaderLabels({"Solver", "Score", "Upper bound", "Time", "Outcome"});
    table_->horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    table_->horizontalHeader()->setSectionResizeMode(4, QHeaderView::Stretch);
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
        table_->setRowCount(0);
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
    lines << "Compare all fills the table with every solver's answer and time.";
    setNote(lines.join('\n'));
}

void SolversPanel::choose() {
    session_.setSolvers({relaxed_->currentData().toString().toStdString(),
                         exact_->currentData().toString().toStdString(), seconds_->value()});
}

void SolversPanel::compare() {
    table_->setRowCount(0);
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
    QStringList cells{toQt(trial.solver) + (trial.exact ? " (exact)" : " (relaxed)"),
                      {},
                      {},
                      {},
                      "declined: " + toQt(trial.refusal)};
    if (trial.refusal.empty()) {
        cells = {cells[0], trial.value == forbidden ? "none" : formatScore(trial.value),
                 formatScore(trial.upperBound),
                 QString::number(1000 * trial.seconds, 'f', 2) + " ms", toString(trial.status)};
    }
    const int row = table_->rowCount();
    table_->insertRow(row);
    for (int column = 0; column < cells.size(); ++column) {
        auto* item = new QTableWidgetItem(cells[column]);
        item->setToolTip(plainToolTip(cells[column]));
        table_->setItem(row, column, item);
    }
}

} // namespace tightrope::ui
