#include <tightrope/core/random.h>
#include <tightrope/model/generators/parts.h>

#include <fmt/format.h>

#include <array>
#include <bit>
#include <numeric>

namespace tightrope::generators {
namespace {

constexpr int digits = 9;
constexpr int cells = digits * digits;
constexpr int blank = -1;

using Board = std::array<int, cells>;

/// Houses are numbered through the rows, then the columns, then the boxes.
std::array<int, 3> housesOf(int cell) {
    const int row = cell / digits;
    const int column = cell % digits;
    return {row, digits + column, 2 * digits + row / 3 * 3 + column / 3};
}

/// The blank cell with the fewest digits left, and those as bits. The cell is -1 if none is blank.
std::pair<int, unsigned> tightestCell(const Board& board) {
    std::array<unsigned, std::size_t{3} * digits> used{};
    for (int cell = 0; cell < cells; ++cell) {
        for (const int house : housesOf(cell)) {
            used[house] |= board[cell] == blank ? 0 : 1U << board[cell];
        }
    }
    std::pair tightest(-1, ~0U);
    for (int cell = 0; cell < cells; ++cell) {
        const auto [row, column, box] = housesOf(cell);
        const unsigned left = ~(used[row] | used[column] | used[box]) & ((1U << digits) - 1);
        if (board[cell] == blank && std::popcount(left) < std::popcount(tightest.second)) {
            tightest = {cell, left};
        }
    }
    return tightest;
}

/// Up to `wanted` ways to fill the blanks, by depth-first search in a random order.
std::vector<Board> completions(const Board& puzzle, std::size_t wanted, Random& random) {
    std::vector<Board> found;
    std::vector<Board> open{puzzle};
    std::array<int, digits> order{};
    std::iota(order.begin(), order.end(), 0);
    while (!open.empty() && found.size() < wanted) {
        Board board = open.back();
        open.pop_back();
        const auto [cell, left] = tightestCell(board);
        if (cell < 0) {
            found.push_back(board);
            continue;
        }
        random.shuffle(order);
        for (const int digit : order) {
            if ((left >> digit & 1U) != 0) {
                board[cell] = digit;
                open.push_back(board);
            }
        }
    }
    return found;
}

/// The puzzle has one solution, and would have several without any one of its clues.
Board cluesFor(const Board& solution, Random& random) {
    Board order{};
    std::iota(order.begin(), order.end(), 0);
    random.shuffle(order);
    Board puzzle = solution;
    for (const int cell : order) {
        puzzle[cell] = blank;
        puzzle[cell] = completions(puzzle, 2, random).size() > 1 ? solution[cell] : blank;
    }
    return puzzle;
}

} // namespace

/// The clues are evidence, so that they can be taken back one by one.
GeneratedModel sudoku(const GeneratorOptions& options) {
    Random random(options.seed, Structure);
    Board empty{};
    empty.fill(blank);
    const Board solution = completions(empty, 1, random)[0];
    const Board puzzle = cluesFor(solution, random);
    GeneratedModel model{{}, digits, {solution.begin(), solution.end()}};
    FactorGraph& graph = model.graph;
    std::array<std::vector<int>, std::size_t{3} * digits> houses;
    for (int cell = 0; cell < cells; ++cell) {
        graph.addVariable(digits, fmt::format("r{}c{}", cell / digits + 1, cell % digits + 1));
        graph.setStateNames(cell, {"1", "2", "3", "4", "5", "6", "7", "8", "9"});
        if (puzzle[cell] != blank) {
            graph.clamp(cell, puzzle[cell]);
        }
        for (const int house : housesOf(cell)) {
            houses[house].push_back(cell);
        }
    }
    constexpr std::array kinds{"row", "column", "box"};
    for (int house = 0; house < std::ssize(houses); ++house) {
        house == 0 ? graph.addWideFactor(
                         houses[0], AllDifferentRule{stateIndices(graph.stateCountsOf(houses[0]))})
                   : graph.addFactorLike(houses[house], 0);
        graph.setFactorName(house, fmt::format("{} {}", kinds[house / digits], house % digits + 1));
    }
    return model;
}

} // namespace tightrope::generators
