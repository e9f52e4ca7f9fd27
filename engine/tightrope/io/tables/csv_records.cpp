#include <tightrope/io/tables/csv_records.h>

#include <tightrope/core/words.h>
#include <tightrope/io/tables/spreadsheet_numbers.h>
#include <tightrope/io/tables/table.h>

#include <csv.h>
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

namespace tightrope {
namespace {

/// Splits a text into records with libcsv. Only a well-formed quoted cell may span lines, so a
/// stray quotation mark troubles no row but its own.
class CsvSplitter {
public:
    /// With `quotesAlwaysSpan`, any cell that opens a quotation runs on until one closes it.
    CsvSplitter(const Source& source, std::string_view text, char separator, bool quotesAlwaysSpan)
        : source_(source), rest_(text), separator_(separator), quotesAlwaysSpan_(quotesAlwaysSpan) {
        csv_init(&parser_, 0);
        csv_set_delim(&parser_, separator);
        csv_set_blk_size(&parser_, 1 << 14);
    }
    CsvSplitter(const CsvSplitter&) = delete;
    CsvSplitter& operator=(const CsvSplitter&) = delete;
    ~CsvSplitter() { csv_free(&parser_); }

    /// False at the end of the text.
    bool next() {
        if (rest_.empty()) {
            return false;
        }
        record_.place = takeUntil(rest_, '\n');
        record_.line = ++lines_;
        strayQuote_ = false;
        std::string_view after = rest_;
        std::int64_t more = 0;
        bool wellFormed = start(record_.place, quotesAlwaysSpan_ ? Quotes::Loose : Quotes::Strict);
        for (; wellFormed && !closed_ && !after.empty(); ++more) {
            wellFormed = feed(takeUntil(after, '\n'));
        }
        if (wellFormed && closed_) {
            rest_ = after;
            lines_ += more;
        } else {
            readLineAlone();
        }
        width_ = record_.size() > 1 ? record_.size() : width_;
        return true;
    }

    const CsvRecord& record() const { return record_; }
    /// Whether the record's quotation marks made sense only as text.
    bool strayQuote() const { return strayQuote_; }
    std::int64_t lastLine() const { return lines_; }

private:
    enum class Quotes { Strict, Loose, AsText };

    void readLineAlone() {
        const std::string_view line = record_.place;
        std::string doubled; // R's write.table has \" where CSV has "".
        for (std::size_t at = 0; at < line.size(); ++at) {
            doubled += line.substr(at).starts_with("\\\"") ? '"' : line[at];
        }
        const auto fits = [&] { return closed_ && (width_ == 0 || record_.size() >= width_); };
        if (!(start(doubled, Quotes::Strict) && fits()) &&
            !(start(line, Quotes::Loose) && fits())) {
            start(line, Quotes::AsText);
            strayQuote_ = true;
        }
    }

    bool start(std::string_view line, Quotes quotes) {
        csv_fini(&parser_, nullptr, nullptr, nullptr);
        csv_set_opts(&parser_, CSV_REPALL_NL | CSV_EMPTY_IS_NULL |
                                   (quotes == Quotes::Strict ? CSV_STRICT : 0));
        csv_set_quote(&parser_, quotes == Quotes::AsText ? '\0' : '"');
        quotes_ = quotes;
        closed_ = false;
        record_.clear();
        return feed(line);
    }

    bool feed(std::string_view line) {
        constexpr std::size_t step = 1 << 18;
        for (; line.size() > step; line.remove_prefix(step)) {
            stopReadingIfAsked(source_);
            if (!parse(line.substr(0, step))) {
                return false;
            }
        }
        return parse(line) && parse("\n");
    }

    bool parse(std::string_view text) {
        const std::size_t read =
            csv_parse(&parser_, text.data(), text.size(), onCell, onRecord, this);
        checkColumnCount(source_, record_.place, record_.size());
        if (read != text.size() && csv_error(&parser_) != CSV_EPARSE) {
            throw std::bad_alloc();
        }
        return read == text.size();
    }

    /// `text` is null for an empty cell without quotes.
    static void onCell(void* text, std::size_t size, void* self) {
        auto& splitter = *static_cast<CsvSplitter*>(self);
        std::string_view cell = trimmed({static_cast<const char*>(text), size});
        if (splitter.quotes_ == Quotes::AsText && cell.size() > 1 && cell.starts_with('"') &&
            cell.find('"', 1) == cell.size() - 1) {
            cell = trimmed(cell.substr(1, cell.size() - 2));
        }
        if (splitter.separator_ != ' ' || !cell.empty() || (text != nullptr && size == 0)) {
            splitter.record_.add(cell);
        }
    }

    static void onRecord(int /*terminator*/, void* self) {
        static_cast<CsvSplitter*>(self)->closed_ = true;
    }

    const Source& source_;
    std::string_view rest_;
    char separator_;
    bool quotesAlwaysSpan_;
    csv_parser parser_{};
    Quotes quotes_ = Quotes::Strict;
    CsvRecord record_;
    bool closed_ = false;
    bool strayQuote_ = false;
    int width_ = 0; ///< Of the last record that had several cells.
    std::int64_t lines_ = 0;
};

bool isValueCell(std::string_view cell) {
    return readSpreadsheetNumber(cell).any() || parseTruth(cell);
}

/// Two stray quotation marks in one column, such as those of `"Big` and `12"`, make a well-formed
/// cell of the rows between them. Its first line then ends as a row does, and its last begins so.
bool holdsOtherRows(const CsvRecord& record, int index, char separator) {
    const std::string_view cell = record[index];
    if (cell.find('\n') == std::string_view::npos || record.size() == 1) {
        return false;
    }
    const auto ending = split(cell.substr(0, cell.find('\n')), separator);
    const auto beginning = split(cell.substr(cell.rfind('\n') + 1), separator);
    // Trimming takes off a tab that stands next to the quotation mark.
    const int slack = separator == '\t' || separator == ' ' ? 1 : 0;
    const auto after = record.size() - index - 1;
    const auto within = [slack](std::int64_t pieces, int others) {
        return pieces <= others + 1 && pieces >= others + 1 - slack;
    };
    if (!within(std::ssize(ending), after) || !within(std::ssize(beginning), index)) {
        return false;
    }
    int values = 0;
    for (int other = 0; other < record.size(); ++other) {
        if (other == index) {
            continue;
        }
        const std::string_view inside =
            other < index ? beginning[other] : ending[ending.size() - (record.size() - other)];
        if (isMissingCell(inside) || isMissingCell(record[other])) {
            continue;
        }
        if (isValueCell(inside) != isValueCell(record[other])) {
            return false;
        }
        values += isValueCell(inside) ? 1 : 0;
    }
    return values > 0 || record.size() > 2;
}

void checkQuotes(Source& source, const CsvSplitter& splitter, char separator, bool& warned) {
    const CsvRecord& record = splitter.record();
    if (splitter.strayQuote() && !record.place.starts_with('#') && !std::exchange(warned, true)) {
        source.warn(record.place, "a quotation mark in this row is never closed, or is closed "
                                  "within its cell, so it is read as text");
    }
    for (int index = 0; splitter.lastLine() > record.line && index < record.size(); ++index) {
        if (holdsOtherRows(record, index, separator)) {
            source.fail(record.place,
                        fmt::format("a quotation mark in this row is closed only {} below, and "
                                    "what lies between looks like rows of the table; remove the "
                                    "stray marks, or double them within quotes",
                                    counted(splitter.lastLine() - record.line, "line")));
        }
    }
}

struct Agreement {
    int rows = 0;              ///< How many of the first rows have one number of cells, above one.
    bool clean = false;        ///< Whether any row has several cells and no stray quotation mark.
    bool endsInValues = false; ///< Whether the last of those rows holds nothing but numbers.
};

Agreement agreementWith(const Source& source, char separator, bool firstRevision) {
    constexpr std::size_t sampleBytes = 900'000; // Too few to hold more columns than the limit.
    constexpr int sampleRows = 200;
    CsvSplitter splitter(source, source.text().substr(0, sampleBytes), separator, firstRevision);
    std::map<int, int> rowsOfWidth;
    Agreement best;
    for (int rows = 0; rows < sampleRows && splitter.next();) {
        const CsvRecord& record = splitter.record();
        const bool skipped =
            record.extent() == 0 || (!firstRevision && startsAsComment(record.place));
        rows += skipped && !firstRevision ? 0 : 1;
        if (!skipped && record.size() > 1 && ++rowsOfWidth[record.size()] >= best.rows) {
            best = {rowsOfWidth[record.size()], best.clean || !splitter.strayQuote(),
                    separator == ' '};
            for (int index = 0; best.endsInValues && index < record.size(); ++index) {
                best.endsInValues = isValueCell(record[index]);
            }
        }
    }
    return best;
}

char likeliestSeparator(const Source& source, bool firstRevision) {
    // A comma loses ties, because it is also a decimal mark.
    char best = 0;
    Agreement most;
    for (const char separator : {'\t', ';', '|', ','}) {
        if (const auto found = agreementWith(source, separator, firstRevision);
            found.rows > most.rows) {
            best = separator;
            most = found;
        }
    }
    // Blanks separate only if the data has them too, and not just a lone column's name.
    std::string_view text = trimmed(source.text());
    while (!firstRevision && text.rfind('\n') != std::string_view::npos &&
           startsAsComment(text.substr(text.rfind('\n') + 1))) {
        text = trimmed(text.substr(0, text.rfind('\n')));
    }
    if (text.find(' ', text.rfind('\n') + 1) == std::string_view::npos) {
        return best != 0 ? best : ',';
    }
    if (firstRevision) {
        return best != 0 ? best : ' ';
    }
    // They are also common within cells, so they must do clearly better.
    const Agreement blanks = agreementWith(source, ' ', false);
    const bool better = blanks.rows > 2 * most.rows ||
                        (blanks.rows > most.rows && blanks.endsInValues) ||
                        (blanks.rows >= most.rows && !most.clean);
    return better || best == 0 ? ' ' : best;
}

} // namespace

void CsvRecord::clear() {
    text_.clear();
    ends_.clear();
}

std::string_view CsvRecord::operator[](int index) const {
    if (index >= size()) {
        return {};
    }
    const std::size_t start = index > 0 ? ends_[index - 1] : 0;
    return std::string_view(text_).substr(start, ends_[index] - start);
}

bool CsvRecord::sameCells(const CsvRecord& other) const {
    return text_ == other.text_ && std::ranges::equal(std::span(ends_).first(extent()),
                                                      std::span(other.ends_).first(other.extent()));
}

int CsvRecord::filled() const {
    int count = 0;
    for (int index = 0; index < size(); ++index) {
        count += !(*this)[index].empty();
    }
    return count;
}

int CsvRecord::extent() const {
    int end = size();
    while (end > 0 && (*this)[end - 1].empty()) {
        --end;
    }
    return end;
}

bool startsAsComment(std::string_view line) {
    return line == "#" || line.starts_with("# ") || line.starts_with("##");
}

CsvRecords readCsvRecords(Source& source, const DataRequest& request) {
    const bool firstRevision = followsFirstRevision(request);
    const std::int64_t lines = checkRowCount(source);
    // Excel takes, and some programs write, a first line such as "sep=;".
    const std::string_view text = source.text();
    const bool stated =
        text.size() > 5 && text[5] == '\n' && equalsIgnoringCase(text.substr(0, 4), "sep=");
    CsvRecords file{stated ? text[4] : likeliestSeparator(source, firstRevision), {}};
    CsvSplitter splitter(source, text, file.separator, firstRevision);
    if (stated) {
        splitter.next();
    }
    int emptyRows = 0;
    int blankLines = 0;
    bool warned = false;
    while (splitter.next()) {
        const CsvRecord& record = splitter.record();
        source.reached(record.place);
        if (record.extent() == 0) {
            ++(record.size() > 1 ? emptyRows : blankLines);
            continue;
        }
        if (!firstRevision) {
            checkQuotes(source, splitter, file.separator, warned);
            checkCellCount(source, lines, record.size());
        }
        CsvRecord& kept = file.records.emplace_back(record);
        kept.emptyRowsAbove = std::exchange(emptyRows, 0);
        kept.blankLinesAbove = std::exchange(blankLines, 0);
    }
    return file;
}

} // namespace tightrope
