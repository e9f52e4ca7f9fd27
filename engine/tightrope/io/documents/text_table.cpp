#include <tightrope/io/documents/text_table.h>

#include <tightrope/core/error.h>
#include <tightrope/core/terminal_text.h>
#include <tightrope/core/words.h>
#include <tightrope/io/text/csv_writer.h>

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace tightrope {
namespace {

bool isDash(std::string_view cell) {
    return cell == "-" || cell == "–" || cell == "—";
}

std::string markdownText(std::string_view text) {
    std::string escaped;
    for (const char c : printable(text)) {
        escaped += std::string_view("\\`*_[]<>|&~$#").find(c) != std::string_view::npos ? "\\" : "";
        escaped += c;
    }
    return escaped;
}

std::string latexText(std::string_view text) {
    // A bracket or a star after a line break would be read as its argument.
    static constexpr auto spellings =
        std::to_array<std::pair<std::string_view, std::string_view>>({{"\\", "\\textbackslash{}"},
                                                                      {"~", "\\textasciitilde{}"},
                                                                      {"^", "\\textasciicircum{}"},
                                                                      {"<", "\\textless{}"},
                                                                      {">", "\\textgreater{}"},
                                                                      {"|", "\\textbar{}"},
                                                                      {"&", "\\&"},
                                                                      {"%", "\\%"},
                                                                      {"$", "\\$"},
                                                                      {"#", "\\#"},
                                                                      {"_", "\\_"},
                                                                      {"{", "\\{"},
                                                                      {"}", "\\}"},
                                                                      {"[", "{[}"},
                                                                      {"]", "{]}"},
                                                                      {"*", "{*}"},
                                                                      {"--", "-{}-{}"},
                                                                      {"±", "$\\pm$"},
                                                                      {"−", "$-$"},
                                                                      {"λ", "$\\lambda$"},
                                                                      {"≤", "$\\le$"},
                                                                      {"≥", "$\\ge$"},
                                                                      {"δ", "$\\delta$"}});
    const std::string plain = printable(text);
    std::string escaped;
    for (std::string_view rest = plain; !rest.empty();) {
        const auto* const found = std::ranges::find_if(
            spellings, [&](const auto& spelling) { return rest.starts_with(spelling.first); });
        escaped += found != spellings.end() ? found->second : rest.substr(0, 1);
        rest.remove_prefix(found != spellings.end() ? found->first.size() : 1);
    }
    return escaped;
}

/// On several lines, so that a long heading does not widen its column.
std::string latexHeading(std::string_view heading, char alignment) {
    constexpr std::size_t widest = 13;
    std::vector<std::string> lines;
    for (const std::string_view word : split(heading, ' ')) {
        if (lines.empty() || lines.back().size() + word.size() >= widest) {
            lines.emplace_back(word);
        } else {
            lines.back().append(" ").append(word);
        }
    }
    std::ranges::transform(lines, lines.begin(), latexText);
    const std::string stacked = fmt::format("{}", fmt::join(lines, "\\\\"));
    return lines.size() < 2 ? stacked
                            : fmt::format("\\begin{{tabular}}[b]{{@{{}}{}@{{}}}}{}\\end{{tabular}}",
                                          alignment, stacked);
}

/// The escaped cells, each that is not empty between `before` and `after`.
std::vector<std::string> dressed(const std::vector<std::string>& cells,
                                 std::string (*escape)(std::string_view),
                                 std::string_view before = {}, std::string_view after = {}) {
    std::vector<std::string> texts;
    texts.reserve(cells.size());
    for (const std::string& cell : cells) {
        texts.push_back(cell.empty() ? "" : fmt::format("{}{}{}", before, escape(cell), after));
    }
    return texts;
}

} // namespace

bool TextTable::isNumeric(std::size_t column) const {
    std::size_t numbers = 0;
    std::size_t words = 0;
    for (const std::vector<std::string>& row : rows) {
        const std::string& cell = row[column];
        if (!cell.empty()) {
            const bool number = isDigit(cell[0]) || cell[0] == '-' || cell[0] == '<' ||
                                cell.starts_with("−") || isDash(cell);
            ++(number ? numbers : words);
        }
    }
    return numbers >= words;
}

std::string csvOf(const TextTable& table) {
    CsvWriter csv;
    const auto addRow = [&](const std::vector<std::string>& cells) {
        for (const std::string& cell : cells) {
            // A sign would otherwise be guarded as the start of a formula.
            if (const auto number = parseFinite<double>(cell); number && *number < 0) {
                csv.number(number);
            } else {
                csv.text(isDash(cell) ? "" : cell);
            }
        }
        csv.endRow();
    };
    addRow(table.headings);
    std::ranges::for_each(table.rows, addRow);
    return csv.content();
}

std::string markdownOf(const TextTable& table) {
    std::string text = table.caption.empty() ? "" : "**" + markdownText(table.caption) + "**\n\n";
    text += fmt::format("| {} |\n|", fmt::join(dressed(table.headings, markdownText), " | "));
    for (std::size_t column = 0; column < table.headings.size(); ++column) {
        text += table.isNumeric(column) ? "---:|" : "---|";
    }
    for (int row = 0; row < std::ssize(table.rows); ++row) {
        const char* mark = row == table.boldRow ? "**" : "";
        text += fmt::format("\n| {} |",
                            fmt::join(dressed(table.rows[row], markdownText, mark, mark), " | "));
    }
    for (const std::string& note : table.notes) {
        text += "\n\n" + markdownText(note);
    }
    return text + '\n';
}

std::string latexOf(const TextTable& table) {
    std::string alignment;
    std::vector<std::string> headings;
    for (std::size_t column = 0; column < table.headings.size(); ++column) {
        alignment += table.isNumeric(column) ? 'r' : 'l';
        headings.push_back(latexHeading(table.headings[column], alignment.back()));
    }
    // In a box, a table that is too wide spills into both margins alike.
    std::string text = fmt::format(R"(\begin{{table}}
\footnotesize\setlength{{\tabcolsep}}{{4pt}}
\caption{{{}}}
\makebox[\linewidth]{{\begin{{tabular}}{{{}}}
\hline
{} \\
\hline
)",
                                   latexText(table.caption), alignment, fmt::join(headings, " & "));
    for (int row = 0; row < std::ssize(table.rows); ++row) {
        const bool bold = row == table.boldRow;
        const auto cells =
            dressed(table.rows[row], latexText, bold ? "\\textbf{" : "", bold ? "}" : "");
        text += fmt::format("{} \\\\\n", fmt::join(cells, " & "));
    }
    text += "\\hline\n\\end{tabular}}\n";
    if (!table.notes.empty()) {
        text += fmt::format("\\par\\smallskip\n\\parbox{{\\linewidth}}{{{}}}\n",
                            fmt::join(dressed(table.notes, latexText), "\n"));
    }
    return text + "\\end{table}\n";
}

TableWriter tableWriterFor(const std::filesystem::path& file) {
    const std::string extension = asciiLowerCase(file.extension().string());
    if (extension != ".csv" && extension != ".md" && extension != ".tex") {
        throw Error(file.string(), 0, "a table is written as .csv, .md or .tex");
    }
    return extension == ".csv" ? csvOf : extension == ".md" ? markdownOf : latexOf;
}

} // namespace tightrope
