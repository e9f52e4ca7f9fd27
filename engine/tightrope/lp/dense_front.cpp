// Eigen's products are blocked to suit the machine's caches, which would make their rounding, and
// so the choice among tied optima, differ between machines.
#include <tightrope/lp/dense_front.h>

#include <tightrope/core/lanes.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

namespace tightrope {
namespace {

/// Products are summed in tiles that fit the registers, over blocks of columns that fit the cache.
constexpr std::ptrdiff_t tileRows = 2 * std::ptrdiff_t{lanes};
constexpr std::ptrdiff_t tileColumns = 4;
constexpr int blockWidth = 48;
/// A narrower block is not worth copying into tiles.
constexpr int leastTiledWidth = 4;

/// A block of eliminated columns, from some row down.
struct Block {
    const double* values;
    std::ptrdiff_t stride;
    const double* pivots; ///< With a stride of one more.
    std::ptrdiff_t width;
    std::ptrdiff_t rows;

    double pivot(std::ptrdiff_t column) const { return pivots[column * (stride + 1)]; }
};

[[gnu::always_inline]] inline void subtractMultiple(double* target, const double* source,
                                                    double factor, std::ptrdiff_t count) {
    std::ptrdiff_t index = 0;
    for (; index + lanes <= count; index += lanes) {
        Lanes from;
        Lanes to;
        std::memcpy(&from, source + index, sizeof from);
        std::memcpy(&to, target + index, sizeof to);
        to -= from * factor;
        std::memcpy(target + index, &to, sizeof to);
    }
    for (; index < count; ++index) {
        target[index] -= source[index] * factor;
    }
}

/// The lower triangle of the first `columns` columns of `target` loses the block's L D L'.
TIGHTROPE_WIDEST void subtractByColumns(const Block& block, double* target, std::ptrdiff_t stride,
                                        std::ptrdiff_t columns) {
    for (std::ptrdiff_t column = 0; column < columns; ++column) {
        for (std::ptrdiff_t inner = 0; inner < block.width; ++inner) {
            const double* source = block.values + inner * block.stride + column;
            subtractMultiple(target + column * stride + column, source,
                             *source * block.pivot(inner), block.rows - column);
        }
    }
}

/// The same. It may also change entries just above the diagonal.
TIGHTROPE_WIDEST void subtractByTiles(const Block& block, double* target, std::ptrdiff_t stride,
                                      std::ptrdiff_t columns, std::vector<double>& packed) {
    const std::ptrdiff_t tiles = (block.rows + tileRows - 1) / tileRows;
    packed.assign(tiles * tileRows * block.width, 0);
    const auto packedAt = [&](std::ptrdiff_t row, std::ptrdiff_t inner) -> double& {
        return packed[(row / tileRows * block.width + inner) * tileRows + row % tileRows];
    };
    for (std::ptrdiff_t inner = 0; inner < block.width; ++inner) {
        for (std::ptrdiff_t row = 0; row < block.rows; ++row) {
            packedAt(row, inner) = block.values[inner * block.stride + row];
        }
    }
    std::array<double, tileColumns * blockWidth>
        scaled; // NOLINT: zeroing it would cost more than a small product.
    for (std::ptrdiff_t first = 0; first < columns; first += tileColumns) {
        for (std::ptrdiff_t at = 0; at < tileColumns * block.width; ++at) {
            scaled[at] = packedAt(first + at % tileColumns, at / tileColumns) *
                         block.pivot(at / tileColumns);
        }
        for (std::ptrdiff_t top = first / tileRows * tileRows; top < block.rows; top += tileRows) {
            Lanes sums[tileColumns][2] = {};
            const double* tile = &packedAt(top, 0);
            for (std::ptrdiff_t inner = 0; inner < block.width; ++inner, tile += tileRows) {
                Lanes upper;
                Lanes lower;
                std::memcpy(&upper, tile, sizeof upper);
                std::memcpy(&lower, tile + lanes, sizeof lower);
#pragma GCC unroll 4
                for (std::ptrdiff_t column = 0; column < tileColumns; ++column) {
                    sums[column][0] += upper * scaled[inner * tileColumns + column];
                    sums[column][1] += lower * scaled[inner * tileColumns + column];
                }
            }
            std::array<double, tileRows * tileColumns> products{};
            std::memcpy(products.data(), &sums, sizeof sums);
            for (std::ptrdiff_t column = 0; column < std::min(tileColumns, columns - first);
                 ++column) {
                subtractMultiple(target + (first + column) * stride + top,
                                 &products[column * tileRows], 1,
                                 std::min(tileRows, block.rows - top));
            }
        }
    }
}

void subtract(const Block& block, double* target, std::ptrdiff_t stride, std::ptrdiff_t columns,
              std::vector<double>& packed) {
    if (block.width < leastTiledWidth || block.rows < tileRows || columns < tileColumns) {
        subtractByColumns(block, target, stride, columns);
    } else {
        subtractByTiles(block, target, stride, columns, packed);
    }
}

} // namespace

void DenseFront::count(double work) {
    constexpr double workBetweenChecks = 1e7;
    unchecked_ += work;
    if (unchecked_ > workBetweenChecks) {
        unchecked_ = 0;
        isStopped_ = control_.shouldStop();
    }
}

const double* DenseFront::changeBelow(const double* panel, int height, int width, int firstRow,
                                      int columns) {
    const std::ptrdiff_t rows = height - firstRow;
    change_.assign(rows * columns, 0);
    for (int first = 0; first < width; first += blockWidth) {
        const double* const block = panel + std::ptrdiff_t{first} * height;
        subtract(
            {block + firstRow, height, block + first, std::min(blockWidth, width - first), rows},
            change_.data(), rows, columns, packed_);
    }
    count(static_cast<double>(change_.size()) * width);
    return change_.data();
}

bool DenseFront::eliminate(double* panel, int height, int width) {
    const std::ptrdiff_t stride = height;
    for (int first = 0; first < width; first += blockWidth) {
        const int end = std::min(width, first + blockWidth);
        const double* const block = panel + first * stride;
        for (int column = first; column < end; ++column) {
            double* own = panel + column * stride;
            subtractByColumns(
                {block + column, stride, block + first, column - first, height - column},
                own + column, stride, 1);
            if (own[column] == 0 || !std::isfinite(own[column])) {
                return false;
            }
            const double inverse = 1 / own[column];
            for (int row = column + 1; row < height; ++row) {
                own[row] *= inverse;
            }
        }
        subtract({block + end, stride, block + first, end - first, height - end},
                 panel + end * stride + end, height, width - end, packed_);
    }
    count(1.0 * height * width * width);
    return !isStopped_;
}

TIGHTROPE_WIDEST void substituteForwards(const double* panel, int height, int width,
                                         double* values) {
    for (int column = 0; column < width; ++column, panel += height) {
        subtractMultiple(values + column + 1, panel + column + 1, values[column],
                         height - column - 1);
        values[column] /= panel[column];
    }
}

TIGHTROPE_WIDEST void substituteBackwards(const double* panel, int height, int width,
                                          double* values) {
    for (int column = width - 1; column >= 0; --column) {
        const double* own = panel + std::ptrdiff_t{column} * height;
        Lanes sums = {};
        int row = column + 1;
        for (; row + lanes <= height; row += lanes) {
            Lanes factors;
            Lanes known;
            std::memcpy(&factors, own + row, sizeof factors);
            std::memcpy(&known, values + row, sizeof known);
            sums += factors * known;
        }
        double sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
        for (; row < height; ++row) {
            sum += own[row] * values[row];
        }
        values[column] -= sum;
    }
}

} // namespace tightrope
