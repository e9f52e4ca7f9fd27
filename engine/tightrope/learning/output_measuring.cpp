#include <tightrope/learning/output_measuring.h>

#include <tightrope/bounds/gibbs.h>
#include <tightrope/core/statistics.h>
#include <tightrope/structured/outputs/proposals.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace tightrope {

int proposalCount(const Settings& settings, const Figures& facts, double squaredNorm) {
    if (settings.proposals.count) {
        return *settings.proposals.count;
    }
    const double beta = std::clamp(figure(facts, FigureId::Beta).value_or(0.5), 0.0, 1 - 1e-12);
    const double needed =
        proposalsNeeded(std::max(1.0, figure(facts, FigureId::Examples).value_or(1)), beta,
                        settings.proposals.growsWithWeights ? squaredNorm : 0);
    return static_cast<int>(std::min<double>(needed, ProposalRule::most));
}

OutputMethod outputMethodOf(const Settings& settings, const Figures& facts, double squaredNorm) {
    return {.objective = settings.objective,
            .trainsOnAll = settings.trainer->searchesAllOutputs,
            .decodesExactly = settings.decodesExactly,
            .proposals = proposalCount(settings, facts, squaredNorm),
            .seed = settings.seed};
}

Random proposalStream(const OutputMethod& method, int example, std::uint64_t stream) {
    return Random(method.seed, example, (std::uint64_t{1} << 62) + stream);
}

Output decode(const OutputSpace& space, const OutputMethod& method, int example,
              const RunControl& control, std::uint64_t stream) {
    Random random = proposalStream(method, example, stream);
    return decode(space, method, random, control);
}

Output decode(const OutputSpace& space, const OutputMethod& method, Random& random,
              const RunControl& control) {
    if (method.decodesExactly) {
        return space.best(control);
    }
    return bestProposal(space, drawProposals(space, method.proposals, random, control));
}

OutputFigures measureOutputs(const OutputSet& outputs, int example, Weights weights,
                             const OutputMethod& method, ExactMeasures exact,
                             const RunControl& control) {
    const auto space = outputs.space(example, weights, 1);
    const Output& truth = space->truth();
    const OutputObjective& objective = method.objective;
    Random random = proposalStream(method, example);
    const std::vector<Output> proposals = drawProposals(*space, method.proposals, random, control);

    OutputFigures figures{.error = space->distortion(bestProposal(*space, proposals))};
    figures.approximateDistortion = objective.distortion(figures.error);
    const double trueScore = space->score(truth);
    for (const Output& proposal : proposals) {
        const double distortion = objective.distortion(space->distortion(proposal));
        figures.fullDistortion += distortion == 1 ? 1 : 0;
        if (distortion > figures.maxRandom &&
            space->partDistance(proposal) >= trueScore - space->score(proposal)) {
            figures.maxRandom = distortion;
        }
    }
    figures.fullDistortion /= static_cast<double>(proposals.size());
    if (exact.decoder || method.decodesExactly) {
        const double distortion = space->distortion(space->best(control));
        figures.exactDistortion = objective.distortion(distortion);
        figures.error = method.decodesExactly ? distortion : figures.error;
    }
    if (exact.maxAll) {
        figures.maxAll = objective.distortion(space->maxAll());
    }
    if (method.trainsOnAll) {
        const Violation worst = space->mostViolating(objective, control);
        figures.hinge = worst.upperBound;
        figures.certified = worst.upperBound - worst.hinge <= 1e-9 * (1 + worst.hinge);
    } else {
        figures.hinge = worstProposal(*space, truth, proposals, objective).hinge;
    }
    return figures;
}

std::vector<double> perturbed(Weights weights, double alpha, Noise noise, std::uint64_t seed,
                              int draw) {
    Random random(seed, draw, 0x61bb5);
    std::vector<double> drawn(weights.begin(), weights.end());
    for (double& weight : drawn) {
        weight = alpha * weight + drawNoise(noise, random);
    }
    return drawn;
}

Estimate estimateMean(std::span<const double> trials) {
    const auto count = static_cast<int>(trials.size());
    Estimate estimate{count > 0 ? std::accumulate(trials.begin(), trials.end(), 0.0) / count : 0};
    if (count > 1) {
        double squares = 0;
        for (const double trial : trials) {
            squares += (trial - estimate.mean) * (trial - estimate.mean);
        }
        estimate.interval =
            studentQuantile(count - 1, 0.975) * std::sqrt(squares / (count - 1) / count);
    }
    return estimate;
}

double weightDistance(Weights weights, Weights truth) {
    double squares = 0;
    for (std::size_t index = 0; index < weights.size(); ++index) {
        squares += (weights[index] - truth[index]) * (weights[index] - truth[index]);
    }
    return std::sqrt(squares / static_cast<double>(weights.size()));
}

std::optional<double> weightAngle(Weights weights, Weights truth) {
    const double lengths = std::sqrt(squaredNorm(weights) * squaredNorm(truth));
    if (lengths == 0) {
        return std::nullopt;
    }
    const double dot = std::inner_product(weights.begin(), weights.end(), truth.begin(), 0.0);
    return std::acos(std::clamp(dot / lengths, -1.0, 1.0)) * 180 / std::numbers::pi;
}

} // namespace tightrope
