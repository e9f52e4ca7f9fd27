#pragma once

#include <tightrope/io/text/source.h>
#include <tightrope/model/factor_graph.h>

namespace tightrope {

/// UAI's MPE output or toulbar2's .sol, whichever the text is.
Assignment parseSolution(Source& source, const FactorGraph& graph);

} // namespace tightrope
