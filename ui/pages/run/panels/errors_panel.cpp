#include "ui/pages/run/panels/errors_panel.h"

#include "ui/pages/common/figure_names.h"
#include "ui/support/labels.h"
#include "ui/support/layouts.h"
#include "ui/support/numbers.h"

#include <tightrope/experiment/guarantees/advice.h>

#include <QHeaderView>

namespace tightrope::ui {

namespace {

constexpr int fractionalColumn = 2;
constexpr std::size_t fewClasses = 6;
/// With more classes than this, the table lists the confusions that happened.
constexpr std::size_t widestConfusion = 60;

Results troubleResults(const Evaluation& evaluation) {
    Results results{
        .title = Tr::tr("Troublesome labels"),
        .columns = {{Tr::tr("Label")},
                    {Tr::tr("Wrong"), Tr::tr("The examples in which it is missed, or given where "
                                             "it is not true.")},
                    {Tr::tr("Fractional"),
                     Tr::tr("The examples whose relaxed solution holds a fraction of it.")}}};
    for (std::size_t label = 0; label < evaluation.trouble.size(); ++label) {
        results.rows.push_back({{toQt(evaluation.scores.labels[label].name)},
                                countCell(std::ssize(evaluation.trouble[label].wrong)),
                                countCell(std::ssize(evaluation.trouble[label].fractional))});
    }
    return results;
}

Results confusionList(const LabelScores& scores) {
    Results results{.title = Tr::tr("Confusions"),
                    .columns = {{Tr::tr("True")}, {Tr::tr("Given")}, {Tr::tr("Times")}}};
    for (const auto& [cell, count] : scores.confusion) {
        results.rows.push_back({{toQt(scores.classes[cell.first])},
                                {toQt(scores.classes[cell.second])},
                                numberCell(count)});
    }
    return results;
}

Results confusionMatrix(const LabelScores& scores) {
    Results results{.title = Tr::tr("Confusion matrix"), .columns = {{Tr::tr("True \\ given")}}};
    // So many names would not fit side by side, so the rows give the key to numbered columns.
    const bool numbered = scores.classes.size() > fewClasses;
    for (int truth = 0; truth < std::ssize(scores.classes); ++truth) {
        const QString name = toQt(scores.classes[truth]);
        const QString number = QString::number(truth + 1);
        results.columns.push_back({numbered ? number : name,
                                   Tr::tr("Variables that the rounding labelled %1.").arg(name)});
        double total = 0;
        for (int given = 0; given < std::ssize(scores.classes); ++given) {
            total += scores.confused(truth, given);
        }
        std::vector<Cell>& row =
            results.rows.emplace_back(1, Cell{numbered ? number + "  " + name : name});
        for (int given = 0; given < std::ssize(scores.classes); ++given) {
            const double count = scores.confused(truth, given);
            row.push_back(numberCell(count));
            if (count > 0) {
                row.back().shade = 0.06 + 0.8 * count / total;
                row.back().toolTip =
                    Tr::tr("Truly %1, given %2").arg(name, toQt(scores.classes[given]));
            }
        }
    }
    return results;
}

Plot causesPlot(const ErrorSplit& errors, Split split) {
    Plot plot{.title = withSplit(Tr::tr("What causes the errors"), split),
              .x = {.categories = {Tr::tr("Model"), Tr::tr("Relaxation"), Tr::tr("Rounding")}},
              .y = {.title = Tr::tr("Wrong labels"), .whole = true}};
    Series bars{.kind = Series::Kind::Bars};
    for (const std::int64_t count : {errors.model, errors.relaxation, errors.rounding}) {
        bars.add(static_cast<double>(bars.x.size()), static_cast<double>(count));
    }
    if (errors.unproven > 0) {
        plot.x.categories.append(Tr::tr("Unproven"));
        bars.add(3, static_cast<double>(errors.unproven));
    }
    plot.series = {bars};
    return plot;
}

QString causesInWords(const ErrorSplit& errors, const QString& pass) {
    const std::int64_t wrong = errors.model + errors.relaxation + errors.rounding + errors.unproven;
    if (errors.variables == 0) {
        return Tr::tr("These examples have no labels, so there are no errors to count.");
    }
    if (wrong == 0) {
        return Tr::tr("All %Ln label(s) are right.", "", errors.variables);
    }
    QString words =
        Tr::tr("Over all these examples at pass %6, %1 of %Ln label(s) are wrong: a pooled error "
               "of %2. The model causes %3: the exact answer is wrong there too. The relaxation "
               "causes %4, and the rounding of ties %5.",
               "", errors.variables)
            .arg(formatFigure(wrong), formatPercent(static_cast<double>(wrong) / errors.variables),
                 formatFigure(errors.model), formatFigure(errors.relaxation),
                 formatFigure(errors.rounding), pass);
    if (errors.unproven > 0) {
        words +=
            Tr::tr(" For %1, no exact answer was affordable.").arg(formatFigure(errors.unproven));
    }
    return words;
}

} // namespace

ErrorsPanel::ErrorsPanel(RunFocus& focus, Workspace& workspace)
    : RunPanel(focus), workspace_(workspace) {
    verdict_->setObjectName("errorCauses");
    labels_->setObjectName("troubledLabels");
    labels_->sortByColumn(1, Qt::DescendingOrder);
    confusion_->setObjectName("confusion");
    causes_->setToolTip(plainToolTip(Tr::tr(
        "Model: the exact answer is wrong too. Relaxation: the exact answer is right, but the "
        "marginals prefer another state. Rounding: it broke a tie the wrong way.")));
    for (ResultTable* table : {labels_, confusion_}) {
        table->setSelectionBehavior(QAbstractItemView::SelectItems);
        table->setSelectionMode(QAbstractItemView::SingleSelection);
    }
    left_ = down({headingLabel(Tr::tr("Examples in which a label is")), {labels_, 1}});
    right_ = down({across({headingLabel(Tr::tr("Confusion")),
                           {hintLabel(Tr::tr("Click any count for its examples.")), 1}}),
                   {confusion_, 1},
                   {causes_, 1}});
    setLayout(down({verdict_, {across({{left_, 3}, {right_, 8}}), 1}}));

    for (const auto signal : {&QAbstractItemView::clicked, &QAbstractItemView::activated}) {
        connect(labels_, signal, this, [this](const QModelIndex& cell) {
            showTroubled(labels_->chosenRow().value_or(0), cell.column());
        });
        connect(confusion_, signal, this, [this](const QModelIndex& cell) {
            showConfused(confusion_->chosenRow().value_or(0), cell.column());
        });
    }
}

void ErrorsPanel::showTroubled(int label, int column) {
    const QString name = toQt(shown_->scores.labels[label].name);
    const bool fractional = column == fractionalColumn;
    showExamples(
        {(fractional ? Tr::tr("where %1 is fractional") : Tr::tr("where %1 is wrong")).arg(name),
         [label, fractional](const Evaluation& evaluation) {
             const LabelTrouble& trouble = evaluation.trouble[label];
             return fractional ? trouble.fractional : trouble.wrong;
         }},
        fractional ? Ranking::Distance : Ranking::Error);
}

void ErrorsPanel::showConfused(int row, int column) {
    const LabelScores& scores = shown_->scores;
    const std::pair cell = scores.classes.size() > widestConfusion
                               ? std::next(scores.confusion.begin(), row)->first
                               : std::pair(row, column - 1);
    if (cell.second < 0) {
        return;
    }
    showExamples({Tr::tr("where the truth is %1 and the answer %2")
                      .arg(toQt(scores.classes[cell.first]), toQt(scores.classes[cell.second])),
                  [cell](const Evaluation& evaluation) {
                      const auto found = evaluation.confused.find(cell);
                      return found != evaluation.confused.end() ? found->second
                                                                : std::vector<int>();
                  }},
                 Ranking::Error);
}

void ErrorsPanel::showExamples(ExampleFilter filter, Ranking ranking) {
    if (!filter.examples(*shown_).empty()) {
        focus().lookAt(std::move(filter), ranking);
        workspace_.showRun(focus().run().id, RunTab::Examples);
    }
}

void ErrorsPanel::refresh() {
    const std::shared_ptr<const Evaluation> evaluation = focus().evaluation();
    const bool current = focus().evaluationIsCurrent();
    verdict_->say(current
                      ? causesInWords(evaluation->errors,
                                      formatFigure(timeOf(*focus().weighted(), TimeAxis::Passes)))
                      : focus().waitingHint());
    for (QWidget* view : std::initializer_list<QWidget*>{labels_, confusion_, causes_}) {
        view->setEnabled(current);
    }
    if (evaluation && evaluation == shown_) {
        return;
    }
    shown_ = evaluation;
    const Evaluation none;
    const Evaluation& counted = evaluation ? *evaluation : none;
    labels_->setResults(troubleResults(counted));
    labels_->setMinimumWidth(std::min(labels_->horizontalHeader()->length() + 20, 400));
    const bool listed = counted.scores.classes.size() > widestConfusion;
    confusion_->setResults(listed ? confusionList(counted.scores)
                                  : confusionMatrix(counted.scores));
    // A matrix's rows must stay in the order of its columns.
    confusion_->setSortingEnabled(listed);
    confusion_->sortByColumn(listed ? 2 : -1, listed ? Qt::DescendingOrder : Qt::AscendingOrder);
    // Where the relaxation is tight, the model is the only cause.
    causes_->setVisible(!tightByStructure(focus().record()));
    (counted.scores.classes.size() > fewClasses ? left_ : right_)->addWidget(causes_, 1);
    causes_->setPlot(evaluation ? causesPlot(evaluation->errors, focus().split())
                                : Plot{Tr::tr("What causes the errors")});
}

} // namespace tightrope::ui
