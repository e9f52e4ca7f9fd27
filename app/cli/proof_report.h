#pragma once

#include "app/cli/output.h"

#include <tightrope/proof/checker.h>

namespace tightrope::cli {

Json verdictJson(const ProofVerdict& verdict);
/// What a proof shows, as the end of a sentence that begins "It shows that".
std::string verdictInWords(const ProofVerdict& verdict);

} // namespace tightrope::cli
