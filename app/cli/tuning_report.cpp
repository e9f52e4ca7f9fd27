#include "app/cli/tuning_report.h"

namespace tightrope::cli {

void printTextTable(const TextTable& table) {
    Rows rows{{table.caption}};
    if (!table.rows.empty()) {
        rows.push_back(table.headings);
    }
    rows.insert(rows.end(), table.rows.begin(), table.rows.end());
    for (const std::string& note : table.notes) {
        rows.push_back({note});
    }
    rows.emplace_back();
    printTable(rows);
}

} // namespace tightrope::cli
