#include "ui/pages/run/run_focus.h"

#include "ui/support/numbers.h"

#include <algorithm>
#include <cmath>

namespace tightrope::ui {

RunFocus::RunFocus(std::shared_ptr<DatasetCache> datasets) : datasets_(std::move(datasets)) {
    for (JobRunner* runner : {&jobs_, &restoring_}) {
        connect(runner, &JobRunner::failed, this, [this](const QString& message) {
            failure_ = message;
            emit changed();
        });
    }
}

void RunFocus::setRun(const ProjectRun& run, const ProjectDataset& dataset) {
    const bool relinked = dataset.train != dataset_.train || dataset.test != dataset_.test;
    if (run.record == run_.record && run.name == run_.name && !relinked) {
        return;
    }
    if (run.id != run_.id || run.record->spec != record().spec || relinked) {
        jobs_.cancel();
        restoring_.cancel();
        restored_.reset();
        inspector_.reset();
        evaluation_.reset();
        evaluated_ = {};
        failure_.clear();
    }
    run_ = run;
    dataset_ = dataset;
    if (chosen_ >= record().lastMeasured()) {
        chosen_.reset();
    }
    emit changed();
}

bool RunFocus::hasFactorGraphs() const {
    return usesFactorGraphs(dataset_, record().spec);
}

std::optional<int> RunFocus::checkpoint() const {
    return chosen_ ? chosen_ : record().lastMeasured();
}

void RunFocus::chooseCheckpoint(int index) {
    const bool earlier = index >= 0 && index < record().lastMeasured().value_or(0);
    chosen_ = earlier ? std::optional(index) : std::nullopt;
    if (chosen_ != restoringIndex_) {
        restoring_.cancel();
        restored_.reset();
    }
    emit changed();
}

void RunFocus::chooseCheckpointAt(double x) {
    const auto& checkpoints = record().checkpoints;
    const auto nearest = std::ranges::min_element(
        checkpoints, {}, [&](const Checkpoint& each) { return std::abs(timeOf(each, time_) - x); });
    chooseCheckpoint(static_cast<int>(nearest - checkpoints.begin()));
}

std::optional<double> RunFocus::cursor() const {
    return chosen_ ? std::optional(timeOf(record().checkpoints[*chosen_], time_)) : std::nullopt;
}

const Checkpoint* RunFocus::weighted() const {
    const std::optional<int> wanted = checkpoint();
    if (chosen_ && !record().checkpoints[*chosen_].weights) {
        if (!restored_) {
            return nullptr;
        }
        if (restored_->weights) {
            return &*restored_;
        }
    }
    const Checkpoint* nearest = nullptr;
    for (int index = 0; wanted && index < std::ssize(record().checkpoints); ++index) {
        const Checkpoint& each = record().checkpoints[index];
        if (each.weights && (each.measured() || nearest == nullptr)) {
            nearest = &each;
            if (index >= *wanted) {
                break;
            }
        }
    }
    return nearest;
}

bool RunFocus::usesNeighbour() const {
    return weighted() != nullptr &&
           timeOf(*weighted(), TimeAxis::Passes) !=
               timeOf(record().checkpoints[*checkpoint()], TimeAxis::Passes);
}

QString RunFocus::examplesInWords(qint64 count) const {
    return (split() == Split::Test ? Tr::tr("All %Ln held-out example(s) at pass %1", "", count)
                                   : Tr::tr("All %Ln training example(s) at pass %1", "", count))
        .arg(formatFigure(timeOf(*weighted(), TimeAxis::Passes)));
}

void RunFocus::restoreWeights() {
    if (!chosen_ || weighted() != nullptr || restoring_.busy() || !failure_.isEmpty()) {
        return;
    }
    restoringIndex_ = chosen_;
    restoring_.start(
        Tr::tr("Recovering a checkpoint's weights"),
        [inspector = inspector_, record = run_.record, index = *chosen_](const JobContext& job) {
            return inspector->restored(*record, index, job.control);
        },
        [this](Checkpoint checkpoint) {
            restored_ = std::move(checkpoint);
            emit changed();
        });
}

void RunFocus::setTime(TimeAxis time) {
    time_ = time;
    emit changed();
}

bool RunFocus::hasHeldOutData() const {
    return figure(record().facts, "test_examples").value_or(0) > 0;
}

void RunFocus::setSplit(Split split) {
    split_ = split;
    example_ = 0;
    evaluation_.reset();
    evaluated_ = {};
    emit changed();
}

void RunFocus::lookBehind(std::string_view figureName) {
    using enum FigureId;
    const FigureInfo* info = findFigure(figureName);
    const FigureId id = info != nullptr ? info->id : Primal;
    filter_ = {};
    ranking_ = (id >= Hamming && id <= EntityRecall) || id == L1 ? Ranking::Error
               : id == IntegralityDistance || id == DistanceUpper || id == IntegralShare
                   ? Ranking::Distance
                   : Ranking::Hinge;
    ++looksBehind_;
    const Split measuredOn = figureName.starts_with("test.") ? Split::Test : Split::Train;
    measuredOn != split() ? setSplit(measuredOn) : emit changed();
}

void RunFocus::lookAt(ExampleFilter filter, Ranking ranking) {
    filter_ = std::move(filter);
    ranking_ = ranking;
    ++looksBehind_;
    emit changed();
}

void RunFocus::chooseExample(int example) {
    example_ = example;
    emit changed();
}

RunFocus::Subject RunFocus::subject() const {
    const Checkpoint* checkpoint = weighted();
    return {checkpoint != nullptr ? checkpoint->weights : nullptr, split()};
}

std::shared_ptr<const RunInspector> RunFocus::inspector() {
    if (!inspector_ && !jobs_.busy() && failure_.isEmpty() && checkpoint()) {
        jobs_.start(
            {},
            [record = run_.record, dataset = dataset_,
             datasets = datasets_](const JobContext& job) {
                const RunData data = datasets->load(dataset, record->spec, job.control);
                return std::pair(std::make_shared<const RunInspector>(*record, data),
                                 Inputs{data, withoutDefaults(record->spec, *data.train),
                                        baselinesFor(record->spec, *data.train)});
            },
            [this](std::pair<std::shared_ptr<const RunInspector>, Inputs> loaded) {
                std::tie(inspector_, inputs_) = std::move(loaded);
                emit changed();
            });
    }
    if (inspector_) {
        restoreWeights();
    }
    return inspector_;
}

std::shared_ptr<const Evaluation> RunFocus::evaluation() {
    if (!inspector() || !inspector_->hasFactorGraphs() || weighted() == nullptr ||
        evaluationIsCurrent() || !failure_.isEmpty()) {
        return evaluation_;
    }
    // A running training would otherwise supersede every evaluation before it could finish.
    const bool following = !chosen_ && !record().finished() && requested_.second == split();
    if (jobs_.busy() && (following || requested_ == subject())) {
        return evaluation_;
    }
    requested_ = subject();
    jobs_.start(
        {},
        [inspector = inspector_, checkpoint = *weighted(), split = split()](const JobContext& job) {
            return inspector->evaluate(checkpoint, split, job.control);
        },
        [this](Evaluation evaluation) {
            if (requested_.second == split()) {
                evaluation_ = std::make_shared<const Evaluation>(std::move(evaluation));
                evaluated_ = requested_;
            }
            emit changed();
        });
    return evaluation_;
}

bool RunFocus::evaluationIsCurrent() const {
    return evaluation_ && evaluated_ == subject();
}

QString RunFocus::waitingHint() const {
    if (!failure_.isEmpty()) {
        return failure_;
    }
    if (!checkpoint()) {
        return Tr::tr("This fills in once training has measured its first checkpoint.");
    }
    if (restoring_.busy()) {
        return Tr::tr("So large a model keeps few weights, so it is training again up to pass %1…")
            .arg(formatFigure(timeOf(record().checkpoints[*restoringIndex_], TimeAxis::Passes)));
    }
    return inspector_ ? Tr::tr("Solving the examples at this checkpoint…")
                      : Tr::tr("Reading the data…");
}

} // namespace tightrope::ui
