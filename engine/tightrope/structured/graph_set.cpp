#include <tightrope/structured/graph_set.h>

#include <tightrope/core/error.h>
#include <tightrope/core/limits.h>

#include <Eigen/Core>
#include <fmt/format.h>

#include <algorithm>

namespace tightrope {

std::span<double> ZeroBuffer::take(std::size_t count) {
    if (count > count_) {
        values_.reset(static_cast<double*>(std::calloc(count, sizeof(double))));
        count_ = values_ ? count : throw std::bad_alloc();
    }
    return {values_.get(), count};
}

bool GraphSet::hasTruth(int example) const {
    return std::ranges::all_of(labels_[example], [](int label) { return label >= 0; }) &&
           illegalLabels(example).empty();
}

void GraphSet::addExample(std::shared_ptr<const Coordinates> coordinates, Assignment labels) {
    labels.resize(coordinates->variableCount(), unknownLabel);
    coordinates_.push_back(std::move(coordinates));
    labels_.push_back(std::move(labels));
}

void GraphSet::setDimension(std::int64_t dimension) {
    if (dimension > limits::tableEntries) {
        throw Error(fmt::format("the model would have {} weights, and the limit is {}", dimension,
                                limits::tableEntries));
    }
    dimension_ = static_cast<int>(dimension);
}

std::shared_ptr<const Coordinates> pairwiseShape(std::vector<int> states, std::vector<int> pairs) {
    std::vector<int> starts;
    for (int start = 0; start <= std::ssize(pairs); start += 2) {
        starts.push_back(start);
    }
    return std::make_shared<Coordinates>(std::move(states), std::move(pairs), std::move(starts));
}

std::vector<int> everyPair(int count) {
    std::vector<int> pairs;
    for (int first = 0; first < count; ++first) {
        for (int second = first + 1; second < count; ++second) {
            pairs.insert(pairs.end(), {first, second});
        }
    }
    return pairs;
}

double squaredNorm(std::span<const Feature> row) {
    double sum = 0;
    for (const Feature& feature : row) {
        sum += feature.value * feature.value;
    }
    return sum;
}

double squaredNorm(Weights weights) {
    return Eigen::Map<const Eigen::VectorXd>(weights.data(), std::ssize(weights)).squaredNorm();
}

} // namespace tightrope
