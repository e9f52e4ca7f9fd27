#pragma once

#include <tightrope/core/random.h>
#include <tightrope/structured/graph_set.h>

#include <Eigen/Core>

namespace tightrope {

/// The parts of generated outputs, which are the pairs of their elements, and the weight of each.
class PairParts {
public:
    explicit PairParts(int elements) : elements_(elements) {}

    static std::int64_t of(int lower, int higher) {
        return std::int64_t{higher} * (higher - 1) / 2 + lower;
    }
    /// An input switches each part on or off by one of its random bits.
    static int isOn(const Random& input, std::int64_t part) {
        return static_cast<int>(input.bitsAhead(part / 64) >> part % 64 & 1);
    }

    int elements() const { return elements_; }
    std::int64_t count() const { return of(0, elements_); }
    /// Parts grow as the fourth power of a graph's nodes, so beyond some millions they share.
    bool shareWeights() const { return elements_ > mostUnshared; }
    int dimension() const { return shareWeights() ? sharedWeights : static_cast<int>(count()); }
    int weightOf(std::int64_t part) const {
        return static_cast<int>(shareWeights() ? part % sharedWeights : part);
    }

private:
    static constexpr int mostUnshared = 4096;
    static constexpr int sharedWeights = 1'048'573; // A prime.

    int elements_;
};

/// What each pair of elements scores under one input and one set of weights, which must outlive it.
class PairScores {
public:
    PairScores(PairParts parts, Random input, Weights weights, double scale)
        : parts_(parts), input_(input), weights_(weights), scale_(scale) {}

    double ofPart(std::int64_t part) const {
        return PairParts::isOn(input_, part) * scale_ * weights_[parts_.weightOf(part)];
    }
    /// Every part's score in turn. Only where parts have their own weights.
    std::vector<double> byPart() const;

    /// The calls below need this first. Where the scores fit in a table, it makes one.
    void prepare();
    double between(int first, int second) const {
        if (table_.size() > 0) {
            return table_(first, second);
        }
        return first == second
                   ? 0
                   : ofPart(PairParts::of(std::min(first, second), std::max(first, second)));
    }
    /// No score is larger in size.
    double reach() const { return reach_; }
    /// Adds what every element scores with `element`, times `sign`.
    void addScoresWith(int element, double sign, Eigen::VectorXd& sums) const;

private:
    PairParts parts_;
    Random input_;
    Weights weights_;
    double scale_;
    bool prepared_ = false;
    Eigen::MatrixXd table_;
    double reach_ = 0;
};

} // namespace tightrope
