#include <tightrope/structured/known_labels.h>

#include <algorithm>
#include <ranges>

namespace tightrope {
namespace {

class KnownPartSet final : public GraphSet {
public:
    KnownPartSet(std::shared_ptr<const GraphSet> whole, std::shared_ptr<const Costs> costs)
        : whole_(std::move(whole)), costs_(std::move(costs)) {
        setDimension(whole_->dimension());
        for (int example = 0; example < whole_->size(); ++example) {
            Assignment labels = withIllegalAsUnknown(*whole_, example);
            std::vector<bool>& unknown = unknown_.emplace_back();
            if (!whole_->hasTruth(example)) {
                std::ranges::transform(labels, std::back_inserter(unknown),
                                       [](int label) { return label < 0; });
                isWhole_ = false;
            }
            addExample(whole_->coordinates(example), withUnknownAsZero(std::move(labels)));
        }
    }

    const Costs* costs() const override { return costs_.get(); }
    bool isChain() const override { return whole_->isChain(); }
    bool isChainAt(int example) const override { return whole_->isChainAt(example); }
    bool isClique() const override { return isWhole_ && whole_->isClique(); }

    void fillChain(int example, Weights weights, ChainScores& chain) const override {
        whole_->fillChain(example, weights, chain);
        for (int item = 0; item < std::ssize(labels(example)); ++item) {
            if (isUnknown(example, item)) {
                holdAtZero(std::span(chain.items).subspan(item * chain.states, chain.states));
            }
            if (item > 0 && (isUnknown(example, item - 1) || isUnknown(example, item))) {
                chain.linked[item - 1] = false;
            }
        }
    }

    void fillScores(int example, Weights weights, std::span<double> scores) const override {
        whole_->fillScores(example, weights, scores);
        const Coordinates& shape = *coordinates(example);
        for (int variable = 0; variable < shape.variableCount(); ++variable) {
            if (isUnknown(example, variable)) {
                holdAtZero(scores.subspan(shape.variableOffset(variable), shape.states(variable)));
                for (const int scope : shape.scopesOf(variable)) {
                    std::fill_n(&scores[shape.scopeOffset(scope)], shape.scopeSize(scope), 0.0);
                }
            }
        }
    }

    bool hasFeatures(int coordinate) const override { return whole_->hasFeatures(coordinate); }

    void scoresAt(int example, Weights weights, std::span<const int> coordinates,
                  std::span<double> scores) const override {
        whole_->scoresAt(example, weights, coordinates, scores);
        clearUnknown(example, coordinates, scores);
    }

    void addFeatures(int example, std::span<const int> coordinates, std::span<const double> amounts,
                     std::span<double> weights) const override {
        whole_->addFeatures(example, coordinates, known(example, coordinates, amounts), weights);
    }

    void listFeatures(int example, std::span<const int> coordinates,
                      std::span<const double> amounts, std::vector<Feature>& terms) const override {
        whole_->listFeatures(example, coordinates, known(example, coordinates, amounts), terms);
    }

    void productsWith(int example, std::span<const int> coordinates,
                      std::span<const double> amounts, std::span<const int> others,
                      std::span<double> products, ZeroBuffer& buffer) const override {
        whole_->productsWith(example, coordinates, known(example, coordinates, amounts), others,
                             products, buffer);
        clearUnknown(example, others, products);
    }

    double featureBound(int example) const override { return whole_->featureBound(example); }
    std::string weightName(int index) const override { return whole_->weightName(index); }

private:
    static void holdAtZero(std::span<double> scores) {
        std::ranges::fill(scores, forbidden);
        scores.front() = 0;
    }

    bool isUnknown(int example, int variable) const {
        return !unknown_[example].empty() && unknown_[example][variable];
    }

    bool touchesUnknown(int example, int coordinate) const {
        const Coordinates& shape = *coordinates(example);
        const auto ownerAmong = [&](int count, auto offsetOf) {
            const auto indices = std::views::iota(0, count);
            return *(std::ranges::upper_bound(indices, coordinate, {}, offsetOf) - 1);
        };
        if (coordinate < shape.variableEntries()) {
            return isUnknown(example, ownerAmong(shape.variableCount(), [&](int variable) {
                                 return shape.variableOffset(variable);
                             }));
        }
        const int scope =
            ownerAmong(shape.scopeCount(), [&](int index) { return shape.scopeOffset(index); });
        return std::ranges::any_of(shape.scope(scope),
                                   [&](int variable) { return isUnknown(example, variable); });
    }

    void clearUnknown(int example, std::span<const int> coordinates,
                      std::span<double> values) const {
        for (std::size_t at = 0; at < coordinates.size() && !unknown_[example].empty(); ++at) {
            if (touchesUnknown(example, coordinates[at])) {
                values[at] = 0;
            }
        }
    }

    std::vector<double> known(int example, std::span<const int> coordinates,
                              std::span<const double> amounts) const {
        std::vector<double> kept(amounts.begin(), amounts.end());
        clearUnknown(example, coordinates, kept);
        return kept;
    }

    std::shared_ptr<const GraphSet> whole_;
    std::shared_ptr<const Costs> costs_;
    std::vector<std::vector<bool>> unknown_; ///< By variable; empty if the example has its truth.
    bool isWhole_ = true;
};

} // namespace

Assignment withUnknownAsZero(Assignment labels) {
    for (int& label : labels) {
        label = std::max(label, 0);
    }
    return labels;
}

Assignment withIllegalAsUnknown(const GraphSet& graphs, int example) {
    Assignment labels = graphs.labels(example);
    for (const int variable : graphs.illegalLabels(example)) {
        labels[variable] = unknownLabel;
    }
    return labels;
}

std::shared_ptr<const GraphSet> knownPartOf(std::shared_ptr<const GraphSet> graphs,
                                            std::shared_ptr<const Costs> costs) {
    for (int example = 0; example < graphs->size(); ++example) {
        if (costs || !graphs->hasTruth(example)) {
            return std::make_shared<KnownPartSet>(std::move(graphs), std::move(costs));
        }
    }
    return graphs;
}

} // namespace tightrope
