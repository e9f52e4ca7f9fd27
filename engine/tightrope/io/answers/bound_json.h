#pragma once

#include <tightrope/bounds/bounds.h>
#include <tightrope/io/answers/json.h>

namespace tightrope {

/// `examples_needed` is what would bring the bound under `target`.
Json boundJson(const BoundReport& report, std::optional<double> target = {});

} // namespace tightrope
