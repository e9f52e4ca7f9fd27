#include <tightrope/inference/scaling/score_profile.h>

#include <tightrope/model/score_range.h>

#include <fmt/format.h>

#include <array>
#include <bit>
#include <charconv>

namespace tightrope {
namespace {

/// Offsets count as ordinary up to this multiple of the tables' ranges.
constexpr double ordinaryOffsets = 16;
/// A loss starts a new band if it is this many times the next smaller one,
constexpr double gapBetweenBands = 128;
/// or this many times the band's smallest: a wider band would drown its own small losses.
constexpr double widestBand = 0x1p24;

/// Which powers of two occur among some positive numbers.
class Magnitudes {
public:
    void add(double size) { seen_[std::bit_cast<std::uint64_t>(std::abs(size)) >> 52] = true; }

    std::vector<ScoreProfile::Band> bands() const {
        std::vector<ScoreProfile::Band> bands;
        // Exponent 0 holds zero, and numbers too small to have full precision.
        for (std::uint64_t exponent = 1; exponent < seen_.size(); ++exponent) {
            if (!seen_[exponent]) {
                continue;
            }
            const auto size = std::bit_cast<double>(exponent << 52);
            if (bands.empty() ||
                (size >= leastHugeScore && (2 * size >= gapBetweenBands * bands.back().high ||
                                            size > widestBand * std::max(1.0, bands.back().low)))) {
                bands.push_back({size, 0});
            }
            bands.back().high = 2 * size;
        }
        if (bands.empty()) {
            bands.push_back({1, 2});
        }
        return bands;
    }

private:
    std::array<bool, 2048> seen_{};
};

/// Small scores can hide in losses alone, as in 1e20 + 0.3 in one table and 1e20 + 1e9 in another.
/// True if the huge losses are round numbers with such scores beside them, and not just huge.
bool addScoresBesidePenalties(const ScoreProfile& profile, Magnitudes& magnitudes) {
    constexpr int enoughToTell = 64;
    std::int64_t roundLessOthers = 0;
    double penalty = 0;
    profile.forEachLoss([&](int /*entry*/, const PreciseSum& loss) {
        const double reach = samePenalty * loss.rounded();
        if (reach < 1 || roundLessOthers < -enoughToTell) {
            return;
        }
        if (std::abs(loss.rounded() - penalty) > reach) {
            penalty = toFourDigits(loss.rounded());
        }
        const double rest = std::abs((loss - PreciseSum(penalty)).rounded());
        roundLessOthers += rest < reach ? 1 : -1;
        magnitudes.add(rest < reach ? rest : 0);
    });
    return roundLessOthers > 0;
}

} // namespace

ScoreProfile::ScoreProfile(const Problem& problem) : problem_(problem) {
    const int tables = problem.coordinates->tableCount();
    double offsets = std::abs(problem.constant);
    double ranges = 0;
    double widest = 0;
    for (int table = 0; table < tables; ++table) {
        const auto [offset, size, uses] = problem.coordinates->table(table);
        const auto [least, most] = allowedRange(std::span(problem.scores).subspan(offset, size));
        offsets += uses * std::abs(most);
        ranges += uses * (most - least);
        widest = std::max(widest, most - least);
    }
    isOrdinary_ = problem.constant == forbidden ||
                  (problem.remainders.empty() && offsets <= ordinaryOffsets * ranges);
    if (problem.constant != forbidden && (!isOrdinary_ || widest >= leastHugeScore)) {
        findBands(tables);
        isOrdinary_ = isOrdinary_ && bands_.size() == 1;
    }
}

void ScoreProfile::findBands(int tables) {
    Magnitudes magnitudes;
    ceiling_ = PreciseSum(problem_.constant);
    tops_.reserve(tables);
    for (int table = 0; table < tables; ++table) {
        const auto [offset, size, uses] = problem_.coordinates->table(table);
        int best = -1;
        int worst = -1;
        const auto rank = [&](int entry) {
            return std::pair(problem_.scores[entry],
                             problem_.remainders.empty() ? 0 : problem_.remainders[entry]);
        };
        for (int entry = offset; entry < offset + size; ++entry) {
            if (problem_.scores[entry] != forbidden) {
                best = best < 0 || rank(entry) > rank(best) ? entry : best;
                worst = worst < 0 || rank(entry) < rank(worst) ? entry : worst;
            }
        }
        tops_.push_back(best < 0 ? PreciseSum() : scoreOf(best));
        ceiling_ += uses == 1 ? tops_.back() : tops_.back() * uses;
        // Beside a bonus, the ordinary differences show only from the bottom of the table.
        for (int entry = offset; entry < offset + size; ++entry) {
            if (problem_.scores[entry] != forbidden) {
                magnitudes.add((scoreOf(best) - scoreOf(entry)).rounded());
                magnitudes.add((scoreOf(entry) - scoreOf(worst)).rounded());
            }
        }
    }
    bands_ = magnitudes.bands();
    if (samePenalty * bands_.back().high >= 1 && addScoresBesidePenalties(*this, magnitudes)) {
        bands_ = magnitudes.bands();
    }
}

bool ScoreProfile::penaltiesOutweighTheRest() const {
    // A good answer takes the best entry of most tables, and loses far less than the most in
    // others.
    constexpr double usualShareLost = 1.0 / 32;
    return bands_.size() > 1 && 2 * bands_[1].low >= gapBetweenBands * bands_[0].high &&
           bands_[1].low >= usualShareLost * bands_[0].high * static_cast<double>(tops_.size());
}

PreciseSum ScoreProfile::loss(std::span<const double> marginals) const {
    PreciseSum total;
    forEachLoss([&](int entry, const PreciseSum& loss) {
        if (marginals[entry] != 0) {
            total += loss * marginals[entry];
        }
    });
    return total;
}

double toFourDigits(double size) {
    const std::string text = fmt::format("{:.3e}", size);
    std::from_chars(text.data(), text.data() + text.size(), size);
    return size;
}

} // namespace tightrope
