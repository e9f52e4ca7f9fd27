#pragma once

#include <nlohmann/json.hpp>

#include <optional>
#include <string>
#include <vector>

namespace tightrope::cli {

using Json = nlohmann::ordered_json;

/// Infinities and NaN come out as null.
void printJson(const Json& object);

template <class Value>
Json orNull(const std::optional<Value>& value) {
    return value ? Json(*value) : Json(nullptr);
}

/// Prints aligned columns on standard output. An empty row is a blank line, and a row's last cell
/// may run past its column.
void printTable(const std::vector<std::vector<std::string>>& rows);

/// To `digits` significant figures; a dash if there is no such number.
std::string formatNumber(std::optional<double> number, int digits = 7);

/// These go to standard error.
void printWarning(std::string_view message);
void printError(std::string_view message);

} // namespace tightrope::cli
