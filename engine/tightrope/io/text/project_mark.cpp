#include <tightrope/io/text/project_mark.h>

#include <tightrope/core/error.h>

#include <array>
#include <fstream>

namespace tightrope {
namespace {

bool hasProjectHeader(const std::filesystem::path& path) {
    constexpr std::size_t applicationIdOffset = 68;
    std::array<char, applicationIdOffset + 4> bytes{};
    std::ifstream(path, std::ios::binary).read(bytes.data(), bytes.size());
    const std::string_view header(bytes.data(), bytes.size());
    return header.starts_with("SQLite format 3") && header.ends_with("TGRP");
}

} // namespace

void refuseToReplaceProject(const std::filesystem::path& path) {
    // The name is asked first: it also tells a damaged project, and closing the file would drop
    // the locks of a save that another thread has under way.
    std::error_code absent;
    if (file_size(path, absent) > 0 && !absent &&
        (path.extension() == ".tightrope" || hasProjectHeader(path))) {
        throw Error(path.string(), 0,
                    "this is a project, and the output would replace it; choose another name");
    }
}

} // namespace tightrope
