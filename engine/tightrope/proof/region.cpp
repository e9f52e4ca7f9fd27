#include <tightrope/proof/region.h>

#include <tightrope/core/error.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace tightrope::proof {

void require(bool holds, const char* cause) {
    if (!holds) {
        throw Error(cause);
    }
}

Score capped(Score score) {
    require(score <= largestScore, "a score passes the limit of 2^116 units");
    return std::max(score, -largestScore);
}

Score checked(Score total) {
    require(-largestTotal <= total && total <= largestTotal,
            "a total passes the limit of 2^122 units");
    return total;
}

Score roundedUp(double number, int precision) {
    // Scaling by a power of two is exact, unless it overflows or underflows.
    const auto scale = std::bit_cast<double>(static_cast<std::uint64_t>(1023 + precision) << 52);
    const double units = std::clamp(std::ceil(number * scale), -0x1p117, 0x1p117);
    return capped(static_cast<Score>(number > 0 ? std::max(units, 1.0) : units));
}

int Variables::bits(int variable) const {
    return static_cast<int>(
        std::bit_width(static_cast<unsigned>(std::max(states[variable], 1) - 1)));
}

int Variables::bits(Numbers variables) const {
    require(std::ssize(variables) <= mostVariablesInRegion,
            "a region passes the limit of 1000 variables");
    int total = 0;
    for (const int variable : variables) {
        total += bits(variable);
    }
    require(total <= mostKeyBits, "the states of a region's variables pass the limit of 62 bits");
    return total;
}

Recoder::Recoder(const Variables& all, Numbers from, Numbers to) {
    int target = 0;
    for (const int variable : to) {
        if (const auto found = std::ranges::find(from, variable); found != from.end()) {
            const int source = all.bits(Numbers(from.begin(), found));
            const Key mask = (Key{1} << all.bits(variable)) - 1;
            // Fields that move by the same distance move together.
            if (!fields_.empty() && source - fields_.back().from == target - fields_.back().to) {
                fields_.back().mask |= mask << (target - fields_.back().to);
            } else {
                fields_.push_back({source, target, mask});
            }
        }
        target += all.bits(variable);
    }
}

Maxima::Maxima(int bits, std::size_t count)
    : hasEveryKey_((Key{1} << bits) <= 8 * count),
      slots_(hasEveryKey_ ? Key{1} << bits : std::bit_ceil(2 * count + 1), -1) {
    rows.reserve(std::min<Key>(count, Key{1} << bits));
}

Maxima::Maxima(const Variables& all, const Region& region, Numbers onto)
    : Maxima(all.bits(onto), region.rows.size()) {
    const Recoder project(all, region.variables, onto);
    for (const Row& row : region.rows) {
        add(project(row.key), row.score);
    }
}

std::vector<Key> everyKey(const Variables& all, Numbers variables) {
    std::vector<Key> keys{0};
    for (std::size_t place = 0; place < variables.size(); ++place) {
        const int states = all.states[variables[place]];
        const int offset = all.bits(variables.first(place + 1)) - all.bits(variables[place]);
        require(std::ssize(keys) * states <= mostRowsInRegion,
                "a region passes the limit of 2^25 rows");
        std::vector<Key> longer;
        longer.reserve(keys.size() * states);
        for (const Key key : keys) {
            for (int state = 0; state < states; ++state) {
                longer.push_back(key | static_cast<Key>(state) << offset);
            }
        }
        keys = std::move(longer);
    }
    return keys;
}

} // namespace tightrope::proof
