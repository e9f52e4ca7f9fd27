#pragma once

#include <tightrope/learning/oracle.h>
#include <tightrope/learning/trainer.h>

namespace tightrope {

/// The dual variables of a structured SVM: for each example, a point of its polytope, which starts
/// at the truth.
class DualBlocks {
public:
    enum class Search {
        Whole,  ///< Over the example's polytope. It counts as a call to inference.
        Cached, ///< Over the part of it that earlier visits found to matter.
    };

    virtual ~DualBlocks() = default;

    /// Improves one example's point, and the weights with it. Returns the example's duality gap
    /// beforehand, as far as the search shows it; or nothing, with no change, if it is stopped.
    /// The example adds `-stepScale` times its features to the weights.
    virtual std::optional<double> visit(int example, Search search, double stepScale,
                                        std::span<double> weights, const RunControl& control) = 0;
    /// The loss of the example's point.
    virtual double loss(int example) const = 0;

    /// Whether it has a use for the answers that a check of the gap finds.
    virtual bool keepsAnswers() const { return false; }
    virtual void keep(int /*example*/, const Direction& /*answer*/) {}

    virtual void save(const StateWriter& state) const = 0;
    /// Throws Error if the state is damaged.
    virtual void load(const StateReader& state) = 0;
};

/// A trainer that improves one block at a time, until it has proven the gap.
std::unique_ptr<Trainer> makeBlockAscent(const TrainingProblem& problem,
                                         std::unique_ptr<DualBlocks> blocks);

} // namespace tightrope
