#include <tightrope/inference/exact/window_search.h>

#include <tightrope/core/random.h>

#include <algorithm>
#include <utility>

namespace tightrope {
namespace {

/// The nearest `size` variables to `centre`, in increasing order.
std::vector<int> windowAround(const Coordinates& coordinates, int centre, int size,
                              std::vector<char>& inside) {
    std::vector<int> window{centre};
    inside[centre] = 1;
    for (std::size_t next = 0; next < window.size(); ++next) {
        for (const int scope : coordinates.scopesOf(window[next])) {
            for (const int other : coordinates.scope(scope)) {
                if (std::ssize(window) < size && std::exchange(inside[other], 1) == 0) {
                    window.push_back(other);
                }
            }
        }
    }
    std::ranges::sort(window);
    return window;
}

/// Frees the window in `mask`, which otherwise holds just the current assignment.
SubProblem patchOver(const Problem& problem, const std::vector<int>& window,
                     std::span<const char> inside, StateMask& mask) {
    const Coordinates& coordinates = *problem.coordinates;
    for (const int variable : window) {
        std::fill_n(mask.begin() + coordinates.variableOffset(variable),
                    coordinates.states(variable), 1);
    }
    SubProblemBuilder builder(coordinates, mask, window);
    for (const int variable : window) {
        builder.add(std::span(&variable, 1),
                    coordinates.ofVariable(problem.scores, variable).data());
        for (const int scope : coordinates.scopesOf(variable)) {
            if (*std::ranges::find_if(coordinates.scope(scope),
                                      [&](int other) { return inside[other] != 0; }) == variable) {
                builder.add(coordinates.scope(scope),
                            coordinates.ofScope(problem.scores, scope).data());
            }
        }
    }
    return builder.finish();
}

} // namespace

void searchWindows(const Problem& problem, Incumbent& incumbent, Effort& effort, double allowance) {
    const Coordinates& coordinates = *problem.coordinates;
    if (!incumbent.assignment()) {
        return;
    }
    Assignment assignment = *incumbent.assignment();
    StateMask mask(coordinates.variableEntries(), 0);
    const auto hold = [&](int variable) {
        std::fill_n(mask.begin() + coordinates.variableOffset(variable),
                    coordinates.states(variable), 0);
        mask[coordinates.variableOffset(variable) + assignment[variable]] = 1;
    };
    for (int variable = 0; variable < coordinates.variableCount(); ++variable) {
        hold(variable);
    }
    std::vector<char> inside(coordinates.variableCount(), 0);
    Random random(static_cast<std::uint64_t>(effort.spent));
    // Windows grow while they are cheap for their size, and shrink when they are not.
    for (int size = 32; allowance > 0 && !effort.isExhausted();) {
        const std::vector<int> window =
            windowAround(coordinates, random.below(coordinates.variableCount()), size, inside);
        const SubProblem patch = patchOver(problem, window, inside, mask);
        const double granted = 1e4 * size;
        double left = granted;
        const auto best = incumbent.eliminateWithin(patch.problem, left);
        allowance -= granted - left;
        if (best && best->value != forbidden) {
            patch.lift(best->assignment, assignment);
        }
        size = best ? std::min(size + size / 4 + 1, coordinates.variableCount()) : size - size / 4;
        for (const int variable : window) {
            inside[variable] = 0;
            hold(variable);
        }
    }
    incumbent.offer(std::move(assignment));
}

} // namespace tightrope
