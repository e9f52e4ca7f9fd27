#pragma once

#include <tightrope/inference/proving/prover.h>

namespace tightrope {

/// Throws Error unless a proof can go there: it is streamed as plain text to a regular file.
void checkProofFileName(const std::filesystem::path& path);

/// writeProof(), replacing the file all at once or not at all.
WrittenProof writeProofFile(const std::filesystem::path& path, const FactorGraph& graph,
                            const Problem& problem, const Analysis& analysis, const WarmStart& warm,
                            const RunControl& control = {});

/// The same for a proof that is already written. A stop is a failure.
void copyProofFile(const std::filesystem::path& from, const std::filesystem::path& to,
                   const RunControl& control = {});

} // namespace tightrope
