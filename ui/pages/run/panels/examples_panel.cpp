#include "ui/pages/run/panels/examples_panel.h"

#include "ui/pages/run/panels/example_list.h"
#include "ui/support/layouts.h"
#include "ui/support/numbers.h"
#include "ui/views/drawings/image_drawings.h"
#include "ui/views/drawings/sentence_drawing.h"

#include <tightrope/model/layout/layout.h>

namespace tightrope::ui {

struct ExamplesPanel::Solved {
    ExampleModel model;
    Marginals marginals;
    std::shared_ptr<const GraphScene> scene;
    Picture::Drawing images; ///< Empty unless the example is an image or a sequence.
    double pass = 0;
};

namespace {

Plot distancesPlot(const Evaluation& evaluation) {
    std::vector<double> distances;
    bool proven = true;
    for (const ExampleFigures& example : evaluation.examples) {
        distances.push_back(example.againstExact ? example.againstExact->l1
                                                 : example.distanceUpper);
        proven &= example.againstExact || example.distanceLower == example.distanceUpper;
    }
    const double most = distances.empty() ? 0 : std::ranges::max(distances);
    return {.title = proven ? Tr::tr("Integrality distances")
                            : Tr::tr("Integrality distances (U where unproven)"),
            .x = {.title = Tr::tr("Distance")},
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
    setLayout(across({{left, 1}, {right, 1}}));
    connect(list_, &ExampleList::choiceChanged, this, &ExamplesPanel::solveChosen);
}

void ExamplesPanel::refresh() {
    const std::shared_ptr<const Evaluation> evaluation = focus().evaluation();
    if (!evaluation || evaluation != counted_) {
        distances_->setPlot(evaluation ? distancesPlot(*evaluation)
                                       : Plot{Tr::tr("Integrality distances")});
    }
    counted_ = evaluation;
    distances_->setEnabled(focus().evaluationIsCurrent());
    solveChosen();
}

void ExamplesPanel::solveChosen() {
    const auto inspector = focus().inspector();
    if (!counted_ || !list_->chosen() || !inspector || focus().weighted() == nullptr) {
        jobs_.cancel();
        weights_.reset();
        images_->setHint(Tr::tr("Marginals"), focus().waitingHint());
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
            if (solved.model.gridWidth > 0) {
                solved.images = solvedImageDrawing(inspector->example(split, index), coloured,
                                                   solved.model, solved.marginals);
            } else if (solved.model.isSequence) {
                solved.images = sentenceDrawing(
                    taggedWords(solved.model.graph, solved.model.truth, solved.marginals));
            } else {
                const auto graph =
                    std::make_shared<const FactorGraph>(std::move(solved.model.graph));
                solved.scene = std::make_shared<const GraphScene>(
                    graph,
                    layout ? layout
                           : std::make_shared<const Layout>(automaticLayout(*graph, job.control)));
            }
            return solved;
        },
        [this](const Solved& solved) { showSolved(solved); });
}

void ExamplesPanel::showSolved(const Solved& solved) {
    const QString title =
        Tr::tr("%1 at pass %2").arg(toQt(solved.model.name), formatFigure(solved.pass));
    caption_->setText(
        Tr::tr("Drag the slider or press Replay to watch this example through training."));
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
