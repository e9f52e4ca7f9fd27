#include "tests/support/test.h"

#include <tightrope/experiment/run/baselines.h>
#include <tightrope/experiment/run/resolve.h>
#include <tightrope/structured/synthetic.h>

using namespace tightrope;

class BaselinesTest : public QObject {
    Q_OBJECT

    static QStringList namesFor(const char* synthetic) {
        const RunData data = generateData(synthetic, {.examples = 10});
        QStringList names;
        for (const Baseline& baseline : baselinesFor(resolve({}, *data.train), *data.train)) {
            names.append(QString::fromStdString(baseline.name));
        }
        return names;
    }

private slots:
    void onlyTheUsersChoicesRemain() {
        const RunData data = generateData("multi-label", {.examples = 10});
        const RunSpec chosen{.trainer = "subgradient", .lambda = 0.37, .seed = 4};
        QVERIFY(resolve(chosen, *data.train) != chosen);
        QVERIFY(withoutDefaults(resolve(chosen, *data.train), *data.train) == chosen);
    }

    void baselinesSuitTheData() {
        QCOMPARE(namesFor("multi-label"),
                 QStringList({"without edges", "shuffled labels", "tightened inference",
                              "exact inference", "subgradient", "max-all", "max-random"}));
        QCOMPARE(namesFor("trees"), QStringList({"shuffled labels", "max-all"}));
        QCOMPARE(namesFor("trees:30"), QStringList({"shuffled labels"}));
    }
};

TIGHTROPE_TEST(BaselinesTest)
#include "baselines_test.moc"
