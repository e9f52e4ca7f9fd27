#include <tightrope/io/models/network_tables.h>

#include <tightrope/core/words.h>
#include <tightrope/model/layout/network.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace tightrope {

std::vector<NetworkTable> networkTables(const FactorGraph& graph) {
    std::vector<NetworkTable> tables;
    for (const int child : networkChildren(graph)) {
        const auto scope = graph.scope(static_cast<int>(tables.size()));
        const auto scores = graph.scores(static_cast<int>(tables.size()));
        NetworkTable table{{scope.begin(), scope.end()}, {scores.begin(), scores.end()}};
        if (child != scope.back()) {
            std::ranges::rotate(table.scope, table.scope.begin() + 1);
            const std::size_t states = graph.states(child);
            const std::size_t rows = scores.size() / states;
            for (std::size_t entry = 0; entry < scores.size(); ++entry) {
                table.scores[entry] = scores[entry % states * rows + entry / states];
            }
        }
        tables.push_back(std::move(table));
    }
    return tables;
}

std::string probabilityText(double score, double tolerance) {
    if (score == forbidden) {
        return "0";
    }
    const double probability = std::exp(score);
    if (!std::isnormal(probability) || std::abs(std::log(probability) - score) > tolerance) {
        throw Error(fmt::format("this format holds exponentials of scores, and that of {} would be "
                                "lost to rounding; write a .LG file, which holds the scores",
                                score));
    }
    std::string brief = fmt::format("{:.15g}", probability);
    return std::log(parseNumber(brief).value_or(0)) == score ? brief : fmt::to_string(probability);
}

} // namespace tightrope
