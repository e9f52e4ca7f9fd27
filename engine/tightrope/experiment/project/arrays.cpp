#include <tightrope/experiment/project/arrays.h>

#include <tightrope/core/error.h>
#include <tightrope/core/limits.h>

#include <algorithm>
#include <bit>

namespace tightrope {
namespace {

static_assert(std::endian::native == std::endian::little && sizeof(int) == 4);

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
    bytes.append((count + 7) / 8, '\0');
    for (std::size_t index = 0; index < count; ++index) {
        // Minus zero is listed, so that it comes back as it was.
        if (std::bit_cast<std::uint64_t>(values[index]) != 0) {
            char& marks = bytes[sizeof count + index / 8];
            marks = static_cast<char>(marks | 1 << index % 8);
            appendRaw(bytes, &values[index], 1);
        }
    }
    return bytes;
}

std::vector<double> decodeNumbers(std::string_view bytes) {
    std::uint64_t count = 0;
    takeRaw(bytes, &count, 1);
    if (count > limits::tableEntries || count > 8 * bytes.size()) {
        throw Error("an array is longer than its bytes allow");
    }
    const std::string_view marks = bytes.substr(0, (count + 7) / 8);
    bytes.remove_prefix(marks.size());
    std::vector<double> values(count);
    for (std::size_t index = 0; index < count; ++index) {
        if ((marks[index / 8] >> index % 8 & 1) != 0) {
            takeRaw(bytes, &values[index], 1);
        }
    }
    return values;
}

} // namespace tightrope
