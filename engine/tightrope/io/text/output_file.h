#pragma once

#include <tightrope/core/run_control.h>
#include <tightrope/io/text/file_hold.h>

#include <filesystem>
#include <string_view>

namespace tightrope {

/// Replaces a file all at once or not at all: after a failure or a crash, any earlier file is
/// whole. A name that ends in ".gz", ".xz", ".bz2" or ".zst" is compressed. Throws Error, saying
/// what happened; a stop is such a failure.
void writeFile(const std::filesystem::path& path, std::string_view content,
               const RunControl& control = {});

/// A new, empty file beside `target`, which is removed unless it takes the target's place.
/// It is held while it is written, so one that a killed process left can be told and cleared.
class PendingFile {
public:
    explicit PendingFile(const std::filesystem::path& target);
    PendingFile(const PendingFile&) = delete;
    PendingFile& operator=(const PendingFile&) = delete;
    ~PendingFile();

    /// Making a PendingFile does this too.
    static void clearAbandoned(const std::filesystem::path& target);

    const std::filesystem::path& path() const { return path_; }
    void write(std::string_view bytes);
    void replaceTarget();

private:
    std::filesystem::path target_;
    std::filesystem::path path_;
    FileHold file_;
};

} // namespace tightrope
