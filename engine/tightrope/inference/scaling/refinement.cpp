#include <tightrope/inference/scaling/refinement.h>

#include <algorithm>

namespace tightrope {
namespace {

/// Linear programs leave marginals this small where the true one is 0.
constexpr double marginalNoise = 1e-9;
/// What such noise can make of the penalties that a fractional point pays, as a share of them.
constexpr double paymentNoise = 1e-8;
constexpr double separationGrowth = 16;

/// Noise in a marginal, times a huge penalty, would swamp the score.
void removeNoise(const Surrogate& surrogate, RelaxedResult& result) {
    const Coordinates& coordinates = *surrogate.problem.coordinates;
    if (result.integral()) {
        result.marginals = indicators(coordinates, largestMarginals(coordinates, result.marginals));
    } else if (surrogate.overstates) {
        std::ranges::replace_if(
            result.marginals, [](double marginal) { return marginal < marginalNoise; }, 0.0);
    }
}

bool reachesFloor(const Surrogate& surrogate, std::span<const double> marginals) {
    for (std::size_t entry = 0; entry < surrogate.problem.scores.size(); ++entry) {
        if (marginals[entry] > 0 && surrogate.problem.scores[entry] <= surrogate.floor) {
            return true;
        }
    }
    return false;
}

enum class Payment { Least, TooMuch, Unproven };

Payment checkPayment(const Surrogate& surrogate, RelaxedResult& result,
                     const std::function<RelaxedResult(const Problem&)>& solvePenalties) {
    for (const Problem& penalties : surrogate.penalties) {
        const double paid = -penalties.value(result.marginals);
        if (paid == 0) {
            continue;
        }
        const RelaxedResult least = solvePenalties(penalties);
        result.work += least.work;
        if (least.status != Status::Optimal) {
            return Payment::Unproven;
        }
        if (paid + least.value > (result.integral() ? exactTolerance : paymentNoise) * paid) {
            return Payment::TooMuch;
        }
    }
    return Payment::Least;
}

} // namespace

RelaxedResult refine(const ScoreProfile& profile, int firstBand,
                     const std::function<RelaxedResult(const Surrogate&)>& solveSurrogate,
                     const std::function<RelaxedResult(const Problem&)>& solvePenalties) {
    RelaxedResult best;
    PreciseSum leastLoss(-forbidden);
    double upperBound = -forbidden;
    double work = 0;
    StageTimes stages;
    double separation = firstSeparation;
    for (int lastBand = firstBand;;) {
        const auto surrogate =
            std::make_shared<const Surrogate>(soften(profile, lastBand, separation));
        RelaxedResult result = solveSurrogate(*surrogate);
        if (result.status == Status::Infeasible) {
            return result;
        }
        const double slack = result.upperBound - result.value;
        upperBound = std::min(upperBound, surrogate->original(result.upperBound));
        PreciseSum loss(-forbidden);
        if (result.hasPoint()) {
            removeNoise(*surrogate, result);
            loss = profile.loss(result.marginals);
            result.value = (profile.ceiling() - loss).rounded();
        }
        Payment payment = Payment::Unproven;
        if (result.status == Status::Optimal && reachesFloor(*surrogate, result.marginals)) {
            payment = Payment::TooMuch;
            ++lastBand;
        } else if (result.status == Status::Optimal) {
            payment = checkPayment(*surrogate, result, solvePenalties);
            separation *= separationGrowth;
        }
        work += result.work;
        addTimes(stages, result.stages);
        if (payment == Payment::Least) {
            result.upperBound =
                (profile.ceiling() - loss + PreciseSum(surrogate->unit * slack)).rounded();
            result.surrogate = surrogate;
            result.surrogateSlack = slack;
            result.work = work;
            result.stages = std::move(stages);
            return result;
        }
        if (loss <= leastLoss) {
            leastLoss = loss;
            best = std::move(result);
        }
        if (payment == Payment::Unproven) {
            best.status = Status::Stopped;
            best.upperBound = upperBound;
            best.work = work;
            best.stages = std::move(stages);
            return best;
        }
    }
}

Lead leadOver(const Problem& problem, const RelaxedResult& relaxed,
              std::span<const int> assignment) {
    const auto isNegligible = [](const Problem& solved, double value, double lead) {
        return boundsMeet(value - std::abs(lead), value, relaxedTolerance, solved);
    };
    if (!relaxed.surrogate) {
        const double lead = relaxed.value - problem.score(assignment);
        return {lead, isNegligible(problem, relaxed.value, lead)};
    }
    const Surrogate& surrogate = *relaxed.surrogate;
    const ScoreProfile profile(problem);
    const PreciseSum relaxedLoss = profile.loss(relaxed.marginals);
    const double whole =
        (profile.loss(indicators(*problem.coordinates, assignment)) - relaxedLoss).rounded();
    const double value = surrogate.problem.value(relaxed.marginals);
    const double softened = surrogate.unit * (value - surrogate.problem.score(assignment));
    // Where both pay the same penalties, only the surrogate's lead is free of the marginals' noise.
    const double noise = relaxed.integral() ? 0 : paymentNoise * relaxedLoss.rounded();
    const double lead = std::abs(whole - softened) <= noise ? softened : whole;
    return {lead, isNegligible(surrogate.problem, value, lead / surrogate.unit)};
}

} // namespace tightrope
