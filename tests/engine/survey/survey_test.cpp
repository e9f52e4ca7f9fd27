#include "tests/support/random_models.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <tightrope/experiment/survey/model_list.h>
#include <tightrope/experiment/survey/survey_files.h>
#include <tightrope/model/generators.h>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace tightrope::test {
namespace {

SurveyedModel named(const std::string& name, FactorGraph graph) {
    return {name, std::make_shared<const FactorGraph>(std::move(graph))};
}

/// Distinct, and tight.
std::vector<SurveyedModel> chains(int count) {
    std::vector<SurveyedModel> models;
    for (std::uint64_t seed = 0; std::cmp_less(seed, count); ++seed) {
        models.push_back(
            named(std::to_string(seed), generateModel("chain", {.size = 3, .seed = seed}).graph));
    }
    return models;
}

/// Exact search on it does not end.
SurveyedModel denseSpinGlass() {
    return named("hard", generateModel("clique", {.size = 90, .field = 0}).graph);
}

/// The least q above p with KL(p, q) at least ln(1/delta) / count.
double invertedKl(double p, int count, double delta) {
    double low = p;
    double high = 1;
    for (int step = 0; step < 60; ++step) {
        const double q = (low + high) / 2;
        const double kl = (p > 0 ? p * std::log(p / q) : 0) + (1 - p) * std::log((1 - p) / (1 - q));
        (kl < -std::log(delta) / count ? low : high) = q;
    }
    return high;
}

std::string jsonOf(const Survey& survey) {
    return surveyJson(survey, summarise(survey), {});
}

nlohmann::json withoutTimes(const Survey& survey) {
    nlohmann::json flat = nlohmann::json::parse(jsonOf(survey)).flatten();
    for (auto item = flat.begin(); item != flat.end();) {
        item = item.key().ends_with("/seconds") ? flat.erase(item) : std::next(item);
    }
    return flat;
}

} // namespace

class SurveyTest : public QObject {
    Q_OBJECT
private slots:
    void rowsAgreeWithEnumerationOnAnyNumberOfThreads() {
        std::vector<SurveyedModel> models;
        models.reserve(150);
        for (int seed = 0; seed < 150; ++seed) {
            models.push_back(named(std::to_string(seed), awkwardModel(seed)));
        }
        const Survey survey = surveyModels(models, {}, {.threads = 3});
        const Survey relaxed = surveyModels(models, {.solveExactly = false});
        QVERIFY(withoutTimes(survey) == withoutTimes(surveyModels(models, {}, {.threads = 1})));
        for (std::size_t index = 0; index < models.size(); ++index) {
            const SurveyRow& row = survey.rows[index];
            const std::vector<double> scores = allScores(*models[index].graph);
            QCOMPARE(row.file, models[index].file);
            if (scores.empty()) {
                QCOMPARE(row.outcome, SurveyRow::Outcome::Infeasible);
                QCOMPARE(row.countedDistance(), 1.0);
                QVERIFY(!relaxed.rows[index].tight.value_or(false));
                continue;
            }
            QCOMPARE(row.outcome, SurveyRow::Outcome::Optimal);
            VERIFY_NEAR(*row.exactValue, scores[0], 1e-9 * (1 + std::abs(scores[0])));
            // Without exact search, a row may claim less, and never more.
            QVERIFY(relaxed.rows[index].countedDistance() >= *row.distance - 1e-6);
            QVERIFY(!relaxed.rows[index].tight || relaxed.rows[index].tight == row.tight);
        }
        QVERIFY(summarise(survey).notTight > 0 && summarise(survey).infeasible > 0);
    }

    void theBoundsHaveTheirKnownValues() {
        std::vector<SurveyedModel> models = chains(1000);
        const SurveySummary allTight = summarise(surveyModels(models));
        VERIFY_NEAR(allTight.distanceBound->value, 0.00299125, 1e-8);
        VERIFY_NEAR(allTight.notTightBound->value, 0.00299125, 1e-8);
        QVERIFY(allTight.distanceBound->guarantee() && allTight.warnings.empty());

        models.resize(9);
        models.push_back(named("triangle", frustratedTriangle()));
        const SurveySummary mixed = summarise(surveyModels(models), 0.1);
        VERIFY_NEAR(mixed.distanceBound->value, invertedKl(0.05, 10, 0.1), 1e-9);
        VERIFY_NEAR(mixed.notTightBound->value, invertedKl(0.1, 10, 0.1), 1e-9);
        VERIFY_NEAR(mixed.gaps.most, 0.8, 1e-9);
        VERIFY_NEAR(mixed.distances.mean, 0.05, 1e-9);
        QCOMPARE(summarise(surveyModels(models, {.tighten = true})).tight, 10);
    }

    void copiesAddNoConfidence() {
        std::vector<SurveyedModel> models = chains(5);
        const double ofFive = summarise(surveyModels(models)).distanceBound->value;
        for (int copy = 0; copy < 100; ++copy) {
            FactorGraph renamed = *models[0].graph;
            renamed.setVariableName(0, std::to_string(copy));
            models.push_back(named("copy", renamed));
        }
        const SurveySummary summary = summarise(surveyModels(models));
        QCOMPARE(summary.distinct, 5);
        QCOMPARE(summary.distanceBound->value, ofFive);
    }

    void aFileThatCannotBeReadKeepsItsRowAndCounts() {
        const Scratch scratch;
        writeModel(scratch.path("c.uai.gz"), *chains(1)[0].graph);
        scratch.write("a.uai", "MARKOV\n2\n2 x\n");
        scratch.write("b/empty.cfn", "");
        std::filesystem::create_symlink("nowhere", scratch.path("d.uai"));
        scratch.write("notes.txt", "hello");
        scratch.write(".git/hidden.uai", "");
        const ModelList list = findModels({scratch.path(""), scratch.path("missing.uai")});
        QVERIFY(list.warnings.at(0).ends_with("notes.txt"));

        const Survey survey = surveyModels(list.models);
        const SurveySummary summary = summarise(survey);
        QCOMPARE(summary.models, 5);
        QCOMPARE(summary.failed, 4);
        QVERIFY(survey.rows[0].error.starts_with(scratch.path("a.uai:3: ")));
        QCOMPARE(survey.rows[2].tight, true);
        VERIFY_NEAR(summary.distanceBound->value, invertedKl(0.8, 5, 0.05), 1e-9);
        VERIFY_NEAR(summary.notTightBound->value, invertedKl(0.8, 5, 0.05), 1e-9);

        scratch.write("bare/notes.txt", "hello");
        VERIFY_REFUSED(findModels({scratch.path("bare")}), "0", "holds no model");
        VERIFY_REFUSED(findModels({scratch.path("absent")}), "0", "no such file or folder");
    }

    void evidenceIsAppliedOnRequestAndOtherwiseMentioned() {
        const Scratch scratch;
        writeModel(scratch.path("a.uai"), frustratedTriangle());
        scratch.write("a.uai.evid", "1 0 0");
        const ModelList list = findModels({scratch.path("")});
        const SurveyRow plain = surveyModels(list.models).rows.at(0);
        QVERIFY(list.warnings.empty() && plain.warnings.at(0).ends_with("is not used"));
        QCOMPARE(plain.tight, false);
        QCOMPARE(surveyModels(list.models, {.appliesEvidence = true}).rows.at(0).tight, true);
    }

    void aHardModelStopsNothingElse() {
        std::vector<SurveyedModel> models = chains(40);
        models.insert(models.begin(), denseSpinGlass());
        const RunControl alone{.threads = 1};
        for (const Survey& survey : {surveyModels(models, {.secondsEach = 0.5}, alone),
                                     surveyModels(models, {}, alone.within(2))}) {
            const SurveySummary summary = summarise(survey);
            QCOMPARE(survey.rows[0].outcome, SurveyRow::Outcome::Stopped);
            QVERIFY(!survey.rows[0].distance && survey.rows[0].countedDistance() >= 0.5);
            QCOMPARE(summary.tight, 40);
            VERIFY_NEAR(summary.notTightBound->value, invertedKl(1.0 / 41, 41, 0.05), 1e-9);
        }
    }

    void afterAStopTheRestCountInFull() {
        const std::stop_source stop;
        std::vector<double> shares;
        const RunControl control{
            .stop = stop.get_token(), .threads = 1, .onProgress = [&](const Progress& progress) {
                shares.push_back(*progress.share);
            }};
        const Survey survey = surveyModels(chains(10), {}, control, [&](const SurveyRow& row) {
            if (row.file == "3") {
                stop.request_stop();
            }
        });
        const SurveySummary summary = summarise(survey);
        QCOMPARE(summary.tight, 4);
        QCOMPARE(summary.stopped, 6);
        VERIFY_NEAR(summary.distanceBound->value, invertedKl(0.6, 10, 0.05), 1e-9);
        QVERIFY(std::ranges::is_sorted(shares) && shares.back() == 1);
    }

    void shardsMergeIntoTheWholeAndNothingLess() {
        const Scratch scratch;
        std::vector<SurveyedModel> models = chains(5);
        models.push_back(named("triangle", frustratedTriangle()));
        models.push_back({scratch.write("broken.uai", "MARKOV x")});
        const auto shardFile = [&](int index, int count, bool tighten = false) {
            return scratch.write(
                fmt::format("{}-{}-{}.json", index, count, tighten),
                jsonOf(surveyModels(models, {.tighten = tighten, .shard = Shard{index, count}})));
        };
        for (const int count : {1, 3, 9}) {
            std::vector<std::string> files;
            for (int index = count; index > 0; --index) {
                files.push_back(shardFile(index, count));
            }
            QVERIFY(withoutTimes(mergeSurveyShards(files)) == withoutTimes(surveyModels(models)));
        }
        const std::string first = shardFile(1, 2);
        VERIFY_REFUSED(mergeSurveyShards({first}), "0", "shard 2 of 2 is missing");
        VERIFY_REFUSED(mergeSurveyShards({first, first}), "0", "given already");
        VERIFY_REFUSED(mergeSurveyShards({first, shardFile(2, 3)}), "0", "differ");
        VERIFY_REFUSED(mergeSurveyShards({first, shardFile(2, 2, true)}), "0", "differ");
        VERIFY_REFUSED(mergeSurveyShards({scratch.write("a.json", jsonOf(surveyModels(models)))}),
                       "0", "this is not what");

        Survey edited = surveyModels(models, {.shard = Shard{2, 2}});
        const auto mergeEdited = [&] {
            mergeSurveyShards({first, scratch.write("edited.json", jsonOf(edited))});
        };
        edited.rows.push_back(edited.rows.front());
        VERIFY_REFUSED(mergeEdited(), "0", "rows");
        edited.rows.resize(2);
        VERIFY_REFUSED(mergeEdited(), "0", "rows");
        models.pop_back();
        VERIFY_REFUSED(mergeSurveyShards({first, shardFile(2, 2)}), "0", "differ");
    }
};

TIGHTROPE_TEST(SurveyTest)

} // namespace tightrope::test

#include "survey_test.moc"
