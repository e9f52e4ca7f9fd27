#include <tightrope/io/text/csv_writer.h>

#include <tightrope/core/words.h>

#include <csv.h>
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
    const std::string guarded = (looksLikeFormula(cell) ? "'" : "") + std::string(cell);
    if (!quoted) {
        content_ += guarded;
        return *this;
    }
    const std::size_t start = content_.size();
    const std::size_t size = csv_write(nullptr, 0, guarded.data(), guarded.size());
    content_.resize(start + size);
    csv_write(content_.data() + start, size, guarded.data(), guarded.size());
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
