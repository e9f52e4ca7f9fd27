#pragma once

#include <tightrope/structured/dataset.h>

#include <unordered_map>

namespace tightrope {

/// Numbers names in the order that they first appear.
class NameIndex {
public:
    int add(std::string_view name);
    /// -1 if it was never added.
    int find(std::string_view name) const;
    int size() const { return static_cast<int>(names_.size()); }
    const std::vector<std::string>& names() const { return names_; }
    FeatureColumns columns() const { return {size(), names_}; }

private:
    struct Hash : std::hash<std::string_view> {
        using is_transparent = void;
    };

    std::unordered_map<std::string, int, Hash, std::equal_to<>> indices_;
    std::vector<std::string> names_;
};

} // namespace tightrope
