#include <tightrope/io/models/bif_writer.h>

#include <tightrope/core/words.h>
#include <tightrope/io/models/network_tables.h>

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace tightrope {
namespace {

/// A name is written bare if every reader of BIF takes it so, and otherwise in quotes. BIF has no
/// way to write a quote or a line break in a name, or two names that are equal.
class BifNamer {
public:
    std::vector<std::string> spell(int count, const auto& nameOf) {
        std::vector<std::string> spelt;
        std::set<std::string> taken;
        for (int index = 0; index < count; ++index) {
            const std::string own = nameOf(index);
            std::string name = own;
            std::ranges::replace_if(
                name, [](char c) { return c == '"' || c == '\\' || (c >= 0 && c < ' '); }, '_');
            while (name.empty() || !taken.insert(name).second) {
                name += fmt::format("_{}", index);
            }
            if (name != own && !firstChange_) {
                firstChange_ = fmt::format("{} became {}", inQuotes(own), inQuotes(name));
            }
            const bool isPlain = std::ranges::none_of(name, [](char c) {
                return std::string_view(" {}()[];,|/*\xc2").find(c) != std::string_view::npos;
            });
            spelt.push_back(isPlain ? name : '"' + name + '"');
        }
        return spelt;
    }

    void warn(Written& written) const {
        if (firstChange_) {
            written.warnings.push_back("BIF cannot hold some of the names, so they were changed: " +
                                       *firstChange_);
        }
    }

private:
    std::optional<std::string> firstChange_;
};

void writeBifRows(const NetworkTable& table, std::span<const std::vector<std::string>> stateNames,
                  double tolerance, WritingPace& pace, std::string& text) {
    const std::size_t states = stateNames[table.scope.back()].size();
    std::vector<std::string_view> given(table.scope.size() - 1);
    for (std::size_t row = 0; row < table.scores.size() / states; ++row) {
        for (std::size_t place = given.size(), rest = row; place-- > 0;) {
            const std::vector<std::string>& names = stateNames[table.scope[place]];
            given[place] = names[rest % names.size()];
            rest /= names.size();
        }
        text += given.empty() ? "  table " : fmt::format("  ({}) ", fmt::join(given, ", "));
        for (std::size_t state = 0; state < states; ++state) {
            pace.step();
            text += probabilityText(table.scores[row * states + state], tolerance);
            text += state + 1 < states ? ", " : ";\n";
        }
    }
}

} // namespace

Written writeBif(const FactorGraph& graph, const RunControl& control) {
    const std::vector<NetworkTable> tables = networkTables(graph);
    if (tables.empty()) {
        throw Error("BIF holds only a Bayesian network: one table of probabilities for each "
                    "variable, and no cycle of arrows; a .cfn file holds any model");
    }
    BifNamer namer;
    const std::vector<std::string> names = namer.spell(
        graph.variableCount(), [&](int variable) { return graph.variableName(variable); });
    std::vector<std::vector<std::string>> stateNames;
    Written written{"network unknown {\n}\n"};
    WritingPace pace(control);
    for (int variable = 0; variable < graph.variableCount(); ++variable) {
        pace.step();
        stateNames.push_back(namer.spell(
            graph.states(variable), [&](int state) { return graph.stateName(variable, state); }));
        written.text +=
            fmt::format("variable {} {{\n  type discrete [ {} ] {{ {} }};\n}}\n", names[variable],
                        graph.states(variable), fmt::join(stateNames.back(), ", "));
    }
    const double tolerance = 1e-9 * scoreScale(graph, pace);
    for (const NetworkTable& table : tables) {
        written.text += "probability ( " + names[table.scope.back()];
        for (std::size_t place = 0; place + 1 < table.scope.size(); ++place) {
            written.text += (place == 0 ? " | " : ", ") + names[table.scope[place]];
        }
        written.text += " ) {\n";
        writeBifRows(table, stateNames, tolerance, pace, written.text);
        written.text += "}\n";
    }
    namer.warn(written);
    warnOfLostBound(graph, written);
    return written;
}

} // namespace tightrope
