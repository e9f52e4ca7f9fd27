#include "app/cli/label_report.h"

#include <fmt/format.h>

#include <algorithm>

namespace tightrope::cli {
namespace {

/// A table of "off" against "on" would add nothing to precision and recall.
bool hasTags(const LabelScores& scores) {
    return scores.classes != std::vector<std::string>{"off", "on"};
}

Json scoresJson(const std::vector<LabelScore>& scores) {
    Json list = Json::array();
    for (const LabelScore& score : scores) {
        list.push_back({{"name", score.name},
                        {"precision", score.precision().value_or(0)},
                        {"recall", score.recall().value_or(0)},
                        {"f1", score.f1().value_or(0)},
                        {"support", score.support()},
                        {"wrong", score.mistakes()}});
    }
    return list;
}

void printScores(const char* heading, std::vector<LabelScore> scores) {
    std::ranges::stable_sort(scores, std::greater(), &LabelScore::mistakes);
    Rows rows{{}, {heading, "Precision", "Recall", "F1", "Support", "Wrong"}};
    for (const LabelScore& score : scores) {
        rows.push_back({score.name, formatNumber(score.precision(), 4),
                        formatNumber(score.recall(), 4), formatNumber(score.f1(), 4),
                        formatNumber(score.support(), 10), formatNumber(score.mistakes(), 10)});
    }
    printTable(rows);
}

Rows confusionMatrix(const LabelScores& scores) {
    Rows rows{{}, {"True \\ given"}};
    for (int truth = 0; truth < std::ssize(scores.classes); ++truth) {
        rows[1].push_back(std::to_string(truth + 1));
        std::vector row{fmt::format("{:2} {}", truth + 1, scores.classes[truth])};
        for (int given = 0; given < std::ssize(scores.classes); ++given) {
            row.push_back(formatNumber(scores.confused(truth, given), 10));
        }
        rows.push_back(std::move(row));
    }
    return rows;
}

Rows commonestConfusions(const LabelScores& scores, std::size_t limit) {
    std::vector<std::pair<std::pair<int, int>, double>> cells;
    std::ranges::copy_if(scores.confusion, std::back_inserter(cells),
                         [](const auto& cell) { return cell.first.first != cell.first.second; });
    std::ranges::stable_sort(cells, std::greater(), [](const auto& cell) { return cell.second; });
    cells.resize(std::min(limit, cells.size()));
    Rows rows{{}, {"The commonest confusions:"}, {"True", "Given", "Times"}};
    for (const auto& [cell, count] : cells) {
        rows.push_back(
            {scores.classes[cell.first], scores.classes[cell.second], formatNumber(count, 10)});
    }
    return rows;
}

} // namespace

void addLabelJson(const LabelScores& scores, Json& split) {
    split["by_label"] = scoresJson(scores.labels);
    if (scores.figures.contains(FigureId::EntityF1)) {
        split["by_entity"] = scoresJson(scores.entities);
    }
    if (hasTags(scores)) {
        Json cells = Json::array();
        for (const auto& [cell, count] : scores.confusion) {
            cells.push_back({{"true", scores.classes[cell.first]},
                             {"given", scores.classes[cell.second]},
                             {"count", count}});
        }
        split["confusion"] = std::move(cells);
    }
}

void printLabelScores(const LabelScores& scores) {
    constexpr std::size_t widest = 30;
    printScores("Label", scores.labels);
    if (!scores.entities.empty()) {
        printScores("Entity", scores.entities);
    }
    if (hasTags(scores)) {
        printTable(scores.classes.size() <= widest ? confusionMatrix(scores)
                                                   : commonestConfusions(scores, widest));
    }
}

} // namespace tightrope::cli
