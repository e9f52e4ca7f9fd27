#pragma once

#include "app/cli/command.h"

#include <tightrope/model/factor_graph.h>

namespace tightrope {
class OutputGuard;
}

namespace tightrope::cli {

/// The arguments that name a model and its evidence.
class ModelInput {
public:
    void declare(Arguments& arguments);
    /// Names its files to the guard, and returns the guard.
    OutputGuard& protect(OutputGuard& guard) const;
    FactorGraph read(Context& context) const;
    const std::string& encoding() const { return encoding_; }

private:
    std::string model_;
    std::string encoding_;
    std::optional<std::string> evidence_;
    std::vector<std::string> clamps_;
    std::vector<std::string> forbids_;
};

} // namespace tightrope::cli
