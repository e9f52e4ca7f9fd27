#include <tightrope/experiment/project/project_edits.h>

#include <tightrope/experiment/project/project_data.h>
#include <tightrope/experiment/run/run_options.h>
#include <tightrope/experiment/tuning/tuning.h>
#include <tightrope/io/formats.h>

#include <algorithm>
#include <set>

namespace tightrope {
namespace {

/// Calls visit(&Project::models) and so on.
template <class Visit>
void forEachItemList(Visit visit) {
    visit(&Project::models);
    visit(&Project::datasets);
    visit(&Project::runs);
    visit(&Project::experiments);
}

std::set<ItemId> allIds(const Project& project) {
    std::set<ItemId> ids;
    forEachItemList([&](auto list) {
        for (const auto& item : project.*list) {
            ids.insert(item.id);
        }
    });
    return ids;
}

/// Such as "max-random, lambda 0.1, ".
std::string unusualOptions(const RunSpec& spec) {
    std::string words;
    for (const auto& [option, value] : changedOptions(spec)) {
        if (isTuned(spec, option)) {
            continue;
        }
        if (option == "trainer" || (option == "structure" && value != "none")) {
            words.append(value).append(", ");
        } else if (option != "holdout") {
            words.append(option).append(value == "true" ? "" : ' ' + value).append(", ");
        }
    }
    return words;
}

} // namespace

const std::string* nameOf(const Project& project, ItemId item) {
    const std::string* name = nullptr;
    forEachItemList([&](auto list) {
        for (const auto& each : project.*list) {
            name = each.id == item ? &each.name : name;
        }
    });
    return name;
}

void renameItem(Project& project, ItemId item, const std::string& name) {
    forEachItemList([&](auto list) {
        for (auto& each : project.*list) {
            each.name = each.id == item ? name : each.name;
        }
    });
}

std::vector<ItemId> touchedIds(const Project& before, const Project& after,
                               std::vector<ItemId> items) {
    std::ranges::set_symmetric_difference(allIds(before), allIds(after), std::back_inserter(items));
    std::ranges::sort(items);
    items.erase(std::unique(items.begin(), items.end()), items.end());
    std::erase(items, 0);
    return items;
}

Project onlyItems(Project project, std::span<const ItemId> ids) {
    forEachItemList([&](auto list) {
        std::erase_if(project.*list,
                      [&](const auto& item) { return !std::ranges::binary_search(ids, item.id); });
    });
    return project;
}

std::int64_t bytesOnlyIn(const Project& kept, const Project& current) {
    constexpr std::int64_t overheadOfAFactor = 32;
    std::int64_t bytes = 0;
    for (const ProjectModel& model : kept.models) {
        const ProjectModel* now = current.model(model.id);
        if (now != nullptr && now->graph == model.graph) {
            continue;
        }
        for (const auto& result : model.results) {
            bytes += std::ssize(*result.second);
        }
        for (int factor = 0; factor < model.graph->factorCount(); ++factor) {
            bytes += static_cast<std::int64_t>(model.graph->scores(factor).size_bytes()) +
                     overheadOfAFactor;
        }
    }
    return bytes;
}

Project withItemsOf(Project project, Project earlier, std::span<const ItemId> ids) {
    for (const ItemId id : ids) {
        if (nameOf(earlier, id) == nullptr && nameOf(project, id) != nullptr) {
            project.remove(id);
        }
    }
    earlier = onlyItems(std::move(earlier), ids);
    for (ProjectModel& model : earlier.models) {
        if (const ProjectModel* current = project.model(model.id);
            current != nullptr && current->posesSameProblem(model)) {
            model.results = current->results;
        }
    }
    for (ProjectRun& run : earlier.runs) {
        if (const ProjectRun* current = project.run(run.id)) {
            run.record = current->record;
            run.results = current->results;
        }
    }
    forEachItemList([&](auto list) {
        auto& items = project.*list;
        for (auto& item : earlier.*list) {
            const auto at = std::ranges::lower_bound(items, item.id, {},
                                                     [](const auto& each) { return each.id; });
            if (at != items.end() && at->id == item.id) {
                *at = std::move(item);
            } else {
                items.insert(at, std::move(item));
            }
        }
    });
    return project;
}

std::string nameForRun(const Project& project, ItemId dataset, const RunSpec& spec,
                       std::string wanted) {
    if (wanted.empty()) {
        wanted = unusualOptions(spec) + project.dataset(dataset)->name;
    }
    std::string name = wanted;
    for (int copy = 2; std::ranges::count(project.runs, name, &ProjectRun::name) > 0; ++copy) {
        name = wanted + " (" + std::to_string(copy) + ')';
    }
    return name;
}

std::filesystem::path testFileBeside(const std::filesystem::path& train) {
    constexpr std::string_view word = "train";
    std::string name = withoutCompression(train).filename();
    const std::size_t place = name.rfind(word);
    if (place == std::string::npos) {
        return {};
    }
    name.replace(place, word.size(), "test");
    for (const char* packing : {"", ".gz", ".xz", ".bz2", ".zst"}) {
        if (std::error_code absent;
            is_regular_file(train.parent_path() / (name + packing), absent)) {
            return train.parent_path() / (name + packing);
        }
    }
    return {};
}

bool relinkBoth(ProjectDataset& dataset, const std::filesystem::path& file,
                const RunControl& control) {
    if (!relink(dataset, file, control)) {
        return false;
    }
    for (const DataReference& reference : {dataset.train, dataset.test}) {
        const DataReference beside{file.parent_path() / reference.path.filename(),
                                   reference.digest};
        if (checkData(reference, dataset.schema.encoding, control) != DataState::Present &&
            checkData(beside, dataset.schema.encoding, control) == DataState::Present) {
            relink(dataset, beside.path, control);
        }
    }
    return true;
}

} // namespace tightrope
