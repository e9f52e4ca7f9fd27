// The format of the UAI competitions, and toulbar2's variant of it that holds logarithms.
#include <tightrope/core/limits.h>
#include <tightrope/core/words.h>
#include <tightrope/io/formats.h>
#include <tightrope/io/models/network_tables.h>
#include <tightrope/io/models/reading.h>
#include <tightrope/io/models/writing.h>
#include <tightrope/io/text/tokens.h>

#include <fmt/format.h>

#include <algorithm>

namespace tightrope {
namespace {

enum class UaiUnit { Probability, Logarithm };

/// toulbar2 cannot read "-inf" in a .LG file. This is below any score that a model may hold.
constexpr double forbiddenLogarithm = -1e300;

bool isUaiHeader(std::string_view word) {
    return equalsIgnoringCase(word, "markov") || equalsIgnoringCase(word, "bayes");
}

bool looksLikeUai(std::string_view start) {
    start = afterComments(start, '#');
    return isUaiHeader(takeWord(start));
}

class UaiReader {
public:
    UaiReader(Source& source, UaiUnit unit) : source_(source), tokens_(source), unit_(unit) {}

    FactorGraph read() {
        const std::string_view header = tokens_.word("MARKOV or BAYES");
        if (!isUaiHeader(header)) {
            source_.fail(header, "expected MARKOV or BAYES, found " + inQuotes(header));
        }
        readVariables();
        readScopes();
        for (std::size_t factor = 0; factor < sizes_.size(); ++factor) {
            readTable(static_cast<int>(factor));
        }
        finishTables(source_, tokens_);
        if (equalsIgnoringCase(header, "bayes")) {
            checkChildOrder(header);
        }
        return std::move(graph_);
    }

private:
    std::int64_t promised(std::string_view what, std::string_view things, std::int64_t limit) {
        const std::int64_t count = tokens_.count(what);
        if (count > limit) {
            source_.fail(tokens_.last(),
                         fmt::format("{} {} are over the limit of {}", count, things, limit));
        }
        if (count > tokens_.mostLeft()) {
            source_.fail(tokens_.last(),
                         fmt::format("the file promises {} {}, but is too short to hold them",
                                     count, things));
        }
        return count;
    }

    void readVariables() {
        const auto count = promised("the number of variables", "variables", limits::variables);
        for (std::int64_t variable = 0; variable < count; ++variable) {
            const std::int64_t states = tokens_.count("a variable's number of states");
            budget_.addVariable(graph_, states, tokens_.last());
        }
    }

    void readScopes() {
        const auto count = promised("the number of factors", "factors", limits::tableEntries);
        for (int factor = 0; factor < count; ++factor) {
            const auto arity =
                promised("the size of a scope", "variables in a scope", longestScope);
            for (std::int64_t position = 0; position < arity; ++position) {
                const std::int64_t variable = tokens_.count("a variable's number");
                if (variable >= graph_.variableCount()) {
                    source_.fail(tokens_.last(),
                                 fmt::format("a scope names variable {}, but the model has {}, "
                                             "counted from 0",
                                             variable, graph_.variableCount()));
                }
                scopes_.push_back(static_cast<int>(variable));
            }
            starts_.push_back(scopes_.size());
            sizes_.push_back(budget_.add(graph_, scope(factor), tokens_.last()));
        }
    }

    std::span<const int> scope(int factor) const {
        return std::span(scopes_).subspan(starts_[factor], starts_[factor + 1] - starts_[factor]);
    }

    void readTable(int factor) {
        const std::int64_t size = sizes_[factor];
        if (const std::int64_t stated = tokens_.count("the size of a table"); stated != size) {
            source_.fail(
                tokens_.last(),
                fmt::format("the table of factor {} has {} entries, but its scope needs {}", factor,
                            stated, size));
        }
        const std::string_view place = tokens_.last();
        // Runs of equal tables are common, and comparing text is far quicker than parsing it.
        if (factor > 0 && size == sizes_[factor - 1] && tokens_.skip(previousTable_)) {
            graph_.addFactorLike(scope(factor), factor - 1);
            return;
        }
        tokens_.more();
        const std::string_view start = tokens_.rest();
        entries_.resize(std::min(size, tokens_.mostLeft() + 1));
        if (const auto found = tokens_.numbers(entries_, "a table entry");
            static_cast<std::int64_t>(found) < size) {
            source_.fail(source_.end(), fmt::format("the file ends inside the table of factor {}, "
                                                    "after {} of its {} entries",
                                                    factor, found, size));
        }
        previousTable_ = start.substr(0, start.size() - tokens_.rest().size());
        convertEntries();
        source_.at(place, [&] { return graph_.addFactor(scope(factor), entries_); });
    }

    /// A table's child is last in its scope, and so changes fastest. Tables need not sum to 1, but
    /// if they do so only with the child slowest, the file's writer had the order wrong.
    void checkChildOrder(std::string_view header) const {
        std::optional<int> reversed;
        for (int factor = 0; factor < graph_.factorCount(); ++factor) {
            if (scope(factor).empty()) {
                continue;
            }
            const int child = scope(factor).back();
            const auto [fastest, slowest] = childSums(graph_.scores(factor), graph_.states(child));
            if (fastest && !slowest) {
                return;
            }
            reversed = slowest && !fastest ? reversed.value_or(factor) : reversed;
        }
        if (reversed && !childrenComeFirst()) {
            source_.fail(
                header,
                fmt::format("the table of factor {} sums to 1 only if its last variable changes "
                            "slowest, but in UAI it changes fastest; write the tables in that "
                            "order, or begin with MARKOV if they are meant as they are",
                            *reversed));
        }
    }

    /// Whether each variable is the first of exactly one scope.
    bool childrenComeFirst() const {
        std::vector<int> firsts(graph_.variableCount());
        for (int factor = 0; factor < graph_.factorCount(); ++factor) {
            if (!scope(factor).empty()) {
                ++firsts[scope(factor).front()];
            }
        }
        return std::ranges::count(firsts, 1) == graph_.variableCount();
    }

    void convertEntries() {
        double previous = 1;
        double logarithm = 0;
        for (double& entry : entries_) {
            if (unit_ == UaiUnit::Logarithm ? !(entry < -forbidden) : !isProbability(entry)) {
                refuseEntry(&entry - entries_.data());
            }
            if (unit_ == UaiUnit::Probability) {
                if (entry != previous) {
                    previous = entry;
                    logarithm = entry == 0 ? forbidden : std::log(entry);
                }
                entry = logarithm;
            } else if (entry <= forbiddenLogarithm) {
                entry = forbidden;
            }
        }
    }

    void refuseEntry(std::ptrdiff_t index) {
        tokens_.rewind(previousTable_);
        for (std::ptrdiff_t passed = 0; passed <= index; ++passed) {
            tokens_.word("a table entry");
        }
        scoreOfProbability(source_, tokens_.last(), entries_[index]);
    }

    Source& source_;
    Tokens tokens_;
    TableBudget budget_{source_, TableBudget::Tables::Full};
    UaiUnit unit_;
    FactorGraph graph_;
    std::vector<int> scopes_;
    std::vector<std::size_t> starts_{0};
    std::vector<std::int64_t> sizes_;
    std::vector<double> entries_;
    std::string_view previousTable_;
};

Written writeUai(const FactorGraph& graph, const RunControl& control, UaiUnit unit) {
    checkRulesExpand(graph);
    Written written;
    std::string& text = written.text;
    const std::vector<NetworkTable> network = networkTables(graph);
    const auto scopeOf = [&](int factor) {
        return network.empty() ? sortedScope(graph, factor) : network[factor].scope;
    };
    text =
        fmt::format("{}\n{}\n{}\n{}\n", network.empty() ? "MARKOV" : "BAYES", graph.variableCount(),
                    fmt::join(graph.stateCounts(), " "), graph.factorCount());
    WritingPace pace(control);
    for (int factor = 0; factor < graph.factorCount(); ++factor) {
        pace.step();
        const auto scope = scopeOf(factor);
        text +=
            fmt::format("{}{}{}\n", scope.size(), scope.empty() ? "" : " ", fmt::join(scope, " "));
    }
    const double tolerance = unit == UaiUnit::Probability ? 1e-9 * scoreScale(graph, pace) : 0;
    for (int factor = 0; factor < graph.factorCount(); ++factor) {
        const auto scope = scopeOf(factor);
        const std::size_t row = scope.empty() ? 1 : graph.states(scope.back());
        text += fmt::format("\n{}\n", graph.tableSize(scope));
        std::size_t entries = 0;
        for (const double score :
             network.empty() ? scoresForSortedScope(graph, factor, pace) : network[factor].scores) {
            pace.step();
            text += unit == UaiUnit::Logarithm ? fmt::to_string(std::max(score, forbiddenLogarithm))
                                               : probabilityText(score, tolerance);
            text += ++entries % row == 0 ? '\n' : ' ';
        }
    }
    warnOfLostBound(graph, written);
    warnOfLostNames(graph, written);
    return written;
}

} // namespace

Format uaiFormat() {
    return {
        .name = "uai",
        .title = "UAI",
        .extensions = {".uai"},
        .recognises = looksLikeUai,
        .readModel = [](Source& source) { return UaiReader(source, UaiUnit::Probability).read(); },
        .writeModel =
            [](const FactorGraph& graph, const RunControl& control) {
                return writeUai(graph, control, UaiUnit::Probability);
            },
    };
}

Format logUaiFormat() {
    return {
        .name = "lg",
        .title = "UAI with logarithms",
        .extensions = {".lg"},
        .readModel = [](Source& source) { return UaiReader(source, UaiUnit::Logarithm).read(); },
        .writeModel =
            [](const FactorGraph& graph, const RunControl& control) {
                return writeUai(graph, control, UaiUnit::Logarithm);
            },
    };
}

} // namespace tightrope
