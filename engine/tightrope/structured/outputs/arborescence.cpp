// The maximum spanning arborescence (Chu and Liu, 1965; Edmonds, 1967), in Tarjan's form for dense
// graphs (1977), and a Lagrangian search over it for objectives that are not sums over arcs.

#include <tightrope/structured/outputs/arborescence.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace tightrope {
namespace {

/// Chu-Liu-Edmonds on a dense matrix, in quadratic time. It contracts the words into one group
/// before it looks at the root, which leaves the root exactly one child.
class Contraction {
public:
    Contraction(int words, std::span<const double> arcs)
        : size_(words + 1), scores_(arcs.begin(), arcs.end()), origins_(arcs.size()),
          alive_(size_, true), groupAt_(size_), outer_(2 * size_, -1), entering_(2 * size_) {
        std::iota(origins_.begin(), origins_.end(), 0);
        std::iota(groupAt_.begin(), groupAt_.end(), 0);
    }

    std::vector<int> solve() {
        std::vector<int> path{1};
        int groups = size_;
        for (int remaining = size_ - 1; remaining > 1;) {
            const int head = chooseHead(path.back());
            const auto start = std::ranges::find(path, head);
            if (start == path.end()) {
                path.push_back(head);
                continue;
            }
            contract({start, path.end()}, groups++);
            remaining -= static_cast<int>(path.end() - start) - 1;
            path.erase(start + 1, path.end());
        }
        entering_[groups - 1] = origins_[path.back() * size_];
        // An arc into a group displaces the arcs into every group between it and its word.
        std::vector<int> heads(size_ - 1);
        std::vector<bool> displaced(groups);
        for (int group = groups - 1; group > 0; --group) {
            if (!displaced[group]) {
                const int word = entering_[group] / size_;
                heads[word - 1] = entering_[group] % size_;
                for (int inner = word; inner != group; inner = outer_[inner]) {
                    displaced[inner] = true;
                }
            }
        }
        return heads;
    }

private:
    /// Takes the best arc into a slot, and leaves the others' scores relative to it.
    int chooseHead(int slot) {
        double* row = &scores_[slot * size_];
        int best = -1;
        for (int head = 1; head < size_; ++head) {
            if (alive_[head] && head != slot && (best < 0 || row[head] > row[best])) {
                best = head;
            }
        }
        entering_[groupAt_[slot]] = origins_[slot * size_ + best];
        std::for_each(row, row + size_, [top = row[best]](double& score) { score -= top; });
        return best;
    }

    void contract(std::span<const int> cycle, int group) {
        const int kept = cycle.front();
        const auto merge = [&](int into, int from) {
            if (scores_[from] > scores_[into]) {
                scores_[into] = scores_[from];
                origins_[into] = origins_[from];
            }
        };
        for (const int slot : cycle) {
            outer_[groupAt_[slot]] = group;
            alive_[slot] = slot == kept;
            for (int other = 0; slot != kept && other < size_; ++other) {
                merge(kept * size_ + other, slot * size_ + other);
                merge(other * size_ + kept, other * size_ + slot);
            }
        }
        groupAt_[kept] = group;
    }

    int size_;
    std::vector<double> scores_;
    std::vector<int> origins_; ///< The original arc behind each entry.
    std::vector<bool> alive_;
    std::vector<int> groupAt_;  ///< The group in each slot; words are the first groups.
    std::vector<int> outer_;    ///< The group that each was contracted into.
    std::vector<int> entering_; ///< The arc that each group chose.
};

} // namespace

std::vector<int> bestArborescence(int words, std::span<const double> arcs) {
    return Contraction(words, arcs).solve();
}

Bracket bracketMaximum(const std::function<EnvelopePoint(double price)>& solve, double highestPrice,
                       const std::function<double(int wrong, double slack)>& value) {
    constexpr double lowest = -std::numeric_limits<double>::infinity();
    Bracket bracket{{}, lowest, lowest};
    const auto visit = [&](double price) {
        EnvelopePoint point = solve(price);
        if (const double found = value(point.wrong, point.slack); found > bracket.value) {
            bracket.heads = point.heads;
            bracket.value = found;
        }
        return point;
    };
    const auto highestBetween = [&](const EnvelopePoint& left, const EnvelopePoint& right,
                                    double leftPrice, double rightPrice) {
        double highest = lowest;
        for (int wrong = left.wrong + 1; wrong < right.wrong; ++wrong) {
            const double slack = std::min(left.slack - leftPrice * (wrong - left.wrong),
                                          right.slack + rightPrice * (right.wrong - wrong));
            highest = std::max(highest, value(wrong, slack));
        }
        return highest;
    };
    EnvelopePoint first = visit(0);
    std::vector<std::pair<EnvelopePoint, EnvelopePoint>> open;
    open.emplace_back(std::move(first), visit(highestPrice));
    while (!open.empty()) {
        auto [left, right] = std::move(open.back());
        open.pop_back();
        if (highestBetween(left, right, left.price, right.price) <= bracket.value) {
            continue;
        }
        const double price = (left.slack - right.slack) / (right.wrong - left.wrong);
        EnvelopePoint middle = visit(price);
        if (middle.wrong > left.wrong && middle.wrong < right.wrong) {
            open.emplace_back(middle, std::move(right));
            open.emplace_back(std::move(left), std::move(middle));
        } else {
            bracket.upperBound =
                std::max(bracket.upperBound, highestBetween(left, right, price, price));
        }
    }
    bracket.upperBound = std::max(bracket.upperBound, bracket.value);
    return bracket;
}

} // namespace tightrope
