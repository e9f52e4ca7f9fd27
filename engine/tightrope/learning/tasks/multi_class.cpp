// Tables in which some labels have named values, such as low, mid and high. Each label is a
// variable with a state for each value. A single label makes Crammer and Singer's multi-class SVM
// (2001), and several are joined in pairs, as the labels of multi-label data are.

#include <tightrope/learning/tasks/task.h>

#include <tightrope/core/limits.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

namespace tightrope {
namespace {

/// `labelled` is a Dataset or a FeatureMap.
std::vector<std::string> valuesOf(const auto& labelled, int label) {
    const bool named = !labelled.labelValues.empty() && !labelled.labelValues[label].empty();
    return named ? labelled.labelValues[label] : std::vector<std::string>{"off", "on"};
}

std::vector<int> stateCountsOf(const auto& labelled) {
    std::vector<int> states(labelled.labelNames.size());
    for (int label = 0; label < std::ssize(states); ++label) {
        states[label] = static_cast<int>(valuesOf(labelled, label).size());
    }
    return states;
}

double entriesOfAllPairs(const std::vector<int>& states) {
    double entries = 0;
    double earlier = 0;
    for (const int count : states) {
        entries += earlier * count;
        earlier += count;
    }
    return entries;
}

/// Over the examples in which both labels are known.
double informationBetween(const Dataset& train, int first, int second) {
    std::map<std::pair<int, int>, double> joint;
    std::map<int, double> ofFirst;
    std::map<int, double> ofSecond;
    double total = 0;
    for (const Example& example : train.examples) {
        if (const int a = example.labels[first], b = example.labels[second]; std::min(a, b) >= 0) {
            joint[{a, b}] += example.weight;
            ofFirst[a] += example.weight;
            ofSecond[b] += example.weight;
            total += example.weight;
        }
    }
    double sum = 0;
    for (const auto& [values, weight] : joint) {
        sum += weight / total *
               std::log(weight * total / (ofFirst[values.first] * ofSecond[values.second]));
    }
    return sum;
}

/// Chow and Liu's tree by Prim's algorithm. chowLiuTree() is faster, but only for binary labels.
std::vector<int> treeOfValues(const Dataset& train, const StopCheck& checkStop) {
    std::vector<std::pair<double, int>> nearest(train.labelCount(), {forbidden, 0});
    std::vector<int> outside(train.labelCount() - 1);
    std::iota(outside.begin(), outside.end(), 1);
    std::vector<int> tree;
    for (int newest = 0; !outside.empty(); std::erase(outside, newest)) {
        for (const int label : outside) {
            checkStop();
            nearest[label] =
                std::max(nearest[label], {informationBetween(train, newest, label), newest});
        }
        newest =
            *std::ranges::max_element(outside, {}, [&](int label) { return nearest[label].first; });
        const auto [first, second] = std::minmax(newest, nearest[newest].second);
        tree.insert(tree.end(), {first, second});
    }
    return tree;
}

std::shared_ptr<const Coordinates> shapeOfValues(const FeatureMap& map) {
    std::vector<int> states = stateCountsOf(map);
    std::vector<int> pairs = map.labelTree;
    double entries = map.structure == Structure::Full ? entriesOfAllPairs(states) : 0;
    for (std::size_t at = 0; at < pairs.size(); at += 2) {
        entries += 1.0 * states[pairs[at]] * states[pairs[at + 1]];
    }
    if (const std::int64_t most = limits::tableEntries / 10; entries > most) {
        throw Error(fmt::format("joining the labels takes {:.0f} pairs of values, and the limit is "
                                "{}; use a structure with fewer edges, such as 'none'",
                                entries, most));
    }
    for (int first = 0; map.structure == Structure::Full && first < std::ssize(states); ++first) {
        for (int second = first + 1; second < std::ssize(states); ++second) {
            pairs.insert(pairs.end(), {first, second});
        }
    }
    return pairwiseShape(std::move(states), std::move(pairs));
}

/// The weights run value by value, with one for each input and the bias last. Then comes one for
/// each pair of values of two joined labels.
class MultiClassSet final : public VisitedGraphSet<MultiClassSet> {
public:
    MultiClassSet(const FeatureMap& map, const Dataset& data, const StopCheck& checkStop)
        : map_(map), shape_(shapeOfValues(map)), width_(map.nodes.size() + 1),
          values_(shape_->variableEntries()) {
        setDimension(std::int64_t{values_} * width_ + shape_->size() - values_);
        const RowMapper mapper(map.nodes, data.features, data);
        const std::vector<int> variableOf = matchLabels(data.labelNames, map.labelNames);
        std::vector<std::vector<int>> stateOf;
        for (int label = 0; label < data.labelCount(); ++label) {
            if (variableOf[label] < 0) {
                throw Error(
                    data.name, 0,
                    fmt::format("the training data had no label '{}'", data.labelNames[label]));
            }
            stateOf.push_back(matchLabels(valuesOf(data, label), valuesOf(map, variableOf[label])));
        }
        std::set<std::pair<int, int>> unseen;
        std::vector<Feature> inputs;
        for (const Example& example : data.examples) {
            checkStop();
            mapper.apply(example.nodes[0], inputs);
            rows_.addRow(inputs);
            Assignment states(shape_->variableCount(), unknownLabel);
            for (int label = 0; label < std::ssize(example.labels); ++label) {
                const int value = example.labels[label];
                states[variableOf[label]] = value < 0 ? value : stateOf[label][value];
                if (states[variableOf[label]] == unseenLabel) {
                    unseen.emplace(label, value);
                }
            }
            addExample(shape_, std::move(states));
        }
        setUnseenLabelCount(static_cast<int>(unseen.size()));
    }

    template <class Use>
    void visit(int example, int coordinate, Use use) const {
        if (coordinate >= values_) {
            use(values_ * width_ + coordinate - values_, 1);
            return;
        }
        for (const auto [column, value] : rows_[example]) {
            use(coordinate * width_ + column, value);
        }
    }

    /// The marginals of a variable or a pair have a squared length of at most 1.
    double featureBound(int example) const override {
        return std::sqrt(shape_->variableCount() * squaredNorm(rows_[example]) +
                         shape_->scopeCount());
    }

    std::string weightName(int index) const override {
        if (index < values_ * width_) {
            int label = shape_->variableCount() - 1;
            while (shape_->variableOffset(label) > index / width_) {
                --label;
            }
            return fmt::format("{}: {}",
                               valueName(label, index / width_ - shape_->variableOffset(label)),
                               map_.nodes.name(index % width_));
        }
        const int coordinate = index - values_ * width_ + values_;
        int scope = shape_->scopeCount() - 1;
        while (shape_->scopeOffset(scope) > coordinate) {
            --scope;
        }
        const std::span<const int> pair = shape_->scope(scope);
        const std::div_t states =
            std::div(coordinate - shape_->scopeOffset(scope), shape_->states(pair[1]));
        return fmt::format("{} with {}", valueName(pair[0], states.quot),
                           valueName(pair[1], states.rem));
    }

private:
    std::string valueName(int label, int state) const {
        return fmt::format("{}={}", map_.labelNames[label], valuesOf(map_, label)[state]);
    }

    FeatureMap map_;
    std::shared_ptr<const Coordinates> shape_;
    int width_;  ///< The inputs and the bias.
    int values_; ///< Of all labels together.
    FeatureRows rows_;
};

class MultiClassTask final : public TableTask {
public:
    MultiClassTask() : TableTask({.name = "multi-class"}) {}

    std::vector<Structure> structuresFor(const Dataset& data) const override {
        constexpr double mostJoinedByDefault =
            180'000; // As many entries as 300 binary labels have.
        if (data.labelValues.empty()) {
            return {};
        }
        // Even a tree may join the two labels with the most values.
        std::vector<int> states = stateCountsOf(data);
        std::ranges::sort(states, std::greater());
        if (states.size() == 1 || 1.0 * states[0] * states[1] > mostJoinedByDefault) {
            return {Structure::None, Structure::Full, Structure::Tree};
        }
        if (entriesOfAllPairs(states) > mostJoinedByDefault) {
            return {Structure::Tree, Structure::Full, Structure::None};
        }
        return {Structure::Full, Structure::Tree, Structure::None};
    }

    InputWeights inputWeights(const FeatureMap& map) const override {
        InputWeights layout;
        for (int label = 0; label < std::ssize(map.labelNames); ++label) {
            layout.labels += static_cast<int>(valuesOf(map, label).size());
        }
        return layout;
    }

    /// A value goes by its own name if there is one label, and otherwise as "size=low".
    LabelScheme labelScheme(const FeatureMap& map, const Dataset& /*data*/) const override {
        LabelScheme scheme;
        for (int label = 0; label < std::ssize(map.labelNames); ++label) {
            const std::string& name = map.labelNames[label];
            const bool onOrOff = map.labelValues.empty() || map.labelValues[label].empty();
            std::vector<LabelScheme::State> states;
            for (const std::string& value : valuesOf(map, label)) {
                scheme.classes.push_back(
                    map.labelNames.size() == 1 ? value : fmt::format("{}={}", name, value));
                const bool off = onOrOff && states.empty();
                states.push_back({value, off ? -1 : static_cast<int>(scheme.labels.size()),
                                  static_cast<int>(scheme.classes.size()) - 1});
                if (!off) {
                    scheme.labels.push_back(onOrOff ? name : scheme.classes.back());
                }
            }
            scheme.variables.push_back({name, std::move(states)});
        }
        return scheme;
    }

private:
    std::shared_ptr<const GraphSet> makeGraphs(const FeatureMap& map, const Dataset& data,
                                               const StopCheck& checkStop) const override {
        return std::make_shared<MultiClassSet>(map, data, checkStop);
    }

    std::vector<int> labelTree(const Dataset& train, const StopCheck& checkStop) const override {
        return treeOfValues(train, checkStop);
    }

    /// The sample decides which values there are, so the features are never fixed beforehand.
    FeatureFacts featureFacts(const FeatureMap& map, const MappedData& train) const override {
        FeatureFacts facts = TableTask::featureFacts(map, train);
        facts.namedBySample = true;
        facts.omittedWeights = 1.0 * train.graphs().coordinates(0)->variableEntries() *
                               (map.nodes.sourceCount - map.nodes.size());
        return facts;
    }
};

} // namespace

const Task* multiClassTask() {
    static const MultiClassTask task;
    return &task;
}

} // namespace tightrope
