// Delimited tables as spreadsheets and scripts save them.
#include <tightrope/core/words.h>
#include <tightrope/io/tables/csv_export.h>
#include <tightrope/io/tables/csv_records.h>
#include <tightrope/io/tables/spreadsheet_numbers.h>
#include <tightrope/io/tables/table.h>
#include <tightrope/io/text/csv_writer.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace tightrope {
namespace {

/// What a column's cells hold, those that are missing aside.
struct CellTally {
    std::int64_t numbers = 0;
    std::int64_t truths = 0; ///< Words for true and false.
    std::int64_t words = 0;
    bool points = false; ///< Some cell makes sense only with a decimal point,
    bool commas = false; ///< or only with a decimal comma.

    void add(std::string_view cell) {
        if (isMissingCell(cell)) {
            return;
        }
        const NumberReadings readings = readSpreadsheetNumber(cell);
        ++(readings.any() ? numbers : parseTruth(cell) ? truths : words);
        points = points || (readings.withPoint && !readings.withComma);
        commas = commas || (readings.withComma && !readings.withPoint);
    }
    /// A few words among numbers are mistakes, and must not turn the numbers into categories.
    bool numeric() const {
        return numbers + truths >= words && (numbers > 0 || truths + words == 0);
    }
};

CellTally tallyAcross(const CsvRecord& row) {
    CellTally tally;
    for (int index = 0; index < row.size(); ++index) {
        tally.add(row[index]);
    }
    return tally;
}

class CsvReader {
public:
    CsvReader(Source& source, const DataRequest& request)
        : source_(source), request_(request), file_(readCsvRecords(source)), rows_(file_.records) {}

    Table read() {
        if (rows_.empty()) {
            return {};
        }
        skipTitles();
        table_.hasHeader = startsWithHeader();
        if (table_.hasHeader) {
            header_ = rows_.front();
            rows_.erase(rows_.begin());
            skipRepeatedHeaders();
            skipUnits();
        }
        checkWidths();
        chooseColumns();
        for (const CsvRecord& record : rows_) {
            source_.reached(record.place);
            SparseRow& row = table_.rows.emplace_back(SparseRow{record.place, record.line, {}});
            row.cells.reserve(kept_.size());
            for (int column = 0; column < std::ssize(kept_); ++column) {
                row.cells.push_back({column, cellValue(record, column)});
            }
        }
        return std::move(table_);
    }

private:
    /// Joined files repeat their header, but a header of mere numbers may well equal a row.
    void skipRepeatedHeaders() {
        bool worded = false;
        for (int index = 0; index < header_.size(); ++index) {
            worded = worded || !(header_[index].empty() || parseNumber(header_[index]));
        }
        std::erase_if(rows_,
                      [&](const CsvRecord& row) { return worded && row.sameCells(header_); });
    }
    /// Titles and notes fill fewer cells than the rows of the table, and hold no data.
    void skipTitles() {
        std::map<int, int> rowsFilling;
        int usual = 0;
        for (const CsvRecord& row : rows_) {
            const int filled = row.filled();
            usual = ++rowsFilling[filled] >= rowsFilling[usual] ? filled : usual;
        }
        const auto isTitle = [&](const CsvRecord& row) {
            const CellTally tally = tallyAcross(row);
            // A header may be one short, above the rows' names, but then data comes next.
            const CellTally next = &row == &rows_.back() ? CellTally() : tallyAcross(*(&row + 1));
            const bool dataNext = next.numbers > 0 || next.words == 0;
            const int fewest = dataNext ? std::min(usual, std::max(usual - 1, 2)) : usual;
            return row.filled() < fewest && tally.words > 0 && tally.words >= tally.numbers;
        };
        const auto first = std::ranges::find_if_not(rows_, isTitle);
        if (first != rows_.begin() && first != rows_.end()) {
            source_.warn(rows_.front().place,
                         fmt::format("skipped {} above the table",
                                     counted(first - rows_.begin(), "title row")));
            rows_.erase(rows_.begin(), first);
        }
        std::erase_if(rows_, [&](const CsvRecord& row) {
            return row.place.starts_with('#') && row.size() == 1 && usual > 1;
        });
    }

    bool startsWithHeader() const {
        if (rows_.empty()) {
            return false;
        }
        const CsvRecord& first = rows_.front();
        const CellTally across = tallyAcross(first);
        bool counts = first.extent() > 2; // pandas names columns 0, 1, 2 and so on.
        for (int column = 0; column < first.extent(); ++column) {
            CellTally top;
            CellTally below;
            top.add(first[column]);
            for (std::size_t row = 1; row < std::min<std::size_t>(rows_.size(), 100); ++row) {
                below.add(rows_[row][column]);
            }
            if (below.numbers + below.truths > below.words &&
                (top.words > 0 || (top.truths > 0 && below.truths == 0))) {
                return true;
            }
            const int shift = first[0].empty();
            counts = counts && (column < shift || first[column] == std::to_string(column - shift));
        }
        return counts || (across.numbers == 0 && across.words > 0);
    }

    /// A row of units under the header has no value anywhere, unlike the row after it.
    void skipUnits() {
        if (rows_.size() < 2) {
            return;
        }
        const CellTally first = tallyAcross(rows_[0]);
        const bool marked = first.words > 1 || rows_[0].place.find('-') != std::string_view::npos;
        if (marked && first.numbers + first.truths == 0 && tallyAcross(rows_[1]).numbers > 1) {
            source_.warn(rows_[0].place,
                         "skipped this row, which holds no numbers, as the columns' units");
            rows_.erase(rows_.begin());
        }
    }

    void checkWidths() {
        if (rows_.empty()) {
            return;
        }
        width_ = table_.hasHeader ? header_.extent() : rows_.front().size();
        // R writes no heading above its row names.
        if (table_.hasHeader && header_.size() == width_ && rows_.size() > 1 &&
            std::ranges::all_of(rows_, [&](const CsvRecord& row) {
                return row.extent() == width_ + 1 && row.place.starts_with('"');
            })) {
            headerShift_ = 1;
            ++width_;
        }
        for (const CsvRecord& row : rows_) {
            if (row.extent() > width_ || row.size() < width_) {
                source_.fail(
                    row.place,
                    fmt::format("the row has {}, but the {} has {}{}",
                                counted(row.size() < width_ ? row.size() : row.extent(), "field"),
                                table_.hasHeader ? "header" : "first row", width_,
                                row.extent() > width_ && file_.separator == ','
                                    ? "; a comma within a number or a name needs quotes"
                                    : ""));
            }
        }
    }

    std::string headingOf(int index) const {
        std::string_view heading = index < headerShift_ ? "" : header_[index - headerShift_];
        if (index == 0 && header_.place.starts_with("# ")) { // As NumPy writes it.
            heading = trimmed(heading.substr(heading.starts_with('#')));
        }
        return std::string(withoutFormulaGuard(heading));
    }

    void chooseColumns() {
        std::vector<CellTally> tallies(width_);
        std::vector<bool> used(width_);
        for (const CsvRecord& row : rows_) {
            source_.reached(row.place);
            for (int index = 0; index < width_; ++index) {
                tallies[index].add(row[index]);
                used[index] = used[index] || !row[index].empty();
            }
        }
        for (int index = 0; index < width_; ++index) {
            std::string name = headingOf(index);
            if (name.empty() && used[index] && table_.hasHeader && index == 0) {
                source_.warn(header_.place, "the first column has no name, so it is left out as "
                                            "the rows' names");
            } else if (!name.empty() || used[index]) {
                kept_.push_back(index);
                tallies_.push_back(tallies[index]);
                whole_.points = whole_.points || tallies[index].points;
                whole_.commas = whole_.commas || tallies[index].commas;
                table_.columns.push_back(
                    {.name = name.empty() ? fmt::format("column {}", kept_.size()) : name});
            }
        }
        makeNamesDistinct(source_, header_.place, table_.columns);
        for (std::size_t index = 0; index < kept_.size(); ++index) {
            table_.columns[index].type = typeOf(table_.columns[index].name, tallies_[index]);
        }
    }

    TableColumn::Type typeOf(const std::string& name, const CellTally& tally) {
        using enum TableColumn::Type;
        if (isIgnoredColumn(request_, name)) {
            return Text;
        }
        if (request_.training != nullptr &&
            std::ranges::count(request_.training->nominalColumns, name) > 0) {
            return Category;
        }
        if (!tally.numeric() && tally.words > 0) {
            source_.warn({}, fmt::format("column {} holds words, not numbers", inQuotes(name)));
        }
        return tally.numeric() ? Number : Category;
    }

    /// The column's other cells decide, then the table's, then a separator that rules a comma out.
    double resolve(const NumberReadings& readings, const CsvRecord& row, int index) const {
        if (!readings.withPoint || !readings.withComma ||
            readings.withPoint == readings.withComma) {
            return readings.withPoint ? *readings.withPoint : *readings.withComma;
        }
        for (const CellTally* tally : {&tallies_[index], &whole_}) {
            if (tally->points != tally->commas) {
                return tally->points ? *readings.withPoint : *readings.withComma;
            }
        }
        const std::string_view cell = row[kept_[index]];
        if (file_.separator != ';' && !whole_.commas && cell.find(',') == std::string_view::npos) {
            return *readings.withPoint;
        }
        source_.fail(row.place,
                     fmt::format("{} in column {} could mean {} or {}; save the table "
                                 "with decimal points, commas between its columns and no "
                                 "marks between thousands",
                                 inQuotes(cell), inQuotes(table_.columns[index].name),
                                 *readings.withPoint, *readings.withComma));
    }

    double cellValue(const CsvRecord& row, int index) {
        TableColumn& column = table_.columns[index];
        const std::string_view cell = row[kept_[index]];
        if (isMissingCell(cell)) {
            return NAN;
        }
        if (column.type != TableColumn::Type::Number) {
            return column.categories.add(withoutFormulaGuard(cell));
        }
        if (const NumberReadings readings = readSpreadsheetNumber(cell); readings.any()) {
            if (const double value = resolve(readings, row, index); std::isfinite(value)) {
                return value;
            }
        } else if (const auto truth = parseTruth(cell)) {
            return *truth;
        }
        source_.fail(row.place,
                     fmt::format("{} is not a finite number, unlike the rest of column {}",
                                 inQuotes(cell), inQuotes(column.name)));
    }

    Source& source_;
    const DataRequest& request_;
    CsvRecords file_;
    std::vector<CsvRecord>& rows_;
    CsvRecord header_;
    int width_ = 0;
    int headerShift_ = 0;
    std::vector<int> kept_; ///< Where each of the table's columns is in the file.
    std::vector<CellTally> tallies_;
    CellTally whole_;
    Table table_;
};

LoadedData readCsv(Source& source, const DataRequest& request) {
    const Table table = CsvReader(source, request).read();
    return table.rows.empty() ? LoadedData() : datasetFromTable(source, table, request);
}

bool looksLikeCsv(std::string_view start) {
    start = trimmed(start);
    const std::string_view last = start.substr(start.rfind('\n') + 1);
    return std::ranges::any_of(std::string_view(",;\t|"), [last](char separator) {
        const auto cells = split(last, separator);
        return cells.size() > 1 && std::ranges::any_of(cells, [](std::string_view cell) {
                   return readSpreadsheetNumber(cell).any();
               });
    });
}

} // namespace

Format csvFormat() {
    return {.name = "csv",
            .title = "CSV",
            .kind = FileKind::Dataset,
            .extensions = {".csv"},
            .table = true,
            .recognises = looksLikeCsv,
            .readData = readCsv,
            .writeData = [](const Dataset& data, const RunControl&) {
                return datasetAsCsv(data, ',');
            }};
}

Format tsvFormat() {
    return {.name = "tsv",
            .title = "TSV",
            .kind = FileKind::Dataset,
            .extensions = {".tsv", ".tab"},
            .table = true,
            .readData = readCsv,
            .writeData = [](const Dataset& data, const RunControl&) {
                return datasetAsCsv(data, '\t');
            }};
}

} // namespace tightrope
