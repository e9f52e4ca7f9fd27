#pragma once

namespace tightrope {

/// The logarithm of the binomial coefficient, ln C(count, chosen).
double logChoose(double count, double chosen);

/// The value that Student's t, with these degrees of freedom, stays under with this probability.
double studentQuantile(int degrees, double probability);
/// The chance that it exceeds this value.
double studentTail(int degrees, double value);

} // namespace tightrope
