#include "ui/pages/run/scores/scores_panel.h"

#include "ui/pages/common/figure_names.h"
#include "ui/pages/run/scores/score_tables.h"
#include "ui/support/numbers.h"

#include <QHeaderView>

namespace tightrope::ui {

ScoresPanel::ScoresPanel(RunFocus& focus, Workspace& workspace)
    : RunPanel(focus), workspace_(workspace) {
    title_->setObjectName("scoresTitle");
    measures_->setObjectName("measures");
    measures_->setSelectionMode(QAbstractItemView::SingleSelection);
    measures_->setSortingEnabled(false);
    labels_->setObjectName("labelScores");
    entities_->setObjectName("entityScores");
    baseline_->setObjectName("trainIndependent");
    baseline_->setToolTip(Tr::tr("Trains the same run without edges, and keeps only its figures."));
    details_->setObjectName("scoreTabs");
    details_->setAccessibleName(Tr::tr("Scores in detail"));
    details_->addTab(labels_, Tr::tr("By label"));
    details_->addTab(entities_, Tr::tr("By entity"));
    setLayout(across({{down({across({{title_, 1}, baseline_}), {measures_, 3}, {curve_, 1}}), 1},
                      {details_, 1}}));

    connect(baseline_, &QPushButton::clicked, this,
            [this] { workspace_.trainings().addBaseline(this->focus().run().id); });
    connect(&workspace.trainings(), &Trainings::changed, this, &ScoresPanel::invalidate);
    connect(measures_, &ResultTable::rowChosen, this, &ScoresPanel::showCurve);
    connect(curve_, &ChartView::clicked, &focus, &RunFocus::chooseCheckpointAt);
}

void ScoresPanel::refresh() {
    const std::shared_ptr<const Evaluation> evaluation = focus().evaluation();
    const bool current = focus().evaluationIsCurrent();
    title_->setText(current ? focus().examplesInWords(std::ssize(evaluation->examples))
                            : focus().waitingHint());
    const bool training = workspace_.trainings().addsBaseline(focus().run().id);
    baseline_->setText(training ? Tr::tr("Training independent labels…")
                                : Tr::tr("Train independent labels"));
    baseline_->setEnabled(!training);
    baseline_->setVisible(lacksIndependentBaseline(focus().record()));
    for (QWidget* view : {measures_, labels_, entities_}) {
        view->setEnabled(current);
    }
    const LabelScores none;
    const LabelScores& scores = evaluation ? evaluation->scores : none;
    showMeasures(scores);
    showCurve();
    if (!evaluation || std::exchange(shown_, evaluation) != evaluation) {
        labels_->setResults(labelResults(scores));
        entities_->setResults(entityResults(scores));
        details_->setTabVisible(details_->indexOf(entities_), !scores.entities.empty());
    }
}

void ScoresPanel::showMeasures(const LabelScores& scores) {
    const RunRecord& record = focus().record();
    Results results{.title = Tr::tr("Measures"),
                    .columns = {{Tr::tr("Measure"), Tr::tr("Choose one to see it over the run.")},
                                {Tr::tr("This run")}}};
    std::vector<Reference> baselines;
    for (const Reference baseline : {Reference::Majority, Reference::Independent}) {
        if (focus().split() == baselineSplit(record) &&
            record.facts.has({baseline, FigureId::Hamming})) {
            baselines.push_back(baseline);
            results.columns.push_back(
                baseline == Reference::Majority
                    ? Column{Tr::tr("Majority label"),
                             Tr::tr("Each label always takes its commonest value in training.")}
                    : Column{Tr::tr("Independent labels"),
                             Tr::tr("The same run without edges, at its end.")});
        }
    }
    measured_.clear();
    for (const auto& [id, value] : scores.figures) {
        measured_.push_back(id);
        const std::string_view name = infoOf(id).name;
        std::vector<Cell>& row = results.rows.emplace_back();
        row = {{figureLabel(name), {}, figureDefinition(name)}, percentCell(value)};
        for (const Reference baseline : baselines) {
            row.push_back(percentCell(figure(record.facts, {baseline, id})));
        }
    }
    measures_->setResults(std::move(results));
    measures_->setMaximumHeight(measures_->verticalHeader()->length() +
                                measures_->horizontalHeader()->sizeHint().height() + 4);
}

void ScoresPanel::showCurve() {
    const std::optional<int> row = measures_->chosenRow();
    const FigureId id = row ? measured_[*row] : headlineF1(focus().record());
    curve_->setPlot(measurePlot(focus().record(), id, focus().time()));
    curve_->setCursorAt(focus().cursor());
}

} // namespace tightrope::ui
