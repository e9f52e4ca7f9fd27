#pragma once

#include <functional>
#include <span>
#include <string_view>

/// zlib, liblzma, libbz2 and Zstandard behind one call.
namespace tightrope {

enum class CoderState { Going, Ended, Failed };

/// Packs or unpacks one stream, a step at a time. It drops what it has read from `input`, and what
/// it has filled from `room`; each must be under 4 GiB. `last` says that no more input will come.
using Coder = std::function<CoderState(std::string_view& input, std::span<char>& room, bool last)>;

enum class Coding { Pack, Unpack };

Coder gzipCoder(Coding coding);
Coder xzCoder(Coding coding);
Coder bzip2Coder(Coding coding);
Coder zstdCoder(Coding coding);

} // namespace tightrope
