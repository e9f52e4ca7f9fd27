#include "ui/views/canvas/graph_picture.h"

#include <algorithm>
#include <numeric>

namespace tightrope::ui {
namespace {

// In layout units.
constexpr double discRadius = 0.29;
constexpr double nodeCardWidth = 0.66;
constexpr double nodeCardHeading = 0.21;
constexpr double nodeCardRow = 0.135;
constexpr double nodeCardPadding = 0.045;
constexpr int mostCardRows = 4;

} // namespace

GraphPicture::Detail GraphPicture::detail() const {
    const int count = scene.graph().variableCount();
    const bool isImage = !scene.lattice().isEmpty() && count > 400;
    const double smallestDiscs = isImage ? 28 : count > 150 ? 18 : 7;
    return viewport.scale >= 96              ? Detail::Cards
           : viewport.scale >= smallestDiscs ? Detail::Discs
                                             : Detail::HeatMap;
}

std::span<const double> GraphPicture::distribution(int variable) const {
    if (std::ssize(shading.marginals) != scene.variableEntries()) {
        return {};
    }
    return std::span(shading.marginals)
        .subspan(scene.offset(variable), scene.graph().states(variable));
}

Shading::Mark GraphPicture::mark(int variable) const {
    return variable < std::ssize(shading.marks) ? shading.marks[variable] : Shading::Mark::None;
}

bool GraphPicture::showsHeat() const {
    return !shading.heat.empty() && std::ssize(shading.heat) == scene.graph().variableCount();
}

bool GraphPicture::isSelected(int variable) const {
    return std::ranges::binary_search(selection.variables, variable);
}

QRectF GraphPicture::variableBox(int variable) const {
    QSizeF size(2 * discRadius, 2 * discRadius);
    if (detail() == Detail::Cards) {
        const int rows = std::min(scene.graph().states(variable), mostCardRows);
        size = {nodeCardWidth, nodeCardHeading + rows * nodeCardRow + nodeCardPadding};
    } else if (detail() == Detail::HeatMap) {
        const double side = scene.lattice().isEmpty() ? std::max(0.7, 4 / viewport.scale) : 1;
        size = {side, side};
    }
    QRectF box({}, size * viewport.scale);
    box.moveCenter(viewport.toScreen(scene.variableAt(variable)));
    return box;
}

QRectF GraphPicture::factorBox(int factor) const {
    const bool alone = scene.graph().scope(factor).size() < 2;
    const double side = std::max(4.0, viewport.scale * (alone ? 0.085 : 0.125));
    QRectF box(0, 0, side, side);
    box.moveCenter(viewport.toScreen(scene.factorAt(factor)));
    return box;
}

QRectF GraphPicture::stateRow(int variable, int row) const {
    const double unit = viewport.scale;
    return {variableBox(variable).topLeft() +
                QPointF(nodeCardPadding, nodeCardHeading + row * nodeCardRow) * unit,
            QSizeF(nodeCardWidth - 2 * nodeCardPadding, nodeCardRow) * unit};
}

std::vector<int> GraphPicture::listedStates(int variable) const {
    std::vector<int> states(scene.graph().states(variable));
    std::iota(states.begin(), states.end(), 0);
    if (std::ssize(states) > mostCardRows) {
        if (const auto weights = distribution(variable); !weights.empty()) {
            std::ranges::stable_sort(states, std::greater(),
                                     [&](int state) { return weights[state]; });
        }
        states.resize(mostCardRows);
        std::ranges::sort(states);
    }
    return states;
}

GraphPicture::Hit GraphPicture::hitAt(QPointF pixel) const {
    const QPointF point = viewport.toScene(pixel);
    const double reach = 1 + 4 / viewport.scale;
    Hit hit;
    double nearest = reach;
    for (int variable = 0; variable < scene.graph().variableCount(); ++variable) {
        const double away = (scene.variableAt(variable) - point).manhattanLength();
        if (away <= nearest && variableBox(variable).contains(pixel)) {
            nearest = away;
            hit.variable = variable;
        }
    }
    if (hit.variable >= 0 && detail() == Detail::Cards) {
        const std::vector<int> states = listedStates(hit.variable);
        for (int row = 0; row < std::ssize(states); ++row) {
            hit.state = stateRow(hit.variable, row).contains(pixel) ? states[row] : hit.state;
        }
    }
    if (hit.variable >= 0 || detail() == Detail::HeatMap) {
        return hit;
    }
    for (int factor = 0; factor < scene.graph().factorCount(); ++factor) {
        const double away = (scene.factorAt(factor) - point).manhattanLength();
        if (away <= nearest && factorBox(factor).adjusted(-4, -4, 4, 4).contains(pixel)) {
            nearest = away;
            hit.factor = factor;
        }
    }
    return hit;
}

Selection GraphPicture::within(const QRectF& pixels) const {
    const QRectF area(viewport.toScene(pixels.topLeft()), viewport.toScene(pixels.bottomRight()));
    Selection found;
    for (int variable = 0; variable < scene.graph().variableCount(); ++variable) {
        if (area.contains(scene.variableAt(variable))) {
            found.variables.push_back(variable);
        }
    }
    for (int factor = 0; factor < scene.graph().factorCount(); ++factor) {
        if (scene.graph().scope(factor).size() != 1 && area.contains(scene.factorAt(factor))) {
            found.factors.push_back(factor);
        }
    }
    return found;
}

} // namespace tightrope::ui
