#include <tightrope/io/tables/csv_layout.h>

#include <tightrope/core/words.h>
#include <tightrope/io/tables/dates.h>
#include <tightrope/io/tables/spreadsheet_numbers.h>
#include <tightrope/io/tables/table.h>
#include <tightrope/io/text/csv_writer.h>

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

namespace tightrope {
namespace {

CellTally tallyAcross(const CsvRecord& row) {
    CellTally tally;
    for (int index = 0; index < row.size(); ++index) {
        tally.add(row[index]);
    }
    return tally;
}

/// pandas names columns 0, 1, 2 and so on, and starts again for each array that was joined.
/// Returns the length of each such run, or nothing if the row is not made of them.
std::vector<int> countingRuns(const CsvRecord& row) {
    std::vector<int> runs;
    for (int index = row[0].empty() ? 1 : 0; index < row.extent(); ++index) {
        if (row[index] == "0") {
            runs.push_back(0);
        }
        if (runs.empty() || row[index] != std::to_string(runs.back()++)) {
            return {};
        }
    }
    return runs;
}

class CsvLayoutFinder {
public:
    CsvLayoutFinder(Source& source, const DataRequest& request)
        : source_(source), request_(request), firstRevision_(followsFirstRevision(request)),
          training_(ColumnChoices(request).training()) {
        CsvRecords file = readCsvRecords(source, request);
        layout_.separator = file.separator;
        rows_ = std::move(file.records);
    }

    CsvLayout find() {
        if (!firstRevision_) {
            skipComments();
        }
        skipTitles();
        if (rows_.empty()) {
            return {};
        }
        layout_.hasHeader = startsWithHeader();
        if (layout_.hasHeader) {
            header_ = std::move(rows_.front());
            rows_.pop_front();
            layout_.headerPlace = header_.place;
            skipRepeatedHeaders();
            skipUnits();
        }
        checkWidths();
        chooseColumns();
        std::int64_t number = 0;
        for (const CsvRecord& row : rows_) {
            number += 1 + row.emptyRowsAbove + (width_ == 1 ? row.blankLinesAbove : 0);
            layout_.numbers.push_back(number);
        }
        layout_.rows = std::move(rows_);
        return std::move(layout_);
    }

private:
    /// What was skipped above a row that is erased still counts for the next one.
    void eraseRows(const auto& unwanted, int countsAs) {
        int carried = 0;
        for (CsvRecord& row : rows_) {
            source_.reached(row.place);
            row.emptyRowsAbove += std::exchange(carried, 0);
            if (unwanted(row)) {
                carried = row.emptyRowsAbove + countsAs;
                row.clear();
            }
        }
        std::erase_if(rows_, [](const CsvRecord& row) { return row.size() == 0; });
    }

    /// NumPy writes its header as a comment, and a column may be called "# of rooms".
    void skipComments() {
        const auto first = std::ranges::find_if_not(
            rows_, [](const CsvRecord& row) { return startsAsComment(row.place); });
        if (first == rows_.end()) {
            return;
        }
        const auto above = static_cast<std::size_t>(first - rows_.begin());
        const int width = first->size();
        const bool blanks = layout_.separator == ' ';
        const bool numberFirst = isNumberCell((*first)[0]);
        const CsvRecord* header =
            above > 0 && !hasWordAboveValues(above) ? &rows_[above - 1] : nullptr;
        if (header != nullptr && blanks) {
            CsvRecord names{rows_[above - 1]};
            names.clear();
            for (int index = 1; index < header->size(); ++index) {
                names.add((*header)[index]);
            }
            const bool prose = names.place.find_first_of(",;") != std::string_view::npos;
            rows_[above - 1] = std::move(names);
            header = prose ? nullptr : header;
        }
        const std::int64_t firstLine = first->line;
        eraseRows(
            [&](const CsvRecord& row) {
                if (!startsAsComment(row.place)) {
                    return false;
                }
                const bool full = row.size() == width && (row.filled() > 1 || width == 1);
                const bool struckOut =
                    numberFirst && isNumberCell(trimmed(row[0].substr(row[0].starts_with('#'))));
                return !full || struckOut || (&row != header && (blanks || row.line < firstLine));
            },
            0);
    }

    /// Titles and notes fill fewer cells than the rows of the table, and hold no data.
    void skipTitles() {
        std::map<int, int> rowsFilling;
        int usual = 0;
        for (const CsvRecord& row : rows_) {
            source_.reached(row.place);
            const int filled = row.filled();
            usual = ++rowsFilling[filled] >= rowsFilling[usual] ? filled : usual;
        }
        const auto isTitle = [&](std::size_t index) {
            const CsvRecord& row = rows_[index];
            const CellTally tally = tallyAcross(row);
            // A header may be one short, above the rows' names, but then data comes next.
            const CellTally next =
                index + 1 == rows_.size() ? CellTally() : tallyAcross(rows_[index + 1]);
            const bool dataNext = next.numbers > 0 || next.words == 0;
            const int fewest = dataNext ? std::min(usual, std::max(usual - 1, 2)) : usual;
            // A row with gaps that reaches the last column is data, or a header with gaps.
            const bool reaches = !firstRevision_ && dataNext && row.extent() >= usual;
            return row.filled() < fewest && tally.words > 0 && tally.words >= tally.numbers &&
                   !reaches;
        };
        std::size_t titles = 0;
        for (; titles < rows_.size() && isTitle(titles); ++titles) {
            source_.reached(rows_[titles].place);
        }
        if (titles > 0 && titles < rows_.size()) {
            const auto count = static_cast<std::int64_t>(titles);
            source_.warn(rows_.front().place,
                         fmt::format("skipped {} above the table", counted(count, "title row")));
            rows_.erase(rows_.begin(), rows_.begin() + count);
            rows_.front().emptyRowsAbove = 0;
        }
        eraseRows(
            [&](const CsvRecord& row) {
                return row.place.starts_with('#') && row.size() == 1 && usual > 1;
            },
            0);
    }

    static bool isNumberCell(std::string_view cell) { return readSpreadsheetNumber(cell).any(); }

    /// The cells of a column in the rows just below `top`.
    std::vector<std::string_view> cellsBelow(std::size_t top, int column) const {
        stopReadingIfAsked(source_);
        std::vector<std::string_view> cells;
        for (std::size_t row = top + 1; row < std::min(rows_.size(), top + 100); ++row) {
            if (firstRevision_ || rows_[row][0] != rows_[top][0] ||
                !rows_[row].sameCells(rows_[top])) {
                cells.push_back(rows_[row][column]);
            }
        }
        return cells;
    }

    /// A word that comes again further down, such as "n.d.", is neither a heading nor a unit.
    bool hasWordAboveValues(std::size_t row) const {
        for (int column = 0; column < rows_[row].extent(); ++column) {
            CellTally top;
            top.add(rows_[row][column]);
            if (top.words + top.truths == 0) {
                continue;
            }
            const auto cells = cellsBelow(row, column);
            CellTally below;
            for (const std::string_view cell : cells) {
                below.add(cell);
            }
            if (below.numbers + below.truths > below.words &&
                (top.words > 0 || below.truths == 0) &&
                (firstRevision_ || std::ranges::count(cells, rows_[row][column]) == 0)) {
                return true;
            }
        }
        return false;
    }

    /// Whether the first row has a name that the caller or the training data gives to a column.
    bool hasKnownName() const {
        NameIndex known;
        const DataOptions& options = request_.options;
        for (const auto* names :
             {training_ != nullptr ? &training_->columnNames : &options.labelColumns,
              &options.ignoredColumns, &options.keptColumns}) {
            for (const std::string& name : *names) {
                known.add(name);
            }
        }
        for (int column = 0; column < rows_[0].extent(); ++column) {
            const std::string_view cell = withoutFormulaGuard(rows_[0][column]);
            if (known.find(cell) >= 0 && !isNumberCell(cell)) {
                return true;
            }
        }
        return false;
    }

    bool hasKnownCategory() const {
        NameIndex cells;
        for (int column = 0; column < rows_[0].extent(); ++column) {
            cells.add(rows_[0][column]);
        }
        return training_ != nullptr &&
               std::ranges::any_of(training_->categories, [&](const auto& entry) {
                   return std::ranges::any_of(entry.second, [&](const std::string& word) {
                       return cells.find(word) >= 0;
                   });
               });
    }

    /// A row of small whole numbers may also be data. It is not if the columns below are written
    /// with decimals, or if a column of 0s and 1s has something else on top.
    bool startsWithNumberedHeader() {
        const CsvRecord& first = rows_.front();
        const std::vector<int> runs = countingRuns(first);
        const bool oneLongRun = runs.size() == 1 && first.extent() > 2;
        if (runs.empty() || (request_.training != nullptr && training_ == nullptr)) {
            return oneLongRun;
        }
        const bool longRun = std::ranges::max(runs) > 2;
        if (training_ != nullptr && !training_->hasHeader && !longRun) {
            return false;
        }
        if (training_ != nullptr && std::ranges::count(training_->columnNames, "0") > 0) {
            return true;
        }
        int decimalColumns = 0;
        bool aboveBinary = false;
        for (int column = first[0].empty() ? 1 : 0; column < first.extent(); ++column) {
            const auto cells = cellsBelow(0, column);
            const auto all = [&](const auto& test) {
                return !cells.empty() && std::ranges::all_of(cells, test);
            };
            decimalColumns += all([](std::string_view cell) {
                return cell.empty() || cell.find_first_of(".,") != std::string_view::npos;
            });
            aboveBinary = aboveBinary ||
                          (!parseTruth(first[column]) &&
                           all([](std::string_view cell) { return parseTruth(cell).has_value(); }));
        }
        if (decimalColumns >= (longRun || first[0].empty() ? 1 : 2)) {
            return true;
        }
        if (training_ != nullptr) {
            return false;
        }
        if (longRun && !oneLongRun && !aboveBinary) {
            source_.fail(first.place, "this row could be data, or the header that pandas writes "
                                      "for joined arrays; give the table a header with names");
        }
        if (oneLongRun || aboveBinary) {
            source_.warn(first.place, "this row counts from 0, so it is taken as the header");
        }
        return oneLongRun || aboveBinary;
    }

    /// In a table of words, a first row whose cells come again in their own columns is data.
    bool firstRowRecurs() const {
        int recurring = 0;
        for (int column = 0; !firstRevision_ && column < rows_[0].extent(); ++column) {
            recurring += std::ranges::count(cellsBelow(0, column), rows_[0][column]) > 0 ? 1 : 0;
        }
        return 2 * recurring > rows_[0].extent();
    }

    bool startsWithHeader() {
        const CellTally across = tallyAcross(rows_.front());
        bool allWords = across.numbers == 0 && across.words > 0;
        for (int column = 0; allWords && !firstRevision_ && column < rows_[0].size(); ++column) {
            allWords = !isFullDate(rows_[0][column]);
        }
        if (allWords && (hasKnownCategory() || firstRowRecurs())) {
            return hasKnownName();
        }
        return allWords || hasKnownName() || hasWordAboveValues(0) || startsWithNumberedHeader();
    }

    /// Joined files repeat their header, but a header of mere numbers may well equal a row.
    void skipRepeatedHeaders() {
        bool worded = false;
        for (int index = 0; index < header_.size(); ++index) {
            worded = worded || !(header_[index].empty() || parseNumber(header_[index]));
        }
        eraseRows([&](const CsvRecord& row) { return worded && row.sameCells(header_); }, 1);
    }

    /// A row of units under the header has no value anywhere, unlike the rows after it.
    void skipUnits() {
        if (rows_.size() < 2) {
            return;
        }
        const CellTally first = tallyAcross(rows_[0]);
        const bool marked = first.words > 1 || rows_[0].place.find('-') != std::string_view::npos;
        if (marked && first.numbers + first.truths == 0 && tallyAcross(rows_[1]).numbers > 1 &&
            (firstRevision_ || hasWordAboveValues(0))) {
            source_.warn(rows_[0].place,
                         "skipped this row, which holds no numbers, as the columns' units");
            rows_.pop_front();
        }
    }

    /// R writes no heading above its row names. Among commas they must be in quotes, or a decimal
    /// comma in every row would pass for them.
    bool hasUnheadedRowNames() {
        const bool commas = layout_.separator == ',';
        NameIndex names;
        return layout_.hasHeader && header_.size() == width_ &&
               std::ranges::any_of(rows_, [&](const auto& row) { return row.extent() > width_; }) &&
               std::ranges::all_of(rows_, [&](const CsvRecord& row) {
                   source_.reached(row.place);
                   const int before = names.size();
                   return row.size() > width_ && row.extent() <= width_ + 1 &&
                          (row.place.starts_with('"') || (!commas && names.add(row[0]) == before));
               });
    }

    void checkWidths() {
        if (rows_.empty()) {
            return;
        }
        width_ = layout_.hasHeader ? header_.extent() : rows_.front().size();
        headerShift_ = hasUnheadedRowNames() ? 1 : 0;
        width_ += headerShift_;
        for (const CsvRecord& row : rows_) {
            source_.reached(row.place);
            if (row.extent() > width_ || row.size() < width_) {
                source_.fail(
                    row.place,
                    fmt::format("the row has {}, but the {} has {}{}",
                                counted(row.size() < width_ ? row.size() : row.extent(), "field"),
                                layout_.hasHeader ? "header" : "first row", width_,
                                row.extent() > width_ && layout_.separator == ','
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
        for (int index = 0; index < width_; ++index) {
            stopReadingIfAsked(source_);
            const std::string name = headingOf(index);
            const bool used = !name.empty() || std::ranges::any_of(rows_, [&](const auto& row) {
                return !row[index].empty();
            });
            // Without a header, places are all there is to match the training data by.
            const bool placed = !layout_.hasHeader && training_ != nullptr &&
                                width_ <= std::ssize(training_->columnNames);
            if (name.empty() && used && layout_.hasHeader && index == 0) {
                source_.warn(header_.place, "the first column has no name, so it is left out as "
                                            "the rows' names");
            } else if (used || placed) {
                layout_.fields.push_back(index);
                layout_.names.push_back(
                    name.empty() ? fmt::format("column {}", layout_.fields.size()) : name);
            }
        }
    }

    Source& source_;
    const DataRequest& request_;
    bool firstRevision_;
    const TableSchema* training_;
    std::deque<CsvRecord> rows_;
    CsvRecord header_;
    int width_ = 0;
    int headerShift_ = 0;
    CsvLayout layout_;
};

} // namespace

CsvLayout readCsvLayout(Source& source, const DataRequest& request) {
    return CsvLayoutFinder(source, request).find();
}

} // namespace tightrope
