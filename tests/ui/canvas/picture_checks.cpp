#include "tests/ui/canvas/picture_checks.h"

#include "ui/support/labels.h"
#include "ui/views/canvas/arrangement.h"
#include "ui/views/canvas/graph_figure.h"
#include "ui/views/canvas/graph_painter.h"

#include <tightrope/core/random.h>
#include <tightrope/model/editing/rules.h>

#include <QPaintEngine>
#include <QPainter>

#include <algorithm>

namespace tightrope::test {
namespace {

using Detail = ui::GraphPicture::Detail;

class TextRecorder : public QPaintDevice {
public:
    QPaintEngine* paintEngine() const override { return &engine_; }
    std::vector<DrawnText> texts() const { return engine_.texts; }

private:
    struct Engine : QPaintEngine {
        Engine() : QPaintEngine(AllFeatures) {}
        bool begin(QPaintDevice* /*device*/) override { return true; }
        bool end() override { return true; }
        Type type() const override { return User; }
        void updateState(const QPaintEngineState& /*state*/) override {}
        void drawPixmap(const QRectF&, const QPixmap&, const QRectF&) override {}
        void drawPath(const QPainterPath& /*path*/) override {}
        void drawPolygon(const QPointF*, int, PolygonDrawMode) override {}
        void drawPolygon(const QPoint*, int, PolygonDrawMode) override {}
        void drawTextItem(const QPointF& at, const QTextItem& item) override {
            const double height = 0.72 * item.font().pixelSize();
            texts.push_back({item.text(), painter()->transform().mapRect(QRectF(
                                              at.x(), at.y() - height, item.width(), height))});
        }

        std::vector<DrawnText> texts;
    };

    int metric(PaintDeviceMetric metric) const override {
        return metric == PdmDevicePixelRatio         ? 1
               : metric == PdmDevicePixelRatioScaled ? static_cast<int>(devicePixelRatioFScale())
                                                     : ui::exportDotsPerInch;
    }

    mutable Engine engine_;
};

/// A relaxed answer with every third variable spread over all its states, an assignment with
/// marks, and heat.
std::vector<ui::Shading> everyView(const FactorGraph& graph) {
    Random random(3);
    Assignment assignment;
    ui::Shading relaxed;
    std::vector<double> heat;
    for (int variable = 0; variable < graph.variableCount(); ++variable) {
        const int states = graph.states(variable);
        assignment.push_back(static_cast<int>(random.uniform(0, states)));
        heat.push_back(random.uniform(0, 1));
        for (int state = 0; state < states; ++state) {
            relaxed.marginals.push_back(variable % 3 == 0 ? 1.0 / states
                                                          : 1.0 * (state == assignment.back()));
        }
    }
    ui::Shading rounded = ui::Shading::ofAssignment(graph, assignment, {});
    rounded.markDifferences(assignment, Assignment(assignment.size()));
    return {relaxed, rounded, {.marginals = relaxed.marginals, .heat = heat}};
}

QString withoutSpaces(QString text) {
    return text.remove(' ');
}

QString joined(const std::vector<DrawnText>& texts, const QRectF& within) {
    QString all;
    for (const DrawnText& each : texts) {
        all += within.adjusted(-0.5, -0.5, 0.5, 0.5).contains(each.box) ? each.text : QString();
    }
    return withoutSpaces(all);
}

QString flawInPicture(const ui::GraphPicture& picture) {
    const FactorGraph& graph = picture.scene.graph();
    const ui::Arrangement arrangement = ui::arrange(picture);
    std::vector<DrawnText> boxes;
    for (const auto* placed :
         {&arrangement.nodes, &arrangement.marks, &arrangement.labels, &arrangement.factorLabels}) {
        for (const auto& [index, box] : *placed) {
            boxes.push_back({placed == &arrangement.marks ? "a mark" : "a variable", box});
        }
    }
    const std::vector<DrawnText> texts = textDrawnBy([&](QPainter& painter) {
        ui::paintGraph(painter, picture, ui::printTheme(), ui::Medium::Export);
    });
    if (const QString collision = collisionIn(boxes) + collisionIn(texts); !collision.isEmpty()) {
        return collision;
    }
    const bool namesInside =
        picture.detail >= Detail::Names && picture.lettering() >= ui::smallestLettering;
    for (const auto& [variable, box] : namesInside ? arrangement.nodes : arrangement.labels) {
        QStringList names{ui::toQt(graph.variableName(variable))};
        if (picture.detail == Detail::Cards && !picture.showsHeat()) {
            for (const int state : picture.listedStates(variable)) {
                names << ui::toQt(graph.stateName(variable, state));
            }
        }
        const QString inside = joined(texts, box);
        for (const QString& name : names) {
            if (box.intersects({{}, picture.viewport.size}) &&
                !inside.contains(withoutSpaces(name))) {
                return name + " is not whole within its box";
            }
        }
    }
    return {};
}

QString flawInFigure(const std::shared_ptr<const ui::GraphScene>& scene, const ui::Shading& view) {
    const ui::Exportable figure = ui::graphFigure({}, scene, view);
    const std::vector<DrawnText> texts = textDrawnBy(figure.paint);
    const QString inside = joined(texts, QRectF({}, figure.size));
    for (int variable = 0; scene->hasNames() && variable < scene->graph().variableCount();
         ++variable) {
        if (const QString name = ui::toQt(scene->graph().variableName(variable));
            !inside.contains(withoutSpaces(name))) {
            return name + " is missing";
        }
    }
    return collisionIn(texts);
}

} // namespace

std::vector<DrawnText> textDrawnBy(const std::function<void(QPainter&)>& paint) {
    TextRecorder recorder;
    QPainter painter(&recorder);
    paint(painter);
    return recorder.texts();
}

QString collisionIn(const std::vector<DrawnText>& texts) {
    std::vector<DrawnText> sorted = texts;
    std::ranges::sort(sorted, {}, [](const DrawnText& each) { return each.box.left(); });
    for (auto first = sorted.begin(); first != sorted.end(); ++first) {
        const QRectF box = first->box.adjusted(0.05, 0.05, -0.05, -0.05);
        for (auto second = first + 1; second != sorted.end() && second->box.left() < box.right();
             ++second) {
            if (box.intersects(second->box)) {
                return first->text + " overlaps " + second->text;
            }
        }
    }
    return {};
}

QString flawIn(const std::shared_ptr<const ui::GraphScene>& scene) {
    std::vector<DrawnText> rooms;
    rooms.reserve(scene->graph().variableCount());
    for (int variable = 0; variable < scene->graph().variableCount(); ++variable) {
        rooms.push_back({"a room", scene->room(variable)});
    }
    QString flaw = collisionIn(rooms);
    const std::vector<ui::Shading> views = everyView(scene->graph());
    for (const ui::Shading& view : views) {
        for (ui::Viewport viewport = ui::Viewport::fitting(*scene, {850, 400});
             flaw.isEmpty() && viewport.scale * scene->em() < 25; viewport.scale *= 1.5) {
            if (flaw = flawInPicture({*scene, view, {}, {}, viewport}); !flaw.isEmpty()) {
                flaw += QString(" at scale %1").arg(viewport.scale);
            }
        }
    }
    for (std::size_t view = 0; flaw.isEmpty() && view < (scene->hasNames() ? 2U : 1U); ++view) {
        flaw = flawInFigure(scene, views[view]);
    }
    return flaw;
}

std::shared_ptr<const ui::GraphScene> sceneOf(const FactorGraph& graph, const Layout& layout,
                                              std::optional<ui::GraphScene::Form> form) {
    return std::make_shared<const ui::GraphScene>(std::make_shared<const FactorGraph>(graph),
                                                  std::make_shared<const Layout>(layout), form);
}

FactorGraph timetable() {
    FactorGraph graph;
    for (const char* course :
         {"Algebra", "Economics", "Introduction to Probabilistic Graphical Models",
          "Теория вероятностей", "Donaudampfschifffahrtsgesellschaftskapitänsprüfung",
          "advanced_topics_in_convex_optimisation", "Databases", "Chemistry", "Art"}) {
        const int variable = graph.addVariable(3, course);
        graph.setStateNames(
            variable, {"Monday morning", "Monday afternoon", "Tuesday, in the large lecture hall"});
        graph.addFactor({variable}, {0.1 * variable, 0.35, 0});
        for (int other = std::max(0, variable - 3); other < variable; ++other) {
            addRule(graph, std::array{other, variable}, {"Disagree"});
        }
    }
    return graph;
}

} // namespace tightrope::test
