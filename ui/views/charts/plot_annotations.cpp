#include "ui/views/charts/plot_annotations.h"

#include "ui/support/translation.h"

namespace tightrope::ui {
namespace {

/// The part of the plot area that the vacuous region covers; not valid if there is none.
QRectF shadedArea(const PlotGeometry& geometry) {
    QRectF region = geometry.area();
    const std::optional<double> from = geometry.plot().vacuousFrom;
    region.setBottom(from ? std::min(region.bottom(), geometry.toPixels(0, *from).y())
                          : region.top());
    return region;
}

/// Writes labels where they cover the fewest curves, and none of each other.
class LabelPlacer {
public:
    LabelPlacer(QPainter& painter, const PlotGeometry& geometry)
        : painter_(painter), geometry_(geometry) {}

    QSizeF sizeOf(const QString& text) const {
        return QFontMetricsF(painter_.font()).size(Qt::TextSingleLine, text) + QSizeF(8, 0);
    }

    /// Earlier places win ties.
    void write(const QString& text, const std::vector<QPointF>& corners) {
        const auto cost = [&](QPointF corner) {
            const QRectF box(corner, sizeOf(text));
            const auto overlaps = [&](const QRectF& other) { return other.intersects(box); };
            return std::tuple(!geometry_.area().adjusted(-1, -1, 1, 1).contains(box),
                              std::ranges::any_of(taken_, overlaps), curvesCrossing(box));
        };
        painter_.drawText(taken_.emplace_back(std::ranges::min(corners, {}, cost), sizeOf(text)),
                          Qt::AlignCenter | Qt::TextDontClip, text);
    }

    /// At the right, the left or the middle of the plot, with its top at one of these heights.
    void writeAlong(const QString& text, std::initializer_list<double> tops) {
        const QRectF& area = geometry_.area();
        std::vector<QPointF> corners;
        for (const double share : {1.0, 0.0, 0.5}) {
            for (const double top : tops) {
                corners.emplace_back(area.left() + share * (area.width() - sizeOf(text).width()),
                                     top);
            }
        }
        write(text, corners);
    }

private:
    std::ptrdiff_t curvesCrossing(const QRectF& box) const {
        const auto crosses = [&](QPointF from, QPointF to) {
            const QLineF segment(geometry_.toPixels(from), geometry_.toPixels(to));
            return segment.intersects({box.topLeft(), box.bottomRight()}) ==
                       QLineF::BoundedIntersection ||
                   segment.intersects({box.bottomLeft(), box.topRight()}) ==
                       QLineF::BoundedIntersection;
        };
        return std::ranges::count_if(geometry_.placed(), [&](const PlotGeometry::Placed& each) {
            const QList<QPointF> points = geometry_.trace(each.series, each.series.heights());
            return std::ranges::adjacent_find(points, crosses) != points.end();
        });
    }

    QPainter& painter_;
    const PlotGeometry& geometry_;
    std::vector<QRectF> taken_;
};

void paintWhiskers(QPainter& painter, const PlotGeometry& geometry, const Series& series,
                   double offset) {
    const QRectF& area = geometry.area();
    const QPointF cap(4, 0);
    for (std::size_t at = 0; at < series.low.size(); ++at) {
        QPointF low = geometry.toPixels(series.x[at] + offset, series.low[at]);
        QPointF high = geometry.toPixels(series.x[at] + offset, series.high[at]);
        low.setY(std::min(low.y(), area.bottom()));
        high.setY(std::max(high.y(), area.top()));
        if (low.y() >= high.y() && low.x() >= area.left() && low.x() <= area.right()) {
            painter.drawLines(
                {QLineF(low, high), QLineF(low - cap, low + cap), QLineF(high - cap, high + cap)});
        }
    }
}

} // namespace

void paintBackdrop(QPainter& painter, const PlotGeometry& geometry, const Theme& colours) {
    if (const std::optional<Raster>& raster = geometry.plot().raster) {
        const QRectF extent = raster->extent.normalized();
        painter.drawImage(QRectF(geometry.toPixels(extent.left(), extent.bottom()),
                                 geometry.toPixels(extent.right(), extent.top())),
                          raster->image);
    } else if (const QRectF region = shadedArea(geometry); region.isValid()) {
        painter.fillRect(region, colours.ink(0.04));
        painter.fillRect(region, QBrush(colours.ink(0.12), Qt::BDiagPattern));
        painter.setPen(colours.ink(0.4));
        painter.drawLine(region.bottomLeft(), region.bottomRight());
    }
}

void paintAnnotations(QPainter& painter, const PlotGeometry& geometry, const Theme& colours) {
    const double height = QFontMetricsF(painter.font()).height();
    const QRectF& area = geometry.area();
    LabelPlacer labels(painter, geometry);
    for (const auto& [series, offset, width, hidden] : geometry.placed()) {
        const bool points = series.kind == Series::Kind::Points;
        painter.setPen(QPen(points ? colours.series(series.style) : colours.ink(0.9), 1.5));
        if (points || series.kind == Series::Kind::Bars) {
            paintWhiskers(painter, geometry, series, offset);
        } else if (series.kind == Series::Kind::Stack && !series.x.empty()) {
            const double top = geometry.toPixels(0, series.high.back()).y();
            const double bottom = geometry.toPixels(0, series.low.back()).y();
            if (bottom - top > height && top >= area.top() && bottom <= area.bottom() + 1) {
                labels.write(series.name, {{area.right() - labels.sizeOf(series.name).width(),
                                            (top + bottom - height) / 2}});
            }
        }
    }
    for (const ReferenceLine& line : geometry.plot().references) {
        const QPointF at = geometry.toPixels(line.value, line.value);
        const bool level = line.orientation == Qt::Horizontal;
        const QLineF rule = level ? QLineF(area.left(), at.y(), area.right(), at.y())
                                  : QLineF(at.x(), area.top(), at.x(), area.bottom());
        if (!area.adjusted(-1, -1, 1, 1).contains(rule.center())) {
            continue;
        }
        painter.setPen(QPen(colours.ink(0.7), 1, Qt::DashLine));
        painter.drawLine(rule);
        if (level) {
            labels.writeAlong(line.label, {at.y() - height - 1, at.y() + 2, at.y() + height + 2,
                                           at.y() + 2 * height + 2});
        } else {
            labels.write(line.label,
                         {rule.p1(), rule.p1() - QPointF(labels.sizeOf(line.label).width(), 0),
                          rule.p1() + QPointF(0, height)});
        }
    }
    if (const double lowest = shadedArea(geometry).bottom() - height - 1; lowest > area.top()) {
        painter.setPen(colours.ink(0.75));
        labels.writeAlong(Tr::tr("vacuous"), {lowest, (lowest + area.top()) / 2, area.top()});
    }
}

} // namespace tightrope::ui
