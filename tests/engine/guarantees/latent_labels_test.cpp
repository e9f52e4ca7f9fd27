#include "tests/engine/guarantees/guaranteed_runs.h"
#include "tests/support/test.h"

#include <tightrope/experiment/run/prepared_run.h>
#include <tightrope/learning/output_measuring.h>

namespace tightrope::test {

class LatentLabelsTest : public QObject {
    Q_OBJECT

    static constexpr int labels = 5;

    /// The first label of each row stays known.
    static std::shared_ptr<Dataset> partlyKnown(int count, std::uint64_t sample) {
        auto data = fileRows(count, sample, "multi-label:5:3");
        Random random(sample);
        for (Example& example : data->examples) {
            for (int& label : std::span(example.labels).subspan(1)) {
                label = random.chance(0.4) ? unknownLabel : label;
            }
        }
        return data;
    }

    static Output labelling(int bits) {
        Output output(labels);
        for (int label = 0; label < labels; ++label) {
            output[label] = bits >> label & 1;
        }
        return output;
    }

    static double shareWrong(const Output& output, const Assignment& given) {
        double wrong = 0;
        double known = 0;
        for (int label = 0; label < labels; ++label) {
            known += given[label] != unknownLabel ? 1 : 0;
            wrong += given[label] != unknownLabel && given[label] != output[label] ? 1 : 0;
        }
        return wrong / known;
    }

private slots:
    void completionAndMaxAllAgreeWithEnumeration() {
        const auto data = partlyKnown(60, 1);
        const PreparedRun run({{.trainer = "max-all", .randomScale = 3}}, {data});
        const std::vector<double> weights = randomWeights(run.settings, run.dimension(), 1);
        for (int example = 0; example < data->size(); ++example) {
            const Assignment& given = data->examples[example].labels;
            const auto space = run.taught->space(example, weights, 1);
            const double trueScore = space->score(space->truth());
            QCOMPARE(shareWrong(space->truth(), given), 0.0);
            for (const OutputLoss loss : {OutputLoss::Product, OutputLoss::Additive}) {
                const OutputObjective objective{loss};
                double maxAll = 0;
                double hinge = 0;
                for (int bits = 0; bits < 1 << labels; ++bits) {
                    const Output output = labelling(bits);
                    const double wrong = shareWrong(output, given);
                    const double margin = trueScore - space->score(output);
                    const double parts = space->partDistance(output);
                    QCOMPARE(space->distortion(output), wrong);
                    QVERIFY(wrong > 0 || margin > -1e-9);
                    maxAll = std::max(maxAll, parts >= margin ? wrong : 0);
                    hinge = std::max(hinge, objective.hinge(wrong, parts, margin));
                }
                VERIFY_NEAR(space->maxAll(), maxAll, 1e-12);
                VERIFY_NEAR(space->mostViolating(objective, {}).hinge, hinge, 1e-7);
            }
        }
    }

    /// The step on which pac-bayes-kl rests.
    void noiseWithinAlphaNeverErrsByMoreThanMaxAll() {
        const PreparedRun run({{.scale = "none", .trainer = "max-all"}}, {partlyKnown(60, 2)});
        const RunRecord record = trainWithoutCurves({run.spec}, {run.train.data});
        std::vector<double> weights = *record.checkpoints.back().weights;
        std::ranges::for_each(weights, [](double& weight) { weight *= 20; });
        Random random(0);
        int changed = 0;
        for (int example = 0; example < run.train.size(); ++example) {
            const auto plain = run.taught->space(example, weights, 1);
            for (int draw = 0; draw < 20; ++draw) {
                std::vector<double> drawn = weights;
                for (double& weight : drawn) { // A part has up to four features, each at most 1.
                    weight += random.chance(0.5) ? 0.25 : -0.25;
                }
                const double error =
                    plain->distortion(run.taught->space(example, drawn, 1)->best({}));
                QVERIFY(error <= plain->maxAll());
                changed +=
                    plain->maxAll() < 1 && error > plain->distortion(plain->best({})) ? 1 : 0;
            }
        }
        QVERIFY(changed > 0);
    }

    /// One hidden label, joined to the one that is known, can say "x or -x", which no weights on
    /// the known label alone can.
    void aLatentLabelLearnsWhatNoLinearModelCan() {
        const auto rowsOf = [](std::uint64_t sample) {
            auto data = fileRows(300, sample, "multi-label:4:1");
            for (Example& example : data->examples) {
                const bool far = std::abs(example.nodes.all().front().value) > 0.35;
                example.labels = {far ? 1 : 0, unknownLabel, unknownLabel, unknownLabel};
            }
            return data;
        };
        const auto errorWith = [&](const char* structure) {
            const RunSpec spec{
                .structure = structure, .trainer = "max-all", .lambda = 0.001, .start = "random"};
            return trainWithoutCurves({spec}, {rowsOf(1), rowsOf(2)}).checkpoints.back().figures;
        };
        const Figures latent = errorWith("full");
        QVERIFY(latent.at("test.exact_distortion") < 0.1);
        QVERIFY(errorWith("none").at("test.exact_distortion") > 0.25);
        QVERIFY(!latent.contains("dual") && !latent.contains("gap"));
    }

    void sampledGibbsStandsWithLatentLabels() {
        const RunRecord record =
            trainWithoutCurves({{.scale = "none", .trainer = "max-random", .passes = 3}},
                               {partlyKnown(600, 1), partlyKnown(400, 2)});
        const BoundReport bound = finalBound(record, "sampled-gibbs");
        QVERIFY(bound.guarantee() && bound.value < 0.6);
        QVERIFY(bound.value > record.checkpoints.back().figures.at("test.sampled_gibbs"));
    }
};

TIGHTROPE_TEST(LatentLabelsTest)

} // namespace tightrope::test

#include "latent_labels_test.moc"
