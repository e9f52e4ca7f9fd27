#include <tightrope/io/models/reading.h>

#include <tightrope/core/limits.h>
#include <tightrope/core/words.h>
#include <tightrope/io/formats.h>
#include <tightrope/model/wide/rule_diagrams.h>

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace tightrope {

LoadedModel readModelFrom(Source& source) {
    const Format& format = formatToRead(source, FileKind::Model);
    FactorGraph graph = source.at({}, [&] { return format.readModel(source); });
    return {std::move(graph), std::string(format.name), source.warnings()};
}

std::int64_t TableBudget::add(const FactorGraph& graph, std::span<const int> scope,
                              std::string_view place) {
    if (std::ssize(scope) > longestScope) {
        source_.fail(place, fmt::format("a scope passes the limit of {} variables", longestScope));
    }
    const std::int64_t size = source_.at(place, [&] { return graph.tableSize(scope); });
    spend(size, tables_ == Tables::Sparse, place);
    return size;
}

int TableBudget::addVariable(FactorGraph& graph, std::int64_t states, std::string_view place) {
    const auto fitted =
        static_cast<int>(std::clamp<std::int64_t>(states, 0, limits::tableEntries + 1));
    spend(fitted, true, place);
    return source_.at(place, [&] { return graph.addVariable(fitted); });
}

bool TableBudget::canSpare(double entries) const {
    return 2 * (static_cast<double>(entries_) + entries) <=
           static_cast<double>(source_.mostEntries());
}

void TableBudget::addRule(std::span<const int> stateCounts, std::string_view place) {
    spend(std::reduce(stateCounts.begin(), stateCounts.end(), std::int64_t{0}), true, place);
}

int TableBudget::addWideFactor(FactorGraph& graph, std::span<const int> scope, WideRule rule,
                               std::string_view place, std::string_view name) {
    try {
        graph.addWideFactor(scope, std::move(rule));
    } catch (const Error& error) {
        source_.fail(place, fmt::format("factor {}: {}", inQuotes(name), error.cause()));
    }
    spendArcs(graph, graph.factorCount() - 1, place);
    return graph.factorCount() - 1;
}

int TableBudget::addLike(FactorGraph& graph, std::span<const int> scope, int other,
                         std::string_view place) {
    const int factor = source_.at(place, [&] { return graph.addFactorLike(scope, other); });
    if (graph.isWide(factor) && &graph.wideFactor(factor) != &graph.wideFactor(other)) {
        spendArcs(graph, factor, place);
    }
    return factor;
}

void TableBudget::spendArcs(const FactorGraph& graph, int factor, std::string_view place) {
    // One line can ask for a diagram that takes a second to build.
    if (source_.control().shouldStop()) {
        throw ReadingStopped(source_.path().string());
    }
    constexpr std::int64_t forAnyFile = 5 * limits::diagramArcs;
    constexpr std::int64_t perByte = 10;
    arcs_ += graph.wideFactor(factor).arcCount();
    if (arcs_ > forAnyFile + perByte * std::ssize(source_.text())) {
        source_.fail(place, fmt::format("the diagrams of the model's rules pass the limit of {} "
                                        "arcs, and {} more for each byte of the file",
                                        forAnyFile, perByte));
    }
}

void TableBudget::spend(std::int64_t entries, bool implied, std::string_view place) {
    entries_ += entries;
    implied_ += implied ? entries : 0;
    source_.checkEntries(place, entries_ > limits::tableEntries ? entries_ : implied_, "the model");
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

ChildSums childSums(std::span<const double> scores, int states) {
    const std::size_t rows = scores.size() / states;
    const auto sumToOne = [&](std::size_t rowStep, std::size_t stateStep) {
        for (std::size_t row = 0; row < rows; ++row) {
            double sum = 0;
            for (int state = 0; state < states; ++state) {
                sum += std::exp(scores[row * rowStep + state * stateStep]);
            }
            // Thirds are often written as 0.33.
            if (std::abs(sum - 1) > 0.011) {
                return false;
            }
        }
        return true;
    };
    return {sumToOne(states, 1), sumToOne(1, rows)};
}

void finishTables(Source& source, Tokens& tokens) {
    if (std::string_view rest = tokens.more() ? tokens.rest() : ""; parseNumber(takeWord(rest))) {
        source.fail(tokens.rest(), "numbers follow the last table, so the count of factors or of a "
                                   "table's entries is too low; correct it, or take them out");
    }
    tokens.finish();
}

} // namespace tightrope
