#pragma once

#include <compare>
#include <span>
#include <string>
#include <vector>

/// Entities in a tagged sequence, found as the CoNLL shared tasks' script `conlleval` finds them.
namespace tightrope {

struct Entity {
    int first = 0;
    int last = 0;
    std::string_view type; ///< Part of a tag: "person" in "B-person".

    auto operator<=>(const Entity& other) const = default;
};

/// Whether each is O, or B, I, E or S with or without "-type", and not all are O.
bool areEntityTags(std::span<const std::string> tags);

/// In order. An I that continues nothing begins an entity, and a tag of another form counts as O.
std::vector<Entity> entitiesIn(std::span<const std::string_view> tags);

} // namespace tightrope
