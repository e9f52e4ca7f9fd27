#include <tightrope/inference/tables/max_plus.h>

#include <cmath>
#include <cstring>

namespace tightrope::maxplus {
namespace {

[[gnu::always_inline]] inline void raise(Lanes& best, const double* values, const Lanes& added) {
    Lanes sum;
    std::memcpy(&sum, values, sizeof sum);
    sum += added;
    best = sum > best ? sum : best;
}

[[gnu::always_inline]] inline void raise(Lanes& best, const double* values, const double* added) {
    Lanes loaded;
    std::memcpy(&loaded, added, sizeof loaded);
    raise(best, values, loaded);
}

constexpr Lanes nothing = {forbidden, forbidden, forbidden, forbidden};

} // namespace

// Both loops end on a block that overlaps the one before, since a maximum ignores repeats.

TIGHTROPE_WIDEST void ontoRows(const double* table, int rows, int columns, const double* in,
                               double* out) {
    for (int row = 0; row < rows; ++row, table += columns) {
        if (columns < lanes) {
            double best = forbidden;
            for (int column = 0; column < columns; ++column) {
                best = larger(table[column] + in[column], best);
            }
            out[row] = best;
            continue;
        }
        Lanes best = nothing;
        for (int column = 0; column + lanes < columns; column += lanes) {
            raise(best, table + column, in + column);
        }
        raise(best, table + columns - lanes, in + columns - lanes);
        out[row] = larger(larger(best[0], best[1]), larger(best[2], best[3]));
    }
}

TIGHTROPE_WIDEST void ontoColumns(const double* table, int rows, int columns, const double* in,
                                  double* out) {
    if (columns < lanes) {
        for (int column = 0; column < columns; ++column) {
            double best = forbidden;
            for (int row = 0; row < rows; ++row) {
                best = larger(table[row * columns + column] + in[row], best);
            }
            out[column] = best;
        }
        return;
    }
    for (int start = 0; start < columns; start += 2 * lanes) {
        const int left = start + lanes <= columns ? start : columns - lanes;
        const int right = left + 2 * lanes <= columns ? left + lanes : columns - lanes;
        Lanes bestLeft = nothing;
        Lanes bestRight = nothing;
        for (int row = 0; row < rows; ++row) {
            const Lanes added = {in[row], in[row], in[row], in[row]};
            raise(bestLeft, table + row * columns + left, added);
            raise(bestRight, table + row * columns + right, added);
        }
        std::memcpy(out + left, &bestLeft, sizeof bestLeft);
        std::memcpy(out + right, &bestRight, sizeof bestRight);
    }
}

void soften(std::span<double> scores, double temperature) {
    const double most = largest(scores.data(), static_cast<int>(scores.size()));
    double total = 0;
    for (double& score : scores) {
        score = most == forbidden || score == most
                    ? 1
                    : std::exp(larger(score - most, forbidden) / temperature);
        total += score;
    }
    for (double& score : scores) {
        score /= total;
    }
}

} // namespace tightrope::maxplus
