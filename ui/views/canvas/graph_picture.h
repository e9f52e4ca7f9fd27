#pragma once

#include "ui/views/canvas/graph_scene.h"
#include "ui/views/canvas/shading.h"

#include <tightrope/model/editing/graph_edits.h>

namespace tightrope::ui {

/// A scene as it appears in one viewport: how much detail it has, and what lies under a pixel.
/// It refers to its parts, so make one for each use.
struct GraphPicture {
    enum class Detail {
        HeatMap, ///< A cell or a dot for each variable.
        Discs,   ///< A pie chart for each variable, and a square for each factor.
        Cards,   ///< Names, and a bar for each state.
    };

    struct Hit {
        int variable = -1;
        int state = -1; ///< Set only on a card's row.
        int factor = -1;

        bool operator==(const Hit& other) const = default;
    };

    const GraphScene& scene;
    const Shading& shading;
    const Selection& selection;
    Viewport viewport;

    Detail detail() const;
    /// Whether it is large enough for names, and for the factors over one variable.
    bool hasWords() const { return viewport.scale >= 52; }
    /// Empty if the shading has nothing for this graph.
    std::span<const double> distribution(int variable) const;
    Shading::Mark mark(int variable) const;
    bool showsHeat() const;
    bool isSelected(int variable) const;

    /// These are in pixels.
    QRectF variableBox(int variable) const;
    QRectF factorBox(int factor) const;
    QRectF stateRow(int variable, int row) const;
    /// The states that have a row on the card: all of a few, or the likeliest of many.
    std::vector<int> listedStates(int variable) const;

    Hit hitAt(QPointF pixel) const;
    /// Factors over one variable are left out, since they go with their variable.
    Selection within(const QRectF& pixels) const;
};

} // namespace tightrope::ui
