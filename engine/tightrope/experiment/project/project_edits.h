#pragma once

#include <tightrope/core/run_control.h>
#include <tightrope/experiment/project/project.h>

/// Operations on a project's items of every kind, from which an editor builds its undo.
/// Lists of ids are in rising order.
namespace tightrope {

/// Null if there is no such item.
const std::string* nameOf(const Project& project, ItemId item);
void renameItem(Project& project, ItemId item, const std::string& name);

/// `items`, and the ids that only one of the projects has.
std::vector<ItemId> touchedIds(const Project& before, const Project& after,
                               std::vector<ItemId> items);

Project onlyItems(Project project, std::span<const ItemId> ids);

/// Roughly, the memory of the models' graphs that `kept` has and `current` does not.
std::int64_t bytesOnlyIn(const Project& kept, const Project& current);

/// Makes the items with these ids what they are in `earlier`, or removes those that it lacks.
/// Runs that are in both keep their present records, since no undo takes back training.
Project withItemsOf(Project project, Project earlier, std::span<const ItemId> ids);

/// A name that no run has, which starts with what tells this one from a run with default options.
std::string nameForRun(const Project& project, ItemId dataset, const RunSpec& spec,
                       std::string wanted = {});

/// "yeast-test.arff" beside "yeast-train.arff.gz"; empty if there is no such file.
std::filesystem::path testFileBeside(const std::filesystem::path& train);

/// As relink(), and the dataset's other file too if it has moved to the same folder.
bool relinkBoth(ProjectDataset& dataset, const std::filesystem::path& file,
                const RunControl& control = {});

} // namespace tightrope
