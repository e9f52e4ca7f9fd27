#include "tests/support/command_line.h"
#include "tests/support/scratch.h"
#include "tests/support/tab_separated.h"
#include "tests/support/test.h"

#include <tightrope/core/words.h>
#include <tightrope/io/text/output_file.h>
#include <tightrope/io/text/source.h>

namespace tightrope::test {
namespace {

std::string caseFile(const std::string& name) {
    return sourceFile("tests/data/cases/" + name).string();
}

nlohmann::json solvedCase(const std::string& name) {
    return runTightrope({"solve", caseFile(name), "--json"}).json();
}

} // namespace

class CasesTest : public QObject {
    Q_OBJECT
    std::vector<TabRow> rows_;

private slots:
    void everyRowHolds_data() {
        rows_ = readTabRows(caseFile("cases.tsv"));
        QTest::addColumn<int>("index");
        for (int index = 0; index < std::ssize(rows_); ++index) {
            QTest::addRow("%s %s", rows_[index]["file"].c_str(), rows_[index]["with"].c_str())
                << index;
        }
    }
    void everyRowHolds() {
        QFETCH(int, index);
        TabRow& row = rows_[index];
        std::vector<std::string> arguments{row["command"], caseFile(row["file"]), "--json"};
        if (row["with"] != "-") {
            arguments.push_back(row["with"].starts_with("--")
                                    ? row["with"]
                                    : "--evidence=" + caseFile(row["with"]));
        }
        const CommandResult result = runTightrope(arguments);
        QVERIFY2(result.status == (row["expect"].starts_with("error") ? 2 : 0), result.err.c_str());
        for (std::string_view value : split(row["expect"], ' ')) {
            const std::string key(takeUntil(value, '='));
            if (key == "error" || key == "line") {
                const std::string place =
                    (row["file"] + ":").append(value).append(value.empty() ? "" : ":");
                QVERIFY2(result.out.empty() && result.err.find(place) != std::string::npos,
                         result.err.c_str());
            } else if (const nlohmann::json found = result.json().at(key); found.is_number()) {
                QCOMPARE(found.dump(), value);
            } else if (value == "infeasible") {
                QCOMPARE(found.at("status").get<std::string>(), value);
            } else {
                const double expected = parseNumber(value).value();
                QCOMPARE(found.at("status").get<std::string>(), "optimal");
                VERIFY_NEAR(found.at("value").get<double>(), expected,
                            1e-8 * (expected == 0 ? 1 : std::abs(expected)));
            }
        }
    }

    void thePointsBesideTheValuesHold() {
        QVERIFY(solvedCase("all-ties.uai").at("tight") == true);
        QVERIFY(solvedCase("tiny.LG").at("tight") == false);
        QVERIFY(solvedCase("forbidden-rounding.uai").at("rounded").at("feasible") == false);
        QVERIFY(runTightrope({"solve", caseFile("bad-negative.uai")}).err.find(".LG") !=
                std::string::npos);
        QVERIFY(runTightrope({"info", caseFile("missing.arff")}).err.find("missing") !=
                std::string::npos);
        const Scratch scratch;
        QCOMPARE(runTightrope({"convert", caseFile("huge.LG"), scratch.path("a.uai")}).status, 2);
        QVERIFY(!std::filesystem::exists(scratch.path("a.uai")));
    }

    void limitsAreRefusedUnderAMemoryCap() {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
        QSKIP("sanitizers reserve more address space than the cap");
#endif
        const Scratch scratch;
        writeFile(scratch.path("member.gz"), QByteArray(16 << 20, ' ').toStdString());
        const std::string bomb = QByteArray::fromStdString(readBytes(scratch.path("member.gz")))
                                     .repeated(600)
                                     .toStdString();
        const std::string sparse = scratch.write("sparse.uai", "");
        std::filesystem::resize_file(sparse, std::uintmax_t{9} << 30);
        const auto capped = [](const std::string& file) {
            return runProgram("sh", {"-c", R"(ulimit -v 400000; exec "$0" info "$1")",
                                     builtFile("bin/tightrope"), file});
        };
        for (const std::string& file :
             {scratch.write("bomb.uai.gz", bomb), scratch.write("bomb.arff", bomb), sparse,
              caseFile("bad-promise.uai"),
              scratch.write("a.fg", "2 2 0 1 20000 20000 0 2 0 1 20000 20000 0"),
              scratch.write("a.svm", "0 9999999999:1"),
              scratch.write("a.jsonl", "{\"a\":" + QByteArray(10'000'000, '[').toStdString())}) {
            const CommandResult result = capped(file);
            QVERIFY2(result.status == 2 && result.err.find("limit") != std::string::npos,
                     (file + result.err).c_str());
        }
        const char* const staysSparse = "{{p <1} {a 20000 b 20000} {{[a b] 0 []} {[a b] 0 []}}}";
        QCOMPARE(capped(scratch.write("a.cfn", staysSparse)).status, 0);
        writeFile(scratch.path("zeros.gz"), QByteArray(16 << 20, '\0').toStdString());
        const QByteArray zeros = QByteArray::fromStdString(readBytes(scratch.path("zeros.gz")));
        QCOMPARE(capped(scratch.write("zeros.uai", zeros.repeated(100).toStdString())).status, 2);
        QCOMPARE(capped(caseFile("wide.svm")).status, 0);
    }
};

TIGHTROPE_TEST(CasesTest)

} // namespace tightrope::test

#include "cases_test.moc"
