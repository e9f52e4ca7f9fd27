#pragma once

#include <cstdint>
#include <utility>

namespace tightrope {

/// A SplitMix64 stream named by (seed, example, iteration). It maps bits to values itself, so
/// draws depend neither on threads nor on the standard library.
class Random {
public:
    explicit Random(std::uint64_t seed, std::uint64_t example = 0, std::uint64_t iteration = 0)
        : state_(mix(mix(mix(seed + step) + example + step) + iteration + step)) {}

    std::uint64_t bits() { return mix(state_ += step); }
    /// What bits() would give after being called `skipped` times.
    std::uint64_t bitsAhead(std::uint64_t skipped) const {
        return mix(state_ + (skipped + 1) * step);
    }
    /// In [0, 1).
    double uniform() { return static_cast<double>(bits() >> 11) * 0x1p-53; }
    double uniform(double low, double high) { return low + (high - low) * uniform(); }
    bool chance(double probability) { return uniform() < probability; }
    /// Exactly uniform on 0, ..., count - 1.
    int below(int count);
    double normal();

    template <class Sequence>
    void shuffle(Sequence& items) {
        for (int last = static_cast<int>(items.size()) - 1; last > 0; --last) {
            std::swap(items[last], items[below(last + 1)]);
        }
    }

private:
    static constexpr std::uint64_t step = 0x9e3779b97f4a7c15;
    static constexpr std::uint64_t mix(std::uint64_t x) {
        x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
        x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
        return x ^ (x >> 31);
    }

    std::uint64_t state_;
};

} // namespace tightrope
