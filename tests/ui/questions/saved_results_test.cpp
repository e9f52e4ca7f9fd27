#include "tests/support/random_models.h"
#include "tests/support/scratch.h"
#include "tests/ui/questions/asker.h"
#include "ui/pages/model/model_edits.h"
#include "ui/support/labels.h"

#include <tightrope/experiment/project/model_results.h>

#include <QSpinBox>

namespace tightrope::test {

class SavedResultsTest : public QObject {
    Q_OBJECT

    static bool keeps(Asker& asker, const char* result) {
        return asker.session().model().results.contains(result);
    }

private slots:
    void resultsComeBackUntilTheModelChanges() {
        const Scratch scratch;
        const QString path = ui::toQt(scratch.path("results.tightrope"));
        QStringList best;
        {
            Asker asker;
            asker.open(frustratedTriangle());
            // Only a slow answer is kept unasked.
            const ProjectModel model = asker.session().model();
            asker.session().keepResult(
                model, SavedAnswer::name,
                SavedAnswer{asker.session().currentAnswer()->analysis}.encodeFor(model));
            asker.panel("Sweep");
            WAIT_FOR(keeps(asker, SavedSweep::name));
            asker.panel("K best");
            asker.named<QSpinBox>("How many assignments").setValue(3);
            WAIT_FOR(asker.rows("Best assignments").size() == 3);
            best = asker.rows("Best assignments");
            saveProject(asker.window, path);
        }
        Asker asker;
        asker.window.openFile(path);
        QVERIFY(asker.verdict().endsWith("As saved in the project."));
        asker.panel("Sweep");
        WAIT_FOR(asker.note().startsWith("As saved in the project."));
        asker.panel("K best");
        WAIT_FOR(asker.rows("Best assignments") == best);
        QVERIFY(!asker.window.session().document.isModified());

        ui::setPositions(asker.session(), "Move", rowLayout(3, 3));
        QVERIFY(keeps(asker, SavedAnswer::name) && keeps(asker, SavedSweep::name));
        ui::toggleClamps(asker.session(), std::vector{0}, 0);
        QVERIFY(asker.session().model().results.empty());
        QVERIFY(asker.rows("Best assignments").isEmpty());
        QVERIFY(asker.verdict().contains("exact 2.300000") && !asker.verdict().contains("saved"));
        WAIT_FOR(asker.rows("Best assignments").value(0).contains("2.300000"));
        asker.panel("Sweep");
        QVERIFY(!asker.note().contains("saved"));

        asker.undo();
        WAIT_FOR(asker.verdict().endsWith("As saved in the project."));
        asker.press("Solve again");
        WAIT_FOR(!asker.verdict().contains("saved"));
    }
};

TIGHTROPE_TEST(SavedResultsTest)

} // namespace tightrope::test

#include "saved_results_test.moc"
