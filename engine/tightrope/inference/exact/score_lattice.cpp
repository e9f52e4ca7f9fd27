#include <tightrope/inference/exact/score_lattice.h>

#include <tightrope/model/score_range.h>

#include <cmath>
#include <utility>

namespace tightrope {
namespace {

/// As a share of the step: far more than the rounding in any bound, and too little to cost a node.
constexpr double margin = 1e-3;
/// With more steps than this between the best and the worst score, rounding could pass the margin.
constexpr double mostSteps = 1e10;

/// Euclid's algorithm, for numbers that are each off by up to `error`. 0 if the errors take over.
double commonStep(double step, double loss, double error) {
    constexpr double clearOfErrors = 1e3;
    double larger = loss;
    double largerError = error;
    double smaller = step;
    double smallerError = error;
    while (smaller > smallerError) {
        if (smaller < clearOfErrors * smallerError) {
            return 0;
        }
        const double times = std::round(larger / smaller);
        larger = std::exchange(smaller, std::abs(larger - times * smaller));
        largerError = std::exchange(smallerError, largerError + times * smallerError);
    }
    return loss / std::round(loss / larger);
}

/// The most by which any assignment's loss can miss a multiple of the step.
double strayFromLattice(const Problem& problem, double step) {
    double total = 0;
    for (int index = 0; index < problem.coordinates->tableCount(); ++index) {
        const auto [offset, size, uses] = problem.coordinates->table(index);
        const auto table = std::span(problem.scores).subspan(offset, size);
        const double best = allowedRange(table).second;
        double most = 0;
        for (const double score : table) {
            const double loss = score == forbidden ? 0 : best - score;
            most = std::max(most, std::abs(loss - step * std::round(loss / step)));
        }
        total += uses * most;
    }
    return total;
}

} // namespace

ScoreLattice::ScoreLattice(const Problem& problem) {
    const Coordinates& coordinates = *problem.coordinates;
    PreciseSum ceiling(problem.constant);
    double magnitude = std::abs(problem.constant);
    double step = 0;
    for (int index = 0; index < coordinates.tableCount(); ++index) {
        const auto [offset, size, uses] = coordinates.table(index);
        const auto table = std::span(problem.scores).subspan(offset, size);
        const auto [worst, best] = allowedRange(table);
        ceiling += best * uses;
        magnitude += uses * (std::abs(best) + std::abs(worst));
        const double error = 0x1p-49 * (std::abs(best) + std::abs(worst));
        for (const double score : table) {
            const double loss = best - score;
            if (score == forbidden || loss <= error ||
                (step > 0 && std::abs(loss - step * std::round(loss / step)) <= error)) {
                continue;
            }
            const double common =
                step > 0 ? commonStep(step, loss, std::max(error, 0x1p-49 * step)) : loss;
            if (!(common * mostSteps > magnitude)) {
                return;
            }
            step = step > 0 ? step / std::round(step / common) : common;
        }
    }
    if (step * mostSteps > magnitude) {
        ceiling_ = ceiling.rounded();
        error_ = 0x1p-50 * magnitude + strayFromLattice(problem, step);
        step_ = error_ < margin / 10 * step ? step : 0;
    }
}

double ScoreLattice::atOrBelow(double bound) const {
    return step_ > 0 && std::isfinite(bound)
               ? ceiling_ + step_ * std::floor((bound - ceiling_) / step_ + margin)
               : bound;
}

double ScoreLattice::highestBoundFor(double score) const {
    const double point = atOrBelow(score);
    return step_ > 0 && point <= score + error_ ? point + step_ * (1 - 2 * margin) : score;
}

} // namespace tightrope
