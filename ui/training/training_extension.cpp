#include "ui/shell/extensions.h"
#include "ui/theme/theme.h"
#include "ui/training/bound_calculator.h"
#include "ui/training/gallery_runs.h"
#include "ui/training/run_page.h"

#include <QPainter>

namespace tightrope::ui {

namespace {

void openPlantedClique(Workspace& workspace) {
    startExample(workspace, "planted-clique",
                 {{"planted clique", {.trainer = "subgradient", .start = "1,1,1"}}});
}

void openSegmentation(Workspace& workspace) {
    startExample(workspace, "segmentation", {{"segmentation", {}}})->showTab("Examples");
}

void openShuffledControl(Workspace& workspace) {
    startExample(workspace, "multi-label",
                 {{"real labels", {}}, {"shuffled labels", {.shuffleLabels = true}}})
        ->showTab("Compare");
}

void paintSegmentation(QPainter& painter, const QRectF& box) {
    constexpr int columns = 14;
    constexpr int rows = 8;
    const double side = std::min(box.width() / columns, box.height() / rows);
    const QPointF corner = box.center() - side * QPointF(columns, rows) / 2;
    for (int row = 0; row < rows; ++row) {
        for (int column = 0; column < columns; ++column) {
            const bool disc = std::hypot(column - 4, row - 3.5) < 2.8;
            const bool block = column > 8 && column < 13 && row > 2 && row < 7;
            painter.fillRect(
                QRectF(corner + side * QPointF(column, row), QSizeF(side - 1, side - 1)),
                theme().series(disc ? 1 : (block ? 2 : 0)));
        }
    }
}

const bool trainingRegistered = registerExtension(30, [](Extensions& extensions) {
    extensions.pages.emplace_back([](Workspace& workspace, ItemId item) -> Page* {
        const bool isRun = workspace.document().project().run(item) != nullptr;
        return isRun ? new RunPage(workspace, item) : nullptr;
    });
    extensions.tools.push_back(
        {"Bound Calculator", [](Workspace&) { return new BoundCalculator; }});
    extensions.gallery.push_back(
        {"Training", "Planted clique",
         "Watch a bound fall from vacuous to a real guarantee as training tightens the LP.",
         sketchOfCurves({{0.95, 0.42}, {0.35, 0.03}}, 0.65), openPlantedClique});
    extensions.gallery.push_back({"Training", "Image segmentation",
                                  "Noisy pictures. Press Replay to see the labels settle.",
                                  paintSegmentation, openSegmentation});
    extensions.gallery.push_back(
        {"Training", "Tight is not right",
         "Shuffled labels train a tight relaxation too. Only the error tells them apart.",
         sketchOfCurves({{0.8, 0.2}, {0.8, 0.75}}), openShuffledControl});
});

} // namespace

} // namespace tightrope::ui
