// Models with a variable for each pixel. All pairs of neighbours share one table.
#include <tightrope/core/error.h>
#include <tightrope/core/random.h>
#include <tightrope/model/generators/parts.h>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace tightrope::generators {
namespace {

void checkImageSize(double pixels, const GeneratorOptions& options) {
    const double states = options.states;
    checkSize(pixels, 3 * pixels, 2 * pixels * states + states * states);
}

void joinNeighbours(FactorGraph& graph, int width, std::span<const double> table) {
    const int first = graph.factorCount();
    const auto join = [&](int pixel, int other) {
        const std::array scope{pixel, other};
        graph.factorCount() == first ? graph.addFactor(scope, table)
                                     : graph.addFactorLike(scope, first);
    };
    for (int pixel = 0; pixel < graph.variableCount(); ++pixel) {
        if ((pixel + 1) % width != 0) {
            join(pixel, pixel + 1);
        }
        if (pixel + width < graph.variableCount()) {
            join(pixel, pixel + width);
        }
    }
}

/// Discs of the other states on a background of state 0.
Assignment cleanImage(const GeneratorOptions& options) {
    const int side = options.size;
    checkImageSize(1.0 * side * side, options);
    Assignment image(static_cast<std::size_t>(side) * side, 0);
    Random random(options.seed, Structure);
    for (int disc = 0; disc < std::max(3, options.states - 1); ++disc) {
        const double x = side * random.uniform(0.15, 0.85);
        const double y = side * random.uniform(0.15, 0.85);
        const double radius = side * random.uniform(0.14, 0.26);
        for (int row = 0; row < side; ++row) {
            for (int column = 0; column < side; ++column) {
                if ((column - x) * (column - x) + (row - y) * (row - y) < radius * radius) {
                    image[row * side + column] = 1 + disc % (options.states - 1);
                }
            }
        }
    }
    return image;
}

/// A pixel scores the log-chance of what was seen, and neighbours gain `strength` by agreeing.
GeneratedModel denoisingOf(const Assignment& image, int width, const GeneratorOptions& options) {
    GeneratedModel model{{}, width};
    std::vector<int> factorSeeing(options.states, -1);
    for (const int seen : image) {
        const int pixel = model.graph.addVariable(options.states);
        if (factorSeeing[seen] >= 0) {
            model.graph.addFactorLike(std::span(&pixel, 1), factorSeeing[seen]);
            continue;
        }
        std::vector<double> scores(options.states, std::log(options.noise / (options.states - 1)));
        scores[seen] = std::log(1 - options.noise);
        factorSeeing[seen] = model.graph.addFactor(std::span(&pixel, 1), scores);
    }
    joinNeighbours(model.graph, width, pottsTable(options.states, options.strength, 0));
    return model;
}

} // namespace

GeneratedModel denoising(const GeneratorOptions& options) {
    Assignment truth = cleanImage(options);
    Assignment seen = truth;
    Random random(options.seed, Noise);
    for (int& state : seen) {
        if (random.chance(options.noise)) {
            state = (state + 1 + random.below(options.states - 1)) % options.states;
        }
    }
    GeneratedModel model = denoisingOf(seen, options.size, options);
    model.truth = std::move(truth);
    return model;
}

/// A random-dot pair (Julesz, 1960): discs float above a wall, and neither picture shows them.
GeneratedModel stereo(const GeneratorOptions& options) {
    constexpr int shades = 64;
    Assignment truth = cleanImage(options);
    GreyPicture right{options.size, std::vector<std::uint8_t>(truth.size())};
    Random dots(options.seed, Fields);
    std::ranges::generate(right.pixels, [&] { return dots.below(shades); });
    GreyPicture left = right;
    Random random(options.seed, Noise);
    for (int pixel = 0; pixel < std::ssize(truth); ++pixel) {
        left.pixels[pixel] = random.chance(options.noise)
                                 ? random.below(shades)
                                 : right.pixels[pixel - std::min(truth[pixel], pixel % left.width)];
    }
    GeneratedModel model = stereoModel(left, right, options);
    model.truth = std::move(truth);
    return model;
}

} // namespace tightrope::generators

namespace tightrope {
namespace {

void checkPicture(const GreyPicture& picture, const GeneratorOptions& options) {
    generators::checkOptions(options);
    if (picture.width < 1 || picture.pixels.empty() || picture.pixels.size() % picture.width != 0) {
        throw Error("a picture needs one or more whole rows of pixels");
    }
    generators::checkImageSize(static_cast<double>(picture.pixels.size()), options);
}

} // namespace

GeneratedModel denoisingModel(const GreyPicture& picture, const GeneratorOptions& options) {
    checkPicture(picture, options);
    constexpr int shades = 256;
    if (options.states > shades) {
        throw Error(fmt::format("a picture has only {} shades of grey to make states of", shades));
    }
    Assignment seen;
    for (const int grey : picture.pixels) {
        seen.push_back(grey * options.states / shades);
    }
    return generators::denoisingOf(seen, picture.width, options);
}

GeneratedModel stereoModel(const GreyPicture& left, const GreyPicture& right,
                           const GeneratorOptions& options) {
    checkPicture(left, options);
    checkPicture(right, options);
    if (left.width != right.width || left.height() != right.height()) {
        throw Error(
            fmt::format("the two pictures must have one size, and not {} by {} and {} by {}",
                        left.width, left.height(), right.width, right.height()));
    }
    // Both costs are capped, so that hidden pixels and the edges of objects do not pull too hard.
    constexpr int worstMismatch = 20;
    constexpr int costOfStep = 10;
    constexpr int longestStep = 2;
    const int states = options.states;
    GeneratedModel model{{}, left.width};
    std::vector<double> scores(states);
    for (const int grey : left.pixels) {
        const int pixel = model.graph.addVariable(states);
        for (int shift = 0; shift < states; ++shift) {
            const int other = right.pixels[pixel - std::min(shift, pixel % left.width)];
            scores[shift] = -std::min(std::abs(grey - other), worstMismatch);
        }
        model.graph.addFactor(std::span(&pixel, 1), scores);
    }
    scores.resize(static_cast<std::size_t>(states) * states);
    for (int entry = 0; entry < std::ssize(scores); ++entry) {
        scores[entry] = charge(options.strength * costOfStep,
                               std::min(std::abs(entry / states - entry % states), longestStep));
    }
    generators::joinNeighbours(model.graph, left.width, scores);
    return model;
}

} // namespace tightrope
