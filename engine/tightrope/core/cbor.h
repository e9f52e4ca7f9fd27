#pragma once

#include <nlohmann/json_fwd.hpp>

#include <string>
#include <string_view>

/// Named fields as bytes (RFC 8949). Numbers and strings come back bit for bit.
namespace tightrope {

/// A string that is not UTF-8, such as an old file's name, becomes a byte string.
std::string toCbor(nlohmann::json value);

/// Byte strings come back as strings. The bytes are not trusted; it throws Error without a place.
nlohmann::json fromCbor(std::string_view bytes);

} // namespace tightrope
