#include "tests/engine/guarantees/guaranteed_runs.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <tightrope/bounds/bounds.h>
#include <tightrope/experiment/project/project_data.h>
#include <tightrope/experiment/run/prepared_run.h>
#include <tightrope/learning/output_measuring.h>

#include <numbers>

namespace tightrope::test {

class PacBayesTest : public QObject {
    Q_OBJECT

    static constexpr std::array noises{Noise::Normal, Noise::Laplace, Noise::Gumbel};

    static double logDensity(Noise noise, double x) {
        return noise == Noise::Normal    ? -x * x / 2 - std::log(2 * std::numbers::pi) / 2
               : noise == Noise::Laplace ? -std::abs(x) - std::numbers::ln2
                                         : -x - std::exp(-x);
    }

    /// Of the noise's density times `value`.
    static double integral(Noise noise, double from, double to, const auto& value) {
        constexpr int steps = 40'000;
        const double width = (to - from) / steps;
        double sum = 0;
        for (int step = 0; step < steps; ++step) {
            const double x = from + (step + 0.5) * width;
            sum += width * std::exp(logDensity(noise, x)) * value(x);
        }
        return sum;
    }

    static double chanceWithin(Noise noise, double from, double to) {
        return integral(noise, from, to, [](double /*x*/) { return 1; });
    }

private slots:
    void matchesKnownValues() {
        const std::array weights{1.0, -0.5, 0.0, 2.0};
        const std::array expected{0.33606299, 0.31007126, 0.35372212};
        for (const Noise noise : noises) {
            const double alpha = noiseReach(noise, 4, 0.01).value();
            const BoundInputs inputs{.examples = 1000,
                                     .empirical = 0.2,
                                     .divergence = noiseDivergence(noise, weights, alpha),
                                     .eta = 0.01};
            VERIFY_NEAR(evaluateBound("pac-bayes-kl", inputs).value,
                        expected[static_cast<int>(noise)], 1e-8);
        }
        BoundInputs inputs{.examples = 1000, .empirical = 0.3, .divergence = 50, .draws = 10'000};
        VERIFY_NEAR(evaluateBound("sampled-gibbs", inputs).value, 0.48001974, 1e-8);
        inputs.examples = 7;
        VERIFY_REFUSED(evaluateBound("sampled-gibbs", inputs), "0", "fewer than 8");
    }

    void drawsDivergenceAndReachAreOfOneDensity() {
        for (const Noise noise : noises) {
            Random random(1);
            std::vector<double> draws(40'000);
            std::ranges::generate(draws, [&] { return drawNoise(noise, random); });
            for (const double level : {-1.5, 0.0, 0.5, 2.0}) {
                const auto under =
                    std::ranges::count_if(draws, [&](double x) { return x < level; });
                VERIFY_NEAR(under / 40'000.0, chanceWithin(noise, -30, level), 0.008);
                const auto logRatio = [&](double x) {
                    return logDensity(noise, x) - logDensity(noise, x + level);
                };
                VERIFY_NEAR(noiseDivergence(noise, std::array{level / 2}, 2),
                            integral(noise, -30, 30, logRatio), 1e-5);
            }
            const double alpha = noiseReach(noise, 10, 0.1).value();
            const double passing = 10 * (1 - chanceWithin(noise, -alpha, alpha));
            QVERIFY(passing > 0.02 && passing < 0.1 + 1e-6);
        }
    }

    void anExampleReadsOnlyTheWeightsThatItLists() {
        const RunData sentences = importData(sampleFile("trees.conllu")).data;
        for (const auto& [spec, data] :
             {std::pair<RunSpec, RunData>{{.structure = "parse", .trainer = "max-random"},
                                          sentences},
              {{.trainer = "max-random"}, sentences},
              {{.trainer = "max-random"}, importData(sampleFile("rows.svm")).data},
              {{.trainer = "max-random"}, importData(sampleFile("graphs.jsonl")).data},
              {{.trainer = "max-random"}, generateData("planted-clique", {.examples = 2})}}) {
            const PreparedRun run({spec}, data);
            const std::vector<double> all = randomWeights(run.settings, run.dimension(), 1);
            std::vector<double> listed(all.size());
            for (const int index : run.taught->weightsRead(0)) {
                listed[index] += all[index];
            }
            const auto whole = run.taught->space(0, all, 1);
            const auto part = run.taught->space(0, listed, 1);
            Random random(0);
            for (int trial = 0; trial < 200; ++trial) {
                const Output output = whole->sample(random);
                QCOMPARE(part->score(output), whole->score(output));
            }
        }
    }

    void theDrawsMeasureTheRunsOwnDecoder() {
        const RunData data = generateData("sets:8:3", {.examples = 400});
        for (const Noise noise : noises) {
            const RunSpec spec{.proposals = "1",
                               .noise = std::string(noiseNames[static_cast<int>(noise)])};
            const RunRecord record = trainWithoutCurves({spec}, {data.train});
            const Checkpoint& last = record.checkpoints.back();
            const double alpha = last.figures.at("sampled_alpha");
            const PreparedRun run({spec}, data);
            double mean = 0;
            for (int draw = 0; draw < 4000; ++draw) {
                const std::vector<double> drawn = perturbed(*last.weights, alpha, noise, 9, draw);
                const auto space = run.taught->space(draw % 400, drawn, 1);
                mean += space->distortion(decode(*space, {.seed = 9}, draw)) / 4000;
            }
            const BoundReport bound = finalBound(record, "sampled-gibbs");
            VERIFY_NEAR(inputNamed(bound, "empirical"), mean, 0.03);
            VERIFY_NEAR(inputNamed(bound, "kl"), noiseDivergence(noise, *last.weights, alpha),
                        1e-9);
            QVERIFY(bound.guarantee() && finalBound(record, "pac-bayes-kl").guarantee());
            QCOMPARE(finalBound(record, "mcallester").guarantee(), noise == Noise::Normal);
        }
    }

    void whatFollowsTheSampleVoidsSampledGibbs() {
        const auto unmet = [](RunSpec spec) {
            spec.trainer = "max-random";
            spec.passes = 1;
            return finalBound(trainWithoutCurves({spec}, {fileRows(20, 1)}), "sampled-gibbs")
                .unmet();
        };
        QVERIFY(unmet({.scale = "none"}).empty());
        QVERIFY(unmet({.scale = "standard"}).at(0).ends_with("standardised on the sample"));
        QVERIFY(unmet({.scale = "none", .proposals = "theorem"}).at(0).ends_with("or the sample"));
    }

    void onTheSlidesSetsItSaysSomethingWhereMcAllesterCannot() {
        const RunRecord record =
            trainWithoutCurves({}, {generateData("sets", {.examples = 3000}).train});
        QVERIFY(finalBound(record, "mcallester").vacuous());
        const BoundReport bound = finalBound(record, "sampled-gibbs");
        QVERIFY(bound.guarantee() && bound.value < 0.7);
    }
};

TIGHTROPE_TEST(PacBayesTest)

} // namespace tightrope::test

#include "pac_bayes_test.moc"
