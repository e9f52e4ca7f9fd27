#include <tightrope/core/cbor.h>

#include <tightrope/core/error.h>
#include <tightrope/core/limits.h>
#include <tightrope/core/unicode.h>

#include <nlohmann/json.hpp>

namespace tightrope {
namespace {

void forEachScalar(nlohmann::json& value, const auto& visit) {
    if (!value.is_structured()) {
        visit(value);
        return;
    }
    for (nlohmann::json& child : value) {
        forEachScalar(child, visit);
    }
}

/// The library's parser recurses without limit, so a forged file could overflow the stack.
/// Items of indefinite length, which it also recurses on, are never written and so are refused.
bool nestsSafely(std::string_view bytes) {
    enum MajorType { Bytes = 2, Text, Array, Map, Tag };
    std::vector<std::uint64_t> itemsLeft{1};
    while (!itemsLeft.empty()) {
        if (itemsLeft.back()-- == 0) {
            itemsLeft.pop_back();
            continue;
        }
        if (bytes.empty()) {
            return false;
        }
        // Three bits give the type. Five give the size, or from 24 on how many bytes hold it.
        const int type = static_cast<unsigned char>(bytes[0]) >> 5;
        std::uint64_t size = bytes[0] & 31;
        const std::size_t sizeBytes = size < 24 ? 0 : 1U << (size - 24);
        if (type == Tag || sizeBytes > sizeof size || sizeBytes >= bytes.size()) {
            return false;
        }
        for (std::size_t at = 1; at <= sizeBytes; ++at) {
            size = (at > 1 ? size << 8 : 0) | static_cast<unsigned char>(bytes[at]);
        }
        bytes.remove_prefix(1 + sizeBytes);
        if (type < Bytes || type > Map) {
            continue;
        }
        if (size > bytes.size() || std::ssize(itemsLeft) > limits::nesting) {
            return false;
        }
        if (type <= Text) {
            bytes.remove_prefix(size);
        } else {
            itemsLeft.push_back(type == Map ? 2 * size : size);
        }
    }
    return true;
}

} // namespace

std::string toCbor(nlohmann::json value) {
    forEachScalar(value, [](nlohmann::json& scalar) {
        if (const auto* text = scalar.get_ptr<const std::string*>(); text && !isUtf8(*text)) {
            scalar = nlohmann::json::binary({text->begin(), text->end()});
        }
    });
    std::string bytes;
    nlohmann::json::to_cbor(value, bytes);
    return bytes;
}

nlohmann::json fromCbor(std::string_view bytes) {
    nlohmann::json value(nlohmann::json::value_t::discarded);
    if (nestsSafely(bytes)) {
        value = nlohmann::json::from_cbor(bytes, /*strict=*/true, /*allow_exceptions=*/false);
    }
    if (value.is_discarded()) {
        throw Error("a stored record is not valid CBOR");
    }
    forEachScalar(value, [](nlohmann::json& scalar) {
        if (scalar.is_binary()) {
            scalar = std::string(scalar.get_binary().begin(), scalar.get_binary().end());
        }
    });
    return value;
}

} // namespace tightrope
