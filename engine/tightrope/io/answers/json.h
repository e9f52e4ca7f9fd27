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

} // namespace tightrope
