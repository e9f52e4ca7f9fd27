#include <tightrope/experiment/survey/model_list.h>

#include <tightrope/core/words.h>
#include <tightrope/experiment/project/project_store.h>
#include <tightrope/io/formats.h>
#include <tightrope/io/text/bytes.h>

#include <fmt/format.h>

#include <algorithm>

namespace tightrope {
namespace {

namespace fs = std::filesystem;

bool isNamedAsModel(const fs::path& path) {
    const Format* format = formatByExtension(path);
    return format != nullptr && format->readModel != nullptr;
}

/// A file with a model's name counts even if it is broken, or a link to nothing.
FileKind kindOfEntry(const fs::directory_entry& entry) {
    if (std::error_code unknown; entry.is_other(unknown) || entry.is_directory(unknown)) {
        return FileKind::Unknown;
    }
    if (formatByExtension(entry.path()) != nullptr) {
        return isNamedAsModel(entry.path()) ? FileKind::Model : FileKind::Unknown;
    }
    try {
        return kindOfFile(entry.path());
    } catch (const Error&) {
        return FileKind::Unknown;
    }
}

struct FolderContents {
    std::vector<std::string> models;
    std::vector<std::string> others;
};

FolderContents contentsOf(const std::string& folder, const RunControl& control) {
    FolderContents contents;
    try {
        for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
            if (control.shouldStop()) {
                throw ReadingStopped(folder);
            }
            if (entry->path().filename().native().starts_with('.')) {
                entry.disable_recursion_pending();
            } else if (entry->is_symlink() || !entry->is_directory()) {
                const FileKind kind = kindOfEntry(*entry);
                if (kind != FileKind::Evidence) {
                    (kind == FileKind::Model ? contents.models : contents.others)
                        .push_back(entry->path());
                }
            }
        }
    } catch (const fs::filesystem_error& error) {
        throw Error(folder, 0,
                    "cannot list the folder, or one inside it: " + error.code().message());
    }
    std::ranges::sort(contents.models);
    return contents;
}

void addModelsOfProject(const std::string& path, ModelList& list) {
    const Project project =
        readProject(path, [](const Project&) { return std::vector<ItemId>(); }, OutlineBlobs::Skip);
    if (project.models.empty()) {
        throw Error(path, 0, "this project holds no model");
    }
    for (const ProjectModel& model : project.models) {
        list.models.push_back({path + ": " + model.name, model.graph});
    }
}

} // namespace

ModelList findModels(const std::vector<std::string>& filesOrFolders, const RunControl& control) {
    ModelList list;
    for (const std::string& path : filesOrFolders) {
        if (std::error_code unknown; !fs::is_directory(path, unknown)) {
            if (!fs::exists(path, unknown) && !isNamedAsModel(path)) {
                throw Error(path, 0, "there is no such file or folder");
            }
            if (path.ends_with(projectExtension)) {
                addModelsOfProject(path, list);
            } else {
                list.models.push_back({path});
            }
            continue;
        }
        FolderContents contents = contentsOf(path, control);
        if (contents.models.empty()) {
            throw Error(path, 0,
                        "the folder holds no model; a model's name ends in one of " +
                            extensionsToRead(FileKind::Model));
        }
        for (std::string& file : contents.models) {
            list.models.push_back({std::move(file)});
        }
        if (const auto count = std::ssize(contents.others); count > 0) {
            list.warnings.push_back(
                fmt::format("passed over {} that {}{}", counted(count, "file"),
                            count == 1 ? "is not a model: " : "are not models, such as ",
                            std::ranges::min(contents.others)));
        }
    }
    return list;
}

} // namespace tightrope
