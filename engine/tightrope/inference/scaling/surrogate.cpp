#include <tightrope/inference/scaling/surrogate.h>

#include <algorithm>
#include <map>

namespace tightrope {
namespace {

/// The floor, as a multiple of the largest loss kept. The relaxation solves about as fast with it
/// as with forbidden entries, and few optima find it worth paying.
constexpr double floorDepth = 32;
/// Scaling a band down costs a second solve, which is not worth it for less than this factor.
constexpr double leastScalingDown = 16;
/// Ordinary losses are brought between 1 and this, where the solvers' tolerances suit them.
constexpr double largestOrdinaryLoss = 0x1p16;

double unitFor(const ScoreProfile& profile) {
    const double high = profile.band(0).high;
    return high < 2 ? high / 2 : std::max(1.0, high / largestOrdinaryLoss);
}

Surrogate emptySurrogate(const ScoreProfile& profile) {
    const auto& coordinates = profile.problem().coordinates;
    return {.problem = {coordinates, std::vector<double>(coordinates->size(), forbidden)},
            .ceiling = profile.ceiling(),
            .unit = unitFor(profile)};
}

/// Tells a penalty from the small scores added to it, so that 1e9 + 0.3 and 1e9 + 0.1 count as the
/// same penalty, and 2e9 + 0.2 as two of them. The split is exact whatever it picks; a poor pick
/// only costs more solves.
class PenaltySizes {
public:
    explicit PenaltySizes(double smallScores) : smallScores_(smallScores) {}

    PreciseSum within(const PreciseSum& loss) {
        const double size = loss.rounded();
        double nearest = std::max(smallScores_, samePenalty * size);
        std::optional<PreciseSum> choice;
        const auto consider = [&](const PreciseSum& candidate) {
            if (const double apart = std::abs((loss - candidate).rounded()); apart < nearest) {
                nearest = apart;
                choice = candidate;
            }
        };
        const auto above = known_.lower_bound(size);
        if (above != known_.end()) {
            consider(above->second);
        }
        if (above != known_.begin()) {
            consider(std::prev(above)->second);
        }
        if (choice && nearest < smallScores_) {
            return *choice;
        }
        if (!known_.empty()) {
            consider(known_.begin()->second * std::round(size / known_.begin()->first));
        }
        consider(PreciseSum(toFourDigits(size)));
        const PreciseSum penalty = choice.value_or(PreciseSum(size));
        known_.emplace(penalty.rounded(), penalty);
        return penalty;
    }

private:
    double smallScores_;
    std::map<double, PreciseSum> known_;
};

/// A band at which the scale of penalties drops.
struct Tier {
    double threshold; ///< Losses from here up belong to it or to a higher one.
    double factor;    ///< What they are multiplied by.
    PenaltySizes sizes;
};

/// Smallest first.
std::vector<Tier> tiersUpTo(const ScoreProfile& profile, int lastBand, double separation) {
    std::vector<Tier> tiers;
    for (int index = 1; index <= lastBand; ++index) {
        const double below = profile.band(index - 1).high;
        const double shrink = separation * below / profile.band(index).low;
        if (shrink * leastScalingDown < 1) {
            tiers.push_back({profile.band(index).low / 2,
                             shrink * (tiers.empty() ? 1 : tiers.back().factor),
                             PenaltySizes(4 * below)});
        }
    }
    return tiers;
}

} // namespace

RunControl Surrogate::reporting(const RunControl& control) const {
    RunControl translating = control;
    if (control.onProgress) {
        translating.onProgress = [this, report = control.onProgress](Progress progress) {
            progress.value = progress.value && !overstates
                                 ? std::optional(original(*progress.value))
                                 : std::nullopt;
            if (progress.upperBound) {
                progress.upperBound = original(overstates ? *progress.upperBound
                                                          : std::max(*progress.upperBound, floor));
            }
            report(progress);
        };
    }
    return translating;
}

Surrogate soften(const ScoreProfile& profile, int lastBand, double separation) {
    Surrogate surrogate = emptySurrogate(profile);
    std::vector<Tier> tiers = tiersUpTo(profile, lastBand, separation);
    const double topFactor = tiers.empty() ? 1 : tiers.back().factor;
    const bool cutsOff = lastBand + 1 < profile.bandCount();
    const double largest = cutsOff ? floorDepth * profile.band(lastBand).high : -forbidden;
    surrogate.floor = -largest * topFactor / surrogate.unit;
    surrogate.overstates = cutsOff || !tiers.empty();
    surrogate.penalties.assign(tiers.size(), surrogate.problem);
    profile.forEachLoss([&](int entry, PreciseSum loss) {
        const bool isCutOff = loss.rounded() >= largest;
        double softened = isCutOff ? largest * topFactor : 0;
        for (int index = static_cast<int>(tiers.size()) - 1; index >= 0; --index) {
            Tier& tier = tiers[index];
            // What is left after a larger penalty can be negative.
            if (!isCutOff && std::abs(loss.rounded()) >= tier.threshold) {
                const double sign = std::copysign(1.0, loss.rounded());
                const PreciseSum penalty = tier.sizes.within(loss * sign) * sign;
                softened += tier.factor * penalty.rounded();
                loss = loss - penalty;
            }
            surrogate.penalties[index].scores[entry] = -softened / (tier.factor * tier.threshold);
        }
        surrogate.problem.scores[entry] =
            -(softened + (isCutOff ? 0 : loss.rounded())) / surrogate.unit;
    });
    return surrogate;
}

Surrogate forbidPenalties(const ScoreProfile& profile) {
    Surrogate twin = emptySurrogate(profile);
    profile.forEachLoss([&](int entry, const PreciseSum& loss) {
        const double score = -loss.rounded() / twin.unit;
        if (loss.rounded() < profile.band(0).high) {
            twin.problem.scores[entry] = score;
        } else {
            twin.floor = std::max(twin.floor, score);
        }
    });
    // Where it can, it keeps the scores as they were written. Search then takes the very steps that
    // it would take if the penalties had been written as forbidden.
    Problem asWritten = profile.problem();
    asWritten.scoreToBeat.reset();
    for (std::size_t entry = 0; entry < asWritten.scores.size(); ++entry) {
        if (twin.problem.scores[entry] == forbidden) {
            asWritten.scores[entry] = forbidden;
            if (!asWritten.remainders.empty()) {
                asWritten.remainders[entry] = 0;
            }
        }
    }
    if (std::ranges::count(asWritten.remainders, 0.0) == std::ssize(asWritten.remainders)) {
        asWritten.remainders.clear();
    }
    if (!ScoreProfile(asWritten).isOrdinary()) {
        return twin;
    }
    return {.problem = std::move(asWritten), .floor = twin.original(twin.floor)};
}

} // namespace tightrope
