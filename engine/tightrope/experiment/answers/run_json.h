#pragma once

#include <tightrope/experiment/guarantees/certify.h>
#include <tightrope/experiment/tuning/tuning.h>
#include <tightrope/io/answers/json.h>

/// What the command line and Python both say about a run.
namespace tightrope {

Json certificateJson(const Certificate& found, const RunRecord& record);
Json tuningJson(const Tuning& tuning);

} // namespace tightrope
