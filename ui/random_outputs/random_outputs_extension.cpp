#include "ui/random_outputs/output_drawings.h"
#include "ui/random_outputs/slides_page.h"
#include "ui/shell/extensions.h"
#include "ui/training/gallery_runs.h"
#include "ui/training/run_page.h"

#include <QGuiApplication>
#include <QPainter>

namespace tightrope::ui {

namespace {

constexpr const char* slidesTitle = "Random Outputs: the Slides' Table";

void paintTreeThumbnail(QPainter& painter, const QRectF& box) {
    const std::vector<Element> truth{{0, 2}, {0, 4}, {2, 3}, {4, 5}, {2, 1}};
    const std::vector<Element> decoded{{0, 2}, {0, 4}, {2, 3}, {4, 5}, {5, 1}};
    outputDrawing({.names = QStringList(6, QString())}, markedElements(decoded, truth),
                  {})(painter, box.adjusted(0, 0, 0, 6), QGuiApplication::palette());
}

void paintTableThumbnail(QPainter& painter, const QRectF& box) {
    painter.setPen(QGuiApplication::palette().color(QPalette::Text));
    const std::array<QString, 3> columns{"\ntrees\nDAGs\nsets", "All\n61%\n45%\n45%",
                                         "Random\n56%\n39%\n30%"};
    for (std::size_t index = 0; index < columns.size(); ++index) {
        const double width = box.width() / columns.size();
        painter.drawText(QRectF(box.left() + index * width, box.top(), width, box.height()),
                         Qt::AlignCenter, columns[index]);
    }
}

void openRandomTrees(Workspace& workspace) {
    startExample(workspace, "trees",
                 {{"trees, max-random", {.trainer = "max-random"}},
                  {"trees, max-all", {.trainer = "max-all"}}})
        ->showTab("Proposals");
}

void openBothPapers(Workspace& workspace) {
    startExample(workspace, "multi-label",
                 {{"relaxed", {}},
                  {"exact", {.inference = "exact"}},
                  {"max-random", {.trainer = "max-random"}}})
        ->showTab("Compare");
}

const bool randomOutputsRegistered = registerExtension(40, [](Extensions& extensions) {
    extensions.tools.push_back({slidesTitle, [](Workspace&) { return new SlidesPage; }});
    extensions.gallery.push_back(
        {"Random outputs", "Climbing trees",
         "Train on a few random trees instead of all 7,776, and see them climb.",
         paintTreeThumbnail, openRandomTrees});
    extensions.gallery.push_back({"Random outputs", "The slides' table",
                                  "Reproduce Honorio and Jaakkola's published figures, live.",
                                  paintTableThumbnail,
                                  [](Workspace& workspace) { workspace.showTool(slidesTitle); }});
    extensions.gallery.push_back({"Random outputs", "Three ways to train",
                                  "Relaxed, exact and max-random training on one dataset.",
                                  sketchOfCurves({{0.9, 0.15}, {0.7, 0.25}, {0.8, 0.42}}),
                                  openBothPapers});
});

} // namespace

} // namespace tightrope::ui
