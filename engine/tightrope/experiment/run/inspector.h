#pragma once

#include <tightrope/core/run_control.h>
#include <tightrope/experiment/run/run_record.h>
#include <tightrope/learning/example_figures.h>
#include <tightrope/learning/scoring/label_scores.h>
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

/// The variables that the rounded relaxation gets wrong, by cause.
struct ErrorSplit {
    std::int64_t variables = 0;  ///< All that have a label, right or wrong.
    std::int64_t model = 0;      ///< The exact answer is wrong there too.
    std::int64_t relaxation = 0; ///< The exact answer is right; the marginals prefer another state.
    std::int64_t rounding = 0;   ///< The exact answer is right; the rounding broke a tie badly.
    std::int64_t unproven = 0;   ///< No exact answer was affordable.
};

/// The examples, in order, in which one label causes trouble.
struct LabelTrouble {
    std::vector<int> wrong;      ///< It is missed, or given where it is not true.
    std::vector<int> fractional; ///< The relaxed solution holds a fraction of it.
};

struct Evaluation {
    std::vector<ExampleFigures> examples;
    LabelScores scores;
    std::vector<LabelTrouble> trouble; ///< For each of the model's labels.
    /// The examples behind each cell of `scores.confusion`, in order.
    std::map<std::pair<int, int>, std::vector<int>> confused;
    ErrorSplit errors;
};

struct NamedWeight {
    std::string name;
    double value = 0;
    int index = 0; ///< Its place among the weights.
};

struct MappedData;
struct PreparedRun;
class WeightReplay;

/// `name` serves if the example has none.
ExampleModel exampleModel(const MappedData& data, const LabelScheme& scheme,
                          std::span<const double> weights, int index, std::string name);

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

    /// One of the record's checkpoints, with its weights if WeightReplay can recover them.
    Checkpoint restored(const RunRecord& record, int index, const RunControl& control = {}) const;

    /// These throw Error if the checkpoint's weights were not kept.
    ExampleModel model(const Checkpoint& checkpoint, Split split, int index) const;
    /// The relaxed solution as training measures it, laid out as compile(model().graph) is.
    Marginals marginals(const Checkpoint& checkpoint, Split split, int index,
                        const RunControl& control = {}) const;
    /// The answer that those marginals are rounded to.
    Assignment rounding(Split split, int index, std::span<const double> marginals) const;
    Evaluation evaluate(const Checkpoint& checkpoint, Split split,
                        const RunControl& control = {}) const;
    /// The `limit` largest in size, largest first. Works for every kind of run. With `wanted`, only
    /// those that are not 0 and whose names it accepts.
    std::vector<NamedWeight>
    largestWeights(const Checkpoint& checkpoint, int limit,
                   const std::function<bool(const std::string&)>& wanted = {},
                   const RunControl& control = {}) const;
    /// The example's name, its words and its true labels, to search in.
    std::string textOf(Split split, int index) const;

private:
    friend class OutputInspector;

    std::shared_ptr<const PreparedRun> run_;
    LabelScheme scheme_;
    std::shared_ptr<WeightReplay> replay_;
};

} // namespace tightrope
