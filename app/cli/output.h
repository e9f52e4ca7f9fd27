#pragma once

#include <tightrope/core/run_control.h>
#include <tightrope/io/answers/json.h>

#include <optional>
#include <string>
#include <vector>

namespace tightrope::cli {

using Rows = std::vector<std::vector<std::string>>;

/// Prints aligned columns on standard output. An empty row is a blank line, and a row's last cell
/// may run past its column.
void printTable(Rows rows);

/// Prints a file's content: exactly into a pipe or a file, and made harmless for a terminal.
void printData(std::string_view text);

/// To `digits` significant figures; a dash if there is no such number.
std::string formatNumber(std::optional<double> number, int digits = 7);

/// These go to standard error.
void printWarning(std::string_view message);
void printError(std::string_view message);

/// Writes a line on standard error every few seconds, so quick commands stay silent.
std::function<void(const Progress&)> progressPrinter();

} // namespace tightrope::cli
