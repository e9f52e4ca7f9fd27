#include "ui/pages/run/panels/example_list.h"

#include "ui/pages/common/figure_names.h"
#include "ui/pages/common/workspace.h"
#include "ui/support/numbers.h"

#include <algorithm>
#include <numeric>

namespace tightrope::ui {

namespace {

Cell distanceCell(const ExampleFigures& example) {
    if (example.againstExact) {
        return numberCell(withoutNoise(example.againstExact->l1));
    }
    if (example.distanceLower == example.distanceUpper) {
        return numberCell(withoutNoise(example.distanceUpper));
    }
    return {Tr::tr("%1 to %2")
                .arg(formatFigure(example.distanceLower), formatFigure(example.distanceUpper)),
            example.distanceUpper,
            Tr::tr("Unproven: without an exact answer, only this range is known.")};
}

/// A row for each example, in the data's order.
Results exampleResults(const Evaluation& evaluation, const RunInspector& inspector, Split split,
                       Ranking ranking) {
    Results results{
        .title = Tr::tr("Examples"),
        .columns = {
            {Tr::tr("Rank"),
             Tr::tr("Worst first. Ties go by integrality distance, then error, then hinge.")},
            {Tr::tr("Example"), Tr::tr("Its name, or its place in this split.")},
            {Tr::tr("Distance"),
             Tr::tr("The integrality distance: from the relaxed solution to the exact one.")},
            {Tr::tr("Error"), figureDefinition("hamming")},
            {Tr::tr("Hinge"), figureDefinition("hinge")},
            {Tr::tr("Score gap"), figureDefinition("integrality_gap")},
            {Tr::tr("Line"), Tr::tr("Where it starts in its file.")}}};
    for (int index = 0; index < std::ssize(evaluation.examples); ++index) {
        const ExampleFigures& figures = evaluation.examples[index];
        const Example& example = inspector.example(split, index);
        results.rows.push_back(
            {{},
             example.name.empty() ? countCell(index + 1) : Cell{toQt(example.name)},
             distanceCell(figures),
             percentCell(figures.hamming),
             figures.againstTruth ? numberCell(withoutNoise(figures.againstTruth->hinge))
                                  : numberCell({}),
             numberCell(withoutNoise(figures.integralityGap)),
             example.line > 0 ? countCell(example.line) : numberCell({})});
    }
    std::vector<int> order(results.rows.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](int index) {
        const std::vector<Cell>& row = results.rows[index];
        return std::tuple(row[2 + static_cast<int>(ranking)].number, row[2].number, row[3].number,
                          row[4].number);
    });
    for (int rank = 0; rank < std::ssize(order); ++rank) {
        results.rows[order[rank]].front() = countCell(rank + 1);
    }
    return results;
}

} // namespace

ExampleList::ExampleList(RunFocus& focus, Workspace& workspace)
    : RunPanel(focus), workspace_(workspace) {
    table_->setObjectName("examples");
    table_->setSelectionMode(QAbstractItemView::SingleSelection);
    table_->sortByColumn(0, Qt::AscendingOrder);
    open_->setObjectName("openExample");
    open_->setToolTip(
        Tr::tr("Adds the example, under this checkpoint's weights and with its truth, to the "
               "project's models. A double-click does the same."));
    title_->setObjectName("examplesTitle");
    setLayout(inset(down({across({{title_, 1}, open_}), table_})));
    connect(table_, &ResultTable::rowChosen, this, &ExampleList::choiceChanged);
    connect(table_, &ResultTable::rowActivated, this, &ExampleList::openAsModel);
    connect(open_, &QPushButton::clicked, this, [this] { openAsModel(chosen().value_or(0)); });
}

std::optional<int> ExampleList::chosen() const {
    return table_->chosenRow();
}

void ExampleList::refresh() {
    const std::shared_ptr<const Evaluation> evaluation = focus().evaluation();
    if (!evaluation) {
        listing_.cancel();
        table_->setResults({.title = Tr::tr("Examples"), .hint = focus().waitingHint()});
    } else if (evaluation != listed_ || ranked_ != focus().ranking() ||
               (lookedBehind_ != focus().looksBehind() && focus().evaluationIsCurrent() &&
                !listing_.busy())) {
        ranked_ = focus().ranking();
        listing_.start(
            {},
            [evaluation, inspector = focus().inspector(), split = focus().split(),
             ranking = ranked_](const JobContext&) {
                return exampleResults(*evaluation, *inspector, split, ranking);
            },
            [this](Results results) {
                table_->setResults(std::move(results));
                const bool fromCurve =
                    focus().evaluationIsCurrent() &&
                    std::exchange(lookedBehind_, focus().looksBehind()) != focus().looksBehind();
                if (fromCurve) {
                    table_->sortByColumn(0, Qt::AscendingOrder);
                }
                if ((fromCurve || !chosen()) && table_->topRow()) {
                    table_->chooseRow(*table_->topRow());
                }
                refresh();
            });
    }
    listed_ = evaluation;
    const bool current = focus().evaluationIsCurrent() && !listing_.busy();
    title_->setText(current ? heading()
                            : (evaluation ? Tr::tr("Stale: updating…") : Tr::tr("Examples")));
    open_->setEnabled(chosen().has_value());
}

QString ExampleList::heading() const {
    const std::array orders{Tr::tr("loosest first"), Tr::tr("highest error first"),
                            Tr::tr("highest hinge first")};
    const int count = static_cast<int>(listed_->examples.size());
    const Checkpoint& wanted = focus().record().checkpoints[*focus().checkpoint()];
    QString words = (focus().split() == Split::Test
                         ? Tr::tr("All %Ln held-out example(s) at pass %1, %2", "", count)
                         : Tr::tr("All %Ln training example(s) at pass %1, %2", "", count))
                        .arg(formatFigure(timeOf(*focus().weighted(), TimeAxis::Passes)),
                             orders[static_cast<int>(ranked_)]);
    if (focus().weighted() != &wanted) {
        words += Tr::tr(". So large a model keeps no weights from pass %1")
                     .arg(formatFigure(timeOf(wanted, TimeAxis::Passes)));
    }
    return words;
}

void ExampleList::openAsModel(int example) {
    const auto inspector = focus().inspector();
    if (!inspector || focus().weighted() == nullptr) {
        return;
    }
    const QString pass = formatFigure(timeOf(*focus().weighted(), TimeAxis::Passes));
    opening_.start(
        {},
        [inspector, checkpoint = *focus().weighted(), split = focus().split(),
         example](const JobContext&) { return inspector->model(checkpoint, split, example); },
        [this, pass](ExampleModel model) {
            workspace_.addModel(
                {.name = model.name + " at pass " + pass.toStdString(),
                 .notes = "An example of the run \"" + focus().run().name +
                          "\", scored by the weights at pass " + pass.toStdString() + '.',
                 .graph = std::make_shared<const FactorGraph>(std::move(model.graph)),
                 .gridWidth = model.gridWidth,
                 .truth = std::move(model.truth)});
        });
}

} // namespace tightrope::ui
