#include "ui/views/canvas/graph_scene.h"

#include <algorithm>
#include <cmath>
#include <unordered_set>

namespace tightrope::ui {
namespace {

constexpr int factorsInBatch = 8;

QSize latticeOf(const Layout& layout, const QRectF& bounds) {
    const double columns = std::round(bounds.width()) + 1;
    const double rows = std::round(bounds.height()) + 1;
    const auto whole = [](double value) { return std::abs(value - std::round(value)) < 1e-6; };
    const bool filled = columns >= 3 && rows >= 3 && columns * rows == std::ssize(layout) &&
                        std::ranges::all_of(layout, [&](const Point& point) {
                            return whole(point.x - bounds.left()) && whole(point.y - bounds.top());
                        });
    return filled ? QSize(static_cast<int>(columns), static_cast<int>(rows)) : QSize(0, 0);
}

std::uint64_t spotOf(QPointF point) {
    const auto cell = [](double value) {
        return static_cast<std::uint32_t>(std::llround(value * 8));
    };
    return std::uint64_t{cell(point.x())} << 32 | cell(point.y());
}

} // namespace

GraphScene::GraphScene(std::shared_ptr<const FactorGraph> graph,
                       std::shared_ptr<const Layout> layout)
    : graph_(std::move(graph)), layout_(std::move(layout)), offsets_{0}, lattice_(0, 0) {
    offsets_.reserve(graph_->variableCount() + 1);
    for (const int states : graph_->stateCounts()) {
        offsets_.push_back(offsets_.back() + states);
    }
    if (!layout_->empty()) {
        const auto [left, right] = std::ranges::minmax(*layout_, {}, &Point::x);
        const auto [top, bottom] = std::ranges::minmax(*layout_, {}, &Point::y);
        bounds_ = QRectF(QPointF(left.x, top.y), QPointF(right.x, bottom.y));
        lattice_ = latticeOf(*layout_, bounds_);
    }
}

std::shared_ptr<const GraphScene> GraphScene::empty() {
    return std::make_shared<const GraphScene>(std::make_shared<const FactorGraph>(),
                                              std::make_shared<const Layout>());
}

QPointF GraphScene::factorAt(int factor) const {
    if (factors_.empty()) {
        placeFactors();
    }
    return factors_[factor];
}

std::vector<int> GraphScene::variablesIn(const QRectF& area) const {
    std::vector<int> found;
    for (int variable = 0; const Point& at : *layout_) {
        if (at.y >= area.top() && at.y <= area.bottom() && at.x >= area.left() &&
            at.x <= area.right()) {
            found.push_back(variable);
        }
        ++variable;
    }
    return found;
}

std::vector<int> GraphScene::factorsNear(const QRectF& area) const {
    if (reaches_.empty()) {
        boundFactors();
    }
    std::vector<int> found;
    for (int first = 0; const QRectF& reach : reaches_) {
        const int end = std::min(first + factorsInBatch, graph_->factorCount());
        for (int factor = reach.intersects(area) ? first : end; factor < end; ++factor) {
            found.push_back(factor);
        }
        first = end;
    }
    return found;
}

void GraphScene::boundFactors() const {
    constexpr double aside = 1.2; // As far as placeFactors() strays from a factor's variables.
    const auto around = [](QPointF at) {
        return QRectF(at, at).adjusted(-aside, -aside, aside, aside);
    };
    reaches_.resize((graph_->factorCount() + factorsInBatch - 1) / factorsInBatch);
    for (int factor = 0; factor < graph_->factorCount(); ++factor) {
        QRectF& reach = reaches_[factor / factorsInBatch];
        for (const int variable : graph_->scope(factor)) {
            reach |= around(variableAt(variable));
        }
        if (graph_->scope(factor).empty()) {
            reach |= around(bounds_.topLeft());
        }
    }
}

void GraphScene::placeFactors() const {
    const bool avoidOverlaps = graph_->factorCount() < 50'000;
    std::unordered_set<std::uint64_t> taken;
    for (int variable = 0; avoidOverlaps && variable < graph_->variableCount(); ++variable) {
        taken.insert(spotOf(variableAt(variable)));
    }
    factors_.reserve(graph_->factorCount());
    for (int factor = 0; factor < graph_->factorCount(); ++factor) {
        const auto scope = graph_->scope(factor);
        QPointF home = bounds_.topLeft() - QPointF(0.5, 0.5);
        QPointF aside(0.14, 0);
        if (scope.size() == 1) {
            home = variableAt(scope[0]) + QPointF(-0.36, -0.36);
        } else if (!scope.empty()) {
            home = {};
            for (const int variable : scope) {
                home += variableAt(variable) / static_cast<double>(scope.size());
            }
            const QPointF along = variableAt(scope.back()) - variableAt(scope.front());
            const double length = std::hypot(along.x(), along.y());
            // The factor can slide along a long edge. On a short one it must move sideways.
            const bool slides = scope.size() == 2 && length > 1.3;
            aside = length < 1e-6 ? aside
                    : slides      ? along * 0.19
                                  : QPointF(-1.3 * along.y(), along.x()) *
                                   (scope.size() > 2 ? 0.42 : 0.16) / length;
        }
        QPointF spot = home;
        for (int attempt = 1; avoidOverlaps && attempt < 5 && !taken.insert(spotOf(spot)).second;
             ++attempt) {
            const int steps = (attempt + 1) / 2;
            spot = home + aside * (scope.size() < 2 ? attempt : attempt % 2 == 1 ? steps : -steps);
        }
        factors_.push_back(spot);
    }
}

QRectF Viewport::visible(double margin) const {
    return QRectF(toScene({0, 0}), toScene({size.width(), size.height()}))
        .adjusted(-margin, -margin, margin, margin);
}

Viewport Viewport::fitting(const GraphScene& scene, QSizeF size) {
    const QSizeF extent = scene.bounds().size() + QSizeF(1.05, 1.0);
    // Larger views keep a strip free for the caption.
    const double border = size.height() > 160 ? 30 : 0;
    const double scale = std::min((size.width() - border / 2) / extent.width(),
                                  (size.height() - border) / extent.height());
    const double chosen =
        std::clamp(scale, 1e-3, scene.graph().variableCount() < 2 ? 150.0 : 210.0);
    return {scene.bounds().center() - QPointF(0, border / 4 / chosen), chosen, size};
}

} // namespace tightrope::ui
