#pragma once

#include <tightrope/core/run_control.h>
#include <tightrope/structured/saved_state.h>

namespace tightrope {

/// The examples' weights over their mean. An empty list stands for `count` equal ones.
std::vector<double> relativeWeights(std::vector<double> weights, int count);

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

    virtual void save(const StateWriter& state) const = 0;
    /// Throws Error if the state is damaged.
    virtual void load(const StateReader& state) = 0;
};

} // namespace tightrope
