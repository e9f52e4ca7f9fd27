#include "tests/support/tab_separated.h"
#include "tests/support/test.h"

#include <tightrope/inference/analysis.h>
#include <tightrope/io/model_files.h>
#include <tightrope/io/picture_files.h>

namespace tightrope::test {

/// Models with wide factors, whose optima are known from HiGHS or from toulbar2.
class ConstraintsReferenceTest : public QObject {
    Q_OBJECT
private slots:
    void optimaAreThoseOfOtherSolvers_data() {
        REQUIRE_REFERENCE_DATA();
        QTest::addColumn<QString>("relaxed");
        QTest::addColumn<double>("exact");
        for (TabRow row : readTabRows(referenceFile("constraints/expected.tsv"))) {
            QTest::newRow(row["file"].c_str())
                << QString(row["relaxed"].c_str()) << std::stod(row["exact"]);
        }
    }
    void optimaAreThoseOfOtherSolvers() {
        QFETCH(QString, relaxed);
        QFETCH(double, exact);
        const FactorGraph graph =
            readModel(referenceFile("constraints") / QTest::currentDataTag()).graph;
        const Analysis analysis =
            analyse(compile(graph), {.relax = relaxed != "-", .boundDistance = false});
        if (analysis.relaxed) {
            QCOMPARE(analysis.relaxed->status, Status::Optimal);
            VERIFY_NEAR(analysis.relaxed->value, relaxed.toDouble(), 1e-6);
        }
        QCOMPARE(analysis.exact->status, Status::Optimal);
        VERIFY_NEAR(analysis.exact->value, exact, 1e-9);
        VERIFY_NEAR(graph.score(analysis.exact->assignment), exact, 1e-9);
    }

    void aStereoModelHoldsItsPairwiseTableOnce() {
        REQUIRE_REFERENCE_DATA();
        const FactorGraph read = readModel(referenceFile("images/tsukuba.cfn.xz")).graph;
        const FactorGraph made =
            stereoModel(readPicture(referenceFile("images/tsukuba-left.png")),
                        readPicture(referenceFile("images/tsukuba-right.png")), {.states = 16})
                .graph;
        constexpr int pixels = 384 * 288;
        for (const FactorGraph* graph : {&read, &made}) {
            QCOMPARE(graph->variableCount(), pixels);
            QCOMPARE(graph->factorCount(), 3 * pixels - 384 - 288);
            QCOMPARE(graph->scores(pixels).data(), graph->scores(graph->factorCount() - 1).data());
        }
        QCOMPARE(made.expandedScores(pixels), read.expandedScores(pixels));
    }
};

TIGHTROPE_TEST(ConstraintsReferenceTest)

} // namespace tightrope::test

#include "constraints_reference_test.moc"
