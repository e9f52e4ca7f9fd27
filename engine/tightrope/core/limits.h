#pragma once

#include <cstdint>

/// Sizes that are refused before anything is allocated for them.
namespace tightrope::limits {

inline constexpr std::int64_t variables = 10'000'000;
inline constexpr std::int64_t tableEntries = 500'000'000;
/// For one wide factor, before its equal nodes are merged.
inline constexpr std::int64_t diagramArcs = 10'000'000;
inline constexpr std::int64_t decompressedBytes = std::int64_t{8} << 30;
inline constexpr int nesting = 64;

} // namespace tightrope::limits
