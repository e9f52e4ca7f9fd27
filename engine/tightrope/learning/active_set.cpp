// One example's block of the dual, for pairwise Frank-Wolfe steps (Lacoste-Julien and Jaggi, 2015).
// The block is a convex combination of the oracle's past answers. Given their Gram matrix, moving
// mass from one answer to another is an exact line search that never reads the weights.

#include <tightrope/learning/active_set.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>
#include <unordered_map>

namespace tightrope {
namespace {

/// Beyond this many answers, the quarter with the smallest shares are merged into one.
constexpr int mostAnswers = 48;
/// An answer is dropped after this many additions without a share.
constexpr int mostIdle = 2;
/// The other examples soon move the weights, so a visit stops once the example's duality gap has
/// fallen to this share of what it was.
constexpr double goodEnough = 0.3;
/// Slots are looked up in a table up to this coordinate. A chain of 2,000 labels has far more.
constexpr int mostTabulated = 1 << 22;

} // namespace

double ActiveSet::meanLoss() const {
    return std::inner_product(shares_.begin(), shares_.end(), losses_.begin(), 0.0);
}

double ActiveSet::dot(int answer, std::span<const double> bySlot) const {
    double sum = 0;
    for (int entry = start(answer); entry < ends_[answer]; ++entry) {
        sum += amounts_[entry] * bySlot[slots_[entry]];
    }
    return sum;
}

bool ActiveSet::holds(const Direction& direction) const {
    for (int answer = 0; answer < size(); ++answer) {
        const int first = start(answer);
        const int count = ends_[answer] - first;
        if (losses_[answer] == direction.loss &&
            std::ranges::equal(std::span(amounts_).subspan(first, count), direction.amounts) &&
            std::ranges::equal(std::span(slots_).subspan(first, count), direction.coordinates, {},
                               [&](int slot) { return support_[slot]; })) {
            return true;
        }
    }
    return false;
}

void ActiveSet::add(int example, const Direction& direction, Workspace& work) {
    if (holds(direction)) {
        return;
    }
    for (int answer = 0; answer < size(); ++answer) {
        idle_[answer] = shares_[answer] > 0 ? 0 : idle_[answer] + 1;
    }
    dropIdle();
    if (size() >= mostAnswers) {
        mergeSmallest(example, work);
    }
    append(example, direction, work);
}

void ActiveSet::addSlots(std::span<const int> coordinates, Workspace& work) {
    std::unordered_map<int, int> beyondTable;
    const auto slotOf = [&](int coordinate) -> int& {
        if (coordinate >= mostTabulated) {
            return beyondTable.try_emplace(coordinate, -1).first->second;
        }
        if (coordinate >= std::ssize(work.slotOf)) {
            work.slotOf.resize(coordinate + 1, -1);
        }
        return work.slotOf[coordinate];
    };
    for (int slot = 0; slot < std::ssize(support_); ++slot) {
        slotOf(support_[slot]) = slot;
    }
    for (const int coordinate : coordinates) {
        int& slot = slotOf(coordinate);
        if (slot < 0) {
            slot = static_cast<int>(support_.size());
            support_.push_back(coordinate);
        }
        slots_.push_back(slot);
    }
    for (const int coordinate : support_) {
        slotOf(coordinate) = -1;
    }
}

void ActiveSet::append(int example, const Direction& direction, Workspace& work) {
    addSlots(direction.coordinates, work);
    amounts_.insert(amounts_.end(), direction.amounts.begin(), direction.amounts.end());
    ends_.push_back(static_cast<int>(slots_.size()));
    shares_.push_back(0);
    losses_.push_back(direction.loss);
    idle_.push_back(0);

    work.scores.resize(support_.size());
    work.graphs.productsWith(example, direction.coordinates, direction.amounts, support_,
                             work.scores, work.scratch);
    const int count = size();
    products_.resize(count * count);
    for (int row = count - 2; row > 0; --row) {
        std::copy_backward(&products_[row * (count - 1)], &products_[(row + 1) * (count - 1)],
                           &products_[row * count + count - 1]);
    }
    for (int answer = 0; answer < count; ++answer) {
        products_[answer * count + count - 1] = dot(answer, work.scores);
        products_[(count - 1) * count + answer] = products_[answer * count + count - 1];
    }
}

void ActiveSet::dropIdle() {
    const int before = size();
    std::array<int, mostAnswers + 1> kept{};
    int count = 0;
    for (int answer = 0; answer < before; ++answer) {
        if (idle_[answer] <= mostIdle) {
            kept[count++] = answer;
        }
    }
    if (count == before) {
        return;
    }
    std::vector<int> newSlot(support_.size(), -1);
    std::vector<int> support;
    support.reserve(support_.size());
    const std::vector<int> oldEnds = ends_;
    int entries = 0;
    for (int target = 0; target < count; ++target) {
        const int answer = kept[target];
        for (int entry = answer > 0 ? oldEnds[answer - 1] : 0; entry < oldEnds[answer]; ++entry) {
            int& slot = newSlot[slots_[entry]];
            if (slot < 0) {
                slot = static_cast<int>(support.size());
                support.push_back(support_[slots_[entry]]);
            }
            slots_[entries] = slot;
            amounts_[entries++] = amounts_[entry];
        }
        ends_[target] = entries;
        shares_[target] = shares_[answer];
        losses_[target] = losses_[answer];
        idle_[target] = idle_[answer];
        for (int other = 0; other < count; ++other) {
            products_[target * count + other] = products_[answer * before + kept[other]];
        }
    }
    support_ = std::move(support);
    slots_.resize(entries);
    amounts_.resize(entries);
    ends_.resize(count);
    shares_.resize(count);
    losses_.resize(count);
    idle_.resize(count);
    products_.resize(count * count);
}

/// Their mixture is a point of the polytope too, so it can stand for them all.
void ActiveSet::mergeSmallest(int example, Workspace& work) {
    std::vector<int> order(size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](int answer) { return shares_[answer]; });
    order.resize(mostAnswers / 4);
    double share = 0;
    Direction mixture;
    std::map<int, double> sums;
    for (const int answer : order) {
        share += shares_[answer];
        mixture.loss += shares_[answer] * losses_[answer];
        for (int entry = start(answer); entry < ends_[answer]; ++entry) {
            sums[support_[slots_[entry]]] += shares_[answer] * amounts_[entry];
        }
        idle_[answer] = mostIdle + 1;
    }
    dropIdle();
    if (share > 0) {
        mixture.loss /= share;
        for (const auto& [coordinate, sum] : sums) {
            mixture.coordinates.push_back(coordinate);
            mixture.amounts.push_back(sum / share);
        }
        append(example, mixture, work);
        shares_.back() = share;
    }
}

double ActiveSet::optimise(int example, double stepScale, std::span<double> weights,
                           Workspace& work) {
    const int count = size();
    if (count == 1) {
        return 0;
    }
    work.scores.resize(support_.size());
    work.graphs.scoresAt(example, weights, support_, work.scores);
    std::array<double, mostAnswers + 1> gains;
    std::array<double, mostAnswers + 1> moves;
    double highest = forbidden;
    double mean = 0;
    for (int answer = 0; answer < count; ++answer) {
        gains[answer] = losses_[answer] + dot(answer, work.scores);
        moves[answer] = 0;
        highest = std::max(highest, gains[answer]);
        mean += shares_[answer] * gains[answer];
    }
    const double gap = std::max(0.0, highest - mean);
    if (gap < 1e-14) {
        return gap;
    }
    for (int step = 0; step < 2 * count; ++step) {
        const auto to = std::max_element(gains.begin(), gains.begin() + count) - gains.begin();
        const double* toRow = &products_[to * count];
        int from = -1;
        double bestRise = 0;
        double bestAmount = 0;
        double remaining = 0;
        for (int answer = 0; answer < count; ++answer) {
            const double slope = gains[to] - gains[answer];
            if (shares_[answer] <= 0 || slope <= 0) {
                continue;
            }
            remaining += shares_[answer] * slope;
            const double curvature =
                stepScale * (toRow[to] - 2 * toRow[answer] + products_[answer * (count + 1)]);
            const double amount =
                slope >= shares_[answer] * curvature ? shares_[answer] : slope / curvature;
            if (const double rise = amount * (slope - curvature * amount / 2); rise > bestRise) {
                from = answer;
                bestRise = rise;
                bestAmount = amount;
            }
        }
        if (from < 0 || remaining < goodEnough * gap) {
            break;
        }
        shares_[to] += bestAmount;
        shares_[from] -= bestAmount;
        moves[to] += bestAmount;
        moves[from] -= bestAmount;
        const double* fromRow = &products_[from * count];
        for (int answer = 0; answer < count; ++answer) {
            gains[answer] -= stepScale * bestAmount * (toRow[answer] - fromRow[answer]);
        }
    }
    std::ranges::fill(work.scores, 0.0);
    for (int answer = 0; answer < count; ++answer) {
        const double move = -stepScale * moves[answer];
        for (int entry = start(answer); move != 0 && entry < ends_[answer]; ++entry) {
            work.scores[slots_[entry]] += move * amounts_[entry];
        }
    }
    work.graphs.addFeatures(example, support_, work.scores, weights);
    return gap;
}

bool ActiveSet::consistent(const GraphSet& graphs, int example) const {
    const std::size_t count = shares_.size();
    const auto isFeatured = [&](int coordinate) {
        return coordinate >= 0 && coordinate < graphs.coordinates(example)->size() &&
               graphs.hasFeatures(coordinate);
    };
    const auto finite = [](const std::vector<double>& values) {
        return std::ranges::all_of(values, [](double value) { return std::isfinite(value); });
    };
    return count >= 1 && count <= mostAnswers && ends_.size() == count && losses_.size() == count &&
           idle_.size() == count && products_.size() == count * count && ends_.front() >= 0 &&
           std::ranges::is_sorted(ends_) && ends_.back() == std::ssize(slots_) &&
           amounts_.size() == slots_.size() && std::ranges::all_of(support_, isFeatured) &&
           std::ranges::all_of(
               slots_, [&](int slot) { return slot >= 0 && slot < std::ssize(support_); }) &&
           std::ranges::all_of(idle_, [](int idle) { return idle >= 0 && idle <= mostIdle; }) &&
           finite(amounts_) && finite(shares_) && finite(losses_) && finite(products_);
}

} // namespace tightrope
