#include <tightrope/experiment/project/output_guard.h>

#include <tightrope/core/error.h>
#include <tightrope/core/words.h>
#include <tightrope/io/tables/label_columns.h>
#include <tightrope/io/text/project_mark.h>

#include <fmt/format.h>

namespace tightrope {
namespace {

/// Unlike canonical(), it also follows a link to a file that is yet to be written.
std::filesystem::path behindLinks(const std::filesystem::path& file) {
    constexpr int longestChain = 40; // Linux follows no more.
    std::error_code absent;
    std::filesystem::path path = absolute(file, absent);
    for (int links = 0; links < longestChain && is_symlink(path, absent); ++links) {
        path = path.parent_path() / read_symlink(path, absent);
    }
    return path;
}

bool isSameFile(const std::filesystem::path& first, const std::filesystem::path& second) {
    const std::filesystem::path a = behindLinks(first);
    const std::filesystem::path b = behindLinks(second);
    std::error_code absent;
    return equivalent(first, second, absent) ||
           (a.filename() == b.filename() && equivalent(a.parent_path(), b.parent_path(), absent));
}

bool isReplaceable(const std::filesystem::path& file) {
    std::error_code absent;
    return !file.empty() && !is_other(status(file, absent));
}

Error replacesInput(const std::filesystem::path& output, const std::filesystem::path& input) {
    return {output.string(), 0,
            fmt::format("this is {}, and the output would replace it; choose another name",
                        output == input ? "an input" : "the input " + input.string())};
}

} // namespace

OutputGuard& OutputGuard::reads(const std::filesystem::path& file) {
    // A missing input is for its reader to report.
    if (std::error_code absent; !is_regular_file(file, absent)) {
        return *this;
    }
    for (const std::filesystem::path& output : outputs_) {
        if (isSameFile(output, file)) {
            throw replacesInput(output, file);
        }
    }
    inputs_.push_back(file);
    return *this;
}

OutputGuard& OutputGuard::readsData(const std::filesystem::path& file, const DataOptions& options) {
    if (asciiLowerCase(options.labels).find(".xml") != std::string::npos) {
        reads(options.labels);
    }
    return reads(file).reads(mulanFileBeside(file));
}

OutputGuard& OutputGuard::readsDataOf(const Project& project) {
    for (const ProjectDataset& dataset : project.datasets) {
        readsData(dataset.train.path).readsData(dataset.test.path);
    }
    return *this;
}

OutputGuard& OutputGuard::writes(const std::filesystem::path& file) {
    if (isReplaceable(file)) {
        refuseToReplaceProject(file);
        if (file.native().ends_with(".tightrope-journal")) {
            throw Error(file.string(), 0,
                        "this is the name of a project's journal, which SQLite deletes; choose "
                        "another name");
        }
        addOutput(file);
    }
    return *this;
}

OutputGuard& OutputGuard::saves(const std::filesystem::path& project) {
    if (isReplaceable(project)) {
        addOutput(project);
        outputs_.push_back(behindLinks(project) += "-journal");
    }
    return *this;
}

void OutputGuard::addOutput(const std::filesystem::path& file) {
    std::error_code unknown;
    if (is_directory(file, unknown)) {
        throw Error(file.string(), 0, "cannot write the file: it is a folder");
    }
    if (!exists(absolute(file, unknown).parent_path(), unknown) && !unknown) {
        throw Error(file.string(), 0, "cannot write the file: its folder does not exist");
    }
    for (const std::filesystem::path& input : inputs_) {
        if (isSameFile(file, input)) {
            throw replacesInput(file, input);
        }
    }
    for (const std::filesystem::path& output : outputs_) {
        // What goes to standard output is appended, even where that is a file.
        if (isSameFile(file, output) && (file != "/dev/stdout" || output != file)) {
            throw Error(file.string(), 0,
                        "two outputs would go to this one file; give each a name of its own");
        }
    }
    outputs_.push_back(file);
}

} // namespace tightrope
