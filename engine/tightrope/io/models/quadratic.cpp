// Quadratic functions of binary variables, as lines of two variables and a coefficient: toulbar2's
// QPBO, and the QUBO of D-Wave's qbsolv.
#include <tightrope/core/limits.h>
#include <tightrope/core/words.h>
#include <tightrope/io/formats.h>
#include <tightrope/io/models/reading.h>

#include <fmt/format.h>

#include <array>

namespace tightrope {
namespace {

class QuadraticReader {
public:
    explicit QuadraticReader(Source& source) : source_(source), lines_(source) {}

    /// "N M". A negative N asks for spins, and a negative M for the maximum.
    FactorGraph readQpbo() {
        const auto header = nextLine(2, "the numbers of variables and of coefficients");
        const std::int64_t variables = integerOf(header[0]);
        const std::int64_t terms = integerOf(header[1]);
        addVariables(std::abs(variables), header[0]);
        if (variables < 0) {
            values_ = {1, -1};
            for (int variable = 0; variable < graph_.variableCount(); ++variable) {
                graph_.setStateNames(variable, {"+1", "-1"});
            }
        }
        // The file holds half of a symmetric matrix, so each pair counts twice.
        return readTerms(std::abs(terms), 1, terms < 0 ? 1 : -1, 2);
    }

    /// "p qubo TOPOLOGY VARIABLES DIAGONALS COUPLERS".
    FactorGraph readQubo() {
        constexpr std::string_view what = "a line such as 'p qubo 0 4 4 6'";
        const auto header = nextLine(6, what);
        if (header[0] != "p" || header[1] != "qubo" || integerOf(header[3]) < 0 ||
            integerOf(header[4]) < 0 || integerOf(header[5]) < 0) {
            source_.fail(header[0], fmt::format("expected {}", what));
        }
        addVariables(integerOf(header[3]), header[3]);
        return readTerms(integerOf(header[4]) + integerOf(header[5]), 0, -1, 1);
    }

private:
    /// Passes over comments and empty lines. The result is empty at the end of the file.
    std::string_view nextContent() {
        for (std::string_view line; lines_.next(line);) {
            line = trimmed(takeUntil(line, '#'));
            if (!line.empty() && line[0] != 'c') {
                return line;
            }
        }
        return {};
    }

    std::vector<std::string_view> nextLine(std::size_t width, std::string_view what) {
        const std::string_view line = nextContent();
        if (line.empty()) {
            source_.fail(source_.end(), fmt::format("the file ends where {} should be", what));
        }
        auto words = split(line, ' ');
        if (words.size() != width) {
            source_.fail(line, fmt::format("expected {}, found {}", what, inQuotes(line)));
        }
        return words;
    }

    std::int64_t integerOf(std::string_view word) const {
        const auto number = parseFinite<int>(word);
        if (!number) {
            source_.fail(word, "expected a whole number, found " + inQuotes(word));
        }
        return *number;
    }

    void addVariables(std::int64_t count, std::string_view place) {
        if (count > limits::variables) {
            source_.fail(place, fmt::format("the model would pass the limit of {} variables",
                                            limits::variables));
        }
        source_.checkEntries(place, 2 * count, "the model");
        while (graph_.variableCount() < count) {
            graph_.addVariable(2);
        }
    }

    FactorGraph readTerms(std::int64_t terms, int firstIndex, double sign, double pairWeight) {
        const auto variableOf = [&](std::string_view word) {
            const std::int64_t variable = integerOf(word) - firstIndex;
            if (variable < 0 || variable >= graph_.variableCount()) {
                source_.fail(word, fmt::format("there is no variable {}: the header counts {}, "
                                               "from {}",
                                               word, graph_.variableCount(), firstIndex));
            }
            return static_cast<int>(variable);
        };
        for (std::int64_t term = 0; term < terms; ++term) {
            const auto words = nextLine(3, "two variables and a coefficient");
            const int first = variableOf(words[0]);
            const int second = variableOf(words[1]);
            const auto coefficient = parseFinite<double>(words[2]);
            if (!coefficient) {
                source_.fail(words[2], "expected a coefficient, found " + inQuotes(words[2]));
            }
            const double weight = sign * *coefficient * (first == second ? 1 : pairWeight);
            const auto times = [&](double value) { return weight * value + 0.0; };
            const auto [low, high] = values_;
            source_.at(words[2], [&] {
                return first == second ? graph_.addFactor({first}, {times(low), times(high)})
                                       : graph_.addFactor({first, second},
                                                          {times(low * low), times(low * high),
                                                           times(high * low), times(high * high)});
            });
        }
        if (const std::string_view line = nextContent(); !line.empty()) {
            source_.fail(line, fmt::format("the header counts {}, and this is one more",
                                           counted(terms, "coefficient")));
        }
        return std::move(graph_);
    }

    Source& source_;
    Lines lines_;
    FactorGraph graph_;
    std::array<double, 2> values_{0, 1}; ///< By state.
};

/// Two whole numbers, and then lines of two more and a coefficient.
bool looksLikeQpbo(std::string_view start) {
    start = afterComments(start, '#');
    for (const std::size_t width : {2, 3, 3}) {
        const auto words = split(trimmed(takeUntil(start, '\n')), ' ');
        if (words.size() != width || !parseInteger(words[0]) || !parseInteger(words[1]) ||
            !parseNumber(words.back())) {
            return false;
        }
    }
    return true;
}

} // namespace

Format qpboFormat() {
    return {.name = "qpbo",
            .title = "toulbar2 QPBO",
            .extensions = {".qpbo"},
            .recognises = looksLikeQpbo,
            .readModel = [](Source& source) { return QuadraticReader(source).readQpbo(); }};
}

Format quboFormat() {
    return {.name = "qubo",
            .title = "qbsolv QUBO",
            .extensions = {".qubo"},
            .recognises =
                [](std::string_view start) {
                    start = afterComments(start, 'c');
                    return takeWord(start) == "p" && takeWord(start) == "qubo";
                },
            .readModel = [](Source& source) { return QuadraticReader(source).readQubo(); }};
}

} // namespace tightrope
