#include "ui/views/charts/plot_geometry.h"

#include <algorithm>
#include <cmath>

namespace tightrope::ui {

namespace {

void removeNoise(Series& series, double noise) {
    for (std::vector<double>* values : {&series.y, &series.low, &series.high}) {
        std::ranges::replace_if(
            *values, [noise](double value) { return std::abs(value) < noise; }, 0.0);
    }
}

double smallestSpacing(const std::vector<double>& positions) {
    double spacing = 0;
    for (std::size_t index = 1; index < positions.size(); ++index) {
        const double step = std::abs(positions[index] - positions[index - 1]);
        spacing = spacing == 0 ? step : std::min(spacing, step);
    }
    return spacing > 0 ? spacing : 1;
}

} // namespace

PlotGeometry::PlotGeometry(Plot plot, const PlotView& view) : plot_(std::move(plot)) {
    std::vector<double> stackTop;
    for (Series series : plot_.series) {
        series.style = series.style < 0 ? static_cast<int>(placed_.size()) : series.style;
        removeNoise(series, plot_.y.noise);
        const bool hidden = view.hidden.contains(series.name);
        if (hidden) {
            series.x = series.y = series.low = series.high = {};
        } else if (series.kind == Series::Kind::Stack) {
            stackTop.resize(series.x.size());
            series.low = stackTop;
            for (std::size_t at = 0; at < stackTop.size(); ++at) {
                stackTop[at] += std::isfinite(series.y[at]) ? series.y[at] : 0;
            }
            series.high = stackTop;
        }
        placed_.push_back({.series = std::move(series), .hidden = hidden});
    }
    placeBars();
    chooseScales(plot_, view);
}

void PlotGeometry::placeBars() {
    const auto isBars = [](const Placed& each) {
        return each.series.kind == Series::Kind::Bars && !each.hidden;
    };
    const double groups = static_cast<double>(std::ranges::count_if(placed_, isBars));
    int group = 0;
    for (Placed& each : placed_) {
        if (isBars(each)) {
            each.barWidth = 0.86 * smallestSpacing(each.series.x) / groups;
            each.barOffset = (group++ - (groups - 1) / 2) * each.barWidth;
        }
    }
}

void PlotGeometry::chooseScales(const Plot& plot, const PlotView& view) {
    Axis xAxis = plot.x;
    Axis yAxis = plot.y;
    xAxis.logarithmic = view.logarithmicX.value_or(xAxis.logarithmic);
    yAxis.logarithmic = view.logarithmicY.value_or(yAxis.logarithmic);
    std::vector<double> xs;
    std::vector<double> ys;
    double xMargin = 0;
    for (const auto& [series, offset, width, hidden] : placed_) {
        xs.insert(xs.end(), series.x.begin(), series.x.end());
        if (series.kind == Series::Kind::Bars && !series.x.empty()) {
            xs.push_back(std::ranges::min(series.x) + offset - 0.6 * width);
            xs.push_back(std::ranges::max(series.x) + offset + 0.6 * width);
            // Counts on a logarithmic axis rise from 1, however large the smallest is.
            ys.insert(ys.end(), {0.0, yAxis.whole ? 1.0 : 0.0});
            yAxis.from = std::ranges::min(series.y) >= 0 ? yAxis.from.value_or(0) : yAxis.from;
        } else if (series.kind == Series::Kind::Points || series.kind == Series::Kind::MarkedLine) {
            xMargin = plot.x.categories.isEmpty() ? 0.04 : 0.15;
        }
    }
    for (const ReferenceLine& line : plot.references) {
        (line.orientation == Qt::Horizontal ? ys : xs).push_back(line.value);
    }
    if (plot.raster) {
        xs.insert(xs.end(), {plot.raster->extent.left(), plot.raster->extent.right()});
        ys.insert(ys.end(), {plot.raster->extent.top(), plot.raster->extent.bottom()});
    }
    if (xAxis.from) {
        xs.push_back(*xAxis.from); // A logarithmic axis must hear of a 0 to make room for it.
    }
    x_ = Scale(xAxis, xs, plot.raster ? 0 : xMargin, view.zoomX);
    for (const Placed& each : placed_) {
        for (const int index : visibleIndices(each.series)) {
            for (const auto* values : {&each.series.y, &each.series.low, &each.series.high}) {
                if (index < std::ssize(*values)) {
                    ys.push_back((*values)[index]);
                }
            }
        }
    }
    y_ = Scale(yAxis, ys, plot.raster ? 0 : 0.06, view.zoomY);
}

std::vector<int> PlotGeometry::visibleIndices(const Series& series) const {
    auto first = series.x.begin();
    auto last = series.x.end();
    if (std::ranges::is_sorted(series.x)) {
        // One more point at each end carries a line to the edge.
        first = std::ranges::lower_bound(series.x, x_.value(0));
        last = std::ranges::upper_bound(series.x, x_.value(1));
        first -= first == series.x.begin() ? 0 : 1;
        last += last == series.x.end() ? 0 : 1;
    }
    const auto offset = first - series.x.begin();
    const std::vector<double>& values = series.kind == Series::Kind::Band ? series.high : series.y;
    const int limit = std::max(2000, static_cast<int>(area_.width()));
    std::vector<int> indices =
        reducedIndices(std::span(values).subspan(offset, last - first), limit);
    for (int& index : indices) {
        index += static_cast<int>(offset);
    }
    return indices;
}

QList<QPointF> PlotGeometry::trace(const Series& series, const std::vector<double>& values) const {
    QList<QPointF> points;
    for (const int index : visibleIndices(series)) {
        const QPointF point = toPixels(series.x[index], values[index]);
        if (std::isfinite(point.x() + point.y())) {
            points.append(point);
        }
    }
    return points;
}

QList<QPointF> PlotGeometry::barOutline(const Placed& bars) const {
    QList<QPointF> outline;
    const double base = toPixels(0, 0).y();
    for (const int index : visibleIndices(bars.series)) {
        const double centre = bars.series.x[index] + bars.barOffset;
        const QPointF left = toPixels(centre - bars.barWidth / 2, bars.series.y[index]);
        const QPointF right = toPixels(centre + bars.barWidth / 2, bars.series.y[index]);
        if (std::isfinite(left.x() + left.y())) {
            outline.append({{left.x(), base}, left, right, {right.x(), base}});
        }
    }
    return outline;
}

QPointF PlotGeometry::toPixels(double x, double y) const {
    return area_.bottomLeft() + QPointF(x_.share(x) * area_.width(), -y_.share(y) * area_.height());
}

QPointF PlotGeometry::toValues(QPointF pixels) const {
    return {x_.value((pixels.x() - area_.left()) / area_.width()),
            y_.value((area_.bottom() - pixels.y()) / area_.height())};
}

QList<QPointF> confinedTo(const QRectF& box, const QList<QPointF>& points) {
    QList<QPointF> confined;
    const auto add = [&](QPointF point) {
        confined.append({std::clamp(point.x(), box.left(), box.right()),
                         std::clamp(point.y(), box.top(), box.bottom())});
    };
    for (qsizetype index = 0; index < points.size(); ++index) {
        const QPointF from = points[std::max<qsizetype>(0, index - 1)];
        const QPointF step = points[index] - from;
        // A corner wherever the segment crosses the line of an edge keeps its slope inside.
        std::vector<double> crossings{
            (box.left() - from.x()) / step.x(), (box.right() - from.x()) / step.x(),
            (box.top() - from.y()) / step.y(), (box.bottom() - from.y()) / step.y()};
        std::erase_if(crossings, [](double share) { return !(share > 0 && share < 1); });
        std::ranges::sort(crossings);
        for (const double share : crossings) {
            add(from + share * step);
        }
        add(points[index]);
    }
    return confined;
}

} // namespace tightrope::ui
