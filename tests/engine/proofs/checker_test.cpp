#include "tests/engine/proofs/proof_cases.h"
#include "tests/support/command_line.h"

#include <tightrope/core/words.h>

#include <QStandardPaths>
#include <fmt/format.h>

namespace tightrope::test {
namespace {

const std::string proofHeader = "tightrope-proof 1\nprecision 40\nstep 0\n";

template <class Items>
auto anyOf(Random& random, const Items& items) {
    return items[random.below(static_cast<int>(items.size()))];
}

/// One rule with random arguments that fit the regions, applied to them and spelt out.
std::string randomLine(Random& random, proof::Derivation& state, int precision, double size,
                       int& depth) {
    const int first = random.below(state.regionCount());
    const std::vector<int> own = state.region(first).variables;
    std::vector<int> shared;
    std::ranges::copy_if(own, std::back_inserter(shared),
                         [&](int) { return random.below(2) == 0; });
    std::vector<int> regions{first};
    for (int other = 0; other < state.regionCount() && regions.size() < 3; ++other) {
        const auto isHeld = [&](int variable) {
            return std::ranges::count(state.region(other).variables, variable) > 0;
        };
        if (other != first && random.below(2) == 0 && std::ranges::all_of(shared, isHeld)) {
            regions.push_back(other);
        }
    }
    const std::string lists =
        fmt::format("{} : {}", fmt::join(regions, " "), fmt::join(shared, " "));
    const int choice = random.below(12);
    if (choice < 3) {
        state.prune(regions, shared);
        return "prune " + lists;
    }
    if (choice < 6) {
        return state.join(regions, shared, 300) ? "join " + lists : "";
    }
    if (choice < 8 && regions.size() > 1) {
        std::string line =
            fmt::format("shift {} {} {} :", first, regions[1], fmt::join(shared, " "));
        std::vector<proof::Row> amounts;
        for (const proof::Row& row :
             proof::Maxima(state.variables(), state.region(first), shared).rows) {
            for (const int variable : shared) {
                line += fmt::format(" {}", proof::Recoder(state.variables(), shared,
                                                          std::array{variable})(row.key));
            }
            const double amount = size * random.uniform(-0.05, 0.05);
            amounts.push_back({row.key, proof::roundedUp(amount, precision)});
            line += fmt::format(" {}", amount);
        }
        state.shift(first, regions[1], shared, amounts);
        return line;
    }
    if (choice == 8) {
        state.addRegion(shared);
        return fmt::format("region {}", fmt::join(shared, " "));
    }
    if (choice < 11 && !own.empty() && state.variables().states[own.back()] > 0) {
        const int taken = random.below(state.variables().states[own.back()]);
        state.branch(first, own.back(), std::array{taken});
        ++depth;
        return fmt::format("branch {} {} : {}", first, own.back(), taken);
    }
    if (depth == 0) {
        return "";
    }
    --depth;
    state.close();
    return "close";
}

/// A proof that follows the rules and no plan, with a goal and a step that may be anything. Each
/// branch ends by eliminating everything, so that a rule which loses the optimum shows in the
/// bound.
std::string randomProof(const FactorGraph& graph, double optimum, Random& random) {
    double size = 1e-200;
    for (int factor = 0; factor < graph.factorCount(); ++factor) {
        for (const double score : graph.expandedScores(factor)) {
            size = score == forbidden ? size : std::max(size, std::abs(score));
        }
    }
    const int precision = anyOf(random, std::array{4, 30, 90}) - std::ilogb(size);
    const double step = anyOf(
        random, std::array{0.0, 0.0, size / 4, std::min(size, 1.0), size * random.uniform(0, 1)});
    const double goal = (optimum == forbidden ? 0 : optimum) + size * random.uniform(-0.5, 0.1);
    proof::Derivation state(proof::firstRegions(graph, precision, {}),
                            proof::roundedUp(step, precision));
    state.setGoal(proof::roundedUp(goal, precision));
    std::string text =
        fmt::format("tightrope-proof 1\nprecision {}\nstep {}\ngoal {}\n", precision, step, goal);
    const auto eliminateAll = [&] {
        std::string lines;
        proof::Derivation copy = state;
        for (int variable = static_cast<int>(copy.variables().states.size()) - 1; variable >= 0;
             --variable) {
            std::vector<int> bucket;
            for (int index = 0; index < copy.regionCount(); ++index) {
                if (std::ranges::count(copy.region(index).variables, variable) > 0) {
                    bucket.push_back(index);
                }
            }
            if (!bucket.empty() && copy.join(bucket, std::array{variable}, 300)) {
                lines += fmt::format("join {} : {}\n", fmt::join(bucket, " "), variable);
            }
        }
        return lines;
    };
    int depth = 0;
    for (int line = 0; line < 20 && state.regionCount() > 0; ++line) {
        const std::string ending = depth > 0 ? eliminateAll() : "";
        const std::string rule = randomLine(random, state, precision, size, depth);
        text += (rule == "close" ? ending : "") + rule + "\n";
    }
    do {
        text += eliminateAll() + "close\n";
    } while (state.close());
    return text;
}

/// Drops, repeats or moves a line, or changes one word.
std::string mutated(const std::string& text, Random& random) {
    std::vector<std::string> lines;
    for (const std::string_view line : split(trimmed(text), '\n')) {
        lines.emplace_back(line);
    }
    const int at = 1 + random.below(static_cast<int>(lines.size()) - 1);
    const int choice = random.below(8);
    if (choice == 0) {
        lines.erase(lines.begin() + at);
    } else if (choice == 1) {
        lines.insert(lines.begin() + at, anyOf(random, lines));
    } else if (choice == 2) {
        std::swap(lines[at], lines[random.below(static_cast<int>(lines.size()))]);
    } else if (!lines[at].empty()) {
        const auto views = split(lines[at], ' ');
        std::vector<std::string> words(views.begin(), views.end());
        const std::array others{"0",   "1",      "2",     "3",   "7",   "-1",   "-0.5",
                                "1e9", "-1e300", "1e300", "nan", "inf", "-inf", ""};
        const std::string word = choice == 3 ? anyOf(random, words) : anyOf(random, others);
        words[random.below(static_cast<int>(words.size()))] = word;
        lines[at] = fmt::format("{}", fmt::join(words, " "));
    }
    return fmt::format("{}\n", fmt::join(lines, "\n"));
}

/// The same variables and scopes, with one factor or the evidence changed.
FactorGraph mutated(FactorGraph graph, Random& random) {
    const int variable = random.below(graph.variableCount());
    const int factor = random.below(graph.factorCount());
    if (random.below(4) == 0) {
        graph.clearEvidence(variable);
        graph.setAllowed(variable, random.below(graph.states(variable)), random.below(2) == 0);
    } else if (graph.isWide(factor)) {
        graph.setWideRule(factor, randomRule(random, graph.stateCountsOf(graph.scope(factor))));
    } else {
        std::vector<double> scores = graph.expandedScores(factor);
        double& score = scores[random.below(static_cast<int>(scores.size()))];
        score = score == forbidden
                    ? 0
                    : score + anyOf(random, std::array{1e-7, 0.3, 5.0, -2.0, 1e30, forbidden});
        graph.setScores(factor, scores);
    }
    return graph;
}

std::optional<ProofVerdict> verdictUnlessRefused(const FactorGraph& graph,
                                                 const std::string& text) {
    try {
        return checkText(graph, text);
    } catch (const Error&) {
        return std::nullopt;
    }
}

/// JSON has no infinities, and writes null for them.
struct RuleAsJson {
    using Json = nlohmann::json;

    Json operator()(const SparseTable& table) const {
        Json entries = Json::array();
        for (std::size_t entry = 0; entry < table.scores.size(); ++entry) {
            const std::size_t arity = table.states.size() / table.scores.size();
            entries.push_back(std::vector(table.states.begin() + entry * arity,
                                          table.states.begin() + (entry + 1) * arity));
        }
        return {{"kind", "sparse"},
                {"entries", entries},
                {"scores", table.scores},
                {"otherwise", table.otherwise}};
    }
    Json operator()(const SumRule& rule) const {
        return {
            {"kind", "sum"},
            {"weights", rule.weights},
            {"least", rule.least},
            {"most", rule.most},
            {"cost", rule.cost},
            {"growth", std::array{"fixed", "linear", "quadratic"}[static_cast<int>(rule.growth)]},
            {"negated", rule.isNegated}};
    }
    Json operator()(const ParityRule& rule) const {
        return {{"kind", "parity"},
                {"weights", rule.weights},
                {"odd", rule.isOdd},
                {"cost", rule.cost}};
    }
    Json operator()(const AllDifferentRule& rule) const {
        return {{"kind", "all_different"},
                {"values", rule.values},
                {"cost", rule.cost},
                {"pairs", rule.chargesPairs}};
    }
    Json operator()(const CardinalityRule& rule) const {
        Json quotas = Json::array();
        for (const auto& [value, least, most] : rule.quotas) {
            quotas.push_back({value, least, most});
        }
        return {{"kind", "cardinality"},
                {"values", rule.values},
                {"quotas", quotas},
                {"cost", rule.cost},
                {"larger", rule.chargesLarger}};
    }
    Json operator()(const Automaton& rule) const {
        Json transitions = Json::array();
        for (const auto& [from, state, to, score] : rule.transitions) {
            transitions.push_back({from, state, to, score});
        }
        return {{"kind", "automaton"},
                {"starts", rule.starts},
                {"ends", rule.ends},
                {"transitions", transitions}};
    }
};

std::string modelAsJson(const FactorGraph& graph) {
    const auto listOf = [](auto items) { return std::vector(items.begin(), items.end()); };
    nlohmann::json factors = nlohmann::json::array();
    for (int factor = 0; factor < graph.factorCount(); ++factor) {
        factors.push_back(
            graph.isWide(factor)
                ? std::visit(RuleAsJson(), graph.wideRule(factor))
                : nlohmann::json{{"kind", "table"}, {"scores", listOf(graph.scores(factor))}});
        factors.back()["scope"] = listOf(graph.scope(factor));
        if (graph.isSwitchedOff(factor)) {
            factors.back()["kind"] = "off";
        }
    }
    return nlohmann::json{{"states", listOf(graph.stateCounts())},
                          {"factors", factors},
                          {"ruled_out", graph.ruledOut()},
                          {"to_beat", graph.scoreToBeat().value_or(forbidden)}}
        .dump();
}

} // namespace

class CheckerTest : public QObject {
    Q_OBJECT

    static void verifyTruth(const FactorGraph& graph, double optimum, const ProofVerdict& verdict) {
        // Enumeration multiplies and adds a rule's costs in doubles, and may round up.
        bool hasRules = false;
        for (int factor = 0; factor < graph.factorCount(); ++factor) {
            hasRules = hasRules || graph.isWide(factor);
        }
        QVERIFY(verdict.upperBound >=
                optimum - (hasRules && optimum != forbidden ? 1e-14 * (1 + std::abs(optimum)) : 0));
        QVERIFY(verdict.value <= optimum);
        QVERIFY(!verdict.isOptimal || verdict.value >= optimum - 1e-6 - 1e-15 * std::abs(optimum));
    }

private slots:
    void checksTheManualsExample() {
        const std::string manual =
            (std::ostringstream() << std::ifstream(sourceFile("docs/proofs.md")).rdbuf()).str();
        const std::size_t start = manual.find("```\ntightrope-proof") + 4;
        const ProofVerdict verdict = checkText(
            frustratedTriangle(), manual.substr(start, manual.find("```", start) - start));
        VERIFY_NEAR(verdict.upperBound, 2.5, 1e-9);
        QVERIFY(verdict.isOptimal);
    }

    void anyProofThatFollowsTheRulesGivesATrueBound() {
        int sharp = 0;
        const int seeds = trials(600);
        for (int seed = 0; seed < seeds && !QTest::currentTestFailed(); ++seed) {
            const CaseName name(seed);
            Random random(seed);
            const FactorGraph graph = smallModel(seed);
            const double optimum = optimumOf(graph);
            const ProofVerdict verdict = checkText(graph, randomProof(graph, optimum, random));
            verifyTruth(graph, optimum, verdict);
            sharp +=
                optimum != forbidden && verdict.upperBound <= optimum + 1e-6 * std::abs(optimum)
                    ? 1
                    : 0;
        }
        QVERIFY2(sharp > seeds / 20, "bounds that are all loose would hide an unsound rule");
    }

    void noMutationOfAProofOrOfItsModelGivesAFalseBound() {
        int accepted = 0;
        int refused = 0;
        for (int seed = 0; seed < trials(150) && !QTest::currentTestFailed(); ++seed) {
            const CaseName name(seed);
            Random random(seed);
            const FactorGraph graph = smallModel(seed);
            const double optimum = optimumOf(graph);
            const std::string text =
                proved(graph, {.solveExactly = seed % 5 > 0, .boundDistance = false}).text;
            for (int attempt = 0; attempt < 20; ++attempt) {
                const bool changesModel =
                    attempt < 3 && graph.variableCount() > 0 && graph.factorCount() > 0;
                const FactorGraph model = changesModel ? mutated(graph, random) : graph;
                const auto verdict =
                    verdictUnlessRefused(model, changesModel ? text : mutated(text, random));
                ++(verdict ? accepted : refused);
                if (verdict) {
                    verifyTruth(model, changesModel ? optimumOf(model) : optimum, *verdict);
                }
            }
        }
        QVERIFY(accepted > 300 && refused > 300);
    }

    void agreesWithASecondChecker() {
        const QString python = QStandardPaths::findExecutable("python3");
        if (python.isEmpty()) {
            QSKIP("python3 is not installed");
        }
        const Scratch scratch;
        std::vector<std::string> arguments{sourceFile("tests/engine/proofs/second_checker.py")};
        std::vector<std::optional<ProofVerdict>> verdicts;
        for (int seed = 0; seed < 120; ++seed) {
            Random random(seed);
            const FactorGraph graph = smallModel(seed);
            const std::string own =
                proved(graph, {.solveExactly = seed % 3 > 0, .boundDistance = false}).text;
            const std::string model =
                scratch.write(fmt::format("{}.json", seed), modelAsJson(graph));
            for (const std::string& text :
                 {own, mutated(own, random), randomProof(graph, optimumOf(graph), random)}) {
                arguments.insert(
                    arguments.end(),
                    {model, scratch.write(fmt::format("{}.proof", verdicts.size()), text)});
                verdicts.push_back(verdictUnlessRefused(graph, text));
            }
        }
        const CommandResult result = runProgram(python.toStdString(), arguments);
        QVERIFY2(result.status == 0, result.err.c_str());
        const auto answers = split(trimmed(result.out), '\n');
        QCOMPARE(answers.size(), verdicts.size());
        for (int index = 0; index < std::ssize(answers); ++index) {
            const CaseName name(index / 3,
                                std::array{"as written", "mutated", "random"}[index % 3]);
            QCOMPARE(answers[index] != "refused", verdicts[index].has_value());
            if (verdicts[index]) {
                const double bound = parseNumber(answers[index]).value();
                VERIFY_NEAR(verdicts[index]->upperBound, bound,
                            bound == forbidden ? 0 : 1e-15 * std::abs(bound));
            }
        }
    }

    void everyTruncationIsRefused() {
        const FactorGraph graph = frustratedTriangle();
        const std::string text = proofHeader + "branch 0 0 : 1\nshift 0 3 0 : 1 0.25\nclose\nclose";
        QVERIFY(verdictUnlessRefused(graph, text));
        for (std::size_t length = 0; length < text.size(); ++length) {
            QVERIFY(!verdictUnlessRefused(graph, text.substr(0, length)));
        }
    }

    void aRefusalNamesTheLineAndTheCause() {
        const FactorGraph graph = frustratedTriangle();
        VERIFY_REFUSED(checkText(graph, "MARKOV\n3\n"), "1:", "not a Tightrope proof");
        VERIFY_REFUSED(checkText(graph, "tightrope-proof 2\n"), "1:", "version");
        VERIFY_REFUSED(checkText(graph, "tightrope-proof 1\nprecision 200\nstep 0\nclose"),
                       "2:", "2^116");
        const std::vector<std::pair<std::string, const char*>> cases{
            {"assume 0", "no such rule"},         {"join 0 0 :", "twice"},
            {"prune 0 99 :", "no such region"},   {"prune 0 1 : 0", "lacks"},
            {"region 0 7", "no such variable"},   {"shift 0 3 0 : 2 1", "no such state"},
            {"shift 0 3 0 : 1 nan", "finite"},    {"shift 0 3 0 : 1 1 1 2", "twice"},
            {"shift 0 3 0 : 1", "ends too soon"}, {"shift 0 3 0 : 1 1e300", "2^116"},
            {"assignment 0 1", "3 states"},       {"assignment 0 1 0 1", "longer"},
            {"close 1", "more on the line"},      {std::string(100000, '7'), "64 characters"}};
        for (const auto& wrong : cases) {
            VERIFY_REFUSED(
                checkText(graph, proofHeader + "\r\n# a comment\n" + wrong.first + "\nclose\n"),
                "6:", wrong.second);
        }
        VERIFY_REFUSED(checkText(graph, proofHeader + "close\nclose\n"), "5:", "goes on");
    }

    void refusesWhatIsTooLarge() {
        FactorGraph graph;
        for (int variable = 0; variable < 3; ++variable) {
            graph.addVariable(10000);
        }
        VERIFY_REFUSED(checkText(graph, proofHeader + "region 0 1 2\n"), "4:", "2^25 rows");
        VERIFY_REFUSED(checkText(graph, proofHeader + "join 0 1 2 :\n"), "4:", "2^25 rows");
        std::string deep = proofHeader;
        for (int depth = 0; depth <= proof::mostOpenBranches; ++depth) {
            deep += "branch 0 0 : 0\n";
        }
        VERIFY_REFUSED(checkText(graph, deep), "10004:", "open branches");
    }

    void aStopIsNoRefusal() {
        std::istringstream text(proofHeader + "close\n");
        try {
            checkProof(frustratedTriangle(), text, "proof", RunControl().within(0));
            QFAIL("it did not stop");
        } catch (const Error& error) {
            QCOMPARE(error.kind(), Error::Kind::Failure);
        }
    }
};

TIGHTROPE_TEST(CheckerTest)

} // namespace tightrope::test

#include "checker_test.moc"
