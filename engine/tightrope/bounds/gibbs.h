#pragma once

#include <tightrope/bounds/bounds.h>
#include <tightrope/bounds/noise.h>

namespace tightrope {

/// The chance that some part's noise passes alpha. With normal noise this choice gives the alpha of
/// McAllester's bound, so that all the bounds on max-all are about one Gibbs decoder.
double gibbsEta(double examples, double squaredNorm);
/// alpha: the Gibbs decoder draws its weights as alpha w + noise. Nothing unless 0 < q < 2nl.
std::optional<double> gibbsScale(Noise noise, double examples, double parts, double squaredNorm);
/// |T| as the theorem of Honorio and Jaakkola asks; with q = 0, as beta alone asks.
double proposalsNeeded(double examples, double beta, double squaredNorm = 0);
/// The logarithm of the count of orderings, ln C(l, s) + 2 s ln(nr).
double logOrderings(const BoundInputs& inputs);

} // namespace tightrope
