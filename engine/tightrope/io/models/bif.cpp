// The Bayesian Interchange Format, as bnlearn, pgmpy and JavaBayes write it.
#include <tightrope/core/words.h>
#include <tightrope/io/formats.h>
#include <tightrope/io/models/bif_names.h>
#include <tightrope/io/models/bif_writer.h>
#include <tightrope/io/models/reading.h>

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

namespace tightrope {
namespace {

struct BifRow {
    std::string_view place;
    std::vector<Lexeme> given; ///< The parents' states.
    std::vector<double> scores;
};

struct BifTable {
    std::vector<Lexeme> heading;
    std::vector<BifName> names; ///< The child, then its parents.
    std::optional<BifRow> whole;
    std::optional<BifRow> fallback;
    std::vector<BifRow> rows;
    std::vector<int> scope;
};

class BifReader {
public:
    explicit BifReader(Source& source)
        : source_(source), lexer_(source, "{}()[];,|", "", Lexer::Comments::OnlyC) {}

    FactorGraph read() {
        while (!lexer_.atEnd()) {
            if (lexer_.acceptWord("network")) {
                lexer_.skipPast('{');
                while (!lexer_.accept("}")) {
                    skipProperty("'property' or '}'");
                }
            } else if (lexer_.acceptWord("variable")) {
                readVariable();
            } else if (lexer_.acceptWord("probability")) {
                readProbability();
            } else if (!lexer_.accept(";")) {
                lexer_.failExpecting("'network', 'variable' or 'probability'");
            }
        }
        findScopes();
        for (const BifTable& table : tables_) {
            source_.reached(table.names[0].place);
            const int factor = source_.at(table.names[0].place, [&] {
                return graph_.addFactor(table.scope, scoresOf(table));
            });
            graph_.setFactorName(factor, fmt::format("P({})", table.names[0].text));
        }
        return std::move(graph_);
    }

private:
    using Index = std::unordered_map<std::string, int>;

    void skipProperty(std::string_view expected) {
        if (!equalsIgnoringCase(lexer_.peek().text, "property")) {
            lexer_.failExpecting(expected);
        }
        lexer_.skipPast(';');
    }

    /// A name may hold any mark but a brace.
    std::vector<Lexeme> lexemesUpTo(char brace, std::string_view what) {
        std::vector<Lexeme> lexemes;
        while (!lexer_.accept({&brace, 1})) {
            if (lexer_.peek().mark == '{' || lexer_.peek().mark == '}') {
                lexer_.failExpecting(what);
            }
            lexemes.push_back(lexer_.take(what));
        }
        return lexemes;
    }

    void readVariable() {
        const std::string_view namePlace = lexer_.peek().text;
        const auto names = bifNames(lexemesUpTo('{', "a variable's name"), 1);
        if (names.size() != 1) {
            source_.fail(namePlace, "a variable needs one name");
        }
        const std::string& name = names[0].text;
        if (!variables_.emplace(name, graph_.variableCount()).second) {
            source_.fail(namePlace,
                         fmt::format("the variable {} is declared twice", inQuotes(name)));
        }
        places_.push_back(namePlace);
        while (!lexer_.acceptWord("type")) {
            skipProperty("'type'");
        }
        if (!lexer_.acceptWord("discrete")) {
            lexer_.failExpecting("'discrete', the only type that can be read");
        }
        lexer_.expect("[");
        const std::string_view place = lexer_.peek().text;
        const double count = lexer_.number("the number of states");
        lexer_.expect("]");
        lexer_.expect("{");
        const auto states =
            bifNames(lexemesUpTo('}', "a state's name"),
                     count >= 0 && count < 1e9 ? static_cast<std::size_t>(count) : 0);
        if (static_cast<double>(states.size()) != count) {
            source_.fail(place, fmt::format("{} should have {} states, but lists {}",
                                            inQuotes(name), count, states.size()));
        }
        Index& index = states_.emplace_back();
        std::vector<std::string> stateNames;
        for (const BifName& state : states) {
            if (!index.emplace(state.text, index.size()).second) {
                source_.fail(state.place,
                             fmt::format("the state {} is listed twice", inQuotes(state.text)));
            }
            stateNames.push_back(state.text);
        }
        const int variable = budget_.addVariable(graph_, std::ssize(states), place);
        graph_.setVariableName(variable, name);
        graph_.setStateNames(variable, std::move(stateNames));
        lexer_.accept(";");
        while (!lexer_.accept("}")) {
            skipProperty("'property' or '}'");
        }
    }

    double scoreOf(const Lexeme& entry) const {
        const auto probability = parseNumber(entry.text);
        if (!probability) {
            source_.fail(entry.text,
                         "expected a probability or ';', found " + inQuotes(entry.text));
        }
        return scoreOfProbability(source_, entry.text, *probability);
    }

    BifRow readNumbers(std::string_view place) {
        BifRow row{.place = place};
        while (!lexer_.accept(";")) {
            if (!lexer_.accept(",|")) {
                row.scores.push_back(scoreOf(lexer_.take("a probability or ';'")));
            }
        }
        return row;
    }

    /// A state's name may hold brackets and semicolons, as "(0;5)" does, so the states end only at
    /// a ")" that has no other bracket between it and the next ";".
    BifRow readRow(std::string_view place) {
        BifRow row{.place = place};
        std::optional<std::size_t> end;
        while (!end || !lexer_.accept(";")) {
            if (lexer_.peek().mark == '}') {
                lexer_.failExpecting(end ? "';'" : "')'");
            }
            const char mark = row.given.emplace_back(lexer_.take("a row of probabilities")).mark;
            if (mark == ')') {
                end = row.given.size() - 1;
            } else if (mark != 0 && mark != ',' && mark != '|') {
                end.reset();
            }
        }
        for (const Lexeme& entry : std::span(row.given).subspan(*end + 1)) {
            if (entry.mark == 0) {
                row.scores.push_back(scoreOf(entry));
            }
        }
        row.given.resize(*end);
        row.given.shrink_to_fit();
        return row;
    }

    void readProbability() {
        BifTable& table = tables_.emplace_back();
        lexer_.expect("(");
        const std::string_view start = lexer_.peek().text;
        table.heading = lexemesUpTo('{', "a variable's name");
        if (table.heading.size() < 2 || table.heading.back().mark != ')') {
            source_.fail(start, "expected the names of variables, and then ')'");
        }
        table.heading.pop_back();
        while (!lexer_.accept("}")) {
            const std::string_view place = lexer_.peek().text;
            if (lexer_.acceptWord("table")) {
                table.whole = readNumbers(place);
            } else if (lexer_.acceptWord("default")) {
                table.fallback = readNumbers(place);
            } else if (lexer_.accept("(")) {
                table.rows.push_back(readRow(place));
            } else {
                skipProperty("'table', 'default' or a row of probabilities");
            }
        }
    }

    int find(const Index& index, const BifName& name, std::string_view noun) const {
        const auto found = index.find(name.text);
        if (found == index.end()) {
            source_.fail(name.place,
                         fmt::format("there is no {} named {}", noun, inQuotes(name.text)));
        }
        return found->second;
    }

    void findScopes() {
        std::vector<bool> described(graph_.variableCount());
        for (BifTable& table : tables_) {
            table.names = bifNames(table.heading, [&](const std::vector<BifName>& names) {
                return std::ranges::all_of(
                    names, [&](const BifName& name) { return variables_.contains(name.text); });
            });
            if (table.names.empty()) {
                source_.fail(table.heading[0].text, "expected a variable's name");
            }
            for (const BifName& name : table.names) {
                table.scope.push_back(find(variables_, name, "variable"));
            }
            const auto& [child, place] = table.names[0];
            budget_.add(graph_, table.scope, place);
            if (described[table.scope[0]]) {
                source_.fail(place, inQuotes(child) + " has a table already");
            }
            described[table.scope[0]] = true;
        }
        // A file that is cut short between two blocks shows in no other way.
        for (int variable = 0; variable < graph_.variableCount(); ++variable) {
            if (!described[variable]) {
                source_.fail(places_[variable], inQuotes(graph_.variableName(variable)) +
                                                    " has no table of probabilities");
            }
        }
    }

    void checkLength(const BifRow& row, std::int64_t needed) const {
        if (std::ssize(row.scores) != needed) {
            source_.fail(row.place, fmt::format("{} probabilities are needed here, not {}", needed,
                                                row.scores.size()));
        }
    }

    std::int64_t columnOf(const BifTable& table, const BifRow& row) const {
        const auto given = bifNames(row.given, table.scope.size() - 1);
        if (given.size() + 1 != table.scope.size()) {
            source_.fail(row.place, fmt::format("the row names {}, but {} has {}",
                                                counted(std::ssize(given), "state"),
                                                inQuotes(table.names[0].text),
                                                counted(std::ssize(table.scope) - 1, "parent")));
        }
        std::int64_t column = 0;
        for (std::size_t parent = 0; parent < given.size(); ++parent) {
            const int variable = table.scope[parent + 1];
            column =
                column * graph_.states(variable) + find(states_[variable], given[parent], "state");
        }
        return column;
    }

    std::vector<double> scoresOf(const BifTable& table) const {
        const int states = graph_.states(table.scope[0]);
        const std::int64_t columns = graph_.tableSize(table.scope) / states;
        std::map<std::int64_t, const BifRow*> rows;
        for (const BifRow& row : table.rows) {
            checkLength(row, states);
            if (!rows.emplace(columnOf(table, row), &row).second) {
                source_.fail(row.place, "this row is given twice");
            }
        }
        if (table.whole) {
            checkLength(*table.whole, states * columns);
            if (const auto sums = childSums(table.whole->scores, states);
                sums.whenFastest && !sums.whenSlowest) {
                source_.fail(
                    table.whole->place,
                    "this table sums to 1 only if the child changes fastest, but in BIF it "
                    "changes slowest; give a row for each state of the parents");
            }
        } else if (table.fallback) {
            checkLength(*table.fallback, states);
        } else if (std::ssize(rows) < columns) {
            source_.fail(table.names[0].place, fmt::format("the table of {} has {} of its {}",
                                                           inQuotes(table.names[0].text),
                                                           rows.size(), counted(columns, "row")));
        }
        auto scores = table.whole ? table.whole->scores : std::vector<double>(states * columns);
        for (int state = 0; state < states; ++state) {
            if (!table.whole && table.fallback) {
                std::fill_n(scores.begin() + state * columns, columns,
                            table.fallback->scores[state]);
            }
            for (const auto& [column, row] : rows) {
                scores[state * columns + column] = row->scores[state];
            }
        }
        return scores;
    }

    Source& source_;
    Lexer lexer_;
    TableBudget budget_{source_, TableBudget::Tables::Sparse};
    FactorGraph graph_;
    Index variables_;
    std::vector<std::string_view> places_; ///< Of each variable's name.
    std::vector<Index> states_;
    std::vector<BifTable> tables_;
};

bool looksLikeBif(std::string_view start) {
    return start.find("network") != std::string_view::npos &&
           start.find("type discrete") != std::string_view::npos;
}

} // namespace

Format bifFormat() {
    return {.name = "bif",
            .title = "BIF Bayesian network",
            .extensions = {".bif"},
            .recognises = looksLikeBif,
            .readModel = [](Source& source) { return BifReader(source).read(); },
            .writeModel = writeBif,
            .takesEvidence = false};
}

} // namespace tightrope
