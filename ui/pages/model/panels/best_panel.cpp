#include "ui/pages/model/panels/best_panel.h"

#include "ui/support/numbers.h"

#include <tightrope/experiment/project/model_results.h>

#include <QHeaderView>

namespace tightrope::ui {
namespace {

QString changesFrom(const FactorGraph& graph, const Assignment& best, const Assignment& other) {
    constexpr int mostNamed = 8;
    QStringList named;
    int changes = 0;
    for (int variable = 0; variable < graph.variableCount(); ++variable) {
        if (other[variable] != best[variable] && ++changes <= mostNamed) {
            named << toQt(graph.variableName(variable) + " = " +
                          graph.stateName(variable, other[variable]));
        }
    }
    return named.join(", ") +
           (changes > mostNamed ? Tr::tr(" and %1 more").arg(changes - mostNamed) : "");
}

struct BestList {
    SavedBest found;
    std::vector<double> behind;
    std::string toKeep; ///< Empty if it came from the project.
};

BestList listTheBest(const ProjectModel& model, int count, const Assignment& first,
                     const RunControl& control) {
    const Problem problem = compile(*model.graph);
    BestList list;
    if (std::optional<SavedBest> saved = SavedBest::in(model, problem);
        saved && !saved->best.assignments.empty() &&
        (first.empty() || saved->best.assignments[0].assignment == first)) {
        list.found = *std::move(saved);
    } else {
        list.found = {count, bestAssignmentsFrom(problem, first, count, optionsOf(model).exact,
                                                 control.within(model.solvers.seconds))};
        list.toKeep = list.found.encodeFor(model);
    }
    const std::vector<ScoredAssignment>& listed = list.found.best.assignments;
    for (const ScoredAssignment& each : listed) {
        list.behind.push_back(scoreGap(problem, listed[0].assignment, each.assignment));
    }
    return list;
}

} // namespace

BestPanel::BestPanel(ModelSession& session) : Panel(session) {
    table_->setAccessibleName(Tr::tr("Best assignments"));
    table_->setSelectionMode(QAbstractItemView::SingleSelection);
    table_->horizontalHeader()->setStretchLastSection(true);
    arrangeBeside(table_)->addRow(Tr::tr("How many"), count_);
    connect(count_, &QSpinBox::valueChanged, this, [this] {
        countIsNew_ = true;
        invalidate();
    });
    connect(&session_, &ModelSession::problemChanged, this, [this] {
        lastingJob_.cancel();
        invalidate();
    });
    connect(&session_, &ModelSession::answerChanged, this, [this] {
        if (provenBest() != first_ && !isOutdated()) {
            refresh();
        }
    });
    connect(table_, &ResultTable::rowChosen, this, &BestPanel::showChosen);
    connect(table_, &ResultTable::clicked, this, &BestPanel::showChosen);
}

Assignment BestPanel::provenBest() const {
    const auto answer = session_.currentAnswer();
    return answer && answer->exactIsProven() ? answer->analysis.exact->assignment : Assignment();
}

void BestPanel::refresh() {
    lastingJob_.cancel();
    first_ = provenBest();
    list({}, {});
    showChosen();
    if (session_.graph().variableCount() == 0) {
        setNote(Tr::tr("Add some variables, and their best assignments are listed here."));
        return;
    }
    setNote(Tr::tr("Searching…"));
    ProjectModel model = session_.model();
    if (countIsNew_) {
        model.results.clear();
    }
    lastingJob_.start(
        Tr::tr("Finding the best assignments"),
        [model, count = count_->value(), first = first_](const JobContext& job) {
            return listTheBest(model, count, first, job.control);
        },
        [this, model](BestList made) {
            const QSignalBlocker quiet(count_);
            count_->setValue(made.found.wanted);
            countIsNew_ = false;
            session_.keepResult(model, SavedBest::name, std::move(made.toKeep));
            list(std::move(made.found.best), made.behind);
        });
}

void BestPanel::list(BestAssignments best, const std::vector<double>& behind) {
    assignments_ = std::move(best.assignments);
    const int count = static_cast<int>(assignments_.size());
    Results results{.title = Tr::tr("Best assignments"),
                    .columns = {{Tr::tr("Rank")},
                                {Tr::tr("Score")},
                                {Tr::tr("Behind by"), Tr::tr("The best score minus this one.")},
                                {Tr::tr("Changes from the best")}}};
    for (const ScoredAssignment& entry : assignments_) {
        results.rows.push_back(
            {countCell(std::ssize(results.rows) + 1),
             scoreCell(entry.value),
             scoreCell(behind[results.rows.size()]),
             {changesFrom(session_.graph(), assignments_[0].assignment, entry.assignment)}});
    }
    table_->setResults(std::move(results));
    setNote((best.stopped ? Tr::tr("The search stopped with %Ln assignment(s) proven. ", "", count)
             : count < count_->value()
                 ? Tr::tr("The model allows %Ln assignment(s) in all. ", "", count)
                 : QString()) +
            (count > 0
                 ? Tr::tr("Choose a row, or step with the arrow keys, to see it on the canvas.")
                 : ""));
}

void BestPanel::showChosen() {
    if (!isVisible()) {
        return; // Another panel may have the canvas.
    }
    const int rank = table_->chosenRow().value_or(-1);
    if (rank < 0 || rank >= std::ssize(assignments_)) {
        session_.setPreview({});
        return;
    }
    Shading shading =
        Shading::ofAssignment(session_.graph(), assignments_[rank].assignment,
                              Tr::tr("Assignment %1 · score %2 · ≠ marks changes from the best")
                                  .arg(rank + 1)
                                  .arg(formatScore(assignments_[rank].value)));
    shading.markDifferences(assignments_[rank].assignment, assignments_[0].assignment);
    session_.setPreview(std::move(shading));
}

} // namespace tightrope::ui
