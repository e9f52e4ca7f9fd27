#pragma once

#include <nlohmann/json.hpp>

#include <functional>
#include <string_view>

namespace tightrope {

/// Parses one value within the limit on nesting. Throws Error, with a cause and no place.
/// In a long text `look` is called now and then, and may throw to stop.
nlohmann::json parseJson(std::string_view text, const std::function<void()>& look = {});

/// On one line. Bytes that are not UTF-8 are replaced.
std::string jsonText(const nlohmann::json& value);

} // namespace tightrope
