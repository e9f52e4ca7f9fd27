#pragma once

#include <tightrope/learning/figures.h>
#include <tightrope/learning/settings.h>
#include <tightrope/structured/saved_state.h>

namespace tightrope {

class Task;

/// A trainer works in small steps. Its state after a given number of them depends neither on
/// threads, nor on stops, nor on having been saved and loaded.
class Trainer {
public:
    virtual ~Trainer() = default;

    /// Takes one step, or none if it is stopped first.
    virtual void step(const RunControl& control) = 0;
    /// Calls to inference so far, over the number of examples.
    virtual double passes() const = 0;
    virtual std::vector<double> weights() const = 0;
    /// A lower bound on the objective, if the method gives one.
    virtual std::optional<double> dual() const { return std::nullopt; }
    virtual bool converged() const { return false; }
    /// Carries on from here after the settings' lambda has changed, counting passes from 0 again.
    /// False if the method cannot, and a new trainer is needed.
    virtual bool followLambda(double /*previous*/) { return false; }

    virtual void save(const StateWriter& state) const = 0;
    /// Throws Error if the state is damaged.
    virtual void load(const StateReader& state) = 0;
};

/// What a trainer minimises: lambda/2 |w|^2 plus the weighted mean hinge of these examples.
/// All that it refers to must outlive the trainer.
struct TrainingProblem {
    const Task& task;
    const OutputSet& examples; ///< Each has its truth.
    const Settings& settings;
    const Figures& facts;
    std::vector<double> exampleWeights; ///< Each above 0.

    /// Each example's weight over the mean weight.
    std::vector<double> relativeWeights() const;
    /// The same, times the weight that costs give the example: what its hinge is multiplied by.
    std::vector<double> hingeWeights() const;
    /// Throws Error if the settings list the wrong number of weights.
    std::vector<double> startingWeights() const;
};

struct TrainerEntry {
    std::string_view name;
    /// Whether its hinge is a maximum over outputs. Otherwise it is over a polytope, and the
    /// examples must be factor graphs.
    bool onOutputs = false;
    bool searchesAllOutputs = false;
    /// Whether it works on the dual, and so starts from zero and stops at a proven gap.
    bool provesGap = false;
    /// Whether its first steps are its largest, so that its curves should start after one.
    bool startsFast = false;
    /// Whether it takes only a table of such labels, and only relaxed inference.
    bool needsOnOrOffLabels = false;
    int defaultPasses = 20;
    std::unique_ptr<Trainer> (*make)(const TrainingProblem&) = nullptr;
};

std::span<const TrainerEntry> trainerCatalogue();

/// Normal weights, with the settings' deviation. After a stop, the rest of them are 0.
std::vector<double> randomWeights(const Settings& settings, int dimension, std::uint64_t stream,
                                  const RunControl& control = {});

} // namespace tightrope
