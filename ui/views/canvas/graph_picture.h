#pragma once

#include "ui/views/canvas/graph_scene.h"
#include "ui/views/canvas/shading.h"
#include "ui/views/canvas/spotlight.h"

#include <tightrope/model/editing/graph_edits.h>

namespace tightrope::ui {

/// A scene as it appears in one viewport: how much detail it has, and what lies under a pixel.
/// It refers to its parts, so make one for each use.
struct GraphPicture {
    enum class Detail {
        HeatMap, ///< A cell or a dot for each variable.
        Discs,   ///< A pie chart for each variable, with names wherever there is room.
        Names,   ///< A tag with each variable's name, in the colour of its state.
        Tags,    ///< The same, over the name of its state.
        Cards,   ///< The name, over a bar for each state that has weight.
        Matrix,
    };

    struct Hit {
        int variable = -1;
        int state = -1; ///< Set only on a card's row or a matrix's cell.
        int factor = -1;

        bool operator==(const Hit& other) const = default;
    };

    const GraphScene& scene;
    const Shading& shading;
    const Selection& selection;
    const Spotlight& spotlight;
    Viewport viewport;
    Detail detail = richestDetail(scene, viewport.scale);

    /// The most that can be read at this scale.
    static Detail richestDetail(const GraphScene& scene, double scale);
    /// The size of the variables' names, in pixels.
    double lettering() const;
    double factorLettering() const { return std::clamp(0.8 * lettering(), 10.0, 14.0); }

    /// Empty if the shading has nothing for this graph.
    std::span<const double> distribution(int variable) const;
    /// -1 if there is no distribution.
    int likeliestState(int variable) const;
    bool isFractional(int variable) const;
    /// Whether it is fractional or in a conflict, or where the picture shows heat, whether it has
    /// any. Probabilities are not called fractional.
    bool standsOut(int variable) const;
    Shading::Mark mark(int variable) const;
    bool showsHeat() const;
    bool isSelected(int variable) const;
    bool isBroken(int factor) const;
    bool isOnTrial(int variable) const;
    /// A marginal, or a probability as a percentage.
    QString weightInBrief(double weight) const;
    /// Whether any of the factor's variables is outside the spotlight. Unless those are hidden, a
    /// selected factor stays lit.
    bool dimsFactor(int factor) const;

    /// These are in pixels, and empty for what is not drawn.
    QRectF variableBox(int variable) const;
    QRectF factorBox(int factor) const;
    QRectF stateBox(int variable, int state) const;
    QRectF cardRow(int variable, const QRectF& card, int row) const;
    /// The badge that tells of evidence, or of the shading's mark.
    QRectF badgeBox(int variable, const QRectF& node) const;
    /// The states that have a row on the card: those with weight, or the heaviest if they are
    /// many. A last row counts the rest, unless it could as well name the only one.
    std::vector<int> listedStates(int variable) const;

    Hit hitAt(QPointF pixel) const;
    /// Factors over one variable are left out, since they go with their variable.
    Selection within(const QRectF& pixels) const;
};

} // namespace tightrope::ui
