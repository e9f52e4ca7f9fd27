#include "ui/views/canvas/graph_painter.h"

#include "ui/support/translation.h"
#include "ui/views/canvas/stamper.h"
#include "ui/views/canvas/variable_painter.h"

#include <tightrope/model/editing/presets.h>

#include <QPainter>

#include <algorithm>

namespace tightrope::ui {
namespace {

bool mayCross(QPointF from, QPointF to, const QRectF& area) {
    return std::max(from.x(), to.x()) >= area.left() &&
           std::min(from.x(), to.x()) <= area.right() && std::max(from.y(), to.y()) >= area.top() &&
           std::min(from.y(), to.y()) <= area.bottom();
}

void paintClusters(QPainter& painter, const GraphPicture& picture,
                   std::span<const Cluster> clusters, const QPen& pen, const QBrush& fill) {
    const QRectF visible = picture.viewport.visible(1);
    painter.setRenderHint(QPainter::Antialiasing, clusters.size() < 300);
    painter.setPen(pen);
    painter.setBrush(fill);
    for (const Cluster& cluster : clusters) {
        QPolygonF corners;
        for (const int variable : cluster.variables) {
            if (variable < picture.scene.graph().variableCount()) {
                corners << picture.scene.variableAt(variable);
            }
        }
        const QRectF box = corners.boundingRect();
        if (!mayCross(box.topLeft(), box.bottomRight(), visible)) {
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

/// Level and upright edges are filled as rectangles, and the short stubs that recur at every
/// variable are stamped. Both are crisper than stroking, and far quicker.
void strokeGridEdges(QPainter& painter, Stamper& stamper, QList<QLineF> lines, double longestStub) {
    const QPen pen = painter.pen();
    const int width = std::max(1, qRound(pen.widthF()));
    lines.removeIf([&](const QLineF& line) {
        const QRect box = QRect::span(line.p1().toPoint(), line.p2().toPoint());
        if (box.width() == 1 || box.height() == 1) {
            painter.fillRect(box.adjusted(-width / 2, -width / 2, (width - 1) / 2, (width - 1) / 2),
                             pen.color());
            return true;
        }
        if (line.length() > longestStub) {
            return false;
        }
        stamper.place(
            qHashMulti(3, qRound(line.dx()), qRound(line.dy()), pen.widthF(), pen.color().rgb()),
            QRectF(line.p1(), line.p2()).normalized().adjusted(-2, -2, 2, 2), [&](QPainter& on) {
                on.setPen(pen);
                on.drawLine(line);
            });
        return true;
    });
    painter.drawLines(lines);
}

void paintEdges(QPainter& painter, Stamper& stamper, const GraphPicture& picture,
                std::span<const int> factors, const Theme& colours, Medium medium) {
    const GraphScene& scene = picture.scene;
    const bool coarse = picture.detail() == GraphPicture::Detail::HeatMap;
    const QRectF visible = picture.viewport.visible(0.1);
    constexpr qsizetype tooMany = 60'000; // They would only paint the background grey.
    QList<QLineF> lines;
    for (const int factor : factors) {
        if (lines.size() >= tooMany) {
            return;
        }
        const auto scope = scene.graph().scope(factor);
        if (scope.size() < 2 && !picture.hasWords()) {
            continue;
        }
        const bool straight = coarse && scope.size() == 2;
        const QPointF hub = straight ? scene.variableAt(scope[0]) : scene.factorAt(factor);
        for (const int variable : scope.subspan(straight ? 1 : 0)) {
            if (mayCross(hub, scene.variableAt(variable), visible)) {
                lines.emplace_back(picture.viewport.toScreen(hub),
                                   picture.viewport.toScreen(scene.variableAt(variable)));
            }
        }
    }
    const bool few = lines.size() < 250;
    const double faded = coarse || lines.size() > 6 * scene.graph().variableCount() ? 0.72 : 0.4;
    painter.setRenderHint(QPainter::Antialiasing, medium == Medium::Export || lines.size() < 1500);
    painter.setPen(QPen(blend(colours.mutedText, colours.background, faded),
                        few ? std::clamp(picture.viewport.scale / 90, 1.0, 2.5)
                        : medium == Medium::Export ? 0.7
                                                   : 0));
    if (medium == Medium::Screen && !scene.lattice().isEmpty()) {
        strokeGridEdges(painter, stamper, std::move(lines), 0.55 * picture.viewport.scale);
    } else {
        painter.drawLines(lines);
    }
}

/// A factor that favours unequal states is hollow.
void paintFactors(QPainter& painter, Stamper& stamper, const GraphPicture& picture,
                  std::span<const int> factors, const Theme& colours) {
    const FactorGraph& graph = picture.scene.graph();
    const QRectF visible = picture.viewport.visible(0.2);
    const bool signs = picture.detail() == GraphPicture::Detail::Cards;
    QFont font = painter.font();
    font.setPixelSize(std::max(1, static_cast<int>(0.11 * picture.viewport.scale)));
    painter.setFont(font);
    painter.setRenderHint(QPainter::Antialiasing, false);
    for (const int factor : factors) {
        if ((graph.scope(factor).size() == 1 && !picture.hasWords()) ||
            !visible.contains(picture.scene.factorAt(factor))) {
            continue;
        }
        const QRectF exact = picture.factorBox(factor);
        const QRect box(exact.topLeft().toPoint(), exact.size().toSize());
        const int sign = agreementSign(graph, factor);
        stamper.place(qHashMulti(0, sign, box.width()), box, [&](QPainter& on) {
            on.fillRect(box, colours.mutedText);
            if (sign < 0) {
                on.fillRect(box.adjusted(1, 1, -1, -1), colours.background);
            }
            if (signs && sign != 0) {
                on.setPen(sign < 0 ? colours.text : colours.background);
                on.drawText(box, Qt::AlignCenter, sign < 0 ? "≠" : "=");
            }
        });
    }
    painter.setPen(QPen(colours.accent, 2));
    painter.setBrush(Qt::NoBrush);
    for (const int factor : picture.selection.factors) {
        if (visible.contains(picture.scene.factorAt(factor))) {
            painter.drawRect(picture.factorBox(factor).adjusted(-3, -3, 3, 3));
        }
    }
}

} // namespace

void paintGraph(QPainter& painter, const GraphPicture& picture, const Theme& colours,
                Medium medium) {
    const bool coarse = picture.detail() == GraphPicture::Detail::HeatMap;
    const double scale = picture.viewport.scale;
    const auto highlight = [&] {
        paintClusters(painter, picture, picture.shading.highlighted,
                      QPen(withAlpha(colours.series(3), coarse ? 1 : 0.75),
                           std::max(3.0, (scale < 96 ? 0.24 : 0.08) * scale), Qt::SolidLine,
                           Qt::RoundCap, Qt::RoundJoin),
                      withAlpha(colours.series(3), 0.15));
    };
    painter.save();
    if (!coarse) {
        paintClusters(painter, picture, picture.shading.tightened, Qt::NoPen,
                      withAlpha(colours.good, 0.13));
        highlight();
    }
    const std::vector<int> variables = picture.scene.variablesIn(picture.viewport.visible(0.6));
    // A few variables are better drawn afresh, between the pixels.
    const bool stamped = medium == Medium::Screen && variables.size() > 30;
    Stamper stamper(
        painter, stamped ? std::optional(qHashMulti(0, scale, colours.dark, picture.shading.stale))
                         : std::nullopt);
    std::vector<int> factors;
    if (!coarse || picture.scene.lattice().isEmpty()) {
        factors = picture.scene.factorsNear(picture.viewport.visible(0.2));
        paintEdges(painter, stamper, picture, factors, colours, medium);
    }
    // In a dense graph the squares would bury the variables, until it is enlarged.
    const FactorGraph& graph = picture.scene.graph();
    if (!coarse && (picture.hasWords() || graph.factorCount() < 8 * graph.variableCount() ||
                    !picture.selection.factors.empty())) {
        paintFactors(painter, stamper, picture, factors, colours);
    }
    VariablePainter(painter, stamper, picture, colours, medium).paint(variables);
    if (coarse) {
        highlight();
    }
    painter.restore();
}

void paintCaption(QPainter& painter, const GraphPicture& picture, const Theme& colours) {
    const Shading& shading = picture.shading;
    const QFontMetrics metrics = painter.fontMetrics();
    const int room = static_cast<int>(picture.viewport.size.width()) - 16;
    const QColor plate = withAlpha(colours.background, 0.88);
    if (!shading.caption.isEmpty()) {
        const QString text =
            metrics.elidedText((shading.stale ? Tr::tr("Out of date · ") : "") + shading.caption,
                               Qt::ElideRight, room);
        const QRect box(8, 4, metrics.horizontalAdvance(text) + 2, metrics.height());
        painter.fillRect(box.adjusted(-4, -2, 4, 2), plate);
        painter.setPen(colours.mutedText);
        painter.drawText(box, Qt::AlignVCenter, text);
    }
    if (picture.detail() != GraphPicture::Detail::HeatMap || shading.marginals.empty() ||
        shading.statesInColour) {
        return;
    }
    const bool heated = picture.showsHeat();
    const QString from = heated ? "0 " : Tr::tr("fractionality 0+ ");
    const int top = static_cast<int>(picture.viewport.size.height()) - metrics.height() - 5;
    const QRect ramp(8 + metrics.horizontalAdvance(from), top + 4, 48, metrics.height() - 8);
    painter.fillRect(QRect(4, top - 2, ramp.right() + 22, metrics.height() + 4), plate);
    for (int step = 0; step < 12; ++step) {
        painter.fillRect(ramp.left() + 4 * step, ramp.top(), 4, ramp.height(),
                         colours.heat(heated ? step / 11.0 : 0.35 + 0.65 * step / 11));
    }
    painter.setPen(colours.mutedText);
    painter.drawText(8, top + metrics.ascent(), from);
    painter.drawText(ramp.right() + 5, top + metrics.ascent(), heated ? "1" : "½");
}

} // namespace tightrope::ui
