#include "ui/views/canvas/graph_picture.h"

#include "ui/support/numbers.h"
#include "ui/views/canvas/arrangement.h"

#include <tightrope/model/marginals.h>

#include <algorithm>
#include <numeric>

namespace tightrope::ui {
namespace {

double discDiameter(const GraphScene& scene) {
    // A board needs no room for marks between its cells.
    return scene.lattice().isEmpty()      ? 0.76 * scene.spacing()
           : scene.blocks().lines.empty() ? 0.62
                                          : 0.76;
}

} // namespace

GraphPicture::Detail GraphPicture::richestDetail(const GraphScene& scene, double scale) {
    const int count = scene.graph().variableCount();
    const bool isImage = !scene.lattice().isEmpty() && count >= 400;
    const double smallestDisc = isImage ? 18 : count > 150 ? 11 : 4;
    const auto isLegible = [scale](double em) { return em * scale >= smallestLettering; };
    return scene.matrix() != nullptr                     ? Detail::Matrix
           : isLegible(scene.em())                       ? Detail::Cards
           : isLegible(scene.tagEm(true))                ? Detail::Tags
           : isLegible(scene.tagEm(false))               ? Detail::Names
           : discDiameter(scene) * scale >= smallestDisc ? Detail::Discs
                                                         : Detail::HeatMap;
}

double GraphPicture::lettering() const {
    constexpr double labelLettering = 10;
    switch (detail) {
    case Detail::Cards: // In whole pixels, as fonts are, so that zooming seldom draws a card anew.
        return std::floor(scene.em() * viewport.scale + 1e-6);
    case Detail::Matrix:
        return scene.em() * viewport.scale;
    case Detail::Tags:
    case Detail::Names:
        return std::floor(
            std::min(largestTagLettering, scene.tagEm(detail == Detail::Tags) * viewport.scale));
    default:
        return labelLettering;
    }
}

std::span<const double> GraphPicture::distribution(int variable) const {
    if (std::ssize(shading.marginals) != scene.variableEntries()) {
        return {};
    }
    return std::span(shading.marginals)
        .subspan(scene.offset(variable), scene.graph().states(variable));
}

int GraphPicture::likeliestState(int variable) const {
    const auto weights = distribution(variable);
    return weights.empty() ? -1
                           : static_cast<int>(std::ranges::max_element(weights) - weights.begin());
}

bool GraphPicture::isFractional(int variable) const {
    const auto weights = distribution(variable);
    return !weights.empty() && fractionality(weights) > integralTolerance;
}

bool GraphPicture::standsOut(int variable) const {
    if (const Shading::Mark own = mark(variable);
        detail == Detail::HeatMap &&
        (own == Shading::Mark::Moved || own == Shading::Mark::Differs)) {
        return true; // A dot has no room for a badge.
    }
    return showsHeat() ? shading.heat[variable] > integralTolerance
                       : mark(variable) == Shading::Mark::Conflicts ||
                             (!shading.areProbabilities && isFractional(variable));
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

bool GraphPicture::isBroken(int factor) const {
    return std::ranges::binary_search(shading.broken, factor);
}

bool GraphPicture::isOnTrial(int variable) const {
    return std::ranges::binary_search(shading.onTrial, variable);
}

QString GraphPicture::weightInBrief(double weight) const {
    if (!shading.areProbabilities) {
        return formatMarginal(weight);
    }
    return weight > 0 && weight < 0.005    ? "<1%"
           : weight >= 0.995 && weight < 1 ? ">99%"
                                           : QString::number(100 * weight, 'f', 0) + '%';
}

bool GraphPicture::dimsFactor(int factor) const {
    return !spotlight.variables.empty() &&
           (spotlight.alone || !std::ranges::binary_search(selection.factors, factor)) &&
           std::ranges::any_of(scene.graph().scope(factor),
                               [this](int variable) { return spotlight.dims(variable); });
}

QRectF GraphPicture::variableBox(int variable) const {
    const NodeShape& shape = scene.shape(variable);
    const auto square = [](double side) { return QSizeF(side, side); };
    QSizeF size;
    if (detail == Detail::Cards) {
        const int listed = static_cast<int>(listedStates(variable).size());
        size = lettering() * shape.card(showsHeat() ? 1 : std::min(listed + 1, shape.states));
    } else if (detail == Detail::Tags || detail == Detail::Names) {
        size = lettering() * shape.tag(detail == Detail::Tags);
    } else if (detail == Detail::Matrix) {
        size = viewport.scale * scene.room(variable).size();
    } else if (detail == Detail::Discs) {
        size = square(viewport.scale * discDiameter(scene));
    } else if (scene.lattice().isEmpty()) {
        // The few loose ones must be found among hundreds.
        const bool enlarged = scene.graph().variableCount() <= 5000 && standsOut(variable);
        size = square(std::max(enlarged ? 7.0 : 2.0,
                               viewport.scale * scene.spacing() * (enlarged ? 1 : 0.8)));
    } else {
        size = square(viewport.scale);
    }
    return rectAround(viewport.toScreen(scene.variableAt(variable)), size);
}

QRectF GraphPicture::factorBox(int factor) const {
    const std::vector<Placed> marks = arrange(*this).marks;
    const auto found = std::ranges::find(marks, factor, &Placed::index);
    return found != marks.end() ? found->box : QRectF();
}

QRectF GraphPicture::cardRow(int variable, const QRectF& card, int row) const {
    const NodeShape& shape = scene.shape(variable);
    const double em = lettering();
    return {card.left() + em * NodeShape::padding,
            card.top() + em * (shape.headingHeight() + row * shape.rowHeight()),
            card.width() - 2 * em * NodeShape::padding, em * shape.rowHeight()};
}

QRectF GraphPicture::stateBox(int variable, int state) const {
    if (scene.form() == GraphScene::Form::States) {
        const QRectF cell = scene.matrix()->cell(variable, state);
        return viewport.toScreen(QRectF(cell.topLeft() * scene.em(), cell.size() * scene.em()));
    }
    if (detail != Detail::Cards || showsHeat()) {
        return {};
    }
    const std::vector<int> listed = listedStates(variable);
    const auto row = std::ranges::find(listed, state);
    return row == listed.end()
               ? QRectF()
               : cardRow(variable, variableBox(variable), static_cast<int>(row - listed.begin()));
}

QRectF GraphPicture::badgeBox(int variable, const QRectF& node) const {
    const auto& ruledOut = scene.graph().ruledOut();
    const auto evidence = ruledOut.lower_bound({variable, 0});
    if (mark(variable) == Shading::Mark::None && !isOnTrial(variable) &&
        (evidence == ruledOut.end() || evidence->first != variable)) {
        return {};
    }
    const bool round = detail == Detail::Discs;
    const double diameter = round ? std::clamp(node.width() / 2, 5.0, 18.0) : 1.25 * lettering();
    const QPointF shift =
        round ? QPointF(-0.12, 0.12) * node.width() : QPointF(-0.1, -0.2) * diameter;
    return rectAround(node.topRight() + shift, {diameter, diameter});
}

std::vector<int> GraphPicture::listedStates(int variable) const {
    const int count = scene.graph().states(variable);
    const auto weights = distribution(variable);
    const auto hasWeight = [&](int state) {
        return weights.empty() || weights[state] > integralTolerance;
    };
    std::vector<int> states(count);
    std::iota(states.begin(), states.end(), 0);
    if (count <= NodeShape::mostRows && std::ranges::count_if(states, hasWeight) + 1 >= count) {
        return states;
    }
    std::erase_if(states, std::not_fn(hasWeight));
    if (std::ssize(states) >= NodeShape::mostRows) {
        std::ranges::stable_sort(states, std::greater(),
                                 [&](int state) { return weights.empty() ? 0 : weights[state]; });
        states.resize(NodeShape::mostRows - 1);
        std::ranges::sort(states);
    }
    return states;
}

GraphPicture::Hit GraphPicture::hitAt(QPointF pixel) const {
    constexpr double slack = 4;
    const QPointF point = viewport.toScene(pixel);
    const double reach = 2 * (slack + 15 * largestTagLettering) / viewport.scale;
    const double forgiven = detail == Detail::HeatMap && scene.lattice().isEmpty() ? slack / 2 : 0;
    Hit hit;
    double nearest = std::numeric_limits<double>::infinity();
    for (const int variable : scene.variablesNear(rectAround(point, {reach, reach}))) {
        const double away = (scene.variableAt(variable) - point).manhattanLength();
        if (away < nearest && !spotlight.hides(variable) &&
            variableBox(variable)
                .adjusted(-forgiven, -forgiven, forgiven, forgiven)
                .contains(pixel)) {
            nearest = away;
            hit.variable = variable;
        }
    }
    if (const int column = scene.pairs() != nullptr && hit.variable >= 0
                               ? scene.matrix()->columnAt(point.x() / scene.em())
                               : -1;
        column >= 0 && column < scene.graph().variableCount() && column != hit.variable) {
        const int factor = scene.pairs()->between(hit.variable, column);
        return factor >= 0 ? Hit{.factor = factor} : hit;
    }
    if (hit.variable >= 0) {
        for (int state = 0; detail == Detail::Matrix && state < scene.graph().states(hit.variable);
             ++state) {
            hit.state = stateBox(hit.variable, state).contains(pixel) ? state : hit.state;
        }
        for (const int state : listedStates(hit.variable)) {
            hit.state = stateBox(hit.variable, state).contains(pixel) ? state : hit.state;
        }
        return hit;
    }
    const Arrangement arrangement = arrange(*this);
    for (const auto& [factor, box] : arrangement.marks) {
        const double away = (box.center() - pixel).manhattanLength();
        if (away < nearest && box.adjusted(-slack, -slack, slack, slack).contains(pixel)) {
            nearest = away;
            hit.factor = factor;
        }
    }
    for (const auto& [variable, box] : arrangement.labels) {
        hit.variable = hit.factor < 0 && box.contains(pixel) ? variable : hit.variable;
    }
    return hit;
}

Selection GraphPicture::within(const QRectF& pixels) const {
    const QRectF area(viewport.toScene(pixels.topLeft()), viewport.toScene(pixels.bottomRight()));
    const FactorGraph& graph = scene.graph();
    Selection found;
    for (int variable = 0; variable < graph.variableCount(); ++variable) {
        if (area.contains(scene.variableAt(variable)) && !spotlight.hides(variable)) {
            found.variables.push_back(variable);
        }
    }
    for (int factor = 0; detail != Detail::Matrix && factor < graph.factorCount(); ++factor) {
        if (scene.ownerOf(factor) < 0 && area.contains(scene.factorAt(factor)) &&
            !(spotlight.alone && dimsFactor(factor))) {
            found.factors.push_back(factor);
        }
    }
    return found;
}

} // namespace tightrope::ui
