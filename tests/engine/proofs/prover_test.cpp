#include "tests/engine/proofs/proof_cases.h"

namespace tightrope::test {
namespace {

/// More variables than states, and no two may be equal: only counting shows that none is allowed.
FactorGraph pigeons(int holes) {
    FactorGraph graph;
    std::vector<int> scope;
    for (int pigeon = 0; pigeon <= holes; ++pigeon) {
        scope.push_back(graph.addVariable(holes));
    }
    graph.addWideFactor(scope, AllDifferentRule{stateIndices(graph.stateCounts())});
    return graph;
}

} // namespace

class ProverTest : public QObject {
    Q_OBJECT

    static void checkExactProof(const FactorGraph& graph, const AnalysisOptions& options,
                                double optimum) {
        const Proved proof = proved(graph, options);
        const ProofVerdict verdict = checkText(graph, proof.text);
        QVERIFY(verdict == proof.written.verdict);
        QCOMPARE(proof.written.bytes, std::ssize(proof.text));
        QVERIFY(proof.written.isComplete);
        QVERIFY(verdict.upperBound >= optimum);
        QCOMPARE(verdict.isOptimal, optimum != forbidden);
        VERIFY_NEAR(verdict.upperBound, optimum,
                    optimum == forbidden ? 0 : 1e-6 + 1e-15 * std::abs(optimum));
    }

private slots:
    void provesWhatEnumerationFinds() {
        for (int seed = 0; seed < trials(400) && !QTest::currentTestFailed(); ++seed) {
            const CaseName name(seed);
            const FactorGraph graph = smallModel(seed);
            checkExactProof(graph, {.relax = seed % 4 < 2, .boundDistance = false},
                            optimumOf(graph));
        }
    }

    void provesTheRelaxationsBound() {
        for (int seed = 0; seed < trials(300); ++seed) {
            const CaseName name(seed);
            const FactorGraph graph = smallModel(seed);
            const Proved proof = proved(
                graph, {.solveExactly = false, .boundDistance = false, .tighten = seed % 3 == 0});
            const ProofVerdict verdict = checkText(graph, proof.text);
            QVERIFY(verdict == proof.written.verdict);
            QVERIFY(verdict.upperBound >= optimumOf(graph));
            const double relaxed = proof.analysis.relaxed->upperBound;
            VERIFY_NEAR(verdict.upperBound, relaxed, allowedError(compile(graph), relaxed, 1e-6));
        }
    }

    void aLooseRelaxationIsNotCalledOptimal() {
        for (const double offset : {0.0, 1e12}) {
            FactorGraph graph = frustratedTriangle();
            graph.addFactor({}, {offset});
            const ProofVerdict plain =
                checkText(graph, proved(graph, {.solveExactly = false}).text);
            VERIFY_NEAR(plain.upperBound - offset, 3.3, 1e-3);
            QVERIFY(!plain.isOptimal);
            QVERIFY(checkText(graph, proved(graph, {.solveExactly = false, .tighten = true}).text)
                        .isOptimal);
        }
    }

    void provesModelsThatNeedBranching() {
        int branching = 0;
        for (int seed = 0; seed < 4; ++seed) {
            const CaseName name(seed);
            const FactorGraph graph =
                generateModel(
                    "clique",
                    {.size = 16, .states = 2 + seed % 2, .seed = static_cast<std::uint64_t>(seed)})
                    .graph;
            const Proved proof = proved(graph, {.relax = false});
            QVERIFY(checkText(graph, proof.text).isOptimal);
            branching += proof.text.find("branch") != std::string::npos ? 1 : 0;
        }
        QVERIFY(branching > 0);
    }

    void provesThatNothingIsAllowed() {
        checkExactProof(pigeons(5), {}, forbidden);
        FactorGraph graph = frustratedTriangle();
        graph.setScoreToBeat(2.6);
        checkExactProof(graph, {}, forbidden);
        graph.setScoreToBeat(2.4);
        checkExactProof(graph, {}, 2.5);
    }

    void aStoppedSearchProvesTheBoundThatItReached() {
        const FactorGraph graph = generateModel("clique", {.size = 40}).graph;
        const Proved proof = proved(graph, {.boundDistance = false, .exact = {.workLimit = 1e5}});
        QCOMPARE(proof.analysis.exact->status, Status::Stopped);
        const ProofVerdict verdict = checkText(graph, proof.text);
        QVERIFY(verdict.upperBound <= proof.analysis.exact->upperBound + 1e-6);
        QVERIFY(verdict.value >= proof.analysis.exact->value && !verdict.isOptimal);
    }

    void aStoppedProverLeavesAWholeProof() {
        const FactorGraph graph = generateModel("clique", {.size = 12}).graph;
        const Proved proof = proved(graph, {}, RunControl().within(0));
        QVERIFY(!proof.written.isComplete);
        const ProofVerdict verdict = checkText(graph, proof.text);
        QVERIFY(verdict == proof.written.verdict);
        QVERIFY(verdict.upperBound > optimumOf(graph) && !verdict.isOptimal);
    }
};

TIGHTROPE_TEST(ProverTest)

} // namespace tightrope::test

#include "prover_test.moc"
