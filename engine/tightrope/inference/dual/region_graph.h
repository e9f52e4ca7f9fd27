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
///
/// A diagram is no region. Each of its layers is tied to its variable by a message for each label,
/// and those messages come first, laid out by Coordinates::Layer::labelOffset.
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
    int size(int region) const { return sizes_[region]; }
    /// Whether other regions have the same entries.
    bool isShared(int region) const {
        const int scope = region - variableCount();
        return scope >= 0 && scope < coordinates_->scopeCount() && coordinates_->isShared(scope);
    }
    int entryCount() const { return entryCount_; }
    /// The diagrams' arcs are the last of the coordinates.
    int arcCount() const {
        const auto diagrams = coordinates_->diagrams();
        return diagrams.empty() ? 0 : coordinates_->size() - diagrams[0].offset;
    }
    int largestSize() const { return largestSize_; }
    /// The regions of two or more variables that hold this one.
    std::span<const int> regionsOf(int variable) const { return regionsOf_[variable]; }
    /// The diagrams' layers that read a region, which only a variable has.
    std::span<const int> layersOf(int region) const {
        return region < variableCount() ? coordinates_->layersOf(region) : std::span<const int>();
    }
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
    std::vector<int> offsets_;
    std::vector<int> sizes_;
    int entryCount_ = 0;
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
