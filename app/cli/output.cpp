#include "app/cli/output.h"

#include <tightrope/core/stopwatch.h>
#include <tightrope/core/terminal_text.h>

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <memory>

#include <unistd.h>

namespace tightrope::cli {

void printTable(Rows rows) {
    std::vector<std::size_t> widths;
    for (auto& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t column = 0; column < row.size(); ++column) {
            row[column] = printable(row[column]);
            if (column + 1 < row.size()) {
                widths[column] = std::max(widths[column], terminalWidth(row[column]));
            }
        }
    }
    for (const auto& row : rows) {
        std::string line;
        for (std::size_t column = 0; column < row.size(); ++column) {
            line += row[column];
            if (column + 1 < row.size()) {
                line.append(widths[column] - terminalWidth(row[column]) + 2, ' ');
            }
        }
        line.erase(line.find_last_not_of(' ') + 1);
        fmt::print("{}\n", line);
    }
}

void printData(std::string_view text) {
    fmt::print("{}", ::isatty(STDOUT_FILENO) != 0 ? printable(text, "\n\t") : text);
}

std::string formatNumber(std::optional<double> number, int digits) {
    return number && std::isfinite(*number) ? fmt::format("{:.{}g}", *number + 0.0, digits) : "-";
}

void printWarning(std::string_view message) {
    fmt::print(stderr, "warning: {}\n", printable(message));
}

void printError(std::string_view message) {
    fmt::print(stderr, "error: {}\n", printable(message));
}

std::function<void(const Progress&)> progressPrinter() {
    constexpr double interval = 3;
    const auto next = std::make_shared<std::atomic<double>>(interval);
    return [stopwatch = Stopwatch(), next](const Progress& progress) {
        const double now = stopwatch.seconds();
        if (double due = *next; now < due || !next->compare_exchange_strong(due, now + interval)) {
            return;
        }
        const std::string detail =
            progress.upperBound
                ? fmt::format(": best {}, bound {}", formatNumber(progress.value, 10),
                              formatNumber(progress.upperBound, 10))
            : progress.share ? fmt::format(": {:.0f}%", 100 * *progress.share)
                             : "";
        fmt::print(stderr, "{:.0f} s, {}{}\n", now, progress.stage, detail);
    };
}

} // namespace tightrope::cli
