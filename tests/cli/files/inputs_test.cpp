#include "tests/support/command_line.h"
#include "tests/support/test.h"

#include <tightrope/core/words.h>
#include <tightrope/io/text/bytes.h>

#include <algorithm>

namespace tightrope::test {
namespace {

/// The values at a path such as "columns.0.min". A "*" stands for every member of a list.
std::vector<nlohmann::json> valuesAtPath(const nlohmann::json& root, std::string_view path) {
    std::vector<nlohmann::json> values{root};
    for (const std::string_view step : split(path, '.')) {
        std::vector<nlohmann::json> next;
        for (const nlohmann::json& value : values) {
            const auto index = parseInteger(step);
            if (value.is_array() && step == "*") {
                next.insert(next.end(), value.begin(), value.end());
            } else if (value.is_array() && index && *index < std::ssize(value)) {
                next.push_back(value[*index]);
            } else if (value.contains(step)) {
                next.push_back(value[std::string(step)]);
            }
        }
        values = std::move(next);
    }
    std::sort(values.begin(), values.end());
    return values.size() == 1 && values[0].is_array() ? values[0].get<std::vector<nlohmann::json>>()
                                                      : values;
}

bool equalsExpected(const nlohmann::json& value, std::string_view expected) {
    if (value.is_number()) {
        return std::abs(value.get<double>() - parseNumber(expected).value_or(NAN)) <= 1e-6;
    }
    return (value.is_string() ? value.get<std::string>() : value.dump()) == expected;
}

/// A term is "error", "error:WORD", "warns", "warns:WORD" or "PATH=VALUE,VALUE".
bool termHolds(std::string_view term, const CommandResult& result) {
    std::string_view word = term;
    const std::string_view kind = takeUntil(word, ':');
    const bool said = result.err.find(word) != std::string::npos;
    if (kind == "error") {
        return result.status == 2 && said;
    }
    if (result.status != 0) {
        return false;
    }
    if (kind == "warns") {
        return result.err.find("warning") != std::string::npos && said;
    }
    const std::string_view path = takeUntil(term, '=');
    return std::ranges::equal(valuesAtPath(result.json(), path), split(term, ','), equalsExpected);
}

} // namespace

/// Small files as other programs and people write them, each with its right outcome.
class InputsTest : public QObject {
    Q_OBJECT

private slots:
    void everyRowHolds_data() {
        const std::filesystem::path table = referenceFile("inputs/inputs.tsv");
        if (!exists(table)) {
            QSKIP("the reference inputs are not present");
        }
        QTest::addColumn<QString>("command");
        QTest::addColumn<QString>("expected");
        for (const QString& line : QString::fromStdString(readBytes(table)).split('\n')) {
            const QStringList cells = line.split('\t');
            if (cells.size() > 1 && !line.startsWith('#') && cells[0] != "command") {
                QTest::newRow(qPrintable(cells[0])) << cells[0] << cells[1];
            }
        }
    }
    void everyRowHolds() {
        QFETCH(QString, command);
        QFETCH(QString, expected);
        std::vector<std::string> arguments{"-C", referenceFile("inputs"),
                                           builtFile("bin/tightrope")};
        for (const QString& word : (command + " --json").split(' ')) {
            arguments.push_back(word.toStdString());
        }
        const CommandResult result = runProgram("env", arguments);
        const auto holds = [&](const QString& outcome) {
            return std::ranges::all_of(outcome.split(' '), [&](const QString& term) {
                return termHolds(term.toStdString(), result);
            });
        };
        QVERIFY2(std::ranges::any_of(expected.split(" or "), holds),
                 qPrintable(expected + "; got " + (result.err + result.out).c_str()));
    }
};

TIGHTROPE_TEST(InputsTest)

} // namespace tightrope::test

#include "inputs_test.moc"
