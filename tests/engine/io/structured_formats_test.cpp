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
        for (const char* name : {"words.crfsuite", "names.conll", "trees.conllu", "graphs.jsonl"}) {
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
        row("head.conllu", word.arg(1).arg(0) + word.arg(2).arg(3), "2:", "head must be");
        row("cycle.conllu", word.arg(1).arg(2) + word.arg(2).arg(1), "1:", "lead back");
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
    }
    void faultsNameTheirLine() {
        FaultRows::verify([](const std::string& path) { readDataset(path); });
    }
};

TIGHTROPE_TEST(StructuredFormatsTest)

} // namespace tightrope::test

#include "structured_formats_test.moc"
