// The local-polytope relaxation as a linear program, for glpsol, HiGHS, CPLEX and the like.
#include <tightrope/io/formats.h>
#include <tightrope/io/models/writing.h>
#include <tightrope/model/problem.h>

#include <fmt/format.h>

#include <cmath>

namespace tightrope {
namespace {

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
    std::string text_ = "\\ x<variable>_<state> and f<scope>_<entry> are marginals.";
    std::size_t lineStart_ = 0;
};

std::vector<std::string> lpColumnNames(const Coordinates& coordinates, WritingPace& pace) {
    std::vector<std::string> names;
    for (int variable = 0; variable < coordinates.variableCount(); ++variable) {
        for (int state = 0; state < coordinates.states(variable); ++state) {
            pace.step();
            names.push_back(fmt::format("x{}_{}", variable, state));
        }
    }
    for (int scope = 0; scope < coordinates.scopeCount(); ++scope) {
        for (int entry = 0; entry < coordinates.scopeSize(scope); ++entry) {
            pace.step();
            names.push_back(fmt::format("f{}_{}", scope, entry));
        }
    }
    return names;
}

void addAgreementRows(LpText& text, const Coordinates& coordinates, int scope,
                      const std::vector<std::string>& names) {
    const int size = coordinates.scopeSize(scope);
    int stride = size;
    for (const int variable : coordinates.scope(scope)) {
        const int period = stride;
        stride /= coordinates.states(variable);
        for (int state = 0; state < coordinates.states(variable); ++state) {
            const std::string& marginal = names[coordinates.variableOffset(variable) + state];
            text.line(fmt::format(" f{}_{}: - {}", scope, marginal, marginal));
            for (int block = state * stride; block < size; block += period) {
                for (int entry = block; entry < block + stride; ++entry) {
                    text.add("+ " + names[coordinates.scopeOffset(scope) + entry]);
                }
            }
            text.add("= 0");
        }
    }
}

std::string lpTerm(double score, std::string_view name) {
    return fmt::format("{} {} {}", score < 0 ? '-' : '+', std::abs(score), name);
}

Written writeCplexLp(const FactorGraph& graph, const RunControl& control) {
    const Problem problem = compile(graph);
    const Coordinates& coordinates = *problem.coordinates;
    WritingPace pace(control);
    const std::vector<std::string> names = lpColumnNames(coordinates, pace);
    const bool possible = problem.constant != forbidden;
    LpText text;
    text.line("Maximize");
    // Not every reader takes a constant in the objective, so it gets a column that equals 1.
    text.line(" score: " + lpTerm(possible ? problem.constant : 0, "one"));
    for (int column = 0; column < coordinates.size(); ++column) {
        pace.step();
        if (problem.scores[column] != 0 && problem.scores[column] != forbidden) {
            text.add(lpTerm(problem.scores[column], names[column]));
        }
    }
    text.line("Subject To");
    text.line(possible ? " constant: one = 1" : " constant: one = -1");
    for (int variable = 0; variable < coordinates.variableCount(); ++variable) {
        text.line(fmt::format(" sum{}:", variable));
        for (int state = 0; state < coordinates.states(variable); ++state) {
            text.add("+ " + names[coordinates.variableOffset(variable) + state]);
        }
        text.add("= 1");
    }
    for (int scope = 0; scope < coordinates.scopeCount(); ++scope) {
        stopWritingIfAsked(control);
        addAgreementRows(text, coordinates, scope, names);
    }
    text.line("Bounds");
    for (int column = 0; column < coordinates.size(); ++column) {
        if (problem.scores[column] == forbidden) {
            text.line(fmt::format(" {} = 0", names[column]));
        }
    }
    Written written{text.finish(), {}};
    warnOfLostBound(graph, written);
    return written;
}

} // namespace

Format cplexLpFormat() {
    return {.name = "lp",
            .title = "The relaxation as CPLEX LP",
            .extensions = {".lp"},
            .writeModel = writeCplexLp};
}

} // namespace tightrope
