#pragma once

#include <tightrope/model/layout/layout.h>

#include <QRectF>

#include <memory>

namespace tightrope::ui {

/// Where a graph's variables and factors lie, in layout units. It never changes once made.
class GraphScene {
public:
    /// The layout has a position for each variable.
    GraphScene(std::shared_ptr<const FactorGraph> graph, std::shared_ptr<const Layout> layout);
    static std::shared_ptr<const GraphScene> empty();

    const FactorGraph& graph() const { return *graph_; }
    const std::shared_ptr<const FactorGraph>& sharedGraph() const { return graph_; }
    const std::shared_ptr<const Layout>& layout() const { return layout_; }
    QPointF variableAt(int variable) const {
        return {(*layout_)[variable].x, (*layout_)[variable].y};
    }
    /// A factor sits among its variables, and steps aside from whatever is already there.
    QPointF factorAt(int factor) const;
    /// In rising order.
    std::vector<int> variablesIn(const QRectF& area) const;
    /// Every factor whose square or edges may cross the area, and some others, in rising order.
    std::vector<int> factorsNear(const QRectF& area) const;

    /// Of the variables' centres.
    QRectF bounds() const { return bounds_; }
    /// The columns and rows, if the variables fill a rectangle like pixels; otherwise empty.
    QSize lattice() const { return lattice_; }

    /// Where a variable's states start among the marginals.
    int offset(int variable) const { return offsets_[variable]; }
    int variableEntries() const { return offsets_.back(); }

private:
    void placeFactors() const;
    void boundFactors() const;

    std::shared_ptr<const FactorGraph> graph_;
    std::shared_ptr<const Layout> layout_;
    std::vector<int> offsets_;
    QRectF bounds_;
    QSize lattice_;
    mutable std::vector<QPointF> factors_; ///< Placed on first use: a heat map never needs them.
    mutable std::vector<QRectF> reaches_;  ///< Around each batch of consecutive factors.
};

/// The part of a scene that a widget or a figure shows.
struct Viewport {
    QPointF centre;
    double scale = 150; ///< Pixels per layout unit.
    QSizeF size;

    QPointF toScreen(QPointF point) const {
        return (point - centre) * scale + QPointF(size.width(), size.height()) / 2;
    }
    QPointF toScene(QPointF pixel) const {
        return (pixel - QPointF(size.width(), size.height()) / 2) / scale + centre;
    }
    /// What is visible, and `margin` units around it.
    QRectF visible(double margin) const;
    static Viewport fitting(const GraphScene& scene, QSizeF size);
};

} // namespace tightrope::ui
