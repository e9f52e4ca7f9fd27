#pragma once

#include <tightrope/model/marginals.h>

namespace tightrope {

/// The loss that training minimises and the bounds are about: the share of variables that differ
/// from a reference labelling (normalised Hamming). It extends linearly to the local polytope.
class Loss {
public:
    /// Every loss lies between 0 and this.
    static constexpr double largest = 1;

    /// The reference must outlive it.
    explicit Loss(std::span<const int> reference) : reference_(reference) {}

    double of(std::span<const int> labelling) const { return distance(labelling, reference_); }
    double of(const Coordinates& shape, std::span<const double> marginals) const {
        return distance(shape, marginals, reference_);
    }
    /// Of a labelling with this many wrong variables.
    double ofMistakes(int count) const { return count / variables(); }

    /// Prepares loss-augmented inference. Afterwards, `scale` times a point's score plus `largest`
    /// equals `scale` times its old score plus its loss. Only the variables' scores change.
    void augment(const Coordinates& shape, std::span<double> scores, double scale = 1) const {
        for (int variable = 0; variable < shape.variableCount(); ++variable) {
            scores[shape.variableOffset(variable) + reference_[variable]] -=
                1 / (scale * variables());
        }
    }

private:
    double variables() const { return static_cast<double>(reference_.size()); }

    std::span<const int> reference_;
};

} // namespace tightrope
