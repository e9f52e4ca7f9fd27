#pragma once

#include <tightrope/experiment/project/project.h>
#include <tightrope/io/new_data/new_data.h>

/// From a project's references to the data itself.
namespace tightrope {

struct ImportedData {
    ProjectDataset entry; ///< Ready to add to a project.
    RunData data;
    std::vector<std::string> warnings;
};

/// `train` is a dataset, a model to sample from, or "synthetic:NAME", and `test` a path or empty.
/// Generated data takes its size and seed from `spec`. Throws Error, saying how to name them, if
/// the training data has no labels.
ImportedData importData(const std::string& train, const std::string& test = {},
                        const DataOptions& options = {}, const RunSpec& spec = {},
                        const RunControl& control = {});

/// Whether two entries give the same examples, wherever their files are.
bool sameData(const ProjectDataset& a, const ProjectDataset& b);

/// The id of the project's dataset with the same contents, whose paths become `entry`'s; or
/// failing that, of `entry` newly added.
ItemId addOrRelink(Project& project, ProjectDataset entry);

/// The datasets on which a repeated command looks for its earlier runs: first the one with the same
/// contents, then any that older readers made from the same files and choices. Their paths become
/// `entry`'s.
std::vector<ItemId> relinkReadings(Project& project, const ProjectDataset& entry);

/// Reads or generates the data for a run of `spec`. Throws Error if a file is missing or changed.
RunData loadRunData(const ProjectDataset& dataset, const RunSpec& spec,
                    const RunControl& control = {});

/// Throws the same errors, without loading.

void requireData(const Project& project, const std::vector<ItemId>& runs,
                 const RunControl& control = {});

/// One file, or null if it is missing or changed.
std::shared_ptr<const Dataset> loadIfPresent(const DataReference& reference,
                                             const DataSchema& schema, const RunControl& control);

struct NewData {
    std::string source; ///< A file, or the "synthetic:NAME" that the run was trained on.
    /// Of fresh synthetic examples, which no seed makes the same as those of training.
    std::optional<int> examples;
    std::uint64_t seed = 0;
    DataOptions options; ///< As for readDatasetLike().
    LabelReading labels = LabelReading::ReadIfSound;
    /// Whether the file is plain text, a sentence on each line, even if it could pass for columns.
    bool isPlainText = false;
    std::string typed; ///< Such text, in place of a source.
};

/// Data for a trained run to label, read as its training data was.
LoadedData loadNewData(const Project& project, const ProjectRun& run, const NewData& wanted,
                       const RunControl& control = {});

enum class DataState { Present, Missing, Changed };

/// Reads the file to compare its digest. An empty reference is Present. `encoding` is that of the
/// dataset's schema.
DataState checkData(const DataReference& reference, const std::string& encoding,
                    const RunControl& control = {});

/// Points whichever of the dataset's references has this file's digest at it. False if none has.
bool relink(ProjectDataset& dataset, const std::filesystem::path& file,
            const RunControl& control = {});

/// The same for every dataset. Throws Error if none has.
void relink(Project& project, const std::filesystem::path& file, const RunControl& control = {});

} // namespace tightrope
