#include <tightrope/io/tables/exploration_csv.h>

#include <tightrope/io/text/csv_writer.h>

namespace tightrope {

std::string scaleSweepCsv(std::span<const ScaleAxis> axes, std::span<const ScalePoint> points) {
    CsvWriter csv;
    csv.text("scale");
    if (axes.size() == 2) {
        csv.text("second_scale");
    }
    csv.text("tight").text("integrality_gap").text("integrality_distance").text("fractionality");
    csv.endRow();
    for (const ScalePoint& point : points) {
        csv.number(axes[0].scale(point.column));
        if (axes.size() == 2) {
            csv.number(axes[1].scale(point.row));
        }
        csv.text(!point.tight ? "" : *point.tight ? "true" : "false");
        csv.number(point.gap).number(point.distance).number(point.fractionality).endRow();
    }
    return csv.content();
}

std::string variablesCsv(const FactorGraph& graph, std::span<const double> marginals,
                         const std::vector<NamedAssignment>& assignments) {
    CsvWriter csv;
    csv.text("variable").text("fractionality");
    for (const auto& [heading, states] : assignments) {
        csv.text(heading);
    }
    csv.endRow();
    for (int variable = 0, offset = 0; variable < graph.variableCount();
         offset += graph.states(variable++)) {
        csv.text(graph.variableName(variable));
        csv.number(marginals.empty() ? std::nullopt
                                     : std::optional(fractionality(
                                           marginals.subspan(offset, graph.states(variable)))));
        for (const auto& [heading, states] : assignments) {
            csv.text(states.empty() ? "" : graph.stateName(variable, states[variable]));
        }
        csv.endRow();
    }
    return csv.content();
}

std::string projectionCsv(const Projection& projection) {
    CsvWriter csv;
    csv.text("polytope").text("x").text("y").text("integral").endRow();
    for (const auto& [name, outline] :
         {std::pair("marginal", projection.marginal), std::pair("local", projection.local),
          std::pair("tightened", projection.tightened.value_or(Outline()))}) {
        for (const ProjectedVertex& vertex : outline) {
            csv.text(name).number(vertex.at.x).number(vertex.at.y);
            csv.text(vertex.integral ? "true" : "false").endRow();
        }
    }
    return csv.content();
}

} // namespace tightrope
