// libDAI's factor graphs: sparse tables, with the scope's first variable changing fastest.
#include <tightrope/core/words.h>
#include <tightrope/io/formats.h>
#include <tightrope/io/models/reading.h>
#include <tightrope/io/text/tokens.h>

#include <fmt/format.h>

#include <algorithm>

namespace tightrope {
namespace {

struct DaiEntry {
    std::int64_t index;
    double score;
    std::string_view place;
};

struct DaiFactor {
    std::string_view place;
    std::vector<std::int64_t> labels;
    std::vector<DaiEntry> entries;
    std::vector<int> scope;
};

struct DaiVariable {
    std::int64_t states;
    std::string_view place;
    int index = 0;
};

DaiFactor readDaiFactor(Source& source, Tokens& tokens,
                        std::map<std::int64_t, DaiVariable>& variables) {
    DaiFactor factor;
    const std::int64_t arity = tokens.count("a factor's number of variables");
    factor.place = tokens.last();
    for (std::int64_t position = 0; position < arity; ++position) {
        factor.labels.push_back(tokens.count("a variable's label"));
    }
    for (const std::int64_t label : factor.labels) {
        const std::int64_t states = tokens.count("a variable's number of states");
        const auto known = variables.emplace(label, DaiVariable{states, tokens.last()}).first;
        if (known->second.states != states) {
            source.fail(tokens.last(),
                        fmt::format("variable {} has {} states here, but {} on line {}", label,
                                    states, known->second.states,
                                    source.lineOf(known->second.place)));
        }
    }
    const std::int64_t entries = tokens.count("the number of entries that are not zero");
    for (std::int64_t entry = 0; entry < entries; ++entry) {
        const std::int64_t index = tokens.count("an entry's index");
        const double value = tokens.number("a table entry");
        factor.entries.push_back(
            {index, scoreOfProbability(source, tokens.last(), value), tokens.last()});
    }
    return factor;
}

std::vector<double> denseDaiTable(const Source& source, const FactorGraph& graph,
                                  const DaiFactor& factor) {
    const std::int64_t size = graph.tableSize(factor.scope);
    std::vector<double> scores(size, forbidden);
    for (const DaiEntry& entry : factor.entries) {
        if (entry.index >= size) {
            source.fail(entry.place,
                        fmt::format("there is no entry {}: the table has {}, counted from 0",
                                    entry.index, size));
        }
        std::int64_t left = entry.index;
        std::int64_t ours = 0;
        for (const int variable : factor.scope) {
            ours = ours * graph.states(variable) + left % graph.states(variable);
            left /= graph.states(variable);
        }
        if (scores[ours] != forbidden) {
            source.fail(entry.place, fmt::format("entry {} is given twice", entry.index));
        }
        scores[ours] = entry.score;
    }
    return scores;
}

FactorGraph readLibDai(Source& source) {
    Tokens tokens(source);
    const std::int64_t count = tokens.count("the number of factors");
    if (count > tokens.mostLeft()) {
        source.fail(
            tokens.last(),
            fmt::format("the file promises {} factors, but is too short to hold them", count));
    }
    std::map<std::int64_t, DaiVariable> variables;
    std::vector<DaiFactor> factors;
    while (std::ssize(factors) < count) {
        factors.push_back(readDaiFactor(source, tokens, variables));
    }
    finishTables(source, tokens);

    FactorGraph graph;
    TableBudget budget(source, TableBudget::Tables::Sparse);
    for (auto& [label, variable] : variables) {
        variable.index = budget.addVariable(graph, variable.states, variable.place);
        if (variable.index != label) {
            graph.setVariableName(variable.index, fmt::format("x{}", label));
        }
    }
    for (DaiFactor& factor : factors) {
        for (const std::int64_t label : factor.labels) {
            factor.scope.push_back(variables.at(label).index);
        }
        budget.add(graph, factor.scope, factor.place);
    }
    for (const DaiFactor& factor : factors) {
        source.reached(factor.place);
        source.at(factor.place, [&] {
            return graph.addFactor(factor.scope, denseDaiTable(source, graph, factor));
        });
    }
    return graph;
}

/// The number of factors; and then one's arity, labels, states and number of entries, a line each.
bool looksLikeLibDai(std::string_view start) {
    std::vector<std::vector<std::string_view>> lines;
    while (lines.size() < 5 && !start.empty()) {
        std::string_view line = takeUntil(start, '\n');
        auto words = split(takeUntil(line, '#'), ' ');
        if (!std::ranges::all_of(words, [](auto word) { return parseInteger(word).has_value(); })) {
            return false;
        }
        if (!words.empty()) {
            lines.push_back(std::move(words));
        }
    }
    return lines.size() == 5 && lines[0].size() == 1 && lines[1].size() == 1 &&
           parseInteger(lines[1][0]) == std::ssize(lines[2]) &&
           lines[3].size() == lines[2].size() && lines[4].size() == 1;
}

} // namespace

Format libDaiFormat() {
    return {.name = "fg",
            .title = "libDAI factor graph",
            .extensions = {".fg"},
            .recognises = looksLikeLibDai,
            .readModel = readLibDai};
}

} // namespace tightrope
