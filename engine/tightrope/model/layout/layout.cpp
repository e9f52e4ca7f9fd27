#include <tightrope/model/layout/layout.h>

#include <tightrope/model/layout/neighbours.h>
#include <tightrope/model/layout/network.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace tightrope {
namespace {

std::int64_t edgeCount(const Neighbours& neighbours) {
    std::int64_t ends = 0;
    for (const auto& list : neighbours) {
        ends += std::ssize(list);
    }
    return ends / 2;
}

bool fitsRows(const Neighbours& neighbours, int width) {
    const int count = static_cast<int>(neighbours.size());
    const int height = count / width;
    if (width < 2 || height < 2 || count % width != 0) {
        return false;
    }
    std::int64_t straight = 0;
    for (int from = 0; from < count; ++from) {
        for (const int to : neighbours[from]) {
            const int across = std::abs(from % width - to % width);
            const int down = std::abs(from / width - to / width);
            const bool wraps =
                (across == width - 1 && down == 0) || (down == height - 1 && across == 0);
            if ((across > 1 || down > 1) && !wraps) {
                return false;
            }
            straight += from < to && across + down == 1 ? 1 : 0;
        }
    }
    return straight >= 0.9 * (2.0 * count - width - height) && straight >= count;
}

/// In a grid numbered by rows, the commonest step besides 1 is the width, or a diagonal beside it.
std::optional<Layout> gridByRows(const Neighbours& neighbours) {
    const int count = static_cast<int>(neighbours.size());
    std::vector<int> steps(count, 0);
    for (int from = 0; from < count; ++from) {
        for (const int to : neighbours[from]) {
            steps[std::abs(to - from)] += to > from + 1 ? 1 : 0;
        }
    }
    const int commonest = static_cast<int>(std::ranges::max_element(steps) - steps.begin());
    for (const int width : {commonest, commonest - 1, commonest + 1}) {
        if (width > 0 && fitsRows(neighbours, width)) {
            return rowLayout(count, width);
        }
    }
    return std::nullopt;
}

/// Hops from two corners of one side give each variable's row and column.
std::optional<Layout> gridByCorners(const Neighbours& neighbours) {
    const int count = static_cast<int>(neighbours.size());
    std::vector<int> corners;
    for (int variable = 0; variable < count; ++variable) {
        if (neighbours[variable].size() == 2) {
            corners.push_back(variable);
        }
    }
    if (corners.size() != 4) {
        return std::nullopt;
    }
    const std::vector<int> fromLeft = hopsFrom(neighbours, corners[0]);
    std::ranges::stable_sort(corners, {}, [&](int corner) { return fromLeft[corner]; });
    const int width = fromLeft[corners[2]] + 1;
    const int height = fromLeft[corners[1]] + 1;
    if (std::ranges::min(fromLeft) < 0 || std::int64_t{width} * height != count ||
        edgeCount(neighbours) != 2 * count - width - height) {
        return std::nullopt;
    }
    const std::vector<int> fromRight = hopsFrom(neighbours, corners[2]);
    Layout layout(count);
    std::vector<bool> filled(count);
    for (int variable = 0; variable < count; ++variable) {
        const int column = (fromLeft[variable] - fromRight[variable] + width - 1) / 2;
        const int row = fromLeft[variable] - column;
        if (column < 0 || column >= width || row < 0 || row >= height ||
            filled[row * width + column]) {
            return std::nullopt;
        }
        filled[row * width + column] = true;
        layout[variable] = {static_cast<double>(column), static_cast<double>(row)};
    }
    for (int from = 0; from < count; ++from) {
        for (const int to : neighbours[from]) {
            if (std::hypot(layout[from].x - layout[to].x, layout[from].y - layout[to].y) > 1.1) {
                return std::nullopt;
            }
        }
    }
    return layout;
}

/// A board such as a sudoku, numbered by rows: each row and each column is one factor's scope.
std::optional<Layout> gridByLines(const FactorGraph& graph) {
    std::set<std::array<int, 3>> lines; // The first variable, the step and the length.
    for (int factor = 0; factor < graph.factorCount(); ++factor) {
        const auto scope = graph.scope(factor);
        if (scope.size() >= 3 && std::ranges::adjacent_find(scope, [&](int first, int second) {
                                     return second - first != scope[1] - scope[0];
                                 }) == scope.end()) {
            lines.insert({scope[0], scope[1] - scope[0], static_cast<int>(scope.size())});
        }
    }
    const int count = graph.variableCount();
    for (const auto& [first, step, width] : lines) {
        bool whole = first == 0 && step == 1 && count % width == 0;
        for (int row = 0; whole && row < count / width; ++row) {
            whole = lines.contains({row * width, 1, width});
        }
        for (int column = 0; whole && column < width; ++column) {
            whole = lines.contains({column, width, count / width});
        }
        if (whole) {
            return rowLayout(count, width);
        }
    }
    return std::nullopt;
}

std::optional<Layout> gridOf(const Neighbours& neighbours) {
    if (neighbours.size() < 4) {
        return std::nullopt;
    }
    auto layout = gridByRows(neighbours);
    return layout ? std::move(layout) : gridByCorners(neighbours);
}

} // namespace

Layout circleLayout(int count) {
    const double radius = count < 2 ? 0 : std::max(0.8, count * 0.8 / (2 * std::numbers::pi));
    Layout layout(count);
    for (int index = 0; index < count; ++index) {
        const double angle = 2 * std::numbers::pi * index / count;
        layout[index] = {radius * std::sin(angle), -radius * std::cos(angle)};
    }
    return layout;
}

Layout rowLayout(int count, int width) {
    Layout layout(count);
    for (int index = 0; index < count; ++index) {
        const int row = index / width;
        layout[index] = {static_cast<double>(index % width), static_cast<double>(row)};
    }
    return layout;
}

std::optional<Layout> recogniseGrid(const FactorGraph& graph) {
    auto board = gridByLines(graph);
    return board ? std::move(board) : gridOf(neighboursOf(graph));
}

bool isTooDenseToDraw(const FactorGraph& graph) {
    constexpr std::int64_t leastMeanDegree = 11;
    constexpr double leastShareOfPairs = 0.4;
    const std::int64_t count = graph.variableCount();
    constexpr std::int64_t mostStarsAtAVariable = 6;
    std::int64_t starEnds = 0;
    for (int factor = 0; factor < graph.factorCount(); ++factor) {
        const auto scope = graph.scope(factor);
        starEnds += scope.size() > widestClique ? std::ssize(scope) : 0;
    }
    if (starEnds > mostStarsAtAVariable * count) {
        return true;
    }
    const double needed =
        std::max<double>(leastMeanDegree, leastShareOfPairs * (count - 1)) * count;
    // Counting factors is quick, and spares a graph whose few factors are wide.
    return count > 0 && 2.0 * graph.factorCount() >= needed &&
           2.0 * edgeCount(neighboursOf(graph)) >= needed;
}

Layout automaticLayout(const FactorGraph& graph, const RunControl& control) {
    if (isBayesianNetwork(graph)) {
        return layeredLayout(graph, control);
    }
    if (auto board = gridByLines(graph)) {
        return *std::move(board);
    }
    const Neighbours neighbours = neighboursOf(graph);
    if (auto grid = gridOf(neighbours)) {
        return *std::move(grid);
    }
    const int count = graph.variableCount();
    const bool dense = count > 2 && count <= 80 && edgeCount(neighbours) >= count &&
                       5 * edgeCount(neighbours) >= count * (count - 1);
    return dense && graph.maxArity() == 2 ? circleLayout(count) : forceLayout(graph, control);
}

} // namespace tightrope
