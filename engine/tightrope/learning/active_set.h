#pragma once

#include <tightrope/learning/oracle.h>
#include <tightrope/structured/saved_state.h>

namespace tightrope {

/// One example's dual variable: its marginals, as a mixture of the oracle's past answers. With
/// their inner products at hand, the best mixture is found without touching the weights.
class ActiveSet {
public:
    /// What one thread needs to work on any example.
    struct Workspace {
        const GraphSet& graphs;
        ZeroBuffer scratch;
        std::vector<double> scores;
        std::vector<int> slotOf; ///< By coordinate, if there are few enough; -1 between uses.
    };

    /// Adds an answer with a share of 0, unless it is there already.
    void add(int example, const Direction& direction, Workspace& work);
    /// Moves shares between pairs of answers, and the weights with them. Returns this example's
    /// duality gap beforehand, as far as its answers show it. The example adds `-stepScale` times
    /// its features to the weights: its share of the data over lambda.
    double optimise(int example, double stepScale, std::span<double> weights, Workspace& work);

    int size() const { return static_cast<int>(shares_.size()); }
    double meanLoss() const;

    static void transfer(const auto& state, auto& set) {
        state("support", set.support_);
        state("ends", set.ends_);
        state("slots", set.slots_);
        state("amounts", set.amounts_);
        state("shares", set.shares_);
        state("losses", set.losses_);
        state("idle", set.idle_);
        state("products", set.products_);
    }
    bool consistent(const GraphSet& graphs, int example) const;

private:
    int start(int answer) const { return answer > 0 ? ends_[answer - 1] : 0; }
    double dot(int answer, std::span<const double> bySlot) const;
    bool holds(const Direction& direction) const;
    /// Appends the coordinates' slots, and adds those that are new to the support.
    void addSlots(std::span<const int> coordinates, Workspace& work);
    void append(int example, const Direction& direction, Workspace& work);
    void dropIdle();
    void mergeSmallest(int example, Workspace& work);

    std::vector<int> support_; ///< The coordinates that any answer differs from the truth on.
    std::vector<int> ends_{0}; ///< Of each answer's entries. The first answer is the truth.
    std::vector<int> slots_;   ///< Each entry's place in the support.
    std::vector<double> amounts_;
    std::vector<double> shares_{1};
    std::vector<double> losses_{0};
    std::vector<int> idle_{0};        ///< Additions since each answer last had a share.
    std::vector<double> products_{0}; ///< Of the answers' feature vectors; square.
};

} // namespace tightrope
