// Delimited tables as spreadsheets and scripts save them. Here their cells become numbers or words.
#include <tightrope/core/words.h>
#include <tightrope/io/tables/csv_export.h>
#include <tightrope/io/tables/csv_layout.h>
#include <tightrope/io/tables/identifiers.h>
#include <tightrope/io/tables/label_columns.h>
#include <tightrope/io/tables/spreadsheet_numbers.h>
#include <tightrope/io/tables/table_dataset.h>
#include <tightrope/io/text/csv_writer.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace tightrope {
namespace {

bool hasFraction(const NumberReadings& readings) {
    const double number = readings.withPoint.value_or(readings.withComma.value_or(0));
    return number != std::floor(number);
}

/// The distinct cells of a column that is not all numbers.
struct MixedCells {
    int numbers = 0;
    int quantities = 0; ///< Numbers with a unit.
    int words = 0;      ///< A bound such as "<0.5" is not counted.
    bool fractions = false;
    bool binary = true;    ///< No number is other than 0 or 1, and no word is a single letter.
    bool measured = false; ///< Some quantity is written as no code would be.
    bool currency = false;
    NameIndex units;

    void add(std::string_view cell) {
        if (const NumberReadings readings = readSpreadsheetNumber(cell); readings.any()) {
            ++numbers;
            fractions = fractions || hasFraction(readings);
            binary = binary && parseTruth(cell);
        } else if (const auto quantity = readQuantity(cell)) {
            const bool exact =
                quantity->currency || hasFraction(readSpreadsheetNumber(quantity->number));
            ++quantities;
            fractions = fractions || exact;
            measured = measured || exact || quantity->spaced;
            currency = quantity->currency;
            units.add(quantity->unit);
        } else {
            words += cell.starts_with('<') || cell.starts_with('>') ? 0 : 1;
            binary = binary && cell.size() > 1;
        }
    }
};

/// What is known about one column while its cells are read.
struct CsvColumn {
    CellTally tally;
    bool label = false;
    std::int64_t percentages = 0;
    std::string unit;
    bool takesTruths = false; ///< Whether "yes" may stand for 1.
    bool keepsSpellings = false;
    bool ambiguous = false; ///< Some cell, such as "1.234", has two readings.
    char mark = 0;          ///< The decimal mark of such cells, if anything shows it.
    /// Spellings of a missing value that are categories here, as "NA" is among "EU" and "AS".
    std::vector<std::string> notMissing;
};

/// Stands in TableSchema::units for a column in which only some numbers have the sign.
constexpr std::string_view somePercentages = "% or none";

bool isPercentage(std::string_view cell) {
    return cell.find('%') != std::string_view::npos;
}

char markShownBy(const CellTally& tally) {
    return tally.points == tally.commas ? '\0' : tally.points ? '.' : ',';
}

class CsvReader {
    using Type = TableColumn::Type;
    using Use = ColumnChoices::Use;

public:
    CsvReader(Source& source, const DataRequest& request)
        : source_(source), request_(request), choices_(request),
          layout_(readCsvLayout(source, request)), columns_(layout_.names.size()) {}

    Table read() {
        if (layout_.rows.empty()) {
            return {};
        }
        table_.schema.hasHeader = layout_.hasHeader;
        table_.columns.reserve(columns_.size());
        for (std::string& name : layout_.names) {
            table_.columns.push_back({.name = std::move(name)});
        }
        makeNamesDistinct(source_, layout_.headerPlace, table_.columns);
        findLabelColumns(source_, table_, request_);
        for (const int column : table_.labelColumns) {
            columns_[column].label = true;
        }
        chooseTypes();
        chooseDecimalMarks();
        table_.rows.reserve(layout_.rows.size());
        for (const std::int64_t number : layout_.numbers) {
            const CsvRecord& record = layout_.rows.front();
            source_.reached(record.place);
            SparseRow& row = table_.rows.emplace_back(SparseRow{record.place, record.line, number});
            row.cells.reserve(columns_.size());
            for (int column = 0; column < std::ssize(columns_); ++column) {
                row.cells.push_back({column, cellValue(record, column)});
            }
            layout_.rows.pop_front();
        }
        recordDecimalMarks();
        return std::move(table_);
    }

private:
    std::string_view cellOf(const CsvRecord& row, int column) const {
        return row[layout_.fields[column]];
    }

    NameIndex distinctCells(int column) {
        NameIndex cells;
        for (const CsvRecord& row : layout_.rows) {
            source_.reached(row.place);
            cells.add(withoutFormulaGuard(cellOf(row, column)));
        }
        return cells;
    }

    void chooseTypes() {
        for (const CsvRecord& row : layout_.rows) {
            source_.reached(row.place);
            for (int column = 0; column < std::ssize(columns_); ++column) {
                columns_[column].tally.add(cellOf(row, column));
                columns_[column].percentages += isPercentage(cellOf(row, column)) ? 1 : 0;
            }
        }
        bool leads = true;
        for (int index = 0; index < std::ssize(columns_); ++index) {
            stopReadingIfAsked(source_);
            TableColumn& column = table_.columns[index];
            CsvColumn& cells = columns_[index];
            column.type = cells.label ? Type::Category : typeOf(index);
            if (cells.label) {
                cells.notMissing = labelValuesThatLookMissing(index);
            } else if (column.type == Type::Number && cells.percentages > 0 &&
                       request_.training == nullptr) {
                table_.schema.units[column.name] =
                    cells.percentages == cells.tally.numbers ? "%" : somePercentages;
            }
            if (column.type == Type::Number && choices_.of(column.name) == Use::Undecided) {
                const IdentifierHint hint = hintInName(column.name);
                cells.keepsSpellings =
                    !cells.tally.points && !cells.tally.commas &&
                    (leads || hint == IdentifierHint::Plain || hint == IdentifierHint::Possible);
            }
            leads = leads && cells.label;
        }
    }

    std::vector<std::string> labelValuesThatLookMissing(int index) {
        if (request_.training == nullptr) {
            return columns_[index].tally.words > 0
                       ? missingSpellingsThatAreWords(distinctCells(index))
                       : std::vector<std::string>();
        }
        const auto& known = request_.training->table.labelValues;
        std::vector<std::string> values;
        if (const auto found = known.find(table_.columns[index].name); found != known.end()) {
            std::ranges::copy_if(found->second, std::back_inserter(values), isMissingCell);
        }
        return values;
    }

    /// Beside "60%", a plain number could be meant as 60 or as 0.6.
    void checkPercentSign(const CsvRecord& row, int index) const {
        const TableSchema* training = choices_.training();
        const std::string& unit = columns_[index].unit;
        const std::string_view cell = cellOf(row, index);
        if (training != nullptr && unit != somePercentages && isPercentage(cell) != (unit == "%")) {
            source_.fail(row.place,
                         fmt::format("{} in column {} has {} percent sign, unlike the training "
                                     "data, so its scale is in doubt; write both files alike",
                                     inQuotes(cell), inQuotes(table_.columns[index].name),
                                     isPercentage(cell) ? "a" : "no"));
        }
    }

    Type typeOf(int index) {
        const std::string& name = table_.columns[index].name;
        CsvColumn& column = columns_[index];
        const CellTally& tally = column.tally;
        const Use use = choices_.of(name);
        const TableSchema* training = choices_.training();
        if (use == Use::Ignored || use == Use::NotInTraining) {
            return Type::Text;
        }
        if (use == Use::Categories && training != nullptr) {
            std::ranges::copy_if(
                training->categories.at(name), std::back_inserter(column.notMissing),
                [](const std::string& word) { return word != "?" && isMissingCell(word); });
        }
        if (use == Use::Categories || use == Use::Dates) {
            return Type::Category;
        }
        if (choices_.plain()) {
            column.takesTruths = true;
            const bool numeric = tally.numbers > 0 && tally.numbers + tally.truths >= tally.words;
            return numeric || tally.truths + tally.words == 0 ? Type::Number : Type::Category;
        }
        if (use == Use::Numbers && training->units.contains(name)) {
            takeUnit(index, training->units.at(name));
        }
        return tally.words + tally.truths == 0 ? Type::Number : typeOfMixed(index, use);
    }

    Type typeOfMixed(int index, Use use) {
        const std::string& name = table_.columns[index].name;
        CsvColumn& column = columns_[index];
        const CellTally tally = column.tally;
        const NameIndex cells = distinctCells(index);
        MixedCells mixed;
        for (const std::string& cell : cells.names()) {
            stopReadingIfAsked(source_);
            if (!isMissingCell(cell)) {
                mixed.add(cell);
            }
        }
        column.takesTruths = mixed.binary || tally.numbers == 0;
        if (use == Use::Numbers || (tally.words == 0 && tally.numbers > 0 && mixed.binary)) {
            return Type::Number;
        }
        constexpr int fewWords = 10;
        const IdentifierHint hint = hintInName(name);
        const bool oneUnit =
            mixed.units.size() == 1 && mixed.words == 0 && (mixed.numbers == 0 || mixed.currency);
        if (oneUnit && (mixed.measured || mixed.quantities > fewWords) &&
            hint != IdentifierHint::Plain) {
            takeUnit(index, mixed.units.names()[0]);
            return Type::Number;
        }
        // Words among measurements, however many, stand for values. They get an error, since the
        // numbers would be lost as categories.
        const int others = mixed.words + (mixed.fractions ? 0 : mixed.quantities);
        const bool measurements = tally.numbers >= tally.words + tally.truths ||
                                  (mixed.numbers > 0 && mixed.numbers >= others) ||
                                  ((mixed.fractions || mixed.numbers >= 5) && others <= fewWords);
        const bool codes = hint == IdentifierHint::Plain ||
                           (hint == IdentifierHint::Possible && !mixed.fractions && others > 2);
        if (measurements && !codes && !choices_.keeps(name)) {
            return Type::Number;
        }
        column.notMissing = missingSpellingsThatAreWords(cells);
        return Type::Category;
    }

    static std::vector<std::string> missingSpellingsThatAreWords(const NameIndex& cells) {
        std::vector<std::string> words{"Na", "Nan"}; // Sodium, and a name.
        if (cells.find("+") >= 0) {
            words.emplace_back("-");
        }
        const auto isCode = [](const std::string& cell) {
            return isMissingCell(cell) ||
                   (cell.size() == 2 &&
                    std::ranges::all_of(cell, [](char c) { return c >= 'A' && c <= 'Z'; }) &&
                    !parseTruth(cell));
        };
        if (std::ranges::all_of(cells.names(), isCode)) {
            words.emplace_back("NA");
        }
        return words;
    }

    void takeUnit(int index, const std::string& unit) {
        CsvColumn& column = columns_[index];
        column.unit = table_.schema.units[table_.columns[index].name] = unit;
        CellTally tally;
        for (const CsvRecord& row : layout_.rows) {
            source_.reached(row.place);
            const auto quantity = readQuantity(cellOf(row, index));
            tally.add(quantity ? quantity->number : cellOf(row, index));
        }
        column.tally.points = tally.points;
        column.tally.commas = tally.commas;
    }

    char markInTraining(int index) const {
        const TableSchema* training = choices_.training();
        const std::string& name = table_.columns[index].name;
        return training != nullptr && training->decimalMarks.contains(name)
                   ? training->decimalMarks.at(name)[0]
                   : '\0';
    }

    /// A column's own cells decide, then its training data, then the other columns of numbers.
    /// The training data has no say if this file shows that it was saved another way.
    void chooseDecimalMarks() {
        bool asInTraining = true;
        for (int index = 0; index < std::ssize(columns_); ++index) {
            const CellTally& tally = columns_[index].tally;
            const bool numbers = table_.columns[index].type == Type::Number;
            if (numbers || choices_.plain()) {
                whole_.points = whole_.points || tally.points;
                whole_.commas = whole_.commas || tally.commas;
            }
            const char own = numbers ? markShownBy(tally) : '\0';
            const char trained = markInTraining(index);
            asInTraining = asInTraining && (own == 0 || trained == 0 || own == trained);
        }
        for (int index = 0; index < std::ssize(columns_); ++index) {
            char& mark = columns_[index].mark;
            mark = markShownBy(columns_[index].tally);
            mark = mark == 0 && asInTraining ? markInTraining(index) : mark;
            mark = mark == 0 ? markShownBy(whole_) : mark;
        }
    }

    void recordDecimalMarks() {
        for (int index = 0; index < std::ssize(columns_); ++index) {
            const CsvColumn& cells = columns_[index];
            if (table_.columns[index].type == Type::Number &&
                (cells.mark != 0 || cells.ambiguous)) {
                stopReadingIfAsked(source_);
                table_.schema.decimalMarks[table_.columns[index].name] =
                    cells.mark != 0 ? cells.mark : '.';
            }
        }
    }

    double resolve(const NumberReadings& readings, const CsvRecord& row, int index) {
        if (!readings.withPoint || !readings.withComma ||
            readings.withPoint == readings.withComma) {
            return readings.withPoint ? *readings.withPoint : *readings.withComma;
        }
        CsvColumn& column = columns_[index];
        column.ambiguous = true;
        if (column.mark != 0) {
            return column.mark == '.' ? *readings.withPoint : *readings.withComma;
        }
        // Those who write decimal commas put semicolons between their columns.
        const std::string_view cell = cellOf(row, index);
        if (layout_.separator != ';' && !whole_.commas &&
            cell.find(',') == std::string_view::npos) {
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
        const CsvColumn& cells = columns_[index];
        const std::string_view cell = cellOf(row, index);
        if (cells.keepsSpellings) {
            column.spellings.emplace_back(cell);
        }
        // An empty cell is an unknown label, but an empty list of labels.
        if (isMissingCell(cell) && !(cells.label && cell.empty()) &&
            std::ranges::find(cells.notMissing, cell) == cells.notMissing.end()) {
            return NAN;
        }
        if (column.type != Type::Number) {
            return cell == "NaT" && !choices_.plain()
                       ? NAN // A missing date, in pandas.
                       : static_cast<double>(column.words.add(withoutFormulaGuard(cell)));
        }
        const auto quantity = cells.unit.empty() ? std::nullopt : readQuantity(cell);
        const NumberReadings readings = readSpreadsheetNumber(
            quantity && quantity->unit == cells.unit ? std::string_view(quantity->number) : cell);
        if (readings.any()) {
            if (const double value = resolve(readings, row, index); std::isfinite(value)) {
                if (value != 0) {
                    checkPercentSign(row, index);
                }
                return value;
            }
        } else if (const auto truth = parseTruth(cell); truth && cells.takesTruths) {
            return *truth;
        } else if (cells.tally.numbers == 0 && cells.tally.truths > 0) {
            source_.fail(row.place, fmt::format("{} is neither true nor false, like the rest of "
                                                "column {}; leave the cell empty if it is missing",
                                                inQuotes(cell), inQuotes(column.name)));
        }
        source_.fail(
            row.place,
            fmt::format("{} is not a finite number, which column {} needs; write a number{}, or "
                        "leave the cell empty if it is missing{}",
                        inQuotes(cell), inQuotes(column.name),
                        cells.unit.empty() ? "" : " in " + inQuotes(cells.unit),
                        request_.training == nullptr && !readings.any()
                            ? "; --keep makes categories of the column, and --ignore "
                              "leaves it out"
                            : ""));
    }

    Source& source_;
    const DataRequest& request_;
    const ColumnChoices choices_;
    CsvLayout layout_;
    std::vector<CsvColumn> columns_;
    CellTally whole_; ///< The decimal marks of all the columns of numbers.
    Table table_;
};

LoadedData readCsv(Source& source, const DataRequest& request) {
    return datasetFromTable(source, CsvReader(source, request).read(), request);
}

bool looksLikeCsv(std::string_view start) {
    std::vector<std::string_view> lines = split(trimmed(start), '\n');
    std::erase_if(lines,
                  [](std::string_view line) { return line.empty() || startsAsComment(line); });
    if (lines.empty()) {
        return false;
    }
    const auto numbersAmong = [](const std::vector<std::string_view>& cells) {
        return std::ranges::count_if(
            cells, [](std::string_view cell) { return readSpreadsheetNumber(cell).any(); });
    };
    if (std::ranges::any_of(std::string_view(",;\t|"), [&](char separator) {
            const auto cells = split(lines.back(), separator);
            return cells.size() > 1 && numbersAmong(cells) > 0;
        })) {
        return true;
    }
    // Prose has blanks and numbers too, but seldom as many words in each of its lines.
    const auto cells = split(lines.back(), ' ');
    const auto numbers = numbersAmong(cells);
    const auto asLong = [&](std::string_view line) {
        return split(line, ' ').size() == cells.size();
    };
    const bool regular = lines.size() > 2 && std::all_of(lines.begin() + 1, lines.end(), asLong);
    return cells.size() > 1 &&
           (2 * numbers > std::ssize(cells) || (numbers > 0 && regular) ||
            (lines.back().starts_with('"') && lines.front().starts_with('"') && lines.size() > 1));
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
            .writeData = [](const Dataset& data, const RunControl& control) {
                return datasetAsCsv(data, ',', control);
            }};
}

Format tsvFormat() {
    return {.name = "tsv",
            .title = "TSV",
            .kind = FileKind::Dataset,
            .extensions = {".tsv", ".tab"},
            .table = true,
            .readData = readCsv,
            .writeData = [](const Dataset& data, const RunControl& control) {
                return datasetAsCsv(data, '\t', control);
            }};
}

} // namespace tightrope
