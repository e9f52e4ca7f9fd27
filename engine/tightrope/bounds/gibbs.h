#pragma once

#include <tightrope/bounds/bounds.h>

namespace tightrope {

/// alpha: the Gibbs decoder draws its weights from N(alpha w, I). Nothing unless 0 < q < 2nl.
std::optional<double> gibbsScale(double examples, double parts, double squaredNorm);
/// |T| as the theorem of Honorio and Jaakkola asks; with q = 0, as beta alone asks.
double proposalsNeeded(double examples, double beta, double squaredNorm = 0);
/// The logarithm of the count of orderings, ln C(l, s) + 2 s ln(nr).
double logOrderings(const BoundInputs& inputs);

} // namespace tightrope
