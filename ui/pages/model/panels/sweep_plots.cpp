#include "ui/pages/model/panels/sweep_plots.h"

#include "ui/support/labels.h"
#include "ui/support/theme.h"

#include <algorithm>
#include <cmath>

namespace tightrope::ui {
namespace {

Axis scaleAxisOf(const ScaleAxis& axis, const QString& title) {
    return {.title = title, .from = axis.from, .to = axis.to};
}

double withoutNoise(std::optional<double> share) {
    constexpr double noise = 1e-9;
    return !share ? std::nan("") : *share < noise ? 0 : *share;
}

std::array<Plot, 2> sweepCurves(const ScaleAxis& axis, std::span<const ScalePoint> points) {
    std::vector<ScalePoint> ordered(points.begin(), points.end());
    std::ranges::sort(ordered, {}, &ScalePoint::column);
    Series gap{.name = Tr::tr("Score overstated by"),
               .style = 5,
               .dashes = 0,
               .definition = Tr::tr(
                   "The integrality gap: the relaxed score minus the exact score, where proven.")};
    Series apart{.name = Tr::tr("Distance from exact"),
                 .style = 0,
                 .definition = Tr::tr("The integrality distance, where proven.")};
    Series floor{.name = Tr::tr("Undecided"),
                 .style = 1,
                 .definition =
                     Tr::tr("F, the mean fractionality, which the distance is never below.")};
    for (const ScalePoint& point : ordered) {
        const double scale = axis.scale(point.column);
        gap.add(scale, point.tight == true ? 0 : point.gap.value_or(std::nan("")));
        apart.add(scale, withoutNoise(point.distance));
        floor.add(scale, withoutNoise(point.fractionality));
    }
    const Axis scale = scaleAxisOf(axis, Tr::tr("Scale"));
    return {Plot{.x = scale,
                 .y = {.from = 0},
                 .series = {gap},
                 .hint = Tr::tr("The gap at each scale, where it is proven.")},
            Plot{.x = scale,
                 .y = {.from = 0},
                 .series = {apart, floor},
                 .hint = Tr::tr("The distance at each scale.")}};
}

template <class Colour>
Plot sweepMap(std::span<const ScaleAxis> axes, std::span<const ScalePoint> points, QPointF at,
              const QString& title, Colour colourOf) {
    QImage image(axes[0].steps, axes[1].steps, QImage::Format_ARGB32);
    image.fill(Qt::transparent);
    for (const ScalePoint& point : points) {
        image.setPixelColor(point.column, image.height() - 1 - point.row, colourOf(point));
    }
    return {.title = title,
            .x = scaleAxisOf(axes[0], Tr::tr("First scale")),
            .y = scaleAxisOf(axes[1], Tr::tr("Second scale")),
            .series = {{.kind = Series::Kind::Points, .x = {at.x()}, .y = {at.y()}}},
            .raster = Raster{image, QRectF(QPointF(axes[0].scale(-0.5), axes[1].scale(-0.5)),
                                           QPointF(axes[0].scale(axes[0].steps - 0.5),
                                                   axes[1].scale(axes[1].steps - 0.5)))}};
}

} // namespace

std::array<Plot, 2> sweepPlots(std::span<const ScaleAxis> axes, std::span<const ScalePoint> points,
                               QPointF at) {
    if (axes.size() == 1) {
        return sweepCurves(axes[0], points);
    }
    // The print colours, so that "dark" is true on screen and in exports alike.
    const QColor unproven(0x9aa5b4);
    const bool allProven = std::ranges::all_of(
        points, [](const ScalePoint& point) { return point.distance.has_value(); });
    const QString grey = allProven ? "" : Tr::tr(", grey unproven");
    return {sweepMap(axes, points, at, Tr::tr("Pale is tight%1").arg(grey),
                     [&](const ScalePoint& point) {
                         return point.tight ? printTheme().heat(*point.tight ? 0 : 0.85) : unproven;
                     }),
            sweepMap(axes, points, at, Tr::tr("Distance: pale 0, dark ½%1").arg(grey),
                     [&](const ScalePoint& point) {
                         return point.distance ? printTheme().heat(2 * *point.distance) : unproven;
                     })};
}

} // namespace tightrope::ui
