#pragma once

#include <tightrope/model/coordinates.h>
#include <tightrope/structured/dataset.h>

#include <cstdlib>

namespace tightrope {

class Costs;

using Weights = std::span<const double>;

/// Stands in GraphSet::labels() for a label that the model has no state for.
inline constexpr int unseenLabel = -2;

/// Multi-label data may have labels that the model lacks, and so never turns on.
struct UnseenLabels {
    int known = 0; ///< How many of them an example gives a value,
    int on = 0;    ///< and how many it has on.
};

/// A chain's scores, with the table of neighbouring labels held once rather than for each link.
struct ChainScores {
    int states = 0;
    std::vector<double> items; ///< `states` scores for each item.
    Weights transitions;       ///< A row for each state of the earlier item.
    std::vector<bool>
        linked; ///< For each item but the last: whether the table joins it to the next.
    std::shared_ptr<const std::vector<double>> ownTable; ///< `transitions`, if not the weights.
};

/// Working space as large as the weights, of which one example touches little. It comes from
/// calloc, so a page takes neither time nor memory until it is written.
class ZeroBuffer {
public:
    /// All zeros, provided that the last user cleared what it wrote.
    std::span<double> take(std::size_t count);

private:
    std::unique_ptr<double, void (*)(void*)> values_{nullptr, std::free};
    std::size_t count_ = 0;
};

/// Examples as factor graphs whose scores are linear in the weights: each coordinate of the local
/// polytope has a feature vector. Immutable, so threads can share it.
class GraphSet {
public:
    virtual ~GraphSet() = default;

    int size() const { return static_cast<int>(coordinates_.size()); }
    int dimension() const { return dimension_; }
    /// Examples of the same shape share one object.
    const std::shared_ptr<const Coordinates>& coordinates(int example) const {
        return coordinates_[example];
    }
    /// One for each variable: a state, `unknownLabel` or `unseenLabel`.
    const Assignment& labels(int example) const { return labels_[example]; }
    /// Whether every label is a state, and none is illegal.
    bool hasTruth(int example) const;
    /// The variables whose labels break the rules of fillRules().
    virtual std::span<const int> illegalLabels(int /*example*/) const { return {}; }
    /// What mistakes cost in the hinge of these examples; null if each costs 1.
    virtual const Costs* costs() const { return nullptr; }

    virtual UnseenLabels unseenLabels(int /*example*/) const { return {}; }
    /// How many different labels occur in the examples that the model has no place for.
    int unseenLabelCount() const { return unseenLabelCount_; }

    /// Whether the examples are chains with one table of transitions, as fillChain() needs.
    virtual bool isChain() const { return false; }
    /// The same for one example. In a skip-chain many are.
    virtual bool isChainAt(int /*example*/) const { return isChain(); }
    /// The same scores as fillScores() gives. They refer to the weights.
    virtual void fillChain(int /*example*/, Weights /*weights*/, ChainScores& /*chain*/) const {}
    /// Which tags may follow which, as a chain that scores 0 or `forbidden`. The scores forbid the
    /// same. False if there are no such rules.
    virtual bool fillRules(int /*example*/, ChainScores& /*chain*/) const { return false; }
    /// Whether the examples are on-or-off labels with every pair joined, and their weights lie as
    /// makeMultiLabelSet() says.
    virtual bool isClique() const { return false; }
    /// The score of every coordinate.
    virtual void fillScores(int example, Weights weights, std::span<double> scores) const = 0;
    /// False only if the coordinate's feature vector is zero. The calls below take only
    /// coordinates that have features.
    virtual bool hasFeatures(int /*coordinate*/) const { return true; }
    virtual void scoresAt(int example, Weights weights, std::span<const int> coordinates,
                          std::span<double> scores) const = 0;
    /// Adds each coordinate's feature vector, times its amount, to the weights.
    virtual void addFeatures(int example, std::span<const int> coordinates,
                             std::span<const double> amounts, std::span<double> weights) const = 0;
    /// The same sum, appended as terms that may repeat a column.
    virtual void listFeatures(int example, std::span<const int> coordinates,
                              std::span<const double> amounts,
                              std::vector<Feature>& terms) const = 0;
    /// The inner product of that sum with the feature vector of each of `others`.
    virtual void productsWith(int example, std::span<const int> coordinates,
                              std::span<const double> amounts, std::span<const int> others,
                              std::span<double> products, ZeroBuffer& buffer) const = 0;
    /// No point of this example's polytope has a longer feature vector.
    virtual double featureBound(int example) const = 0;
    virtual std::string weightName(int index) const = 0;

protected:
    void addExample(std::shared_ptr<const Coordinates> coordinates, Assignment labels);
    /// Throws Error if there are more weights than can be held.
    void setDimension(std::int64_t dimension);
    void setUnseenLabelCount(int count) { unseenLabelCount_ = count; }

private:
    int dimension_ = 0;
    int unseenLabelCount_ = 0;
    std::vector<std::shared_ptr<const Coordinates>> coordinates_;
    std::vector<Assignment> labels_;
};

/// Derives GraphSet's sums from `Derived::visit(example, coordinate, use)`, which calls
/// use(weight index, feature value) for each of a coordinate's features.
template <class Derived>
class VisitedGraphSet : public GraphSet {
public:
    void fillScores(int example, Weights weights, std::span<double> scores) const override {
        for (std::size_t coordinate = 0; coordinate < scores.size(); ++coordinate) {
            scores[coordinate] = scoreAt(example, weights, static_cast<int>(coordinate));
        }
    }
    void scoresAt(int example, Weights weights, std::span<const int> coordinates,
                  std::span<double> scores) const override {
        for (std::size_t at = 0; at < coordinates.size(); ++at) {
            scores[at] = scoreAt(example, weights, coordinates[at]);
        }
    }
    void addFeatures(int example, std::span<const int> coordinates, std::span<const double> amounts,
                     std::span<double> weights) const override {
        visitAll(example, coordinates, amounts,
                 [&](int index, double value) { weights[index] += value; });
    }
    void listFeatures(int example, std::span<const int> coordinates,
                      std::span<const double> amounts, std::vector<Feature>& terms) const override {
        visitAll(example, coordinates, amounts,
                 [&](int index, double value) { terms.push_back({index, value}); });
    }
    void productsWith(int example, std::span<const int> coordinates,
                      std::span<const double> amounts, std::span<const int> others,
                      std::span<double> products, ZeroBuffer& buffer) const override {
        const std::span<double> scratch = buffer.take(dimension());
        addFeatures(example, coordinates, amounts, scratch);
        scoresAt(example, scratch, others, products);
        visitAll(example, coordinates, amounts, [&](int index, double) { scratch[index] = 0; });
    }

protected:
    double scoreAt(int example, Weights weights, int coordinate) const {
        double sum = 0;
        static_cast<const Derived*>(this)->visit(
            example, coordinate, [&](int index, double value) { sum += weights[index] * value; });
        return sum;
    }

private:
    friend Derived;
    VisitedGraphSet() = default;

    template <class Use>
    void visitAll(int example, std::span<const int> coordinates, std::span<const double> amounts,
                  Use use) const {
        for (std::size_t at = 0; at < coordinates.size(); ++at) {
            if (const double amount = amounts[at]; amount != 0) {
                static_cast<const Derived*>(this)->visit(
                    example, coordinates[at],
                    [&](int index, double value) { use(index, amount * value); });
            }
        }
    }
};

/// The coordinates of variables with these numbers of states. `pairs` has two variables for each
/// edge.
std::shared_ptr<const Coordinates> pairwiseShape(std::vector<int> states, std::vector<int> pairs);

/// Two variables for each pair of `count`, in lexicographic order.
std::vector<int> everyPair(int count);
/// How many of those pairs start with a variable below `first`.
inline int pairsBefore(int first, int count) {
    return first * (2 * count - first - 1) / 2;
}

double squaredNorm(std::span<const Feature> row);
double squaredNorm(Weights weights);

} // namespace tightrope
