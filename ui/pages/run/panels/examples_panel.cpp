#include "ui/pages/run/panels/examples_panel.h"

#include "ui/pages/common/figure_names.h"
#include "ui/pages/run/panels/example_list.h"
#include "ui/support/layouts.h"
#include "ui/support/numbers.h"
#include "ui/views/drawings/image_drawings.h"
#include "ui/views/drawings/sentence_drawing.h"

#include <tightrope/experiment/guarantees/advice.h>
#include <tightrope/model/layout/layout.h>
#include <tightrope/model/marginals.h>

#include <map>
#include <numeric>

namespace tightrope::ui {

struct ExamplesPanel::Solved {
    ExampleModel model;
    Marginals marginals;
    std::shared_ptr<const GraphScene> scene;
    Picture::Drawing images; ///< Empty unless the example is an image or a sequence.

    QString mistakes;
    double pass = 0;
};

namespace {

/// The variables whose rounding differs from the truth, if both are known.
std::optional<std::vector<int>> wrongVariables(const ExampleModel& model,
                                               const Assignment& rounded) {
    if (model.truth.empty() || rounded.empty()) {
        return std::nullopt;
    }
    std::vector<int> wrong;
    for (int variable = 0; variable < model.graph.variableCount(); ++variable) {
        if (rounded[variable] != model.truth[variable]) {
            wrong.push_back(variable);
        }
    }
    return wrong;
}

QString mistakesInWords(const ExampleModel& model, const std::vector<int>& wrong) {
    if (wrong.empty()) {
        return Tr::tr("After rounding, every label is right.");
    }
    QString words =
        Tr::tr("After rounding, %1 of %Ln label(s) are wrong.", "", model.graph.variableCount())
            .arg(wrong.size());
    if (model.isSequence || model.gridWidth > 0) {
        return words; // Their pictures show the truth.
    }
    words += Tr::tr(" Each is marked ✗.");
    if (model.graph.maxStates() <= 2) {
        return words; // The truth is the other state.
    }
    const std::size_t named = std::min<std::size_t>(wrong.size(), 16);
    std::map<std::string, QStringList> byTrueState;
    for (const int variable : std::span(wrong).first(named)) {
        byTrueState[model.graph.stateName(variable, model.truth[variable])]
            << toQt(model.graph.variableName(variable));
    }
    for (const auto& [state, names] : byTrueState) {
        words += Tr::tr(" Truly %1: %2.").arg(toQt(state), names.join(", "));
    }
    return named < wrong.size() ? words + Tr::tr(" And %1 more.").arg(wrong.size() - named) : words;
}

FactorGraph withCrosses(FactorGraph graph, const std::vector<int>& variables) {
    for (const int variable : variables) {
        graph.setVariableName(variable, "✗ " + graph.variableName(variable));
    }
    return graph;
}

/// It leaves room for a cross on every variable, so that it serves every checkpoint.
std::shared_ptr<const Layout> layoutForCrosses(const FactorGraph& graph,
                                               const RunControl& control) {
    std::vector<int> all(graph.variableCount());
    std::iota(all.begin(), all.end(), 0);
    return std::make_shared<const Layout>(automaticLayout(withCrosses(graph, all), control));
}

Plot distancesPlot(const Evaluation& evaluation, Split split) {
    std::vector<double> distances;
    bool proven = true;
    for (const ExampleFigures& example : evaluation.examples) {
        distances.push_back(example.againstExact ? example.againstExact->l1
                                                 : example.distanceUpper);
        proven &= example.againstExact || example.distanceLower == example.distanceUpper;
    }
    const double most = distances.empty() ? 0 : std::ranges::max(distances);
    return {.title = withSplit(Tr::tr("How loose the examples are"), split),
            .x = {.title = proven ? Tr::tr("Integrality distance")
                                  : Tr::tr("Integrality distance, or the most it can be")},
            .y = {.title = Tr::tr("Examples"), .logarithmic = true, .whole = true},
            .series = {histogram({}, distances, 0, most <= 0.5 ? 0.5 : 1, 20)}};
}

} // namespace

ExamplesPanel::ExamplesPanel(RunFocus& focus, Workspace& workspace)
    : RunPanel(focus), list_(new ExampleList(focus, workspace)) {
    canvas_->setAccessibleName(Tr::tr("The example's marginals"));
    views_->addWidget(images_);
    views_->addWidget(canvas_);
    QBoxLayout* left = down({{list_, 3}, {distances_, 2}});
    QBoxLayout* right = down({{views_, 1}, caption_});
    caption_->setObjectName("mistakes");
    setLayout(across({{left, 6}, {right, 5}}));
    connect(list_, &ExampleList::choiceChanged, this, &ExamplesPanel::solveChosen);
}

void ExamplesPanel::refresh() {
    const std::shared_ptr<const Evaluation> evaluation = focus().evaluation();
    if (!evaluation || evaluation != counted_) {
        distances_->setPlot(evaluation ? distancesPlot(*evaluation, focus().split())
                                       : Plot{Tr::tr("How loose the examples are")});
    }
    counted_ = evaluation;
    distances_->setVisible(!tightByStructure(focus().record()));
    distances_->setEnabled(focus().evaluationIsCurrent());
    solveChosen();
}

void ExamplesPanel::solveChosen() {
    const auto inspector = focus().inspector();
    if (!counted_ || !list_->chosen() || *list_->chosen() >= std::ssize(counted_->examples) ||
        !inspector || focus().weighted() == nullptr) {
        jobs_.cancel();
        weights_.reset();
        images_->setHint(Tr::tr("Marginals"),
                         focus().evaluationIsCurrent() ? QString() : focus().waitingHint());
        views_->setCurrentWidget(images_);
        caption_->clear();
        return;
    }
    const std::pair example(focus().split(), *list_->chosen());
    if (example == example_ && weights_ == focus().weighted()->weights) {
        return;
    }
    if (std::exchange(example_, example) != example) {
        layout_.reset();
    }
    weights_ = focus().weighted()->weights;
    jobs_.start(
        {},
        [inspector, example, checkpoint = *focus().weighted(), layout = layout_,
         coloured = hasColourImages(focus().dataset().synthetic)](const JobContext& job) {
            const auto [split, index] = example;
            Solved solved{inspector->model(checkpoint, split, index),
                          inspector->marginals(checkpoint, split, index, job.control)};
            solved.pass = timeOf(checkpoint, TimeAxis::Passes);
            const Assignment rounded = inspector->rounding(split, index, solved.marginals);
            const auto wrong = wrongVariables(solved.model, rounded);
            solved.mistakes = wrong ? mistakesInWords(solved.model, *wrong) : QString();
            if (solved.model.gridWidth > 0) {
                solved.images = solvedImageDrawing(inspector->example(split, index), coloured,
                                                   solved.model, solved.marginals);
            } else if (solved.model.isSequence) {
                solved.images = sentenceDrawing(
                    taggedWords(solved.model.graph, solved.model.truth, solved.marginals, rounded));
            } else {
                const FactorGraph& graph = solved.model.graph;
                solved.scene = std::make_shared<const GraphScene>(
                    std::make_shared<const FactorGraph>(
                        withCrosses(graph, wrong.value_or(std::vector<int>()))),
                    layout ? layout : layoutForCrosses(graph, job.control));
            }
            return solved;
        },
        [this](const Solved& solved) { showSolved(solved); });
}

void ExamplesPanel::showSolved(const Solved& solved) {
    const QString title =
        Tr::tr("%1 at pass %2").arg(toQt(solved.model.name), formatFigure(solved.pass));
    caption_->setText(solved.mistakes);
    if (solved.images) {
        images_->setDrawing(title, solved.images);
        views_->setCurrentWidget(images_);
        return;
    }
    views_->setCurrentWidget(canvas_);
    if (std::exchange(layout_, solved.scene->layout()) != solved.scene->layout()) {
        canvas_->fit();
    }
    canvas_->setScene(solved.scene);
    canvas_->setMarginals(solved.marginals, title);
}

} // namespace tightrope::ui
