#include <tightrope/io/tables/csv_records.h>

#include <tightrope/core/words.h>

#include <csv.h>

#include <map>

namespace tightrope {
namespace {

/// Feeds libcsv a line at a time, so that each record knows where it starts.
class CsvSplitter {
public:
    explicit CsvSplitter(char separator) : separator_(separator) {
        csv_init(&parser_, CSV_REPALL_NL);
        csv_set_delim(&parser_, separator);
        csv_set_blk_size(&parser_, 1 << 14);
    }
    CsvSplitter(const CsvSplitter&) = delete;
    CsvSplitter& operator=(const CsvSplitter&) = delete;
    ~CsvSplitter() { csv_free(&parser_); }

    void feed(std::string_view line, std::int64_t number) {
        if (!open()) {
            record_.place = line;
            record_.line = number;
        }
        for (const std::string_view part : {line, std::string_view("\n")}) {
            if (csv_parse(&parser_, part.data(), part.size(), onCell, onRecord, this) !=
                part.size()) {
                throw std::bad_alloc();
            }
        }
    }

    /// Whether a quoted cell has yet to end, and where its record began.
    bool open() const { return record_.line > 0; }
    std::string_view place() const { return record_.place; }
    std::vector<CsvRecord>& records() { return records_; }

private:
    static void onCell(void* text, std::size_t size, void* self) {
        auto& splitter = *static_cast<CsvSplitter*>(self);
        const std::string_view cell = trimmed({static_cast<const char*>(text), size});
        if (splitter.separator_ != ' ' || !cell.empty()) {
            splitter.record_.add(cell);
        }
    }

    static void onRecord(int /*terminator*/, void* self) {
        auto& splitter = *static_cast<CsvSplitter*>(self);
        if (splitter.record_.extent() > 0) {
            splitter.records_.push_back(std::move(splitter.record_));
        }
        splitter.record_ = {};
    }

    char separator_;
    csv_parser parser_{};
    CsvRecord record_;
    std::vector<CsvRecord> records_;
};

/// How many of the first rows agree on a number of cells above one.
int agreeingRows(std::string_view text, char separator) {
    CsvSplitter splitter(separator);
    for (int line = 1; line <= 200 && !text.empty(); ++line) {
        splitter.feed(takeUntil(text, '\n'), line);
    }
    std::map<int, int> rowsOfWidth;
    int most = 0;
    for (const CsvRecord& record : splitter.records()) {
        most = record.size() > 1 ? std::max(most, ++rowsOfWidth[record.size()]) : most;
    }
    return most;
}

char likeliestSeparator(std::string_view text) {
    // A comma loses ties, because it is also a decimal mark.
    char best = 0;
    int most = 0;
    for (const char separator : {'\t', ';', '|', ','}) {
        if (const int rows = agreeingRows(text, separator); rows > most) {
            best = separator;
            most = rows;
        }
    }
    if (best != 0) {
        return best;
    }
    // Spaces separate only if the data has them too, and not just a lone column's name.
    text = trimmed(text);
    return text.find(' ', text.rfind('\n') + 1) != std::string_view::npos ? ' ' : ',';
}

} // namespace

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

CsvRecords readCsvRecords(Source& source) {
    Lines lines(source);
    std::string_view line;
    // Excel takes, and some programs write, a first line such as "sep=;".
    const bool stated = source.text().size() > 5 && source.text()[5] == '\n' &&
                        equalsIgnoringCase(source.text().substr(0, 4), "sep=") && lines.next(line);
    const char separator = stated ? source.text()[4] : likeliestSeparator(source.text());
    CsvSplitter splitter(separator);
    while (lines.next(line)) {
        splitter.feed(line, lines.number());
    }
    if (splitter.open()) {
        source.fail(splitter.place(), "a quotation mark in this row is never closed");
    }
    return {separator, std::move(splitter.records())};
}

} // namespace tightrope
