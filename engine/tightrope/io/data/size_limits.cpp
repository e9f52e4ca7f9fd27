// A file at any of these limits is read in under 4 GB.
#include <tightrope/io/data/size_limits.h>

#include <tightrope/core/words.h>

#include <fmt/format.h>

#include <algorithm>

namespace tightrope {
namespace {

constexpr std::int64_t mostExamples = 2'000'000;
constexpr std::int64_t mostSequenceLines = 10'000'000;
constexpr std::int64_t longestSequenceLine = 4 << 20;
/// A graph's whole JSON is held while it is read, at up to 100 bytes a value.
constexpr std::int64_t mostGraphValues = 20'000'000;

void checkSizeLimit(const Source& source, std::string_view place, std::int64_t count,
                    std::int64_t limit, std::string_view what) {
    if (count > limit) {
        source.fail(place, fmt::format("this passes the limit of {} {}", limit, what));
    }
}

} // namespace

std::size_t checkSequenceCount(Source& source) {
    std::int64_t blocks = 0;
    std::int64_t filled = 0;
    bool afterFilled = false;
    Lines lines(source);
    for (std::string_view line; lines.next(line);) {
        const bool isFilled = !trimmed(line).empty();
        blocks += isFilled && !afterFilled ? 1 : 0;
        filled += isFilled ? 1 : 0;
        afterFilled = isFilled;
        checkSizeLimit(source, line, blocks, mostExamples, "sequences in a file");
        checkSizeLimit(source, line, filled, mostSequenceLines, "lines in a file of sequences");
        checkSizeLimit(source, line, std::ssize(line), longestSequenceLine,
                       "bytes in a line; each item needs a line of its own");
    }
    return blocks;
}

std::size_t checkGraphCount(Source& source) {
    std::int64_t graphs = 0;
    Lines lines(source);
    for (std::string_view line; lines.next(line);) {
        graphs += trimmed(line).empty() ? 0 : 1;
        checkSizeLimit(source, line, graphs, mostExamples, "graphs in a file");
        checkSizeLimit(source, line, std::ranges::count(line, ','), mostGraphValues,
                       "values in one graph");
    }
    return graphs;
}

} // namespace tightrope
