#pragma once

#include <tightrope/io/formats.h>

namespace tightrope {

/// Throws Error unless the graph is a Bayesian network.
Written writeBif(const FactorGraph& graph, const RunControl& control);

} // namespace tightrope
