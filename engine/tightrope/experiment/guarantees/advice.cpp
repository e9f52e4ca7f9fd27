#include <tightrope/experiment/guarantees/advice.h>

#include <tightrope/bounds/catalogue.h>
#include <tightrope/experiment/run/run_options.h>
#include <tightrope/learning/settings.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace tightrope {

namespace {

/// Empty if the model may have a cycle. Rules for tags forbid some entries of a chain, which leaves
/// a face of its polytope, so it stays tight.
std::string_view acyclicShape(const RunRecord& record) {
    const Settings settings = settingsOf(record.spec);
    switch (settings.structure) {
    case Structure::None:
        return settings.constrained ? "is a chain" : "has no edges";
    case Structure::Chain:
        return "is a chain";
    case Structure::Tree:
        return "is a tree";
    default:
        return record.facts.has(FigureId::Acyclic) ? "has no cycle" : "";
    }
}

} // namespace

std::optional<std::string> tightByStructure(const RunRecord& record) {
    const bool hasRelaxation = record.facts.has(FigureId::States);
    const std::string_view shape = acyclicShape(record);
    if (!hasRelaxation || shape.empty()) {
        return std::nullopt;
    }
    return fmt::format(
        "The model {}, so its relaxation is tight on every input and needs no bound.", shape);
}

std::vector<BoundReport> boundsToShow(const RunRecord& record, std::vector<BoundReport> reports) {
    if (tightByStructure(record)) {
        std::erase_if(reports, [](const BoundReport& report) {
            return report.quantity == expectedDistance || report.name == "rounding";
        });
    }
    return reports;
}

RunSpec SetAside::appliedTo(RunSpec spec) const {
    spec.holdout = share;
    spec.checkpoints = 1;
    return spec;
}

std::optional<SetAside> offerToSetAside(const RunRecord& record) {
    const double examples = figure(record.facts, FigureId::Examples).value_or(0);
    const double count = std::min(100.0, std::floor(examples / 5));
    if (figure(record.facts, FigureId::TestExamples) != 0 || record.spec.examples || count < 20) {
        return std::nullopt;
    }
    double share = 0;
    for (double scale = 100; std::round(share * examples) != count; scale *= 10) {
        share = std::round(count / examples * scale) / scale;
    }
    return SetAside{static_cast<int>(count), share, 1 - std::pow(record.spec.delta, 1 / count)};
}

} // namespace tightrope
