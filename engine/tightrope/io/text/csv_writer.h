#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tightrope {

/// Builds a table that spreadsheets and scripts read alike. Save content() with writeFile().
class CsvWriter {
public:
    explicit CsvWriter(char separator = ',') : separator_(separator) {}

    /// Text that a spreadsheet would run as a formula gets an apostrophe in front, which our own
    /// reader takes off again.
    CsvWriter& text(std::string_view cell);
    /// With every digit needed to read it back. No number, or NaN, leaves the cell empty.
    CsvWriter& number(std::optional<double> cell);
    CsvWriter& integer(std::int64_t cell);
    CsvWriter& endRow();

    const std::string& content() const { return content_; }

private:
    void startCell();

    char separator_;
    bool rowStarted_ = false;
    std::string content_;
};

/// Undoes the apostrophe that CsvWriter::text() adds.
std::string_view withoutFormulaGuard(std::string_view cell);

} // namespace tightrope
