#include "ui/views/canvas/edge_painter.h"

#include "ui/views/canvas/inks.h"

#include <QPainter>
#include <QPainterPath>

#include <algorithm>
#include <array>

namespace tightrope::ui {
namespace {

bool mayCross(QPointF from, QPointF to, const QRectF& area) {
    return std::max(from.x(), to.x()) >= area.left() &&
           std::min(from.x(), to.x()) <= area.right() && std::max(from.y(), to.y()) >= area.top() &&
           std::min(from.y(), to.y()) <= area.bottom();
}

/// Level and upright edges are filled as rectangles, which is crisper than stroking and far
/// quicker.
void fillStraightEdges(QPainter& painter, QList<QLineF>& lines) {
    const QPen pen = painter.pen();
    const int width = std::max(1, qRound(pen.widthF()));
    QList<QRect> boxes;
    boxes.reserve(lines.size());
    lines.removeIf([&](const QLineF& line) {
        const QRect box = QRect::span(line.p1().toPoint(), line.p2().toPoint());
        const bool straight = box.width() == 1 || box.height() == 1;
        if (straight) {
            boxes << box.adjusted(-width / 2, -width / 2, (width - 1) / 2, (width - 1) / 2);
        }
        return straight;
    });
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing, false);
    painter.setPen(Qt::NoPen);
    painter.setBrush(pen.color());
    painter.drawRects(boxes);
    painter.restore();
}

/// In the order in which they are drawn.
enum EdgeKind { DimmedEdge, SwitchedOffEdge, PlainEdge, BrokenEdge, SelectedEdge, EdgeKinds };

EdgeKind kindOfEdges(const GraphPicture& picture, int factor) {
    return picture.dimsFactor(factor)                                      ? DimmedEdge
           : picture.scene.graph().isSwitchedOff(factor)                   ? SwitchedOffEdge
           : std::ranges::binary_search(picture.selection.factors, factor) ? SelectedEdge
           : picture.isBroken(factor)                                      ? BrokenEdge
                                                                           : PlainEdge;
}

Qt::PenStyle styleOfEdges(EdgeKind kind) {
    return kind == SwitchedOffEdge ? Qt::DotLine
           : kind == BrokenEdge    ? Qt::DashLine
                                   : Qt::SolidLine;
}

QColor inkOfEdges(const GraphPicture& picture, const Theme& colours, EdgeKind kind) {
    return kind == SelectedEdge                           ? colours.accent
           : kind == BrokenEdge && !picture.shading.stale ? colours.danger
                                                          : colours.mutedText;
}

std::array<QList<QLineF>, EdgeKinds> edgeLines(const GraphPicture& picture,
                                               const Arrangement& arrangement) {
    const GraphScene& scene = picture.scene;
    const QRectF visible = picture.viewport.visible(0.1);
    std::array<QList<QLineF>, EdgeKinds> lines;
    for (const int factor : arrangement.factors) {
        const auto scope = scene.graph().scope(factor);
        const EdgeKind kind = kindOfEdges(picture, factor);
        if (scope.size() < 2 || (kind == DimmedEdge && picture.spotlight.alone) ||
            scene.blocks().frames.contains(factor)) {
            continue;
        }
        const bool isStraight =
            scope.size() == 2 && (!arrangement.showsMarks || !scene.placesMarks());
        const int end = scene.isDirected() ? scene.ownerOf(factor) : isStraight ? scope[0] : -1;
        const QPointF hub = end >= 0 ? scene.variableAt(end) : scene.factorAt(factor);
        for (const int variable : scope) {
            if (variable != end && mayCross(hub, scene.variableAt(variable), visible)) {
                lines[kind].emplace_back(picture.viewport.toScreen(hub),
                                         picture.viewport.toScreen(scene.variableAt(variable)));
            }
        }
    }
    return lines;
}

/// Keeps an even sample of lines that would cover the view several times over. It looks the same,
/// and is far quicker to draw.
void thinOut(QList<QLineF>& lines) {
    constexpr double mostPixels = 500'000;
    double pixels = 0;
    for (const QLineF& line : lines) {
        pixels += std::max(std::abs(line.dx()), std::abs(line.dy()));
    }
    const double share = mostPixels / std::max(pixels, mostPixels);
    const auto kept = static_cast<qsizetype>(share * lines.size());
    for (qsizetype index = 0; index < kept; ++index) {
        lines[index] = lines[index * lines.size() / kept];
    }
    lines.resize(kept);
}

/// Dots are too small to carry arrowheads, so each line from a child to its parent has one halfway.
/// Among many lines, an even sample shows the direction as well.
void paintMidwayHeads(QPainter& painter, const QList<QLineF>& lines, const QColor& ink) {
    constexpr qsizetype mostHeads = 1000;
    constexpr double length = 5;
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(ink);
    for (qsizetype index = 0; index < lines.size(); index += lines.size() / mostHeads + 1) {
        if (const QLineF& line = lines[index]; line.length() >= 2 * length) {
            const QPointF back = (line.p2() - line.p1()) * length / line.length();
            const QPointF side = QPointF(-back.y(), back.x()) * 0.45;
            const QPointF tip = line.center() - back / 2;
            const std::array corners{tip, tip + back + side, tip + back - side};
            painter.drawConvexPolygon(corners.data(), corners.size());
        }
    }
    painter.restore();
}

/// Where a line from the middle of a node towards a point leaves the node.
QPointF borderToward(const QRectF& node, QPointF target, bool round) {
    const QPointF way = target - node.center();
    const double across = 2 * std::abs(way.x()) / node.width();
    const double down = 2 * std::abs(way.y()) / node.height();
    return node.center() +
           way / std::max(round ? std::hypot(across, down) : std::max(across, down), 1e-9);
}

/// Draws arrows that bow around the nodes in their way, where a slight bow is enough.
class ArrowPainter {
public:
    ArrowPainter(QPainter& painter, const GraphPicture& picture, const Arrangement& arrangement)
        : painter_(painter), picture_(picture), nodes_(40, 4 * arrangement.nodes.size()),
          round_(picture.detail == GraphPicture::Detail::Discs),
          bows_(arrangement.nodes.size() <= 150),
          head_(std::clamp(0.85 * picture.scene.em() * picture.viewport.scale, round_ ? 4.0 : 6.0,
                           16.0)) {
        for (const Placed& node : arrangement.nodes) {
            nodes_.add(boxOf(node.box.adjusted(-3, -3, 3, 3)));
        }
    }

    void paint(int parent, int child) {
        const QRectF from = picture_.variableBox(parent);
        const QRectF to = picture_.variableBox(child);
        const QPointF control = controlPoint(from, to);
        const QPointF tip = borderToward(to, control, round_);
        const QLineF aim = QLineF(tip, tip + (control - to.center())).unitVector();
        const QPointF back = QPointF(aim.dx(), aim.dy()) * head_;
        const QPointF side = QPointF(-back.y(), back.x()) * 0.4;
        const QPointF start = borderToward(from, control, round_);
        const QPen pen = painter_.pen();
        if (control == (from.center() + to.center()) / 2) {
            painter_.drawLine(start, tip + 0.8 * back);
        } else {
            QPainterPath shaft(start);
            shaft.quadTo(control, tip + 0.8 * back);
            painter_.strokePath(shaft, pen);
        }
        painter_.setPen(Qt::NoPen);
        painter_.setBrush(pen.color());
        painter_.drawPolygon(QPolygonF({tip, tip + back + side, tip + back - side}));
        painter_.setPen(pen);
    }

private:
    QPointF controlPoint(const QRectF& from, const QRectF& to) const {
        constexpr int samples = 24;
        const QPointF middle = (from.center() + to.center()) / 2;
        const QPointF way = to.center() - from.center();
        QPointF best = middle;
        int fewest = samples;
        for (const double bow : {0.0, 0.1, -0.1, 0.2, -0.2, 0.32, -0.32, 0.48, -0.48}) {
            if (fewest == 0 || !bows_) {
                break;
            }
            const QPointF control = middle + bow * QPointF(-way.y(), way.x());
            const QPointF start = borderToward(from, control, round_);
            const QPointF end = borderToward(to, control, round_);
            int blocked = 0;
            for (int sample = 1; sample < samples; ++sample) {
                const double t = static_cast<double>(sample) / samples;
                const QPointF at =
                    (1 - t) * (1 - t) * start + 2 * t * (1 - t) * control + t * t * end;
                const bool atAnEnd = from.adjusted(-4, -4, 4, 4).contains(at) ||
                                     to.adjusted(-4, -4, 4, 4).contains(at);
                blocked += atAnEnd || nodes_.isFree({{at.x(), at.y()}, {1, 1}}) ? 0 : 1;
            }
            if (blocked < fewest) {
                fewest = blocked;
                best = control;
            }
        }
        return best;
    }

    QPainter& painter_;
    const GraphPicture& picture_;
    BoxIndex nodes_;
    bool round_;
    bool bows_;
    double head_;
};

void paintArrows(QPainter& painter, const GraphPicture& picture, const Arrangement& arrangement,
                 const Theme& colours) {
    const GraphScene& scene = picture.scene;
    const QRectF visible = picture.viewport.visible(1);
    const double width = std::clamp(scene.em() * picture.viewport.scale / 9, 1.0, 2.5);
    ArrowPainter arrows(painter, picture, arrangement);
    painter.setRenderHint(QPainter::Antialiasing);
    for (const int factor : arrangement.factors) {
        const int child = scene.ownerOf(factor);
        for (const int parent : scene.graph().scope(factor)) {
            if (parent == child || picture.spotlight.hides(parent) ||
                picture.spotlight.hides(child) ||
                !mayCross(scene.variableAt(parent), scene.variableAt(child), visible)) {
                continue;
            }
            const bool dimmed = picture.spotlight.dims(parent) || picture.spotlight.dims(child);
            const bool chosen = picture.isSelected(parent) || picture.isSelected(child);
            const EdgeKind kind = picture.isBroken(factor) ? BrokenEdge
                                  : chosen                 ? SelectedEdge
                                                           : PlainEdge;
            painter.setPen(QPen(blend(colours.background, inkOfEdges(picture, colours, kind),
                                      dimmed ? dimmedOpacity : 0.85),
                                width, styleOfEdges(kind)));
            arrows.paint(parent, child);
        }
    }
}

void paintFrames(QPainter& painter, const GraphPicture& picture, const Theme& colours,
                 EdgeKind kind) {
    painter.setPen(
        QPen(blend(colours.background, inkOfEdges(picture, colours, kind),
                   kind == DimmedEdge ? dimmedOpacity : 1),
             std::clamp(picture.viewport.scale / 16, 1.0, 2.0) + (kind == SelectedEdge ? 1 : 0),
             styleOfEdges(kind)));
    painter.setBrush(Qt::NoBrush);
    for (const auto& [factor, frame] : picture.scene.blocks().frames) {
        if (kindOfEdges(picture, factor) == kind &&
            (kind != DimmedEdge || !picture.spotlight.alone)) {
            painter.drawRect(picture.viewport.toScreen(frame).toRect());
        }
    }
}

} // namespace

void paintEdges(QPainter& painter, const GraphPicture& picture, const Arrangement& arrangement,
                const Theme& colours, Medium medium) {
    constexpr std::size_t tooMany = 30'000; // They would only paint the background grey.
    const GraphScene& scene = picture.scene;
    const bool coarse = picture.detail == GraphPicture::Detail::HeatMap;
    if (coarse && arrangement.factors.size() > tooMany) {
        return;
    }
    if (scene.isDirected() && !coarse) {
        paintArrows(painter, picture, arrangement, colours);
        return;
    }
    auto linesByKind = edgeLines(picture, arrangement);
    for (const EdgeKind kind : {DimmedEdge, SwitchedOffEdge, PlainEdge, BrokenEdge, SelectedEdge}) {
        QList<QLineF>& lines = linesByKind[kind];
        const bool dimmed = kind == DimmedEdge;
        const bool crowded =
            lines.size() > 250 && (coarse || lines.size() > 6 * std::ssize(arrangement.nodes));
        const double strength = dimmed ? 0.1 : !crowded ? 0.6 : lines.size() < 3000 ? 0.28 : 0.14;
        const double width = lines.size() < 250 && !dimmed
                                 ? std::clamp(scene.em() * picture.viewport.scale / 9, 1.0, 2.5)
                             : medium == Medium::Export ? 0.7
                                                        : 0;
        painter.setRenderHint(QPainter::Antialiasing,
                              medium == Medium::Export || lines.size() < 1500);
        // Dashes are slow to draw, and cannot be seen in a crowd.
        const Qt::PenStyle style =
            kind == BrokenEdge && lines.size() > 1000 ? Qt::SolidLine : styleOfEdges(kind);
        painter.setPen(QPen(blend(colours.background, inkOfEdges(picture, colours, kind),
                                  kind < BrokenEdge ? strength
                                  : crowded         ? 0.5
                                                    : 1),
                            width, style));
        if (medium == Medium::Screen && !scene.lattice().isEmpty() && style == Qt::SolidLine &&
            !scene.isDirected()) {
            fillStraightEdges(painter, lines);
        }
        if (medium == Medium::Screen && coarse) {
            thinOut(lines);
        }
        painter.drawLines(lines);
        if (scene.isDirected()) {
            paintMidwayHeads(painter, lines,
                             blend(colours.background, colours.mutedText, dimmed ? 0.1 : 0.48));
        }
        paintFrames(painter, picture, colours, kind);
    }
}

} // namespace tightrope::ui
