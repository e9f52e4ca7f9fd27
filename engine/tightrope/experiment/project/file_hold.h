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
    void release();
    bool active() const { return descriptor_ >= 0; }

private:
    int descriptor_ = -1;
};

} // namespace tightrope
