#include <tightrope/model/layout/layout.h>

#include <tightrope/core/random.h>
#include <tightrope/model/layout/neighbours.h>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tightrope {
namespace {

/// Wants two variables `length` apart. A landmark's spring moves only the other end.
struct Spring {
    int moved;
    int anchor;
    float length;
    bool mutual;
};

struct Component {
    std::vector<int> variables;
    Neighbours neighbours; ///< In the component's own numbering.
    Layout layout;
    Point extent;
};

std::vector<Component> connectedComponents(const Neighbours& neighbours) {
    std::vector<Component> components;
    std::vector<int> local(neighbours.size(), -1);
    for (int seed = 0; seed < std::ssize(neighbours); ++seed) {
        if (local[seed] >= 0) {
            continue;
        }
        Component& component = components.emplace_back();
        component.variables = {seed};
        local[seed] = 0;
        for (std::size_t head = 0; head < component.variables.size(); ++head) {
            auto& list = component.neighbours.emplace_back();
            for (const int to : neighbours[component.variables[head]]) {
                if (local[to] < 0) {
                    local[to] = static_cast<int>(component.variables.size());
                    component.variables.push_back(to);
                }
                list.push_back(local[to]);
            }
        }
    }
    return components;
}

/// Hops to landmarks that are each as far as possible from the earlier ones, a column for each.
std::pair<std::vector<int>, Eigen::MatrixXf> landmarkHops(const Neighbours& neighbours,
                                                          const RunControl& control) {
    const int count = static_cast<int>(neighbours.size());
    const int wanted = std::min(count, std::clamp(2'000'000 / count, 8, 64));
    Eigen::MatrixXf hops(count, wanted);
    std::vector<int> landmarks;
    std::vector<int> nearest(count, count);
    while (std::ssize(landmarks) < wanted && (landmarks.empty() || !control.shouldStop())) {
        const int next = static_cast<int>(std::ranges::max_element(nearest) - nearest.begin());
        const std::vector<int> column = hopsFrom(neighbours, next);
        for (int variable = 0; variable < count; ++variable) {
            hops(variable, std::ssize(landmarks)) = static_cast<float>(column[variable]);
            nearest[variable] = std::min(nearest[variable], column[variable]);
        }
        landmarks.push_back(next);
    }
    return {landmarks, hops.leftCols(std::ssize(landmarks))};
}

/// Classical scaling against the landmarks (Brandes and Pich): the right shape, ready to refine.
Layout roughLayout(const Eigen::MatrixXf& hops, Random& random) {
    Eigen::MatrixXf centred = hops.array().square();
    centred.colwise() -= centred.rowwise().mean().eval();
    centred.rowwise() -= centred.colwise().mean().eval();
    Layout layout(hops.rows());
    double scale = 0;
    for (double Point::* axis : {&Point::x, &Point::y}) {
        Eigen::VectorXf direction(hops.cols());
        std::generate(direction.begin(), direction.end(), [&] { return random.normal(); });
        for (int round = 0; round < 25; ++round) {
            direction = centred.transpose() * (centred * direction).stableNormalized();
            direction.stableNormalize();
        }
        const Eigen::VectorXf along = centred * direction;
        centred -= along * direction.transpose();
        if (axis == &Point::x) {
            scale = hops.maxCoeff() / std::max(along.maxCoeff() - along.minCoeff(), 1e-6F);
        }
        for (int variable = 0; variable < hops.rows(); ++variable) {
            layout[variable].*axis = scale * along[variable] + random.uniform(-0.05, 0.05);
        }
    }
    return layout;
}

std::vector<Spring> springsOf(const Neighbours& neighbours, std::span<const int> landmarks,
                              const Eigen::MatrixXf& hops) {
    const int count = static_cast<int>(neighbours.size());
    const bool allPairs = count <= 1000;
    std::vector<Spring> springs;
    for (int from = 0; from < count; ++from) {
        if (allPairs) {
            const std::vector<int> row = hopsFrom(neighbours, from);
            for (int to = 0; to < from; ++to) {
                springs.push_back({from, to, static_cast<float>(row[to]), true});
            }
            continue;
        }
        for (const int to : neighbours[from]) {
            if (to < from) {
                springs.push_back({from, to, 1, true});
            }
        }
        for (int column = 0; column < std::ssize(landmarks); ++column) {
            springs.push_back({from, landmarks[column], hops(from, column), false});
        }
    }
    return springs;
}

/// Stress minimisation by stochastic descent (Zheng, Pawar and Goodman).
void relaxSprings(Layout& layout, std::vector<Spring> springs, Random& random,
                  const RunControl& control) {
    const int rounds = springs.size() < 50'000 ? 60 : springs.size() < 2'000'000 ? 20 : 4;
    for (int round = 0; round < rounds && !control.shouldStop(); ++round) {
        control.report({.stage = "laying out", .share = static_cast<double>(round) / rounds});
        const double rate = 16 * std::pow(0.002, round / (rounds - 1.0));
        random.shuffle(springs);
        for (const Spring& spring : springs) {
            Point& moved = layout[spring.moved];
            Point& anchor = layout[spring.anchor];
            const Point apart{moved.x - anchor.x, moved.y - anchor.y};
            const double length = std::sqrt(apart.x * apart.x + apart.y * apart.y) + 1e-9;
            const double weight = std::min(1.0, rate / (spring.length * spring.length + 1e-9));
            const double pull = weight * (length - spring.length) / (2 * length);
            moved = {moved.x - pull * apart.x, moved.y - pull * apart.y};
            if (spring.mutual) {
                anchor = {anchor.x + pull * apart.x, anchor.y + pull * apart.y};
            }
        }
    }
}

/// Calls visit(first, second) for at least the pairs nearer than `reach`.
template <class Visit>
void forClosePairs(const Layout& layout, double reach, Visit visit) {
    using Cell = std::tuple<std::int64_t, std::int64_t, int>;
    std::vector<Cell> cells;
    cells.reserve(layout.size());
    for (int index = 0; index < std::ssize(layout); ++index) {
        cells.emplace_back(std::floor(layout[index].x / reach), std::floor(layout[index].y / reach),
                           index);
    }
    std::ranges::sort(cells);
    constexpr int mostPerColumn = 40; // Keeps a crowd at one spot from costing its square.
    for (auto cell = cells.begin(); cell != cells.end(); ++cell) {
        const auto [column, row, index] = *cell;
        for (const auto next : {column, column + 1}) {
            auto other = std::lower_bound(cell + 1, cells.end(), Cell{next, row - 1, 0});
            for (int seen = 0;
                 other != cells.end() && *other < Cell{next, row + 2, 0} && seen < mostPerColumn;
                 ++other, ++seen) {
                visit(index, std::get<2>(*other));
            }
        }
    }
}

/// Pushes close pairs apart, and enlarges the whole picture while it is still crowded.
void removeOverlaps(Layout& layout, const RunControl& control) {
    constexpr double gap = 0.85;
    const int rounds = layout.size() < 20'000 ? 150 : 5;
    for (int round = 0; round < rounds && !control.shouldStop(); ++round) {
        std::size_t crowded = 0;
        forClosePairs(layout, gap, [&](int first, int second) {
            const Point apart{layout[first].x - layout[second].x + 1e-6,
                              layout[first].y - layout[second].y};
            const double length = std::hypot(apart.x, apart.y);
            if (length < gap) {
                const double push = 0.5 * (gap - length) / length;
                layout[first] = {layout[first].x + push * apart.x,
                                 layout[first].y + push * apart.y};
                layout[second] = {layout[second].x - push * apart.x,
                                  layout[second].y - push * apart.y};
                crowded += length < 0.85 * gap ? 1 : 0;
            }
        });
        if (crowded == 0) {
            return;
        }
        const double growth = 1 + 0.05 * std::min(1.0, 2.0 * crowded / layout.size());
        for (Point& point : layout) {
            point = {point.x * growth, point.y * growth};
        }
    }
}

/// Leaves the component's top left corner at the origin.
void layOut(Component& component, const RunControl& control) {
    Layout& layout = component.layout;
    if (component.variables.size() <= 2) {
        layout = rowLayout(static_cast<int>(component.variables.size()), 2);
    } else {
        Random random(0);
        const auto [landmarks, hops] = landmarkHops(component.neighbours, control);
        layout = roughLayout(hops, random);
        if (!control.shouldStop()) {
            relaxSprings(layout, springsOf(component.neighbours, landmarks, hops), random, control);
        }
        // Stress settles neighbours a little close for their labels.
        for (Point& point : layout) {
            point = {1.2 * point.x, 1.2 * point.y};
        }
        removeOverlaps(layout, control);
    }
    for (double Point::* axis : {&Point::x, &Point::y}) {
        const auto [least, most] = std::ranges::minmax(layout, {}, axis);
        component.extent.*axis = most.*axis - least.*axis + 1;
        for (Point& point : layout) {
            point.*axis -= least.*axis;
        }
    }
}

} // namespace

Layout forceLayout(const FactorGraph& graph, const RunControl& control) {
    std::vector<Component> components = connectedComponents(neighboursOf(graph));
    double area = 0;
    double shelfWidth = 0;
    for (Component& component : components) {
        layOut(component, control);
        area += component.extent.x * component.extent.y;
        shelfWidth = std::max({shelfWidth, component.extent.x, std::sqrt(1.6 * area)});
    }
    std::ranges::stable_sort(components, std::greater(),
                             [](const Component& component) { return component.extent.y; });
    Layout layout(graph.variableCount());
    Point corner{0, 0};
    double nextShelf = 0;
    for (const Component& component : components) {
        if (corner.x + component.extent.x > shelfWidth) {
            corner = {0, nextShelf};
        }
        for (std::size_t index = 0; index < component.variables.size(); ++index) {
            layout[component.variables[index]] = {corner.x + component.layout[index].x,
                                                  corner.y + component.layout[index].y};
        }
        corner.x += component.extent.x;
        nextShelf = std::max(nextShelf, corner.y + component.extent.y);
    }
    return layout;
}

} // namespace tightrope
