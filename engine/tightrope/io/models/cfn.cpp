// toulbar2's cost function networks. They look like JSON, but quotes, commas, colons and tags are
// optional and the two kinds of bracket are the same, so a JSON parser cannot read them.
#include <tightrope/core/words.h>
#include <tightrope/io/formats.h>
#include <tightrope/io/models/cfn_parameters.h>
#include <tightrope/io/models/cfn_writer.h>
#include <tightrope/io/models/cost_network.h>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <unordered_map>
#include <utility>

namespace tightrope {
namespace {

/// The parts of a function, as they are found.
struct CfnFunction {
    std::optional<std::vector<int>> scope;
    std::optional<double> fallback; ///< The score of every entry that is not listed.
    std::string_view word;          ///< Its type, or the name of the table that it shares.
    bool hasType = false;
    bool hasCosts = false;
    bool hasParameters = false;

    bool isWhole() const {
        return scope && (hasCosts || (!word.empty() && (hasParameters || !hasType)));
    }
};

/// Undoes JSON's escapes, which scripts use for every letter outside ASCII.
std::string cfnName(std::string_view text) {
    if (text.find('\\') == std::string_view::npos) {
        return std::string(text);
    }
    const auto parsed = nlohmann::json::parse(fmt::format("\"{}\"", text), nullptr, false);
    return parsed.is_string() ? parsed.get<std::string>() : std::string(text);
}

class CfnReader final : CfnParameters {
public:
    explicit CfnReader(Source& source)
        : CfnParameters(source), source_(source),
          lexer_(source, "{}[]", ",:", Lexer::Comments::Hash), network_(source) {}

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
        shareTables();
        return network_.finish(bound_);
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
        } else if (count = parseInteger(lexer_.word("a domain")); !count) {
            source_.fail(place, "a domain must be a list of states or their number");
        }
        const int variable = network_.addVariable(*count, place);
        graph_.setStateNames(variable, std::move(states));
        if (name != graph_.variableName(variable)) {
            graph_.setVariableName(variable, cfnName(name));
        }
    }

    /// By name or by number. What has no name is called x0, x1 or v0, v1.
    int variableNamed(std::string_view name) const override {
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

    double scoreOfCost(std::string_view text) const override {
        const double cost = parseNumber(text).value_or(NAN);
        if (std::isnan(cost)) {
            source_.fail(text, inQuotes(text) + " is not a number");
        }
        if (cost == forbidden && sign_ < 0) {
            source_.fail(text, "a cost of minus infinity would make every other cost meaningless");
        }
        return std::isinf(cost) ? forbidden : sign_ * cost + 0.0;
    }

    void readFunction() {
        const std::string_view place = lexer_.peek().text;
        const std::string_view name = lexer_.peek().mark == 0 ? lexer_.word("a function") : "";
        CfnFunction parts;
        costs_.clear();
        for (lexer_.expect(cfnOpen); !parts.isWhole() || !lexer_.accept(cfnClose);) {
            readPart(parts);
        }
        const int function = network_.addFunction(*parts.scope, place, cfnName(name));
        if (parts.hasParameters) {
            network_.setNamedFunction(function, parts.word, *this);
            finishParameters();
        } else if (!parts.word.empty()) {
            sharers_.emplace_back(function, parts.word);
        } else {
            setCosts(function, parts, place);
            tables_.emplace(name, function);
        }
    }

    /// Tagged parts come in any order. Without tags, the scope is first. After it a list holds
    /// costs, unless a word comes before the list: then they are a type and its parameters.
    void readPart(CfnFunction& parts) {
        const bool isOpen = !parts.hasCosts && !parts.hasParameters;
        if (!parts.fallback &&
            (lexer_.acceptWord("defaultcost") || parseNumber(lexer_.peek().text))) {
            parts.fallback = scoreOfCost(lexer_.word("a cost"));
        } else if (!parts.scope && (lexer_.acceptWord("scope") || lexer_.peek().mark != 0)) {
            parts.scope.emplace();
            for (lexer_.expect(cfnOpen); !lexer_.accept(cfnClose);) {
                parts.scope->push_back(variableNamed(lexer_.word("a variable")));
            }
        } else if (!parts.hasCosts && parts.word.empty() && lexer_.acceptWord("type")) {
            parts.word = lexer_.word("the function's type");
            parts.hasType = true;
        } else if (isOpen && (lexer_.acceptWord("params") ||
                              (!parts.word.empty() &&
                               cfnOpen.find(lexer_.peek().mark) != std::string_view::npos))) {
            readParameters(lexer_);
            parts.hasParameters = true;
        } else if (isOpen && parts.word.empty() && (lexer_.acceptWord("costs") || parts.scope)) {
            parts.hasCosts = lexer_.accept(cfnOpen);
            parts.word = parts.hasCosts ? "" : lexer_.word("a list of costs");
            while (parts.hasCosts && !lexer_.accept(cfnClose)) {
                costs_.push_back(lexer_.word("a cost"));
            }
        } else {
            lexer_.failExpecting(!parts.scope      ? "'scope'"
                                 : parts.isWhole() ? "the end of the function"
                                 : parts.hasType   ? "'params'"
                                                   : "'type'");
        }
    }

    void setCosts(int function, const CfnFunction& parts, std::string_view place) {
        const std::vector<int>& scope = *parts.scope;
        const std::size_t width = parts.fallback ? scope.size() + 1 : 1;
        if (costs_.size() % width != 0) {
            source_.fail(costs_.back(),
                         fmt::format("the last tuple is cut short: each needs {} and a cost",
                                     counted(std::ssize(scope), "state")));
        }
        SparseTable table{.otherwise = parts.fallback.value_or(0)};
        table.scores.reserve(costs_.size() / width);
        for (auto word = costs_.begin(); word != costs_.end();) {
            source_.reached(*word);
            for (const int variable : std::span(scope).first(width - 1)) {
                table.states.push_back(stateNamed(variable, *word++));
            }
            table.scores.push_back(scoreOfCost(*word++));
        }
        if (!parts.fallback) {
            network_.setTable(function, std::move(table.scores));
        } else if (network_.setSparseTable(function, std::move(table))) {
            source_.fail(place, "the table lists a tuple twice");
        }
    }

    void shareTables() {
        for (const auto& [function, name] : std::exchange(sharers_, {})) {
            const auto found = tables_.find(name);
            if (found == tables_.end() || !network_.shareTable(function, found->second)) {
                source_.fail(name, fmt::format("there is no table {} over domains of these sizes",
                                               inQuotes(name)));
            }
        }
        tables_ = Index();
    }

    Source& source_;
    Lexer lexer_;
    CostNetwork network_;
    FactorGraph& graph_ = network_.graph();
    double sign_ = 1;  ///< Turns a cost into a score.
    double bound_ = 0; ///< As a score.
    Index variables_;
    Index tables_;
    std::vector<Index> states_;
    std::vector<std::pair<int, std::string_view>> sharers_; ///< A function, and its table's name.
    std::vector<std::string_view> costs_;                   ///< Of the function that is being read.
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
