#pragma once

#include <tightrope/experiment/project/project.h>

namespace tightrope {

/// Keeps a job's outputs from replacing its inputs, each other, or a project. Name the job's files
/// before its work starts, in any order: the call that brings a clash throws Error.
/// Files are compared by identity, so links and other spellings make no difference.
/// Empty paths, pipes and devices are passed over.
class OutputGuard {
public:
    OutputGuard& reads(const std::filesystem::path& file);
    /// The file, and any list of labels that goes with it.
    OutputGuard& readsData(const std::filesystem::path& file, const DataOptions& options = {});
    /// Every file that the project refers to, since its runs cannot do without them.
    OutputGuard& readsDataOf(const Project& project);

    /// For any output but a project. It also refuses a name whose folder does not exist.
    OutputGuard& writes(const std::filesystem::path& file);
    /// For a project that the job makes or updates.
    OutputGuard& saves(const std::filesystem::path& project);

private:
    void addOutput(const std::filesystem::path& file);

    std::vector<std::filesystem::path> inputs_;
    std::vector<std::filesystem::path> outputs_;
};

} // namespace tightrope
