#pragma once

#include <tightrope/core/error.h>
#include <tightrope/io/answers/json.h>
#include <tightrope/proof/checker.h>

namespace tightrope {

Json verdictJson(const ProofVerdict& verdict);
/// What `tightrope check --json` prints.
Json validProofJson(const ProofVerdict& verdict);
Json refusedProofJson(const Error& refusal);

/// What a proof shows, as the end of a sentence that begins "It shows that".
std::string verdictInWords(const ProofVerdict& verdict);

} // namespace tightrope
