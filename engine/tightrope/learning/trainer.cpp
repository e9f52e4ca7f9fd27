#include <tightrope/learning/trainer.h>

#include <tightrope/core/catalogue.h>
#include <tightrope/structured/loss.h>

#include <fmt/format.h>

#include <numeric>

namespace tightrope {

std::span<const TrainerEntry> trainerCatalogue() {
    static const std::array entries{
        TIGHTROPE_ENTRY(TrainerEntry, frankWolfeTrainer),
        TIGHTROPE_ENTRY(TrainerEntry, proximalTrainer),
        TIGHTROPE_ENTRY(TrainerEntry, subgradientTrainer),
        TIGHTROPE_ENTRY(TrainerEntry, maxAllTrainer),
        TIGHTROPE_ENTRY(TrainerEntry, maxRandomTrainer),
    };
    return entries;
}

std::vector<double> TrainingProblem::relativeWeights() const {
    std::vector<double> weights = exampleWeights;
    const double mean = std::accumulate(weights.begin(), weights.end(), 0.0) / examples.size();
    for (double& weight : weights) {
        weight /= mean;
    }
    return weights;
}

std::vector<double> TrainingProblem::hingeWeights() const {
    const GraphSet& graphs = examples.graphs();
    std::vector<double> weights = relativeWeights();
    for (int example = 0; example < graphs.size(); ++example) {
        weights[example] *= Loss(graphs.labels(example), graphs.costs()).weight();
    }
    return weights;
}

std::vector<double> TrainingProblem::startingWeights() const {
    const int dimension = examples.dimension();
    if (settings.start.random) {
        return randomWeights(settings, dimension, 0);
    }
    std::vector<double> weights = settings.start.weights;
    if (weights.size() <= 1) {
        weights.resize(dimension, weights.empty() ? 0 : double{weights.front()});
    }
    if (std::ssize(weights) != dimension) {
        throw Error(
            fmt::format("start gives {} weights, and the model has {}", weights.size(), dimension));
    }
    return weights;
}

std::vector<double> randomWeights(const Settings& settings, int dimension, std::uint64_t stream,
                                  const RunControl& control) {
    constexpr int drawsBetweenChecks = 100'000;
    std::vector<double> weights(dimension);
    Random random(settings.seed, stream, 0x57a27);
    for (int index = 0; index < dimension; ++index) {
        if (index % drawsBetweenChecks == 0 && control.shouldStop()) {
            break;
        }
        weights[index] = settings.randomScale * random.normal();
    }
    return weights;
}

} // namespace tightrope
