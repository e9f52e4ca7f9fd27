#pragma once

#include "app/cli/command.h"

#include <tightrope/experiment/project/project_data.h>
#include <tightrope/experiment/project/project_store.h>

namespace tightrope::cli {

/// The arguments that `predict` and `certify` share: a project's run, and new data for it.
class RunOnData {
public:
    struct Inputs {
        std::shared_ptr<const RunRecord> record;
        LoadedData loaded;
        Project project;
        ItemId run = 0;
    };

    void declare(Arguments& arguments);
    /// Refuses an `output` that would replace any of them, or the project's own data.
    Inputs load(Context& context, OutlineBlobs ofOtherRuns, const std::string& output = {},
                LabelReading labels = LabelReading::ReadIfSound) const;

private:
    std::string project_;
    std::optional<std::string> data_;
    std::vector<std::string> sentences_;
    bool isPlainText_ = false;
    std::optional<std::string> run_;
    std::optional<int> examples_;
    DataOptions options_;
};

} // namespace tightrope::cli
