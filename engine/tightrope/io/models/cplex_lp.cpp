// The relaxation as a linear program, for glpsol, HiGHS, CPLEX and the like. Its rows are the links
// of the region graph that our own solvers work on, and a flow through each diagram.
#include <tightrope/core/words.h>
#include <tightrope/inference/dual/region_graph.h>
#include <tightrope/io/formats.h>
#include <tightrope/io/models/writing.h>
#include <tightrope/model/problem.h>
#include <tightrope/model/wide/diagram.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <unordered_set>
#include <utility>

namespace tightrope {
namespace {

constexpr double mostLpColumns = 50'000'000;

/// Keeps lines short, because some readers insist.
class LpText {
public:
    void line(std::string_view start) {
        text_ += '\n';
        lineStart_ = text_.size();
        text_ += start;
    }
    void add(std::string_view piece) {
        if (text_.size() - lineStart_ + piece.size() > 78) {
            line("   ");
        }
        text_.append(" ").append(piece);
    }
    std::string finish() { return std::move(text_) + "\nEnd\n"; }

private:
    std::string text_ =
        "\\ Each column is a marginal: x of a variable, f of a table, c of a cluster,\n"
        "\\ and d of an arc in a rule's diagram.";
    std::size_t lineStart_ = 0;
};

/// Makes names distinct, and of characters that every reader takes.
class LpLabels {
public:
    std::string add(const std::string& name) {
        constexpr std::size_t longest = 40;
        std::string label;
        for (const char c : name) {
            const bool isPlain =
                isDigit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '.';
            if (label.size() < longest && (isPlain || !label.ends_with('_'))) {
                label += isPlain ? c : '_';
            }
        }
        while (!taken_.insert(label).second) {
            label += fmt::format("_{}", taken_.size());
        }
        return label;
    }

private:
    std::unordered_set<std::string> taken_;
};

/// What has no name goes by number, as x3_1 and f2_5. Otherwise it is x_rain(yes), f_lawn(yes,wet).
class LpNames {
public:
    LpNames(const FactorGraph& graph, const RegionGraph& regions, LpText& legend)
        : regions_(regions), states_(graph.variableCount()), names_(regions.regionCount()) {
        const auto note = [&](std::string_view label, const std::string& name, std::size_t prefix) {
            if (label.substr(prefix) != name) {
                legend.line(fmt::format("\\ {} is {}", label, inQuotes(name)));
            }
        };
        LpLabels variables;
        for (int variable = 0; variable < graph.variableCount(); ++variable) {
            if (graph.hasVariableName(variable) || graph.hasStateNames(variable)) {
                names_[variable] = "x_" + variables.add(graph.variableName(variable));
                note(names_[variable], graph.variableName(variable), 2);
            }
            LpLabels states;
            for (int state = 0; graph.hasStateNames(variable) && state < graph.states(variable);
                 ++state) {
                const std::string name = graph.stateName(variable, state);
                if (states_[variable].emplace_back(states.add(name)) != name) {
                    note(column(variable, state), name, 0);
                }
            }
        }
        LpLabels factors;
        for (int factor = 0; factor < graph.factorCount(); ++factor) {
            const auto scope = graph.hasFactorName(factor) && !graph.isWide(factor)
                                   ? regions.coordinates().findScope(sortedScope(graph, factor))
                                   : std::nullopt;
            if (scope && names_[graph.variableCount() + *scope].empty()) {
                note(names_[graph.variableCount() + *scope] =
                         "f_" + factors.add(graph.factorName(factor)),
                     graph.factorName(factor), 2);
            }
        }
    }

    std::string numbered(int region) const {
        const int scope = region - regions_.variableCount();
        const int cluster = scope - regions_.coordinates().scopeCount();
        return scope < 0     ? fmt::format("x{}", region)
               : cluster < 0 ? fmt::format("f{}", scope)
                             : fmt::format("c{}", cluster);
    }

    std::string column(int region, int entry) const {
        constexpr std::size_t longest = 250;
        const auto variables = regions_.variables(region);
        if (!names_[region].empty() ||
            std::ranges::any_of(variables, [&](int own) { return !states_[own].empty(); })) {
            std::string name = names_[region].empty() ? numbered(region) : names_[region];
            int stride = regions_.size(region);
            for (char before = '('; const int variable : variables) {
                stride /= regions_.size(variable);
                const int state = entry / stride % regions_.size(variable);
                name += std::exchange(before, ',');
                name +=
                    states_[variable].empty() ? std::to_string(state) : states_[variable][state];
            }
            if (name.size() < longest) {
                return name + ')';
            }
        }
        return fmt::format("{}_{}", numbered(region), entry);
    }

private:
    const RegionGraph& regions_;
    std::vector<std::vector<std::string>> states_; ///< By variable; empty if they have no names.
    std::vector<std::string> names_;               ///< By region; empty if it has none.
};

class LpWriter {
public:
    LpWriter(const FactorGraph& graph, const Problem& problem, std::span<const Cluster> clusters,
             const RunControl& control)
        : problem_(problem), coordinates_(*problem.coordinates), pace_(control),
          regions_(problem.coordinates, clusters), names_(graph, regions_, text_) {}

    std::string write() {
        const bool possible = problem_.constant != forbidden;
        text_.line("Maximize");
        // Not every reader takes a constant in the objective, so it gets a column that equals 1.
        text_.line(" score: " + term(possible ? problem_.constant : 0, "one"));
        forEachColumn([](double score) { return score != 0 && score != forbidden; },
                      [&](double score, const std::string& name) { text_.add(term(score, name)); });
        text_.line("Subject To");
        text_.line(possible ? " constant: one = 1" : " constant: one = -1");
        for (int variable = 0; variable < coordinates_.variableCount(); ++variable) {
            text_.line(fmt::format(" sum{}:", variable));
            for (int state = 0; state < coordinates_.states(variable); ++state) {
                add('+', names_.column(variable, state));
            }
            text_.add("= 1");
        }
        for (int link = 0; link < regions_.linkCount(); ++link) {
            addAgreement(regions_.link(link));
        }
        for (int diagram = 0; diagram < std::ssize(coordinates_.diagrams()); ++diagram) {
            addFlow(diagram);
        }
        text_.line("Bounds");
        forEachColumn(
            [](double score) { return score == forbidden; },
            [&](double, const std::string& name) { text_.line(fmt::format(" {} = 0", name)); });
        return text_.finish();
    }

private:
    static std::string term(double score, std::string_view name) {
        return fmt::format("{} {} {}", score < 0 ? '-' : '+', std::abs(score), name);
    }
    static std::string arcName(int diagram, int arc) { return fmt::format("d{}_{}", diagram, arc); }

    void add(char sign, std::string_view name) {
        pace_.step();
        text_.add(fmt::format("{} {}", sign, name));
    }

    /// Scopes that share a table have the same scores, but columns of their own.
    void forEachColumn(const auto& isWanted, const auto& use) {
        for (int region = 0; region < regions_.variableCount() + coordinates_.scopeCount();
             ++region) {
            for (int entry = 0; entry < regions_.size(region); ++entry) {
                pace_.step();
                if (const double score = problem_.scores[regions_.offset(region) + entry];
                    isWanted(score)) {
                    use(score, names_.column(region, entry));
                }
            }
        }
        for (int index = 0; const Coordinates::PlacedDiagram& diagram : coordinates_.diagrams()) {
            for (int arc = 0; arc < diagram.shape->arcCount(); ++arc) {
                pace_.step();
                if (const double score = problem_.scores[diagram.offset + arc]; isWanted(score)) {
                    use(score, arcName(index, arc));
                }
            }
            ++index;
        }
    }

    void addAgreement(const RegionGraph::Link& link) {
        std::vector<std::vector<int>> entries(regions_.size(link.child));
        for (int entry = 0; entry < regions_.size(link.parent); ++entry) {
            entries[regions_.project(link, entry)].push_back(entry);
        }
        for (int entry = 0; entry < std::ssize(entries); ++entry) {
            text_.line(fmt::format(" {}_{}_{}:", names_.numbered(link.parent),
                                   names_.numbered(link.child), entry));
            add('-', names_.column(link.child, entry));
            for (const int above : entries[entry]) {
                add('+', names_.column(link.parent, above));
            }
            text_.add("= 0");
        }
    }

    /// What enters a node leaves it, and a layer's arcs with one label carry its states' marginals.
    void addFlow(int index) {
        const Diagram& shape = *coordinates_.diagrams()[index].shape;
        std::vector<std::vector<int>> entering(shape.nodeCount());
        for (int arc = 0; arc < shape.arcCount(); ++arc) {
            entering[shape.arcs[arc].to].push_back(arc);
        }
        for (int node = 1; node + 1 < shape.nodeCount(); ++node) {
            text_.line(fmt::format(" d{}_node{}:", index, node));
            for (const int arc : entering[node]) {
                add('+', arcName(index, arc));
            }
            for (int arc = shape.firstArcs[node]; arc < shape.firstArcs[node + 1]; ++arc) {
                add('-', arcName(index, arc));
            }
            text_.add("= 0");
        }
        for (const Coordinates::Layer& layer : coordinates_.layersIn(index)) {
            std::vector<std::vector<std::pair<char, std::string>>> rows(layer.labelCount);
            for (int state = 0; state < coordinates_.states(layer.variable); ++state) {
                rows[layer.labels[state]].emplace_back('-', names_.column(layer.variable, state));
            }
            for (int arc = shape.firstArcOf(layer.index); arc < shape.firstArcOf(layer.index + 1);
                 ++arc) {
                rows[shape.arcs[arc].label].emplace_back('+', arcName(index, arc));
            }
            for (int label = 0; label < layer.labelCount; ++label) {
                text_.line(fmt::format(" d{}_x{}_{}:", index, layer.variable, label));
                for (const auto& [sign, name] : rows[label]) {
                    add(sign, name);
                }
                text_.add("= 0");
            }
        }
    }

    const Problem& problem_;
    const Coordinates& coordinates_;
    WritingPace pace_;
    LpText text_;
    RegionGraph regions_;
    LpNames names_;
};

Written writeCplexLp(const FactorGraph& graph, std::span<const Cluster> clusters,
                     const RunControl& control) {
    const Problem problem = compile(graph);
    if (problem.coordinates->unsharedSize() > mostLpColumns) {
        throw Error(
            fmt::format("the linear program would have {:.0f} columns, and the limit is {:.0f}",
                        problem.coordinates->unsharedSize(), mostLpColumns));
    }
    Written written{LpWriter(graph, problem, clusters, control).write(), {}};
    warnOfLostBound(graph, written);
    return written;
}

} // namespace

Format cplexLpFormat() {
    return {
        .name = "lp",
        .title = "The relaxation as CPLEX LP",
        .extensions = {".lp"},
        .writeModel = [](const FactorGraph& graph,
                         const RunControl& control) { return writeCplexLp(graph, {}, control); },
        .writeTightened = writeCplexLp};
}

} // namespace tightrope
