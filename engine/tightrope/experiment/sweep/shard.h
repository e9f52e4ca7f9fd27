#pragma once

#include <cstdint>
#include <string_view>

namespace tightrope {

/// One of several equal shares of a list of jobs.
struct Shard {
    std::int64_t index = 1; ///< From 1 to `count`.
    std::int64_t count = 1;

    /// Whether the job at this place in the list, from 0, is one of this shard's.
    bool holds(std::int64_t place) const { return holderOf(place) == index; }
    /// Each round of dealing starts one shard later, or one shard could get every slow setting.
    std::int64_t holderOf(std::int64_t place) const { return (place + place / count) % count + 1; }
};

/// Reads "I/N", or throws Error. Shard 0 is shard N, so job arrays may count from 0 or from 1.
Shard parseShard(std::string_view text);

} // namespace tightrope
