#include <tightrope/learning/trainer.h>

#include <numeric>

namespace tightrope {

std::vector<double> relativeWeights(std::vector<double> weights, int count) {
    weights.resize(count, 1);
    const double mean = std::accumulate(weights.begin(), weights.end(), 0.0) / count;
    for (double& weight : weights) {
        weight /= mean;
    }
    return weights;
}

} // namespace tightrope
