#pragma once

#include <tightrope/core/error.h>
#include <tightrope/core/run_control.h>

#include <filesystem>
#include <string>

namespace tightrope {

/// Thrown by a reader whose RunControl says to stop: half a file is no answer.
class ReadingStopped : public Error {
public:
    explicit ReadingStopped(std::string file)
        : Error(std::move(file), 0, "stopped before the file was read", Kind::Failure) {}
};

/// A file's bytes as they are stored, up to `most` of them.
std::string readBytes(const std::filesystem::path& path, const RunControl& control = {},
                      std::size_t most = std::string::npos);

/// Undoes gzip, which is told by content; other bytes come back as they are.
std::string decompressed(const std::string& file, std::string bytes, const RunControl& control);

/// The same for the start of a file, giving at most `most` bytes. Damage ends it quietly.
std::string decompressedStart(std::string bytes, std::size_t most);

} // namespace tightrope
