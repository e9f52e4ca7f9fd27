#pragma once

#include <tightrope/bounds/bounds.h>

namespace tightrope {

/// ln(numerator / delta), with delta shared among the runs compared.
double logConfidence(const BoundInputs& in, double numerator);

/// The largest q in [p, 1] with KL(p || q) <= c, and 1 for p >= 1.
double klInverse(double p, double c);

} // namespace tightrope
