#pragma once

#include <tightrope/model/cluster.h>
#include <tightrope/model/coordinates.h>
#include <tightrope/model/factor_graph.h>

namespace tightrope {

/// Some variables and factors of one graph, each list in increasing order.
struct Selection {
    std::vector<int> variables;
    std::vector<int> factors;

    bool empty() const { return variables.empty() && factors.empty(); }
    bool operator==(const Selection& other) const = default;
};

/// Part of a graph, renumbered. Variables keep their names and their evidence.
struct Subgraph {
    FactorGraph graph;
    std::vector<int> variables; ///< The index that each had in the whole graph.
    std::vector<int> factors;   ///< The same, where they were taken over one for one.
};

/// The selected variables and factors, the variables those factors need, and every factor that
/// lies wholly among the selected variables.
Subgraph selectedPart(const FactorGraph& graph, const Selection& selection);
/// What is left without the selection. A rule goes on over its other variables if it has two or
/// more, and any other factor goes with its variables.
Subgraph remainingPart(const FactorGraph& graph, const Selection& selection);
/// The clusters whose variables are all in the part, in its numbering.
std::vector<Cluster> clustersAmong(const Subgraph& part, std::span<const Cluster> clusters);
/// The clusters that still make sense in the part, in its numbering.
std::vector<Cluster> clustersWithin(const Subgraph& part, std::span<const Cluster> clusters);
/// Those that still make sense after a change to the factors: a cycle needs a table on each edge.
std::vector<Cluster> clustersStillJoined(const FactorGraph& graph, std::vector<Cluster> clusters);

/// Adds a copy of `part`, renaming variables whose names are taken. Returns what was added.
Selection appendGraph(FactorGraph& graph, const FactorGraph& part);
/// Adds a variable under a name that no other has.
int addFreshVariable(FactorGraph& graph, int states);
/// Throws Error if another variable has the name.
void renameVariable(FactorGraph& graph, int variable, const std::string& name);
/// Gives the variables the names in `text`, one to a line or with tabs between, in order. Throws
/// Error, with the graph unchanged, unless there is one for each and all names end up distinct.
void renameVariables(FactorGraph& graph, std::span<const int> variables, std::string_view text);

/// The factor over other variables. A rule is made again for them; a plain table needs as many,
/// with as many states. Throws Error if that cannot be done.
FactorGraph withScope(const FactorGraph& graph, int factor, std::span<const int> scope);

/// Multiplies scores. Forbidden entries stay forbidden, whatever the scale.
void scaleFactors(FactorGraph& graph, std::span<const int> factors, double scale);

/// For each variable, the first table in use over it alone, or -1.
std::vector<int> ownFactors(const FactorGraph& graph);
/// Allows every state of every variable again.
void clearAllEvidence(FactorGraph& graph);

/// Clamps a variable to a state, or frees it if it is clamped there already.
void toggleClamp(FactorGraph& graph, int variable, int state);
/// Whether each of the variables that has such a state is clamped to it.
bool allClampedTo(const FactorGraph& graph, std::span<const int> variables, int state);
/// Frees them if so, and otherwise clamps each one that has the state.
void toggleClamps(FactorGraph& graph, std::span<const int> variables, int state);

/// The variables whose marginals are not integral; none if there are no marginals.
Selection fractionalPart(const Coordinates& coordinates, std::span<const double> marginals);

/// The factors over one variable, or those over several.
std::vector<int> unaryFactors(const FactorGraph& graph);
std::vector<int> jointFactors(const FactorGraph& graph);
/// Whether any of these factors has an entry that is neither 0 nor forbidden.
bool anyScoreIn(const FactorGraph& graph, std::span<const int> factors);

/// The joint factors that lie among the variables, or if there are none, those that touch them.
std::vector<int> factorsAround(const FactorGraph& graph, std::span<const int> variables);
/// The variables and factors whose names contain the text; an exact match comes alone.
Selection findByName(const FactorGraph& graph, std::string_view text);

} // namespace tightrope
