#include "ui/views/canvas/graph_painter.h"

#include "ui/support/labels.h"
#include "ui/views/canvas/edge_painter.h"
#include "ui/views/canvas/heat_map_painter.h"
#include "ui/views/canvas/matrix_painter.h"
#include "ui/views/canvas/variable_painter.h"

#include <tightrope/model/editing/rule_words.h>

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

void paintBrokenMark(QPainter& painter, Stamper& stamper, const QRect& box, const Inks& inks) {
    const QColor fill = inks.mark(Shading::Mark::Forbidden);
    if (box.width() < 7) {
        painter.fillRect(box, fill);
        return;
    }
    stamper.place(qHashMulti(4, box.width()), box, [&](QPainter& on) {
        const double inset = 0.25 * box.width();
        const QRectF cross = QRectF(box).adjusted(inset, inset, -inset, -inset);
        on.save();
        on.fillRect(box, fill);
        on.setRenderHint(QPainter::Antialiasing);
        on.setPen(QPen(inks.theme.background, std::max(1.2, 0.12 * box.width())));
        on.drawLine(cross.topLeft(), cross.bottomRight());
        on.drawLine(cross.bottomLeft(), cross.topRight());
        on.restore();
    });
}

void paintMarks(QPainter& painter, Stamper& stamper, const GraphPicture& picture,
                std::span<const Placed> marks, const Inks& inks) {
    const Theme& colours = inks.theme;
    painter.setRenderHint(QPainter::Antialiasing, false);
    const FactorGraph& graph = picture.scene.graph();
    std::vector<QRect> squares; // Most marks of a large model are plain, and go in two batches.
    std::vector<QRect> hollows;
    for (const auto& [factor, exact] : marks) {
        const QRect box(exact.topLeft().toPoint(), exact.size().toSize());
        if (picture.isBroken(factor)) {
            painter.setOpacity(picture.dimsFactor(factor) ? dimmedOpacity : 1);
            paintBrokenMark(painter, stamper, box, inks);
            continue;
        }
        const FactorMark mark = picture.scene.isDirected() ? FactorMark() : markOf(graph, factor);
        const auto paint = [&](QPainter& on) {
            on.fillRect(box, colours.mutedText);
            if (mark.hollow) {
                on.fillRect(box.adjusted(1, 1, -1, -1), colours.background);
            }
        };
        const double opacity = picture.dimsFactor(factor)    ? dimmedOpacity
                               : graph.isSwitchedOff(factor) ? 0.35
                                                             : 1;
        const bool isPlain = mark.symbol.empty() || box.width() < 11;
        if (isPlain && opacity == 1) {
            squares.push_back(box);
            if (mark.hollow) {
                hollows.push_back(box.adjusted(1, 1, -1, -1));
            }
            continue;
        }
        painter.setOpacity(opacity);
        if (isPlain) {
            paint(painter);
            continue;
        }
        stamper.place(qHashMulti(0, qHashBits(mark.symbol.data(), mark.symbol.size()), mark.hollow,
                                 box.width()),
                      box, [&](QPainter& on) {
                          paint(on);
                          on.setPen(mark.hollow ? colours.text : colours.background);
                          paintSymbol(on, box, toQt(mark.symbol));
                      });
    }
    painter.setOpacity(1);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colours.mutedText);
    painter.drawRects(squares.data(), static_cast<int>(squares.size()));
    painter.setBrush(colours.background);
    painter.drawRects(hollows.data(), static_cast<int>(hollows.size()));
    painter.setPen(QPen(colours.accent, 2));
    painter.setBrush(Qt::NoBrush);
    for (const auto& [factor, box] : marks) {
        if (std::ranges::binary_search(picture.selection.factors, factor)) {
            painter.drawRect(box.adjusted(-3, -3, 3, 3));
        }
    }
}

void paintLabels(Stamper& stamper, const GraphPicture& picture, const Arrangement& arrangement,
                 const Theme& colours) {
    const auto paint = [&](const std::string& name, const QRectF& box, double lettering,
                           const QColor& ink) {
        stamper.place(qHashMulti(3, name, lettering, ink.rgb()), box, [&](QPainter& on) {
            on.fillRect(box, withAlpha(colours.background, 0.8));
            on.setPen(ink);
            TextBlock(toQt(name)).draw(on, box, lettering);
        });
    };
    const FactorGraph& graph = picture.scene.graph();
    for (const auto& [variable, box] : arrangement.labels) {
        paint(graph.variableName(variable), box, picture.lettering(),
              picture.standsOut(variable) ? colours.text : colours.mutedText);
    }
    for (const auto& [factor, box] : arrangement.factorLabels) {
        paint(factorTitle(graph, factor), box, picture.factorLettering(),
              picture.isBroken(factor) ? colours.danger : colours.mutedText);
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
    // A few variables are better drawn afresh, between the pixels.
    const bool stamped = medium == Medium::Screen && arrangement.nodes.size() > 40;
    Stamper stamper(painter, stamped ? std::optional(qHashMulti(0, static_cast<int>(picture.detail),
                                                                picture.lettering(), colours.dark,
                                                                picture.shading.stale))
                                     : std::nullopt);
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
        paintEdges(painter, picture, arrangement, colours, medium);
        paintHighlight(painter, picture, colours);
        paintMarks(painter, stamper, picture, arrangement.marks, inks);
        paintSelection(painter, picture, colours); // Under the badges.
        VariablePainter(painter, stamper, picture, inks).paint(arrangement.nodes);
    }
    paintLabels(stamper, picture, arrangement, colours);
    if (picture.detail == GraphPicture::Detail::Matrix ||
        picture.detail == GraphPicture::Detail::HeatMap) {
        paintSelection(painter, picture, colours);
    }
    painter.restore();
}

} // namespace tightrope::ui
