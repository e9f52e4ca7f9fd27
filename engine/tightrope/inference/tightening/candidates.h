#pragma once

#include <tightrope/model/cluster.h>
#include <tightrope/model/coordinates.h>

#include <functional>

namespace tightrope {

/// Triangles and chordless four-cycles of the variables for which `among` is set, that no single
/// scope already holds. Variables are neighbours if they share a scope.
std::vector<Cluster> shortCyclesAmong(const Coordinates& coordinates, std::span<const char> among,
                                      int limit);

/// Two scopes and the two or more variables that they share.
struct Overlap {
    int first;
    int second;
    std::vector<int> shared;
};

/// The overlaps in which at least two shared variables have `among` set.
std::vector<Overlap> overlapsAmong(const Coordinates& coordinates, std::span<const char> among,
                                   int limit);

/// The smallest scope that holds both variables, if any does.
std::optional<int> scopeHolding(const Coordinates& coordinates, int first, int second);

/// Calls visit(entry, projected) for a table's entries, where `projected` is the entry's place in a
/// table over `onto`, in the order given.
void projectEntries(const Coordinates& coordinates, std::span<const int> variables,
                    std::span<const int> onto, const std::function<void(int, int)>& visit);

/// Edge k's table is over cycle[k] and the variable after it. Gives, for each entry of the first
/// edge, the best total of an assignment that goes all the way round.
std::vector<double> bestRoundCycle(const Coordinates& coordinates, std::span<const int> cycle,
                                   std::span<const std::vector<double>> edges);

} // namespace tightrope
