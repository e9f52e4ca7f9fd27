#include <tightrope/experiment/sweep/result_queries.h>

#include <algorithm>
#include <array>
#include <numeric>

namespace tightrope {

std::vector<int> columnOrder(const ExperimentResults& results) {
    constexpr std::array<std::string_view, 4> leading{
        "test.hamming", "train.hamming", "test.integral_share", "test.integrality_distance"};
    std::vector<int> order(results.columns.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](int index) {
        const ResultColumn& column = results.columns[index];
        return std::pair(std::ranges::find(leading, column.name) - leading.begin(),
                         !column.isBound);
    });
    return order;
}

std::ptrdiff_t finishedRuns(const ExperimentResults& results, const ResultGroup& group) {
    return std::ranges::count_if(
        group.rows, [&](int row) { return results.rows[row].status != RunStatus::Unfinished; });
}

const ResultRow* highestRun(const ExperimentResults& results, const ResultGroup& group,
                            int column) {
    const ResultRow* highest = nullptr;
    for (const int index : group.rows) {
        const ResultRow& row = results.rows[index];
        if (row.values[column] &&
            (highest == nullptr || row.values[column] > highest->values[column])) {
            highest = &row;
        }
    }
    return highest;
}

} // namespace tightrope
