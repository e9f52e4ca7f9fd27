#include "tests/support/test.h"

#include <tightrope/core/error.h>
#include <tightrope/core/parallel.h>
#include <tightrope/core/random.h>
#include <tightrope/core/run_control.h>

#include <vector>

namespace tightrope::test {

class CoreTest : public QObject {
    Q_OBJECT
private slots:
    void errorsNameFileLineAndCause() {
        QCOMPARE(Error("a.uai", 7, "too short").what(), "a.uai:7: too short");
        QCOMPARE(Error("a.uai", 0, "empty").what(), "a.uai: empty");
    }

    void streamsFollowTheirNames() {
        QCOMPARE(Random(1, 2, 3).bits(), Random(1, 2, 3).bits());
        QVERIFY(Random(1, 2, 3).bits() != Random(1, 3, 2).bits());
        QVERIFY(Random(1, 2, 3).bits() != Random(2, 1, 3).bits());
    }

    void drawsHaveTheRightMoments() {
        Random random(5);
        constexpr int draws = 100'000;
        double squares = 0;
        std::vector<double> shares(3, 0);
        for (int draw = 0; draw < draws; ++draw) {
            squares += std::pow(random.normal(), 2) / draws;
            shares.at(random.below(3)) += 1.0 / draws;
        }
        VERIFY_NEAR(squares, 1, 0.02);
        for (const double share : shares) {
            VERIFY_NEAR(share, 1.0 / 3, 0.01);
        }
    }

    void parallelLoopsVisitEachIndexOnceAndPassErrorsOn() {
        std::vector<int> visits(1000, 0);
        parallelFor(1000, 4, [&](int index, int) { ++visits[index]; });
        QCOMPARE(visits, std::vector(1000, 1));
        const auto failHalfway = [](int index, int) {
            if (index == 500) {
                throw Error("halfway");
            }
        };
        QVERIFY_THROWS_EXCEPTION(Error, parallelFor(1000, 4, failHalfway));
    }

    void theEarlierDeadlineWins() {
        QVERIFY(!RunControl().within(1e300).shouldStop());
        QVERIFY(RunControl().within(0).within(1e6).shouldStop());
    }
};

TIGHTROPE_TEST(CoreTest)

} // namespace tightrope::test

#include "core_test.moc"
