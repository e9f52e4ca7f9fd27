#include "tests/support/test.h"

#include <tightrope/inference/analysis.h>
#include <tightrope/io/model_files.h>

#include <array>

namespace tightrope::test {

/// Each file is our own, laid out as the program or the collection that it is named after does.
class DialectsTest : public QObject {
    Q_OBJECT

    static LoadedModel read(const char* name) {
        return readModel(sourceFile("tests/data/dialects") / name);
    }

private slots:
    void networksAreTheSameFromEveryEditor_data() {
        QTest::addColumn<QString>("heavyRain");
        QTest::newRow("hugin.net") << "5 - infinity";
        QTest::newRow("samiam.net") << "heavy";
        QTest::newRow("bnlearn.net") << "(5,Inf]";
        QTest::newRow("pgmpy.net") << "2";
        QTest::newRow("weka.xml") << "'(5-inf)'";
        QTest::newRow("aispace.xml") << "heavy & cold";
    }
    void networksAreTheSameFromEveryEditor() {
        QFETCH(QString, heavyRain);
        const LoadedModel loaded = read(QTest::currentDataTag());
        QVERIFY(loaded.warnings.empty());
        QCOMPARE(loaded.graph.stateName(1, 2), heavyRain.toStdString());
        constexpr std::array rainChances{0.5, 0.3, 0.2};
        constexpr std::array hoseChances{0.75, 0.25};
        constexpr std::array dryChances{1.0, 0.2, 0.4, 0.1, 0.05, 1e-5};
        for (int causes = 0; causes < std::ssize(dryChances); ++causes) {
            const auto [rain, hose] = std::div(causes, 2);
            VERIFY_NEAR(loaded.graph.score(std::vector{0, rain, hose}),
                        std::log(rainChances[rain] * hoseChances[hose] * dryChances[causes]),
                        1e-12);
        }
    }

    void aNumberedNodeGoesByItsValues() { QCOMPARE(read("hugin.net").graph.findState(2, "2"), 1); }

    void benchmarkCollectionsKeepTheirOptima() {
        for (const auto& [name, best] :
             {std::pair("evaluation.wcnf", -4.0), {"satlib.cnf", 0.0}, {"qbsolv.qubo", 5.4}}) {
            const LoadedModel loaded = read(name);
            QVERIFY2(loaded.warnings.empty(), name);
            VERIFY_NEAR(solveExact(compile(loaded.graph)).value, best, 1e-12);
        }
    }
};

TIGHTROPE_TEST(DialectsTest)

} // namespace tightrope::test

#include "dialects_test.moc"
