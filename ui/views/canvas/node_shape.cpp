#include "ui/views/canvas/node_shape.h"

#include "ui/support/labels.h"

namespace tightrope::ui {
namespace {

QSizeF blockSize(const std::string& name, bool bold) {
    const TextBlock block(toQt(name), bold);
    return {block.width, block.height()};
}

int digitsOf(int number) {
    return number < 10 ? 1 : 1 + digitsOf(number / 10);
}

} // namespace

QSizeF NodeShape::card(int rows) const {
    constexpr double narrowest = 6.2;
    constexpr double numberColumn = 2.9;
    static const double digit = textWidth("0");
    static const double more = textWidth(moreStatesText(2)) - digit;
    double row = state.width() + numberColumn;
    if (states > 2) {
        // The counted states have a weight to show only if there are too many rows to list.
        row =
            std::max(row, more + digit * digitsOf(states) + (states > mostRows ? numberColumn : 0));
    }
    return {std::max({narrowest, name.width() + 1.4, row + 2 * (padding + rowInset)}),
            headingHeight() + rows * rowHeight() + padding};
}

QSizeF NodeShape::tag(bool withState) const {
    constexpr double narrowest = 2.4; // Holds a number.
    return withState ? QSizeF(std::max({narrowest, name.width(), state.width()}) + 0.6,
                              name.height() + state.height() + 0.3)
                     : name + QSizeF(0.6, 0.35);
}

std::vector<NodeShape> nodeShapes(const FactorGraph& graph) {
    // Digits are equally wide, so names that are only numbers need no measuring.
    const double digit = textWidth("0");
    const double boldDigit = textWidth("0", true);
    const double prefix = textWidth("x", true);
    std::vector<NodeShape> shapes(graph.variableCount());
    for (int variable = 0; NodeShape & shape : shapes) {
        shape.states = graph.states(variable);
        shape.name = graph.hasVariableName(variable)
                         ? blockSize(graph.variableName(variable), true)
                         : QSizeF(prefix + boldDigit * digitsOf(variable), lineHeight);
        shape.state = {digit * digitsOf(shape.states - 1), lineHeight};
        for (int state = 0; graph.hasStateNames(variable) && state < shape.states; ++state) {
            shape.state =
                shape.state.expandedTo(blockSize(graph.stateName(variable, state), false));
        }
        ++variable;
    }
    return shapes;
}

QString moreStatesText(int count) {
    return Tr::tr("%1 more").arg(count);
}

} // namespace tightrope::ui
