#pragma once

#include <tightrope/core/lanes.h>
#include <tightrope/model/factor_graph.h>

#include <cstring>

/// The inner loops of message passing. They all pass over NaN, which marks a ruled-out entry.
namespace tightrope::maxplus {

inline double larger(double candidate, double best) {
    return candidate > best ? candidate : best;
}

/// Whether a score is neither `forbidden` nor NaN.
inline bool isAlive(double score) {
    return score > forbidden;
}

inline double largest(const double* values, int count) {
    double best = forbidden;
    for (int index = 0; index < count; ++index) {
        best = larger(values[index], best);
    }
    return best;
}

/// The same, for a caller that is TIGHTROPE_WIDEST.
[[gnu::always_inline]] inline double largestOfMany(const double* values, int count) {
    if (count < 2 * lanes) {
        return largest(values, count);
    }
    Lanes best = {forbidden, forbidden, forbidden, forbidden};
    for (int index = 0; index < count; index += lanes) {
        Lanes loaded;
        std::memcpy(&loaded, values + (index + lanes < count ? index : count - lanes),
                    sizeof loaded);
        best = loaded > best ? loaded : best;
    }
    return larger(larger(best[0], best[1]), larger(best[2], best[3]));
}

/// out[r] = max over c of table[r][c] + in[c].
void ontoRows(const double* table, int rows, int columns, const double* in, double* out);

/// out[c] = max over r of table[r][c] + in[r].
void ontoColumns(const double* table, int rows, int columns, const double* in, double* out);

/// Turns scores into chances in proportion to exp(score / temperature); even ones if all are dead.
void soften(std::span<double> scores, double temperature);

} // namespace tightrope::maxplus
