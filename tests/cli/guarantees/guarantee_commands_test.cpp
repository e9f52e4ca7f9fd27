#include "tests/support/command_line.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <QFile>
#include <QRegularExpression>

namespace tightrope::test {

class GuaranteeCommandsTest : public QObject {
    Q_OBJECT

    using Words = std::vector<std::string>;

    Scratch scratch_;
    std::string train_ = scratch_.path("train.csv");
    std::string test_ = scratch_.path("test.csv");

    static std::string printed(const Words& arguments) {
        const CommandResult result = runTightrope(arguments);
        return result.status == 0 ? result.out : throw Error(result.err);
    }

    static nlohmann::json jsonOf(Words arguments) {
        arguments.emplace_back("--json");
        return nlohmann::json::parse(printed(arguments));
    }

    static Words wordsOf(const QString& line) {
        Words words;
        for (const QString& word : line.split(' ')) {
            words.push_back(word.toStdString());
        }
        return words;
    }

private slots:
    void initTestCase() {
        printed({"generate", "multi-label:3:4", "--examples", "600", "--out", train_, "--test-out",
                 test_});
    }

    void boundWorksTheNewOnesOut() {
        const auto valueOf = [](const QString& line) {
            return jsonOf(wordsOf("bound " + line + " --examples 1000"))["value"].get<double>();
        };
        VERIFY_NEAR(valueOf("anytime --empirical 0.01 --largest 0.5"), 0.01727674, 1e-8);
        VERIFY_NEAR(valueOf("held-out-error --empirical 0.01"), 0.01975613, 1e-8);
        VERIFY_NEAR(valueOf("sampled-gibbs --empirical 0.3 --kl 50 --draws 10000"), 0.48001974,
                    1e-8);
        VERIFY_NEAR(
            valueOf("pac-bayes-kl --empirical 0.2 --eta 0.01 --weights 1,-0.5,0,2 --noise gumbel"),
            0.35372212, 1e-8);
        VERIFY_REFUSED(valueOf("mcallester --empirical 0 --weights 1,2"), "0", "--weights");
        VERIFY_REFUSED(valueOf("pac-bayes-kl --empirical 0 --weights 1,2"), "0", "--eta");
        VERIFY_REFUSED(valueOf("sampled-gibbs --empirical 0 --weights 1,x --alpha 1"), "0",
                       "numbers");
    }

    void theOfferCanBeTypedAsItIs() {
        const std::string report = printed({"train", train_, "--labels=-3"});
        const auto offer = QRegularExpression("set 100 examples aside.*add: (.*)")
                               .match(QString::fromStdString(report));
        QVERIFY2(offer.hasMatch(), report.c_str());
        Words again = wordsOf(offer.captured(1));
        again.insert(again.begin(), {"train", train_, "--labels=-3"});
        const auto answer = jsonOf(again);
        QVERIFY(answer["test"]["examples"] == 100);
        for (const char* name : {"held-out", "held-out-error"}) {
            const auto& bound = answer["bounds"][name];
            QVERIFY(bound["guarantee"] == true && bound["inputs"]["checkpoints"] == 1);
        }
    }

    void certifyReadsATablesLabelsAndStopsAtATarget() {
        const std::string project = scratch_.path("table.tightrope");
        const auto trained =
            jsonOf({"train", train_, "--test", test_, "--labels=-3", "--out", project});
        const auto whole = jsonOf({"certify", project, test_});
        VERIFY_NEAR(whole.at("bounds").at("held-out-error")["inputs"]["empirical"].get<double>(),
                    trained["test"]["hamming"].get<double>(), 1e-9);
        QVERIFY(whole["curve"]["anytime"].back() == whole["bounds"]["anytime"]["value"]);

        const auto early = jsonOf({"certify", project, test_, "--target", "0.05"});
        QVERIFY(early["unread"] > 300 && early["bounds"].size() == 1 && early["warnings"].empty());
        QVERIFY(early["bounds"]["anytime"]["value"] <= 0.05);
        const auto missed = jsonOf({"certify", project, test_, "--target", "0.0001"});
        QVERIFY(missed["unread"] == 0 && missed["warnings"].size() == 1);
        QVERIFY(jsonOf({"certify", project, train_})["bounds"]["held-out-error"]["value"] == 1);
    }

    void aChainSaysSoInPlaceOfABound() {
        const std::string project = scratch_.path("chain.tightrope");
        const std::string page = scratch_.path("chain.html");
        const std::string trained = printed({"train", sampleFile("names.conll"), "--out", project});
        const std::string certified = printed({"certify", project, sampleFile("names.conll")});
        printed({"report", project, "--out", page});
        QFile file(QString::fromStdString(page));
        QVERIFY(file.open(QIODevice::ReadOnly));
        for (const std::string& text : {trained, certified, file.readAll().toStdString()}) {
            QVERIFY2(text.find("is a chain, so its relaxation is tight") != std::string::npos &&
                         text.find("corollary-1") == std::string::npos &&
                         text.find("anytime") == std::string::npos,
                     text.c_str());
        }
    }
};

TIGHTROPE_TEST(GuaranteeCommandsTest)

} // namespace tightrope::test

#include "guarantee_commands_test.moc"
