#include <tightrope/io/models/tables.h>

#include <tightrope/core/limits.h>
#include <tightrope/io/text/words.h>

#include <fmt/format.h>

#include <algorithm>

namespace tightrope {

std::int64_t TableBudget::add(const FactorGraph& graph, std::span<const int> scope,
                              std::string_view place) {
    if (std::ssize(scope) > longestScope) {
        source_.fail(place, fmt::format("a scope passes the limit of {} variables", longestScope));
    }
    const std::int64_t size = source_.at(place, [&] { return graph.tableSize(scope); });
    entries_ += size;
    if (entries_ > limits::tableEntries) {
        source_.fail(place, fmt::format("the model would pass the limit of {} table entries",
                                        limits::tableEntries));
    }
    return size;
}

int addVariableAt(const Source& source, std::string_view place, FactorGraph& graph,
                  std::int64_t states) {
    const auto fitted =
        static_cast<int>(std::clamp<std::int64_t>(states, 0, limits::tableEntries + 1));
    return source.at(place, [&] { return graph.addVariable(fitted); });
}

double scoreOfProbability(const Source& source, std::string_view place, double entry) {
    if (entry < 0) {
        source.fail(place, fmt::format("{} is negative, and this format holds probabilities; a UAI "
                                       "file of logarithms should end in .LG",
                                       inQuotes(place)));
    }
    if (!isProbability(entry)) {
        source.fail(place, fmt::format("{} is not a finite number", inQuotes(place)));
    }
    return std::log(entry);
}

double scoreScale(const FactorGraph& graph) {
    double widest = 0;
    for (int factor = 0; factor < graph.factorCount(); ++factor) {
        double least = -forbidden;
        double most = forbidden;
        for (const double score : graph.scores(factor)) {
            least = score == forbidden ? least : std::min(least, score);
            most = std::max(most, score);
        }
        widest = std::max(widest, most - least);
    }
    return widest > 0 ? std::min(widest, 1.0) : 1;
}

} // namespace tightrope
