#include "ui/views/charts/plot_annotations.h"

#include "ui/support/translation.h"
#include "ui/views/canvas/stamper.h"
#include "ui/views/charts/plot_legend.h"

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
        : painter_(painter), geometry_(geometry) {
        for (const PlotGeometry::Placed& each : geometry.placed()) {
            curves_.push_back(geometry.trace(each.series, each.series.heights()));
        }
    }

    QSizeF sizeOf(const QString& text) const {
        return em() * QSizeF(blockOf(text).width, blockOf(text).height()) + QSizeF(8, 2);
    }

    /// Earlier places win ties.
    void write(const QString& text, const std::vector<QPointF>& corners) {
        const QSizeF size = sizeOf(text);
        std::vector<std::tuple<bool, bool, std::ptrdiff_t>> costs;
        for (const QPointF corner : corners) {
            const QRectF box(corner, size);
            const auto overlaps = [&](const QRectF& other) { return other.intersects(box); };
            costs.emplace_back(!geometry_.area().adjusted(-1, -1, 1, 1).contains(box),
                               std::ranges::any_of(taken_, overlaps), curvesCrossing(box));
        }
        const QPointF best = corners[std::ranges::min_element(costs) - costs.begin()];
        blockOf(text).draw(painter_, taken_.emplace_back(best, size), em());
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
    double em() const { return painter_.font().pixelSize(); }

    TextBlock blockOf(const QString& text) const {
        return TextBlock(text, false, std::max(4.0, geometry_.area().width() / em() - 1));
    }

    std::ptrdiff_t curvesCrossing(const QRectF& box) const {
        const auto crosses = [&](QPointF from, QPointF to) {
            const QLineF segment(from, to);
            return segment.intersects({box.topLeft(), box.bottomRight()}) ==
                       QLineF::BoundedIntersection ||
                   segment.intersects({box.bottomLeft(), box.topRight()}) ==
                       QLineF::BoundedIntersection;
        };
        return std::ranges::count_if(curves_, [&](const QList<QPointF>& points) {
            return std::ranges::adjacent_find(points, crosses) != points.end();
        });
    }

    QPainter& painter_;
    const PlotGeometry& geometry_;
    std::vector<QList<QPointF>> curves_;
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

void paintSampleRings(QPainter& painter, const PlotGeometry& geometry, const Series& series,
                      const Theme& colours) {
    // Only the screen's copy is a pixmap. An export must hold the rings themselves.
    const bool onScreen = painter.device()->devType() == QInternal::Pixmap;
    Stamper stamper(
        painter, onScreen ? std::optional(qHashMulti(0, QLatin1String("sample ring"), colours.dark))
                          : std::nullopt);
    for (const int index : geometry.visibleIndices(series)) {
        const QPointF at = geometry.toPixels(series.x[index], series.heights()[index]);
        if (series.isSampled(index) && std::isfinite(at.x() + at.y()) &&
            geometry.area().adjusted(-1, -1, 1, 1).contains(at)) {
            stamper.place(series.style, {at - QPointF(4, 4), QSizeF(8, 8)}, [&](QPainter& target) {
                paintSampleRing(target, at, colours.series(series.style), colours);
            });
        }
    }
}

} // namespace

void paintBackdrop(QPainter& painter, const PlotGeometry& geometry, const Theme& colours) {
    if (const std::optional<Raster>& raster = geometry.plot().raster) {
        const QRectF extent = raster->extent.normalized();
        const QRectF whole(geometry.toPixels(extent.left(), extent.bottom()),
                           geometry.toPixels(extent.right(), extent.top()));
        // Only the part that is in view, since an SVG file would not clip the rest.
        const QRectF shown = whole & geometry.area();
        const QTransform toImage = QTransform::fromScale(raster->image.width() / whole.width(),
                                                         raster->image.height() / whole.height());
        painter.drawImage(shown, raster->image,
                          toImage.mapRect(shown.translated(-whole.topLeft())));
    } else if (const QRectF region = shadedArea(geometry); region.isValid()) {
        painter.fillRect(region, colours.ink(0.04));
        painter.fillRect(region, QBrush(colours.ink(0.12), Qt::BDiagPattern));
        painter.setPen(colours.ink(0.4));
        painter.drawLine(region.bottomLeft(), region.bottomRight());
    }
}

void paintAnnotations(QPainter& painter, const PlotGeometry& geometry, const Theme& colours) {
    const double height = lineHeight * painter.font().pixelSize() + 2;
    const QRectF& area = geometry.area();
    LabelPlacer labels(painter, geometry);
    for (const auto& [series, offset, width, hidden] : geometry.placed()) {
        if (series.hasSamples()) {
            paintSampleRings(painter, geometry, series, colours);
        }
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
        painter.setPen(QPen(colours.ink(0.7), 1, Qt::DashLine));
        if (level && at.y() < area.top() - 1) {
            labels.writeAlong("↑ " + line.label + ": " + geometry.y().label(line.value),
                              {area.top(), area.top() + height});
        }
        if (!area.adjusted(-1, -1, 1, 1).contains(rule.center())) {
            continue;
        }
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
