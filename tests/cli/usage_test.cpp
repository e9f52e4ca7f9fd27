#include "tests/support/command_line.h"
#include "tests/support/test.h"

namespace tightrope::test {

class UsageTest : public QObject {
    Q_OBJECT
private slots:
    void helpSucceeds() {
        const CommandResult result = runTightrope({"--help"});
        QCOMPARE(result.status, 0);
        QVERIFY(result.out.find("Usage") != std::string::npos);
    }

    void badUsageExitsWithTwo() {
        const CommandResult result = runTightrope({"no-such-command"});
        QCOMPARE(result.status, 2);
        QVERIFY(result.out.empty());
        QVERIFY(!result.err.empty());
    }
};

TIGHTROPE_TEST(UsageTest)

} // namespace tightrope::test

#include "usage_test.moc"
