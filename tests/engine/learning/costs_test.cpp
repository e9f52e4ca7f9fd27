#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <tightrope/experiment/project/project_data.h>
#include <tightrope/experiment/run/prepared_run.h>
#include <tightrope/experiment/run/run_options.h>
#include <tightrope/experiment/run/train.h>
#include <tightrope/learning/oracle.h>
#include <tightrope/structured/loss.h>
#include <tightrope/structured/synthetic.h>

#include <fmt/format.h>

namespace tightrope::test {

class CostsTest : public QObject {
    Q_OBJECT

    static Figures endOf(const RunSpec& spec, const RunData& data) {
        return train({spec}, data, {}, {.curves = false}).checkpoints.back().figures;
    }

    static std::string rulesIn(std::string_view text) {
        const Scratch scratch;
        return typedValue(findRunOption("costs"), scratch.write("costs.csv", text));
    }

    /// Each of two labels is on in about 8% of the rows, and nowhere is it likelier than not.
    static RunData rareAndOverlapping(const Scratch& scratch) {
        Random random(1);
        std::string text = "a,b,p,q\n";
        for (int row = 0; row < 400; ++row) {
            const std::array inputs{random.uniform(), random.uniform()};
            text += fmt::format("{},{},{:d},{:d}\n", inputs[0], inputs[1],
                                inputs[0] > 0.75 && random.chance(0.3),
                                inputs[1] > 0.75 && random.chance(0.3));
        }
        return importData(scratch.write("rare.csv", text), "", {.labels = "-2"}).data;
    }

    /// As docs/training.md defines it, over every labelling of binary variables.
    static double hingeByEnumeration(const Problem& problem, const Assignment& truth,
                                     const std::array<double, 2>& costByTruth, bool inTable) {
        const int count = static_cast<int>(truth.size());
        const bool mostlyOff = 2 * std::ranges::count(truth, 0) >= count;
        const double median = inTable ? costByTruth[mostlyOff ? 0 : 1] : 1;
        double joint = 0;
        double alone = 0;
        for (int wrong = 1; wrong < 1 << count; ++wrong) {
            Assignment answer = truth;
            double cost = 0;
            double capped = 0;
            for (int variable = 0; variable < count; ++variable) {
                if ((wrong >> variable & 1) != 0) {
                    answer[variable] = 1 - truth[variable];
                    cost += costByTruth[truth[variable]];
                    capped += std::min(median, costByTruth[truth[variable]]);
                }
            }
            const double lead = problem.score(answer) - problem.score(truth);
            joint = std::max(joint, (inTable ? capped : cost) / count + median * lead);
            if (inTable && (wrong & (wrong - 1)) == 0) {
                alone += (cost - capped) * std::max(0.0, 1.0 / count + lead);
            }
        }
        return joint + alone;
    }

private slots:
    void theHingeAndItsSlopeAreThoseOfEnumeration() {
        for (const bool inTable : {true, false}) {
            const RunData data =
                generateData(inTable ? "multi-label:5:2" : "planted-clique", {.examples = 40});
            const auto states = labelSchemeOf(*data.train).variables.front().states;
            const std::string costs = costsText(
                std::array{CostRule{states[0].name, "", 0.5}, CostRule{states[1].name, "", 3}});
            const PreparedRun run({{.costs = costs}}, data);
            const GraphSet& graphs = run.taught->graphs();
            Oracle oracle(graphs, Inference::Exact);
            for (int example = 0; example < graphs.size(); ++example) {
                const auto weights = randomWeights({.randomScale = 0.3}, run.dimension(), example);
                const Assignment& truth = graphs.labels(example);
                Direction slope;
                const double hinge = oracle.hinge(example, weights, truth, {}, &slope).value();
                const Problem& problem = oracle.load(example, weights);
                VERIFY_NEAR(Loss(truth, graphs.costs()).weight() * hinge,
                            hingeByEnumeration(problem, truth, {0.5, 3}, inTable), 1e-8);
                double alongSlope = slope.loss;
                for (std::size_t at = 0; at < slope.amounts.size(); ++at) {
                    alongSlope += slope.amounts[at] * problem.scores[slope.coordinates[at]];
                }
                VERIFY_NEAR(alongSlope, hinge, 1e-8);
            }
        }
    }

    void balancedCostsFindRareLabelsWhereTheClassesOverlap() {
        const Scratch scratch;
        const RunData data = rareAndOverlapping(scratch);
        QCOMPARE(endOf({}, data).at("train.recall"), 0.0);
        const Figures proven = endOf({.costs = "balanced", .lambda = 0.05}, data);
        QVERIFY(proven.at("train.recall") > 0.8);
        const Figures descent = endOf(
            {.trainer = "subgradient", .costs = "balanced", .lambda = 0.05, .passes = 60}, data);
        QVERIFY(descent.at("primal") >= proven.at("dual"));
        QVERIFY(descent.at("primal") <= 1.05 * proven.at("dual"));
    }

    void withOneLabelACostIsAnInstanceWeight() {
        auto data =
            std::make_shared<Dataset>(*generateData("multi-label:1:3", {.examples = 60}).train);
        const Figures costed = endOf({.costs = "on>off:3", .lambda = 0.1, .gap = 1e-6}, {data});
        double mean = 0;
        for (Example& example : data->examples) {
            example.weight = example.labels[0] == 1 ? 3 : 1;
            mean += example.weight / data->size();
        }
        VERIFY_NEAR(mean * endOf({.lambda = 0.1 / mean, .gap = 1e-6}, {data}).at("primal"),
                    costed.at("primal"), 1e-5);
    }

    void boundsKeepThePlainHingeAndTheirBall() {
        const RunData data = generateData("planted-clique", {.examples = 40});
        const RunRecord record =
            train({{.costs = "*>*:400", .lambda = 0.01, .checkpoints = 1}}, data);
        const Checkpoint& last = record.checkpoints.back();
        const PreparedRun plain({}, data);
        Oracle oracle(plain.train.graphs(), Inference::Relaxed);
        double mean = 0;
        for (int example = 0; example < 40; ++example) {
            mean +=
                *oracle.hinge(example, *last.weights, plain.train.graphs().labels(example), {}) /
                40;
        }
        VERIFY_NEAR(last.figures.at("mean_hinge"), mean, 1e-9);
        QVERIFY(last.figures.at("weight_norm") > 10);
        for (const BoundReport& report : boundsAt(record, 0)) {
            QCOMPARE(report.guarantee(), report.name.starts_with("held-out"));
        }
    }

    void aRuleThatNamesBothStatesOutranksTheOthers() {
        const LabelScheme scheme{.variables = {{"tag", {{"a"}, {"b"}, {"c"}}}}};
        const Costs costs(parseCosts("a>b:0.25;a>*:2;*>c:0.5;*>*:7").value().rules, scheme);
        QCOMPARE(costs.of(0, 0, 1), 0.25);
        QCOMPARE(costs.of(0, 0, 2), 0.5);
        QCOMPARE(costs.of(0, 2, 1), 7.0);
        QCOMPARE(costs.of(0, 2, 2), 0.0);
        QCOMPARE(costs.most(0, 0), 0.5);
    }

    void aFileIsAListOrAMatrix() {
        const std::string both = "off>on:1;on>off:2.5";
        QCOMPARE(rulesIn("off,on,1\non,off,2.5\n"), both);
        QCOMPARE(rulesIn("# Ours\nTruth;Prediction;Cost\r\noff;on;1\r\non;off;2,5\r\n"), both);
        QCOMPARE(rulesIn("predicted,real,cost\non,off,1\noff,on,2.5\n"), both);
        QCOMPARE(rulesIn("cost,note,truth,prediction\n1,,off,on\n2.5,bad,on,off\n"), both);
        QCOMPARE(rulesIn(",off,on\noff,0,1\non,2.5,0\n"), both);
        QCOMPARE(rulesIn("truth,0,1\n0,0,1\n1,2.5,0\n"), "0>1:1;1>0:2.5");
        QCOMPARE(rulesIn("#,\",\",2\n*,a b,3\n"), "#>%2C:2;*>a%20b:3");
        QCOMPARE(parseCosts("#>%2C:2").value().rules.front().answer, ",");
    }

    void unsoundCostsAreRefused() {
        VERIFY_REFUSED(rulesIn("a,b,high\nb,a,1\n"), "1", "must be a number");
        VERIFY_REFUSED(rulesIn("a,b,1\nb,a,-1\n"), "2", "from 0");
        VERIFY_REFUSED(rulesIn("a,b,1\na,b,2\n"), "2", "line 1 already");
        VERIFY_REFUSED(rulesIn("a,b,1\na,a,2\n"), "2", "must cost 0");
        VERIFY_REFUSED(rulesIn("a,b,1\nb,a\n"), "2", "needs 3");
        VERIFY_REFUSED(rulesIn("truth,prediction,cost\n"), "0", "no costs");
        VERIFY_REFUSED(typedValue(findRunOption("costs"), "absent.csv"), "0", "no file");
        const RunData data = generateData("multi-label:2:2", {.examples = 5});
        VERIFY_REFUSED(train({{.costs = "yes>no:2"}}, data), "0", "no 'yes'");
        VERIFY_REFUSED(train({{.trainer = "max-all", .costs = "balanced"}}, data), "0", "alike");
    }
};

TIGHTROPE_TEST(CostsTest)

} // namespace tightrope::test

#include "costs_test.moc"
