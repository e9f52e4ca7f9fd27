#include <tightrope/model/editing/table_text.h>

#include <tightrope/core/error.h>
#include <tightrope/core/words.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace tightrope {
namespace {

using Cells = std::vector<std::vector<std::string>>;

std::string replaced(std::string text, std::string_view from, std::string_view to) {
    for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
        text.replace(at, from.size(), to);
    }
    return text;
}

std::string trimmedCell(std::string_view text) {
    constexpr std::string_view padding = " \t\r\n\"";
    const auto first = text.find_first_not_of(padding);
    return first == std::string_view::npos
               ? ""
               : std::string(text.substr(first, text.find_last_not_of(padding) - first + 1));
}

std::vector<std::string> splitAt(std::string_view text, std::string_view separators) {
    std::vector<std::string> parts;
    for (std::size_t start = 0; start <= text.size();) {
        const auto end = std::min(text.find_first_of(separators, start), text.size());
        parts.emplace_back(text.substr(start, end - start));
        start = end + 1;
    }
    return parts;
}

/// The number as written, still in its unit.
std::optional<double> writtenNumber(std::string_view cell, TableUnit unit) {
    const std::string text =
        asciiLowerCase(replaced(replaced(trimmedCell(cell), ",", "."), "∞", "inf"));
    if (text == "forbidden") {
        return inUnit(forbidden, unit);
    }
    const bool percent = text.ends_with('%');
    const auto value = parseNumber(text.substr(0, text.size() - (percent ? 1 : 0)));
    if (!value || std::isnan(*value)) {
        return std::nullopt;
    }
    return percent ? *value / 100 : *value;
}

Cells splitCells(const std::string& text, std::string_view separators) {
    const bool blanksMatter = separators.find(' ') == std::string_view::npos;
    Cells rows;
    for (const std::string& line : splitAt(text, "\r\n")) {
        std::vector<std::string> row;
        for (const std::string& cell : splitAt(line, separators)) {
            if (blanksMatter || !trimmedCell(cell).empty()) {
                row.push_back(trimmedCell(cell));
            }
        }
        while (!row.empty() && row.back().empty()) {
            row.pop_back();
        }
        if (!row.empty()) {
            rows.push_back(std::move(row));
        }
    }
    return rows;
}

/// Numbers are dropped only beside a corner that is not one, since states are often called 0 and 1.
std::vector<std::string> withoutHeadings(Cells rows, TableUnit unit) {
    const auto isWord = [unit](const std::string& cell) { return !writtenNumber(cell, unit); };
    const auto startsWithWord = [&](const auto& row) { return isWord(row.front()); };
    if (rows.size() > 1 && isWord(rows[0][0])) {
        const bool headedColumns = std::ranges::all_of(rows[0], isWord);
        const bool headedRows = std::ranges::all_of(rows, startsWithWord);
        const bool blankCorner = rows[0][0].empty();
        if (headedColumns || blankCorner) {
            rows.erase(rows.begin());
            for (auto& row : rows) {
                row.erase(row.begin(), row.begin() + (blankCorner || headedRows ? 1 : 0));
            }
        } else if (headedRows) {
            for (auto& row : rows) {
                row.erase(row.begin());
            }
        }
    }
    std::vector<std::string> cells;
    for (const auto& row : rows) {
        cells.insert(cells.end(), row.begin(), row.end());
    }
    return cells;
}

} // namespace

double inUnit(double score, TableUnit unit) {
    return unit == TableUnit::Score  ? score
           : unit == TableUnit::Cost ? 0.0 - score
                                     : std::exp(score);
}

double parseScore(std::string_view cell, TableUnit unit) {
    const auto value = writtenNumber(cell, unit);
    if (!value) {
        throw Error(trimmedCell(cell).empty()
                        ? "a cell is empty"
                        : fmt::format("“{:.40}” is not a number", trimmedCell(cell)));
    }
    if (unit == TableUnit::Probability && *value < 0) {
        throw Error(fmt::format("a probability cannot be negative, and {} is", *value));
    }
    const double score = unit == TableUnit::Probability ? std::log(*value) : inUnit(*value, unit);
    if (score == -forbidden) {
        throw Error("an entry cannot be infinitely good; forbid the others instead");
    }
    return score;
}

std::vector<double> parseScores(std::string_view text, TableUnit unit, int size, int tables) {
    std::string plain = replaced(replaced(std::string(text), " / ", "\n"), "\u00a0", " ");
    plain = replaced(replaced(plain, "),", "\n"), "],", "\n");
    std::erase_if(
        plain, [](char c) { return std::string_view("()[]{}").find(c) != std::string_view::npos; });

    // A comma is a separator or a decimal mark, whichever gives a table of the right size.
    std::vector<std::string_view> readings{" ,", " "};
    if (plain.find_first_of("\t;") != std::string::npos) {
        readings = {"\t;", "\t; "};
    }
    for (const std::string_view separators : readings) {
        const auto cells = withoutHeadings(splitCells(plain, separators), unit);
        if (std::ssize(cells) == size || std::ssize(cells) == std::int64_t{size} * tables) {
            std::vector<double> scores(cells.size());
            std::ranges::transform(cells, scores.begin(),
                                   [unit](const auto& cell) { return parseScore(cell, unit); });
            return scores;
        }
    }
    throw Error(fmt::format("the table has {} entries, but the text has {}", size,
                            withoutHeadings(splitCells(plain, readings[0]), unit).size()));
}

std::string formatScores(std::span<const double> scores, TableUnit unit, int columns) {
    std::string text;
    for (std::size_t entry = 0; entry < scores.size(); ++entry) {
        const double value = inUnit(scores[entry], unit);
        text += value == inUnit(forbidden, unit) && unit != TableUnit::Probability
                    ? "forbidden"
                    : fmt::format("{}", value);
        text += (entry + 1) % columns == 0 ? '\n' : '\t';
    }
    return text;
}

} // namespace tightrope
