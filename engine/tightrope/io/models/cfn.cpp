// toulbar2's cost function networks. They look like JSON, but quotes, commas, colons and tags are
// optional and the two kinds of bracket are the same, so a JSON parser cannot read them.
#include <tightrope/core/words.h>
#include <tightrope/io/formats.h>
#include <tightrope/io/models/cfn_writer.h>
#include <tightrope/io/models/reading.h>
#include <tightrope/io/text/lexer.h>
#include <tightrope/model/score_range.h>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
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
        : source_(source), lexer_(source, "{}[]", ",:", Lexer::Hashes::Comments),
          budget_(source, TableBudget::Tables::Sparse) {}

    FactorGraph read() {
        lexer_.expect(cfnOpen);
        readSections();
        if (lexer_.atEnd()) {
            source_.warn(source_.end(), "the last closing bracket is missing");
        } else {
            lexer_.expect(cfnClose);
        }
        if (!lexer_.atEnd()) {
            const Lexeme next = lexer_.peek();
            while (lexer_.accept(cfnClose)) {
            }
            if (!lexer_.atEnd()) {
                source_.fail(lexer_.peek().text,
                             "the problem has ended before this; a bracket may close too early");
            }
            source_.warn(next.text, "ignored closing brackets after the end");
        }
        addFactors();
        return std::move(graph_);
    }

private:
    using Index = std::unordered_map<std::string_view, int>;

    /// JSON's keys come in any order, so functions may have to wait for the bound and the
    /// variables.
    void readSections() {
        constexpr std::array<std::string_view, 3> tags{"problem", "variables", "functions"};
        std::array<bool, tags.size()> seen{};
        std::optional<Lexer> waiting;
        for (std::size_t count = 0; count < tags.size(); ++count) {
            const auto tagged = std::ranges::find_if(
                tags, [&](auto tag) { return equalsIgnoringCase(lexer_.peek().text, tag); });
            const auto due = std::ranges::find(seen, false) - seen.begin();
            const auto section =
                tagged != tags.end() && !seen[tagged - tags.begin()] ? tagged - tags.begin() : due;
            seen[section] = true;
            lexer_.acceptWord(tags[section]);
            if (!lexer_.accept(cfnOpen)) {
                lexer_.failExpecting(inQuotes(tags[section]));
            }
            if (section == 0) {
                readProblem();
            } else if (section == 1) {
                readEach(&CfnReader::readVariable);
            } else if (count + 1 == tags.size()) {
                readEach(&CfnReader::readFunction);
            } else {
                waiting = lexer_;
                skipList();
            }
        }
        if (waiting) {
            std::swap(lexer_, *waiting);
            readEach(&CfnReader::readFunction);
            lexer_ = *waiting;
        }
    }

    void readEach(void (CfnReader::*readOne)()) {
        while (!lexer_.accept(cfnClose)) {
            (this->*readOne)();
        }
    }

    /// Goes past the bracket that closes the one just read.
    void skipList() {
        for (std::int64_t depth = 1; depth > 0;) {
            const char mark = lexer_.take("a closing bracket").mark;
            depth += mark == 0 ? 0 : cfnOpen.find(mark) != std::string_view::npos ? 1 : -1;
        }
    }

    void readProblem() {
        std::string_view bound;
        const std::string_view place = lexer_.peek().text;
        for (bool tagged = false; !lexer_.accept(cfnClose);) {
            const bool tag = lexer_.acceptWord("mustbe");
            const std::string_view word = lexer_.word("the problem's name and bound");
            if (tag || (!tagged && (word.starts_with('<') || word.starts_with('>')))) {
                bound = word;
                tagged = tag;
            }
        }
        const bool compares = bound.starts_with('<') || bound.starts_with('>');
        const auto number = compares ? parseNumber(trimmed(bound.substr(1))) : std::nullopt;
        sign_ = bound.starts_with('<') ? -1 : 1;
        if (!number || !(sign_ * *number < -forbidden)) {
            source_.fail(place, "the problem needs a bound, such as \"mustbe\": \"<100.00\"");
        }
        bound_ = sign_ * *number + 0.0;
    }

    void readVariable() {
        std::string_view name;
        // Taken for a number of states, such a key would shift every variable after it.
        if (const Lexeme& next = lexer_.peek();
            next.quoted && parseInteger(next.text) && *(next.text.end() + 1) == ':') {
            source_.fail(
                next.text,
                "a variable's name must not be a number, which in a scope means its place");
        }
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
                if (!index.emplace(state, states.size()).second) {
                    source_.fail(state,
                                 fmt::format("the state {} is listed twice", inQuotes(state)));
                }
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

    /// By name or by number. What has no name is called x0, x1 or v0, v1.
    int variableNamed(std::string_view name) const {
        if (const auto found = variables_.find(name); found != variables_.end()) {
            return found->second;
        }
        const std::int64_t number = parseInteger(name.substr(name.starts_with('x'))).value_or(-1);
        if (number < 0 || number >= graph_.variableCount() ||
            (name.starts_with('x') && graph_.hasVariableName(static_cast<int>(number)))) {
            source_.fail(name, "there is no variable " + inQuotes(name));
        }
        return static_cast<int>(number);
    }

    int stateNamed(int variable, std::string_view name) const {
        const Index& index = states_[variable];
        if (const auto found = index.find(name); found != index.end()) {
            return found->second;
        }
        const std::int64_t number =
            parseInteger(name.substr(index.empty() && name.starts_with('v'))).value_or(-1);
        if (number < 0 || number >= graph_.states(variable)) {
            source_.fail(name, "there is no state " + inQuotes(name));
        }
        return static_cast<int>(number);
    }

    double scoreOfCost(std::string_view text) const {
        source_.reached(text);
        const double cost = parseNumber(text).value_or(NAN);
        if (std::isnan(cost)) {
            source_.fail(text, inQuotes(text) + " is not a number");
        }
        if (cost == forbidden && sign_ < 0) {
            source_.fail(text, "a cost of minus infinity would make every other cost meaningless");
        }
        return std::isinf(cost) ? forbidden : sign_ * cost + 0.0;
    }

    /// Tagged parts come in any order. Without tags, the scope is first and the costs are last.
    void readFunction() {
        CfnFunction function{.place = lexer_.peek().text};
        if (lexer_.peek().mark == 0) {
            function.name = lexer_.word("a function");
        }
        lexer_.expect(cfnOpen);
        bool hasScope = false;
        bool hasCosts = false;
        costs_.clear();
        while (!hasScope || !hasCosts || !lexer_.accept(cfnClose)) {
            if (lexer_.acceptWord("type") || lexer_.acceptWord("params")) {
                source_.fail(function.place,
                             "only tables can be read, not global or arithmetic cost functions");
            } else if (!function.fallback &&
                       (lexer_.acceptWord("defaultcost") || parseNumber(lexer_.peek().text))) {
                function.fallback = scoreOfCost(lexer_.word("a cost"));
            } else if (!hasScope && (lexer_.acceptWord("scope") || lexer_.peek().mark != 0)) {
                for (lexer_.expect(cfnOpen); !lexer_.accept(cfnClose);) {
                    function.scope.push_back(variableNamed(lexer_.word("a variable")));
                }
                hasScope = true;
            } else if (!hasCosts && (lexer_.acceptWord("costs") || hasScope)) {
                listCosts(function);
                hasCosts = true;
            } else {
                lexer_.failExpecting(hasScope ? "the end of the function" : "'scope'");
            }
        }
        function.size = budget_.add(graph_, function.scope, function.place);
        if (function.sharedWith.empty()) {
            readCosts(function);
            tables_.emplace(function.name, functions_.size());
        }
        functions_.push_back(std::move(function));
    }

    void listCosts(CfnFunction& function) {
        if (!lexer_.accept(cfnOpen)) {
            function.sharedWith = lexer_.word("a list of costs");
            return;
        }
        while (!lexer_.accept(cfnClose)) {
            costs_.push_back(lexer_.word("a cost"));
        }
    }

    void readCosts(CfnFunction& function) {
        const std::size_t width = function.fallback ? function.scope.size() + 1 : 1;
        if (costs_.size() % width != 0) {
            source_.fail(costs_.back(),
                         fmt::format("the last tuple is cut short: each needs {} and a cost",
                                     counted(std::ssize(function.scope), "state")));
        }
        for (auto word = costs_.begin(); word != costs_.end();) {
            if (function.fallback) {
                std::int64_t& entry = function.entries.emplace_back();
                for (const int variable : function.scope) {
                    entry = entry * graph_.states(variable) + stateNamed(variable, *word++);
                }
            }
            function.scores.push_back(scoreOfCost(*word++));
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
    /// The bound itself is kept if it can rule out more than that.
    void addFactors() {
        double best = 0;
        for (CfnFunction& function : functions_) {
            function.table = function.sharedWith.empty() ? &function : sharedTable(function);
            best += function.table->best == forbidden ? 0 : function.table->best;
        }
        std::unordered_map<const CfnFunction*, std::pair<int, double>>
            firstUses; // A factor, and its least score.
        double worst = 0;
        for (const CfnFunction& function : functions_) {
            source_.reached(function.place);
            const int factor = graph_.factorCount();
            const auto [first, fresh] = firstUses.try_emplace(function.table, factor, 0);
            auto& [owner, least] = first->second;
            if (fresh) {
                const auto scores = scoresOf(*function.table, best - function.table->best);
                source_.at(function.place,
                           [&] { return graph_.addFactor(function.scope, scores); });
                least = allowedRange(scores).first;
            } else {
                graph_.addFactorLike(function.scope, owner);
            }
            worst += least;
            if (function.name != graph_.factorName(factor)) {
                graph_.setFactorName(factor, cfnName(function.name));
            }
        }
        if (std::isfinite(bound_) && worst <= bound_ + 1e-12 * std::abs(bound_)) {
            graph_.setScoreToBeat(bound_);
        }
    }

    std::vector<double> scoresOf(const CfnFunction& table, double bestOfOthers) const {
        auto scores =
            table.fallback ? std::vector<double>(table.size, *table.fallback) : table.scores;
        for (std::size_t listed = 0; listed < table.entries.size(); ++listed) {
            scores[table.entries[listed]] = table.scores[listed];
        }
        std::ranges::replace_if(
            scores, [&](double score) { return score + bestOfOthers <= bound_; }, forbidden);
        return scores;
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
    std::vector<std::string_view> costs_; ///< Of the function that is being read.
};

} // namespace

Format cfnFormat() {
    return {.name = "cfn",
            .title = "toulbar2 CFN",
            .extensions = {".cfn"},
            .recognises =
                [](std::string_view start) {
                    return start.find("mustbe") != std::string_view::npos ||
                           (start.find("\"functions\"") != std::string_view::npos &&
                            start.find("\"costs\"") != std::string_view::npos);
                },
            .readModel = [](Source& source) { return CfnReader(source).read(); },
            .writeModel = writeCfn};
}

} // namespace tightrope
