#include <tightrope/core/random.h>

#include <cmath>
#include <numbers>

namespace tightrope {

int Random::below(int count) {
    const auto range = static_cast<std::uint32_t>(count);
    while (true) {
        const std::uint64_t product = (bits() >> 32) * range;
        const auto low = static_cast<std::uint32_t>(product);
        // Rejecting the lowest 2^32 mod range products leaves every result equally likely.
        if (low >= range || low >= (0U - range) % range) {
            return static_cast<int>(product >> 32);
        }
    }
}

double Random::normal() {
    const double radius = std::sqrt(-2 * std::log(1 - uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
}

} // namespace tightrope
