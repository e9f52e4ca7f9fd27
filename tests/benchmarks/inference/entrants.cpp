#include "tests/benchmarks/inference/entrants.h"

#include "tests/support/tab_separated.h"

#include <tightrope/io/formats.h>
#include <tightrope/io/model_files.h>
#include <tightrope/model/generators.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace tightrope::bench {

FactorGraph Entrant::read() const {
    FactorGraph graph = readModel(files.model).graph;
    if (!files.evidence.empty()) {
        readEvidence(files.evidence, graph);
    }
    return graph;
}

namespace {

std::vector<Entrant> generatedEntrants(const std::filesystem::path& scratch) {
    std::vector<Entrant> entrants;
    const auto enter = [&](const std::string& name, const GeneratorOptions& options) {
        const std::filesystem::path file = scratch / fmt::format("generated{}.LG", entrants.size());
        writeModel(file, generateModel("grid", options).graph);
        entrants.push_back({fmt::format("{0} {1}x{1}", name, options.size), {}, {file, {}}});
    };
    for (const int side : {30, 50, 100}) {
        enter("spin glass", {.size = side});
        enter("4-label Potts", {.size = side, .states = 4, .coupling = Coupling::Potts});
    }
    return entrants;
}

} // namespace

std::vector<Entrant> entrantsIn(const std::filesystem::path& folder,
                                const std::filesystem::path& scratch) {
    if (folder.empty()) {
        return generatedEntrants(scratch);
    }
    std::vector<Entrant> entrants;
    std::map<std::string, std::string> families;
    if (std::filesystem::exists(folder / "corpus.tsv")) {
        for (const test::TabRow& row : test::readTabRows(folder / "corpus.tsv")) {
            families[row.at("file")] = row.at("family");
        }
    }
    const std::set<std::string> readByToulbar2{".uai",  ".LG",  ".cfn", ".wcsp",
                                               ".wcnf", ".cnf", ".qpbo"};
    for (const std::filesystem::path& path :
         std::set<std::filesystem::path>(std::filesystem::directory_iterator(folder), {})) {
        if (!std::filesystem::is_regular_file(path) || kindOfFile(path) != FileKind::Model) {
            continue;
        }
        // toulbar2 unpacks only these two; any other file is converted for it.
        const bool isCompressed = path.extension() == ".gz" || path.extension() == ".xz";
        const std::filesystem::path name = isCompressed ? path.stem() : path.filename();
        const std::filesystem::path evidence = folder / (name.string() + ".evid");
        Entrant entrant{name,
                        families[path.filename()],
                        {path, std::filesystem::exists(evidence) ? evidence : ""}};
        if (!readByToulbar2.contains(name.extension())) {
            const std::filesystem::path copy = scratch / (name.string() + ".uai");
            writeModel(copy, entrant.read());
            entrant.files = {copy, {}};
        }
        entrants.push_back(std::move(entrant));
    }
    return entrants;
}

std::string timeCell(const std::optional<Timing>& timing) {
    return timing ? fmt::format("{}{:.3g}", timing->finished ? "" : "over ", timing->seconds)
                  : "not installed";
}

std::string ratioCell(const std::optional<Timing>& peer, const Timing& own) {
    if (!peer || (!peer->finished && !own.finished)) {
        return "-";
    }
    const double ratio = peer->seconds / own.seconds;
    return fmt::format("{}{:.{}f}", !peer->finished ? "over " : (own.finished ? "" : "under "),
                       ratio, ratio < 10 ? 1 : 0);
}

void printMean(const std::string& what, const std::vector<double>& ratios) {
    double logarithms = 0;
    for (const double ratio : ratios) {
        logarithms += std::log(ratio);
    }
    if (!ratios.empty()) {
        fmt::print("\n{}: {:.2f} in geometric mean over {} models, {:.2f} at worst.\n", what,
                   std::exp(logarithms / static_cast<double>(ratios.size())), ratios.size(),
                   std::ranges::min(ratios));
    }
}

} // namespace tightrope::bench
