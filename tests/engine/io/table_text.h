#pragma once

#include <tightrope/structured/dataset.h>

#include <QStringList>
#include <fmt/format.h>

namespace tightrope::test {

/// Such as "a=1.5 b=2 > 1 0; a=3 > 0 1".
inline QString tableText(const Dataset& data) {
    QStringList rows;
    for (const Example& example : data.examples) {
        std::string row;
        for (const auto& [column, value] : example.nodes[0]) {
            const auto& names = data.features.names;
            row += fmt::format("{}={} ", names.empty() ? std::to_string(column) : names[column],
                               value);
        }
        rows << fmt::format("{}> {}", row, fmt::join(example.labels, " ")).c_str();
    }
    return rows.join("; ");
}

using Names = std::vector<std::string>;

} // namespace tightrope::test
