#include "tests/support/tab_separated.h"

#include <tightrope/core/words.h>
#include <tightrope/io/text/bytes.h>

namespace tightrope::test {

std::vector<TabRow> readTabRows(const std::filesystem::path& path) {
    const std::string text = readBytes(path);
    std::string_view rest = afterComments(text, '#');
    const auto headings = split(takeUntil(rest, '\n'), '\t');
    std::vector<TabRow> rows;
    while (!rest.empty()) {
        std::string_view line = takeUntil(rest, '\n');
        TabRow& row = rows.emplace_back();
        for (const std::string_view heading : headings) {
            row.emplace(heading, takeUntil(line, '\t'));
        }
    }
    return rows;
}

} // namespace tightrope::test
