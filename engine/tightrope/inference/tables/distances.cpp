#include <tightrope/inference/tables/distances.h>

#include <tightrope/inference/tables/max_plus.h>

#include <algorithm>
#include <cmath>

namespace tightrope::maxplus {
namespace {

bool dependsOnDistanceAlone(const double* table, int states) {
    for (int row = 1; row < states; ++row) {
        for (int column = 0; column < states; ++column) {
            if (table[row * states + column] != table[std::abs(row - column)]) {
                return false;
            }
        }
    }
    return true;
}

/// Decimal weights make equal steps differ in their last bits, as the solvers' own sums do.
bool fallsEvenly(const double* byDistance, int states) {
    const double step = byDistance[0] - byDistance[1];
    const double floor = byDistance[states - 1];
    const double rounding = 0x1p-50 * (std::abs(byDistance[0]) + std::abs(floor));
    for (int apart = 0; apart < states; ++apart) {
        if (!(std::abs(byDistance[apart] - std::max(floor, byDistance[0] - apart * step)) <=
              rounding)) {
            return false;
        }
    }
    return step > 0 && floor != forbidden;
}

void throughPotts(double same, double different, int states, const double* in, double* out) {
    double best = forbidden;
    double second = forbidden;
    for (int state = 0; state < states; ++state) {
        const double value = larger(in[state], forbidden);
        second = larger(value < best ? value : best, second);
        best = larger(value, best);
    }
    for (int state = 0; state < states; ++state) {
        out[state] = larger(in[state] + same, (in[state] == best ? second : best) + different);
    }
}

/// The states within reach of either end go one at a time, and the rest a few at once.
[[gnu::always_inline]] inline void throughBand(const double* table, int reach, double floor,
                                               int states, const double* in, double* out) {
    for (int near = 0; near < reach; ++near) {
        double first = floor;
        double last = floor;
        for (int other = 0; other <= near + reach; ++other) {
            first = larger(in[other] + table[std::abs(near - other)], first);
            last = larger(in[states - 1 - other] + table[std::abs(near - other)], last);
        }
        out[near] = first;
        out[states - 1 - near] = last;
    }
    for (int start = reach; start < states - reach; start += lanes) {
        const int at = std::min(start, states - reach - lanes);
        Lanes best = {floor, floor, floor, floor};
        for (int shift = -reach; shift <= reach; ++shift) {
            Lanes sum;
            std::memcpy(&sum, in + at + shift, sizeof sum);
            sum += table[std::abs(shift)];
            best = sum > best ? sum : best;
        }
        std::memcpy(out + at, &best, sizeof best);
    }
}

} // namespace

Distance recogniseDistance(const double* table, int states) {
    using enum Distance::Kind;
    if (states < 2 || !dependsOnDistanceAlone(table, states)) {
        return {};
    }
    const double farthest = table[states - 1];
    int reach = states - 2;
    while (reach > 0 && table[reach] == farthest) {
        --reach;
    }
    if (reach == 0) {
        return {Potts};
    }
    // A whole table is handled four entries at a time, so a short one is quicker as it is.
    constexpr int narrowBand = 3;
    constexpr int leastLinearStates = 24;
    if (states >= leastLinearStates && reach > narrowBand && fallsEvenly(table, states)) {
        return {Linear};
    }
    if (4 * reach + lanes <= states && reach <= UINT8_MAX &&
        *std::min_element(table, table + states) == farthest) {
        return {Band, static_cast<std::uint8_t>(reach)};
    }
    return {};
}

TIGHTROPE_WIDEST void throughDistance(Distance distance, const double* table, int states,
                                      const double* in, double* out) {
    if (distance.kind == Distance::Kind::Potts) {
        throughPotts(table[0], table[1], states, in, out);
        return;
    }
    const double floor = largestOfMany(in, states) + table[states - 1];
    if (distance.kind == Distance::Kind::Band) {
        throughBand(table, distance.reach, floor, states, in, out);
        return;
    }
    const double step = table[0] - table[1];
    out[0] = larger(in[0] + table[0], floor);
    for (int state = 1; state < states; ++state) {
        out[state] = larger(out[state - 1] - step, larger(in[state] + table[0], floor));
    }
    for (int state = states - 2; state >= 0; --state) {
        out[state] = larger(out[state + 1] - step, out[state]);
    }
}

} // namespace tightrope::maxplus
