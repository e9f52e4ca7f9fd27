#include <tightrope/experiment/sweep/shard.h>

#include <tightrope/core/error.h>
#include <tightrope/core/words.h>

namespace tightrope {

Shard parseShard(std::string_view text) {
    std::string_view rest = text;
    const std::int64_t index = parseInteger(takeUntil(rest, '/')).value_or(-1);
    const std::int64_t count = parseInteger(rest).value_or(0);
    if (count < 1 || index < 0 || index > count) {
        throw Error("a shard is I/N with I at most N, such as 2/8; not " + inQuotes(text));
    }
    return {index == 0 ? count : index, count};
}

} // namespace tightrope
