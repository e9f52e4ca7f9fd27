#include "ui/views/canvas/graph_painter.h"

#include "ui/support/labels.h"
#include "ui/views/canvas/edge_painter.h"
#include "ui/views/canvas/heat_map_painter.h"
#include "ui/views/canvas/matrix_painter.h"
#include "ui/views/canvas/variable_painter.h"

#include <tightrope/model/editing/presets.h>

#include <QPainter>

#include <algorithm>

namespace tightrope::ui {
namespace {

void paintClusters(QPainter& painter, const GraphPicture& picture,
                   std::span<const Cluster> clusters, const QPen& pen, const QBrush& fill) {
    const QRectF visible = picture.viewport.visible(1);
    painter.setRenderHint(QPainter::Antialiasing, clusters.size() < 300);
    painter.setPen(pen);
    painter.setBrush(fill);
    const auto isMissing = [&](int variable) {
        return variable >= picture.scene.graph().variableCount() ||
               picture.spotlight.hides(variable);
    };
    for (const Cluster& cluster : clusters) {
        if (std::ranges::any_of(cluster.variables, isMissing)) {
            continue;
        }
        QPolygonF corners;
        for (const int variable : cluster.variables) {
            corners << picture.scene.variableAt(variable);
        }
        const QRectF box = corners.boundingRect();
        if (!box.adjusted(-1, -1, 1, 1).intersects(visible)) {
            continue;
        }
        if (cluster.kind == Cluster::Kind::Joint) {
            std::ranges::sort(corners, {},
                              [&](QPointF at) { return QLineF(box.center(), at).angle(); });
        }
        for (QPointF& corner : corners) {
            corner = picture.viewport.toScreen(corner);
        }
        painter.drawPolygon(corners);
    }
}

void paintHighlight(QPainter& painter, const GraphPicture& picture, const Theme& colours) {
    const bool coarse = picture.detail == GraphPicture::Detail::HeatMap;
    const double width = std::clamp(0.16 * picture.viewport.scale, 3.0, 14.0);
    paintClusters(painter, picture, picture.shading.highlighted,
                  QPen(withAlpha(colours.series(3), coarse ? 1 : 0.75), width, Qt::SolidLine,
                       Qt::RoundCap, Qt::RoundJoin),
                  withAlpha(colours.series(3), 0.15));
}

/// A factor that favours unequal states is hollow.
void paintMarks(QPainter& painter, Stamper& stamper, const GraphPicture& picture,
                std::span<const Placed> marks, const Theme& colours) {
    painter.setRenderHint(QPainter::Antialiasing, false);
    for (const auto& [factor, exact] : marks) {
        const QRect box(exact.topLeft().toPoint(), exact.size().toSize());
        const int sign =
            picture.scene.isDirected() ? 0 : agreementSign(picture.scene.graph(), factor);
        const auto paint = [&](QPainter& on) {
            on.fillRect(box, colours.mutedText);
            if (sign < 0) {
                on.fillRect(box.adjusted(1, 1, -1, -1), colours.background);
            }
        };
        painter.setOpacity(picture.dimsFactor(factor) ? dimmedOpacity : 1);
        if (sign == 0 || box.width() < 11) {
            paint(painter);
            continue;
        }
        stamper.place(qHashMulti(0, sign, box.width()), box, [&](QPainter& on) {
            paint(on);
            on.setPen(sign < 0 ? colours.text : colours.background);
            TextBlock(sign < 0 ? "≠" : "=").draw(on, box, 0.88 * box.width());
        });
    }
    painter.setOpacity(1);
    painter.setPen(QPen(colours.accent, 2));
    painter.setBrush(Qt::NoBrush);
    for (const auto& [factor, box] : marks) {
        if (std::ranges::binary_search(picture.selection.factors, factor)) {
            painter.drawRect(box.adjusted(-3, -3, 3, 3));
        }
    }
}

void paintLabels(QPainter& painter, const GraphPicture& picture, std::span<const Placed> labels,
                 const Theme& colours) {
    for (const auto& [variable, box] : labels) {
        painter.fillRect(box, withAlpha(colours.background, 0.8));
        painter.setPen(picture.standsOut(variable) ? colours.text : colours.mutedText);
        TextBlock(toQt(picture.scene.graph().variableName(variable)))
            .draw(painter, box, picture.lettering());
    }
}

void paintSelection(QPainter& painter, const GraphPicture& picture, const Theme& colours) {
    using enum GraphPicture::Detail;
    const bool square = picture.detail == HeatMap || picture.detail == Matrix;
    const QRectF visible = picture.viewport.visible(2);
    const double gap = picture.detail == Matrix ? 0 : square ? 1 : 1.5 + 0.15 * picture.lettering();
    painter.setRenderHint(QPainter::Antialiasing, !square);
    painter.setPen(QPen(colours.accent, picture.detail == HeatMap ? 1 : 2));
    painter.setBrush(Qt::NoBrush);
    for (const int variable : picture.selection.variables) {
        if (!visible.contains(picture.scene.variableAt(variable)) ||
            picture.spotlight.hides(variable)) {
            continue;
        }
        const QRectF box = picture.variableBox(variable);
        const double corner = square ? 0 : cornerRadius(picture, box) + gap;
        painter.drawRoundedRect(box.adjusted(-gap, -gap, gap, gap), corner, corner);
    }
}

} // namespace

void paintGraph(QPainter& painter, const GraphPicture& picture, const Theme& colours, Medium medium,
                QImage* heatMap) {
    const Arrangement arrangement = arrange(picture);
    const Inks inks(picture, colours);
    painter.save();
    if (picture.detail == GraphPicture::Detail::Matrix) {
        paintMatrix(painter, picture, arrangement.nodes, inks);
    } else if (picture.detail == GraphPicture::Detail::HeatMap) {
        QImage unkept;
        paintEdges(painter, picture, arrangement, colours, medium);
        paintHeatMap(painter, picture, inks, medium, heatMap != nullptr ? *heatMap : unkept);
        paintHighlight(painter, picture, colours);
    } else {
        paintClusters(painter, picture, picture.shading.tightened, Qt::NoPen,
                      withAlpha(colours.good, 0.13));
        paintHighlight(painter, picture, colours);
        paintEdges(painter, picture, arrangement, colours, medium);
        // A few variables are better drawn afresh, between the pixels.
        const bool stamped = medium == Medium::Screen && arrangement.nodes.size() > 40;
        Stamper stamper(painter, stamped
                                     ? std::optional(qHashMulti(0, static_cast<int>(picture.detail),
                                                                picture.lettering(), colours.dark,
                                                                picture.shading.stale))
                                     : std::nullopt);
        paintMarks(painter, stamper, picture, arrangement.marks, colours);
        VariablePainter(painter, stamper, picture, inks).paint(arrangement.nodes);
    }
    paintLabels(painter, picture, arrangement.labels, colours);
    paintSelection(painter, picture, colours);
    painter.restore();
}

} // namespace tightrope::ui
