#include "ui/views/charts/plot_geometry.h"

#include <algorithm>
#include <cmath>

namespace tightrope::ui {

namespace {

/// Dashing a line that ends millions of pixels away takes seconds.
double withinReach(double share) {
    return std::clamp(share, -100.0, 101.0);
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
    std::vector<int> indices = reducedIndices(std::span(values).subspan(offset, last - first));
    for (int& index : indices) {
        index += static_cast<int>(offset);
    }
    return indices;
}

QList<QPointF> PlotGeometry::trace(const Series& series, const std::vector<double>& values) const {
    QList<QPointF> points;
    for (const int index : visibleIndices(series)) {
        const double x = x_.share(series.x[index]);
        const double y = y_.share(values[index]);
        if (std::isfinite(x) && std::isfinite(y)) {
            points.append({withinReach(x), withinReach(y)});
        }
    }
    return points;
}

QList<QPointF> PlotGeometry::barOutline(const Placed& bars) const {
    QList<QPointF> outline;
    const double base = withinReach(y_.share(0));
    for (const int index : visibleIndices(bars.series)) {
        const double centre = bars.series.x[index] + bars.barOffset;
        const double left = withinReach(x_.share(centre - bars.barWidth / 2));
        const double right = withinReach(x_.share(centre + bars.barWidth / 2));
        const double top = y_.share(bars.series.y[index]);
        if (std::isfinite(left) && std::isfinite(top)) {
            outline.append(
                {{left, base}, {left, withinReach(top)}, {right, withinReach(top)}, {right, base}});
        }
    }
    return outline;
}

QPointF PlotGeometry::toPixels(QPointF shares) const {
    return area_.bottomLeft() + QPointF(shares.x() * area_.width(), -shares.y() * area_.height());
}

QPointF PlotGeometry::toValues(QPointF pixels) const {
    return {x_.value((pixels.x() - area_.left()) / area_.width()),
            y_.value((area_.bottom() - pixels.y()) / area_.height())};
}

} // namespace tightrope::ui
