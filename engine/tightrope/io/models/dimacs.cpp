// DIMACS CNF, and the weighted CNF of the MaxSAT Evaluations: with a "p wcnf" line as until 2021,
// or without one and with "h" before each hard clause.
#include <tightrope/core/limits.h>
#include <tightrope/core/words.h>
#include <tightrope/io/formats.h>
#include <tightrope/io/models/reading.h>

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace tightrope {
namespace {

/// A longer clause is a rule. Its table would have over 64 entries.
constexpr std::size_t longestTabledClause = 6;

class DimacsReader {
public:
    DimacsReader(Source& source, bool needsHeader)
        : source_(source), tokens_(source), needsHeader_(needsHeader) {}

    FactorGraph read() {
        if (moreAfterComments() && tokens_.skip("p")) {
            readHeader();
        } else if (needsHeader_) {
            source_.fail(tokens_.rest(),
                         "expected a line such as 'p cnf 20 91'; a file of weighted "
                         "clauses should end in .wcnf");
        }
        // SATLIB's files end with a line "%".
        while (moreAfterComments() && !tokens_.skip("%")) {
            if (graph_.factorCount() == clauses_) {
                source_.fail(tokens_.rest(),
                             fmt::format("the header counts {}, and this is one more",
                                         counted(*clauses_, "clause")));
            }
            readClause();
        }
        if (clauses_ && graph_.factorCount() < *clauses_) {
            source_.fail(source_.end(),
                         fmt::format("the file ends after {} of its {}", graph_.factorCount(),
                                     counted(*clauses_, "clause")));
        }
        if (!clauses_ && graph_.factorCount() == 0) {
            source_.fail(source_.end(), "the file has no clauses");
        }
        return std::move(graph_);
    }

private:
    bool moreAfterComments() {
        while (tokens_.more() && tokens_.rest().starts_with('c')) {
            std::string_view rest = tokens_.rest();
            takeUntil(rest, '\n');
            tokens_.rewind(rest.empty() ? source_.end() : rest);
            source_.reached(tokens_.rest());
        }
        return tokens_.more();
    }

    void readHeader() {
        const std::string_view kind = tokens_.word("'cnf' or 'wcnf'");
        if (kind != "cnf" && kind != "wcnf") {
            source_.fail(kind, "expected 'cnf' or 'wcnf', found " + inQuotes(kind));
        }
        isWeighted_ = kind == "wcnf";
        addVariablesUpTo(tokens_.count("the number of variables"));
        clauses_ = tokens_.count("the number of clauses");
        if (std::string_view rest = tokens_.rest();
            isWeighted_ && !trimmed(takeUntil(rest, '\n')).empty()) {
            top_ = weightOf(tokens_.word("the weight of a hard clause"));
        }
    }

    void addVariablesUpTo(std::int64_t count) {
        if (count > limits::variables) {
            source_.fail(
                tokens_.last(),
                fmt::format("the model would pass the limit of {} variables", limits::variables));
        }
        while (graph_.variableCount() < count) {
            budget_.addVariable(graph_, 2, tokens_.last());
        }
    }

    /// Whole weights have up to 64 bits, and a double could not tell the largest from the top.
    long double weightOf(std::string_view word) const {
        if (const auto whole = parseFinite<std::uint64_t>(word)) {
            return *whole;
        }
        const double weight = parseFinite<double>(word).value_or(-1);
        if (weight < 0) {
            source_.fail(word, "expected a weight of 0 or more, found " + inQuotes(word));
        }
        return weight;
    }

    double readCost() {
        if (!isWeighted_) {
            return 1;
        }
        const std::string_view word = tokens_.word("a weight");
        const long double weight = word == "h" ? hardCost : weightOf(word);
        if (weight >= top_) {
            return hardCost;
        }
        if (static_cast<double>(weight) != weight) {
            source_.warn(word, fmt::format("the weight {} was rounded to 16 digits", word));
        }
        return static_cast<double>(weight);
    }

    void readLiterals() {
        literals_.clear();
        while (moreAfterComments() || !clauses_ || literals_.empty()) {
            const std::string_view word = tokens_.word("the 0 that ends the clause");
            const auto literal = parseFinite<int>(word);
            if (!literal) {
                source_.fail(word, "expected a literal or 0, found " + inQuotes(word));
            }
            if (*literal == 0) {
                return;
            }
            const std::int64_t variable = std::abs(std::int64_t{*literal});
            if (!clauses_) {
                addVariablesUpTo(variable);
            } else if (variable > graph_.variableCount()) {
                source_.fail(word, fmt::format("there is no variable {}: the header counts {}",
                                               variable, graph_.variableCount()));
            }
            literals_.emplace_back(variable - 1, *literal > 0 ? 0 : 1);
        }
        source_.warn(source_.end(), "the last clause does not end with 0, so it may be cut short");
    }

    /// Each clause is one factor, so that they have the same numbers.
    void readClause() {
        const std::string_view place = tokens_.rest();
        const double cost = readCost();
        readLiterals();
        std::ranges::sort(literals_);
        literals_.erase(std::ranges::unique(literals_).begin(), literals_.end());
        scope_.clear();
        std::string failing; // The states in which the clause is broken.
        for (const auto& [variable, state] : literals_) {
            scope_.push_back(variable);
            failing += static_cast<char>(state);
        }
        if (std::ranges::adjacent_find(scope_) != scope_.end()) {
            graph_.addFactor({}, {0});
        } else if (scope_.size() < longestTabledClause) {
            addClause(failing, cost, place);
        } else if (const auto [alike, isNew] = firstAlike_.try_emplace({cost, failing}); isNew) {
            alike->second = addClause(failing, cost, place);
        } else {
            budget_.addLike(graph_, scope_, alike->second, place);
        }
    }

    int addClause(std::string_view failing, double cost, std::string_view place) {
        if (failing.size() > longestTabledClause) {
            SumRule rule{.least = 1, .cost = cost};
            for (const char state : failing) {
                rule.weights.push_back({state, 1 - state});
            }
            return budget_.addWideFactor(graph_, scope_, std::move(rule), place,
                                         graph_.factorName(graph_.factorCount()));
        }
        std::size_t entry = 0;
        for (const char state : failing) {
            entry = 2 * entry + state;
        }
        table_.assign(std::size_t{1} << failing.size(), 0);
        table_[entry] = 0 - cost;
        return source_.at(place, [&] { return graph_.addFactor(scope_, table_); });
    }

    Source& source_;
    Tokens tokens_;
    bool needsHeader_;
    TableBudget budget_{source_, TableBudget::Tables::Sparse};
    FactorGraph graph_;
    bool isWeighted_ = true;
    long double top_ = hardCost;
    std::optional<std::int64_t> clauses_;       ///< As the header counts them.
    std::vector<std::pair<int, int>> literals_; ///< A variable, and the state that fails.
    std::vector<int> scope_;
    std::vector<double> table_;
    std::map<std::pair<double, std::string>, int> firstAlike_;
};

std::vector<std::string_view> firstDimacsLine(std::string_view start) {
    start = afterComments(start, 'c');
    return split(trimmed(takeUntil(start, '\n')), ' ');
}

bool looksLikeWcnf(std::string_view start) {
    const auto words = firstDimacsLine(start);
    const auto isWhole = [](std::string_view word) { return parseInteger(word).has_value(); };
    if (words.size() < 3) {
        return false;
    }
    // Without a header, only a comment or a hard clause tells it from a table of numbers.
    return (words[0] == "p" && words[1] == "wcnf") ||
           ((start.starts_with("c ") || start.starts_with("c\n") || words[0] == "h") &&
            words.back() == "0" && (words[0] == "h" || isWhole(words[0])) &&
            std::all_of(words.begin() + 1, words.end(), isWhole));
}

} // namespace

Format wcnfFormat() {
    return {.name = "wcnf",
            .title = "Weighted MaxSAT",
            .extensions = {".wcnf"},
            .recognises = looksLikeWcnf,
            .readModel = [](Source& source) { return DimacsReader(source, false).read(); }};
}

Format cnfFormat() {
    return {.name = "cnf",
            .title = "DIMACS CNF",
            .extensions = {".cnf"},
            .recognises =
                [](std::string_view start) {
                    const auto words = firstDimacsLine(start);
                    return words.size() == 4 && words[0] == "p" && words[1] == "cnf";
                },
            .readModel = [](Source& source) { return DimacsReader(source, true).read(); }};
}

} // namespace tightrope
