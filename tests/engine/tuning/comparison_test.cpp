#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <tightrope/core/random.h>
#include <tightrope/experiment/project/project_data.h>
#include <tightrope/experiment/report/tables.h>
#include <tightrope/experiment/sweep/extension.h>
#include <tightrope/experiment/sweep/stored_queue.h>

namespace tightrope::test {

class ComparisonTest : public QObject {
    Q_OBJECT
    Scratch scratch_;
    int projects_ = 0;

    void finish(Project& project) {
        const std::string file = scratch_.path(std::to_string(++projects_) + ".tightrope");
        ProjectStore store(file);
        QVERIFY(runAndStore(project, store, unfinishedRuns(project)).empty());
        QVERIFY(ProjectStore(file).load() == project);
    }

    static Project planned(const ExperimentSpec& spec) {
        Project project;
        addExperiment(project, project.add(ProjectDataset{.synthetic = "multi-label:3:3"}), spec);
        return project;
    }

    static std::map<std::string, std::vector<double>> weightsByName(const Project& project) {
        std::map<std::string, std::vector<double>> weights;
        for (const ProjectRun& run : project.runs) {
            const RunSpec& spec = run.record->spec;
            weights[spec.structure + std::to_string(*spec.lambda) + std::to_string(spec.seed)] =
                *run.record->checkpoints.back().weights;
        }
        return weights;
    }

    const RunSpec small_{.structure = "full", .passes = 3, .examples = 15, .checkpoints = 1};

private slots:
    void intervalsCoverTheMeanAsOftenAsTheySay() {
        constexpr int trials = 4000;
        Random random(0);
        int covered = 0;
        for (int trial = 0; trial < trials; ++trial) {
            const std::array values{random.normal(), random.normal(), random.normal()};
            const MeanEstimate estimate = estimateFrom(values);
            const bool covers = std::abs(estimate.mean) <= *estimate.margin;
            QCOMPARE(covers, *estimate.p >= 0.05);
            covered += covers ? 1 : 0;
        }
        VERIFY_NEAR(1.0 * covered / trials, 0.95, 0.012);
        QVERIFY(!estimateFrom(std::array{1.0}).margin && !estimateFrom(std::array{1.0, 1.0}).p);
        QCOMPARE(estimateFrom(std::array{0.0, 0.0}).p, 1.0);
    }

    void anExtendedExperimentHasTheRunsOfAWholeOne() {
        const ExperimentSpec first{.base = small_, .sweeps = {parseSweep("lambda", "1, 0.1")}};
        Project project = planned(first);
        const ItemId id = project.experiments[0].id;
        finish(project);
        const auto earliest = project.runs[0].record->checkpoints.back().weights;
        for (const auto& [more, seeds] : {std::pair(parseSweep("lambda", "0.10 10"), 1),
                                          {parseSweep("structure", "none"), 2}}) {
            const ExperimentSpec spec = extended(project.experiment(id)->spec, {more}, seeds, 1);
            extendExperiment(project, id, planExtension(project, id, spec));
            finish(project);
        }
        Project whole = planned(
            {.base = small_,
             .sweeps = {parseSweep("lambda", "0.1 1 10"), parseSweep("structure", "full none")},
             .seeds = 2});
        finish(whole);
        QCOMPARE(project.runs.size(), 12U);
        QVERIFY(weightsByName(project) == weightsByName(whole));
        QVERIFY(project.runs[0].record->checkpoints.back().weights == earliest);
        QCOMPARE(project.runs[0].record->facts.at("runs_compared"), 12.0);
        const auto tableOf = [id](const Project& each) {
            const ExperimentResults results = experimentResults(each, id);
            return csvOf(comparisonTable(results, compareSettings(results), {}));
        };
        QCOMPARE(tableOf(project), tableOf(whole));

        const ExperimentSpec& spec = project.experiment(id)->spec;
        QVERIFY(extended(spec, {parseSweep("lambda", "1")}, 2, 1) == spec);
        VERIFY_REFUSED(extended(spec, {}, 1, 1), "0:", "takes none away");
    }

    void aControlIsNeverTheBest() {
        Project project = planned({.base = small_, .seeds = 2, .shuffledControl = true});
        finish(project);
        ExperimentResults results = experimentResults(project, project.experiments[0].id);
        for (const int row : results.groups[1].rows) {
            results.rows[row].values[*results.column("test.hamming")] = 0;
        }
        QVERIFY(results.groups[1].control);
        QCOMPARE(compareSettings(results).best, 0);
        QVERIFY(!compareSettings(results, "entity_f1").best);
        VERIFY_REFUSED(compareSettings(results, "seconds"), "0:", "choose from");
    }

    void tablesKeepTextAsText() {
        const TextTable table{.caption = "50% of $x_1$",
                              .headings = {"a|b", "n"},
                              .rows = {{"=\\input{*}\n", "-2"}, {"[<b>&]", "-"}},
                              .boldRow = 1};
        QCOMPARE(csvOf(table), "\"a|b\",n\n\"'=\\input{*}\n\",-2\n[<b>&],\n");
        QCOMPARE(markdownOf(table), R"(**50% of \$x\_1\$**

| a\|b | n |
|---|---:|
| =\\input{\*}\\n | -2 |
| **\[\<b\>\&\]** | **-** |
)");
        const QString latex = latexOf(table).c_str();
        QVERIFY(latex.contains(R"(\caption{50\% of \$x\_1\$})"));
        QVERIFY(latex.contains(R"(=\textbackslash{}input\{{*}\}\textbackslash{}n & -2 \\)"));
        QVERIFY(latex.contains(R"(\textbf{{[}\textless{}b\textgreater{}\&{]}} & )"));
    }
};

TIGHTROPE_TEST(ComparisonTest)

} // namespace tightrope::test

#include "comparison_test.moc"
