#include <tightrope/io/data/cost_file.h>

#include <tightrope/core/unicode.h>
#include <tightrope/core/words.h>
#include <tightrope/io/tables/csv_records.h>

#include <fmt/format.h>

#include <map>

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
        std::deque<CsvRecord>& rows = file_.records;
        const bool isMatrix = !rows.empty() && startsAsMatrix();
        CsvRecord heading;
        if (isMatrix || (!rows.empty() && namesCosts(rows.front()[2]))) {
            heading = rows.front();
            rows.pop_front();
        }
        if (rows.empty()) {
            throw Error(source_.path().string(), 0, "it gives no costs");
        }
        for (const CsvRecord& row : rows) {
            if (row.extent() != (isMatrix ? heading.extent() : 3)) {
                source_.fail(row.place,
                             fmt::format("the row has {}, and needs {}",
                                         counted(row.extent(), "cell"),
                                         isMatrix ? "a truth and a cost for each heading"
                                                  : "3: the truth, the prediction and the cost"));
            }
            for (int column = isMatrix ? 1 : 2; column < row.extent(); ++column) {
                add(row, isMatrix ? heading[column] : row[1], row[column], isMatrix);
            }
        }
        return std::move(rules_);
    }

private:
    std::optional<double> numberIn(std::string_view cell) const {
        std::string text(cell);
        if (file_.separator != ',') {
            std::ranges::replace(text, ',', '.');
        }
        return parseNumber(text);
    }

    static bool namesCosts(std::string_view heading) {
        const std::string name = lowerCase(heading);
        return std::ranges::any_of(std::array{"cost", "loss", "penalty", "weight"},
                                   [&](const char* word) { return name.starts_with(word); });
    }

    /// A matrix of two labels has three columns, as a list has, but its rows repeat its headings.
    bool startsAsMatrix() const {
        const std::deque<CsvRecord>& rows = file_.records;
        const auto isRowOf = [&](int label) {
            return rows[label][0] == rows[0][label] && numberIn(rows[label][label]) == 0;
        };
        return rows[0][0].empty() || rows[0].extent() > 3 ||
               (rows.size() == 3 && isRowOf(1) && isRowOf(2));
    }

    void add(const CsvRecord& row, std::string_view answer, std::string_view cell, bool inMatrix) {
        const std::string_view truth = row[0];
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
                         fmt::format("there are more than {} costs, which is the limit{}",
                                     CostRule::mostRules,
                                     inMatrix ? "; list those that are not 1" : ""));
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
