#pragma once

#include <tightrope/core/error.h>

#include <bit>
#include <cstring>
#include <string>
#include <vector>

namespace tightrope {

static_assert(std::endian::native == std::endian::little, "stored numbers are little-endian");

/// Packs numbers, strings and vectors of them. ByteReader has the same call operator, so one
/// function template can describe a layout in both directions.
class ByteWriter {
public:
    template <class... Values>
    void operator()(const Values&... values) {
        (put(values), ...);
    }
    std::string take() { return std::move(bytes_); }

private:
    template <class Value>
    void put(const Value& value) {
        if constexpr (std::is_arithmetic_v<Value>) {
            bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
        } else {
            put(static_cast<std::uint64_t>(value.size()));
            if constexpr (std::is_arithmetic_v<typename Value::value_type>) {
                if (!value.empty()) {
                    bytes_.append(reinterpret_cast<const char*>(value.data()),
                                  value.size() * sizeof value[0]);
                }
            } else {
                for (const auto& item : value) {
                    put(item);
                }
            }
        }
    }

    std::string bytes_;
};

/// The bytes come from a project file, so nothing in them is trusted.
class ByteReader {
public:
    explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

    template <class... Values>
    void operator()(Values&... values) {
        (get(values), ...);
    }
    static void require(bool sound) {
        if (!sound) {
            throw Error("the stored run is damaged, or does not belong to this data");
        }
    }

private:
    void copyTo(void* target, std::size_t size) {
        require(size <= rest_.size());
        if (size > 0) {
            std::memcpy(target, rest_.data(), size);
        }
        rest_.remove_prefix(size);
    }

    template <class Value>
    void get(Value& value) {
        if constexpr (std::is_same_v<Value, bool>) {
            char byte = 0;
            get(byte);
            value = byte != 0;
        } else if constexpr (std::is_arithmetic_v<Value>) {
            copyTo(&value, sizeof value);
        } else {
            using Item = typename Value::value_type;
            std::uint64_t count = 0;
            get(count);
            require(count <= rest_.size() / std::min(sizeof(Item), sizeof count));
            value.resize(count);
            if constexpr (std::is_arithmetic_v<Item>) {
                copyTo(value.data(), count * sizeof(Item));
            } else {
                for (Item& item : value) {
                    get(item);
                }
            }
        }
    }

    std::string_view rest_;
};

} // namespace tightrope
