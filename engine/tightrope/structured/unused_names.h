#pragma once

#include <tightrope/structured/encoding.h>

namespace tightrope {

/// The encoding without what it knows of the training text and these weights have no use for: the
/// words and attributes that have no weight, whose names become empty, and how often each word
/// occurred. Predictions stay the same.
Encoding withoutUnusedNames(Encoding encoding, std::span<const double> weights);

} // namespace tightrope
