#pragma once

#include <tightrope/model/generators.h>
#include <tightrope/model/layout/layout.h>

namespace tightrope {

struct PlacedModel {
    GeneratedModel model;
    Layout layout;
};

/// A small model that shows one thing that relaxations do.
struct ModelExample {
    std::string_view title;
    std::string_view summary; ///< One sentence.
    std::string_view notes;   ///< What to notice, and what to try.
    PlacedModel (*make)();
};

std::span<const ModelExample> modelExamples();

} // namespace tightrope
