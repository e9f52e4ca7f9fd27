#pragma once

#include <tightrope/model/marginals.h>

namespace tightrope {

class Costs;

/// The loss that training minimises and the bounds are about: the share of variables that differ
/// from a reference labelling (normalised Hamming). It extends linearly to the local polytope.
///
/// Training may give each mistake a cost other than 1, and the bounds never do. The loss is then a
/// share of the most that the example can cost, and the example counts weight() times. Larger
/// margins alone would never favour a rare label where the classes overlap.
class Loss {
public:
    /// Every loss lies between 0 and this.
    static constexpr double largest = 1;

    /// Both must outlive it.
    explicit Loss(std::span<const int> reference, const Costs* costs = nullptr);

    double of(std::span<const int> labelling) const;
    double of(const Coordinates& shape, std::span<const double> marginals) const;
    /// What one variable adds to the loss by taking this state.
    double ofState(int variable, int state) const;
    /// Of a labelling with this many wrong variables, if there are no costs.
    double ofMistakes(int count) const { return count / divisor_; }
    /// The mean over the variables of the dearest mistake; 1 without costs.
    double weight() const { return divisor_ / static_cast<double>(reference_.size()); }

    /// Prepares loss-augmented inference. Afterwards, `scale` times a point's score plus `largest`
    /// equals `scale` times its old score plus its loss. Only the variables' scores change.
    void augment(const Coordinates& shape, std::span<double> scores, double scale = 1) const;

private:
    std::span<const int> reference_;
    const Costs* costs_;
    double divisor_;
};

} // namespace tightrope
