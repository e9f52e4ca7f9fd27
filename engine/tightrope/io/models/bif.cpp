// The Bayesian Interchange Format, as bnlearn, pgmpy and JavaBayes write it.
#include <tightrope/core/words.h>
#include <tightrope/io/formats.h>
#include <tightrope/io/models/reading.h>
#include <tightrope/io/text/lexer.h>

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

namespace tightrope {
namespace {

struct BifRow {
    std::string_view place;
    std::vector<std::string_view> given; ///< The parents' states.
    std::vector<double> scores;
};

struct BifTable {
    std::vector<std::string_view> names; ///< The child, then its parents.
    std::optional<BifRow> whole;
    std::optional<BifRow> fallback;
    std::vector<BifRow> rows;
    std::vector<int> scope;
};

class BifReader {
public:
    explicit BifReader(Source& source) : source_(source), lexer_(source, "{}()[];", ",|") {}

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
            source_.reached(table.names[0]);
            const int factor = source_.at(
                table.names[0], [&] { return graph_.addFactor(table.scope, scoresOf(table)); });
            graph_.setFactorName(factor, fmt::format("P({})", table.names[0]));
        }
        return std::move(graph_);
    }

private:
    using Index = std::unordered_map<std::string_view, int>;

    void skipProperty(std::string_view expected) {
        if (!equalsIgnoringCase(lexer_.peek().text, "property")) {
            lexer_.failExpecting(expected);
        }
        lexer_.skipPast(';');
    }

    std::vector<std::string_view> wordsUpTo(std::string_view mark, std::string_view what) {
        std::vector<std::string_view> words;
        while (!lexer_.accept(mark)) {
            words.push_back(lexer_.word(what));
        }
        return words;
    }

    void readVariable() {
        const std::string_view name = lexer_.word("a variable's name");
        if (!variables_.emplace(name, graph_.variableCount()).second) {
            source_.fail(name, fmt::format("the variable {} is declared twice", inQuotes(name)));
        }
        lexer_.expect("{");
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
        const auto states = wordsUpTo("}", "a state's name");
        if (static_cast<double>(states.size()) != count) {
            source_.fail(place, fmt::format("{} should have {} states, but lists {}",
                                            inQuotes(name), count, states.size()));
        }
        Index& index = states_.emplace_back();
        for (const std::string_view state : states) {
            if (!index.emplace(state, index.size()).second) {
                source_.fail(state, fmt::format("the state {} is listed twice", inQuotes(state)));
            }
        }
        const int variable = budget_.addVariable(graph_, std::ssize(states), place);
        graph_.setVariableName(variable, std::string(name));
        graph_.setStateNames(variable, {states.begin(), states.end()});
        lexer_.accept(";");
        while (!lexer_.accept("}")) {
            skipProperty("'property' or '}'");
        }
    }

    BifRow readRow(std::string_view place, std::vector<std::string_view> given = {}) {
        BifRow row{place, std::move(given), {}};
        while (!lexer_.accept(";")) {
            const std::string_view entry = lexer_.peek().text;
            row.scores.push_back(
                scoreOfProbability(source_, entry, lexer_.number("a probability or ';'")));
        }
        return row;
    }

    void readProbability() {
        BifTable& table = tables_.emplace_back();
        lexer_.expect("(");
        if (lexer_.peek().mark != 0) {
            lexer_.failExpecting("a variable's name");
        }
        table.names = wordsUpTo(")", "a variable's name");
        lexer_.expect("{");
        while (!lexer_.accept("}")) {
            const std::string_view place = lexer_.peek().text;
            if (lexer_.acceptWord("table")) {
                table.whole = readRow(place);
            } else if (lexer_.acceptWord("default")) {
                table.fallback = readRow(place);
            } else if (lexer_.accept("(")) {
                table.rows.push_back(readRow(place, wordsUpTo(")", "a state's name")));
            } else {
                skipProperty("'table', 'default' or a row of probabilities");
            }
        }
    }

    int find(const Index& index, std::string_view name, std::string_view noun) const {
        const auto found = index.find(name);
        if (found == index.end()) {
            source_.fail(name, fmt::format("there is no {} named {}", noun, inQuotes(name)));
        }
        return found->second;
    }

    void findScopes() {
        std::vector<bool> described(graph_.variableCount());
        for (BifTable& table : tables_) {
            for (const std::string_view name : table.names) {
                table.scope.push_back(find(variables_, name, "variable"));
            }
            budget_.add(graph_, table.scope, table.names[0]);
            if (described[table.scope[0]]) {
                source_.fail(table.names[0], inQuotes(table.names[0]) + " has a table already");
            }
            described[table.scope[0]] = true;
        }
        // A file that is cut short between two blocks shows in no other way.
        for (int variable = 0; variable < graph_.variableCount(); ++variable) {
            if (!described[variable]) {
                const std::string_view name = variables_.find(graph_.variableName(variable))->first;
                source_.fail(name, inQuotes(name) + " has no table of probabilities");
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
        if (row.given.size() + 1 != table.scope.size()) {
            source_.fail(row.place, fmt::format("the row names {}, but {} has {}",
                                                counted(std::ssize(row.given), "state"),
                                                inQuotes(table.names[0]),
                                                counted(std::ssize(table.scope) - 1, "parent")));
        }
        std::int64_t column = 0;
        for (std::size_t parent = 0; parent < row.given.size(); ++parent) {
            const int variable = table.scope[parent + 1];
            column = column * graph_.states(variable) +
                     find(states_[variable], row.given[parent], "state");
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
        } else if (table.fallback) {
            checkLength(*table.fallback, states);
        } else if (std::ssize(rows) < columns) {
            source_.fail(table.names[0],
                         fmt::format("the table of {} has {} of its {}", inQuotes(table.names[0]),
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
            .readModel = [](Source& source) { return BifReader(source).read(); }};
}

} // namespace tightrope
