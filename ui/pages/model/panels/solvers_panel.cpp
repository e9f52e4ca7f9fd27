#include "ui/pages/model/panels/solvers_panel.h"

#include "ui/support/controls.h"
#include "ui/support/numbers.h"

#include <tightrope/inference/exact/catalogue.h>
#include <tightrope/inference/relaxed/catalogue.h>

#include <QHeaderView>

#include <array>

namespace tightrope::ui {
namespace {

constexpr int comparisonSeconds = 5;

Results emptyComparison() {
    return {.title = Tr::tr("Comparison of solvers"),
            .columns = {{Tr::tr("Solver")},
                        {Tr::tr("Score")},
                        {Tr::tr("Upper bound")},
                        {Tr::tr("Time (ms)")},
                        {Tr::tr("Outcome")}},
            .hint = Tr::tr("Press Compare all for every solver's answer and time.")};
}

template <class Entries>
QComboBox* solverBox(const QString& name, const Entries& entries) {
    QComboBox* box = choiceBox(name);
    box->addItem("auto", "auto");
    for (const auto& entry : entries) {
        addChoice(*box, toQt(entry.name), toQt(entry.description), toQt(entry.name));
    }
    box->addItem(Tr::tr("none"), QString());
    return box;
}

} // namespace

SolversPanel::SolversPanel(ModelSession& session)
    : Panel(session), relaxed_(solverBox(Tr::tr("Relaxed solver"), relaxedSolvers())),
      exact_(solverBox(Tr::tr("Exact solver"), exactSolvers())),
      seconds_(wholeBox(Tr::tr("Time limit"), 1, 86'400, session.solvers().seconds)) {
    table_->horizontalHeader()->setStretchLastSection(true);
    table_->setResults(emptyComparison());
    seconds_->setSuffix(" s");
    QPushButton* compareAll = pushButton(
        Tr::tr("Compare all"),
        Tr::tr("Run every solver from cold, for at most %1 seconds each").arg(comparisonSeconds),
        this, [this] { compare(); });
    QFormLayout* form = arrangeBeside(table_);
    form->addRow(Tr::tr("Relaxed"), relaxed_);
    form->addRow(Tr::tr("Exact"), exact_);
    form->addRow(Tr::tr("Time limit"), rowOf({seconds_, compareAll}));

    connect(relaxed_, &QComboBox::currentIndexChanged, this, &SolversPanel::choose);
    connect(exact_, &QComboBox::currentIndexChanged, this, &SolversPanel::choose);
    connect(seconds_, &QSpinBox::valueChanged, this, &SolversPanel::choose);
    connect(&session_, &ModelSession::answerChanged, this, &SolversPanel::invalidate);
    connect(&session_, &ModelSession::problemChanged, this, [this] {
        job_.cancel();
        table_->setResults(emptyComparison());
        invalidate();
    });
}

void SolversPanel::refresh() {
    const std::array quiet{QSignalBlocker(relaxed_), QSignalBlocker(exact_),
                           QSignalBlocker(seconds_)};
    relaxed_->setCurrentIndex(relaxed_->findData(toQt(session_.solvers().relaxed)));
    exact_->setCurrentIndex(exact_->findData(toQt(session_.solvers().exact)));
    if (seconds_->value() != session_.solvers().seconds) {
        seconds_->setValue(session_.solvers().seconds);
    }
    QStringList lines;
    const auto credit = [&lines](const QString& side, const auto& result) {
        if (result) {
            lines << Tr::tr("%1: %2, in %3 ms.")
                         .arg(side, toQt(result->solver))
                         .arg(1000 * result->seconds, 0, 'f', 2);
            for (const auto& [stage, seconds] : result->stages) {
                lines.last() += Tr::tr(" %1: %2.").arg(toQt(stage), formatFigure(1000 * seconds));
            }
        }
    };
    if (const auto answer = session_.currentAnswer()) {
        credit(Tr::tr("Relaxed"), answer->analysis.relaxed);
        credit(Tr::tr("Exact"), answer->analysis.exact);
    }

    setNote(lines.join('\n'));
}

void SolversPanel::choose() {
    SolverChoice chosen = session_.solvers();
    chosen.relaxed = relaxed_->currentData().toString().toStdString();
    chosen.exact = exact_->currentData().toString().toStdString();
    chosen.seconds = seconds_->value();
    session_.setSolvers(chosen);
}

void SolversPanel::compare() {
    table_->setResults(emptyComparison());
    job_.start(
        Tr::tr("Comparing solvers"),
        [this, model = session_.model()](const JobContext& job) {
            compareSolvers(
                compile(*model.graph), model.clusters, comparisonSeconds, job.control,
                [&](const SolverTrial& trial) { job.post([this, trial] { addRow(trial); }); });
        },
        [] {});
}

void SolversPanel::addRow(const SolverTrial& trial) {
    const Cell name{toQt(trial.solver) + (trial.exact ? Tr::tr(" (exact)") : Tr::tr(" (relaxed)"))};
    const Cell none = numberCell({});
    Results results = table_->results();
    if (trial.refusal.empty()) {
        results.rows.push_back({name,
                                trial.value == forbidden ? none : scoreCell(trial.value),
                                scoreCell(trial.upperBound),
                                numberCell(1000 * trial.seconds),
                                {toString(trial.status)}});
    } else {
        results.rows.push_back(
            {name, none, none, none, {Tr::tr("declined: %1").arg(toQt(trial.refusal))}});
    }
    table_->setResults(std::move(results));
}

} // namespace tightrope::ui
