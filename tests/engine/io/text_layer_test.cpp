#include "tests/support/command_line.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <tightrope/core/random.h>
#include <tightrope/core/words.h>
#include <tightrope/experiment/project/text_by_digest.h>
#include <tightrope/io/any_file.h>
#include <tightrope/io/formats.h>
#include <tightrope/io/text/csv_writer.h>
#include <tightrope/io/text/digest.h>
#include <tightrope/io/text/encoding.h>
#include <tightrope/io/text/json_text.h>
#include <tightrope/io/text/output_file.h>
#include <tightrope/io/text/tokens.h>

#include <QScopeGuard>
#include <QStringEncoder>

#include <fmt/format.h>

#include <clocale>

namespace tightrope::test {
namespace {

std::string encodedAs(const QString& text, QStringConverter::Encoding encoding, bool mark) {
    QStringEncoder encoder(encoding, mark ? QStringConverter::Flag::WriteBom
                                          : QStringConverter::Flag::Default);
    return QByteArray(encoder(text)).toStdString();
}

std::string packedAs(const Scratch& scratch, std::string_view text,
                     const std::string& extension = ".gz") {
    writeFile(scratch.path("packed" + extension), text);
    return readBytes(scratch.path("packed" + extension));
}

std::map<std::string, std::string> waysToSave(const Scratch& scratch, const std::string& clean) {
    using enum QStringConverter::Encoding;
    const QString text = QString::fromStdString(clean);
    const QString windows = QString(text).replace("\n", "\r\n");
    return {{"mark", encodedAs(text, Utf8, true)},
            {"CRLF", windows.toStdString()},
            {"CR", QString(text).replace("\n", "\r").toStdString()},
            {"CR CR LF", QString(text).replace("\n", "\r\r\n").toStdString()},
            {"no last line end", text.trimmed().toStdString()},
            {"empty lines after", clean + "\n \n\n"},
            {"DOS end mark", clean + "\x1a"},
            {"UTF-16LE", encodedAs(windows, Utf16LE, true)},
            {"UTF-16BE", encodedAs(text, Utf16BE, true)},
            {"UTF-32", encodedAs(text, Utf32LE, true)},
            {"xz", packedAs(scratch, clean, ".xz")},
            {"bzip2", packedAs(scratch, clean, ".bz2")},
            {"zstd", packedAs(scratch, clean, ".zst")},
            {"gzip twice", packedAs(scratch, packedAs(scratch, clean))},
            {"gzip", packedAs(scratch, clean)},
            {"gzip in two members",
             packedAs(scratch, clean.substr(0, 5)) + packedAs(scratch, clean.substr(5))},
            {"gzip of UTF-16", packedAs(scratch, encodedAs(windows, Utf16LE, true))}};
}

/// All that a reader found, in a form that can be compared.
struct Reading {
    FactorGraph graph;
    Assignment solution;
    std::vector<Example> examples;
    FeatureColumns features;
    DataSchema schema;

    explicit Reading(const std::string& path) {
        if (path.ends_with(".sol")) {
            solution = readSolution(path, readModel(sampleFile("rain.uai")).graph).assignment;
        } else if (kindOfFile(path) == FileKind::Model) {
            graph = readModel(path).graph;
        } else if (kindOfFile(path) == FileKind::Evidence) {
            graph = readModel(sampleFile("rain.uai")).graph;
            readEvidence(path, graph);
        } else {
            const LoadedData loaded = readDataset(path);
            examples = loaded.data.examples;
            features = loaded.data.features;
            schema = loaded.schema;
        }
    }
    bool operator==(const Reading& other) const = default;
};

std::vector<std::string> sampleNames() {
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(sampleFile(""))) {
        names.push_back(entry.path().filename());
    }
    return names;
}

} // namespace

class TextLayerTest : public QObject {
    Q_OBJECT
    Scratch scratch_;

private slots:
    void everyReaderTakesEveryWayOfSaving() {
        for (const Format& format : formats()) {
            const auto isRead = [&](const std::string& name) {
                const Format* named = formatByExtension(name);
                return named != nullptr && named->readModel == format.readModel &&
                       named->readData == format.readData;
            };
            QVERIFY2(!format.reads() || std::ranges::any_of(sampleNames(), isRead),
                     fmt::format("{} has no file in tests/data/samples", format.title).c_str());
        }
        for (const std::string& name : sampleNames()) {
            const Reading clean(sampleFile(name));
            for (const auto& [way, bytes] : waysToSave(scratch_, readBytes(sampleFile(name)))) {
                QVERIFY2(Reading(scratch_.write(name, bytes)) == clean,
                         fmt::format("{} with {}", name, way).c_str());
            }
        }
    }

    void contentTellsTheFormatWhereTheNameDoesNot() {
        for (const std::string& name : sampleNames()) {
            if (const Format* format = formatByExtension(name);
                format != nullptr && format->recognises != nullptr) {
                const std::string copy = scratch_.write("unnamed.txt", readBytes(sampleFile(name)));
                QVERIFY2(Reading(copy) == Reading(sampleFile(name)), name.c_str());
            }
        }
        VERIFY_REFUSED(readModel(scratch_.write("letter.txt", "Dear all")), "0:", ".uai");
        VERIFY_REFUSED(readModel(sampleFile("fruit.arff")), "0:", "a model is needed");
    }

    void aGermanLocaleChangesNothing() {
        QCOMPARE(
            runProgram("localedef", {"-i", "de_DE", "-f", "ISO-8859-1", scratch_.path("de_DE")})
                .status,
            0);
        const auto everything = [&] {
            std::vector<Reading> readings;
            for (const std::string& name : sampleNames()) {
                readings.emplace_back(sampleFile(name));
            }
            std::string written;
            for (const Format& format : formats()) {
                if (format.writeModel != nullptr) {
                    written += format.writeModel(readModel(sampleFile("rain.uai")).graph, {}).text;
                }
            }
            written +=
                findFormat("csv")->writeData(readDataset(sampleFile("fruit.arff")).data, {}).text;
            written += findFormat("jsonl")
                           ->writeData(readDataset(sampleFile("graphs.jsonl")).data, {})
                           .text;
            return std::pair(readings, written);
        };
        const auto plain = everything();
        qputenv("LOCPATH", scratch_.path("").c_str());
        const auto restore = qScopeGuard([] {
            qunsetenv("LOCPATH");
            std::setlocale(LC_ALL, "C");
        });
        QVERIFY(std::setlocale(LC_ALL, "de_DE") != nullptr);
        QCOMPARE(std::localeconv()->decimal_point, ",");
        QVERIFY(everything() == plain);
    }

    void decodesWhatIsNamedOrMarked() {
        QCOMPARE(decodedText("a", "\x80 \x93x\x94", "windows-1252"), "€ “x”");
        QCOMPARE(decodedText("a", "\xec\xe8\xf0", "cp1251"), "мир");
        QCOMPARE(decodedText("a", "\x93\xfa\x96\x7b", "shift_jis"), "日本");
        QCOMPARE(decodedText("a", encodedAs("a😀", QStringConverter::Utf16BE, true), "cp1251"),
                 "a😀");
        QCOMPARE(decodedText("a", "gru\u0308n,=\u0338\u037e", {}), "grün,=\u0338\u037e");
        VERIFY_REFUSED(decodedText("a", "a", "klingon"), "0:", "no encoding named 'klingon'");
    }

    void neverGuessesAnEncoding() {
        const std::string path = scratch_.write("old.conll", "a\tO\r\nb\tO\r\n\xec\xe8\xf0\tB\r\n");
        VERIFY_REFUSED(readDataset(path), "3:", "--encoding");
        QVERIFY_THROWS_EXCEPTION(EncodingError, readDataset(path));
        VERIFY_REFUSED(Source("a", encodedAs("a b", QStringConverter::Utf16LE, false)),
                       "1:", "--encoding");
        QCOMPARE(previewEncoding(path, "cp1251"), "мир\tB\n");
        QCOMPARE(previewEncoding(path, {}), "\ufffd\ufffd\ufffd\tB\n");

        const DataSchema schema = readDataset(path, {.encoding = "cp1251"}).schema;
        for (const std::string& file : {path, scratch_.write("new.conll", "мир\tB\n")}) {
            QCOMPARE(readDatasetLike(file, schema).data.examples[0].tokens.back().form, "мир");
        }
    }

    void aDigestFindsTextWhoseEncodingWasNotRecorded() {
        const std::string text = "grün\ngrün €\u0081\n";
        const QString wide = QString::fromStdString(text);
        for (const std::string& bytes : {std::string("gr\xfcn\r\ngr\xfcn \x80\x81\r\n"),
                                         std::string("grün\ngr\xfcn \x80\x81\n"),
                                         encodedAs(wide, QStringConverter::Utf16LE, false),
                                         encodedAs(wide, QStringConverter::Utf16BE, false)}) {
            QCOMPARE(textWithDigest("a", bytes, digestOfBytes(text), {}, {}).value_or(""), text);
            QVERIFY(!textWithDigest("a", bytes, digestOfBytes("other"), {}, {}));
        }
    }

    void compressedDataIsReadWholeOrRefused() {
        for (const std::string extension : {".GZ", ".xz", ".bz2", ".zst"}) {
            const std::string packed = packedAs(scratch_, "one line\n", extension);
            QVERIFY(packed != "one line\n");
            QCOMPARE(Source("a", packed + packed).text(), "one line\none line\n");
            VERIFY_REFUSED(Source("a", packed + "another line\n"), "0:", "data is");
            VERIFY_REFUSED(Source("a", packed.substr(0, packed.size() - 3)), "0:", "cut short");
            const std::string padded = packed + std::string(8, '\0');
            QCOMPARE(Source("a", padded + padded).text(), "one line\none line\n");
            std::string flipped = packed;
            flipped[flipped.size() - 6] ^= 1;
            VERIFY_REFUSED(Source("a", flipped), "0:", "damaged");

            std::string many; // Several of the coders' steps, packed as well as unpacked.
            for (std::uint64_t line = 1; many.size() < 400'000; ++line) {
                many += std::to_string(line * 0x9e37'79b9'7f4a'7c15) + '\n';
            }
            QVERIFY(Source("a", packedAs(scratch_, many, extension)).text() == many);
        }

        const std::string member = packedAs(scratch_, std::string(1 << 20, 'a'));
        std::string bomb;
        for (int copy = 0; copy < 256; ++copy) {
            bomb += member;
        }
        VERIFY_REFUSED(Source("a", bomb), "0:", "500 times its size");
    }

    void jsonNestsUpToTheLimit() {
        QVERIFY(parseJson(std::string(64, '[') + std::string(64, ']')).is_array());
        VERIFY_REFUSED(parseJson(std::string(65, '[') + std::string(65, ']')), "0:", "limit of 64");
        QCOMPARE(jsonText(parseJson(R"([NaN, "NaN"])")), R"([null,"NaN"])");
    }

    void aStoppedWriterLeavesTheEarlierFile() {
        std::stop_source stop;
        stop.request_stop();
        const FactorGraph graph = readModel(sampleFile("rain.uai")).graph;
        for (const char* name : {"kept.uai", "kept.cfn.xz", "kept.lp"}) {
            const std::string path = scratch_.write(name, "earlier");
            VERIFY_REFUSED(writeModel(path, graph, {.stop = stop.get_token()}), "0:", "stopped");
            QCOMPARE(readBytes(path), "earlier");
        }
    }

    void refusesWhatIsNotText() {
        using namespace std::string_literals;
        const std::string packed = packedAs(scratch_, readBytes(sampleFile("rain.uai")));
        VERIFY_REFUSED(Source("a", packed.substr(0, packed.size() - 3)), "0:", "cut short");
        VERIFY_REFUSED(Source("a", "MARKOV\n3\n2 2 2\0 and more"s), "3:", "not a text file");
        VERIFY_REFUSED(Source("a", "PK\x03\x04\xff sheet"), "0:", "save it as CSV");
        VERIFY_REFUSED(Source("a", " \n"), "0:", "empty");
        VERIFY_REFUSED(readModel(scratch_.path("absent.uai")), "0:", "No such file");
        VERIFY_REFUSED(readModel(scratch_.path("")), "0:", "directory");
    }

    void theQuickPathRoundsAsTheLibraryDoes() {
        Random random(1);
        std::string text;
        std::vector<double> expected;
        for (int index = 0; index < 20'000; ++index) {
            const std::string word = fmt::format(
                "{:.{}f}", random.normal() * std::pow(10, random.below(9)), random.below(14));
            expected.push_back(parseNumber(word).value());
            text += word + " ";
        }
        Source source("numbers", text);
        std::vector<double> found(expected.size());
        QCOMPARE(Tokens(source).numbers(found, "a number"), expected.size());
        QVERIFY(found == expected);
    }

    void readersCanBeStopped() {
        std::string model = "MARKOV 1 400000 1 1 0 400000";
        std::string rows;
        for (int index = 0; index < 400'000; ++index) {
            model += " 1";
            rows += "0 1:1\n";
        }
        std::stop_source stop;
        RunControl control{.stop = stop.get_token(),
                           .onProgress = [&](const Progress&) { stop.request_stop(); }};
        QVERIFY_THROWS_EXCEPTION(ReadingStopped,
                                 readModel(scratch_.write("a.uai", model), control));
        QVERIFY_THROWS_EXCEPTION(ReadingStopped,
                                 readDataset(scratch_.write("a.svm", rows), {}, control));
    }

    void csvCellsStayText() {
        CsvWriter csv;
        csv.text("=1+1")
            .text("say \"a,b\"")
            .text("'@x")
            .text("<b>")
            .number(-0.5)
            .number({})
            .endRow();
        QCOMPARE(csv.content(), "'=1+1,\"say \"\"a,b\"\"\",''@x,<b>,-0.5,\n");
        QCOMPARE(withoutFormulaGuard("''@x"), "'@x");
        QCOMPARE(withoutFormulaGuard("'tis"), "'tis");
    }
};

TIGHTROPE_TEST(TextLayerTest)

} // namespace tightrope::test

#include "text_layer_test.moc"
