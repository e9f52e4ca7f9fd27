#include "tests/engine/inference/solver_checks.h"
#include "tests/support/tab_separated.h"

#include <tightrope/inference/exact/exact_solver.h>
#include <tightrope/io/model_files.h>

namespace tightrope::test {

/// Public benchmark models, against relaxed values by HiGHS and exact ones by toulbar2.
class ModelsReferenceTest : public QObject {
    Q_OBJECT
private slots:
    void everyModelGivesItsOptima() {
        REQUIRE_REFERENCE_DATA();
        const auto rows = readTabRows(referenceFile("models/expected.tsv"));
        QVERIFY(!rows.empty());
        for (const TabRow& row : rows) {
            const CaseName name(0, row.at("file"));
            FactorGraph graph = readModel(referenceFile("models") / row.at("file")).graph;
            if (row.at("evidence") != "-") {
                readEvidence(referenceFile("models") / row.at("evidence"), graph);
            }
            const Problem problem = compile(graph);
            const RelaxedResult relaxed = solveRelaxed(problem);
            checkRelaxed(problem, relaxed, QString::fromStdString(row.at("lp_value")).toDouble());
            STOP_IF_FAILED();
            if (row.at("fractional_variables") == "0") {
                QVERIFY(relaxed.integral());
            }
            if (row.at("map_proven") == "yes") {
                const ExactResult exact = solveExact(problem);
                const double best = QString::fromStdString(row.at("map_value")).toDouble();
                QCOMPARE(exact.status, Status::Optimal);
                VERIFY_NEAR(graph.score(exact.assignment), best,
                            allowedError(problem, best, exactTolerance));
            }
        }
    }
};

TIGHTROPE_TEST(ModelsReferenceTest)

} // namespace tightrope::test

#include "models_reference_test.moc"
