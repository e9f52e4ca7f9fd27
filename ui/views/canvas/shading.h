#pragma once

#include <tightrope/model/cluster.h>
#include <tightrope/model/factor_graph.h>

#include <QString>

namespace tightrope::ui {

/// What the canvas shows inside and around the variables.
struct Shading {
    /// The last four are for trust. A variable is misled if the relaxation is integral and wrong on
    /// it.
    enum class Mark : char {
        None,
        Differs,
        Forbidden,
        Moved,
        Conflicts,
        Settled,
        Tied,
        Open,
        Misled
    };
    /// What a mark's badge shows.
    static QString signOf(Mark mark);

    QString caption;
    /// Every variable's distribution, one after another; empty if there is nothing to show.
    std::vector<double> marginals;
    /// A figure in [0, 1] for each variable, shown in place of its distribution; usually empty.
    std::vector<double> heat;
    std::vector<Mark> marks;       ///< For each variable, or empty.
    bool statesInColour = false;   ///< Zoomed out, tell states apart rather than fractional ones.
    bool areProbabilities = false; ///< They are then written as percentages, and not as fractions.
    bool stale = false;

    /// These two are in rising order.
    std::vector<int> onTrial; ///< The variables whose clamps are not evidence.
    std::vector<int> broken;  ///< The factors that the answer breaks, or that conflict.
    bool showsConflict = false;

    std::vector<Cluster> tightened;
    std::vector<Cluster> highlighted;

    /// An empty assignment shows nothing.
    static Shading ofAssignment(const FactorGraph& graph, std::span<const int> assignment,
                                const QString& caption);
    /// Marks the variables at which two assignments differ, if both exist.
    void markDifferences(std::span<const int> first, std::span<const int> second);
};

} // namespace tightrope::ui
