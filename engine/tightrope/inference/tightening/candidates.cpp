#include <tightrope/inference/tightening/candidates.h>

#include <tightrope/inference/tables/entries.h>
#include <tightrope/inference/tables/max_plus.h>
#include <tightrope/inference/tightening/tightening.h>
#include <tightrope/model/neighbours.h>

#include <algorithm>

namespace tightrope {
namespace {

class CycleFinder {
public:
    CycleFinder(const Coordinates& coordinates, std::span<const char> among, int limit)
        : coordinates_(coordinates), neighbours_(neighboursIn(coordinates, among)), limit_(limit) {}

    std::vector<Cluster> find() {
        for (const bool triangles : {true, false}) {
            for (int lowest = 0; lowest < coordinates_.variableCount(); ++lowest) {
                findFrom(lowest, triangles);
            }
        }
        return std::move(cycles_);
    }

private:
    bool isFull() const { return std::ssize(cycles_) >= limit_; }
    bool areJoined(int first, int second) const {
        return std::ranges::binary_search(neighbours_[first], second);
    }

    void findFrom(int lowest, bool triangles) {
        const auto& around = neighbours_[lowest];
        // Around a hub, pairs of neighbours are too many to try them all.
        constexpr int reach = 256;
        for (auto left = std::ranges::upper_bound(around, lowest); left != around.end(); ++left) {
            for (auto right = left + 1; right != around.end() && right - left <= reach && !isFull();
                 ++right) {
                if (areJoined(*left, *right) != triangles) {
                    continue;
                }
                if (!triangles) {
                    closeSquares(lowest, *left, *right);
                } else if (!isHeld({lowest, *left, *right})) {
                    cycles_.push_back({Cluster::Kind::Cycle, {lowest, *left, *right}});
                }
            }
        }
    }

    void closeSquares(int lowest, int left, int right) {
        for (const int opposite : neighbours_[left]) {
            if (opposite > lowest && !isFull() && areJoined(opposite, right) &&
                !areJoined(opposite, lowest)) {
                cycles_.push_back({Cluster::Kind::Cycle, {lowest, left, opposite, right}});
            }
        }
    }

    bool isHeld(std::initializer_list<int> sorted) const {
        return !coordinates_.isPairwise() &&
               std::ranges::any_of(coordinates_.scopesOf(*sorted.begin()), [&](int scope) {
                   return std::ranges::includes(coordinates_.scope(scope), sorted);
               });
    }

    const Coordinates& coordinates_;
    std::vector<std::vector<int>> neighbours_;
    int limit_;
    std::vector<Cluster> cycles_;
};

} // namespace

std::vector<Cluster> shortCyclesAmong(const Coordinates& coordinates, std::span<const char> among,
                                      int limit) {
    return CycleFinder(coordinates, among, limit).find();
}

std::vector<Cluster> shortCycles(const Coordinates& coordinates, int limit) {
    return shortCyclesAmong(coordinates, std::vector<char>(coordinates.variableCount(), 1), limit);
}

std::vector<Overlap> overlapsAmong(const Coordinates& coordinates, std::span<const char> among,
                                   int limit) {
    std::vector<Overlap> overlaps;
    std::vector<int> touching;
    for (int first = 0; first < coordinates.scopeCount() && std::ssize(overlaps) < limit; ++first) {
        const auto scope = coordinates.scope(first);
        touching.clear();
        for (const int variable : scope.size() > 2 ? scope : std::span<const int>()) {
            if (among[variable] != 0) {
                touching.insert(touching.end(), coordinates.scopesOf(variable).begin(),
                                coordinates.scopesOf(variable).end());
            }
        }
        std::ranges::sort(touching);
        for (auto run = touching.begin();
             (run = std::adjacent_find(run, touching.end())) != touching.end();) {
            const int second = *run;
            run = std::upper_bound(run, touching.end(), second);
            if (second > first || coordinates.scope(second).size() == 2) {
                Overlap& overlap = overlaps.emplace_back(Overlap{first, second, {}});
                std::ranges::set_intersection(scope, coordinates.scope(second),
                                              std::back_inserter(overlap.shared));
            }
        }
    }
    return overlaps;
}

std::optional<int> scopeHolding(const Coordinates& coordinates, int first, int second) {
    if (coordinates.scopesOf(first).size() > coordinates.scopesOf(second).size()) {
        std::swap(first, second);
    }
    std::optional<int> smallest;
    for (const int scope : coordinates.scopesOf(first)) {
        if (std::ranges::binary_search(coordinates.scope(scope), second) &&
            (!smallest || coordinates.scope(scope).size() < coordinates.scope(*smallest).size())) {
            smallest = scope;
        }
    }
    return smallest;
}

void projectEntries(const Coordinates& coordinates, std::span<const int> variables,
                    std::span<const int> onto, const std::function<void(int, int)>& visit) {
    std::vector<int> digits(variables.size(), 0);
    std::vector<int> strides;
    for (const int variable : variables) {
        strides.push_back(std::ranges::count(onto, variable) > 0
                              ? strideOf(variable, onto, coordinates.stateCounts())
                              : 0);
    }
    for (int entry = 0, projected = 0, place = 0; place >= 0; ++entry) {
        visit(entry, projected);
        for (place = static_cast<int>(variables.size()) - 1;
             place >= 0 && digits[place] + 1 == coordinates.states(variables[place]); --place) {
            projected -= digits[place] * strides[place];
            digits[place] = 0;
        }
        if (place >= 0) {
            ++digits[place];
            projected += strides[place];
        }
    }
}

std::vector<double> bestRoundCycle(const Coordinates& coordinates, std::span<const int> cycle,
                                   std::span<const std::vector<double>> edges) {
    const int firstStates = coordinates.states(cycle[0]);
    const int secondStates = coordinates.states(cycle[1]);
    std::vector<double> best(edges[0].size(), forbidden);
    std::vector<double> ahead(coordinates.maxStates());
    std::vector<double> behind(ahead.size());
    for (int state = 0; state < firstStates; ++state) {
        const double* row = &edges[0][state * secondStates];
        if (!maxplus::isAlive(maxplus::largest(row, secondStates))) {
            continue;
        }
        std::fill_n(ahead.begin(), firstStates, forbidden);
        ahead[state] = 0;
        for (std::size_t edge = cycle.size() - 1; edge > 0; --edge) {
            maxplus::ontoRows(edges[edge].data(), coordinates.states(cycle[edge]),
                              coordinates.states(cycle[(edge + 1) % cycle.size()]), ahead.data(),
                              behind.data());
            std::swap(ahead, behind);
        }
        std::transform(row, row + secondStates, ahead.begin(), &best[state * secondStates],
                       std::plus());
    }
    return best;
}

} // namespace tightrope
