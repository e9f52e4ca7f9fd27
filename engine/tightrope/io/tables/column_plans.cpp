#include <tightrope/io/tables/column_plans.h>

#include <tightrope/core/words.h>
#include <tightrope/io/tables/dates.h>
#include <tightrope/io/tables/identifiers.h>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace tightrope {
namespace {

/// Above this many categories each mean is small, and filling them all in would make rows dense.
constexpr int mostCategoriesFilledIn = 100;
constexpr std::string_view missingCategory = "?";

/// Whether the words all mean true or false. With `distinctly`, no two may mean the same: "f" and
/// "n" are two categories, such as flat and notched.
bool areTruths(const std::vector<std::string>& words, bool distinctly) {
    std::array<std::string, 2> spellings;
    return !words.empty() && std::ranges::all_of(words, [&](const std::string& word) {
        const auto truth = parseTruth(word);
        if (truth && spellings[*truth].empty()) {
            spellings[*truth] = asciiLowerCase(word);
        }
        return truth && (!distinctly || equalsIgnoringCase(word, spellings[*truth]));
    });
}

class ColumnPlanner {
    using Kind = ColumnPlan::Kind;
    using Type = TableColumn::Type;
    using Use = ColumnChoices::Use;

public:
    ColumnPlanner(Source& source, Table& table, const DataRequest& request, DataSchema& schema)
        : source_(source), table_(table), request_(request), choices_(request), schema_(schema),
          facts_(factsOfColumns(source, table)), kinds_(table.columns.size(), Kind::Number) {}

    TablePlan plan() {
        for (const TableColumn& column : table_.columns) {
            stopReadingIfAsked(source_);
            columnNames_.add(column.name);
        }
        checkNoneIsMissing();
        chooseKinds();
        plan_.columns.resize(kinds_.size());
        // Dates that show their own order go first, since they settle the others.
        for (const bool decide : {false, true}) {
            for (int column = 0; column < std::ssize(kinds_); ++column) {
                if (kinds_[column] == Kind::Date && plan_.columns[column].wordValues.empty()) {
                    readDates(column, decide);
                }
            }
        }
        for (int column = 0; column < std::ssize(kinds_); ++column) {
            stopReadingIfAsked(source_);
            planColumn(column);
        }
        FeatureColumns& features = plan_.features;
        features.count = static_cast<int>(features.names.size());
        // Saved runs may have a test file that lacks such a column altogether.
        features.oneHot = followsFirstRevision(request_) ? request_.training->nominalColumns
                                                         : schema_.nominalColumns;
        return std::move(plan_);
    }

private:
    /// A sparse table may lack a column, which is then 0 like any cell that it leaves out.
    void checkNoneIsMissing() const {
        if (choices_.training() == nullptr || table_.sparse) {
            return;
        }
        const TableSchema& training = *choices_.training();
        NameIndex labels;
        for (const std::string& label : request_.training->labelNames) {
            labels.add(training.listColumn.empty() ? label : training.listColumn);
        }
        for (const std::string& name : training.columnNames) {
            const auto words = training.categories.find(name);
            const bool converted =
                words != training.categories.end() &&
                std::ranges::all_of(words->second, [&](const std::string& word) {
                    return columnNames_.find(fmt::format("{}={}", name, word)) >= 0;
                });
            if (columnNames_.find(name) < 0 && choices_.of(name) != Use::Ignored &&
                labels.find(name) < 0 && !converted) {
                source_.fail({}, fmt::format("there is no column {}, which the training data had",
                                             inQuotes(name)));
            }
        }
    }

    void chooseKinds() {
        for (const int column : table_.labelColumns) {
            kinds_[column] = Kind::Label;
        }
        bool leads = true;
        for (int column = 0; column < std::ssize(kinds_); ++column) {
            stopReadingIfAsked(source_);
            if (kinds_[column] != Kind::Label) {
                kinds_[column] = kindOf(column, std::exchange(leads, false));
            }
        }
        // With nothing else to learn from, numbers that count up are more likely a quantity.
        const auto features = std::ranges::count_if(
            kinds_, [](Kind kind) { return kind != Kind::Label && kind != Kind::Ignored; });
        if (features > std::ssize(numberings_)) {
            for (const int column : numberings_) {
                kinds_[column] = Kind::Ignored;
            }
        }
    }

    Kind kindOf(int index, bool leads) {
        const TableColumn& column = table_.columns[index];
        switch (choices_.of(column.name)) {
        case Use::Ignored:
        case Use::NotInTraining:
            return Kind::Ignored;
        case Use::Numbers:
            return Kind::Number;
        case Use::Categories:
            return Kind::OneHot;
        case Use::Dates:
            return Kind::Date;
        case Use::Undecided:
            break;
        }
        if (choices_.plain()) {
            return plainKindOf(index);
        }
        if (areTruths(column.words.names(), true)) {
            return Kind::Truth;
        }
        if (holdsDates(index)) {
            return Kind::Date;
        }
        const ColumnNature nature = choices_.keeps(column.name)
                                        ? ColumnNature::Ordinary
                                        : natureOfColumn(table_, index, facts_[index], leads);
        if (nature == ColumnNature::Numbering) {
            numberings_.push_back(index);
        }
        if (nature == ColumnNature::Identifier) {
            return Kind::Ignored;
        }
        return column.type == Type::Number && nature != ColumnNature::Code ? Kind::Number
                                                                           : Kind::OneHot;
    }

    Kind plainKindOf(int index) const {
        const TableColumn& column = table_.columns[index];
        const auto rows = std::ssize(table_.rows);
        if (column.type == Type::Text ||
            (rows >= 10 && std::ranges::count(facts_[index].used, true) == rows)) {
            return Kind::Ignored;
        }
        return column.type == Type::Number              ? Kind::Number
               : areTruths(column.words.names(), false) ? Kind::Truth
                                                        : Kind::OneHot;
    }

    std::string dateText(int index, int word) const {
        const TableColumn& column = table_.columns[index];
        const std::string& text = column.words.names()[word];
        if (text.empty()) {
            return "1970-01-01"; // Day 0, which a sparse row leaves out.
        }
        return column.datePattern.empty() ? text : withDatePatternApplied(text, column.datePattern);
    }

    /// A few other words among dates are mistakes, and must not turn the dates into categories.
    bool holdsDates(int index) const {
        const TableColumn& column = table_.columns[index];
        const int judged = std::min(column.words.size(), 1000);
        int full = 0;
        int readable = 0;
        for (int word = 0; word < judged; ++word) {
            const std::string text = dateText(index, word);
            const bool isFull = isFullDate(text);
            full += isFull ? 1 : 0;
            readable += isFull || readDate(text, "ymd") ? 1 : 0;
        }
        const bool mostly = 2 * full >= judged && !choices_.keeps(column.name) &&
                            hintInName(column.name) != IdentifierHint::Plain;
        const bool blank = judged == 0 || (judged == 1 && column.words.find("") == 0);
        return !blank && (readable == judged || mostly);
    }

    /// Stops at the first word that is no date in this order.
    std::vector<double> datesInOrder(int index, std::string_view order) const {
        std::vector<double> days;
        for (int word = 0; word < table_.columns[index].words.size(); ++word) {
            stopReadingIfAsked(source_);
            const auto day = readDate(dateText(index, word), order);
            if (!day) {
                break;
            }
            days.push_back(*day);
        }
        return days;
    }

    /// The file's own pattern, or the training data, may say which of day and month comes first.
    std::string statedDateOrder(const TableColumn& column) const {
        if (const std::string& pattern = column.datePattern; !pattern.empty()) {
            return pattern.find('y') < pattern.find('M')   ? "ymd"
                   : pattern.find('d') < pattern.find('M') ? "dmy"
                                                           : "mdy";
        }
        const TableSchema* training = choices_.training();
        return training != nullptr ? training->dateOrders.at(column.name) : "";
    }

    void readDates(int index, bool decide) {
        const TableColumn& column = table_.columns[index];
        const auto count = static_cast<std::size_t>(column.words.size());
        std::map<std::string, std::vector<double>> readings;
        std::size_t furthest = 0;
        for (const char* order : {"dmy", "mdy", "ymd"}) {
            std::vector<double> days = datesInOrder(index, order);
            furthest = std::max(furthest, days.size());
            if (days.size() == count) {
                readings[order] = std::move(days);
            }
        }
        if (readings.empty()) {
            source_.fail(table_.placeOfWord(index, static_cast<int>(furthest)),
                         fmt::format("{} is not a date like the rest of column {}",
                                     inQuotes(column.words.names()[furthest]),
                                     inQuotes(column.name)));
        }
        const std::vector<double>& one = readings.begin()->second;
        const std::vector<double>& other = readings.rbegin()->second;
        std::string order = statedDateOrder(column);
        if (readings.size() == 1) {
            order = shownDateOrder_ = readings.begin()->first;
        } else if (!readings.contains(order) && one == other) {
            order = readings.rbegin()->first;
        } else if (!readings.contains(order) && !decide) {
            return;
        } else if (!readings.contains(order) && readings.contains(shownDateOrder_)) {
            order = shownDateOrder_;
        } else if (!readings.contains(order)) {
            const auto word = static_cast<int>(std::ranges::mismatch(one, other).in1 - one.begin());
            source_.fail(table_.placeOfWord(index, word),
                         fmt::format("nothing shows which part of {} in column {} is the day; "
                                     "write dates as 2024-12-31, or leave them out with --ignore",
                                     inQuotes(column.words.names()[word]), inQuotes(column.name)));
        }
        // An order that made no difference is no guide to other files.
        const bool mattered = readings.size() == 1 || one != other;
        table_.schema.dateOrders[column.name] = mattered ? order : "ymd";
        plan_.columns[index].wordValues = std::move(readings[order]);
    }

    void planColumn(int index) {
        const TableColumn& column = table_.columns[index];
        ColumnPlan& plan = plan_.columns[index];
        plan.kind = kinds_[index];
        plan.first = static_cast<int>(plan_.features.names.size());
        table_.schema.columnNames.push_back(column.name);
        if (plan.kind == Kind::Ignored) {
            ignore(index);
        } else if (plan.kind == Kind::OneHot) {
            planCategories(index);
        } else if (plan.kind != Kind::Label) {
            plan_.features.names.push_back(column.name);
            if (plan.kind != Kind::Date) {
                readWordsAsNumbers(index);
            }
        }
    }

    void ignore(int index) {
        const TableColumn& column = table_.columns[index];
        const Use use = choices_.of(column.name);
        schema_.ignoredColumns.push_back(column.name);
        if (use == Use::Undecided) {
            table_.schema.identifierColumns.push_back(column.name);
            source_.warn({}, fmt::format("column {} holds text or identifiers, so it is not used "
                                         "as a feature; --keep makes it one",
                                         inQuotes(column.name)));
        }
        const auto saysSo = [&](int at) {
            return !choices_.plain() &&
                   hintInName(table_.columns[at].name) == IdentifierHint::Plain;
        };
        // Numbers name the rows only where they might have been found to be identifiers.
        const bool readable =
            column.type != Type::Number || (!choices_.plain() && facts_[index].whole);
        int& chosen = plan_.nameColumn;
        // A column that the user chose to ignore may well hold categories, which name no row.
        const TableSchema* training = choices_.training();
        const IdentifierHint hint = hintInName(column.name);
        const bool identifies =
            use == Use::Undecided || choices_.plain() || hint == IdentifierHint::Plain ||
            hint == IdentifierHint::Possible ||
            (training != nullptr &&
             std::ranges::count(training->identifierColumns, column.name) > 0) ||
            (table_.rows.size() >= 10 &&
             std::ranges::count(facts_[index].used, true) == std::ssize(table_.rows));
        if (readable && identifies && (use != Use::NotInTraining || saysSo(index)) &&
            (chosen < 0 || (saysSo(index) && !saysSo(chosen)))) {
            chosen = index;
        }
    }

    void readWordsAsNumbers(int index) {
        const TableColumn& column = table_.columns[index];
        for (int word = 0; word < column.words.size(); ++word) {
            const std::string& text = column.words.names()[word];
            const auto truth = parseTruth(text);
            const auto number = truth ? std::optional<double>(*truth) : parseFinite<double>(text);
            if (!number && facts_[index].used[word]) {
                source_.fail(table_.placeOfWord(index, word),
                             fmt::format("{} is not a number, as column {} was in training",
                                         inQuotes(text), inQuotes(column.name)));
            }
            plan_.columns[index].wordValues.push_back(number.value_or(0));
        }
    }

    void turnNumbersToWords(int index) {
        NameIndex words;
        if (facts_[index].stored < std::ssize(table_.rows)) {
            words.add("0"); // What a sparse row leaves out is the first word.
        }
        for (std::size_t row = 0; row < table_.rows.size(); ++row) {
            std::vector<Feature>& cells = table_.rows[row].cells;
            const auto cell = std::ranges::lower_bound(cells, index, {}, &Feature::column);
            if (cell != cells.end() && cell->column == index && !std::isnan(cell->value)) {
                cell->value = words.add(table_.text(row, index));
            }
        }
        facts_[index].used.assign(words.size(), true);
        table_.columns[index].type = Type::Category;
        table_.columns[index].words = std::move(words);
    }

    void planCategories(int index) {
        if (table_.columns[index].type == Type::Number) {
            turnNumbersToWords(index);
        }
        const TableColumn& column = table_.columns[index];
        ColumnPlan& plan = plan_.columns[index];
        const TableSchema* training = choices_.training();
        NameIndex known;
        for (const std::string& word :
             training != nullptr ? training->categories.at(column.name) : column.words.names()) {
            known.add(word);
        }
        if (choices_.plain()) {
            plan.categoryIfMissing = -1;
        } else if (known.size() > mostCategoriesFilledIn) {
            const bool occurs = training == nullptr && facts_[index].missing > 0;
            plan.categoryIfMissing =
                occurs ? known.add(missingCategory) : known.find(missingCategory);
        }
        plan.categories = known.size();
        std::vector<int> unseen;
        for (int word = 0; word < column.words.size(); ++word) {
            plan.wordValues.push_back(known.find(column.words.names()[word]));
            if (plan.wordValues.back() < 0 && facts_[index].used[word]) {
                unseen.push_back(word);
            }
        }
        if (!unseen.empty()) {
            source_.warn(table_.placeOfWord(index, unseen[0]),
                         fmt::format("column {} has {} that training never saw, such as {}; these "
                                     "count as none of its categories",
                                     inQuotes(column.name), counted(std::ssize(unseen), "word"),
                                     inQuotes(column.words.names()[unseen[0]])));
        }
        for (const std::string& word : known.names()) {
            stopReadingIfAsked(source_);
            std::string name = fmt::format("{}={}", column.name, word);
            // Features are matched by name, and another column may have this one.
            while (!choices_.plain() && columnNames_.find(name) >= 0) {
                name += " (category)";
            }
            columnNames_.add(name);
            plan_.features.names.push_back(std::move(name));
        }
        schema_.nominalColumns.push_back(column.name);
        table_.schema.categories[column.name] = known.names();
    }

    Source& source_;
    Table& table_;
    const DataRequest& request_;
    const ColumnChoices choices_;
    DataSchema& schema_;
    std::vector<ColumnFacts> facts_;
    std::vector<Kind> kinds_;
    std::vector<int> numberings_;
    NameIndex columnNames_; ///< And those of the one-hot features so far.
    std::string shownDateOrder_;
    TablePlan plan_;
};

} // namespace

TablePlan planColumns(Source& source, Table& table, const DataRequest& request,
                      DataSchema& schema) {
    return ColumnPlanner(source, table, request, schema).plan();
}

} // namespace tightrope
