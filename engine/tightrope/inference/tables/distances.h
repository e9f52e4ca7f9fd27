#pragma once

#include <cstdint>

namespace tightrope::maxplus {

/// A square table whose scores depend only on how far apart the two states are. Messages pass
/// through it in linear time (Felzenszwalb and Huttenlocher, 2006).
struct Distance {
    enum class Kind : std::uint8_t {
        None,   ///< Any other table, or one too small to gain.
        Potts,  ///< One score on the diagonal, and one off it.
        Band,   ///< Beyond `reach` states apart there is one score, and it is the lowest.
        Linear, ///< The score falls in equal steps, perhaps only down to a floor.
    };

    Kind kind = Kind::None;
    std::uint8_t reach = 0;
};

Distance recogniseDistance(const double* table, int states);

/// out[a] = max over b of table[a][b] + in[b], passing over NaN.
void throughDistance(Distance distance, const double* table, int states, const double* in,
                     double* out);

} // namespace tightrope::maxplus
