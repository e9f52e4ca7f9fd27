#pragma once

#include "app/cli/command.h"

#include <tightrope/io/model_files.h>

namespace tightrope {
class OutputGuard;
}

namespace tightrope::cli {

/// The arguments that choose a model, and one of its scenarios, within a project.
class ModelChoice {
public:
    struct Chosen {
        LoadedModel model;
        std::vector<Cluster> clusters;
    };

    void declare(Arguments& arguments);
    bool isGiven() const { return !model_.empty() || !scenario_.empty(); }
    /// If the file is a project, names its data to the guard.
    static OutputGuard& protect(const std::string& file, OutputGuard& guard);
    /// Nothing if the file is not a project, in which case the arguments are refused.
    std::optional<Chosen> read(const std::string& file) const;

private:
    std::string model_;
    std::string scenario_;
};

/// The arguments that name a model and its evidence.
class ModelInput {
public:
    void declare(Arguments& arguments);
    /// Names its files to the guard, and returns the guard.
    OutputGuard& protect(OutputGuard& guard) const;
    /// `clusters` gets the tightening of a model that is in a project.
    FactorGraph read(Context& context, std::vector<Cluster>* clusters = nullptr) const;
    const std::string& encoding() const { return encoding_; }

private:
    std::string model_;
    ModelChoice choice_;
    std::string encoding_;
    std::optional<std::string> evidence_;
    std::vector<std::string> clamps_;
    std::vector<std::string> forbids_;
};

} // namespace tightrope::cli
