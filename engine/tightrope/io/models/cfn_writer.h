#pragma once

#include <tightrope/io/formats.h>

namespace tightrope {

/// Valid JSON, within the fixed-point numbers and the names that toulbar2 takes.
Written writeCfn(const FactorGraph& graph, const RunControl& control);

} // namespace tightrope
