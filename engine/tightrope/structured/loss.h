#pragma once

#include <tightrope/model/marginals.h>

namespace tightrope {

class Costs;

/// The loss that training minimises and the bounds are about: the share of variables that differ
/// from a reference labelling (normalised Hamming). It extends linearly to the local polytope.
///
/// Training may give each mistake a cost other than 1, and the bounds never do.
///
/// Costs that are class weights come in three parts. The whole hinge is multiplied by weight(). A
/// cheaper mistake has a smaller loss, and a dearer one has an excess().
class Loss {
public:
    /// Without costs, every loss lies between 0 and this.
    static constexpr double largest = 1;

    /// Both must outlive it.
    explicit Loss(std::span<const int> reference, const Costs* costs = nullptr);

    double of(std::span<const int> labelling) const;
    double of(const Coordinates& shape, std::span<const double> marginals) const;
    /// What one variable adds to the loss by taking this state.
    double ofState(int variable, int state) const;
    /// Of a labelling with this many wrong variables, if there are no costs.
    double ofMistakes(int count) const { return count / variables(); }
    /// The hinge at weights of zero, with its weight() and its excesses.
    double meanDearestCost() const;
    /// For class weights, the median over the variables of their dearest mistakes; otherwise 1.
    double weight() const { return weight_; }
    /// How many times more the hinge of this one mistake counts, besides that of the labelling.
    double excess(int variable, int state) const;

    /// Prepares loss-augmented inference. Afterwards, `scale` times a point's score plus `largest`
    /// equals `scale` times its old score plus its loss. Only the variables' scores change.
    void augment(const Coordinates& shape, std::span<double> scores, double scale = 1) const;

private:
    double variables() const { return static_cast<double>(reference_.size()); }

    std::span<const int> reference_;
    const Costs* costs_;
    double weight_ = 1;
};

} // namespace tightrope
