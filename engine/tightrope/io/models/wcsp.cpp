// toulbar2's older format: a header, the domains' sizes, and cost functions as sparse tables or by
// name. All of it is words between white space.
#include <tightrope/core/words.h>
#include <tightrope/io/formats.h>
#include <tightrope/io/models/cost_network.h>
#include <tightrope/io/models/wcsp_writer.h>

#include <fmt/format.h>

#include <algorithm>

namespace tightrope {
namespace {

class WcspReader final : FunctionParameters {
public:
    explicit WcspReader(Source& source) : source_(source), tokens_(source), network_(source) {}

    FactorGraph read() {
        tokens_.word("the problem's name");
        const std::int64_t variables = promised("variable");
        tokens_.count("the size of the largest domain");
        const std::int64_t functions = promised("cost function");
        const double bound = scoreOfCost(tokens_.word("the upper bound"));
        for (std::int64_t variable = 0; variable < variables; ++variable) {
            const std::int64_t states = signedCount("the size of a domain");
            network_.addVariable(states, tokens_.last());
        }
        for (std::int64_t function = 0; function < functions; ++function) {
            readFunction();
        }
        finishTables(source_, tokens_);
        return network_.finish(bound);
    }

private:
    /// A count of things that each take at least `width` words.
    std::int64_t promised(std::string_view noun, std::int64_t width = 1) {
        return checked(tokens_.count(fmt::format("the number of {}s", noun)), noun, width);
    }

    std::int64_t checked(std::int64_t count, std::string_view noun, std::int64_t width) const {
        if (count > tokens_.mostLeft() / width) {
            source_.fail(tokens_.last(),
                         fmt::format("the file is too short for {}", counted(count, noun)));
        }
        return count;
    }

    /// In this format a minus sign marks a count as special.
    std::int64_t signedCount(std::string_view what) {
        const bool isNegative =
            tokens_.more() && tokens_.rest().starts_with('-') && isDigit(tokens_.rest().data()[1]);
        if (isNegative) {
            tokens_.rewind(tokens_.rest().substr(1));
        }
        return isNegative ? -tokens_.count(what) : tokens_.count(what);
    }

    void readFunction() {
        const std::int64_t arity = signedCount("the number of variables in a scope");
        const std::string_view place = tokens_.last();
        std::vector<int> scope(checked(std::abs(arity), "variable", 1));
        for (int& variable : scope) {
            variable = variableNamed(tokens_.word("a variable"));
        }
        const int function = network_.addFunction(scope, place);
        if (tokens_.skip("-1")) {
            if (arity < 0) {
                source_.fail(place, "only a table can be shared");
            }
            network_.setNamedFunction(function, tokens_.word("the function's name"), *this);
            return;
        }
        const double otherwise = scoreOfCost(tokens_.word("the default cost"));
        const std::int64_t tuples = signedCount("the number of tuples");
        if (tuples < 0) {
            share(function, -tuples, scope.size(), otherwise);
            return;
        }
        SparseTable table{.otherwise = otherwise};
        for (auto left = checked(tuples, "tuple", std::ssize(scope) + 1); left > 0; --left) {
            for (const int variable : scope) {
                table.states.push_back(readState(variable));
            }
            table.scores.push_back(scoreOfCost(tokens_.word("a cost")));
        }
        if (network_.setSparseTable(function, std::move(table))) {
            source_.warn(place, "the table lists a tuple twice; its last cost counts");
        }
        if (arity < 0) {
            shared_.emplace_back(function, otherwise);
        }
    }

    void share(int function, std::int64_t number, std::size_t arity, double otherwise) {
        if (number > std::ssize(shared_) ||
            !network_.shareTable(function, shared_[number - 1].first)) {
            source_.fail(tokens_.last(), fmt::format("there is no shared table {} over domains of "
                                                     "these sizes before this",
                                                     number));
        }
        // Up to three variables, toulbar2 takes the default from the shared table.
        if (arity > 3 && otherwise != shared_[number - 1].second) {
            source_.fail(tokens_.last(),
                         fmt::format("the default cost must be that of shared table {}", number));
        }
    }

    int readState(int variable) {
        const std::int64_t state = tokens_.count("a state");
        if (state >= network_.graph().states(variable)) {
            source_.fail(tokens_.last(),
                         fmt::format("variable {} has no state {}: it has {}, counted from 0",
                                     variable, state, network_.graph().states(variable)));
        }
        return static_cast<int>(state);
    }

    std::string_view word(std::string_view tag) override {
        return tokens_.word(fmt::format("the function's {}", tag));
    }

    Words list(std::string_view tag, int width, std::optional<std::int64_t> count) override {
        Words words(width * (count ? checked(*count, "value", width) : promised("value", width)));
        std::ranges::generate(words, [&] { return word(tag); });
        return words;
    }

    std::vector<Words> lists(std::string_view tag, int width, std::int64_t count) override {
        std::vector<Words> all(count);
        std::ranges::generate(all, [&] { return list(tag, width, {}); });
        return all;
    }

    std::optional<std::int64_t> earlyCount() override { return promised("variable"); }

    double scoreOfCost(std::string_view text) const override {
        const double cost = parseNumber(text).value_or(-1);
        if (!(cost >= 0)) {
            source_.fail(text, "expected a cost of 0 or more, found " + inQuotes(text));
        }
        return 0 - cost;
    }

    int variableNamed(std::string_view text) const override {
        const std::int64_t variable = parseInteger(text).value_or(-1);
        if (variable < 0 || variable >= variableCount()) {
            source_.fail(text, fmt::format("there is no variable {}: the model has {}, counted "
                                           "from 0",
                                           inQuotes(text), variableCount()));
        }
        return static_cast<int>(variable);
    }

    int variableCount() const { return graph_.variableCount(); }

    Source& source_;
    Tokens tokens_;
    CostNetwork network_;
    const FactorGraph& graph_ = network_.graph();
    std::vector<std::pair<int, double>> shared_; ///< Each such function, with its default score.
};

/// A name and four counts, and then a line of the domains' sizes.
bool looksLikeWcsp(std::string_view start) {
    start = afterComments(start, '#');
    const auto header = split(trimmed(takeUntil(start, '\n')), ' ');
    const auto sizes = split(trimmed(takeUntil(start, '\n')), ' ');
    const auto isWhole = [](std::string_view word) { return parseInteger(word).has_value(); };
    return header.size() == 5 && !parseNumber(header[0]) &&
           std::all_of(header.begin() + 1, header.end(), isWhole) &&
           std::ranges::all_of(sizes, isWhole) &&
           (std::ssize(sizes) == parseInteger(header[1]) || (start.empty() && sizes.size() > 100));
}

} // namespace

Format wcspFormat() {
    return {.name = "wcsp",
            .title = "toulbar2 WCSP",
            .extensions = {".wcsp"},
            .recognises = looksLikeWcsp,
            .readModel = [](Source& source) { return WcspReader(source).read(); },
            .writeModel = writeWcsp};
}

} // namespace tightrope
