#include <tightrope/io/models/solution.h>

#include <tightrope/core/words.h>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <unordered_map>
#include <utility>

namespace tightrope {
namespace {

using SolutionWords = std::vector<std::string_view>;

class SolutionReader {
public:
    SolutionReader(Source& source, const FactorGraph& graph)
        : source_(source), graph_(graph), count_(graph.variableCount()) {}

    Assignment read() {
        const SolutionWords words = split(trimmed(source_.text()), ' ');
        if (equalsIgnoringCase(words[0], "mpe") || equalsIgnoringCase(words[0], "map")) {
            return statesInOrder(lastUaiAnswer(words));
        }
        if (isFromSatSolver(words[0])) {
            return statesOfLiterals(lastSatAnswer());
        }
        const SolutionWords answer = lastToulbar2Answer(words);
        const bool isNamed = answer[0].find('=') != std::string_view::npos && count_ > 0 &&
                             !graph_.findState(0, answer[0]);
        return isNamed ? statesByName(answer) : statesInOrder(answer);
    }

private:
    /// A solver that improves its answer puts "-BEGIN-" before each new one. Each is the number of
    /// variables and their states, which before 2014 followed the number of evidence samples.
    SolutionWords lastUaiAnswer(const SolutionWords& words) const {
        const auto mark = std::find(words.rbegin(), words.rend() - 1, "-BEGIN-");
        std::span answer(mark.base(), words.end());
        if (answer.size() > 1 && answer[0] == "1" &&
            parseInteger(answer[1]) == std::ssize(answer) - 2 &&
            (answer.size() > 2 || count_ == 0)) {
            answer = answer.subspan(1);
        }
        if (answer.empty() || parseInteger(answer[0]) != std::ssize(answer) - 1) {
            source_.fail(answer.empty() ? source_.end() : answer[0],
                         "expected the number of variables, and then a state for each");
        }
        return {answer.begin() + 1, answer.end()};
    }

    bool isFromSatSolver(std::string_view first) const {
        constexpr std::array<std::string_view, 6> starts{"c", "o", "s", "v", "SAT", "UNSAT"};
        return count_ > 0 && std::ranges::count(graph_.stateCounts(), 2) == count_ &&
               !graph_.findState(0, first) && std::ranges::count(starts, first) > 0;
    }

    /// In the competitions' output, an answer is a run of lines that begin with "v". MiniSat's
    /// follows "SAT" without that mark.
    SolutionWords lastSatAnswer() const {
        const bool isMarked = !trimmed(source_.text()).starts_with("SAT");
        SolutionWords answer;
        bool isInAnswer = false;
        for (std::string_view rest = source_.text(); !rest.empty();) {
            const SolutionWords words = split(trimmed(takeUntil(rest, '\n')), ' ');
            if (words.empty() || words[0] == "c") {
                continue;
            }
            const bool holdsStates = isMarked ? words[0] == "v" : words[0] != "SAT";
            if (holdsStates && !isInAnswer) {
                answer.clear();
            }
            if (holdsStates) {
                answer.insert(answer.end(), words.begin() + (isMarked ? 1 : 0), words.end());
            }
            isInAnswer = holdsStates;
        }
        if (answer.empty()) {
            source_.fail(source_.end(), "this solver's output holds no assignment");
        }
        return answer;
    }

    /// Literals count the variables from 1. Since 2020, MaxSAT solvers write one word of bits.
    Assignment statesOfLiterals(const SolutionWords& words) const {
        const std::string_view first = words[0];
        const bool areBits = words.size() == 1 && std::ssize(first) == count_ &&
                             first.find_first_not_of("01") == std::string_view::npos;
        Assignment assignment(count_, -1);
        for (int variable = 0; areBits && variable < count_; ++variable) {
            assignment[variable] = first[variable] - '0';
        }
        for (const std::string_view word : std::span(words).subspan(areBits ? 1 : 0)) {
            source_.reached(word);
            const auto literal = parseFinite<int>(word);
            if (!literal || *literal < -count_ || *literal > count_) {
                source_.fail(word, fmt::format("expected a literal of one of {}, or a bit for "
                                               "each, found {}",
                                               counted(count_, "variable"), inQuotes(word)));
            }
            if (const int variable = std::abs(*literal) - 1; variable >= 0) {
                const int state = *literal > 0 ? 1 : 0;
                if (std::exchange(assignment[variable], state) == 1 - state) {
                    source_.fail(word, fmt::format("variable {} is given both ways", variable + 1));
                }
            }
        }
        if (const auto idle = std::ranges::find(assignment, -1); idle != assignment.end()) {
            source_.fail(words.back(), fmt::format("variable {} is neither true nor false",
                                                   idle - assignment.begin() + 1));
        }
        return assignment;
    }

    /// toulbar2 writes a line for each answer. One answer may also be spread over several lines.
    SolutionWords lastToulbar2Answer(const SolutionWords& words) {
        const std::string_view text = trimmed(source_.text());
        SolutionWords last = split(trimmed(text.substr(text.rfind('\n') + 1)), ' ');
        if (last.size() == words.size() || std::ssize(last) < count_) {
            return words;
        }
        source_.warn(last[0], "the file holds several assignments; this last one is used");
        return last;
    }

    bool hasRules() const {
        for (int factor = 0; factor < graph_.factorCount(); ++factor) {
            if (graph_.isWide(factor)) {
                return true;
            }
        }
        return false;
    }

    /// toulbar2 1.1 goes on to the variables that it adds for global functions.
    void checkLength(SolutionWords& words) {
        const std::string cause =
            fmt::format("the solution has {}, but the model has {}",
                        counted(std::ssize(words), "state"), counted(count_, "variable"));
        if (std::ssize(words) < count_ || (std::ssize(words) > count_ && !hasRules())) {
            source_.fail(source_.end(), cause);
        }
        if (std::ssize(words) > count_) {
            source_.warn(words[count_], cause + "; the last ones are taken for a solver's own");
            words.resize(count_);
        }
    }

    int stateOf(int variable, std::string_view word, bool prefersIndex) const {
        const auto index = parseFinite<int>(word);
        const auto state = prefersIndex ? index : graph_.findState(variable, word);
        if (!state || *state < 0 || *state >= graph_.states(variable)) {
            source_.fail(word, fmt::format("{} has no state {}: it has {}, counted from 0",
                                           graph_.variableName(variable), inQuotes(word),
                                           graph_.states(variable)));
        }
        return *state;
    }

    /// Numbers are indices, even where a state has a number for its name.
    Assignment statesInOrder(SolutionWords words) {
        checkLength(words);
        const bool areIndices = std::ranges::all_of(
            words, [](std::string_view word) { return parseFinite<int>(word).has_value(); });
        Assignment assignment;
        for (int variable = 0; variable < count_; ++variable) {
            source_.reached(words[variable]);
            assignment.push_back(stateOf(variable, words[variable], areIndices));
        }
        return assignment;
    }

    Assignment statesByName(SolutionWords words) {
        checkLength(words);
        std::unordered_map<std::string, int> variables;
        for (int variable = 0; variable < count_; ++variable) {
            variables.emplace(graph_.variableName(variable), variable);
        }
        Assignment assignment(count_, -1);
        for (std::string_view word : words) {
            source_.reached(word);
            const std::string_view name = takeUntil(word, '=');
            const auto found = variables.find(std::string(name));
            if (found == variables.end() || assignment[found->second] >= 0) {
                source_.fail(name, found == variables.end()
                                       ? "there is no variable " + inQuotes(name)
                                       : inQuotes(name) + " is given twice");
            }
            assignment[found->second] = stateOf(found->second, word, false);
        }
        return assignment;
    }

    Source& source_;
    const FactorGraph& graph_;
    int count_;
};

} // namespace

Assignment parseSolution(Source& source, const FactorGraph& graph) {
    return SolutionReader(source, graph).read();
}

} // namespace tightrope
