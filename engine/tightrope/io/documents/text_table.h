#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace tightrope {

/// A table as a reader sees it. All its text is plain, and each writer escapes it.
struct TextTable {
    std::string caption;
    std::vector<std::string> headings;
    std::vector<std::vector<std::string>> rows; ///< Each as long as the headings.
    std::optional<int> boldRow;
    std::vector<std::string> notes; ///< Sentences without which the numbers would mislead.

    /// Whether the column holds mostly numbers and dashes, so that it aligns right.
    bool isNumeric(std::size_t column) const;
};

/// Only the headings and the rows. A dash, which stands for no value, is left out.
std::string csvOf(const TextTable& table);
/// A pipe table, as GitHub and Pandoc read it.
std::string markdownOf(const TextTable& table);
/// A `table` environment that needs no package.
std::string latexOf(const TextTable& table);

using TableWriter = std::string (*)(const TextTable&);
/// By the extension: .csv, .md or .tex. Throws Error for any other.
TableWriter tableWriterFor(const std::filesystem::path& file);

} // namespace tightrope
