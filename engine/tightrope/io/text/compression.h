#pragma once

#include <tightrope/io/text/bytes.h>

#include <vector>

/// gzip, xz, bzip2 and zstd. Input is told by its content, and output by its name.
namespace tightrope {

/// In lower case, with the dot.
std::vector<std::string_view> compressionExtensions();
/// Whether the name ends in one of those, in any case.
bool hasCompressedName(const std::filesystem::path& path);

/// Bytes that are not compressed come back as they are. Refuses data that is damaged, is followed
/// by something else, or unpacks to more than the limit.
std::string decompressed(const std::string& file, std::string bytes, const RunControl& control);

/// The same for the start of a file, giving at most `most` bytes. Damage ends it quietly.
std::string decompressedStart(std::string_view bytes, std::size_t most);

/// Packs `content` as its compressed name asks.
std::string compressed(const std::filesystem::path& name, std::string_view content,
                       const RunControl& control);

} // namespace tightrope
