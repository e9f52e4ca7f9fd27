#pragma once

#include <cmath>
#include <utility>

namespace tightrope {

/// A sum that keeps what each addition rounds away (Knuth's TwoSum), and so holds about 31 digits:
/// 1e16 + 0.62 stays above 1e16 + 0.48. Terms may be infinite, all with one sign.
class PreciseSum {
public:
    PreciseSum() = default;
    explicit PreciseSum(double high, double low = 0) : high_(high), low_(low) {}

    PreciseSum& operator+=(double term) {
        const double sum = high_ + term;
        const double taken = sum - high_;
        low_ += (high_ - (sum - taken)) + (term - taken);
        high_ = sum;
        return *this;
    }
    PreciseSum& operator+=(const PreciseSum& other) {
        *this += other.high_;
        low_ += other.low_;
        return *this;
    }
    PreciseSum operator+(const PreciseSum& other) const { return PreciseSum(*this) += other; }
    PreciseSum operator-(const PreciseSum& other) const {
        return *this + PreciseSum(-other.high_, -other.low_);
    }
    PreciseSum operator*(double factor) const {
        const double product = high_ * factor;
        return PreciseSum(product, std::fma(high_, factor, -product) + low_ * factor);
    }

    /// The nearest double.
    double rounded() const { return std::isfinite(high_) ? high_ + low_ : high_; }
    /// What `rounded` leaves out.
    double remainder() const { return std::isfinite(high_) ? (PreciseSum(high_) += low_).low_ : 0; }

    auto operator<=>(const PreciseSum& other) const {
        return std::pair(rounded(), remainder()) <=> std::pair(other.rounded(), other.remainder());
    }

private:
    double high_ = 0;
    double low_ = 0;
};

/// Whether `score` is above `bound` by more than the rounding of its terms, whose sizes add up to
/// `magnitude`. So 0.1 + 0.2 does not beat 0.3.
inline bool clearlyBeats(const PreciseSum& score, double magnitude, double bound) {
    return (score - PreciseSum(bound)).rounded() > 0x1p-52 * (magnitude + std::abs(bound));
}

} // namespace tightrope
