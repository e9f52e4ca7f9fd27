#include <tightrope/io/tables/identifiers.h>

#include <tightrope/core/words.h>

#include <algorithm>
#include <cmath>

namespace tightrope {
namespace {

/// Fewer rows can all differ by chance.
constexpr std::int64_t rowsToJudgeBy = 10;

/// "customer id" for "customerID" and "Customer_Id".
std::string spacedName(std::string_view name) {
    const auto isLower = [](char c) { return c >= 'a' && c <= 'z'; };
    const auto isUpper = [](char c) { return c >= 'A' && c <= 'Z'; };
    std::string spaced;
    for (const char c : name) {
        if (isUpper(c) && !spaced.empty() && isLower(spaced.back())) {
            spaced += ' ';
        }
        spaced += isLower(c) || isUpper(c) || isDigit(c) || c == '#' || (c & 0x80) != 0 ? c : ' ';
    }
    return asciiLowerCase(spaced);
}

bool isOneOf(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::find(words, word) != words.end();
}

/// Whether there are few values, each in several rows, as with the shops of a chain.
bool namesGroups(std::int64_t distinct, std::int64_t present) {
    constexpr std::int64_t mostGroups = 20;
    constexpr std::int64_t fewestRowsEach = 5;
    return distinct <= mostGroups && distinct * fewestRowsEach <= present;
}

ColumnNature natureOfWords(const Table& table, const TableColumn& column,
                           const ColumnFacts& facts) {
    const std::int64_t present = std::ssize(table.rows) - facts.missing;
    const std::int64_t distinct = std::ranges::count(facts.used, true);
    const auto allWords = [&](const auto& test) {
        return std::ranges::all_of(column.words.names(), test);
    };
    const auto isAddress = [](const std::string& word) {
        return word.find('.', word.find('@')) != std::string::npos;
    };
    const auto isSerial = [](const std::string& word) {
        return std::ranges::count_if(word, isDigit) >= 3 &&
               word.find_first_of(" -") == std::string::npos;
    };
    const IdentifierHint hint = hintInName(column.name);
    bool identifies = present >= rowsToJudgeBy && 10 * distinct >= 9 * present;
    if (column.type == TableColumn::Type::Text || hint == IdentifierHint::Plain) {
        identifies = !namesGroups(distinct, present) || distinct == 0;
    } else if (hint == IdentifierHint::Possible && present >= rowsToJudgeBy) {
        identifies = 10 * distinct >= 7 * present; // Some people have several rows.
    } else if (distinct == present && present >= 3) {
        identifies = identifies || hint == IdentifierHint::Possible || allWords(isSerial);
    }
    const bool addresses =
        2 * std::ranges::count_if(column.words.names(), isAddress) > column.words.size();
    return identifies || addresses || column.words.size() == 0 ? ColumnNature::Identifier
                                                               : ColumnNature::Ordinary;
}

std::int64_t distinctNumbers(const Table& table, int column) {
    NameIndex seen;
    for (std::size_t row = 0; row < table.rows.size(); ++row) {
        if (!std::isnan(table.rows[row][column])) {
            seen.add(table.text(row, column));
        }
    }
    return seen.size();
}

ColumnNature natureOfNumbers(const Table& table, int column, const ColumnFacts& facts, bool leads) {
    using enum ColumnNature;
    const std::int64_t present = std::ssize(table.rows) - facts.missing;
    if (!facts.whole || facts.least < 0 || facts.stored + 1 < std::ssize(table.rows) ||
        present == 0) {
        return Ordinary;
    }
    const IdentifierHint hint = hintInName(table.columns[column].name);
    if (hint == IdentifierHint::Plain) {
        const std::int64_t distinct = distinctNumbers(table, column);
        const bool flag = facts.most <= 1 && distinct < present;
        return flag ? Ordinary : namesGroups(distinct, present) ? Code : Identifier;
    }
    const bool possible = hint == IdentifierHint::Possible;
    if (hint == IdentifierHint::Quantity || present < (possible ? 3 : rowsToJudgeBy)) {
        return Ordinary;
    }
    if (facts.countsUp) {
        return possible ? Identifier : Numbering;
    }
    // Measurements repeat: this many pairs of them would be equal, were they spread evenly.
    const auto count = static_cast<double>(present);
    const double range = facts.most - facts.least + 1;
    const double expectedRepeats = count * (count - 1) / 2 / range;
    const bool crowded = range == count || expectedRepeats >= (possible ? 3 : 10);
    constexpr double leastSerialNumber = 10'000;
    const bool suspect = possible ? crowded || facts.least >= leastSerialNumber : leads && crowded;
    if (!suspect || distinctNumbers(table, column) < present) {
        return Ordinary;
    }
    return possible ? Identifier : Numbering;
}

} // namespace

IdentifierHint hintInName(std::string_view name) {
    const std::string spaced = spacedName(name);
    const std::vector<std::string_view> words = split(spaced, ' ');
    if (words.empty()) {
        return IdentifierHint::None;
    }
    const std::string_view last = words.back();
    if (words.front() == "id" || isOneOf(last, {"id", "uid", "uuid", "guid", "identifier", "userid",
                                                "rowid", "ssn", "isbn", "iban"})) {
        return IdentifierHint::Plain;
    }
    if (words.front() == "unnamed" || last.ends_with("id") ||
        isOneOf(last, {"#",           "index",     "idx",    "row",      "rownames", "no",
                       "nr",          "num",       "number", "key",      "code",     "serial",
                       "ref",         "record",    "name",   "email",    "phone",    "account",
                       "patient",     "customer",  "user",   "username", "person",   "subject",
                       "sample",      "title",     "url",    "file",     "filename", "sku",
                       "barcode",     "invoice",   "ticket", "case",     "obs",      "observation",
                       "participant", "respondent"})) {
        return IdentifierHint::Possible;
    }
    const auto measures = [](std::string_view word) {
        word.remove_suffix(word.ends_with('s') ? 1 : 0);
        return isOneOf(word, {"year", "month", "week", "day", "hour", "minute", "second", "time",
                              "date", "age", "step", "rank", "size", "count", "dose"});
    };
    return spaced.size() == 1 || std::ranges::any_of(words, measures) ? IdentifierHint::Quantity
                                                                      : IdentifierHint::None;
}

std::vector<ColumnFacts> factsOfColumns(Source& source, const Table& table) {
    std::vector<ColumnFacts> all(table.columns.size());
    for (std::size_t column = 0; column < all.size(); ++column) {
        all[column].used.resize(table.columns[column].words.size());
    }
    for (const SparseRow& row : table.rows) {
        source.reached(row.place);
        for (const auto& [column, value] : row.cells) {
            ColumnFacts& facts = all[column];
            const bool first = facts.stored++ == facts.missing;
            if (std::isnan(value)) {
                ++facts.missing;
            } else if (!facts.used.empty()) {
                facts.used[static_cast<int>(value)] = true;
            } else {
                facts.whole = facts.whole && value == std::floor(value);
                facts.countsUp = facts.countsUp && (first || value == facts.most + 1);
                facts.least = first ? value : std::min(facts.least, value);
                facts.most = first ? value : std::max(facts.most, value);
            }
        }
    }
    for (ColumnFacts& facts : all) {
        if (!facts.used.empty() && facts.stored < std::ssize(table.rows)) {
            facts.used[0] = true;
        }
    }
    return all;
}

ColumnNature natureOfColumn(const Table& table, int column, const ColumnFacts& facts, bool leads) {
    return table.columns[column].type == TableColumn::Type::Number
               ? natureOfNumbers(table, column, facts, leads)
               : natureOfWords(table, table.columns[column], facts);
}

} // namespace tightrope
