#include <tightrope/inference/dual/region_graph.h>

#include <tightrope/core/error.h>
#include <tightrope/core/limits.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

namespace tightrope {

class RegionGraphBuilder {
public:
    explicit RegionGraphBuilder(RegionGraph& graph)
        : graph_(graph), coordinates_(graph.coordinates()) {}

    void build(std::span<const Cluster> clusters) {
        graph_.entryCount_ = coordinates_.size();
        graph_.messageCount_ = coordinates_.labelCount();
        for (int variable = 0; variable < graph_.variableCount(); ++variable) {
            addRegion(std::span(&variable, 1), coordinates_.variableOffset(variable),
                      coordinates_.states(variable));
        }
        for (int scope = 0; scope < coordinates_.scopeCount(); ++scope) {
            const int region = addRegion(coordinates_.scope(scope), coordinates_.scopeOffset(scope),
                                         coordinates_.scopeSize(scope));
            for (const int variable : coordinates_.scope(scope)) {
                addLink(region, variable);
            }
        }
        addedOf_.resize(clusters.empty() ? 0 : graph_.variableCount());
        for (const Cluster& cluster : clusters) {
            addCluster(cluster);
        }
        index();
    }

private:
    void addCluster(const Cluster& cluster) {
        const std::vector<int>& variables = cluster.variables;
        for (const int variable : variables) {
            if (variable < 0 || variable >= graph_.variableCount()) {
                throw Error("a cluster names variable " + std::to_string(variable) +
                            ", which the model lacks");
            }
        }
        if (cluster.kind == Cluster::Kind::Joint) {
            join(variables);
            return;
        }
        // Consistent triangles that fill a cycle have a joint distribution, as a junction tree
        // does. Taking them from both ends by turns keeps any one variable out of most of them.
        for (std::size_t index = 0; index < variables.size(); ++index) {
            join({variables[index], variables[(index + 1) % variables.size()]});
        }
        int low = 0;
        int high = static_cast<int>(variables.size()) - 1;
        for (bool fromLow = true; high - low >= 2; fromLow = !fromLow) {
            const int dropped = fromLow ? variables[low++] : variables[high--];
            join({variables[low], variables[high]});
            join({variables[low], variables[high], dropped});
        }
    }

    /// Makes sure of a region over these variables that agrees with those inside and around it.
    void join(std::vector<int> variables) {
        std::ranges::sort(variables);
        variables.erase(std::unique(variables.begin(), variables.end()), variables.end());
        if (variables.size() < 2 || joined_.contains(variables)) {
            return;
        }
        const auto scope = coordinates_.findScope(variables);
        const int region = scope ? graph_.variableCount() + *scope : addClusterRegion(variables);
        joined_.insert(variables);
        std::vector<int> covered;
        const std::vector<int> others = overlapping(variables);
        for (const int other : others) {
            const auto inner = graph_.variables(other);
            if (other != region && std::ranges::includes(variables, inner)) {
                linkOnce(region, other);
                covered.insert(covered.end(), inner.begin(), inner.end());
            }
        }
        for (const int variable : scope ? std::span<const int>() : variables) {
            addedOf_[variable].push_back(region);
            if (std::ranges::count(covered, variable) == 0) {
                addLink(region, variable);
            }
        }
        for (const int other : others) {
            if (other != region && std::ranges::includes(graph_.variables(other), variables)) {
                linkOnce(other, region);
            }
        }
    }

    /// The regions that share two or more of the variables, which are sorted. Each holds one
    /// besides the busiest, whose regions may be nearly all there are, and so are not read.
    std::vector<int> overlapping(std::span<const int> variables) const {
        const int busiest = std::ranges::max(variables, {}, [this](int variable) {
            return coordinates_.scopesOf(variable).size() + addedOf_[variable].size();
        });
        std::vector<int> found;
        const auto consider = [&](int region, int through) {
            for (const int other : graph_.variables(region)) {
                if (other != through && std::ranges::binary_search(variables, other)) {
                    found.push_back(region);
                    return;
                }
            }
        };
        for (const int variable : variables) {
            if (variable == busiest) {
                continue;
            }
            for (const int scope : coordinates_.scopesOf(variable)) {
                consider(graph_.variableCount() + scope, variable);
            }
            for (const int region : addedOf_[variable]) {
                consider(region, variable);
            }
        }
        std::ranges::sort(found);
        found.erase(std::unique(found.begin(), found.end()), found.end());
        return found;
    }

    int addClusterRegion(std::span<const int> variables) {
        double size = 1;
        for (const int variable : variables) {
            size *= coordinates_.states(variable);
        }
        if (size + graph_.entryCount_ > limits::tableEntries) {
            throw Error("the clusters would pass the limit of " +
                        std::to_string(limits::tableEntries) + " table entries");
        }
        const int offset = graph_.entryCount_;
        graph_.entryCount_ += static_cast<int>(size);
        return addRegion(variables, offset, static_cast<int>(size));
    }

    int addRegion(std::span<const int> variables, int offset, int size) {
        graph_.variables_.add(variables);
        graph_.offsets_.push_back(offset);
        graph_.sizes_.push_back(size);
        graph_.largestSize_ = std::max(graph_.largestSize_, size);
        return graph_.regionCount() - 1;
    }

    void linkOnce(int parent, int child) {
        if (linked_.emplace(parent, child).second) {
            addLink(parent, child);
        }
    }

    void addLink(int parent, int child) {
        const int projection = graph_.isPair(parent) ? -1 : projectionOf(parent, child);
        graph_.links_.push_back({parent, child, graph_.messageCount_, projection});
        graph_.messageCount_ += graph_.size(child);
        for (const int part : {parent, child, graph_.messageCount_}) {
            graph_.fingerprint_ =
                (graph_.fingerprint_ ^ static_cast<std::uint32_t>(part)) * 16777619U;
        }
    }

    /// Links of the same shape share a map.
    int projectionOf(int parent, int child) {
        std::vector<int> shape; // State counts, negated where the variable is summed out.
        for (const int variable : graph_.variables(parent)) {
            const bool kept = std::ranges::binary_search(graph_.variables(child), variable);
            shape.push_back(coordinates_.states(variable) * (kept ? 1 : -1));
        }
        const auto [found, isNew] =
            shapes_.emplace(shape, static_cast<int>(graph_.projections_.size()));
        if (isNew) {
            std::vector<int> entries{0};
            for (const int states : shape) {
                std::vector<int> longer;
                longer.reserve(entries.size() * std::abs(states));
                for (const int entry : entries) {
                    for (int state = 0; state < std::abs(states); ++state) {
                        longer.push_back(states > 0 ? entry * states + state : entry);
                    }
                }
                entries = std::move(longer);
            }
            graph_.projections_.insert(graph_.projections_.end(), entries.begin(), entries.end());
        }
        return found->second;
    }

    void index() {
        std::vector<int> owners(graph_.links_.size());
        std::ranges::transform(graph_.links_, owners.begin(), &RegionGraph::Link::parent);
        graph_.childLinks_ = Lists::grouping(graph_.regionCount(), owners);
        std::ranges::transform(graph_.links_, owners.begin(), &RegionGraph::Link::child);
        graph_.parentLinks_ = Lists::grouping(graph_.regionCount(), owners);
        std::vector<int> regions;
        for (int variable = 0; variable < graph_.variableCount(); ++variable) {
            regions.clear();
            for (const int scope : coordinates_.scopesOf(variable)) {
                regions.push_back(graph_.variableCount() + scope);
            }
            if (!addedOf_.empty()) {
                regions.insert(regions.end(), addedOf_[variable].begin(), addedOf_[variable].end());
            }
            graph_.regionsOf_.add(regions);
        }
    }

    RegionGraph& graph_;
    const Coordinates& coordinates_;
    std::vector<std::vector<int>> addedOf_;
    std::set<std::vector<int>> joined_;
    std::set<std::pair<int, int>> linked_;
    std::map<std::vector<int>, int> shapes_;
};

RegionGraph::RegionGraph(std::shared_ptr<const Coordinates> coordinates,
                         std::span<const Cluster> clusters)
    : coordinates_(std::move(coordinates)) {
    RegionGraphBuilder(*this).build(clusters);
}

int RegionGraph::entry(int region, std::span<const int> assignment) const {
    int within = 0;
    for (const int variable : variables(region)) {
        within = within * size(variable) + assignment[variable];
    }
    return within;
}

} // namespace tightrope
