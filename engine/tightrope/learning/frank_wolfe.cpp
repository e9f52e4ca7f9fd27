// Block-coordinate Frank-Wolfe on the dual of the structured SVM (BCFW; Lacoste-Julien, Jaggi,
// Schmidt and Pletscher, 2013). As in Osokin et al. (2016), each example caches the oracle's past
// answers, and takes pairwise steps between them.

#include <tightrope/learning/active_set.h>
#include <tightrope/learning/block_ascent.h>

namespace tightrope {
namespace {

class FrankWolfeBlocks final : public DualBlocks {
public:
    FrankWolfeBlocks(const GraphSet& graphs, Inference inference)
        : graphs_(graphs), oracle_(graphs, inference), work_{graphs}, sets_(graphs.size()) {}

    std::optional<double> visit(int example, Search search, double stepScale,
                                std::span<double> weights, const RunControl& control) override {
        if (search == Search::Whole) {
            if (!oracle_.hinge(example, weights, graphs_.labels(example), control.nested(),
                               &direction_)) {
                return std::nullopt;
            }
            keep(example, direction_);
        }
        return sets_[example].optimise(example, stepScale, weights, work_);
    }

    double loss(int example) const override { return sets_[example].meanLoss(); }

    bool keepsAnswers() const override { return true; }
    void keep(int example, const Direction& answer) override {
        sets_[example].add(example, answer, work_);
    }

    void save(const StateWriter& state) const override {
        for (int example = 0; example < graphs_.size(); ++example) {
            ActiveSet::transfer(state.group("active_sets", example), sets_[example]);
        }
    }

    void load(const StateReader& state) override {
        for (int example = 0; example < graphs_.size(); ++example) {
            ActiveSet::transfer(state.group("active_sets", example), sets_[example]);
            StateReader::require(sets_[example].consistent(graphs_, example));
        }
    }

private:
    const GraphSet& graphs_;
    Oracle oracle_;
    Direction direction_;
    ActiveSet::Workspace work_;
    std::vector<ActiveSet> sets_;
};

} // namespace

TrainerEntry frankWolfeTrainer() {
    return {.name = "bcfw",
            .provesGap = true,
            .defaultPasses = 1000,
            .make = [](const TrainingProblem& problem) {
                return makeBlockAscent(
                    problem, std::make_unique<FrankWolfeBlocks>(problem.examples.graphs(),
                                                                problem.settings.inference));
            }};
}

} // namespace tightrope
