#include "ui/views/charts/plot_painter.h"

#include "ui/views/charts/series_style.h"

#include <QFontMetricsF>
#include <QPainter>

#include <algorithm>
#include <array>
#include <cmath>

namespace tightrope::ui {

namespace {

constexpr double padding = 8;
constexpr double swatchWidth = 24;

/// Draws one line of text with the given side of it at `anchor`.
void paintTextAt(QPainter& painter, QPointF anchor, Qt::Alignment side, const QString& text) {
    constexpr double reach = 4000;
    QRectF box(anchor.x() - reach / 2, anchor.y() - reach / 2, reach, reach);
    box.translate(side & Qt::AlignLeft ? reach / 2 : (side & Qt::AlignRight ? -reach / 2 : 0),
                  side & Qt::AlignTop ? reach / 2 : (side & Qt::AlignBottom ? -reach / 2 : 0));
    painter.drawText(box, static_cast<int>(side) | Qt::TextSingleLine, text);
}

double widestLabel(const std::vector<Tick>& ticks, const QFontMetricsF& metrics) {
    double widest = 0;
    for (const Tick& tick : ticks) {
        widest = std::max(widest, metrics.horizontalAdvance(tick.label));
    }
    return widest;
}

} // namespace

void PlotPainter::setPlot(const Plot& plot, const PlotView& view) {
    plot_ = plot;
    hidden_ = view.hidden;
    geometry_ = PlotGeometry(plot, view);
    layerIsCurrent_ = false;
    legend_.clear();
}

QPointF PlotPainter::toPixels(double x, double y) const {
    return {area_.left() + geometry_.x().share(x) * area_.width(),
            area_.bottom() - geometry_.y().share(y) * area_.height()};
}

QPointF PlotPainter::toValues(QPointF pixels) const {
    return {geometry_.x().value((pixels.x() - area_.left()) / area_.width()),
            geometry_.y().value((area_.bottom() - pixels.y()) / area_.height())};
}

const Series* PlotPainter::legendEntryAt(QPointF pixels) const {
    for (const LegendEntry& entry : legend_) {
        if (entry.box.contains(pixels)) {
            return &plot_.series[entry.series];
        }
    }
    return nullptr;
}

void PlotPainter::layOut(QSizeF size, const QFontMetricsF& metrics) {
    const double line = metrics.height();
    QPointF next(padding, padding + (plot_.title.isEmpty() ? 0 : 1.35 * line));
    legend_.clear();
    for (int index = 0; index < std::ssize(plot_.series); ++index) {
        const QString& name = plot_.series[index].name;
        const bool listed = std::ranges::any_of(legend_, [&](const LegendEntry& entry) {
            return plot_.series[entry.series].name == name;
        });
        if (name.isEmpty() || listed) {
            continue;
        }
        const double width =
            std::min(swatchWidth + 6 + metrics.horizontalAdvance(name), size.width() - 2 * padding);
        if (next.x() > padding && next.x() + width > size.width() - padding) {
            next = {padding, next.y() + line + 1};
        }
        legend_.push_back({index, {next, QSizeF(width, line)}});
        next.rx() += width + 12;
    }
    const double top = next.y() + (legend_.empty() ? 0 : line) + padding;
    const double bottom = size.height() - padding - line * (plot_.x.title.isEmpty() ? 1.1 : 2.1);
    yTicks_ = geometry_.y().ticks(std::min(9, static_cast<int>((bottom - top) / (1.7 * line))));
    // A common minimum keeps the plot areas of charts in a column aligned.
    const double labels =
        std::max(widestLabel(yTicks_, metrics), metrics.horizontalAdvance("0.000"));
    const double left = padding + labels + 6 + (plot_.y.title.isEmpty() ? 0 : line + 2);
    area_ = {left, top, std::max(10.0, size.width() - left - 2.5 * padding),
             std::max(10.0, bottom - top)};
    double tickRoom = metrics.horizontalAdvance(plot_.x.categories.isEmpty() ? "00000000" : "00");
    for (const QString& category : plot_.x.categories) {
        tickRoom =
            std::max(tickRoom, std::min(metrics.horizontalAdvance(category) + 6, 2.6 * line));
    }
    xTicks_ = geometry_.x().ticks(static_cast<int>(area_.width() / tickRoom));
}

void PlotPainter::paint(QPainter& painter, QSizeF size, const QFont& font,
                        const QPalette& palette) {
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    QFont small = font;
    small.setPixelSize(qRound(QFontInfo(font).pixelSize() * 0.92));
    painter.setFont(small);
    if (!layerIsCurrent_ || palette_ != palette) {
        palette_ = palette;
        shapes_ = geometry_.shapes(palette);
        layer_.setShapes(shapes_);
        layerIsCurrent_ = true;
    }
    layOut(size, QFontMetricsF(small));
    const QRectF whole({}, size);
    painter.fillRect(whole, palette.base());
    if (!plot_.raster &&
        std::ranges::all_of(plot_.series, [](const Series& each) { return each.x.empty(); })) {
        painter.setPen(ink(palette, 0.65));
        painter.drawText(whole.adjusted(24, 24, -24, -8), Qt::AlignCenter | Qt::TextWordWrap,
                         plot_.hint);
    } else {
        paintBackdrop(painter);
        layer_.paint(painter, area_);
        paintAnnotations(painter);
        paintReferences(painter);
        // Qt's SVG writer ignores clipping, so whatever left the plot area is painted over.
        const QRectF kept = area_.adjusted(-5, -5, 5, 5);
        painter.fillRect(QRectF(0, 0, size.width(), kept.top()), palette.base());
        painter.fillRect(QRectF(0, 0, kept.left(), size.height()), palette.base());
        painter.fillRect(QRectF(QPointF(kept.right(), 0), whole.bottomRight()), palette.base());
        painter.fillRect(QRectF(QPointF(0, kept.bottom()), whole.bottomRight()), palette.base());
        paintAxes(painter, size);
        paintLegend(painter);
    }
    QFont bold = font;
    bold.setPixelSize(QFontInfo(font).pixelSize());
    bold.setBold(true);
    painter.setFont(bold);
    painter.setPen(ink(palette, 1));
    paintTextAt(
        painter, {padding, padding - 1}, Qt::AlignLeft | Qt::AlignTop,
        QFontMetricsF(bold).elidedText(plot_.title, Qt::ElideRight, size.width() - padding));
    painter.restore();
}

void PlotPainter::paintBackdrop(QPainter& painter) const {
    if (plot_.raster) {
        const QRectF extent = plot_.raster->extent.normalized();
        painter.drawImage(QRectF(toPixels(extent.left(), extent.bottom()),
                                 toPixels(extent.right(), extent.top())),
                          plot_.raster->image);
        return;
    }
    painter.setPen(QPen(ink(palette_, 0.1), 1));
    for (const Tick& tick : yTicks_) {
        const double y = std::round(area_.bottom() - tick.share * area_.height()) + 0.5;
        painter.drawLine(QPointF(area_.left(), y), QPointF(area_.right(), y));
    }
    if (!plot_.shaded) {
        return;
    }
    QRectF region = area_;
    region.setBottom(std::min(area_.bottom(), toPixels(0, plot_.shaded->from).y()));
    if (!(region.height() > 0)) {
        return;
    }
    painter.fillRect(region, withAlpha(ink(palette_, 1), 0.05));
    for (int step = 0; step * 12 < region.width() + region.height(); ++step) {
        const double reach = step * 12;
        const double down = std::min(reach, region.height());
        const double across = std::min(reach, region.width());
        painter.drawLine(region.topLeft() + QPointF(reach - down, down),
                         region.topLeft() + QPointF(across, reach - across));
    }
    painter.setPen(QPen(ink(palette_, 0.4), 1));
    painter.drawLine(region.bottomLeft(), region.bottomRight());
}

void PlotPainter::paintStackName(QPainter& painter, const Series& stack) const {
    if (stack.x.empty()) {
        return;
    }
    const QPointF top = toPixels(stack.x.back(), stack.high.back());
    const QPointF bottom = toPixels(stack.x.back(), stack.low.back());
    if (bottom.y() - top.y() > painter.fontMetrics().height()) {
        painter.setPen(ink(palette_, 0.9));
        paintTextAt(painter, (top + bottom) / 2 - QPointF(6, 0), Qt::AlignRight | Qt::AlignVCenter,
                    stack.name);
    }
}

void PlotPainter::paintAnnotations(QPainter& painter) const {
    for (const auto& [index, series, offset, width] : geometry_.placed()) {
        if (series.kind == Series::Kind::Stack) {
            paintStackName(painter, series);
        }
        if (series.kind != Series::Kind::Points && series.kind != Series::Kind::Bars) {
            continue;
        }
        const bool bars = series.kind == Series::Kind::Bars;
        painter.setPen(QPen(bars ? ink(palette_, 0.9) : seriesColour(series.style, palette_), 1.5));
        for (std::size_t at = 0; at < series.low.size(); ++at) {
            const QPointF low = toPixels(series.x[at] + offset, series.low[at]);
            const QPointF high = toPixels(series.x[at] + offset, series.high[at]);
            if (std::isfinite(low.x() + low.y() + high.y())) {
                const QPointF cap(4, 0);
                painter.drawLines({QLineF(low, high), QLineF(low - cap, low + cap),
                                   QLineF(high - cap, high + cap)});
            }
        }
    }
}

int PlotPainter::curvesCrossing(const QRectF& box) const {
    const auto pixelsOf = [this](QPointF share) {
        return area_.bottomLeft() + QPointF(share.x() * area_.width(), -share.y() * area_.height());
    };
    const std::array diagonals{QLineF(box.topLeft(), box.bottomRight()),
                               QLineF(box.bottomLeft(), box.topRight())};
    const auto crosses = [&](QPointF from, QPointF to) {
        return std::ranges::any_of(diagonals, [&](const QLineF& diagonal) {
            return diagonal.intersects({pixelsOf(from), pixelsOf(to)}) ==
                   QLineF::BoundedIntersection;
        });
    };
    return static_cast<int>(std::ranges::count_if(shapes_, [&](const Shape& shape) {
        return shape.kind == Shape::Kind::Line &&
               std::ranges::adjacent_find(shape.points, crosses) != shape.points.end();
    }));
}

void PlotPainter::paintLabel(QPainter& painter, const QString& text,
                             const std::vector<QRectF>& places, std::vector<QRectF>& taken) const {
    const auto cost = [&](const QRectF& box) {
        const auto overlaps = [&](const QRectF& other) { return other.intersects(box); };
        return std::tuple(!area_.adjusted(-1, -1, 1, 1).contains(box),
                          std::ranges::any_of(taken, overlaps), curvesCrossing(box));
    };
    painter.setPen(ink(palette_, 0.75));
    painter.drawText(taken.emplace_back(*std::ranges::min_element(places, {}, cost)),
                     Qt::AlignCenter | Qt::TextDontClip, text);
}

void PlotPainter::paintReferences(QPainter& painter) const {
    const QFontMetricsF metrics(painter.font());
    const double height = metrics.height();
    const auto sizeOf = [&](const QString& label) {
        return QSizeF(metrics.horizontalAdvance(label) + 8, height);
    };
    const auto placesAlong = [this](QSizeF size, std::initializer_list<double> tops) {
        std::vector<QRectF> places;
        for (const double share : {1.0, 0.0, 0.5}) {
            for (const double top : tops) {
                places.emplace_back(
                    QPointF(area_.left() + share * (area_.width() - size.width()), top), size);
            }
        }
        return places;
    };
    std::vector<QRectF> taken;
    for (const ReferenceLine& line : plot_.references) {
        const QPointF at = toPixels(line.value, line.value);
        const bool level = line.orientation == Qt::Horizontal;
        const QLineF across = level ? QLineF(area_.left(), at.y(), area_.right(), at.y())
                                    : QLineF(at.x(), area_.top(), at.x(), area_.bottom());
        if (!area_.adjusted(-1, -1, 1, 1).contains(across.center())) {
            continue;
        }
        painter.setPen(QPen(ink(palette_, 0.6), 1, Qt::DashLine));
        painter.drawLine(across);
        const QRectF box(across.p1() + QPointF(1, 0), sizeOf(line.label));
        paintLabel(painter, line.label,
                   level ? placesAlong(box.size(), {at.y() - height - 1, at.y() + 2,
                                                    at.y() + height + 2, at.y() + 2 * height + 2})
                         : std::vector{box, box.translated(-box.width() - 2, 0),
                                       box.translated(0, height)},
                   taken);
    }
    if (plot_.shaded) {
        const double lowest =
            std::min(area_.bottom(), toPixels(0, plot_.shaded->from).y()) - height - 1;
        if (lowest > area_.top()) {
            paintLabel(painter, plot_.shaded->label,
                       placesAlong(sizeOf(plot_.shaded->label),
                                   {lowest, (lowest + area_.top()) / 2, area_.top()}),
                       taken);
        }
    }
}

void PlotPainter::paintAxes(QPainter& painter, QSizeF size) const {
    const QFontMetricsF metrics(painter.font());
    const double baseline = std::round(area_.bottom()) + 0.5;
    painter.setPen(QPen(ink(palette_, 0.4), 1));
    painter.drawLine(QPointF(area_.left(), baseline), QPointF(area_.right(), baseline));
    painter.setPen(ink(palette_, 0.72));
    const double room = area_.width() / std::max<double>(1, xTicks_.size());
    for (const Tick& tick : xTicks_) {
        const QPointF at(area_.left() + tick.share * area_.width(), baseline);
        painter.drawLine(at, at + QPointF(0, 3));
        paintTextAt(painter, at + QPointF(0, 4), Qt::AlignHCenter | Qt::AlignTop,
                    plot_.x.categories.isEmpty()
                        ? tick.label
                        : metrics.elidedText(tick.label, Qt::ElideMiddle, room - 4));
    }
    for (const Tick& tick : yTicks_) {
        paintTextAt(painter, {area_.left() - 6, area_.bottom() - tick.share * area_.height()},
                    Qt::AlignRight | Qt::AlignVCenter, tick.label);
    }
    paintTextAt(painter, {area_.center().x(), size.height() - padding / 2},
                Qt::AlignHCenter | Qt::AlignBottom, plot_.x.title);
    painter.save();
    painter.translate(padding, area_.center().y());
    painter.rotate(-90);
    paintTextAt(painter, {}, Qt::AlignHCenter | Qt::AlignTop,
                metrics.elidedText(plot_.y.title, Qt::ElideRight, area_.height() + 4 * padding));
    painter.restore();
}

void PlotPainter::paintLegend(QPainter& painter) const {
    using Kind = Series::Kind;
    const QFontMetricsF metrics(painter.font());
    for (const auto& [index, box] : legend_) {
        const Series& series = plot_.series[index];
        const int style = series.style < 0 ? index : series.style;
        const QColor colour = seriesColour(style, palette_);
        const QRectF swatch(box.left(), box.center().y() - 5, swatchWidth, 10);
        const bool hidden = hidden_.contains(series.name);
        painter.setOpacity(hidden ? 0.35 : 1);
        if (series.kind == Kind::Bars || series.kind == Kind::Stack || series.kind == Kind::Band) {
            painter.fillRect(swatch, withAlpha(colour, series.kind == Kind::Bars ? 0.85 : 0.35));
        }
        if (series.kind != Kind::Bars && series.kind != Kind::Points) {
            painter.setPen(seriesPen(style, series.dashes, palette_));
            painter.drawLine(
                QLineF(swatch.left(), box.center().y(), swatch.right(), box.center().y()));
        }
        if (series.kind == Kind::Points || series.kind == Kind::MarkedLine) {
            paintMarker(painter, swatch.center(), style, colour);
        }
        painter.setPen(ink(palette_, 0.9));
        paintTextAt(painter, {swatch.right() + 5, box.center().y()},
                    Qt::AlignLeft | Qt::AlignVCenter,
                    metrics.elidedText(series.name, Qt::ElideRight, box.width() - swatchWidth - 4));
        if (hidden) {
            painter.drawLine(
                QLineF(swatch.right(), box.center().y(), box.right(), box.center().y()));
        }
    }
    painter.setOpacity(1);
}

} // namespace tightrope::ui
