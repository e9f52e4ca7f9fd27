#include <tightrope/io/data/cost_file.h>

#include <tightrope/core/unicode.h>
#include <tightrope/core/words.h>
#include <tightrope/io/tables/csv_records.h>

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>

namespace tightrope {
namespace {

class CostFileReader {
public:
    explicit CostFileReader(Source& source) : source_(source), file_(readCsvRecords(source, {})) {
        // "#" is also a part of speech.
        std::erase_if(file_.records, [&](const CsvRecord& row) {
            return startsAsComment(row[0]) && (row.extent() < 3 || !numberIn(row[2]));
        });
    }

    std::vector<CostRule> read() && {
        if (!file_.records.empty()) {
            startsAsMatrix() ? readMatrix() : readList();
        }
        if (rules_.empty()) {
            throw Error(source_.path().string(), 0, "it gives no costs");
        }
        return std::move(rules_);
    }

private:
    /// The places that a list's heading gives its columns, or -1.
    struct Columns {
        int truth;
        int answer;
        int cost;

        explicit Columns(const CsvRecord& heading)
            : truth(find(heading, {"tru", "gold", "actual"})),
              answer(find(heading, {"predict", "answer", "guess"})),
              cost(find(heading, {"cost", "loss", "penalt", "weight"})) {}

        bool areAllNamed() const { return std::min({truth, answer, cost}) >= 0; }

        static int find(const CsvRecord& heading, std::initializer_list<std::string_view> starts) {
            for (int column = 0; column < heading.extent(); ++column) {
                const std::string name = lowerCase(heading[column]);
                if (std::ranges::any_of(starts,
                                        [&](auto start) { return name.starts_with(start); })) {
                    return column;
                }
            }
            return -1;
        }
    };

    void readMatrix() {
        const CsvRecord& heading = file_.records.front();
        for (const CsvRecord& row : file_.records | std::views::drop(1)) {
            requireCells(row, row.extent() == heading.extent(),
                         "a truth and a cost for each heading");
            for (int column = 1; column < row.extent(); ++column) {
                add(row, row[0], heading[column], row[column]);
            }
        }
    }

    void readList() {
        const Columns named(file_.records.front());
        const bool hasHeading = named.areAllNamed() || named.cost == 2;
        for (const CsvRecord& row : file_.records | std::views::drop(hasHeading ? 1 : 0)) {
            if (named.areAllNamed()) {
                add(row, row[named.truth], row[named.answer], row[named.cost]);
                continue;
            }
            requireCells(row, row.extent() == 3, "3: the truth, the prediction and the cost");
            const bool reversed = hasHeading && (named.truth == 1 || named.answer == 0);
            add(row, row[reversed ? 1 : 0], row[reversed ? 0 : 1], row[2]);
        }
    }

    void requireCells(const CsvRecord& row, bool fits, std::string_view needed) const {
        if (!fits) {
            source_.fail(row.place, fmt::format("the row has {}, and needs {}",
                                                counted(row.extent(), "cell"), needed));
        }
    }

    std::optional<double> numberIn(std::string_view cell) const {
        std::string text(cell);
        if (file_.separator != ',') {
            std::ranges::replace(text, ',', '.');
        }
        return parseNumber(text);
    }

    /// A matrix of two labels has three columns, as a list has, but its rows repeat its headings.
    bool startsAsMatrix() const {
        const std::deque<CsvRecord>& rows = file_.records;
        const auto isRowOf = [&](int label) {
            return rows[label][0] == rows[0][label] && numberIn(rows[label][label]) == 0;
        };
        return (rows.size() == 3 && isRowOf(1) && isRowOf(2)) ||
               (!Columns(rows[0]).areAllNamed() && (rows[0][0].empty() || rows[0].extent() > 3));
    }

    void add(const CsvRecord& row, std::string_view truth, std::string_view answer,
             std::string_view cell) {
        if (truth.empty() || answer.empty()) {
            source_.fail(row.place, "a name is missing; write * for any");
        }
        const std::optional<double> cost = numberIn(cell);
        if (!cost || !(*cost >= 0 && *cost <= CostRule::mostCost)) {
            source_.fail(row.place, fmt::format("a cost must be a number from 0 to {:g}, not {}",
                                                CostRule::mostCost, inQuotes(cell)));
        }
        if (truth == answer && truth != "*") {
            if (*cost != 0) {
                source_.fail(row.place, fmt::format("the right answer {} must cost 0, not {}",
                                                    inQuotes(truth), cell));
            }
            return;
        }
        const auto name = [](std::string_view text) {
            return std::string(text == "*" ? "" : text);
        };
        const auto [earlier, isNew] = lines_.try_emplace({name(truth), name(answer)}, row.line);
        if (!isNew) {
            source_.fail(row.place,
                         fmt::format("line {} already gives the cost of {} for {}", earlier->second,
                                     inQuotes(answer), inQuotes(truth)));
        }
        if (std::ssize(rules_) == CostRule::mostRules) {
            source_.fail(row.place,
                         fmt::format("there are more than {} costs, which is the limit; list only "
                                     "those that are not 1",
                                     CostRule::mostRules));
        }
        rules_.push_back({name(truth), name(answer), *cost});
    }

    Source& source_;
    CsvRecords file_;
    std::vector<CostRule> rules_;
    std::map<std::pair<std::string, std::string>, std::int64_t> lines_;
};

} // namespace

std::vector<CostRule> readCostFile(Source& source) {
    return CostFileReader(source).read();
}

} // namespace tightrope
