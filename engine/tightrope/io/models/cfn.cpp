// toulbar2's cost function networks. They look like JSON, but quotes, commas, colons and tags are
// optional and the two kinds of bracket are the same, so a JSON parser cannot read them.
#include <tightrope/core/words.h>
#include <tightrope/io/formats.h>
#include <tightrope/io/models/cfn_writer.h>
#include <tightrope/io/models/reading.h>
#include <tightrope/io/text/lexer.h>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <unordered_map>

namespace tightrope {
namespace {

constexpr std::string_view cfnOpen = "{[";
constexpr std::string_view cfnClose = "}]";

struct CfnFunction {
    std::string_view place;
    std::string_view name;
    std::vector<int> scope;
    std::int64_t size = 0;
    std::optional<double> fallback;    ///< The score of every entry that is not listed.
    std::vector<std::int64_t> entries; ///< Those listed, if there is a fallback.
    std::vector<double> scores;
    std::string_view sharedWith;
    const CfnFunction* table = nullptr; ///< Itself, or the function whose table it shares.
    double best = 0;
};

/// Undoes JSON's escapes, which scripts use for every letter outside ASCII.
std::string cfnName(std::string_view text) {
    if (text.find('\\') == std::string_view::npos) {
        return std::string(text);
    }
    const auto parsed = nlohmann::json::parse(fmt::format("\"{}\"", text), nullptr, false);
    return parsed.is_string() ? parsed.get<std::string>() : std::string(text);
}

class CfnReader {
public:
    explicit CfnReader(Source& source)
        : source_(source), lexer_(source, "{}[]", ",:"),
          budget_(source, TableBudget::Tables::Sparse) {}

    FactorGraph read() {
        lexer_.expect(cfnOpen);
        readProblem();
        for (openSection("variables"); !lexer_.accept(cfnClose);) {
            readVariable();
        }
        for (openSection("functions"); !lexer_.accept(cfnClose);) {
            readFunction();
        }
        lexer_.expect(cfnClose);
        if (!lexer_.atEnd()) {
            source_.warn(lexer_.peek().text, "ignored what follows the end");
        }
        addFactors();
        return std::move(graph_);
    }

private:
    using Index = std::unordered_map<std::string_view, int>;

    void openSection(std::string_view tag) {
        lexer_.acceptWord(tag);
        if (!lexer_.accept(cfnOpen)) {
            lexer_.failExpecting(inQuotes(tag));
        }
    }

    void readProblem() {
        openSection("problem");
        std::string_view bound;
        const std::string_view place = lexer_.peek().text;
        while (!lexer_.accept(cfnClose)) {
            const std::string_view word = lexer_.word("the problem's name and bound");
            bound = word.starts_with('<') || word.starts_with('>') ? word : bound;
        }
        const auto number = bound.empty() ? std::nullopt : parseNumber(trimmed(bound.substr(1)));
        if (!number || std::isnan(*number)) {
            source_.fail(place, "the problem needs a bound, such as \"mustbe\": \"<100.00\"");
        }
        sign_ = bound[0] == '<' ? -1 : 1;
        bound_ = sign_ * *number;
    }

    void readVariable() {
        std::string_view name;
        if (lexer_.peek().mark == 0 && !parseInteger(lexer_.peek().text)) {
            name = lexer_.word("a variable");
            if (!variables_.emplace(name, graph_.variableCount()).second) {
                source_.fail(name,
                             fmt::format("the variable {} is declared twice", inQuotes(name)));
            }
        }
        const std::string_view place = lexer_.peek().text;
        Index& index = states_.emplace_back();
        std::vector<std::string> states;
        std::optional<std::int64_t> count;
        if (lexer_.accept(cfnOpen)) {
            while (!lexer_.accept(cfnClose)) {
                const std::string_view state = lexer_.word("a state's name");
                index.emplace(state, states.size());
                states.push_back(cfnName(state));
            }
            count = std::ssize(states);
        } else if (count = parseInteger(lexer_.word("a domain")); !count || *count < 0) {
            source_.fail(place, "a domain must be a list of states or their number; interval "
                                "variables cannot be read");
        }
        const int variable = budget_.addVariable(graph_, *count, place);
        graph_.setStateNames(variable, std::move(states));
        if (name != graph_.variableName(variable)) {
            graph_.setVariableName(variable, cfnName(name));
        }
    }

    int readReference(const Index& index, int count, std::string_view noun) {
        const std::string_view name = lexer_.word(fmt::format("a {}", noun));
        if (const auto found = index.find(name); found != index.end()) {
            return found->second;
        }
        const std::int64_t number = parseInteger(name).value_or(-1);
        if (number < 0 || number >= count) {
            source_.fail(name, fmt::format("there is no {} {}", noun, inQuotes(name)));
        }
        return static_cast<int>(number);
    }

    double readScore() {
        const std::string_view place = lexer_.peek().text;
        const double cost = lexer_.number("a cost");
        if (std::isnan(cost)) {
            source_.fail(place, inQuotes(place) + " is not a number");
        }
        return std::isinf(cost) ? forbidden : sign_ * cost + 0.0;
    }

    void readFunction() {
        CfnFunction function{.place = lexer_.peek().text};
        if (lexer_.peek().mark == 0) {
            function.name = lexer_.word("a function");
        }
        lexer_.expect(cfnOpen);
        for (openSection("scope"); !lexer_.accept(cfnClose);) {
            function.scope.push_back(readReference(variables_, graph_.variableCount(), "variable"));
        }
        function.size = budget_.add(graph_, function.scope, function.place);
        if (lexer_.acceptWord("type")) {
            source_.fail(function.place,
                         fmt::format("only tables can be read, not functions of type {}",
                                     inQuotes(lexer_.peek().text)));
        }
        if (lexer_.acceptWord("defaultcost") || parseNumber(lexer_.peek().text)) {
            function.fallback = readScore();
        }
        lexer_.acceptWord("costs");
        if (lexer_.accept(cfnOpen)) {
            readCosts(function);
        } else {
            function.sharedWith = lexer_.word("a list of costs");
        }
        lexer_.expect(cfnClose);
        if (!function.name.empty() && function.sharedWith.empty()) {
            tables_.emplace(function.name, functions_.size());
        }
        functions_.push_back(std::move(function));
    }

    void readCosts(CfnFunction& function) {
        while (!lexer_.accept(cfnClose)) {
            if (function.fallback) {
                std::int64_t& entry = function.entries.emplace_back();
                for (const int variable : function.scope) {
                    const int states = graph_.states(variable);
                    entry = entry * states + readReference(states_[variable], states, "state");
                }
            }
            function.scores.push_back(readScore());
        }
        if (!function.fallback && std::ssize(function.scores) != function.size) {
            source_.fail(function.place,
                         fmt::format("the table has {} entries, but its scope needs {}",
                                     function.scores.size(), function.size));
        }
        std::vector<std::int64_t> sorted = function.entries;
        std::ranges::sort(sorted);
        if (std::ranges::adjacent_find(sorted) != sorted.end()) {
            source_.fail(function.place, "the table lists a tuple twice");
        }
        function.best =
            std::ssize(function.scores) < function.size ? *function.fallback : forbidden;
        for (const double score : function.scores) {
            function.best = std::max(function.best, score);
        }
    }

    const CfnFunction* sharedTable(const CfnFunction& function) const {
        const auto found = tables_.find(function.sharedWith);
        const auto states = [&](int variable) { return graph_.states(variable); };
        if (found == tables_.end() ||
            !std::ranges::equal(function.scope, functions_[found->second].scope, {}, states,
                                states)) {
            source_.fail(function.sharedWith,
                         fmt::format("there is no table {} over domains of these sizes",
                                     inQuotes(function.sharedWith)));
        }
        return &functions_[found->second];
    }

    /// An entry is forbidden if the total cannot beat the bound, whatever the other tables give.
    void addFactors() {
        double best = 0;
        for (CfnFunction& function : functions_) {
            function.table = function.sharedWith.empty() ? &function : sharedTable(function);
            best += function.table->best == forbidden ? 0 : function.table->best;
        }
        for (const CfnFunction& function : functions_) {
            source_.reached(function.place);
            const CfnFunction& table = *function.table;
            auto scores =
                table.fallback ? std::vector<double>(table.size, *table.fallback) : table.scores;
            for (std::size_t listed = 0; listed < table.entries.size(); ++listed) {
                scores[table.entries[listed]] = table.scores[listed];
            }
            const double others = best - table.best;
            std::ranges::replace_if(
                scores, [&](double score) { return score + others <= bound_; }, forbidden);
            const int factor = source_.at(function.place,
                                          [&] { return graph_.addFactor(function.scope, scores); });
            if (function.name != graph_.factorName(factor)) {
                graph_.setFactorName(factor, cfnName(function.name));
            }
        }
    }

    Source& source_;
    Lexer lexer_;
    TableBudget budget_;
    FactorGraph graph_;
    double sign_ = 1;  ///< Turns a cost into a score.
    double bound_ = 0; ///< As a score.
    Index variables_;
    Index tables_;
    std::vector<Index> states_;
    std::vector<CfnFunction> functions_;
};

} // namespace

Format cfnFormat() {
    return {
        .name = "cfn",
        .title = "toulbar2 CFN",
        .extensions = {".cfn"},
        .recognises =
            [](std::string_view start) { return start.find("mustbe") != std::string_view::npos; },
        .readModel = [](Source& source) { return CfnReader(source).read(); },
        .writeModel = writeCfn};
}

} // namespace tightrope
