#include "tests/support/exercise_reader.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <tightrope/core/random.h>
#include <tightrope/io/text/bytes.h>

#include <array>

namespace tightrope::test {
namespace {

std::string mutated(std::string text, Random& random) {
    constexpr std::array<std::string_view, 24> pieces{
        "\n", "\t", " ",   ",",   "\"",    "'",  "{", "}",          "[",    "]",    ":", "#",
        "-",  "\\", "nan", "inf", "1e999", "-1", "0", "4294967297", "\xff", "\r\n", "?", ";"};
    for (int edits = 1 + random.below(3); edits > 0 && !text.empty(); --edits) {
        const int size = static_cast<int>(text.size());
        const int at = random.below(size);
        switch (random.below(5)) {
        case 0:
            text.erase(at, 1 + random.below(12));
            break;
        case 1:
            text.replace(at, random.below(3), pieces[random.below(pieces.size())]);
            break;
        case 2:
            text.insert(at, text.substr(random.below(size), 1 + random.below(40)));
            break;
        case 3:
            text[at] = static_cast<char>(random.below(256));
            break;
        default:
            text.resize(at);
        }
    }
    return text;
}

} // namespace

class MutatedFilesTest : public QObject {
    Q_OBJECT
private slots:
    void areReadOrRefusedCleanly_data() {
        QTest::addColumn<QString>("name");
        for (const QString& name : QDir(sampleFile("").c_str()).entryList(QDir::Files)) {
            QTest::newRow(qPrintable(name)) << name;
        }
    }
    void areReadOrRefusedCleanly() {
        QFETCH(QString, name);
        const std::string original = readBytes(sampleFile(name.toStdString()));
        QVERIFY(exerciseReader(name.toStdString(), original));
        int refused = 0;
        for (int seed = 0; seed < 1000; ++seed) {
            Random random(seed);
            const std::string text = mutated(original, random);
            try {
                refused += !exerciseReader(name.toStdString(), text);
            } catch (const std::exception& error) {
                QFAIL((std::string(error.what()) + " on:\n" + text).c_str());
            }
        }
        QVERIFY(refused > 0);
    }
};

TIGHTROPE_TEST(MutatedFilesTest)

} // namespace tightrope::test

#include "mutated_files_test.moc"
