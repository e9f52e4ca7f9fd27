#include <tightrope/inference/exact/annealing.h>

#include <tightrope/inference/tables/entries.h>
#include <tightrope/model/score_range.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>
#include <utility>

namespace tightrope {
namespace {

/// Temperatures are shares of what a variable typically loses by taking its second-best state. Runs
/// start from each of these in turn: the hottest forgets the incumbent, and the coolest refines it.
constexpr std::array firstTemperatures{0.25, 0.5, 0.12};
constexpr double lastTemperature = 0.02;
constexpr int firstSweepsPerState = 8;
constexpr int drawCount = 1024;

double penaltyFor(const Problem& problem) {
    constexpr double timesTheRange = 1e3;
    const auto [least, most] = allowedRange(problem.scores);
    return least - timesTheRange * (most > least ? most - least : 1);
}

} // namespace

Annealing::Annealing(const Problem& problem, Incumbent& incumbent, Effort& effort)
    : problem_(problem), coordinates_(*problem.coordinates), incumbent_(incumbent), effort_(effort),
      penalty_(penaltyFor(problem)), current_(incumbent.assignment().value()),
      sweepsInRun_(firstSweepsPerState * coordinates_.maxStates()) {
    for (int entry = 0; entry < coordinates_.variableEntries(); ++entry) {
        fields_.push_back(softened(problem.scores[entry]));
    }
    for (int scope = 0; scope < coordinates_.scopeCount(); ++scope) {
        const double* now = &problem.scores[coordinates_.entry(scope, current_)];
        for (const int variable : coordinates_.scope(scope)) {
            const int stride =
                strideOf(variable, coordinates_.scope(scope), coordinates_.stateCounts());
            for (int state = 0; state < coordinates_.states(variable); ++state) {
                field(variable, state) += softened(now[(state - current_[variable]) * stride]);
            }
            moveWork_ += 2.0 * coordinates_.states(variable);
        }
    }
    for (int draw = 0; draw < drawCount; ++draw) {
        exponentialDraws_.push_back(-std::log((draw + 0.5) / drawCount));
    }
    unit_ = typicalLoss();
}

/// The mean over the variables that have an allowed state with a lower score than their own.
double Annealing::typicalLoss() {
    double total = 0;
    int count = 0;
    for (int variable = 0; variable < coordinates_.variableCount(); ++variable) {
        double least = -forbidden;
        for (int state = 0; state < coordinates_.states(variable); ++state) {
            const double loss = field(variable, current_[variable]) - field(variable, state);
            least = loss > -1e-12 * penalty_ ? std::min(least, loss) : least;
        }
        if (least < -penalty_ / 2) {
            total += least;
            ++count;
        }
    }
    return total / std::max(count, 1);
}

void Annealing::move(int variable, int state) {
    const int step = state - current_[variable];
    for (const int scope : coordinates_.scopesOf(variable)) {
        const auto variables = coordinates_.scope(scope);
        const double* now = &problem_.scores[coordinates_.entry(scope, current_)];
        const int shift = step * strideOf(variable, variables, coordinates_.stateCounts());
        int stride = 1;
        for (const int other : std::views::reverse(variables)) {
            const int states = coordinates_.states(other);
            if (other != variable) {
                const double* score = now - current_[other] * stride;
                for (double& own : std::span(&field(other, 0), states)) {
                    own += softened(score[shift]) - softened(*score);
                    score += stride;
                }
            }
            stride *= states;
            moveWork_ += 6 + 2 * states;
        }
    }
    current_[variable] = state;
}

void Annealing::sweep(double temperature) {
    for (int variable = 0; variable < coordinates_.variableCount(); ++variable) {
        const std::uint64_t bits = random_.bits();
        const int own = current_[variable];
        const int others = coordinates_.states(variable) - 1;
        int state = static_cast<int>((bits >> 32) * others >> 32);
        state += state >= own ? 1 : 0;
        if (others > 0 && field(variable, own) - field(variable, state) <
                              temperature * exponentialDraws_[bits % drawCount]) {
            move(variable, state);
        }
    }
    constexpr double workPerVisit = 6;
    effort_.spend(workPerVisit * coordinates_.variableCount() + std::exchange(moveWork_, 0));
}

void Annealing::advance(double until) {
    while (effort_.spent < until && !effort_.isExhausted()) {
        const double first = firstTemperatures[runs_ % firstTemperatures.size()];
        const double done = static_cast<double>(sweepsDone_) / sweepsInRun_;
        // The last sweeps take only the moves that gain.
        constexpr double cooling = 0.9;
        sweep(done < cooling ? unit_ * first * std::pow(lastTemperature / first, done / cooling)
                             : 0);
        if (++sweepsDone_ == sweepsInRun_) {
            incumbent_.combine(current_);
            for (int variable = 0; variable < coordinates_.variableCount(); ++variable) {
                if (const int best = incumbent_.assignment().value()[variable];
                    best != current_[variable]) {
                    move(variable, best);
                }
            }
            ++runs_;
            sweepsDone_ = 0;
            constexpr int mostSweeps = 1 << 20;
            sweepsInRun_ = std::min(sweepsInRun_ + sweepsInRun_ / 4, mostSweeps);
        }
    }
}

} // namespace tightrope
