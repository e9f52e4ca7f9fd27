// The left-looking supernodal method (Ng and Peyton, 1993), in the order of approximate minimum
// degree. Columns with nearly the same rows form a dense panel, so that most of the work is in
// matrix products.
#include <tightrope/lp/sparse_ldl.h>

#include <tightrope/lp/dense_front.h>

#include <Eigen/OrderingMethods>
#include <Eigen/SparseCore>

#include <algorithm>
#include <numeric>
#include <ranges>
#include <utility>

namespace tightrope {
namespace {

using Pattern = std::vector<std::pair<int, int>>;

std::vector<int> minimumDegreePositions(int size, const Pattern& entries) {
    std::vector<Eigen::Triplet<double>> terms;
    terms.reserve(entries.size() + size);
    for (const auto& [row, column] : entries) {
        terms.emplace_back(std::min(row, column), std::max(row, column), 1.0);
    }
    for (int unknown = 0; unknown < size; ++unknown) {
        terms.emplace_back(unknown, unknown, 1.0);
    }
    Eigen::SparseMatrix<double> pattern(size, size);
    pattern.setFromTriplets(terms.begin(), terms.end());
    Eigen::PermutationMatrix<Eigen::Dynamic> order;
    Eigen::AMDOrdering<int>()(pattern.selfadjointView<Eigen::Upper>(), order);
    std::vector<int> positions(size);
    for (int place = 0; place < size; ++place) {
        positions[order.indices()[place]] = place;
    }
    return positions;
}

/// For each position, the later positions that share an entry with it, or else the earlier ones.
Lists neighboursByPosition(const Pattern& entries, std::span<const int> positions, bool areLater) {
    std::vector<int> owners;
    std::vector<int> others;
    for (const auto& [row, column] : entries) {
        if (row != column) {
            const auto [early, late] = std::minmax(positions[row], positions[column]);
            owners.push_back(areLater ? early : late);
            others.push_back(areLater ? late : early);
        }
    }
    const Lists grouped = Lists::grouping(static_cast<int>(positions.size()), owners);
    Lists neighbours;
    std::vector<int> list;
    for (int position = 0; position < grouped.count(); ++position) {
        list.clear();
        for (const int entry : grouped[position]) {
            list.push_back(others[entry]);
        }
        neighbours.add(list);
    }
    return neighbours;
}

/// Each column's parent is the first later one that its elimination changes, or the size for a
/// root.
std::vector<int> eliminationTree(const Lists& earlier) {
    const int size = earlier.count();
    std::vector<int> parents(size, size);
    std::vector<int> ancestors(size, size);
    for (int column = 0; column < size; ++column) {
        for (int node : earlier[column]) {
            while (node < column) {
                const int next = std::exchange(ancestors[node], column);
                parents[node] = next == size ? column : parents[node];
                node = next;
            }
        }
    }
    return parents;
}

/// New numbers for the nodes, in which every subtree is consecutive and ends with its root.
std::vector<int> postorderOf(std::span<const int> parents) {
    const int size = static_cast<int>(parents.size());
    std::vector<int> sizes(size + 1, 1);
    for (int node = 0; node < size; ++node) {
        sizes[parents[node]] += sizes[node];
    }
    std::vector<int> numbers(size);
    std::vector<int> nextBelow(size + 1, size - 1);
    for (int node = size - 1; node >= 0; --node) {
        numbers[node] = nextBelow[parents[node]];
        nextBelow[parents[node]] -= sizes[node];
        nextBelow[node] = numbers[node] - 1;
    }
    return numbers;
}

/// The entries of each column of L below its diagonal. A row has them along the tree's paths from
/// its own entries up to itself.
/// Gives nothing as soon as the factors are known to be too large.
std::optional<std::vector<int>> columnCounts(const Lists& earlier, std::span<const int> parents,
                                             double mostWork) {
    constexpr double mostEntries = 5e8;
    double entries = 0;
    double work = 0;
    std::vector<int> counts(parents.size(), 0);
    std::vector<int> lastRow(parents.size(), -1);
    for (int row = 0; row < earlier.count(); ++row) {
        for (int column : earlier[row]) {
            for (; column < row && std::exchange(lastRow[column], row) != row;
                 column = parents[column]) {
                work += ++counts[column];
                ++entries;
            }
        }
        if (entries > mostEntries || work > mostWork) {
            return std::nullopt;
        }
    }
    return counts;
}

} // namespace

SparseLdl::SparseLdl(int size, const Pattern& entries, double mostWork)
    : position_(minimumDegreePositions(size, entries)), places_(size) {
    const std::vector<int> renumbered =
        postorderOf(eliminationTree(neighboursByPosition(entries, position_, false)));
    for (int& position : position_) {
        position = renumbered[position];
    }
    const Lists earlier = neighboursByPosition(entries, position_, false);
    const std::vector<int> parents = eliminationTree(earlier);
    if (const auto counts = columnCounts(earlier, parents, mostWork)) {
        groupColumns(*counts, parents);
        findRows(neighboursByPosition(entries, position_, true), parents);
        fits_ = true;
    }
}

/// A column joins its last child's front if that adds few zeros to it.
void SparseLdl::groupColumns(std::span<const int> counts, std::span<const int> parents) {
    constexpr double zerosAlwaysAllowed = 8;
    constexpr double shareOfZeros = 0.1;
    constexpr double widestFront = 96; // A panel stores the triangle above its diagonal too.
    double zeros = 0;
    for (int column = 0; column < std::ssize(parents); ++column) {
        const double width = fronts_.empty() ? 0 : fronts_.back().width;
        zeros += column > 0 ? width * (counts[column] + 1 - counts[column - 1]) : 0;
        if (column == 0 || parents[column - 1] != column || width == widestFront ||
            zeros > zerosAlwaysAllowed + shareOfZeros * width * (width / 2 + counts[column])) {
            fronts_.push_back({column, 0});
            zeros = 0;
        }
        ++fronts_.back().width;
        frontOf_.push_back(static_cast<int>(fronts_.size()) - 1);
    }
}

void SparseLdl::findRows(const Lists& later, std::span<const int> parents) {
    std::vector<int> finished; // The fronts whose parents are still to come.
    std::vector<int> rows;
    std::vector<int> listedFor(parents.size(), -1);
    for (int index = 0; index < std::ssize(fronts_); ++index) {
        Front& front = fronts_[index];
        const int end = front.firstColumn + front.width;
        const auto add = [&](int row) {
            if (row >= end && std::exchange(listedFor[row], index) != index) {
                rows.push_back(row);
            }
        };
        rows.clear();
        for (int column = front.firstColumn; column < end; ++column) {
            std::ranges::for_each(later[column], add);
        }
        for (; !finished.empty() && rows_[finished.back()][0] < end; finished.pop_back()) {
            std::ranges::for_each(rows_[finished.back()], add);
        }
        std::ranges::sort(rows);
        rows_.add(rows);
        if (!rows.empty()) {
            finished.push_back(index);
        }
        front.panel = valueCount_;
        valueCount_ += std::int64_t{front.width} * heightOf(index);
    }
}

std::int64_t SparseLdl::slot(int row, int column) const {
    const auto [early, late] = std::minmax(position_[row], position_[column]);
    const Front& front = fronts_[frontOf_[early]];
    const auto rows = rows_[frontOf_[early]];
    const std::int64_t place =
        late < front.firstColumn + front.width
            ? late - front.firstColumn
            : front.width + (std::ranges::lower_bound(rows, late) - rows.begin());
    return front.panel + std::int64_t{early - front.firstColumn} * heightOf(frontOf_[early]) +
           place;
}

double* SparseLdl::clearedValues() {
    values_.assign(valueCount_, 0);
    return values_.data();
}

/// Subtracts from a front's panel what an earlier front, from its row `first` down, takes from it.
/// Gives the first of that front's rows which lies beyond the panel's columns.
int SparseLdl::subtractEarlier(int earlier, int first, int front, DenseFront& dense) {
    const auto rows = rows_[earlier].subspan(first);
    const Front& own = fronts_[front];
    const auto columns = static_cast<int>(
        std::ranges::lower_bound(rows, own.firstColumn + own.width) - rows.begin());
    const Front& source = fronts_[earlier];
    const double* change = dense.changeBelow(&values_[source.panel], heightOf(earlier),
                                             source.width, source.width + first, columns);
    targets_.resize(rows.size());
    std::ranges::transform(rows, targets_.begin(), [&](int row) { return places_[row]; });
    for (int column = 0; column < columns; ++column, change += rows.size()) {
        double* target = &values_[own.panel + std::int64_t{targets_[column]} * heightOf(front)];
        for (std::size_t row = column; row < rows.size(); ++row) {
            target[targets_[row]] += change[row];
        }
    }
    return first + columns;
}

bool SparseLdl::factorise(const RunControl& control) {
    // Each finished front waits in the list of the next one that it changes.
    std::vector<int> firstWaiting(fronts_.size(), -1);
    std::vector<int> nextWaiting(fronts_.size());
    std::vector<int> rowsUsed(fronts_.size(), 0);
    const auto wait = [&](int front) {
        if (rowsUsed[front] < std::ssize(rows_[front])) {
            nextWaiting[front] =
                std::exchange(firstWaiting[frontOf_[rows_[front][rowsUsed[front]]]], front);
        }
    };
    DenseFront dense(control);
    for (int index = 0; index < std::ssize(fronts_); ++index) {
        const Front& front = fronts_[index];
        const auto rows = rows_[index];
        std::iota(&places_[front.firstColumn], &places_[front.firstColumn] + front.width, 0);
        for (int row = 0; row < std::ssize(rows); ++row) {
            places_[rows[row]] = front.width + row;
        }
        for (int earlier = firstWaiting[index]; earlier >= 0 && !dense.isStopped();) {
            rowsUsed[earlier] = subtractEarlier(earlier, rowsUsed[earlier], index, dense);
            wait(std::exchange(earlier, nextWaiting[earlier]));
        }
        if (!dense.eliminate(&values_[front.panel], heightOf(index), front.width)) {
            return false;
        }
        wait(index);
    }
    return true;
}

void SparseLdl::solve(std::span<double> values) const {
    std::vector<double> ordered(position_.size(), 0);
    for (std::size_t unknown = 0; unknown < values.size(); ++unknown) {
        ordered[position_[unknown]] = values[unknown];
    }
    std::vector<double> local(position_.size());
    const auto apply = [&](int index, auto substitute, bool changesRows) {
        const Front& front = fronts_[index];
        const auto rows = rows_[index];
        std::copy_n(&ordered[front.firstColumn], front.width, local.begin());
        std::ranges::transform(rows, local.begin() + front.width,
                               [&](int row) { return ordered[row]; });
        substitute(&values_[front.panel], heightOf(index), front.width, local.data());
        std::copy_n(local.begin(), front.width, &ordered[front.firstColumn]);
        for (std::size_t row = 0; changesRows && row < rows.size(); ++row) {
            ordered[rows[row]] = local[front.width + row];
        }
    };
    for (int index = 0; index < std::ssize(fronts_); ++index) {
        apply(index, substituteForwards, true);
    }
    for (int index = static_cast<int>(fronts_.size()) - 1; index >= 0; --index) {
        apply(index, substituteBackwards, false);
    }
    for (std::size_t unknown = 0; unknown < values.size(); ++unknown) {
        values[unknown] = ordered[position_[unknown]];
    }
}

} // namespace tightrope
