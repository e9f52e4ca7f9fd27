#pragma once

#include "ui/views/canvas/lettering.h"

#include <tightrope/model/factor_graph.h>

#include <QSizeF>

namespace tightrope::ui {

/// The room that one variable's words need, in ems, whatever its marginals are.
struct NodeShape {
    static constexpr int mostRows = 5;
    static constexpr double padding = 0.45;
    static constexpr double rowInset = 0.3;

    QSizeF name;  ///< In bold.
    QSizeF state; ///< Holds the name of any of its states.
    int states = 0;

    double headingHeight() const { return name.height() + 0.7; }
    double rowHeight() const { return state.height() + 0.2; }
    QSizeF card(int rows) const;
    QSizeF largestCard() const { return card(std::min(states, mostRows)); }
    /// The name, perhaps over the name of one state.
    QSizeF tag(bool withState) const;
};

std::vector<NodeShape> nodeShapes(const FactorGraph& graph);
/// The last row of a card that does not list every state.
QString moreStatesText(int count);

} // namespace tightrope::ui
