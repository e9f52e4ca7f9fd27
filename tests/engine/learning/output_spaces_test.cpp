#include "tests/support/test.h"

#include <tightrope/experiment/run/output_inspector.h>
#include <tightrope/experiment/run/prepared_run.h>
#include <tightrope/experiment/run/reproduce.h>
#include <tightrope/experiment/run/train.h>
#include <tightrope/structured/outputs/families.h>
#include <tightrope/structured/synthetic.h>

#include <bit>

namespace tightrope::test {
namespace {

bool isAcyclic(std::vector<Element> arcs) {
    const auto removeSources = [&] {
        const std::vector<Element> before = arcs;
        return std::erase_if(arcs, [&](Element arc) {
            return std::ranges::count(before, arc.from, &Element::to) == 0;
        });
    };
    while (removeSources() > 0) {
    }
    return arcs.empty();
}

/// By trying every set of arcs, in the order of their bitmasks.
std::vector<Output> graphsByBruteForce(const Family& family, int parents) {
    std::vector<Output> outputs;
    for (unsigned mask = 0; mask < 1U << family.elementCount(); ++mask) {
        if (std::popcount(mask) != family.outputSize()) {
            continue;
        }
        Output output;
        std::vector<Element> arcs;
        bool fits = true;
        for (unsigned rest = mask; rest != 0 && fits; rest &= rest - 1) {
            const int to =
                arcs.emplace_back(family.element(output.emplace_back(std::countr_zero(rest)))).to;
            fits = std::ranges::count(arcs, to, &Element::to) <= parents;
        }
        if (fits && isAcyclic(arcs)) {
            outputs.push_back(output);
        }
    }
    return outputs;
}

/// Pearson's statistic, in deviations from its mean under uniformity.
double unevenness(const std::map<Output, int>& counts, double outputs, double draws) {
    const double expected = draws / outputs;
    double statistic = (outputs - static_cast<double>(counts.size())) * expected;
    for (const auto& [output, count] : counts) {
        statistic += (count - expected) * (count - expected) / expected;
    }
    return (statistic - (outputs - 1)) / std::sqrt(2 * (outputs - 1));
}

RunData tinySentences() {
    auto data = std::make_shared<Dataset>(Dataset{.kind = DataKind::Sequences});
    Random random(1);
    for (const int words : {5, 5, 5, 4, 2, 1}) {
        Example& example = data->examples.emplace_back();
        for (const int parent : randomTree(words, random)) {
            example.heads.push_back(parent + 1);
            example.tokens.push_back(
                {.form = std::to_string(random.below(9)), .tag = std::to_string(random.below(3))});
        }
    }
    return {data};
}

/// Small spaces of every kind.
std::vector<std::unique_ptr<PreparedRun>> smallRuns() {
    std::vector<std::unique_ptr<PreparedRun>> runs;
    for (const char* name :
         {"trees:4", "dags:4:2", "sets:7:3", "multi-label:5:2", "segmentation:2"}) {
        runs.push_back(std::make_unique<PreparedRun>(RunRecord{{.trainer = "max-random"}},
                                                     generateData(name, {.examples = 4})));
    }
    for (const char* parts : {"arcs", "second-order"}) {
        runs.push_back(std::make_unique<PreparedRun>(
            RunRecord{{.trainer = "max-random", .parts = parts}}, tinySentences()));
    }
    return runs;
}

std::map<Output, int> sampleWidely(const OutputSpace& space, int draws) {
    std::map<Output, int> counts;
    Random random(7);
    for (int draw = 0; draw < draws; ++draw) {
        ++counts[space.sample(random)];
    }
    return counts;
}

int elementsChanged(const OutputSpace& space, const Output& from, const Output& to) {
    const std::vector<Element> before = space.elements(from);
    return static_cast<int>(std::ranges::count_if(space.elements(to), [&](Element element) {
        return std::ranges::count(before, element) == 0;
    }));
}

} // namespace

class OutputSpacesTest : public QObject {
    Q_OBJECT

    static void checkExactMethods(const OutputSpace& space, const Output& truth,
                                  const std::map<Output, int>& all) {
        double highest = forbidden;
        double maxAll = 0;
        for (const auto& [output, count] : all) {
            highest = std::max(highest, space.score(output));
            if (space.partDistance(output) >= space.score(truth) - space.score(output)) {
                maxAll = std::max(maxAll, space.distortion(output));
            }
        }
        VERIFY_NEAR(space.score(space.best({})), highest, 1e-9);
        QVERIFY(space.maxAll() >= maxAll && space.maxAll() <= maxAll + 0.25);
        for (int variant = 0; variant < 6; ++variant) {
            const OutputObjective objective{static_cast<OutputLoss>(variant % 3), variant >= 3};
            const auto hingeOf = [&](const Output& output) {
                return objective.hinge(space.distortion(output), space.partDistance(output),
                                       space.score(truth) - space.score(output));
            };
            double largest = 0;
            for (const auto& [output, count] : all) {
                largest = std::max(largest, hingeOf(output));
            }
            const Violation worst = space.mostViolating(objective, {});
            VERIFY_NEAR(hingeOf(worst.output), worst.hinge, 1e-8);
            QVERIFY(worst.hinge <= largest + 1e-8 && largest <= worst.upperBound + 1e-8);
            QVERIFY(worst.upperBound <= 1.5 * largest + 1);
        }
    }

private slots:
    void familiesHaveTheRightOutputsAndSwaps() {
        QCOMPARE(spanningTrees(6)->enumerate().size(), 7776);
        QCOMPARE(fullDags(5, 2)->enumerate().size(), 1280);
        QCOMPARE(fixedSizeSets(15, 4)->enumerate().size(), 1365);
        for (const auto& [family, parents] : {std::pair(spanningTrees(5), 1),
                                              {fullDags(5, 2), 2},
                                              {fullDags(4, 1), 1},
                                              {fullDags(5, 3), 3},
                                              {fullDags(4, 3), 3}}) {
            const std::vector<Output> outputs = graphsByBruteForce(*family, parents);
            QVERIFY(family->enumerate() == outputs);
            VERIFY_NEAR(family->logCount(), std::log(outputs.size()), 1e-9);
            std::vector<Swap> swaps;
            for (std::size_t at = 0; at < outputs.size(); at += 37) {
                family->listSwaps(outputs[at], swaps);
                const auto neighbours = std::ranges::count_if(outputs, [&](const Output& other) {
                    return std::ranges::count_if(other, [&](int element) {
                               return !std::ranges::binary_search(outputs[at], element);
                           }) == 1;
                });
                QCOMPARE(std::ssize(swaps), neighbours);
            }
            std::map<Output, int> counts;
            Random random(3);
            for (int draw = 0; draw < 30'000; ++draw) {
                ++counts[family->sample(random)];
            }
            QVERIFY(std::ranges::all_of(counts, [&](const auto& entry) {
                return std::ranges::binary_search(outputs, entry.first, precedes);
            }));
            QVERIFY(std::abs(unevenness(counts, outputs.size(), 30'000)) < 4);
        }
    }

    void largeGraphsSwapAsBruteForceDoes() {
        for (const auto& [family, parents] :
             {std::pair(spanningTrees(66), 1), {fullDags(66, 2), 2}}) {
            Random random(5);
            const Output output = family->sample(random);
            std::vector<Element> arcs;
            for (const int number : output) {
                arcs.push_back(family->element(number));
            }
            QCOMPARE(std::ssize(arcs), family->outputSize());
            QVERIFY(isAcyclic(arcs));
            std::vector<Swap> swaps;
            family->listSwaps(output, swaps);
            for (const int position : {0, 31, 64}) {
                std::vector<Element> changed = arcs;
                for (int added = 0; added < family->elementCount(); ++added) {
                    changed[position] = family->element(added);
                    const bool allowed = !std::ranges::binary_search(output, added) &&
                                         std::ranges::count(changed, changed[position].to,
                                                            &Element::to) <= parents &&
                                         isAcyclic(changed);
                    const auto listed = std::ranges::count_if(swaps, [&](Swap swap) {
                        return swap.position == position && swap.added == added;
                    });
                    QCOMPARE(listed, allowed ? 1 : 0);
                }
            }
        }
        // A DAG with one parent each is a tree, and Cayley counted those.
        VERIFY_NEAR(fullDags(200, 1)->logCount(), 199 * std::log(200), 1e-8);
    }

    void partsShareWeightsInTheLargestSpaces() {
        const RunData data = generateData("sets:5000:3", {.examples = 2});
        const PreparedRun run({}, data);
        QVERIFY(run.facts.at("parts") > run.facts.at("dimension"));
        const std::vector<double> weights = randomWeights(run.settings, run.dimension(), 0);
        const auto space = run.train.examples->space(0, weights, 2);
        Output top{7, 2500, 4999};
        space->climb(top, nullptr, {});
        for (int item = 0; item < 5000; ++item) {
            for (int position = 0; position < 3 && std::ranges::count(top, item) == 0; ++position) {
                Output other = top;
                other[position] = item;
                std::ranges::sort(other);
                QVERIFY(space->score(other) <= space->score(top) + 1e-8);
            }
        }
        std::vector<Feature> terms;
        space->listFeatures(top, 2, terms);
        double score = 0;
        for (const auto [index, value] : terms) {
            score += weights[index] * value;
        }
        VERIFY_NEAR(score, space->score(top), 1e-9);
        // Few outputs can still have too many parts to list.
        QVERIFY(
            fixedSizeSets(600, 598)->whyNotListed().value().starts_with("an example has 179700"));
    }

    void everySpaceAgreesWithBruteForce() {
        for (const auto& run : smallRuns()) {
            const OutputSet& outputs = *run->train.examples;
            const std::vector<double> weights = randomWeights(run->settings, run->dimension(), 0);
            for (int example = 0; example < outputs.size(); ++example) {
                const double scale = std::pow(3.0, example % 3 - 1);
                const auto space = outputs.space(example, weights, scale);
                const double count = std::round(std::exp(outputs.logCount(example)));
                const std::map<Output, int> all =
                    sampleWidely(*space, static_cast<int>(15 * count));
                QCOMPARE(static_cast<double>(all.size()), count);
                QVERIFY(count < 10 || std::abs(unevenness(all, count, 15 * count)) < 4);
                QCOMPARE(space->partDistance(outputs.truth(example)), 0.0);

                std::vector<Output> path{all.begin()->first};
                Output top = path.front();
                space->climb(top, &path, {});
                QVERIFY(top == path.back() && all.contains(top));
                for (std::size_t step = 1; step < path.size(); ++step) {
                    QVERIFY(space->score(path[step]) > space->score(path[step - 1]));
                }
                for (const auto& [other, draws] : all) {
                    QVERIFY(elementsChanged(*space, top, other) != 1 ||
                            space->score(other) <= space->score(top) + 1e-8);
                }
                std::vector<Feature> terms;
                space->listFeatures(top, scale, terms);
                double score = 0;
                for (const auto [index, value] : terms) {
                    score += weights[index] * value;
                }
                VERIFY_NEAR(score, space->score(top), 1e-9);
                if (!outputs.whyNoDecoder()) {
                    checkExactMethods(*space, outputs.truth(example), all);
                }
            }
        }
    }

    void figuresAndPicturesAgree() {
        const RunData data = generateData("trees:5", {.examples = 20});
        const RunRecord record = train({{.checkpoints = 1}}, data);
        const Checkpoint& last = record.checkpoints.back();
        QVERIFY(last.figures.at("train.max_random") <= last.figures.at("train.max_all"));
        QVERIFY(last.figures.at("train.gibbs_interval") > 0);
        QVERIFY(last.figures.at("weight_angle") < 80);
        const std::vector<BoundReport> bounds = boundsAt(record, 0);
        QCOMPARE(bounds.size(), 5);
        for (const BoundReport& bound : bounds) {
            QCOMPARE(bound.guarantee(), bound.name != "honorio-jaakkola");
        }

        const OutputInspector inspector(RunInspector(record, data));
        double distortion = 0;
        for (int index = 0; index < 20; ++index) {
            const Decoding decoding = inspector.decode(last, Split::Test, index);
            distortion += decoding.decoded.distortion / 20;
            QCOMPARE(static_cast<double>(decoding.proposals.size()), last.figures.at("proposals"));
            QVERIFY(inspector.climb(last, Split::Test, index, 2).back().elements ==
                    decoding.proposals[2].elements);
        }
        VERIFY_NEAR(distortion, last.figures.at("test.hamming"), 1e-12);
        const auto certain = [&](double alpha) {
            return std::ranges::count(inspector.frequencies(last, Split::Test, 0, alpha, 40), 1.0,
                                      &ElementFrequency::share);
        };
        QCOMPARE(certain(1e6), 4);
        QCOMPARE(certain(0), 0);
        const ProposalCurve curve = inspector.proposalCurve(last, Split::Test, std::vector{1, 60});
        VERIFY_NEAR(curve.trials[1].distortion, curve.exact.value().distortion, 0.03);
    }

    void setsReproduceThePublishedTable() {
        int calls = 0;
        const std::vector<TableRow> table = reproduceRandomOutputs(
            {.spaces = {"sets"}, .repetitions = 8}, {}, [&](const auto&) { ++calls; });
        QCOMPARE(calls, 8);
        for (const TableRow& row : table) {
            VERIFY_NEAR(*row.testDistortion.mean, *row.testDistortion.published, 0.06);
        }
        VERIFY_NEAR(*table[0].angle.mean, 65, 3.5);
        VERIFY_NEAR(*table[1].angle.mean, 30, 3.5);
        const auto ablation =
            reproduceRandomOutputs({.spaces = {"sets"}, .repetitions = 4, .withoutH = true});
        VERIFY_NEAR(*ablation[0].testDistortion.mean, *ablation[2].testDistortion.mean, 0.05);
    }
};

TIGHTROPE_TEST(OutputSpacesTest)

} // namespace tightrope::test

#include "output_spaces_test.moc"
