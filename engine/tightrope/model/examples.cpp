#include <tightrope/model/examples.h>

#include <tightrope/model/editing/rules.h>

#include <fmt/format.h>

#include <array>
#include <cmath>

namespace tightrope {
namespace {

void addOwnScores(FactorGraph& graph, int variable, std::initializer_list<double> scores) {
    graph.addFactor({variable}, scores);
}

void addHardRule(FactorGraph& graph, const std::string& preset, const std::vector<int>& scope) {
    addRule(graph, scope, {preset, -forbidden});
}

Layout stretched(Layout layout, double across, double down) {
    for (Point& point : layout) {
        point = {point.x * across, point.y * down};
    }
    return layout;
}

PlacedModel generatedExample(std::string_view kind, const GeneratorOptions& options) {
    GeneratedModel model = generateModel(kind, options);
    Layout layout = automaticLayout(model.graph);
    return {std::move(model), std::move(layout)};
}

PlacedModel frustratedTriangle() {
    FactorGraph graph;
    for (const auto& [first, second] :
         {std::pair(1.0, 1.5), std::pair(1.2, 1.0), std::pair(1.0, 1.1)}) {
        addOwnScores(graph, graph.addVariable(2), {std::log(first), std::log(second)});
    }
    for (int variable = 0; variable < 3; ++variable) {
        graph.addFactor({variable, (variable + 1) % 3}, {0, std::log(4.0), std::log(4.0), 0});
    }
    return {{std::move(graph)}, {{0, 0}, {-0.8, 1.1}, {0.8, 1.1}}};
}

PlacedModel independentSet() {
    FactorGraph graph;
    for (const char* name : {"A", "B", "C", "D", "E"}) {
        const int variable = graph.addVariable(2, name);
        graph.setStateNames(variable, {"out", "in"});
        addOwnScores(graph, variable, {0, 1 + 0.02 * variable * variable});
    }
    for (int variable = 0; variable < 5; ++variable) {
        addHardRule(graph, "At most one", {variable, (variable + 1) % 5});
    }
    return {{std::move(graph)}, stretched(circleLayout(5), 1.6, 1.1)};
}

PlacedModel impossibleColouring() {
    FactorGraph graph;
    for (int variable = 0; variable < 4; ++variable) {
        graph.addVariable(3);
        graph.setStateNames(variable, {"blue", "gold", "green"});
        for (int other = 0; other < variable; ++other) {
            addHardRule(graph, "Disagree", {other, variable});
        }
    }
    return {{std::move(graph)}, {{0, 0}, {2, 0}, {2, 1.3}, {0, 1.3}}};
}

PlacedModel matching() {
    constexpr int side = 3;
    constexpr std::array<double, 9> values{0.7, 0.9, 0.2, 0.4, 1.0, 0.8, 0.6, 0.3, 0.1};
    FactorGraph graph;
    for (int pair = 0; pair < side * side; ++pair) {
        graph.addVariable(
            2, fmt::format("{} to {}", static_cast<char>('A' + pair / side), pair % side + 1));
        graph.setStateNames(pair, {"no", "yes"});
        addOwnScores(graph, pair, {0, values[pair]});
    }
    for (int line = 0; line < side; ++line) {
        addHardRule(graph, "Exactly one", {side * line, side * line + 1, side * line + 2});
        addHardRule(graph, "Exactly one", {line, line + side, line + 2 * side});
    }
    return {{std::move(graph)}, stretched(rowLayout(side * side, side), 1.5, 1)};
}

/// The (7, 4) Hamming code, after the word of zeros has crossed a noisy channel.
PlacedModel hammingCode() {
    constexpr std::array<double, 7> evidenceForOne{-1.0, -1.1, -1.2, 1.9, -1.3, -1.4, -1.5};
    FactorGraph graph;
    for (int bit = 0; bit < std::ssize(evidenceForOne); ++bit) {
        addOwnScores(graph, graph.addVariable(2, fmt::format("bit {}", bit + 1)),
                     {0, evidenceForOne[bit]});
    }
    addHardRule(graph, "Parity", {0, 1, 3, 4});
    addHardRule(graph, "Parity", {0, 2, 3, 5});
    addHardRule(graph, "Parity", {1, 2, 3, 6});
    return {{std::move(graph), 0, Assignment(7, 0)},
            {{-1.3, 0.2}, {1.3, 0.2}, {0, 1.9}, {0, 0.9}, {0, -0.3}, {-1.9, 1.6}, {1.9, 1.6}}};
}

PlacedModel sudokuExample() {
    return {generateModel("sudoku", {.seed = 3}), rowLayout(81, 9)};
}

PlacedModel timetableExample() {
    return {generateModel("timetable", {.size = 20, .states = 5, .seed = 5}),
            stretched(rowLayout(20, 5), 1.6, 1.3)};
}

PlacedModel knapsackExample() {
    return {generateModel("knapsack", {.size = 12, .seed = 5}),
            stretched(rowLayout(12, 6), 1.3, 2.6)};
}

constexpr std::array<ModelExample, 14> exampleCatalogue{{
    {"Frustrated triangle",
     "The smallest loose relaxation: three variables that all want to differ.",
     "Notice: each pair wants to disagree, and only two pairs can. The relaxation escapes with "
     "every "
     "marginal at ½, and claims a score that no assignment reaches.\n\n"
     "Try: press Why?, then Tighten. In Sweep, drag the coupling down until the marginals snap. "
     "Click a state to clamp it.",
     frustratedTriangle},
    {"Trees are tight", "Without a cycle, the relaxation is exact whatever the scores.",
     "Notice: the solution is integral, and the Sweep panel finds no gap at any scale. In "
     "Polytope, "
     "the two outlines coincide.\n\n"
     "Try: drag from one leaf to another to close a cycle, set the new factor's rule to Disagree, "
     "and raise the couplings.",
     [] { return generatedExample("tree", {.size = 9, .states = 2, .field = 0.3, .seed = 3}); }},
    {"Attractive grid", "Binary neighbours that like to agree are tight, cycles and all.",
     "Notice: every factor favours agreement, so no cycle is frustrated and a minimum cut solves "
     "the model.\n\n"
     "Try: select a few factors, set their rule to Disagree at strength 3, and watch fractions "
     "appear "
     "around them.",
     [] {
         return generatedExample(
             "grid", {.size = 8, .coupling = Coupling::Attractive, .strength = 0.4, .seed = 2});
     }},
    {"Spin glass", "Mixed couplings leave half of a grid undecided.",
     "Notice: the fractional variables are all at ½, and the rest agree with the exact answer. "
     "Hollow squares are the factors that favour disagreeing.\n\n"
     "Try: press Play under Replay. In Sweep, lower the couplings until the halves are gone. Or "
     "Tighten all, in the Why panel.",
     [] { return generatedExample("grid", {.size = 10, .strength = 1, .field = 1.8, .seed = 4}); }},
    {"Image denoising", "A noisy picture, cleaned exactly by its relaxation.",
     "Notice: zoomed out, the model looks like its image. The Exact view marks the pixels that "
     "differ from the clean picture.\n\n"
     "Try: in Sweep, drag the couplings to 0 to see the noise, and far up to smooth the shapes "
     "away.",
     [] {
         return generatedExample("denoising",
                                 {.size = 40, .strength = 1.1, .noise = 0.15, .seed = 2});
     }},
    {"Three-state grid", "With more states, rounding schemes part ways.",
     "Notice: only part of the grid is fractional, and that is where rounding goes wrong.\n\n"
     "Try: compare the schemes in Rounding, and set All views side by side. K best shows how close "
     "the runners-up are.",
     [] {
         return generatedExample("grid", {.size = 7,
                                          .states = 3,
                                          .coupling = Coupling::Mixed,
                                          .strength = 0.6,
                                          .field = 1,
                                          .seed = 5});
     }},
    {"Independent set", "On an odd ring, half of everything beats any real choice.",
     "Notice: no two neighbours may both be in, so at most two of five are. The relaxation takes "
     "half of each, and rounding then takes nobody.\n\n"
     "Try: open Polytope, and Tighten to cut the fractional corner off. The sequential scheme in "
     "Rounding does better than the largest marginal.",
     independentSet},
    {"Impossible colouring", "A feasible relaxation of a model with no solution at all.",
     "Notice: four variables that must all differ cannot share three colours, yet every pair can "
     "be satisfied in fractions. Any rounding hits a forbidden entry.\n\n"
     "Try: select all the variables and give them a fourth state, or delete one factor.",
     impossibleColouring},
    {"Matching", "Cycles and hard rules, and still every corner is integral.",
     "Notice: each row and each column picks exactly one pair. The local polytope is then the set "
     "of doubly stochastic matrices, whose corners are all matchings.\n\n"
     "Try: change any scores you like; it stays tight. Step through all six matchings in K best.",
     matching},
    {"Hamming code", "A fractional pseudo-codeword outscores the word that was sent.",
     "Notice: the word of zeros was sent, and bit 4 arrived confidently wrong. The exact answer "
     "still corrects it, but the relaxation prefers fractions that satisfy each check on its "
     "own.\n\n"
     "Try: press Why? to see the three bits that share the blame. Then select bit 4, and lower its "
     "score until the relaxation decodes correctly.",
     hammingCode},
    {"Sudoku puzzle", "Twenty-seven rules, and a relaxation that needs no guess.",
     "Notice: each row, column and box is one all-different rule, whose table would have 387 "
     "million "
     "entries. The relaxation fills in every cell without search.\n\n"
     "Try: the clues are clamped cells, and none is spare. Free one, and K best finds a second "
     "solution. Generate a sudoku from another seed, and the relaxation may leave cells undecided.",
     sudokuExample},
    {"School timetable", "Rules that are each tight alone become loose where they cross.",
     "Notice: no class and no teacher can have two lessons at once, and laboratories are scarce. "
     "By "
     "splitting some lessons between days, the relaxation grants more wishes than any timetable "
     "can.\n\n"
     "Try: switch off the laboratories and the five teachers. Each class is then a matching of "
     "lessons "
     "to days, and the gap closes.",
     timetableExample},
    {"Packing a knapsack", "One limit is solved exactly, but two leave a gap.",
     "Notice: the relaxation mixes loads that fit the weight, and mixes other loads that fit the "
     "volume. The two mixtures agree on average, though no real load is worth as much.\n\n"
     "Try: switch off either limit. The gap closes, where the textbook relaxation would still pack "
     "a "
     "fraction of one thing.",
     knapsackExample},
    {"Stereo pair", "A problem that is hard in general, with a tight relaxation in practice.",
     "Notice: each pixel chooses how far it has moved between two pictures of random dots. Alone "
     "it "
     "can hardly tell, but neighbours prefer to agree, and discs appear. The relaxation is "
     "integral, "
     "though nothing guarantees that.\n\n"
     "Try: in Sweep, drag the couplings to 0 to see what the pixels say alone.",
     [] { return generatedExample("stereo", {.size = 32, .states = 6, .seed = 1}); }},
}};

} // namespace

std::span<const ModelExample> modelExamples() {
    return exampleCatalogue;
}

} // namespace tightrope
