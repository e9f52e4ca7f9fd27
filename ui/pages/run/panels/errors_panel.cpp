#include "ui/pages/run/panels/errors_panel.h"

#include "ui/pages/common/figure_names.h"
#include "ui/support/labels.h"
#include "ui/support/layouts.h"
#include "ui/support/numbers.h"

#include <numeric>

namespace tightrope::ui {

namespace {

Results labelResults(const Evaluation& evaluation) {
    Results results{
        .title = Tr::tr("Scores by label"),
        .columns = {{Tr::tr("Label")},
                    {Tr::tr("Precision"),
                     Tr::tr("Of the times the label was given, the share that were right.")},
                    {Tr::tr("Recall"),
                     Tr::tr("Of the times the label was true, the share that were found.")},
                    {"F1", Tr::tr("The harmonic mean of precision and recall.")},
                    {Tr::tr("Support"), Tr::tr("How often the label is true.")}}};
    for (const LabelScore& label : evaluation.scores.labels) {
        results.rows.push_back({{toQt(label.name)},
                                percentCell(label.precision()),
                                percentCell(label.recall()),
                                percentCell(label.f1()),
                                numberCell(label.support())});
    }
    return results;
}

Results confusionResults(const Evaluation& evaluation) {
    Results results{.title = Tr::tr("Confusion matrix"), .columns = {{Tr::tr("True \\ given")}}};
    // So many names would not fit side by side, so the rows give the key to numbered columns.
    const bool numbered = evaluation.scores.classes.size() > 6;
    for (std::size_t truth = 0; truth < evaluation.scores.classes.size(); ++truth) {
        const QString name = toQt(evaluation.scores.classes[truth]);
        const QString number = QString::number(truth + 1);
        results.columns.push_back({numbered ? number : name,
                                   Tr::tr("Variables that the rounding labelled %1.").arg(name)});
        std::vector<double> counts(evaluation.scores.classes.size());
        for (std::size_t given = 0; given < counts.size(); ++given) {
            counts[given] =
                evaluation.scores.confused(static_cast<int>(truth), static_cast<int>(given));
        }
        const double total = std::accumulate(counts.begin(), counts.end(), 0.0);
        std::vector<Cell>& row =
            results.rows.emplace_back(1, Cell{numbered ? number + "  " + name : name});
        for (const double count : counts) {
            row.push_back(numberCell(count));
            row.back().shade = count > 0 ? 0.06 + 0.8 * count / total : 0;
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

ErrorsPanel::ErrorsPanel(RunFocus& focus) : RunPanel(focus) {
    verdict_->setObjectName("errorCauses");
    labels_->setObjectName("labelScores");
    confusion_->setObjectName("confusion");
    confusion_->setSortingEnabled(false); // Its rows must stay in the order of its columns.
    causes_->setToolTip(plainToolTip(Tr::tr(
        "Model: the exact answer is wrong too. Relaxation: the exact answer is right, but the "
        "marginals prefer another state. Rounding: it broke a tie the wrong way.")));
    QBoxLayout* left = down({headingLabel(Tr::tr("Scores by label")), {labels_, 3}, {causes_, 2}});
    QBoxLayout* right = down({headingLabel(Tr::tr("Confusion matrix")), confusion_});
    setLayout(down({verdict_, {across({{left, 3}, {right, 4}}), 1}}));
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
    labels_->setResults(labelResults(evaluation ? *evaluation : Evaluation()));
    confusion_->setResults(confusionResults(evaluation ? *evaluation : Evaluation()));
    causes_->setPlot(evaluation ? causesPlot(evaluation->errors, focus().split())
                                : Plot{Tr::tr("What causes the errors")});
}

} // namespace tightrope::ui
