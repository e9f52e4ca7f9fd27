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

/// Writers call it as they advance. It throws an Error without a place.
inline void stopWritingIfAsked(const RunControl& control) {
    if (control.shouldStop()) {
        throw Error("stopped, so nothing was written", Error::Kind::Failure);
    }
}

/// How much is read, unpacked or decoded between two looks at the RunControl.
inline constexpr std::size_t bytesPerStep = std::size_t{1} << 20;

/// A file's bytes as they are stored, up to `most` of them.
std::string readBytes(const std::filesystem::path& path, const RunControl& control = {},
                      std::size_t most = std::string::npos);

} // namespace tightrope
