#pragma once

#include <filesystem>

namespace tightrope {

/// An advisory lock on a file itself: it needs no second file, and ends with the process however
/// that ends.
class FileHold {
public:
    FileHold() = default;
    FileHold(const FileHold&) = delete;
    FileHold& operator=(const FileHold&) = delete;
    ~FileHold() { release(); }

    /// False only if someone else holds it. Follows a file that has been replaced.
    bool acquire(const std::filesystem::path& path);
    /// The same for a file that is open for writing. It takes the descriptor over either way.
    bool adopt(int descriptor);
    void release();

    bool active() const { return descriptor_ >= 0; }
    /// Whether `path` still names the file that is held.
    bool isOf(const std::filesystem::path& path) const;
    int descriptor() const { return descriptor_; }

private:
    int descriptor_ = -1;
};

} // namespace tightrope
