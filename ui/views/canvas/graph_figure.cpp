#include "ui/views/canvas/graph_figure.h"

#include "ui/views/canvas/graph_painter.h"
#include "ui/views/canvas/legend.h"

#include <tightrope/io/text/csv_writer.h>

#include <QPainter>

#include <algorithm>
#include <ranges>

namespace tightrope::ui {
namespace {

// In pixels.
constexpr double figureMargin = 10;
constexpr double figureLettering = 12;
constexpr double figureHeading = 26;
constexpr int mostLegendLines = 6;

struct GraphFigure {
    std::shared_ptr<const GraphScene> scene;
    Shading shading;
    Spotlight spotlight;
    Selection none;
    Viewport viewport;
    GraphPicture::Detail detail = GraphPicture::Detail::Cards;

    GraphPicture picture() const { return {*scene, shading, none, spotlight, viewport, detail}; }
    Legend legend(const GraphPicture& picture) const {
        return {picture, printTheme(), viewport.size.width() - 2 * figureMargin, mostLegendLines};
    }
};

QString marginalsCsv(const GraphPicture& picture) {
    const FactorGraph& graph = picture.scene.graph();
    CsvWriter csv;
    csv.text("variable")
        .text("state")
        .text(picture.shading.areProbabilities ? "probability" : "marginal");
    (picture.showsHeat() ? csv.text("distance") : csv).endRow();
    for (int variable = 0; variable < graph.variableCount(); ++variable) {
        const auto weights = picture.distribution(variable);
        for (int state = 0; state < graph.states(variable); ++state) {
            csv.text(graph.variableName(variable)).text(graph.stateName(variable, state));
            csv.number(weights.empty() ? std::nullopt : std::optional(weights[state]));
            (picture.showsHeat() ? csv.number(picture.shading.heat[variable]) : csv).endRow();
        }
    }
    return QString::fromStdString(csv.content());
}

/// The most compact form that loses no name. Only a grid or a huge graph whose variables go by
/// their numbers is drawn without words.
void chooseDetail(GraphFigure& figure) {
    using enum GraphPicture::Detail;
    constexpr int mostNumberedCards = 2000;
    constexpr double heatMapSide = 800;
    const GraphScene& scene = *figure.scene;
    const std::span<const int> lit = figure.spotlight.variables;
    const int count = lit.empty() ? scene.graph().variableCount() : static_cast<int>(lit.size());
    const bool isGrid = !scene.lattice().isEmpty() && count >= 64;
    const auto isFractional = [picture = figure.picture()](int variable) {
        return picture.isFractional(variable);
    };
    figure.viewport.scale = figureLettering / scene.em();
    if (scene.matrix() != nullptr) {
        figure.detail = Matrix;
    } else if (!scene.hasNames() && (count > mostNumberedCards || (isGrid && count >= 400))) {
        const QSizeF extent = scene.extent(lit).size();
        figure.detail = HeatMap;
        figure.viewport.scale = heatMapSide / std::max(extent.width(), extent.height());
    } else if (!scene.hasNames() && isGrid) {
        figure.detail = Discs;
        figure.viewport.scale = 48;
    } else if (count > 12 && scene.tagEm(true) > scene.em() &&
               std::ranges::none_of(std::views::iota(0, scene.graph().variableCount()),
                                    isFractional)) {
        figure.detail = Tags;
        // A little more than the tags need leaves room for the arrows and the marks.
        figure.viewport.scale = 1.15 * largestTagLettering / scene.tagEm(true);
    }
}

/// Around all that is drawn, in layout units, so that nothing needs to be clipped.
QRectF drawnExtent(const GraphFigure& figure) {
    const GraphPicture picture = figure.picture();
    QRectF extent = figure.scene->extent(figure.spotlight.variables);
    for (int variable = 0; figure.detail == GraphPicture::Detail::Tags &&
                           variable < figure.scene->graph().variableCount();
         ++variable) {
        if (!figure.spotlight.dims(variable)) {
            extent |= rectAround(figure.scene->variableAt(variable),
                                 (picture.variableBox(variable).size() + QSizeF(16, 16)) /
                                     figure.viewport.scale);
        }
    }
    return extent;
}

} // namespace

Exportable graphFigure(const QString& title, std::shared_ptr<const GraphScene> scene,
                       Shading shading, Spotlight spotlight) {
    spotlight.alone = true;
    auto figure = std::make_shared<GraphFigure>(
        GraphFigure{std::move(scene), std::move(shading), std::move(spotlight)});
    chooseDetail(*figure);
    const QRectF extent = drawnExtent(*figure);
    const QString caption = captionOf(figure->picture());
    Viewport& viewport = figure->viewport;
    viewport.centre = extent.center();
    viewport.size = (extent.size() * viewport.scale)
                        .expandedTo({std::max(260.0, figureLettering * textWidth(caption)), 0}) +
                    2 * QSizeF(figureMargin, figureMargin);
    const double height = figureHeading + viewport.size.height() +
                          figure->legend(figure->picture()).height() + figureMargin / 2;
    const QSize size(qCeil(viewport.size.width()), qCeil(height));
    const auto paint = [figure, caption](QPainter& painter) {
        const GraphPicture picture = figure->picture();
        painter.save();
        painter.setFont(canvasFont(figureLettering));
        painter.setPen(printTheme().mutedText);
        painter.drawText(QPointF(figureMargin, figureMargin + figureLettering), caption);
        painter.translate(0, figureHeading);
        paintGraph(painter, picture, printTheme(), Medium::Export);
        figure->legend(picture).paint(painter, {figureMargin, picture.viewport.size.height()});
        painter.restore();
    };
    return {title, size, paint, [figure] { return marginalsCsv(figure->picture()); }};
}

} // namespace tightrope::ui
