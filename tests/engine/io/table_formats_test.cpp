#include "tests/engine/io/fault_rows.h"
#include "tests/engine/io/table_text.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <tightrope/io/data_summary.h>

#include <fmt/format.h>

namespace tightrope::test {

class TableFormatsTest : public QObject {
    Q_OBJECT
    Scratch scratch_;

    LoadedData read(const char* name, const QString& text, const char* labels = "") const {
        return readDataset(scratch_.write(name, text.toStdString()), {.labels = labels});
    }

private slots:
    void arffTakesEveryKindOfAttribute() {
        const LoadedData loaded = readDataset(sampleFile("fruit.arff"));
        QCOMPARE(
            tableText(loaded.data),
            "größe, cm=7.5 colour=red=1 washed=1 > 1 1; größe, cm=nan colour=pale green=1 > 0 0; "
            "größe, cm=6.25 colour=yellow=1 > 1 0; größe, cm=2 colour=red=1 > 0 1");
        QCOMPARE(loaded.data.examples[0].name, "Ann's apple");
        QCOMPARE(loaded.data.examples[1].line, 13);
        QCOMPARE(loaded.warnings.size(), 2U);
    }

    void mulanOutranksMekaAndOptionsOutrankBoth() {
        const QString text = "@relation 'r: -C 1'\n@attribute a {0,1}\n@attribute 'b,&' "
                             "{0,1}\n@attribute c {0,1}\n@data\n1,0,1\n";
        QCOMPARE(read("m/set-train.arff", text).data.labelNames, Names{"a"});
        scratch_.write("m/set.xml",
                       "<labels><label name='c'><label name='b,&amp;'/></label></labels>");
        QCOMPARE(read("m/set-train.arff", text).data.labelNames, (Names{"b,&", "c"}));
        QCOMPARE(read("m/set-train.arff", text, "-1").data.labelNames, Names{"c"});
        QCOMPARE(read("m/set-train.arff", text, "b,&,a").data.labelNames, (Names{"a", "b,&"}));
        VERIFY_REFUSED(read("m/set-train.arff", text, "4"), "0:", "3 columns");
        scratch_.write("m/set.xml", "<labels>\n<label name='c'></labels>");
        VERIFY_REFUSED(read("m/set-train.arff", text), "2:", "XML");
        scratch_.write("m/set.xml", ("<labels>" + QString("<label>").repeated(100) +
                                     QString("</label>").repeated(100) + "</labels>")
                                        .toStdString());
        VERIFY_REFUSED(read("m/set-train.arff", text), "0:", "limit of 64");
    }

    void spreadsheetsReadAsTheCleanTable_data() {
        QTest::addColumn<QString>("text");
        QTest::newRow("clean") << "x,y,n\n1.5,1234.25,1\n-2,0.5,0\n";
        QTest::newRow("tabs") << "x\ty\tn\n1.5\t1234.25\t1\n-2\t0.5\t0\n";
        QTest::newRow("bars and padding") << "x | y | n\n 1.5 | 1234.25 | yes\n-2 | .5 | No\n";
        QTest::newRow("spaces") << "x  y n\n1.5 1234.25 1\n-2   0.5 0\n";
        QTest::newRow("German") << "x;y;n\n1,5;1.234,25;WAHR\n-2;0,5;FALSCH\n";
        QTest::newRow("French") << "sep=;\nx;y;n\n1,5;1\u202f234,25;VRAI\n\u22122;50 %;FAUX\n";
        QTest::newRow("quoted commas") << "x,y,n\n\"1,5\",\"1234,25\",1\n-2,\"0,5\",-1\n";
        QTest::newRow("thousands") << "\"x\",\"y\",\"n\"\n1.5,\"1,234.25\",1.0\n-2,5E-1,0.0\n";
        QTest::newRow("titles")
            << "Results, final\nMade today,,\n,,\nx,y,n\n1.5,1234.25,1\n\n,,\n-2,0.5,0\n";
        QTest::newRow("empty columns") << ",x,y,n,,\n,1.5,1234.25,1,,\n,-2,0.5,0,,\n";
        QTest::newRow("pandas") << ",x,y,n\n0,1.5,1234.25,True\n1,-2,0.5,False\n";
        QTest::newRow("R") << "\"x\" \"y\" \"n\"\n\"1\" 1.5 1234.25 TRUE\n\"2\" -2 0.5 FALSE\n";
        QTest::newRow("NumPy") << "# x,y,n\n1.5,1234.25,1\n# a note\n-2,0.5,0\n";
        QTest::newRow("units, accounting") << "x,y,n\n(cm),(g),-\n1.5,1234.25,1\n(2),0.5,0\n";
        QTest::newRow("joined") << "x,y,n\n1.5,1234.25,1\nx,y,n\n-2,0.5,0\n";
    }
    void spreadsheetsReadAsTheCleanTable() {
        QFETCH(QString, text);
        const Dataset data = read("a.csv", text, "-1").data;
        QCOMPARE(tableText(data), "x=1.5 y=1234.25 > 1; x=-2 y=0.5 > 0");
        QCOMPARE(data.labelNames, Names{"n"});
    }

    void aTableNeedsNoHeader() {
        const LoadedData loaded = read("a.csv", "1,NA,red,0\n0,2,blue,?\n", "1");
        QCOMPARE(loaded.data.size(), 2);
        QCOMPARE(tableText(read("a.csv", "1,5;2;1\n0,5;3;0", "-1").data),
                 "0=1.5 1=2 > 1; 0=0.5 1=3 > 0");
    }

    void aHeaderMayBeginAsAnArchiveDoes() {
        QCOMPARE(read("a.csv", "BZh91AY,p\n1,0\n", "-1").data.size(), 1);
    }

    void onlyATrueCopyOfTheHeaderIsSkipped() {
        QCOMPARE(read("a.csv", "a,bc,p\nab,c,p\na,bc,p\nx,y,p\n", "").data.size(), 2);
    }

    void faultsNameTheirLine_data() {
        const FaultRows row;
        row("short.csv", "x,z,n\n1,2,1\n\n1,0\n3,4,0", "4:", "2 fields");
        row("long.csv", "x,n\n1,1\n1,5,0\n2,0", "3:", "needs quotes");
        row("word.csv", "x,n\n1,1\n2,0\nabc,1", "4:", "'abc'");
        row("infinite.csv", "x,n\n1,1\ninf,0", "3:", "finite");
        row("label.csv", "x,n\n1,1\n2,3", "3:", "0 or 1");
        row("ambiguous.csv", "x;n\n12;1\n1.234;0", "3:", "1.234 or 1234");
        row("quote.csv", "x,n\n1,1\n\"2,0\n3,1", "3:", "'\"2'");
        row("header.csv", "x,n\n", "1:", "no examples");
        const QString arff = "@relation r\n@attribute x real\n@attribute n {0,1}\n@data\n";
        row("long.arff", arff + "1,5,0", "5:", "3 fields");
        row("value.arff", arff + "1,0\n1,2", "6:", "not among");
        row("infinite.arff", arff + "inf,0", "5:", "finite");
        row("index.arff", arff + "{2 1}", "5:", "no attribute '2'");
        row("twice.arff", arff + "{0 1, 0 2}", "5:", "twice");
        row("type.arff", "@relation r\n@attribute my name real", "2:", "needs quotes");
        row("nan.svm", "0 1:1\n1 2:nan", "2:", "finite");
        row("pair.svm", "0 1:1 2", "1:", "INDEX:VALUE");
        row("wide.svm", "0 4000000000:1", "1:", "limit");
        row("label.svm", "4000000000 1:1", "1:", "a label from 0");
    }
    void faultsNameTheirLine() {
        FaultRows::verify([](const std::string& path) { readDataset(path, {.labels = "-1"}); });
    }

    void libsvmCountsAsItsTrainingDataDoes() {
        const LoadedData loaded = readDataset(sampleFile("rows.svm"));
        QCOMPARE(tableText(loaded.data), "0=0.5 6=1 > 1 0 1; 2=2.25 > 0 0 0; 1=1 3=-1 > 0 1 0");
        QCOMPARE(tableText(readDatasetLike(scratch_.write("b.svm", "0 2:1"), loaded.schema).data),
                 "1=1 > 1 0 0");
        QCOMPARE(tableText(readDatasetLike(scratch_.write("b.svm", "2:1"), loaded.schema).data),
                 "1=1 > ");
        const LoadedData zero = read("a.svm", "+1 0:1\n-1 1:2");
        QCOMPARE(tableText(zero.data), "0=1 > 1; 1=2 > 0");
        QCOMPARE(tableText(readDatasetLike(scratch_.write("b.svm", "1:3"), zero.schema).data),
                 "1=3 > ");
    }

    void newDataIsReadLikeTheTrainingData() {
        const DataSchema schema =
            read("a.csv", "kind,x,p,q\n7,1,1,0\nb,2,0,1\nc,3,0,1", "-2").schema;
        const auto like = [&](const char* text) {
            return tableText(readDatasetLike(scratch_.write("b.csv", text), schema).data);
        };
        QCOMPARE(like("x,kind\n4,7"), "x=4 kind=7=1 > ");
        QCOMPARE(like("p,q,x,kind\n1,?,4,b\n,,5,c"), "x=4 kind=b=1 > 1 -1; x=5 kind=c=1 > ");
        VERIFY_REFUSED(like("p,x\n1,4"), "0:", "no column 'q'");
    }

    void csvRoundTripsAwkwardNames() {
        Dataset data = readDataset(sampleFile("fruit.arff")).data;
        data.labelNames = {"=cmd()", "say \"<b>\"\nplease"};
        for (const char* name : {"out.csv", "out.tsv.gz"}) {
            writeDataset(scratch_.path(name), data);
            const Dataset back = readDataset(scratch_.path(name), {.labels = "-2"}).data;
            QCOMPARE(tableText(back), tableText(data));
            QCOMPARE(back.labelNames, data.labelNames);
        }
        const Dataset wide = readDataset(sourceFile("tests/data/cases/wide.svm")).data;
        VERIFY_REFUSED(writeDataset(scratch_.path("a.csv"), wide), "0:", "too many");
        VERIFY_REFUSED(writeDataset(scratch_.path("a.conll"), data), "0:", "only sequences");
    }

    void nearlyEqualWordsGetAWarning() {
        const auto warnings = read("a.csv", "colour,n\nred,1\nRED.,0", "-1").warnings;
        QVERIFY(!warnings.empty() && warnings.back().ends_with("'colour=red', 'colour=RED.'"));
        QVERIFY(read("a.csv", "colour,n\ngrün,1\nＧRÜN,0", "-1")
                    .warnings.back()
                    .ends_with("'colour=ＧRÜN'"));
    }

    void thePreviewWarnsOfUselessColumns() {
        std::string text = "row,who,same,x,p,q\n";
        for (int row = 0; row < 12; ++row) {
            text += fmt::format("{0},n{0},3,{1},{2},0\n", row, row % 2 * 4.5, row % 3 == 0);
        }
        const DataPreview preview = previewData(scratch_.write("a.csv", text),
                                                scratch_.write("b.csv", "same,x,p,q\n3,1,0,1"),
                                                {.labelColumns = {"p", "q"}});
        QVERIFY(preview.hasChoices && preview.columns[5].canBeLabel &&
                !preview.columns[3].canBeLabel);
        QCOMPARE(preview.columns[1].role, PreviewColumn::Role::Ignored);
        QCOMPARE(preview.rows[1], (Names{"1", "n1", "3", "4.5", "false", "0"}));
        QCOMPARE(preview.summary.columns[1].mean, 2.25);
        QCOMPARE(preview.summary.columns[1].deviation, 2.25);
        QCOMPARE(preview.summary.labels[0].count, 4);
        const QString warnings = fmt::format("{}", fmt::join(preview.warnings, "\n")).c_str();
        for (const char* part : {"'who' holds text or identifiers", "apart: 'same'", "'row' holds",
                                 "never sees: 'q'"}) {
            QVERIFY2(warnings.contains(part), qPrintable(warnings));
        }
    }
};

TIGHTROPE_TEST(TableFormatsTest)

} // namespace tightrope::test

#include "table_formats_test.moc"
