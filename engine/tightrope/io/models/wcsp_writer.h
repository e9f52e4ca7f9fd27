#pragma once

#include <tightrope/io/formats.h>

namespace tightrope {

Written writeWcsp(const FactorGraph& graph, const RunControl& control);

} // namespace tightrope
