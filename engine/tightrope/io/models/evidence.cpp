#include <tightrope/io/models/evidence.h>

#include <tightrope/core/words.h>
#include <tightrope/io/text/tokens.h>

#include <fmt/format.h>

namespace tightrope {
namespace {

/// Whether the numbers are a count of samples, and then exactly that many lists of pairs.
bool holdsSamples(const std::vector<std::int64_t>& numbers) {
    std::int64_t next = 1;
    std::int64_t samples = 0;
    for (; samples < numbers[0] && next < std::ssize(numbers); ++samples) {
        next += 1 + 2 * std::min(numbers[next], std::ssize(numbers));
    }
    return samples == numbers[0] && next == std::ssize(numbers);
}

} // namespace

std::vector<std::pair<int, int>> parseEvidence(Source& source, const FactorGraph& graph) {
    Tokens tokens(source);
    std::vector<std::int64_t> numbers;
    std::vector<std::string_view> places;
    do {
        numbers.push_back(tokens.count("a whole number"));
        places.push_back(tokens.last());
    } while (tokens.more() && (isDigit(tokens.rest()[0]) || tokens.rest()[0] == '-'));

    const auto pairsFill = [&](std::size_t count) {
        const std::size_t left = numbers.size() - count - 1;
        return left % 2 == 0 && static_cast<std::size_t>(numbers[count]) == left / 2;
    };
    // One dialect has an odd number of tokens and the other an even one, so they cannot be
    // confused.
    const std::size_t count = numbers[0] == 1 && numbers.size() > 1 && pairsFill(1) ? 1 : 0;
    if (numbers[0] == 0 && numbers.size() > 1) {
        // Solvers read as many pairs as the count says, and public files leave old ones behind it.
        source.warn(
            places[1],
            "the file starts by counting no evidence, so the numbers after that were ignored");
        return {};
    }
    if (!pairsFill(count)) {
        source.fail(places[0],
                    holdsSamples(numbers)
                        ? fmt::format("the file holds {} samples of evidence; keep one", numbers[0])
                        : fmt::format("the file promises {} of variable and state, but {} follow",
                                      counted(numbers[0], "pair"),
                                      counted(std::ssize(numbers) - 1, "number")));
    }
    tokens.finish();

    std::vector<std::pair<int, int>> pairs;
    std::map<std::int64_t, std::int64_t> seen;
    for (std::size_t index = count + 1; index < numbers.size(); index += 2) {
        const std::int64_t variable = numbers[index];
        const std::int64_t state = numbers[index + 1];
        if (variable >= graph.variableCount()) {
            source.fail(places[index],
                        fmt::format("there is no variable {}: the model has {}, counted from 0",
                                    variable, graph.variableCount()));
        }
        if (state >= graph.states(static_cast<int>(variable))) {
            source.fail(places[index + 1],
                        fmt::format("variable {} has no state {}: it has {}, counted from 0",
                                    variable, state, graph.states(static_cast<int>(variable))));
        }
        if (seen.emplace(variable, state).first->second != state) {
            source.warn(places[index], fmt::format("variable {} is given two states, so no "
                                                   "assignment is possible",
                                                   variable));
        }
        pairs.emplace_back(variable, state);
    }
    return pairs;
}

} // namespace tightrope
