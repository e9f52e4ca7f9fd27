#pragma once

#include <tightrope/experiment/run/run_spec.h>

#include <vector>

namespace tightrope {

struct Dataset;
class Task;

/// Fills in what depends on the data. Throws Error if the options do not suit it or each other.
RunSpec resolve(RunSpec spec, const Dataset& data);
/// Throws Error if the spec's structure does not suit the data.
const Task& taskFor(const RunSpec& spec, const Dataset& data);
bool trainsParser(const RunSpec& spec);
/// Whether the trainer is max-all or max-random.
bool trainsOnOutputs(const RunSpec& resolved);
/// Whether an option has any effect on a resolved spec's run, so that a form can hide the rest.
bool optionApplies(std::string_view name, const RunSpec& resolved, const Dataset& data);
/// Those of a Choice option's choices that suit this data.
std::vector<std::string> choicesFor(std::string_view name, const Dataset& data);

/// What was minimised, named truthfully: "relaxed hinge", "max-all (bracketed)", "structured SVM".
std::string objectiveName(const RunSpec& resolved);

} // namespace tightrope
