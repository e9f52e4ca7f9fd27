#pragma once

#include <nlohmann/json.hpp>

#include <string_view>

namespace tightrope {

/// Parses one value within the limit on nesting. Throws Error, with a cause and no place.
nlohmann::json parseJson(std::string_view text);

/// On one line. Bytes that are not UTF-8 are replaced.
std::string jsonText(const nlohmann::json& value);

} // namespace tightrope
