#pragma once

#include <tightrope/model/generators.h>

/// What the generators share, and those of them that have files of their own.
namespace tightrope::generators {

/// Each purpose draws from its own stream, so that one option does not disturb the others' draws.
enum Stream { Structure, Fields, Couplings, Noise };

/// Throws Error for a model that would be too large.
void checkSize(double variables, double factors, double entries);
std::vector<double> pottsTable(int states, double same, double different);

GeneratedModel denoising(const GeneratorOptions& options);
GeneratedModel stereo(const GeneratorOptions& options);
GeneratedModel sudoku(const GeneratorOptions& options);
GeneratedModel timetable(const GeneratorOptions& options);
GeneratedModel knapsack(const GeneratorOptions& options);

void checkOptions(const GeneratorOptions& options);

} // namespace tightrope::generators
