#include <tightrope/experiment/project/arrays.h>

#include <tightrope/core/error.h>
#include <tightrope/core/limits.h>

#include <algorithm>
#include <bit>

namespace tightrope {
namespace {

static_assert(std::endian::native == std::endian::little && sizeof(int) == 4);

constexpr std::size_t sparseEntryBytes = sizeof(std::uint32_t) + sizeof(double);

constexpr std::size_t longestGap = 1024;

template <class Value>
void appendRaw(std::string& bytes, const Value* values, std::size_t count) {
    bytes.append(reinterpret_cast<const char*>(values), count * sizeof(Value));
}

template <class Value>
void takeRaw(std::string_view& bytes, Value* values, std::size_t count) {
    if (bytes.size() < count * sizeof(Value)) {
        throw Error("an array is cut short");
    }
    bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(values), count * sizeof(Value)));
}

/// Minus zero counts, so that it comes back as it was.
bool isListed(std::span<const double> values, std::size_t index) {
    return std::bit_cast<std::uint64_t>(values[index]) != 0 || (index + 1) % longestGap == 0;
}

} // namespace

std::string encodeIntegers(std::span<const int> values) {
    std::string bytes;
    appendRaw(bytes, values.data(), values.size());
    return bytes;
}

std::vector<int> decodeIntegers(std::string_view bytes) {
    std::vector<int> values((bytes.size() + sizeof(int) - 1) / sizeof(int));
    takeRaw(bytes, values.data(), values.size());
    return values;
}

std::string encodeNumbers(std::span<const double> values) {
    std::string bytes;
    const std::uint64_t count = values.size();
    appendRaw(bytes, &count, 1);
    std::size_t listed = 0;
    for (std::size_t index = 0; index < count; ++index) {
        listed += isListed(values, index) ? 1 : 0;
    }
    if (listed * sparseEntryBytes >= values.size_bytes()) {
        appendRaw(bytes, values.data(), values.size());
        return bytes;
    }
    for (std::uint32_t index = 0; index < count; ++index) {
        if (isListed(values, index)) {
            appendRaw(bytes, &index, 1);
            appendRaw(bytes, &values[index], 1);
        }
    }
    return bytes;
}

std::vector<double> decodeNumbers(std::string_view bytes) {
    std::uint64_t count = 0;
    takeRaw(bytes, &count, 1);
    if (count > limits::tableEntries || count / longestGap > bytes.size() / sparseEntryBytes) {
        throw Error("an array is longer than its bytes allow");
    }
    std::vector<double> values(count);
    if (bytes.size() == count * sizeof(double)) {
        takeRaw(bytes, values.data(), count);
    }
    while (!bytes.empty()) {
        std::uint32_t index = 0;
        takeRaw(bytes, &index, 1);
        if (index >= count) {
            throw Error("an array has an entry past its end");
        }
        takeRaw(bytes, &values[index], 1);
    }
    return values;
}

} // namespace tightrope
