#include "tests/support/test.h"
#include "tests/ui/canvas/picture_checks.h"

#include <tightrope/io/formats.h>
#include <tightrope/io/model_files.h>

namespace tightrope::test {

class ReferencePicturesTest : public QObject {
    Q_OBJECT
private slots:
    void everyModelIsLegible() {
        REQUIRE_REFERENCE_DATA();
        int checked = 0;
        for (const auto& file : std::filesystem::directory_iterator(referenceFile("models"))) {
            if (file.path().extension() != ".tsv" && kindOfFile(file) == FileKind::Model) {
                const FactorGraph graph = readModel(file).graph;
                const QString flaw = flawIn(sceneOf(graph, automaticLayout(graph)));
                QVERIFY2(flaw.isEmpty(), qPrintable(file.path().c_str() + (": " + flaw)));
                ++checked;
            }
        }
        QVERIFY(checked >= 30);
    }

    void everyModelWithRulesIsLegible() {
        REQUIRE_REFERENCE_DATA();
        for (const char* name : {"sudoku.cfn", "sudoku.wcsp", "latin.wcsp", "knapsack.cfn",
                                 "zebra.wcsp", "magic3.wcsp", "assignment.cfn", "cover.cfn"}) {
            const FactorGraph graph = readModel(referenceFile("constraints") / name).graph;
            const QString flaw = flawIn(sceneOf(graph, automaticLayout(graph)));
            QVERIFY2(flaw.isEmpty(), qPrintable(name + (": " + flaw)));
        }
    }

    void eachStructureGetsItsPicture() {
        REQUIRE_REFERENCE_DATA();
        const auto opened = [](const char* name) {
            const FactorGraph graph = readModel(referenceFile("models") / name).graph;
            return sceneOf(graph, automaticLayout(graph));
        };
        for (const char* name : {"alarm.bif", "child.bif", "water.uai.gz", "pedigree1.uai.gz"}) {
            const auto scene = opened(name);
            QVERIFY2(scene->isDirected(), name);
            for (int factor = 0; factor < scene->graph().factorCount(); ++factor) {
                const int child = scene->ownerOf(factor);
                for (const int parent : scene->graph().scope(factor)) {
                    QVERIFY2(parent == child ||
                                 scene->room(parent).bottom() < scene->room(child).top(),
                             name);
                }
            }
        }
        QCOMPARE(opened("Grids_15.uai.gz")->lattice(), QSize(20, 20));
        QVERIFY(opened("DBN_11.uai.gz")->matrix() != nullptr);
        QVERIFY(opened("pdb1aho.uai.gz")->matrix() == nullptr);

        const auto alarm = opened("alarm.bif");
        QVERIFY(ui::GraphPicture::richestDetail(*alarm,
                                                ui::Viewport::fitting(*alarm, {820, 360}).scale) >=
                ui::GraphPicture::Detail::Names);
    }
};

TIGHTROPE_TEST(ReferencePicturesTest)

} // namespace tightrope::test

#include "reference_pictures_test.moc"
