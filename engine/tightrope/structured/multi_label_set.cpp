// Multi-label classification as a binary pairwise model (Finley and Joachims, 2008). Only the
// state "on" of a label, and the entry "both on" of a pair, have features.

#include <tightrope/structured/graph_models.h>

#include <tightrope/core/error.h>
#include <tightrope/core/limits.h>

#include <Eigen/Core>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace tightrope {
namespace {

std::shared_ptr<const Coordinates> labelCoordinates(const FeatureMap& map) {
    const auto labels = std::ssize(map.labelNames);
    std::vector<int> pairs = map.labelTree;
    if (map.structure == Structure::Full) {
        if (2 * labels * labels > limits::tableEntries / 10) {
            throw Error(fmt::format("{} labels are too many to join every pair; use the structure "
                                    "'tree' or 'none'",
                                    labels));
        }
        pairs = everyPair(static_cast<int>(labels));
    }
    return pairwiseShape(std::vector<int>(labels, 2), std::move(pairs));
}

/// The model's index for each of the data's labels.
std::vector<int> labelOrder(const FeatureMap& map, const Dataset& data) {
    std::vector<int> order = matchLabels(data.labelNames, map.labelNames);
    if (!order.empty() && std::ranges::count(order, unseenLabel) == std::ssize(order)) {
        if (order.size() != map.labelNames.size()) {
            throw Error(data.name, 0, "none of its labels is one that the training data had");
        }
        std::iota(order.begin(), order.end(), 0); // One file names them, the other numbers them.
    }
    return order;
}

/// The data's labels that the model lacks. One that is never on would only dilute the error.
std::vector<int> unseenInUse(const std::vector<int>& order, const Dataset& data) {
    std::vector<int> unseen;
    for (int label = 0; label < std::ssize(order); ++label) {
        const auto hasIt = [&](const Example& example) {
            return !example.labels.empty() && example.labels[label] == 1;
        };
        if (order[label] == unseenLabel && std::ranges::any_of(data.examples, hasIt)) {
            unseen.push_back(label);
        }
    }
    return unseen;
}

UnseenLabels countUnseen(const Example& example, const std::vector<int>& unseen) {
    UnseenLabels counts;
    if (!example.labels.empty()) {
        for (const int label : unseen) {
            counts.known += example.labels[label] != unknownLabel ? 1 : 0;
            counts.on += example.labels[label] == 1 ? 1 : 0;
        }
    }
    return counts;
}

class MultiLabelSet final : public GraphSet {
public:
    MultiLabelSet(const FeatureMap& map, const Dataset& data, const StopCheck& checkStop)
        : names_(map.labelNames), columns_(map.nodes), labelCount_(static_cast<int>(names_.size())),
          width_(columns_.size() + 1), shape_(labelCoordinates(map)) {
        setDimension(std::int64_t{labelCount_} * width_ + shape_->scopeCount());
        double stored = static_cast<double>(columns_.centredCount()) * data.size();
        for (const Example& example : data.examples) {
            stored += static_cast<double>(example.nodes.all().size());
        }
        // Dense rows are faster once a third of their cells are filled.
        dense_ = 3 * stored > static_cast<double>(width_) * data.size();
        if (dense_) {
            denseRows_.setZero(width_, data.size());
        }
        const RowMapper mapper(columns_, data.features, data);
        const std::vector<int> order = labelOrder(map, data);
        const std::vector<int> unseen = unseenInUse(order, data);
        setUnseenLabelCount(static_cast<int>(unseen.size()));
        std::vector<Feature> inputs;
        for (const Example& example : data.examples) {
            checkStop();
            unseen_.push_back(countUnseen(example, unseen));
            mapper.apply(example.nodes[0], inputs);
            squares_.push_back(squaredNorm(inputs));
            if (dense_) {
                for (const auto [column, value] : inputs) {
                    denseRows_(column, size()) = value;
                }
            } else {
                sparseRows_.addRow(inputs);
            }
            Assignment labels(labelCount_, example.labels.empty() || !data.unlistedLabelsAreOff
                                               ? unknownLabel
                                               : 0);
            for (std::size_t label = 0; label < example.labels.size(); ++label) {
                if (order[label] >= 0) {
                    labels[order[label]] = example.labels[label];
                }
            }
            addExample(shape_, std::move(labels));
        }
    }

    UnseenLabels unseenLabels(int example) const override { return unseen_[example]; }

    bool isClique() const override {
        return shape_->scopeCount() == std::int64_t{labelCount_} * (labelCount_ - 1) / 2;
    }

    void fillScores(int example, Weights weights, std::span<double> scores) const override {
        std::ranges::fill(scores, 0.0);
        for (int label = 0; label < labelCount_; ++label) {
            scores[2 * label + 1] = labelScore(example, weights, label);
        }
        for (int edge = 0; edge < shape_->scopeCount(); ++edge) {
            scores[2 * labelCount_ + 4 * edge + 3] = weights[labelCount_ * width_ + edge];
        }
    }

    bool hasFeatures(int coordinate) const override {
        return isLabel(coordinate) ? coordinate % 2 == 1 : (coordinate - 2 * labelCount_) % 4 == 3;
    }

    void scoresAt(int example, Weights weights, std::span<const int> coordinates,
                  std::span<double> scores) const override {
        std::size_t at = 0;
        for (; !dense_ && at + batch <= coordinates.size() &&
               std::ranges::all_of(coordinates.subspan(at, batch),
                                   [&](int coordinate) { return isLabel(coordinate); });
             at += batch) {
            scoreSparseBatch(example, weights, &coordinates[at], &scores[at]);
        }
        for (; at < coordinates.size(); ++at) {
            const int coordinate = coordinates[at];
            scores[at] = isLabel(coordinate) ? labelScore(example, weights, coordinate / 2)
                                             : weights[edgeWeight(coordinate)];
        }
    }

    void addFeatures(int example, std::span<const int> coordinates, std::span<const double> amounts,
                     std::span<double> weights) const override {
        for (std::size_t at = 0; at < coordinates.size(); ++at) {
            if (!isLabel(coordinates[at])) {
                weights[edgeWeight(coordinates[at])] += amounts[at];
            } else if (amounts[at] != 0) {
                double* block = weights.data() + coordinates[at] / 2 * width_;
                if (dense_) {
                    Eigen::Map<Eigen::VectorXd>(block, width_) +=
                        amounts[at] * denseRows_.col(example);
                } else {
                    for (const auto [column, value] : sparseRows_[example]) {
                        block[column] += amounts[at] * value;
                    }
                }
            }
        }
    }

    void listFeatures(int example, std::span<const int> coordinates,
                      std::span<const double> amounts, std::vector<Feature>& terms) const override {
        for (std::size_t at = 0; at < coordinates.size(); ++at) {
            const int block = coordinates[at] / 2 * (isLabel(coordinates[at]) ? width_ : 0);
            if (!isLabel(coordinates[at])) {
                terms.push_back({edgeWeight(coordinates[at]), amounts[at]});
            } else if (dense_) {
                terms.resize(terms.size() + width_);
                const std::span added = std::span(terms).last(width_);
                for (int column = 0; column < width_; ++column) {
                    added[column] = {block + column, amounts[at] * denseRows_(column, example)};
                }
            } else {
                for (const auto [column, value] : sparseRows_[example]) {
                    terms.push_back({block + column, amounts[at] * value});
                }
            }
        }
    }

    /// No two coordinates share a weight.
    void productsWith(int example, std::span<const int> coordinates,
                      std::span<const double> amounts, std::span<const int> others,
                      std::span<double> products, ZeroBuffer& buffer) const override {
        const std::span<double> scratch = buffer.take(shape_->size());
        for (std::size_t at = 0; at < coordinates.size(); ++at) {
            scratch[coordinates[at]] =
                amounts[at] * (isLabel(coordinates[at]) ? squares_[example] : 1);
        }
        std::ranges::transform(others, products.begin(), [&](int other) { return scratch[other]; });
        for (const int coordinate : coordinates) {
            scratch[coordinate] = 0;
        }
    }

    double featureBound(int example) const override {
        return std::sqrt(labelCount_ * squares_[example] + shape_->scopeCount());
    }

    std::string weightName(int index) const override {
        if (index < labelCount_ * width_) {
            return fmt::format("{}: {}", names_[index / width_], columns_.name(index % width_));
        }
        const auto pair = shape_->scope(index - labelCount_ * width_);
        return fmt::format("{} with {}", names_[pair[0]], names_[pair[1]]);
    }

private:
    static constexpr int batch = 4;

    bool isLabel(int coordinate) const { return coordinate < 2 * labelCount_; }
    int edgeWeight(int coordinate) const {
        return labelCount_ * width_ + ((coordinate - 2 * labelCount_) >> 2);
    }

    double labelScore(int example, Weights weights, int label) const {
        const double* block = weights.data() + label * width_;
        if (dense_) {
            return Eigen::Map<const Eigen::VectorXd>(block, width_).dot(denseRows_.col(example));
        }
        double sum = 0;
        for (const auto [column, value] : sparseRows_[example]) {
            sum += block[column] * value;
        }
        return sum;
    }

    /// One sum alone spends most of its time waiting for each weight in turn.
    void scoreSparseBatch(int example, Weights weights, const int* coordinates,
                          double* scores) const {
        std::array<const double*, batch> blocks{};
        std::array<double, batch> sums{};
        for (int label = 0; label < batch; ++label) {
            blocks[label] = weights.data() + coordinates[label] / 2 * width_;
        }
        for (const auto [column, value] : sparseRows_[example]) {
#pragma GCC unroll 4
            for (int label = 0; label < batch; ++label) {
                sums[label] += blocks[label][column] * value;
            }
        }
        std::ranges::copy(sums, scores);
    }

    std::vector<std::string> names_;
    ColumnMap columns_;
    int labelCount_;
    int width_; ///< The inputs and the bias.
    std::shared_ptr<const Coordinates> shape_;
    bool dense_ = false;
    Eigen::MatrixXd denseRows_; ///< An example a column.
    FeatureRows sparseRows_;
    std::vector<double> squares_; ///< Each row's squared length.
    std::vector<UnseenLabels> unseen_;
};

} // namespace

std::shared_ptr<const GraphSet> makeMultiLabelSet(const FeatureMap& map, const Dataset& data,
                                                  const StopCheck& checkStop) {
    return std::make_shared<MultiLabelSet>(map, data, checkStop);
}

} // namespace tightrope
