#pragma once

#include <tightrope/structured/encoding.h>

namespace tightrope {

/// Of the examples themselves, so a file's name and format do not change it.
std::string digestOf(const RunData& data);
/// A hash of each example's input as the model reads it, whatever the order of its columns.
std::vector<std::uint64_t> inputHashes(const Dataset& data, const Encoding& encoding);
/// For each example, whether its input has one of these hashes.
std::vector<bool> seenAmong(const Dataset& data, const Encoding& encoding,
                            std::vector<std::uint64_t> hashes);

} // namespace tightrope
