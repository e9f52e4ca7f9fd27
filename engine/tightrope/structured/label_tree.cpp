// Chow and Liu's tree (1968): the spanning tree of most mutual information between labels.
// Boruvka's algorithm finds it without visiting every pair. Between labels that never occur
// together the information grows with their frequencies (Meila, 1999), so of all those a label
// need only try the most frequent.

#include <tightrope/structured/graph_models.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace tightrope {
namespace {

double mutualInformation(double both, double first, double second, double total) {
    const std::array<std::array<double, 3>, 4> cells{
        {{both, first, second},
         {first - both, first, total - second},
         {second - both, total - first, second},
         {total - first - second + both, total - first, total - second}}};
    double sum = 0;
    for (const auto& [joint, row, column] : cells) {
        if (joint > 0 && row * column > 0) {
            sum += joint * std::log(joint * total / (row * column));
        }
    }
    return sum / total;
}

class LabelTreeBuilder {
public:
    explicit LabelTreeBuilder(const Dataset& train)
        : train_(train), labels_(train.labelCount()), examplesWith_(labels_),
          labelsOf_(train.size()), frequency_(labels_), byFrequency_(labels_), parent_(labels_),
          together_(labels_) {
        for (int example = 0; example < train.size(); ++example) {
            const Example& row = train.examples[example];
            total_ += row.weight;
            for (int label = 0; label < labels_ && row.weight > 0; ++label) {
                if (row.labels[label] == 1) {
                    examplesWith_[label].push_back(example);
                    labelsOf_[example].push_back(label);
                    frequency_[label] += row.weight;
                }
            }
        }
        std::iota(parent_.begin(), parent_.end(), 0);
        std::iota(byFrequency_.begin(), byFrequency_.end(), 0);
        std::ranges::stable_sort(byFrequency_, {}, [&](int label) { return -frequency_[label]; });
    }

    std::vector<int> build(const StopCheck& checkStop) {
        std::vector<int> tree;
        while (std::ssize(tree) < 2 * (labels_ - 1)) {
            noteComponents();
            std::vector<Link> best(labels_);
            for (int label = 0; label < labels_; ++label) {
                checkStop();
                offerLinks(label, best[parent_[label]]);
            }
            for (const Link& link : best) {
                if (rootOf(link.first) != rootOf(link.second)) {
                    parent_[rootOf(link.second)] = rootOf(link.first);
                    tree.insert(tree.end(), {link.first, link.second});
                }
            }
        }
        return tree;
    }

private:
    struct Link {
        double information = forbidden;
        int first = 0;
        int second = 0;
    };

    int rootOf(int label) {
        while (parent_[label] != label) {
            label = parent_[label] = parent_[parent_[label]];
        }
        return label;
    }

    /// Points every label straight at its root, and fills `nextComponent_`.
    void noteComponents() {
        for (int label = 0; label < labels_; ++label) {
            parent_[label] = rootOf(label);
        }
        nextComponent_.assign(labels_, labels_);
        for (int rank = labels_ - 2; rank >= 0; --rank) {
            const bool same = parent_[byFrequency_[rank]] == parent_[byFrequency_[rank + 1]];
            nextComponent_[rank] = same ? nextComponent_[rank + 1] : rank + 1;
        }
    }

    /// Improves `best` with the links from one label to other components.
    void offerLinks(int label, Link& best) {
        const auto offer = [&](int other) {
            const auto [first, second] = std::minmax(label, other);
            const double information =
                mutualInformation(together_[other], frequency_[first], frequency_[second], total_);
            if (information > best.information) {
                best = {information, first, second};
            }
        };
        std::vector<int> companions;
        for (const int example : examplesWith_[label]) {
            for (const int other : labelsOf_[example]) {
                if (parent_[other] != parent_[label]) {
                    if (together_[other] == 0) {
                        companions.push_back(other);
                    }
                    together_[other] += train_.examples[example].weight;
                }
            }
        }
        for (int rank = 0; rank < labels_;) {
            const int other = byFrequency_[rank];
            if (parent_[other] == parent_[label]) {
                rank = nextComponent_[rank];
            } else if (together_[other] > 0) {
                ++rank;
            } else {
                offer(other);
                break;
            }
        }
        for (const int other : companions) {
            offer(other);
            together_[other] = 0;
        }
    }

    const Dataset& train_;
    int labels_;
    double total_ = 0;
    std::vector<std::vector<int>> examplesWith_;
    std::vector<std::vector<int>> labelsOf_;
    std::vector<double> frequency_;
    std::vector<int> byFrequency_; ///< The labels, most frequent first.
    /// For each place in that order, the next whose label is in another component.
    std::vector<int> nextComponent_;
    std::vector<int> parent_;      ///< The components, as a union-find forest.
    std::vector<double> together_; ///< With the label in hand; all 0 between labels.
};

} // namespace

std::vector<int> chowLiuTree(const Dataset& train, const StopCheck& checkStop) {
    return LabelTreeBuilder(train).build(checkStop);
}

} // namespace tightrope
