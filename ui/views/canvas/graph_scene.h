#pragma once

#include "ui/views/canvas/matrix_geometry.h"
#include "ui/views/canvas/pair_factors.h"
#include "ui/views/canvas/rule_blocks.h"
#include "ui/views/canvas/run_index.h"
#include "ui/views/canvas/state_colours.h"

#include <tightrope/model/layout/boxes.h>

#include <algorithm>
#include <array>
#include <memory>
#include <mutex>

namespace tightrope::ui {

/// Where a graph's variables and factors lie, in layout units. Each variable has room for its
/// largest card, and no two rooms overlap. A scene never changes, so threads may share it.
class GraphScene {
public:
    /// The last two are matrices with a row for each variable, and a column for each state or for
    /// each variable.
    enum class Form { Graph, States, Pairs };

    /// As a project stores them. Any other name is no form.
    static std::string nameOf(Form form);
    static std::optional<Form> formNamed(std::string_view name);

    /// The layout has a position for each variable. Without a form, a dense graph is a matrix.
    GraphScene(std::shared_ptr<const FactorGraph> graph, std::shared_ptr<const Layout> layout,
               std::optional<Form> form = {});
    static std::shared_ptr<const GraphScene> empty();

    const FactorGraph& graph() const { return *graph_; }
    const std::shared_ptr<const FactorGraph>& sharedGraph() const { return graph_; }
    /// The layout that was given, spread out if its cards would overlap.
    const std::shared_ptr<const Layout>& layout() const { return layout_; }
    /// Of the layout's positions.
    QRectF bounds() const { return bounds_; }

    /// Null unless the scene is a matrix.
    const MatrixGeometry* matrix() const { return matrix_ ? &*matrix_ : nullptr; }
    /// Null unless it is a matrix of pairs.
    const PairFactors* pairs() const { return pairs_ ? &*pairs_ : nullptr; }
    Form form() const { return pairs_ ? Form::Pairs : matrix_ ? Form::States : Form::Graph; }
    /// The columns and rows, if the variables fill a rectangle like pixels; otherwise empty.
    QSize lattice() const { return lattice_; }
    /// Whether it is a Bayesian network, which is drawn with arrows.
    bool isDirected() const { return !children_.empty(); }
    bool hasNames() const { return hasNames_; }

    const NodeShape& shape(int variable) const { return shapes_[variable]; }
    const StateColours& stateColours() const { return stateColours_; }
    /// The size of the cards' lettering.
    double em() const { return em_; }
    /// The largest lettering at which no two tags would touch; 0 if the scene is not drawn as tags.
    double tagEm(bool withState) const { return tagEms_[withState ? 1 : 0]; }
    /// No two variables are nearer than this.
    double spacing() const { return spacing_; }

    QPointF variableAt(int variable) const {
        return matrix_ ? matrix_->row(variable).center() * em_
                       : QPointF((*layout_)[variable].x, (*layout_)[variable].y);
    }
    QRectF room(int variable) const;
    /// Around everything that is drawn, or around some variables' rooms.
    QRectF extent(std::span<const int> variables = {}) const;
    /// Those whose rooms may cross the area, in rising order.
    std::vector<int> variablesNear(const QRectF& area) const;

    /// The variable beside which a factor's mark stands: its only one, or its child. -1 if the
    /// mark lies among the factor's variables.
    int ownerOf(int factor) const;
    /// A factor sits among its variables, and steps aside from whatever is already there.
    QPointF factorAt(int factor) const;
    /// If there are too many for that, each stays in the middle of its variables.
    bool placesMarks() const { return !factors_.empty(); }
    const RuleBlocks& blocks() const { return blocks_; }
    /// Whether its title goes beside its mark: one of a few rules or named factors that need words.
    bool isTitled(int factor) const { return std::ranges::binary_search(titled_, factor); }
    /// Every factor whose mark or edges may cross the area, and some others, in rising order.
    std::vector<int> factorsNear(const QRectF& area) const;

    /// Where a variable's states start among the marginals.
    int offset(int variable) const { return offsets_[variable]; }
    int variableEntries() const { return offsets_.back(); }

private:
    void makeRoom();
    void measureTags();
    void chooseTitled();
    void placeFactors();
    QRectF boundsOfFactors(int first, int end) const;
    QPointF middleOf(int factor) const;
    /// The places for a mark, in the order in which they are tried.
    QPointF placeToTry(int factor, QPointF middle, int attempt) const;

    std::shared_ptr<const FactorGraph> graph_;
    std::shared_ptr<const Layout> layout_;
    std::vector<NodeShape> shapes_;
    StateColours stateColours_;
    std::vector<int> offsets_{0};
    std::optional<MatrixGeometry> matrix_;
    std::optional<PairFactors> pairs_;
    QRectF bounds_;
    QRectF extent_;
    QSize lattice_{0, 0};
    QSizeF largestRoom_{0, 0};
    double em_ = 0.1;
    std::vector<int> children_; ///< Of a Bayesian network's factors.
    std::array<double, 2> tagEms_{};
    double spacing_ = 1;
    bool hasNames_ = false;
    std::vector<QPointF> factors_; ///< Empty if there are too many: each is then at its middle.
    std::vector<int> titled_;
    RuleBlocks blocks_;
    RunIndex variableIndex_;
    mutable std::once_flag factorsIndexed_; ///< An image's factors are not drawn from afar.
    mutable RunIndex factorIndex_;
};

/// The pixels that the caption takes at the top of a view, and the legend at the bottom.
inline constexpr double captionStrip = 22;

/// The part of a scene that a widget or a figure shows.
struct Viewport {
    QPointF centre;
    double scale = 150; ///< Pixels per layout unit.
    QSizeF size;

    QPointF toScreen(QPointF point) const {
        return (point - centre) * scale + QPointF(size.width(), size.height()) / 2;
    }
    QRectF toScreen(const QRectF& area) const {
        return {toScreen(area.topLeft()), area.size() * scale};
    }
    QPointF toScene(QPointF pixel) const {
        return (pixel - QPointF(size.width(), size.height()) / 2) / scale + centre;
    }
    /// What is visible, and `margin` units around it.
    QRectF visible(double margin) const;
    /// Shows some variables, or all, between the caption and the legend.
    static Viewport fitting(const GraphScene& scene, QSizeF size,
                            std::span<const int> variables = {});
};

inline QRectF rectAround(QPointF centre, QSizeF size) {
    return {centre - QPointF(size.width(), size.height()) / 2, size};
}

inline Box boxOf(const QRectF& rect) {
    return {{rect.center().x(), rect.center().y()}, {rect.width(), rect.height()}};
}

} // namespace tightrope::ui
