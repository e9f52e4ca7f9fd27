#pragma once

#include <tightrope/model/factor_graph.h>

namespace tightrope {

enum class Coupling {
    Attractive, ///< Agreeing scores +J and disagreeing -J, with J uniform on [0, strength].
    Repulsive,  ///< The same, with J on [-strength, 0].
    Mixed,      ///< The same, with J on [-strength, strength]: a spin glass.
    Potts,      ///< Agreeing scores J, uniform on [-strength, strength]; disagreeing scores 0.
};

struct GeneratorOptions {
    int size = 10; ///< The number of variables, or the side of a grid or an image.
    int states = 2;
    Coupling coupling = Coupling::Mixed;
    double strength = 1;
    double field = 1;   ///< Each state's own score is uniform on [-field, field].
    double degree = 3;  ///< Random graphs and colouring: the mean number of neighbours.
    double noise = 0.2; ///< Denoising: the chance that a pixel is replaced by another state.
    std::uint64_t seed = 0;
};

struct GeneratedModel {
    FactorGraph graph;
    int gridWidth = 0; ///< Above 0 if the variables fill rows of this length.
    Assignment truth;  ///< The clean image of a denoising model; otherwise empty.
};

struct ModelGenerator {
    std::string_view name; ///< chain, tree, cycle, grid, clique, random, denoising or colouring.
    std::string_view description;
    /// The fields of GeneratorOptions that it reads, besides `size`, `states` and `seed`.
    std::vector<std::string_view> options;
};

std::span<const ModelGenerator> modelGenerators();
/// Throws Error for an unknown kind or options out of range.
GeneratedModel generateModel(std::string_view kind, const GeneratorOptions& options = {});

} // namespace tightrope
