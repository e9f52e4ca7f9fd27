#pragma once

#include <nlohmann/json.hpp>

#include <optional>

namespace tightrope {

/// For reports, whose keys keep their order.
using Json = nlohmann::ordered_json;

template <class Value>
Json orNull(const std::optional<Value>& value) {
    return value ? Json(*value) : Json(nullptr);
}

/// Counts print as integers.
inline Json countJson(std::optional<double> count) {
    return count ? Json(static_cast<std::int64_t>(*count)) : Json(nullptr);
}

/// Bytes that are not UTF-8 are replaced.
inline std::string oneLine(const Json& value) {
    return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

} // namespace tightrope
