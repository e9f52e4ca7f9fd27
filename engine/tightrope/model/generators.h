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
    double noise = 0.2; ///< Images: the chance that a pixel is replaced by another state.
    std::uint64_t seed = 0;
};

struct GeneratedModel {
    FactorGraph graph;
    int gridWidth = 0; ///< Above 0 if the variables fill rows of this length.
    Assignment truth; ///< The clean image, the true depths or a sudoku's solution; otherwise empty.
};

struct ModelGenerator {
    std::string_view name;
    std::string_view description;
    /// The fields of GeneratorOptions that it reads, besides `size`, `states` and `seed`.
    std::vector<std::string_view> options;
    /// Values that suit it, for a user who has chosen none. Each is 0 if it does not read that
    /// field.
    int usualSize = GeneratorOptions().size;
    int usualStates = GeneratorOptions().states;
};

std::span<const ModelGenerator> modelGenerators();
/// Throws Error for an unknown kind or options out of range.
GeneratedModel generateModel(std::string_view kind, const GeneratorOptions& options = {});

struct GreyPicture {
    int width = 0;
    std::vector<std::uint8_t> pixels; ///< Row by row, from 0 for black to 255 for white.

    int height() const { return static_cast<int>(pixels.size()) / width; }
};

/// A pixel's states are equal ranges of grey. It reads `states`, `strength` and `noise`.
GeneratedModel denoisingModel(const GreyPicture& picture, const GeneratorOptions& options);
/// A pixel's state says how far to the left the right picture shows it. It reads `states` and
/// `strength`.
GeneratedModel stereoModel(const GreyPicture& left, const GreyPicture& right,
                           const GeneratorOptions& options);

} // namespace tightrope
