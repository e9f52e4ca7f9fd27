#include <tightrope/inference/explore/scale_sweep.h>

#include <tightrope/core/error.h>
#include <tightrope/core/parallel.h>
#include <tightrope/model/editing/graph_edits.h>
#include <tightrope/model/wide/rule_diagrams.h>

#include <algorithm>
#include <mutex>

namespace tightrope {

double ScaleAxis::scale(double step) const {
    return from + (to - from) * step / (steps - 1);
}

bool sweepsQuickly(const FactorGraph& graph) {
    constexpr std::size_t mostEntries = 2000;
    std::size_t entries = 0;
    for (int factor = 0; factor < graph.factorCount(); ++factor) {
        entries += graph.isWide(factor) ? graph.wideFactor(factor).arcCount()
                                        : graph.scores(factor).size();
    }
    return entries <= mostEntries;
}

std::vector<ScalePoint> sweepScales(const FactorGraph& graph, AnalysisOptions options,
                                    std::span<const ScaleAxis> axes, const RunControl& control,
                                    const std::function<void(const ScalePoint&)>& onPoint) {
    if (axes.empty() || axes.size() > 2 ||
        std::ranges::any_of(axes, [](const ScaleAxis& axis) { return axis.steps < 2; })) {
        throw Error("a sweep needs one axis or two, each with at least two steps");
    }
    options.boundDistance = false;
    options.exact.workLimit = 3e8;

    const int columns = axes[0].steps;
    const int count = columns * (axes.size() == 2 ? axes[1].steps : 1);
    std::vector<ScalePoint> points;
    std::mutex reporting;
    parallelFor(count, control.threadCount(), [&](int index, int /*worker*/) {
        if (control.shouldStop()) {
            return;
        }
        ScalePoint point{.column = index % columns, .row = index / columns};
        FactorGraph scaled = graph;
        scaleFactors(scaled, axes[0].factors, axes[0].scale(point.column));
        if (axes.size() == 2) {
            scaleFactors(scaled, axes[1].factors, axes[1].scale(point.row));
        }
        const Analysis answer = analyse(compile(scaled), options, control.nested());
        if (control.shouldStop()) {
            return;
        }
        point.tight = answer.tight;
        point.gap = answer.integralityGap;
        point.distance = answer.integralityDistance;
        if (answer.relaxed && answer.relaxed->status == Status::Optimal) {
            point.fractionality = meanFractionality(*answer.coordinates, answer.relaxed->marginals);
        }
        const std::lock_guard lock(reporting);
        points.push_back(point);
        control.report({.stage = "sweeping", .share = static_cast<double>(points.size()) / count});
        if (onPoint) {
            onPoint(point);
        }
    });
    std::ranges::sort(points, {},
                      [](const ScalePoint& point) { return std::pair(point.row, point.column); });
    return points;
}

} // namespace tightrope
