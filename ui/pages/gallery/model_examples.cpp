#include "ui/jobs/job_runner.h"
#include "ui/pages/gallery/gallery_entries.h"
#include "ui/support/labels.h"
#include "ui/views/canvas/graph_painter.h"

#include <tightrope/inference/relaxed/relaxed_solver.h>
#include <tightrope/model/examples.h>

#include <QApplication>
#include <QPainter>

namespace tightrope::ui {
namespace {

struct Thumbnail {
    std::shared_ptr<const GraphScene> scene;
    Shading shading;
};

ProjectModel entryOf(const ModelExample& example) {
    PlacedModel made = example.make();
    return {.name = std::string(example.title),
            .notes = std::string(example.notes),
            .graph = std::make_shared<const FactorGraph>(std::move(made.model.graph)),
            .positions = std::make_shared<const Layout>(std::move(made.layout)),
            .gridWidth = made.model.gridWidth,
            .truth = std::move(made.model.truth)};
}

std::vector<Thumbnail> solveThumbnails(const JobContext& job) {
    std::vector<Thumbnail> solved;
    for (const ModelExample& example : modelExamples()) {
        const ProjectModel model = entryOf(example);
        Thumbnail thumbnail{std::make_shared<const GraphScene>(model.graph, model.positions), {}};
        thumbnail.shading.marginals =
            solveRelaxed(compile(*model.graph), {}, job.control).marginals;
        thumbnail.shading.marginals.resize(thumbnail.scene->variableEntries());
        solved.push_back(std::move(thumbnail));
    }
    return solved;
}

/// Empty until a job has solved the examples; the first call starts it.
const std::vector<Thumbnail>& thumbnails() {
    static std::vector<Thumbnail> solved;
    static JobRunner* job = nullptr;
    if (job == nullptr) {
        job = new JobRunner(QCoreApplication::instance());
        job->start({}, solveThumbnails, [](std::vector<Thumbnail> result) {
            solved = std::move(result);
            for (QWidget* widget : QApplication::allWidgets()) {
                widget->update();
            }
        });
    }
    return solved;
}

void paintThumbnail(QPainter& painter, const QRectF& area, std::size_t index) {
    if (index < thumbnails().size()) {
        const Thumbnail& thumbnail = thumbnails()[index];
        Viewport viewport = Viewport::fitting(*thumbnail.scene, area.size());
        viewport.scale = std::min(viewport.scale, 50.0);
        const auto detail = std::min(GraphPicture::richestDetail(*thumbnail.scene, viewport.scale),
                                     GraphPicture::Detail::Discs);
        painter.translate(area.topLeft());
        paintGraph(painter, {*thumbnail.scene, thumbnail.shading, {}, {}, viewport, detail},
                   theme(), Medium::Screen);
    }
}

} // namespace

std::vector<GalleryEntry> modelEntries() {
    std::vector<GalleryEntry> entries;
    for (std::size_t index = 0; index < modelExamples().size(); ++index) {
        const ModelExample& example = modelExamples()[index];
        entries.push_back(
            {Tr::tr("Models"), toQt(example.title), toQt(example.summary),
             [index](QPainter& painter, const QRectF& area) {
                 paintThumbnail(painter, area, index);
             },
             [&example](Workspace& workspace) { workspace.addModel(entryOf(example)); }});
    }
    return entries;
}

} // namespace tightrope::ui
