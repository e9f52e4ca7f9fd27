#include "ui/pages/gallery/gallery_entries.h"
#include "ui/support/labels.h"
#include "ui/support/theme.h"
#include "ui/views/drawings/output_drawings.h"

#include <QPainter>

namespace tightrope::ui {
namespace {

/// A thumbnail of curves that each settle from one height to another, under a region that is
/// shaded from `shadedFrom` up. Heights are shares of the picture.
std::function<void(QPainter&, const QRectF&)>
sketchOfCurves(std::vector<std::pair<double, double>> curves, double shadedFrom = 1) {
    return [curves = std::move(curves), shadedFrom](QPainter& painter, const QRectF& whole) {
        const QRectF box = whole.adjusted(6, 6, -6, -6);
        painter.fillRect(box.adjusted(0, 0, 0, -shadedFrom * box.height()),
                         withAlpha(theme().text, 0.08));
        painter.setPen(theme().grid);
        painter.drawPolyline(QPolygonF({box.topLeft(), box.bottomLeft(), box.bottomRight()}));
        for (int index = 0; index < std::ssize(curves); ++index) {
            const auto [from, to] = curves[index];
            QPolygonF line;
            for (int step = 0; step <= 30; ++step) {
                const double height = to + (from - to) * std::exp(-step * step / 110.0);
                line << box.bottomLeft() + QPointF(step * box.width() / 30, -height * box.height());
            }
            painter.setPen(theme().seriesPen(index, -1));
            painter.drawPolyline(line);
        }
    };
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

void paintTreeThumbnail(QPainter& painter, const QRectF& box) {
    const std::vector<Element> truth{{0, 2}, {0, 4}, {2, 3}, {4, 5}, {2, 1}};
    const std::vector<Element> decoded{{0, 2}, {0, 4}, {2, 3}, {4, 5}, {5, 1}};
    outputDrawing({.names = QStringList(6, QString())}, markedElements(decoded, truth),
                  {})(painter, box.adjusted(0, 0, 0, 6), theme());
}

void paintTableThumbnail(QPainter& painter, const QRectF& box) {
    painter.setPen(theme().text);
    const std::array<QString, 3> columns{"\ntrees\nDAGs\nsets", Tr::tr("All\n61%\n45%\n45%"),
                                         Tr::tr("Random\n56%\n39%\n30%")};
    for (std::size_t index = 0; index < columns.size(); ++index) {
        const double width = box.width() / columns.size();
        painter.drawText(QRectF(box.left() + index * width, box.top(), width, box.height()),
                         Qt::AlignCenter, columns[index]);
    }
}

} // namespace

ItemId generatedDataset(Workspace& workspace, const std::string& synthetic) {
    const std::vector<ProjectDataset>& datasets = workspace.document().project().datasets;
    const auto found = std::ranges::find(datasets, synthetic, &ProjectDataset::synthetic);
    if (found != datasets.end()) {
        return found->id;
    }
    return workspace.document().add(Tr::tr("Add %1").arg(toQt(synthetic)),
                                    ProjectDataset{.name = synthetic, .synthetic = synthetic});
}

void startExample(Workspace& workspace, const std::string& synthetic,
                  const std::vector<std::pair<std::string, RunSpec>>& runs, RunTab tab) {
    Trainings& trainings = workspace.trainings();
    const ItemId dataset = generatedDataset(workspace, synthetic);
    ItemId first = 0;
    for (const auto& [name, spec] : runs) {
        const ItemId run = trainings.addRun(dataset, spec, name);
        first == 0 ? trainings.start(first = run) : trainings.startInTurn(run);
    }
    workspace.showRun(first, tab);
}

std::vector<GalleryEntry> trainingEntries() {
    const auto training = [](const std::string& synthetic, RunTab tab,
                             const std::vector<std::pair<std::string, RunSpec>>& runs) {
        return [=](Workspace& workspace) { startExample(workspace, synthetic, runs, tab); };
    };
    return {
        {Tr::tr("Training"), Tr::tr("Planted clique"),
         Tr::tr("Watch a bound fall from vacuous to a real guarantee as training tightens the LP."),
         sketchOfCurves({{0.95, 0.42}, {0.35, 0.03}}, 0.65),
         training("planted-clique", RunTab::Curves,
                  {{"planted clique", {.trainer = "subgradient", .start = "1,1,1"}}})},
        {Tr::tr("Training"), Tr::tr("Image segmentation"),
         Tr::tr("Noisy pictures. Press Replay to see the labels settle."), paintSegmentation,
         training("segmentation", RunTab::Examples, {{"segmentation", {}}})},
        {Tr::tr("Training"), Tr::tr("Tight is not right"),
         Tr::tr("Shuffled labels train a tight relaxation too. Only the error tells them apart."),
         sketchOfCurves({{0.8, 0.2}, {0.8, 0.75}}),
         training("multi-label", RunTab::Compare,
                  {{"real labels", {}}, {"shuffled labels", {.shuffleLabels = true}}})},
        {Tr::tr("Random outputs"), Tr::tr("Climbing trees"),
         Tr::tr("Train on a few random trees instead of all 7,776, and see them climb."),
         paintTreeThumbnail,
         training("trees", RunTab::Proposals,
                  {{"trees, max-random", {.trainer = "max-random"}},
                   {"trees, max-all", {.trainer = "max-all"}}})},
        {Tr::tr("Random outputs"), Tr::tr("The slides' table"),
         Tr::tr("Reproduce Honorio and Jaakkola's published figures, live."), paintTableThumbnail,
         [](Workspace& workspace) { workspace.showTool(Tool::SlidesTable); }},
        {Tr::tr("Random outputs"), Tr::tr("Three ways to train"),
         Tr::tr("Relaxed, exact and max-random training on one dataset."),
         sketchOfCurves({{0.9, 0.15}, {0.7, 0.25}, {0.8, 0.42}}),
         training("multi-label", RunTab::Compare,
                  {{"relaxed", {}},
                   {"exact", {.inference = "exact"}},
                   {"max-random", {.trainer = "max-random"}}})}};
}

} // namespace tightrope::ui
