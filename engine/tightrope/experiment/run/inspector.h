#pragma once

#include <tightrope/core/run_control.h>
#include <tightrope/experiment/run/run_record.h>
#include <tightrope/learning/example_figures.h>
#include <tightrope/structured/dataset.h>

namespace tightrope {

/// One example under one checkpoint's weights.
struct ExampleModel {
    std::string name;
    FactorGraph graph; ///< With the names of its labels, or its words.
    Assignment truth;  ///< Empty unless every label is known.
    int gridWidth = 0;
    bool isSequence = false;
};

struct LabelScore {
    std::string name;
    /// Counts of variables. In multi-label data a label is positive when it is on.
    std::int64_t truePositives = 0;
    std::int64_t falsePositives = 0;
    std::int64_t falseNegatives = 0;

    /// Nothing where the denominator is 0.
    std::optional<double> precision() const;
    std::optional<double> recall() const;
    std::optional<double> f1() const;
};

/// The variables that the rounded relaxation gets wrong, by cause.
struct ErrorSplit {
    std::int64_t variables = 0;  ///< All that have a label, right or wrong.
    std::int64_t model = 0;      ///< The exact answer is wrong there too.
    std::int64_t relaxation = 0; ///< The exact answer is right; the marginals prefer another state.
    std::int64_t rounding = 0;   ///< The exact answer is right; the rounding broke a tie badly.
    std::int64_t unproven = 0;   ///< No exact answer was affordable.
};

struct Evaluation {
    std::vector<ExampleFigures> examples;
    std::vector<LabelScore> labels;
    /// confusion[truth][predicted] over `classes`: the labels, or "off" and "on" in multi-label
    /// data. Labels that training never saw share a last class.
    std::vector<std::string> classes;
    std::vector<std::vector<std::int64_t>> confusion;
    ErrorSplit errors;
};

struct NamedWeight {
    std::string name;
    double value = 0;
    int index = 0; ///< Its place among the weights.
};

struct PreparedRun;

/// Looks into a run's examples. Making one maps the data to features, so keep it, and make it off
/// the GUI thread. It serves every checkpoint of the run, later ones too, from any number of
/// threads.
class RunInspector {
public:
    /// Throws Error if the data is not what the record was trained on.
    RunInspector(const RunRecord& record, const RunData& data);

    int exampleCount(Split split) const;
    /// As read or generated: for its name, line, words or pixels.
    const Example& example(Split split, int index) const;
    /// False for parses, trees, DAGs and sets, which OutputInspector shows instead.
    bool hasFactorGraphs() const;

    /// These throw Error if the checkpoint's weights were not kept.
    ExampleModel model(const Checkpoint& checkpoint, Split split, int index) const;
    /// The relaxed solution as training measures it, laid out as compile(model().graph) is.
    Marginals marginals(const Checkpoint& checkpoint, Split split, int index,
                        const RunControl& control = {}) const;
    Evaluation evaluate(const Checkpoint& checkpoint, Split split,
                        const RunControl& control = {}) const;
    /// The `limit` largest in size, largest first. Works for every kind of run.
    std::vector<NamedWeight> largestWeights(const Checkpoint& checkpoint, int limit) const;

private:
    friend class OutputInspector;

    std::shared_ptr<const PreparedRun> run_;
};

} // namespace tightrope
