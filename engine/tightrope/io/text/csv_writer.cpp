#include <tightrope/io/text/csv_writer.h>

#include <tightrope/core/words.h>

#include <fmt/format.h>

#include <cmath>

namespace tightrope {
namespace {

/// Apostrophes are looked past, so that a cell which seems guarded already gets its own guard.
bool looksLikeFormula(std::string_view cell) {
    const std::size_t first = cell.find_first_not_of("' \t\r\n");
    return first != std::string_view::npos &&
           std::string_view("=+-@").find(cell[first]) != std::string_view::npos;
}

} // namespace

CsvWriter& CsvWriter::text(std::string_view cell) {
    startCell();
    const bool quoted = cell.find_first_of(",;|\t\"\r\n") != std::string_view::npos ||
                        trimmed(cell) != cell || cell.starts_with('#');
    content_.append(quoted, '"').append(looksLikeFormula(cell), '\'');
    for (const char c : cell) {
        content_.append(c == '"' ? 2 : 1, c);
    }
    content_.append(quoted, '"');
    return *this;
}

CsvWriter& CsvWriter::number(std::optional<double> cell) {
    startCell();
    if (cell && !std::isnan(*cell)) {
        content_ += fmt::to_string(*cell + 0.0);
    }
    return *this;
}

CsvWriter& CsvWriter::integer(std::int64_t cell) {
    startCell();
    content_ += fmt::to_string(cell);
    return *this;
}

CsvWriter& CsvWriter::endRow() {
    content_ += '\n';
    rowStarted_ = false;
    return *this;
}

void CsvWriter::startCell() {
    content_.append(rowStarted_, separator_);
    rowStarted_ = true;
}

std::string_view withoutFormulaGuard(std::string_view cell) {
    return cell.substr(cell.starts_with('\'') && looksLikeFormula(cell) ? 1 : 0);
}

} // namespace tightrope
