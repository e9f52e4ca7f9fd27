#pragma once

#include "ui/document/dataset_cache.h"
#include "ui/jobs/job_runner.h"
#include "ui/pages/run/run_plots.h"

#include <tightrope/experiment/project/project.h>
#include <tightrope/experiment/run/baselines.h>
#include <tightrope/experiment/run/inspector.h>

namespace tightrope::ui {

/// By what the examples are listed, worst first.
enum class Ranking { Distance, Error, Hinge };

/// Some of the examples, such as those behind a cell of the confusion table.
struct ExampleFilter {
    QString words; ///< Such as "where O is given for B-person".
    /// In order. Without it, all are listed.
    std::function<std::vector<int>(const Evaluation&)> examples;
};

/// What the panels of a run's page look at together: the run, one checkpoint and one split.
/// The data is read, and examples are solved, only once a panel asks.
class RunFocus : public QObject {
    Q_OBJECT
public:
    explicit RunFocus(std::shared_ptr<DatasetCache> datasets);

    void setRun(const ProjectRun& run, const ProjectDataset& dataset);
    const ProjectRun& run() const { return run_; }
    const RunRecord& record() const { return *run_.record; }
    const ProjectDataset& dataset() const { return dataset_; }

    /// False for parses, trees, DAGs and sets.
    bool hasFactorGraphs() const;

    /// The one chosen, or else the latest that is measured.
    std::optional<int> checkpoint() const;
    /// Choosing the latest follows the run from then on.
    void chooseCheckpoint(int index);
    void chooseCheckpointAt(double x);
    /// Where checkpoint() lies on the time axis, if one was chosen.
    std::optional<double> cursor() const;
    /// checkpoint() with its weights. If it did not keep them, inspector() recovers them, and until
    /// then this is null; if that is stopped or fails, it is a neighbour that kept its own.
    const Checkpoint* weighted() const;
    /// Whether weighted() is such a neighbour.
    bool usesNeighbour() const;
    /// Such as "All 202 held-out examples at pass 12". It needs weighted().
    QString examplesInWords(qint64 count) const;

    TimeAxis time() const { return time_; }
    void setTime(TimeAxis time);
    bool hasHeldOutData() const;
    Split split() const { return hasHeldOutData() ? split_ : Split::Train; }
    void setSplit(Split split);
    /// Turns to the split and the ranking that explain a figure, such as "test.hamming".
    void lookBehind(std::string_view figureName);
    /// Lists only these examples, until the next call of either.
    void lookAt(ExampleFilter filter, Ranking ranking);
    const ExampleFilter& filter() const { return filter_; }
    Ranking ranking() const { return ranking_; }
    /// How often those two have been called. Each time, the worst example is to be shown.
    int looksBehind() const { return looksBehind_; }

    /// The example that the pictures of outputs show.
    int example() const { return example_; }
    void chooseExample(int example);

    /// Each returns what is ready, which may be null, and starts a job for what is not. When that
    /// job ends, changed() is emitted.
    std::shared_ptr<const RunInspector> inspector();
    std::shared_ptr<const Evaluation> evaluation();
    /// Whether evaluation() is for weighted() and split(), not for an earlier choice.
    bool evaluationIsCurrent() const;
    /// What a panel that is waiting for either should say.
    QString waitingHint() const;
    /// These are filled in along with inspector().
    struct Inputs {
        RunData data;
        RunSpec chosen; ///< The run's options, with "auto" where the data would choose the same.
        std::vector<Baseline> baselines;
    };
    const Inputs& inputs() const { return inputs_; }

signals:
    void changed();

private:
    /// What an evaluation is of: a checkpoint's weights, and a split.
    using Subject = std::pair<std::shared_ptr<const std::vector<double>>, Split>;
    Subject subject() const;
    void restoreWeights();

    std::shared_ptr<DatasetCache> datasets_;
    ProjectRun run_;
    ProjectDataset dataset_;
    std::optional<int> chosen_;
    TimeAxis time_ = TimeAxis::Passes;
    Split split_ = Split::Test;
    int example_ = 0;
    Ranking ranking_ = Ranking::Distance;
    ExampleFilter filter_;
    int looksBehind_ = 0;

    JobRunner jobs_;
    Inputs inputs_;
    std::shared_ptr<const RunInspector> inspector_;
    std::shared_ptr<const Evaluation> evaluation_;
    JobRunner restoring_;
    std::optional<int> restoringIndex_;
    std::optional<Checkpoint> restored_;
    Subject evaluated_;
    Subject requested_;
    QString failure_;
};

} // namespace tightrope::ui
