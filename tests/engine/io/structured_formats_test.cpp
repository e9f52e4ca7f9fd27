#include "tests/engine/io/fault_rows.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <tightrope/io/data_files.h>
#include <tightrope/io/text/bytes.h>

namespace tightrope::test {

class StructuredFormatsTest : public QObject {
    Q_OBJECT
    using Words = std::vector<std::string>;
    Scratch scratch_;

    /// "=x" for every first node and "y" for the rest.
    static Predictions tagsFor(const Dataset& data) {
        Predictions predictions{{"=x", "y"}, {}};
        for (const Example& example : data.examples) {
            predictions.examples.push_back({Assignment(example.nodeCount(), 1), {}, 0.0, 0.25});
            predictions.examples.back().labels[0] = 0;
        }
        return predictions;
    }

    LoadedData read(const char* name, std::string_view text,
                    const DataOptions& options = {}) const {
        return readDataset(scratch_.write(name, text), options);
    }

    LoadedData readLike(const LoadedData& training, std::string_view text) const {
        return readDatasetLike(scratch_.write("new.txt", text), training.schema);
    }

    /// "word/label" for each word, with "|" after each sentence.
    static std::string tagged(const LoadedData& loaded) {
        std::string text;
        for (const Example& example : loaded.data.examples) {
            for (std::size_t word = 0; word < example.tokens.size(); ++word) {
                text += example.tokens[word].form;
                text += example.labels.empty()
                            ? " "
                            : "/" + loaded.data.labelNames[example.labels[word]] + " ";
            }
            text += '|';
        }
        return text;
    }

private slots:
    void crfsuiteHasWeightsAndEscapes() {
        const LoadedData loaded = readDataset(sampleFile("words.crfsuite"));
        QCOMPARE(loaded.data.features.names,
                 (Words{"w=grün", "length", "at:home", "w=tea", "w=hot"}));
        QCOMPARE(loaded.data.examples[0].labels, (Assignment{0, 1}));
        QVERIFY(loaded.data.examples[1].nodes[0][0] == (Feature{1, -2}));
        const Dataset bare =
            readDatasetLike(scratch_.write("a.txt", "w=tea\tlength:2\n"), loaded.schema).data;
        QVERIFY(bare.examples[0].labels.empty());
        QCOMPARE(bare.features.names, (Words{"w=tea", "length"}));
    }

    void conllTokensMayBeginWithAHash() {
        const LoadedData loaded = readDataset(sampleFile("names.conll"));
        QCOMPARE(loaded.data.size(), 2);
        QCOMPARE(loaded.data.examples[0].tokens[0].form, "#tag");
        QCOMPARE(loaded.data.examples[1].tokens[0].form, "#");
        QCOMPARE(loaded.data.labelNames, (Words{"O", "B-LOC"}));
        const LoadedData bare =
            readDatasetLike(scratch_.write("a.txt", "in IN\nRom NNP\n"), loaded.schema);
        QVERIFY(bare.data.examples[0].labels.empty());
        QCOMPARE(formatPredictions(bare, tagsFor(bare.data)), "in IN =x\nRom NNP y\n\n");
    }

    void taggedSentencesComeInManyLayouts_data() {
        QTest::addColumn<QString>("text");
        const auto row = [](const char* name, const char* text) { QTest::newRow(name) << text; };
        row("plain.tsv", "Aal\tB-LOC\nlies\tO\n\nit\tO\n");
        row("headed.tsv", "tag\ttoken\nB-LOC\tAal\nO\tlies\n\nO\tit\n");
        row("quoted.tsv", "\"Aal\"\t\"B-LOC\"\n\"lies\"\t\"O\"\n\n\"it\"\t\"O\"\n");
        row("label-first.bio", "B-LOC\tAal\nO\tlies\n\nO\tit\n");
        row("numbered.txt", "0 Aal B-LOC\n1 lies O\n\n0 it O\n");
        row("annotated.iob2",
            "# text = Aal lies\n1\tAal\tB-LOC\t-\tann\n2\tlies\tO\t-\t-\n\n1\tit\tO\t-\t-\n");
        row("fitting-comments.conll", "# id 1\nAal NN B-LOC\nlies VB O\n\n# id 2\nit PR O\n");
        row("documents.conll",
            "#begin document (a); part 0\nAal\tB-LOC\nlies\tO\n\n\nit\tO\n#end document\n");
        row("empty-cell.conll", "Aal\t\tB-LOC\nlies\tVB\tO\n\nit\tPR\tO\n");
        row("columns.txt", "# global.columns = UPOS FORM\nB-LOC\tAal\nO\tlies\n\nO\tit\n");
    }
    void taggedSentencesComeInManyLayouts() {
        QFETCH(QString, text);
        const LoadedData loaded = read(QTest::currentDataTag(), text.toStdString());
        QCOMPARE(tagged(loaded), "Aal/B-LOC lies/O |it/O |");
        const LoadedData again = readDatasetLike(loaded.data.name, loaded.schema);
        QVERIFY(again.data.examples == loaded.data.examples);
        const QString predicted = formatPredictions(loaded, tagsFor(loaded.data)).c_str();
        QCOMPARE(predicted.count("=x"), 2);
        QCOMPARE(predicted.trimmed().count('\n') - predicted.count("# distance_bounds"),
                 text.trimmed().count('\n'));
    }

    void tagsMayBeDigitsAndTablesStayTables() {
        QCOMPARE(tagged(read("a.txt", "Aal 1\nlies 0\n\nit 0\n")), "Aal/1 lies/0 |it/0 |");
        QCOMPARE(tagged(read("a.conll", "in O\n  O\nAal B\n")), "in/O  /O Aal/B |");
        QCOMPARE(read("a.tsv", "size\tripe\n1.5\t1\n\n2.5\t0\n").schema.format, "tsv");
        QCOMPARE(read("a.tsv", "colour\tripe\nred\tyes\n\ngreen\tno\n").schema.format, "tsv");
        QCOMPARE(read("a.tsv", "red\t1\nred\t1\n\ngreen\t0\n", {.labels = "-1"}).schema.format,
                 "tsv");
    }

    void columnsCanBeChosen() {
        QCOMPARE(tagged(read("a.tsv", "1\tAal\tB-LOC\tO\n2\tBad\tI-LOC\tB-ORG\n",
                             {.wordColumn = 2, .labelColumn = 4})),
                 "Aal/O Bad/B-ORG |");
        const LoadedData plus = readDataset(sampleFile("plus.conllup"), {.labelColumn = 6});
        QCOMPARE(tagged(plus), "Snow/* melts/1 |Grün/* |");
        QVERIFY(
            formatPredictions(plus, tagsFor(plus.data)).ends_with("1\tGrün\tADJ\t0\troot\t=x\n\n"));
        VERIFY_REFUSED(read("a.conll", "a O\n", {.labelColumn = 3}), "0:", "no column 3");
        VERIFY_REFUSED(read("a.conll", "a O\n", {.wordColumn = 2, .labelColumn = 2}), "1:", "both");
    }

    void middleColumnsAreFeatures() {
        const char* text = "it PR B-NP O\nfell VB B-VP B-ACT\n";
        const LoadedData training = read("a.conll", text);
        const Words features{"column 2=PR", "column 3=B-NP", "column 2=VB", "column 3=B-VP"};
        QCOMPARE(training.data.features.names, features);
        QCOMPARE(read("a.conll", text, {.ignoredColumns = {"2"}}).data.features.count, 2);

        const LoadedData unlabelled = readLike(training, "it PR B-NP\nfell VB B-VP\n");
        QCOMPARE(tagged(unlabelled), "it fell |");
        QCOMPARE(unlabelled.data.features.names, features);
        QVERIFY(unlabelled.warnings.empty());
        const LoadedData narrow = readLike(training, "it O\nfell B-ACT\n");
        QCOMPARE(tagged(narrow), "it/O fell/B-ACT |");
        QCOMPARE(narrow.data.features.count, 0);
        QCOMPARE(narrow.warnings.size(), 1U);
        QCOMPARE(tagged(readLike(training, "it\nfell\n")), "it fell |");
        QCOMPARE(tagged(readLike(narrow, text)), "it/O fell/B-ACT |");

        writeDataset(scratch_.path("b.conll"), training.data);
        QCOMPARE(readBytes(scratch_.path("b.conll")), "it\tPR\tB-NP\tO\nfell\tVB\tB-VP\tB-ACT\n\n");
    }

    void aSchemaWithoutTheNewerFieldsReadsAsItAlwaysDid() {
        const LoadedData conll{.schema = {.format = "conll", .labelNames = {"O"}, .columns = 3}};
        const LoadedData numbered = readLike(conll, "1 it O\n2 fell O\n");
        QCOMPARE(tagged(numbered), "1/O 2/O |");
        QCOMPARE(numbered.data.features.count, 0);
        const LoadedData crfsuite{.schema = {.format = "crfsuite", .labelNames = {"A"}}};
        const Dataset items = readLike(crfsuite, "@weight:2\nA\tx\n?\ty\n").data;
        QCOMPARE(items.examples[0].labels, (Assignment{0, 1, unknownLabel}));
        QCOMPARE(items.examples[0].weight, 1.0);
        const LoadedData graphs{.schema = {.format = "jsonl"}};
        QCOMPARE(readLike(graphs, R"({"nodes": [{"light": 1}]})").data.features.count, 0);
    }

    void runningTextIsNotOneWord() {
        for (const char* name : {"names.conll", "words.crfsuite"}) {
            const LoadedData training = readDataset(sampleFile(name));
            for (const char* text : {"Hello world", "It is cold\n",
                                     "The quick fox ran over the old bridge at dawn\n"}) {
                VERIFY_REFUSED(readLike(training, text), "1:", "running text");
            }
        }
    }

    void everyLineOfPredictionsHasAsManyColumns() {
        const LoadedData loaded =
            read("a.conll", "-DOCSTART-\n\nAal NN B-LOC\n\n-DOCSTART- -X- O\n\nit PR O\n");
        Predictions predictions = tagsFor(loaded.data);
        QCOMPARE(formatPredictions(loaded, predictions),
                 "-DOCSTART- O O O\n\nAal NN B-LOC =x\n\n-DOCSTART- -X- O O\n\nit PR O =x\n\n");
        predictions.examples[1].finished = false;
        QVERIFY(formatPredictions(loaded, predictions)
                    .ends_with("Aal NN finished B-LOC =x\n\n-DOCSTART- -X- unfinished O O\n\nit PR "
                               "unfinished O =x\n\n"));
    }

    void unfinishedAnswersAreMarkedAndStillRead() {
        for (const auto& [name, mark] : {std::pair{"trees.conllu", "# finished = false"},
                                         {"words.crfsuite", "__unfinished__"},
                                         {"graphs.jsonl", "\"finished\":false"}}) {
            const LoadedData loaded = readDataset(sampleFile(name));
            Predictions predictions = tagsFor(loaded.data);
            QVERIFY(formatPredictions(loaded, predictions).find("finished") == std::string::npos);
            predictions.examples[1].finished = false;
            const std::string text = formatPredictions(loaded, predictions);
            QCOMPARE(QString(text.c_str()).count(mark), 1);
            QCOMPARE(read(name, text).data.labelNames, predictions.labelNames);
        }
    }

    void crfsuiteWeighsSequencesAndTakesAnyLabel() {
        const char* text = "@weight:2.5\nB\\:city\tw=a\n?\tw=b\n\n@\tw=a\n\n";
        const LoadedData loaded = read("a.txt", text);
        QCOMPARE(loaded.data.labelNames, (Words{"B:city", "?", "@"}));
        QCOMPARE(loaded.data.examples[0].weight, 2.5);
        QCOMPARE(loaded.data.examples[1].weight, 1.0);
        writeDataset(scratch_.path("b.crfsuite"), loaded.data);
        QCOMPARE(readBytes(scratch_.path("b.crfsuite")), text);
        writeDataset(scratch_.path("b.jsonl"), loaded.data);
        QCOMPARE(readDataset(scratch_.path("b.jsonl")).data.examples[0].weight, 2.5);
        const Dataset blank = readLike(loaded, "?\tw=a\n?\tw=b\n").data;
        QVERIFY(blank.examples[0].labels.empty());
        QCOMPARE(blank.features.names, (Words{"w=a", "w=b"}));
    }

    void aBrokenTreeKeepsItsTags() {
        for (const char* heads : {"2 1", "0 3", "0 _"}) {
            const LoadedData loaded =
                read("a.conllu",
                     QString("1\ta\t_\tX\t_\t_\t%1\t_\t_\t_\n2\tb\t_\tY\t_\t_\t%2\t_\t_\t_\n")
                         .arg(heads[0])
                         .arg(heads[2])
                         .toStdString());
            QCOMPARE(tagged(loaded), "a/X b/Y |");
            QVERIFY(loaded.data.examples[0].heads.empty());
            QCOMPARE(loaded.warnings.size(), 1U);
        }
    }

    void conlluPlusGainsTheColumnThatItLacks() {
        const LoadedData loaded = readLike(readDataset(sampleFile("trees.conllu")),
                                           "# global.columns = ID FORM\n1\tGo\n");
        QCOMPARE(formatPredictions(loaded, {{"VERB"}, {{.labels = {0}}}}),
                 "# global.columns = ID FORM UPOS\n1\tGo\tVERB\n\n");
    }

    void conlluPlusBecomesStandard() {
        QCOMPARE(
            writeDataset(scratch_.path("a.conllu"), readDataset(sampleFile("plus.conllup")).data)
                .size(),
            1U);
        QVERIFY(readBytes(scratch_.path("a.conllu"))
                    .starts_with("# sent_id = a\n1\tSnow\t_\tNOUN\t_\t_\t2\tnsubj\t_\t_\n"));
    }

    void nodeLinkKeysAreFeatures() {
        const LoadedData loaded = read(
            "a.json",
            R"({"links": [{"target": [0, 1], "weight": 1.5, "source": [0, 0], "key": 0}], "directed": false, "nodes": [{"pos": [3, 4], "id": [0, 0], "name": "n", "label": 1}, {"id": [0, 1], "label": 0}]})");
        QCOMPARE(loaded.data.features.names, (Words{"pos.0", "pos.1"}));
        QCOMPARE(loaded.data.edgeFeatures.names, Words{"weight"});
        QVERIFY(loaded.data.examples[0].edges == (std::vector<Edge>{{0, 1}}));
        QVERIFY(loaded.warnings.empty());
    }

    void conllRefusesWordsThatWouldNotComeBack() {
        for (const char* word : {"", "-DOCSTART-"}) {
            Dataset data = readDataset(sampleFile("names.conll")).data;
            data.examples[0].tokens[0].form = word;
            QVERIFY_THROWS_EXCEPTION(Error, writeDataset(scratch_.path("a.conll"), data));
        }
    }

    void aParseKeepsCommentsTokensAndEmptyNodes() {
        const LoadedData loaded = readDataset(sampleFile("trees.conllu"));
        QCOMPARE(loaded.data.examples[0].heads, (std::vector{3, 3, 0}));
        QCOMPARE(loaded.data.examples[0].name, "one");
        QCOMPARE(loaded.data.examples[1].tokens[0].form, "10 000");
        QString expected = readBytes(sampleFile("trees.conllu")).c_str();
        expected.replace("3\tcase", "2\tdep").replace("3\tdet", "3\tdep");
        const Predictions parse{{}, {{.heads = {2, 3, 0}}, {.heads = {0}}}};
        QCOMPARE(formatPredictions(loaded, parse), expected.toStdString());
    }

    void graphsHaveNamedLabelsAndSparseFeatures() {
        const Dataset data = readDataset(sampleFile("graphs.jsonl")).data;
        QCOMPARE(data.labelNames, (Words{"grün", "sky", "road"}));
        QCOMPARE(data.features.names, (Words{"light", "high"}));
        QVERIFY(data.examples[0].edgeFeatures[0][0] == (Feature{0, 1.5}));
        QCOMPARE(data.examples[1].labels, (Assignment{1, unknownLabel, 2}));
        QVERIFY(data.examples[1].edges == (std::vector<Edge>{{0, 2}, {2, 1}}));
        QVERIFY(std::isnan(data.examples[1].nodes[1][0].value));
    }

    void graphsTakeTheUsualSpellingsOfMissing() {
        const char* text = "{\"nodes\": [{\"label\": \"\", \"features\": {\"a\": NaN, \"b\": "
                           "\"n/a\"}}, {\"label\": \" NaN \"}]}";
        const Dataset data = readDataset(scratch_.write("a.jsonl", text)).data;
        QCOMPARE(data.labelNames, Words{"NaN"});
        QCOMPARE(data.features.names, (Words{"a", "b"}));
        QVERIFY(std::isnan(data.examples[0].nodes[0][0].value) &&
                std::isnan(data.examples[0].nodes[0][1].value));
    }

    void writersAndPredictionsRoundTrip() {
        for (const char* name :
             {"words.crfsuite", "names.conll", "trees.conllu", "plus.conllup", "graphs.jsonl"}) {
            const LoadedData loaded = readDataset(sampleFile(name));
            writeDataset(scratch_.path(name), loaded.data);
            const Dataset back = readDataset(scratch_.path(name)).data;
            QCOMPARE(back.labelNames, loaded.data.labelNames);
            QCOMPARE(back.size(), loaded.data.size());
            for (int index = 0; index < back.size(); ++index) {
                const Example& a = back.examples[index];
                const Example& b = loaded.data.examples[index];
                QVERIFY2(std::tie(a.name, a.nodes, a.labels, a.edges, a.edgeFeatures, a.heads) ==
                             std::tie(b.name, b.nodes, b.labels, b.edges, b.edgeFeatures, b.heads),
                         name);
            }
            writePredictions(scratch_.path(name), loaded, tagsFor(loaded.data));
            const Dataset tagged = readDataset(scratch_.path(name)).data;
            QCOMPARE(tagged.labelNames, (Words{"=x", "y"}));
            QCOMPARE(tagged.examples[1].labels, tagsFor(loaded.data).examples[1].labels);
        }
    }

    void predictionsAsCsvCarryTheirBounds() {
        const LoadedData words = readDataset(sampleFile("names.conll"));
        QVERIFY(formatPredictions(words, tagsFor(words.data), "csv")
                    .starts_with("example,node,word,label,distance_lower,distance_upper\n1,1,\"#"
                                 "tag\",'=x,0,0.25\n"));
        const LoadedData rows = readDataset(scratch_.write("a.svm", "1:1"));
        QCOMPARE(formatPredictions(rows, {{"a", "b"}, {{{1, 0}, {}, 0.5, 1.0}}}),
                 "example,a,b,distance_lower,distance_upper\n1,1,0,0.5,1\n");
    }

    void faultsNameTheirLine_data() {
        const FaultRows row;
        row("nan.crfsuite", "A\tx\nB\tx:nan", "2:", "finite");
        row("short.conll", "a O\nb O\n\nc", "4:", "1 column");
        const QString word = "%1\tw\t_\tX\t_\t_\t%2\t_\t_\t_\n";
        row("short.conllu", word.arg(1).arg(0) + "2\tw", "2:", "needs 10");
        row("plus.conllup", "# global.columns = ID FORM UPOS\n1\tw", "2:", "needs 3");
        row("nested.conll", "1 Aal B-LOC O\n2 Bad I-LOC B-ORG", "1:", "--label-column");
        row("ontonotes.conll", "doc 0 0 We PRP\ndoc 0 1 go VB", "1:", "--word-column");
        row("prose.conll", "The quick fox ran over the old bridge\n", "1:", "running text");
        row("negative.crfsuite", "@weight:-1\nA\tx", "1:", "at least 0");
        row("apart.crfsuite", "@weight:2\n\nA\tx", "1:", "no item");
        row("joined.conllu", word.arg(1).arg(0).repeated(2), "2:", "empty line");
        const QString graph = "{\"nodes\": [{}]}\n\n";
        row("syntax.jsonl", graph + "{\"nodes\": [", "3:", "not valid JSON");
        row("edge.jsonl", graph + "{\"nodes\": [{}], \"edges\": [[0, 1]]}", "3:", "node '1'");
        row("loop.jsonl", graph + "{\"nodes\": [{}], \"edges\": [[0, 0]]}", "3:", "itself");
        row("huge.jsonl", graph + "{\"nodes\": [{\"features\": [1e999]}]}", "3:", "overflow");
        row("word.jsonl",
            "{\"nodes\": [{\"features\": {\"a\": 1}}, {\"features\": {\"a\": \"x\"}}]}",
            "1:", "number elsewhere");
        row("number.jsonl",
            "{\"nodes\": [{\"features\": {\"a\": \"x\"}}]}\n{\"nodes\": [{\"features\": {\"a\": "
            "1}}]}",
            "2:", "'x' on line 1");
        row("deep.jsonl", graph + "{\"nodes\": " + QString(100'000, '['), "3:", "limit of 64");
        row("many.conll", QString("a O\n\n").repeated(2'000'001), "4000001:", "2000000 sequences");
        row("many.crfsuite", QString("O\ta\n").repeated(10'000'001), "10000001:", "10000000 lines");
        row("wide.conllu", word.arg(1).arg(0) + QString(5 << 20, 'a'), "2:", "bytes in a line");
        row("many.jsonl", QString("{}\n").repeated(2'000'001), "2000001:", "2000000 graphs");
        row("wide.jsonl", graph + QString(20'000'001, ','), "3:", "values in one graph");
    }
    void faultsNameTheirLine() {
        FaultRows::verify([](const std::string& path) { readDataset(path); });
    }
};

TIGHTROPE_TEST(StructuredFormatsTest)

} // namespace tightrope::test

#include "structured_formats_test.moc"
