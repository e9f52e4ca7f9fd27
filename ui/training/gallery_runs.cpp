#include "ui/training/gallery_runs.h"

#include "ui/charts/series_style.h"
#include "ui/theme/labels.h"
#include "ui/theme/theme.h"
#include "ui/training/run_page.h"
#include "ui/training/trainings.h"

#include <QGuiApplication>
#include <QPainter>

namespace tightrope::ui {

ItemId generatedDataset(Workspace& workspace, const std::string& synthetic) {
    const std::vector<ProjectDataset>& datasets = workspace.document().project().datasets;
    const auto found = std::ranges::find(datasets, synthetic, &ProjectDataset::synthetic);
    if (found != datasets.end()) {
        return found->id;
    }
    return workspace.document().add("Add " + toQt(synthetic),
                                    ProjectDataset{.name = synthetic, .synthetic = synthetic});
}

RunPage* startExample(Workspace& workspace, const std::string& synthetic,
                      const std::vector<Baseline>& runs) {
    Trainings& trainings = Trainings::of(workspace.document());
    const ItemId dataset = generatedDataset(workspace, synthetic);
    ItemId first = 0;
    for (const auto& [name, spec] : runs) {
        const ItemId run = trainings.addRun(dataset, spec, name);
        first == 0 ? trainings.start(first = run) : trainings.startInTurn(run);
    }
    auto* page = static_cast<RunPage*>(workspace.showItem(first));
    page->takeFocus();
    return page;
}

std::function<void(QPainter&, const QRectF&)>
sketchOfCurves(std::vector<std::pair<double, double>> curves, double shadedFrom) {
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
            painter.setPen(seriesPen(index, -1, QGuiApplication::palette()));
            painter.drawPolyline(line);
        }
    };
}

} // namespace tightrope::ui
