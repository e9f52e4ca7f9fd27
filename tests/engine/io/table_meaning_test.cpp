#include "tests/engine/io/fault_rows.h"
#include "tests/engine/io/table_text.h"
#include "tests/support/test.h"

#include <tightrope/io/data_files.h>
#include <tightrope/io/text/bytes.h>

namespace tightrope::test {
namespace {

/// A header, and then a line for each row from 0.
std::string tableOfRows(const char* header, int rows, const std::function<std::string(int)>& row) {
    std::string text = fmt::format("{}\n", header);
    for (int index = 0; index < rows; ++index) {
        text += row(index) + "\n";
    }
    return text;
}

QString arffOf(const QString& attributes, const QString& data) {
    return "@relation r\n@attribute " + QString(attributes).replace(";", "\n@attribute ") +
           "\n@attribute y {0,1}\n@data" + data;
}

} // namespace

/// What the rows, columns and cells of a table are taken to mean.
class TableMeaningTest : public QObject {
    Q_OBJECT
    Scratch scratch_;

    LoadedData read(const char* name, const std::string& text,
                    const DataOptions& options = {.labels = "-1"}) const {
        return readDataset(scratch_.write(name, text), options);
    }
    LoadedData like(const LoadedData& training, const char* name, const std::string& text) const {
        return readDatasetLike(scratch_.write(name, text), training.schema);
    }

private slots:
    void filesReadAsMeant_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("meant");
        const auto row = [](const char* file, const QString& text, const QString& meant) {
            QTest::newRow(file) << text << meant;
        };
        const QString plain = "a=0.5 b=2 > 1; a=3 b=4 > 0";
        const QString unnamed = "0=0.5 1=2 > 1; 0=3 1=4 > 0";
        row("quote.csv", "k,y\n\"A\" b,1\nc,0\n\"c\",1", "k=\"A\" b=1 > 1; k=c=1 > 0; k=c=1 > 1");
        row("unclosed.tsv", "k\ty\n\"a\t1\nc\t0", "k=\"a=1 > 1; k=c=1 > 0");
        row("two-lines.csv", "k,y\n\"a, b\nc\",1\nd,0", "k=a, b\nc=1 > 1; k=d=1 > 0");
        row("r-escape.txt", "\"k\" \"y\"\n\"1\" \"5\\\" a\" 1\n\"2\" \"b, c\" 0",
            "k=5\" a=1 > 1; k=b, c=1 > 0");
        row("r-unquoted.txt", "a b y\n1 0.5 2 TRUE\n2 3 4 FALSE", plain);
        row("r-one-row.csv", "\"a\",\"y\"\n\"1\",0.5,1", "a=0.5 > 1");
        row("r-commas.txt", "a b y\n0,5 2 1\n3,0 4 0", plain);
        row("numpy.txt", "# made; by, hand\n5.0e-01 2.0e+00 1.0e+00\n3e0 4e0 0e0\n# end", unnamed);
        row("numpy-header.txt", "# a note, first\n# a b y\n0.5 2 1\n# 1 1 1\n3 4 0", plain);
        row("comments.csv", "# one, two, three\na,b,y\n0.5,2,1\n# no, more\n3,4,0", plain);
        row("joined.csv", "0,1,0\n0.5,2.0,1\n3.0,4.0,0", unnamed);
        row("binary.csv", "0,1,0\n1,0,1", "1=1 > 0; 0=1 > 1");
        row("gaps.csv", "a,,,1\nb,1,2,0\nb,1,2,0",
            "column 1=a=1 column 2=nan column 3=nan > 1; column 1=b=1 column 2=1 column 3=2 > 0; "
            "column 1=b=1 column 2=1 column 3=2 > 0");
        row("tiny.csv", "a,y\n-1e-400,1\n2,0", "> 1; a=2 > 0");
        row("tiny.svm", "0 1:1e-999 2:1", "1=1 > 1");
        row("letters.csv", "k,y\nf,1\nn,0", "k=f=1 > 1; k=n=1 > 0");
        row("cases.csv", "k,y\nYes,1\nno,0\nYES,0", "k=1 > 1; > 0; k=1 > 0");
        row("continents.csv", "k,y\nNA,1\nEU,0", "k=NA=1 > 1; k=EU=1 > 0");
        row("signs.csv", "k,y\n-,1\n+,0", "k=-=1 > 1; k=+=1 > 0");
        row("missing.csv", "k,y\nred,1\nNA,0\ntan,0",
            "k=red=1 > 1; k=red=nan k=tan=nan > 0; k=tan=1 > 0");
        row("units.csv", "a,b,y\n0.5 kg,$2,1\n3 kg,$4.00,0", plain);
        row("iso.csv", "d,y\n1970-01-03,1\n1970-01-02T18:00:00+06:00,0", "d=2 > 1; d=1.5 > 0");
        row("day-first.csv", "d,e,y\n01/02/1970,13/01/1970,1", "d=31 e=12 > 1");
        row("month-first.csv", "d,y\n1/2/70 6:00 PM,1\n1/13/70,0", "d=1.75 > 1; d=12 > 0");
        row("dotted.csv", "d;y\n01.02.1970;1", "d=31 > 1");
        row("months.csv", "d,y\n\"Feb 1st, 1970\",1\n03-JAN-70,0", "d=31 > 1; d=2 > 0");
        row("versions.csv", "v,y\n1.2.10,1\n1.3.11,0", "v=1.2.10=1 > 1; v=1.3.11=1 > 0");
        row("list.csv", "a,t\n1,\"oak, fern\"\n2,\n3,?\n4,fern",
            "a=1 > 1 1; a=2 > 0 0; a=3 > ; a=4 > 1 0");
        row("python.csv", "a,t\n1,\"['b, c', 'a']\"\n2,[]\n3,['a']",
            "a=1 > 1 1; a=2 > 0 0; a=3 > 1 0");
        row("blanks.csv", "a,t\n1,haze road\n2,haze\n3,road", "a=1 > 1 1; a=2 > 1 0; a=3 > 0 1");
        row("cities.csv", "a,t\n1,New York\n2,New Delhi", "a=1 > 1; a=2 > 0");
        row("classes.csv", "a,t\n1,mid\n2,low\n3,\n4,high", "a=1 > 2; a=2 > 1; a=3 > ; a=4 > 0");
        row("scale.csv", "a,t\n1,very low\n2,low\n3,high\n4,very high",
            "a=1 > 3; a=2 > 1; a=3 > 0; a=4 > 2");
        row("grades.csv", "a,t\n1,A\n2,F", "a=1 > 0; a=2 > 1");
        row("codes.csv", "a,t\n1,3\n2,5.0\n3,5\n4,3", "a=1 > 0; a=2 > 1; a=3 > 1; a=4 > 0");
        row("numbers.csv", "a,t\n1,\"3,7\"\n2,7", "a=1 > 1 1; a=2 > 0 1");
        const QString two = "a real;b real";
        row("data-line.arff", arffOf(two, " 0.5,2,1\n3,4,0"), plain);
        row("mixed.arff", arffOf(two, "\n0.5 2 1 % a, b\n3,4 0"), plain);
        row("sparse.arff", arffOf(two, "\n{0 0.5 1 2 2 1}\n{0 3,1 4}"), plain);
        row("values.arff", arffOf("k {p q,r}", "\nq,1"), "k=q=1 > 1");
        row("unquoted.arff", arffOf("k {p q,r}", "\np q,1"), "k=p q=1 > 1");
        row("padded.arff", arffOf("k {'p','p '}", "\n'p ',1"), "k=p =1 > 1");
        row("dates.arff", arffOf("d date yyyyMMdd;e date 'd/M/yyyy'", "\n19700201,10/2/1970,1"),
            "d=31 e=40 > 1");
        row("from-one.svm", "1,30 1:1\n2 2:1", "0=1 > 1 0 1; 1=1 > 0 1 0");
        row("extreme.txt", "3 4 3\n1 1:1\n\n 2:1", "1=1 > 0 1 0; > 0 0 0; 2=1 > 0 0 0");
    }
    void filesReadAsMeant() {
        QFETCH(QString, text);
        QFETCH(QString, meant);
        const LoadedData loaded = read(QTest::currentDataTag(), text.toStdString());
        QCOMPARE(tableText(loaded.data), meant);
        // A project reads its data again, by the schema alone.
        const Dataset again = like(loaded, QTest::currentDataTag(), text.toStdString()).data;
        QVERIFY(again.examples == loaded.data.examples && again.features == loaded.data.features);
        QCOMPARE(again.labelNames, loaded.data.labelNames);
    }

    void whatIsInDoubtIsRefused_data() {
        const FaultRows row;
        row("inches.csv", "k,a,y\n\"big,1,1\nb,2,0\n12\",3,1", "2:", "looks like rows");
        row("ditto.tsv", "a\tk\ty\n1\t\"\t1\n2\t\"\t0", "2:", "looks like rows");
        row("joined.csv", "0,1,2,0,1\n5,6,7,1,0", "1:", "header that pandas writes");
        row("three.csv", "a,y\n1,1\n2,-1\n3,0", "4:", "both 0 and -1");
        row("measured.csv", "a,y\n1,0.5\n2,0.5\n3,2.5\n4,2.5", "2:", "--keep");
        row("maybe.csv", "a,y\n1,yes\n2,maybe\n3,maybe", "3:", "0 or 1");
        row("detected.csv", "a,y\nn.d.,1\nn.d.,0\n<0.1,0\n0.5,1", "2:", "column 'a'");
        row("counts.csv", "a,y\nlow,1\nlow,0\nlow,0\n3,1\n7,1", "2:", "--keep");
        row("letter.csv", "a,y\n2.5,1\nn,0\n3,1", "3:", "'n'");
        row("units.csv", "a,y\n2.5 kg,1\n300 g,0", "2:", "column 'a'");
        row("huge.csv", "a,y\n1e400,1\n1e500,0", "2:", "finite");
        row("order.csv", "d,y\n01/01/2024,1\n01/02/2024,0", "3:", "which part");
        row("date.csv", "d,y\n2024-01-01,1\n2024-02-30,0", "3:", "not a date");
        row("weight.arff", arffOf("a real", "\n1,1,{-2}"), "5:", "weight");
        row("short.svm", "3 2 2\n0 0:1\n1 1:1", "1:", "promises 3 rows");
        row("feature.svm", "1 2 2\n0 2:1", "2:", "no feature 2");
        row("label.svm", "1 2 2\n2 1:1", "2:", "no label 2");
        row("wide.csv", QString("1,").repeated(1'100'000), "1:", "limit of 1000000");
        row("long.csv", QString("1\n").repeated(5'000'001), "0:", "limit of 5000000");
    }
    void whatIsInDoubtIsRefused() {
        FaultRows::verify([](const std::string& path) { readDataset(path, {.labels = "-1"}); });
    }

    void aPercentSignMustBeInBothFiles() {
        const DataOptions options{.labels = "y"};
        const LoadedData signs = read("a.csv", "p,y\n7%,1\n70%,0", options);
        QCOMPARE(tableText(like(signs, "b.csv", "p\n50%\n0").data), "p=0.5 > ; > ");
        VERIFY_REFUSED(like(signs, "b.csv", "p\n60"), "2:", "no percent sign");
        VERIFY_REFUSED(like(read("a.csv", "p,y\n7,1\n70,0", options), "b.csv", "p\n60%"),
                       "2:", "a percent sign");
        const LoadedData mixed = read("a.csv", "p,y\n7%,1\n0.7,0", options);
        QCOMPARE(like(mixed, "b.csv", "p\n50%\n0.5").data.size(), 2);
    }

    void namedValuesMayLookMissingOrLikeLists() {
        const auto valuesOf = [&](const std::string& rows) {
            const LoadedData loaded = read("a.csv", "x,y\n" + rows + rows, {.labels = "y"});
            const Dataset again = like(loaded, "b.csv", "x,y\n" + rows + rows).data;
            return again.examples == loaded.data.examples ? loaded.data.labelValues.at(0) : Names();
        };
        QCOMPARE(valuesOf("1,EU\n2,NA\n3,AS\n"), (Names{"AS", "EU", "NA"}));
        QCOMPARE(valuesOf("1,-\n2,0\n3,+\n"), (Names{"+", "-", "0"}));
        QCOMPARE(valuesOf("1,low\n2,NA\n3,high\n"), (Names{"high", "low"}));
        QCOMPARE(valuesOf("1,\"(0, 5]\"\n2,\"(5, 9]\"\n"), (Names{"(0, 5]", "(5, 9]"}));
    }

    void ticksAreOnAndBlanksBesideThemOff() {
        const LoadedData loaded = read("a.csv", "v,a,b\n1,x,\n2,,1\n3,?,1", {.labels = "-2"});
        QCOMPARE(tableText(loaded.data), "v=1 > 1 0; v=2 > 0 1; v=3 > -1 1");
        QCOMPARE(tableText(read("a.csv", "v,a,b\n1,0,\n2,,1", {.labels = "-2"}).data),
                 "v=1 > 0 -1; v=2 > -1 1");
    }

    void aTableWithoutAHeaderKeepsItsFirstRow() {
        const std::string rows = "red,round,low\nred,flat,high\nblue,round,low\nred,round,low\n";
        QCOMPARE(read("a.csv", rows, {.labels = "-1"}).data.size(), 4);
        const LoadedData numbers = read("a.csv", "0.5,1.5,1\n2.5,0.5,0\n", {.labels = "-1"});
        QCOMPARE(like(numbers, "b.csv", "0,1\n0.5,1.5\n2.5,0.5\n").data.size(), 3);
    }

    void anIgnoredCategoryNamesNoRow() {
        const LoadedData loaded = read("a.csv", "z,x,y\nno,1,1\nyes,2,0\nno,3,0",
                                       {.labels = "y", .ignoredColumns = {"z"}});
        QVERIFY(loaded.data.examples[0].name.empty());
    }

    void labelsAgreeOnHowTheyWriteOff() {
        VERIFY_REFUSED(read("a.csv", "x,a,b\n1,1,-1\n2,0,1", {.labels = "-2"}),
                       "3:", "'a' has 0 where 'b' has -1");
        QCOMPARE(tableText(read("a.csv", "x,a,b\n1,yes,-1\n2,no,1", {.labels = "-2"}).data),
                 "x=1 > 1 0; x=2 > 0 1");
    }

    void identifiersNameTheRowsAndAreNoFeatures() {
        const auto withFirst = [&](const char* name, const std::function<std::string(int)>& cell,
                                   const Names& kept = {}) {
            const auto row = [&](int at) {
                return fmt::format("{},{},{}", cell(at), at % 3, at % 2);
            };
            return read("a.csv", tableOfRows(fmt::format("{},a,y", name).c_str(), 30, row),
                        {.labels = "y", .keptColumns = kept});
        };
        const auto counting = [](int at) { return std::to_string(at + 1); };
        const auto serial = [](int at) { return fmt::format("0012345678901234567{:02}", at / 2); };
        for (const LoadedData& loaded :
             {withFirst("plant", counting), withFirst("PatientID", serial),
              withFirst("plant", [](int at) { return std::to_string(at * 7 % 30); }),
              withFirst("order_no", [](int at) { return std::to_string(at * at + 50'000); }),
              withFirst("who", [](int at) { return fmt::format("p{}", std::max(at, 1)); }),
              withFirst("name", [](int at) { return fmt::format("p{}", at % 24); }),
              withFirst("who", [](int at) {
                  return at == 9 ? "none" : fmt::format("p{}@x.org", at % 3);
              })}) {
            QCOMPARE(loaded.data.features.names, Names{"a"});
            QVERIFY(loaded.schema.table.categories.empty());
        }
        QCOMPARE(withFirst("PatientID", serial).data.examples[2].name, serial(2));
        QCOMPARE(withFirst("year", counting).data.features.count, 2);
        QCOMPARE(withFirst("plant", counting, {"plant"}).data.features.count, 2);
        QCOMPARE(
            withFirst("price", [](int at) { return std::to_string(at * at); }).data.features.count,
            2);
        QCOMPARE(
            withFirst("shop_id", [](int at) { return std::to_string(at % 3); }).data.features.names,
            (Names{"shop_id=0", "shop_id=1", "shop_id=2", "a"}));
    }

    void anIgnoredColumnDecidesNothing() {
        QCOMPARE(tableText(read("a.csv", "k,a,y\n\"1,2\",1.825,1",
                                {.labels = "y", .ignoredColumns = {"k"}})
                               .data),
                 "a=1.825 > 1");
    }

    void newDataFollowsItsTrainingData() {
        const LoadedData training =
            read("a.tsv", "p\td\tk\ty\n5,5 kg\t13/01/1970\tred\t1\n7 kg\t01/01/1970\ttan\t0");
        const auto text = [&](const char* file) {
            return tableText(like(training, "b.tsv", file).data);
        };
        QCOMPARE(text("k\tp\td\tnote\n?\t1.234\t01/02/1970\t0.5"),
                 "k=red=nan k=tan=nan p=1234 d=31 > ");
        QCOMPARE(text("1.234 kg\t01/02/1970\tblue\n0.5 kg\t01/02/1970\ttan"),
                 "p=1.234 d=31 > ; p=0.5 d=31 k=tan=1 > ");
        VERIFY_REFUSED(text("p\td\tk\n5 g\t01/02/1970\tred"), "2:", "in 'kg'");
        VERIFY_REFUSED(text("p\td\n5\t01/02/1970"), "0:", "no column 'k'");
        const LoadedData clash = read("a.csv", "ph,ph=low,y\nlow,0.5,1\nhigh,2,0");
        QCOMPARE(clash.data.features.names, (Names{"ph=low (category)", "ph=high", "ph=low"}));
        VERIFY_REFUSED(like(clash, "b.csv", "ph,y\nlow,1"), "0:", "no column 'ph=low'");
        const LoadedData listed = read("a.csv", "a,t\n1,b;c\n2,c");
        QCOMPARE(like(listed, "b.csv", "a,t\n1,a;c").data.labelNames, (Names{"b", "c", "a"}));
        QCOMPARE(tableText(like(listed, "b.csv", "a,t\n1,").data), "a=1 > ");
    }

    void numberedColumnsMatchByTheirPlaces() {
        const LoadedData training = read("a.csv", "0,0,1,2\n1,0.5,1.5,2.5", {.labels = "1"});
        const Dataset data = like(training, "b.csv", "0,1,2\n1.0,2.0,3.0").data;
        QVERIFY(data.features == training.data.features && data.labelNames.empty());
    }

    void aMulanFileSaysHowItIsEncoded() {
        scratch_.write("own.xml", "<?xml version='1.0' encoding='ISO-8859-1'?>"
                                  "<labels><label name='s\xfc\xdf'/></labels>");
        QCOMPARE(read("own.csv", "a,süß\n1,0", {}).data.labelNames, Names{"süß"});
    }

    void amongManyCategoriesAMissingOneIsAnother() {
        const Dataset data =
            read("a.csv", tableOfRows("k,y", 400,
                                      [](int at) {
                                          return at == 0 ? ",1" : fmt::format("k{},0", at % 200);
                                      }))
                .data;
        QCOMPARE(data.examples[0].nodes[0].size(), 1U);
        QCOMPARE(data.features.names[data.examples[0].nodes[0][0].column], "k=?");
    }

    void libsvmFollowsItsTrainingData() {
        const LoadedData training = read("a.svm", "1 1:1\n3 2:1");
        const Dataset test = like(training, "b.svm", "2,3 0:5 1:1").data;
        QCOMPARE(test.labelNames, (Names{"1", "3", "2"}));
        QCOMPARE(tableText(test), "0=1 > 0 1 1");
        for (const char* dummy : {"0 1:1", "-1 1:1", "? 1:1", "0.5 1:1"}) {
            QCOMPARE(tableText(like(training, "b.svm", dummy).data), "0=1 > ");
        }
        QCOMPARE(tableText(like(read("a.svm", "+1 1:1\n-1 2:1"), "b.svm", "0 1:1").data), "0=1 > ");
    }

    void arffGivesWeightsAndLabelCounts() {
        const Dataset data =
            read("a.arff", arffOf("a real", "\n1,1,{2.5}\n{0 2} {0}\n3,0").toStdString()).data;
        QVERIFY(data.examples[0].weight == 2.5 && data.examples[1].weight == 0 &&
                data.examples[2].weight == 1);
        const auto labels = [&](const char* relation) {
            const QString text =
                arffOf("a {0,1}", "\n1,0").replace(" r\n", QString(" %1\n").arg(relation));
            return read("set.arff", text.toStdString(), {}).data.labelNames;
        };
        QCOMPARE(labels("'Vitamin-C 1 trial'"), Names{});
        QCOMPARE(labels("'Trial: Vitamin-C 1'"), Names{});
        QCOMPARE(labels("'Music: -C -1-weka.filters.Normalize'"), Names{"y"});
        for (const char* other :
             {"<notes>a & b", "\xff\xfe\x01", "<form><label name='y'/></form>"}) {
            scratch_.write("set.xml", other);
            QCOMPARE(labels("'Music:-C 1'"), Names{"a"});
        }
    }

    void predictionsKeepTheirRowsAndSayIfTheyAreUnfinished() {
        const LoadedData data =
            like(read("a.csv", "a,b,y\n1,2,1"), "b.csv", "a,b\n1,2\n,\n\n3,4\n");
        Predictions predictions{{"=say \"y\""}, {{.labels = {1}}, {.labels = {0}}}};
        const std::string header = "example,\"'=say \"\"y\"\"\",distance_lower,distance_upper";
        QCOMPARE(formatPredictions(data, predictions), header + "\n1,1,,\n3,0,,\n");
        predictions.examples[1].finished = false;
        QCOMPARE(formatPredictions(data, predictions), header + ",finished\n1,1,,,1\n3,0,,,0\n");
    }

    void aSchemaOfTheFirstRevisionStillDecides() {
        const LoadedData table{
            .schema = {.format = "csv", .labelNames = {"y"}, .nominalColumns = {"d"}}};
        QCOMPARE(tableText(like(table, "a.csv", "id,d,k,y\n1,2024-01-01,f,-1\n2,,n,0").data),
                 "id=1 d=2024-01-01=1 > 0; id=2 > 0");
        QCOMPARE(like(table, "a.arff", arffOf("a real", " 5,0\n1,1,{3}").toStdString())
                     .data.examples.at(0)
                     .weight,
                 1.0);
        const LoadedData rows{.schema = {.format = "libsvm", .labelNames = {"0", "1"}}};
        QCOMPARE(tableText(like(rows, "a.svm", "9 9 9\n3 1:1").data), "0=1 > 0 0 0 1");
    }

    void readingStopsWhenAsked() {
        const std::string path = scratch_.write(
            "a.csv", tableOfRows("a,y", 100'000, [](int at) { return fmt::format("{}.5,1", at); }));
        int reports = 0;
        readDataset(path, {}, {.onProgress = [&](const Progress&) { ++reports; }});
        for (const int last : {1, reports / 2, reports - 1}) {
            std::stop_source stop;
            int seen = 0;
            const auto count = [&](const Progress&) {
                std::ignore = ++seen == last && stop.request_stop();
            };
            QVERIFY_THROWS_EXCEPTION(
                ReadingStopped,
                readDataset(path, {}, {.stop = stop.get_token(), .onProgress = count}));
        }
    }
};

TIGHTROPE_TEST(TableMeaningTest)

} // namespace tightrope::test

#include "table_meaning_test.moc"
