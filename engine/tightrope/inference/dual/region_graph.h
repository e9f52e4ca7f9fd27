#pragma once

#include <tightrope/core/lists.h>
#include <tightrope/model/cluster.h>
#include <tightrope/model/coordinates.h>

#include <cstdint>
#include <memory>

namespace tightrope {

/// The constraints of a relaxation. Each region holds a distribution over some variables, and each
/// link makes a parent region's distribution sum down to a child's. The regions are the variables,
/// then the scopes, then those that clusters add; their entries extend the Coordinates. Adding
/// clusters only appends regions and links, so earlier messages keep their places.
class RegionGraph {
public:
    struct Link {
        int parent;
        int child;
        int message;    ///< Where this link's values start, one for each of the child's entries.
        int projection; ///< Where its map starts. Links from a pair need none.
    };

    RegionGraph(std::shared_ptr<const Coordinates> coordinates, std::span<const Cluster> clusters);

    const Coordinates& coordinates() const { return *coordinates_; }
    int variableCount() const { return coordinates_->variableCount(); }
    int regionCount() const { return variables_.count(); }
    std::span<const int> variables(int region) const { return variables_[region]; }
    bool isPair(int region) const { return variables_[region].size() == 2; }
    int offset(int region) const { return offsets_[region]; }
    int size(int region) const { return offsets_[region + 1] - offsets_[region]; }
    int entryCount() const { return offsets_.back(); }
    int largestSize() const { return largestSize_; }
    /// The regions of two or more variables that hold this one.
    std::span<const int> regionsOf(int variable) const { return regionsOf_[variable]; }
    /// The entry that an assignment of all variables takes, counted within the region.
    int entry(int region, std::span<const int> assignment) const;

    int linkCount() const { return static_cast<int>(links_.size()); }
    const Link& link(int index) const { return links_[index]; }
    int messageCount() const { return messageCount_; }
    /// A pair's child links are to its first variable and then its second, numbered consecutively.
    std::span<const int> childLinks(int region) const { return childLinks_[region]; }
    std::span<const int> parentLinks(int region) const { return parentLinks_[region]; }
    /// For each of the parent's entries, the child's. Not for a link from a pair.
    const int* projection(const Link& link) const { return &projections_[link.projection]; }
    int project(const Link& link, int parentEntry) const {
        if (link.projection >= 0) {
            return projections_[link.projection + parentEntry];
        }
        const auto pair = variables(link.parent);
        const int columns = size(pair[1]);
        return link.child == pair[0] ? parentEntry / columns : parentEntry % columns;
    }

    /// Equal for equal graphs, and almost surely different otherwise.
    std::uint32_t fingerprint() const { return fingerprint_; }

private:
    friend class RegionGraphBuilder;

    std::shared_ptr<const Coordinates> coordinates_;
    Lists variables_;
    std::vector<int> offsets_{0};
    Lists regionsOf_;
    std::vector<Link> links_;
    Lists childLinks_;
    Lists parentLinks_;
    std::vector<int> projections_;
    int messageCount_ = 0;
    int largestSize_ = 0;
    std::uint32_t fingerprint_ = 0;
};

} // namespace tightrope
