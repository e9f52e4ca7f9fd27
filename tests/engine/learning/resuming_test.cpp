#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <tightrope/core/random.h>
#include <tightrope/experiment/project/project_data.h>
#include <tightrope/experiment/run/predict.h>
#include <tightrope/experiment/run/run_options.h>
#include <tightrope/experiment/run/train.h>
#include <tightrope/structured/synthetic.h>

namespace tightrope::test {
namespace {

std::vector<std::pair<Figures, std::vector<double>>> outcomeOf(const RunRecord& record) {
    std::vector<std::pair<Figures, std::vector<double>>> outcome{{record.facts, {}}};
    for (const Checkpoint& checkpoint : record.checkpoints) {
        outcome.emplace_back(checkpoint.figures,
                             checkpoint.weights ? *checkpoint.weights : std::vector<double>());
        outcome.back().first.erase("seconds");
    }
    return outcome;
}

/// Stops once the trainer has reported progress `reports` times.
RunRecord trainBriefly(RunRecord record, const RunData& data, int reports, int threads) {
    std::stop_source stop;
    const RunControl control{
        .stop = stop.get_token(), .threads = threads, .onProgress = [&](const Progress&) {
            if (--reports == 0) {
                stop.request_stop();
            }
        }};
    return train(std::move(record), data, control);
}

} // namespace

class ResumingTest : public QObject {
    Q_OBJECT
private slots:
    void endsAsAnUninterruptedRunDoes_data() {
        QTest::addColumn<QString>("source");
        QTest::addColumn<QString>("options");
        QTest::newRow("bcfw") << "synthetic:multi-label:6:4" << "gap=0.002";
        QTest::newRow("proximal, with costs")
            << "synthetic:multi-label:6:4" << "trainer=proximal costs=balanced gap=0.0001";
        QTest::newRow("bcfw on images") << "synthetic:segmentation:3" << "passes=8";
        QTest::newRow("exact, shuffled")
            << "synthetic:multi-label:6:4" << "inference=exact shuffle-labels=true";
        QTest::newRow("subgradient") << "synthetic:planted-clique" << "start=random passes=4";
        QTest::newRow("max-random") << "synthetic:sets:8:3" << "passes=8";
        QTest::newRow("labellings") << "synthetic:multi-label:4:3" << "trainer=max-random passes=3";
        QTest::newRow("parser") << sampleFile("trees.conllu").c_str()
                                << "structure=parse passes=3 checkpoints=3";
    }

    void endsAsAnUninterruptedRunDoes() {
        QFETCH(QString, source);
        QFETCH(QString, options);
        RunSpec spec{.checkpoints = 8, .seed = 5};
        if (source.startsWith("synthetic")) {
            spec.examples = 24;
        }
        for (const QString& option : options.split(' ')) {
            findRunOption(option.section('=', 0, 0).toStdString())
                .set(spec, option.section('=', 1).toStdString());
        }
        const RunData data = importData(source.toStdString(), {}, {}, spec).data;
        const RunRecord whole = train({spec}, data, {.threads = 1});
        QVERIFY(whole.finished() && whole.checkpoints.size() > 1);
        QVERIFY(std::ranges::all_of(whole.checkpoints, &Checkpoint::measured));

        RunRecord paused{spec};
        int stops = 0;
        for (; !paused.finished(); ++stops) {
            paused = trainBriefly(std::move(paused), data, 1 + stops / 2, 1 + stops % 3);
        }
        QVERIFY(stops > 2);
        QVERIFY(outcomeOf(paused) == outcomeOf(whole));

        // A kill leaves whatever was last handed out.
        std::vector<RunRecord> handedOut;
        const auto keep = [&](const RunRecord& record) { handedOut.push_back(record); };
        train(trainBriefly({spec}, data, 1, 1), data, {}, {.onUpdate = keep, .onSave = keep});
        for (const RunRecord& killed : {handedOut.front(), handedOut[handedOut.size() / 2]}) {
            QVERIFY(outcomeOf(train(killed, data)) == outcomeOf(whole));
        }

        // Deadlines strike in the middle of solves.
        RunRecord timed{spec};
        for (double seconds = 2e-4; !timed.finished(); seconds *= 1.7) {
            timed = train(std::move(timed), data, RunControl().within(seconds));
        }
        QVERIFY(outcomeOf(timed) == outcomeOf(whole));
        QVERIFY(outcomeOf(train({spec}, data, {}, {.curves = false})).back() ==
                outcomeOf(whole).back());
    }

    void aStopStillReportsTheObjective() {
        std::stop_source stop;
        const RunControl control{.stop = stop.get_token(),
                                 .onProgress = [&](const Progress&) { stop.request_stop(); }};
        const RunRecord record = train({}, generateData("multi-label", {.examples = 50}), control,
                                       {.measureWhenStopped = true});
        QVERIFY(!record.finished());
        const Figures& last = record.checkpoints.back().figures;
        QVERIFY(last.at("dual") < last.at("primal"));
        QVERIFY(last.contains("test.hamming") && last.contains("provisional"));
    }

    void aPauseByHandVoidsTheHeldOutGuarantee() {
        std::stop_source stop;
        const RunRecord record = train(
            {{.examples = 50}}, generateData("multi-label"),
            {.stop = stop.get_token(), .onProgress = [&](const Progress&) { stop.request_stop(); }},
            {.measureWhenStopped = true});
        const auto bounds = boundsAt(record, static_cast<int>(record.checkpoints.size()) - 1);
        const auto heldOut = std::ranges::find(bounds, "held-out", &BoundReport::name);
        QVERIFY(heldOut != bounds.end() && !heldOut->guarantee());
    }

    void otherDataIsRefused() {
        const RunRecord record =
            trainBriefly({}, generateData("multi-label", {.examples = 20}), 1, 1);
        VERIFY_REFUSED(train(record, generateData("multi-label", {.examples = 20, .seed = 1})), "0",
                       "not the data");
    }

    void damagedBlobsNeverCrash() {
        const RunData data = generateData("multi-label:4:3", {.examples = 6});
        const RunRecord sound =
            trainBriefly({{.structure = "tree", .passes = 3, .checkpoints = 3}}, data, 2, 1);
        int refusals = 0;
        for (int seed = 0; seed < 300; ++seed) {
            Random random(seed);
            RunRecord record = sound;
            const char* name = seed % 3 == 0 ? blob::featureMap : blob::resume;
            std::string bytes = *record.blobs.at(name);
            bytes[random.below(static_cast<int>(bytes.size()))] ^=
                static_cast<char>(1 << random.below(8));
            bytes.resize(seed % 10 == 0 ? bytes.size() / 2 : bytes.size());
            record.blobs[name] = std::make_shared<const std::string>(bytes);
            try {
                predict(record, *data.test, {.threads = 1});
                train(record, data, RunControl{.threads = 1}.within(2));
            } catch (const Error&) {
                ++refusals;
            }
        }
        QVERIFY(refusals >= 30);
    }

    void everyOptionRoundTripsAsText() {
        const RunSpec spec{.structure = "tree",
                           .lambda = 0.1 + 0.2,
                           .passes = 7,
                           .start = "1,-2e-3",
                           .proposals = "12",
                           .shuffleLabels = true,
                           .seed = ~std::uint64_t{0}};
        RunSpec copy;
        for (const auto& [name, value] : changedOptions(spec)) {
            findRunOption(name).set(copy, value);
        }
        QVERIFY(copy == spec);
        for (const char* text : {"", "nan", "1e999", "0,1", "-1"}) {
            VERIFY_REFUSED(findRunOption("lambda").set(copy, text), "0", "lambda must be");
        }
    }
};

TIGHTROPE_TEST(ResumingTest)

} // namespace tightrope::test

#include "resuming_test.moc"
