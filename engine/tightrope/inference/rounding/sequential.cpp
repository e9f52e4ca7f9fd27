#include <tightrope/inference/rounding/sequential.h>

#include <tightrope/inference/rounding/schemes.h>
#include <tightrope/inference/tables/entries.h>
#include <tightrope/inference/tables/path_scores.h>
#include <tightrope/inference/tables/sub_problem.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

namespace tightrope {
namespace {

class SequentialRounder {
public:
    SequentialRounder(const Problem& problem, std::span<const double> marginals)
        : problem_(problem), coordinates_(*problem.coordinates), marginals_(marginals),
          mask_(allowedStates(problem)), isHard_(coordinates_.scopeCount()), paths_(problem) {
        for (int scope = 0; scope < coordinates_.scopeCount(); ++scope) {
            isHard_[scope] = static_cast<char>(
                std::ranges::count(coordinates_.ofScope(problem.scores, scope), forbidden) > 0);
        }
        for (int variable = 0; variable < coordinates_.variableCount(); ++variable) {
            updatePaths(variable);
        }
    }

    RoundingTrace round(const RunControl& control) {
        RoundingTrace trace{largestMarginals(coordinates_, marginals_),
                            std::vector<int>(coordinates_.variableCount())};
        std::iota(trace.order.begin(), trace.order.end(), 0);
        std::ranges::stable_sort(trace.order, {}, [&](int variable) {
            return std::round(1e6 * fractionality(coordinates_.ofVariable(marginals_, variable)));
        });
        std::vector<std::size_t> marks; // The trail's length before each decision.
        int retreats = 1000 + coordinates_.variableCount();
        while (marks.size() < trace.order.size() && !control.shouldStop()) {
            const int variable = trace.order[marks.size()];
            marks.push_back(trail_.size());
            // Integral variables cannot break a diagram that the marginals keep.
            heedsDiagrams_ =
                retreats > 0 &&
                fractionality(coordinates_.ofVariable(marginals_, variable)) > integralTolerance;
            trace.assignment[variable] = favourite(variable).value_or(trace.assignment[variable]);
            bool consistent = fix(variable, trace.assignment[variable]);
            while (!consistent && retreats-- > 0 && !marks.empty()) {
                undoTo(marks.back());
                marks.pop_back();
                const int last = trace.order[marks.size()];
                drop(last, trace.assignment[last]);
                consistent = countStates(coordinates_, mask_, last) > 0 && propagate({last});
            }
            if (!consistent) { // No way round was found: finish without looking ahead.
                undoTo(marks.empty() ? 0 : marks.back());
                std::ranges::fill(isHard_, 0);
                retreats = 0;
            }
        }
        return trace;
    }

private:
    bool isUsable(int variable, int state) const {
        return mask_[coordinates_.variableOffset(variable) + state] != 0;
    }

    template <class Visit>
    void forEachUsable(int scope, const Visit& visit) const {
        forEachEntry(
            coordinates_.scope(scope), coordinates_.stateCounts(),
            [&](int variable, int state) { return isUsable(variable, state); },
            [&](int entry) { visit(entry, coordinates_.scopeOffset(scope) + entry); });
    }

    std::optional<int> favourite(int variable) {
        const int states = coordinates_.states(variable);
        const auto own = coordinates_.ofVariable(marginals_, variable);
        std::vector<double> weights(own.begin(), own.end());
        const auto ownScores = coordinates_.ofVariable(problem_.scores, variable);
        std::vector<double> scores(ownScores.begin(), ownScores.end());
        for (const int scope : coordinates_.scopesOf(variable)) {
            const int stride =
                strideOf(variable, coordinates_.scope(scope), coordinates_.stateCounts());
            std::vector<double> weight(states, 0);
            std::vector<double> best(states, forbidden);
            const std::vector<double> joint = std::ssize(marginals_) >= coordinates_.size()
                                                  ? jointOf(coordinates_, marginals_, scope)
                                                  : std::vector<double>();
            forEachUsable(scope, [&](int entry, int coordinate) {
                const int state = entry / stride % states;
                weight[state] += joint.empty() ? 1 : joint[entry];
                best[state] = std::max(best[state], problem_.scores[coordinate]);
            });
            for (int state = 0; state < states; ++state) {
                weights[state] = std::min(weights[state], weight[state]);
                scores[state] += best[state];
            }
        }
        for (const int index :
             heedsDiagrams_ ? coordinates_.layersOf(variable) : std::span<const int>()) {
            const Coordinates::Layer& layer = coordinates_.layers()[index];
            const std::span<const double> through = paths_.bestThrough(layer);
            for (int state = 0; state < states; ++state) {
                scores[state] += through[layer.labels[state]];
            }
        }
        const auto merit = [&](int state) {
            return std::tuple(scores[state] != forbidden, std::round(1e6 * weights[state]),
                              scores[state]);
        };
        std::optional<int> chosen;
        for (int state = 0; state < states; ++state) {
            if (isUsable(variable, state) && (!chosen || merit(state) > merit(*chosen))) {
                chosen = state;
            }
        }
        return chosen;
    }

    bool fix(int variable, int chosen) {
        for (int state = 0; state < coordinates_.states(variable); ++state) {
            if (state != chosen) {
                drop(variable, state);
            }
        }
        return propagate({variable});
    }

    void drop(int variable, int state) {
        if (isUsable(variable, state)) {
            trail_.emplace_back(variable, state);
            mask_[coordinates_.variableOffset(variable) + state] = 0;
        }
    }

    void undoTo(std::size_t mark) {
        while (trail_.size() > mark) {
            const auto [variable, state] = trail_.back();
            trail_.pop_back();
            mask_[coordinates_.variableOffset(variable) + state] = 1;
            if (trail_.size() == mark || trail_.back().first != variable) {
                updatePaths(variable);
            }
        }
    }

    void updatePaths(int variable) {
        paths_.allow(variable, [&](int state) { return isUsable(variable, state); });
    }

    /// Drops the states that some factor no longer supports. False if one has nothing left.
    bool propagate(std::vector<int> changed) {
        while (!changed.empty()) {
            const int variable = changed.back();
            changed.pop_back();
            for (const int scope : coordinates_.scopesOf(variable)) {
                if (isHard_[scope] != 0 && !revise(scope, changed)) {
                    return false;
                }
            }
            updatePaths(variable);
            for (const int layer : coordinates_.layersOf(variable)) {
                if (heedsDiagrams_ &&
                    !reviseDiagram(coordinates_.layers()[layer].diagram, changed)) {
                    return false;
                }
            }
        }
        return true;
    }

    bool reviseDiagram(int diagram, std::vector<int>& changed) {
        for (const Coordinates::Layer& layer : coordinates_.layersIn(diagram)) {
            const std::span<const double> through = paths_.bestThrough(layer);
            const std::size_t before = trail_.size();
            for (int state = 0; state < coordinates_.states(layer.variable); ++state) {
                if (through[layer.labels[state]] == forbidden) {
                    drop(layer.variable, state);
                }
            }
            if (trail_.size() > before) {
                changed.push_back(layer.variable);
                if (countStates(coordinates_, mask_, layer.variable) == 0) {
                    return false;
                }
            }
        }
        return true;
    }

    bool revise(int scope, std::vector<int>& changed) {
        supported_.resize(mask_.size());
        for (const int variable : coordinates_.scope(scope)) {
            std::fill_n(supported_.begin() + coordinates_.variableOffset(variable),
                        coordinates_.states(variable), 0);
        }
        bool any = false;
        forEachUsable(scope, [&](int entry, int coordinate) {
            if (problem_.scores[coordinate] != forbidden) {
                any = true;
                forEachState(entry, coordinates_.scope(scope), coordinates_.stateCounts(),
                             [&](int variable, int state) {
                                 supported_[coordinates_.variableOffset(variable) + state] = 1;
                             });
            }
        });
        for (const int variable : any ? coordinates_.scope(scope) : std::span<const int>()) {
            const std::size_t before = trail_.size();
            for (int state = 0; state < coordinates_.states(variable); ++state) {
                if (supported_[coordinates_.variableOffset(variable) + state] == 0) {
                    drop(variable, state);
                }
            }
            if (trail_.size() > before) {
                changed.push_back(variable);
            }
        }
        return any;
    }

    const Problem& problem_;
    const Coordinates& coordinates_;
    std::span<const double> marginals_;
    StateMask mask_;
    StateMask supported_;
    std::vector<char> isHard_; ///< By scope: whether it has a forbidden entry.
    MaskedPaths paths_;
    bool heedsDiagrams_ = false;
    std::vector<std::pair<int, int>> trail_; ///< The variables and states that were dropped.
};

} // namespace

RoundingTrace roundSequentially(const Problem& problem, std::span<const double> marginals,
                                Random& /*random*/, const RunControl& control) {
    return SequentialRounder(problem, marginals).round(control);
}

} // namespace tightrope
