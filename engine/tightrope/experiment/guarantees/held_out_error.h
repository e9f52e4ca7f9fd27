#pragma once

#include <tightrope/learning/example_figures.h>
#include <tightrope/learning/tasks/task.h>

namespace tightrope {

/// The error of each of the `chosen` examples, as `found` has it. A labelled example that was cut
/// short is wholly wrong, and one without labels has no error.
std::vector<std::optional<double>> errorsOf(const MappedData& data, std::span<const int> chosen,
                                            std::span<const ExampleFigures> found);

/// Adds the terms of the bound held-out-error, from the errors of the `chosen` examples. `stale`
/// has an entry for every example of the data, and one that it marks counts as wholly wrong.
void addHeldOutError(const MappedData& data, std::span<const int> chosen,
                     std::span<const std::optional<double>> errors, const std::vector<bool>& stale,
                     Figures& figures);

} // namespace tightrope
