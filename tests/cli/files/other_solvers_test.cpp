#include "tests/support/command_line.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <tightrope/io/model_files.h>
#include <tightrope/io/text/bytes.h>

#include <QRegularExpression>
#include <QStandardPaths>

namespace tightrope::test {
namespace {

QString captured(const std::string& text, const char* pattern) {
    return QRegularExpression(pattern).match(QString::fromStdString(text)).captured(1);
}

} // namespace

/// What `convert` writes means the same to toulbar2 and to glpsol as it does to us.
class OtherSolversTest : public QObject {
    Q_OBJECT
    Scratch scratch_;

    std::string converted(const std::string& model, const char* name) const {
        std::filesystem::remove(scratch_.path(name));
        runTightrope({"convert", model, scratch_.path(name)});
        return scratch_.path(name);
    }

private slots:
    void initTestCase_data() {
        QTest::addColumn<QString>("model");
        for (const char* name : {"cases/triangle.uai", "cases/repeated-scope.uai",
                                 "cases/unsorted-scope.fg", "cases/lonely.uai", "cases/ternary.uai",
                                 "cases/forbidden-rounding.uai", "cases/odd-cycle.uai",
                                 "samples/garden.bif", "samples/costs.cfn", "samples/scores.LG"}) {
            QTest::newRow(name) << QString((sourceFile("tests/data") / name).c_str());
        }
        QTest::newRow("small scores") << QString(
            scratch_.write("small.LG", "MARKOV 2 2 2 1 2 1 0 4 -.05 -.02 -.03 -.04").c_str());
        QTest::newRow("four variables in a table")
            << QString(scratch_
                           .write("wide.uai", "MARKOV 4 2 2 2 2 3 4 2 0 1 3 4 0 1 2 3 1 0 "
                                              "16 3 4 5 6 7 0 9 2 3 4 5 6 7 8 2 2 16 .2 .3 .4 .5 "
                                              ".6 .7 .8 .1 .2 .3 .4 .5 .6 .7 .1 .2 2 1 2")
                           .c_str());
    }

    void toulbar2FindsOurOptimum() {
        if (QStandardPaths::findExecutable("toulbar2").isEmpty()) {
            QSKIP("toulbar2 is not installed");
        }
        QFETCH_GLOBAL(QString, model);
        const std::string file = model.toStdString();
        const nlohmann::json ours =
            runTightrope({"solve", file, "--json"}).json().at("exact").at("value");
        for (const char* name : {"a.uai", "a.LG", "a.cfn"}) {
            const std::string solution = scratch_.write("solution", "");
            const std::string out =
                runProgram("toulbar2", {converted(file, name), "-w=" + solution}).out;
            if (ours.is_null()) {
                QVERIFY2(out.find("No solution") != std::string::npos, out.c_str());
                continue;
            }
            const bool cfn = name == std::string("a.cfn");
            const QString value =
                captured(out, cfn ? "Optimum: (\\S+)" : "Optimum: \\S+ energy: (\\S+)");
            QVERIFY2(!value.isEmpty(), out.c_str());
            // It prints an energy, which is minus the score, to three decimals.
            VERIFY_NEAR(cfn ? value.toDouble() : -value.toDouble(), ours.get<double>(),
                        cfn ? 1e-9 : 6e-4);
            Assignment assignment;
            for (const QString& state :
                 QString(readBytes(solution).c_str()).simplified().split(' ')) {
                assignment.push_back(state.toInt());
            }
            VERIFY_NEAR(readModel(file).graph.score(assignment), ours.get<double>(), 1e-9);
        }
    }

    void glpsolFindsOurRelaxedValue() {
        if (QStandardPaths::findExecutable("glpsol").isEmpty()) {
            QSKIP("glpsol is not installed");
        }
        QFETCH_GLOBAL(QString, model);
        const std::string file = model.toStdString();
        const double ours =
            runTightrope({"solve", file, "--json"}).json().at("relaxed").at("value");
        QCOMPARE(
            runProgram("glpsol", {"--lp", converted(file, "a.lp"), "-o", scratch_.path("report")})
                .status,
            0);
        const QString value =
            captured(readBytes(scratch_.path("report")), "OPTIMAL\\s+Objective: +score = (\\S+)");
        QVERIFY(!value.isEmpty());
        VERIFY_NEAR(value.toDouble(), ours, 1e-7);
    }
};

TIGHTROPE_TEST(OtherSolversTest)

} // namespace tightrope::test

#include "other_solvers_test.moc"
