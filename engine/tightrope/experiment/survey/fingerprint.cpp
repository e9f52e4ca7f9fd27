#include <tightrope/experiment/survey/fingerprint.h>

#include <tightrope/model/wide/diagram.h>

#include <fmt/format.h>
#include <xxhash.h>

namespace tightrope {
namespace {

template <class Items>
std::uint64_t hashOfItems(const Items& items, std::uint64_t seed = 0) {
    return XXH3_64bits_withSeed(items.data(), items.size() * sizeof(items[0]), seed);
}

} // namespace

std::string fingerprintOf(const Problem& problem) {
    const Coordinates& shape = *problem.coordinates;
    const std::span<const double> scores = problem.scores;
    const std::array ends{problem.constant, problem.scoreToBeat.value_or(forbidden)};
    // Each part is hashed alone, and a sum forgets their order.
    std::uint64_t sum = hashOfItems(scores.first(shape.variableEntries()),
                                    hashOfItems(shape.stateCounts(), hashOfItems(ends)));
    std::map<int, std::uint64_t> sharedTables;
    for (const Coordinates::Table& table : shape.sharedTables()) {
        sharedTables[table.offset] = hashOfItems(scores.subspan(table.offset, table.size));
    }
    for (int scope = 0; scope < shape.scopeCount(); ++scope) {
        sum += hashOfItems(shape.scope(scope), shape.isShared(scope)
                                                   ? sharedTables[shape.scopeOffset(scope)]
                                                   : hashOfItems(shape.ofScope(scores, scope)));
    }
    for (const Coordinates::PlacedDiagram& diagram : shape.diagrams()) {
        std::uint64_t hash = hashOfItems(scores.subspan(diagram.offset, diagram.shape->arcCount()),
                                         hashOfItems(diagram.shape->arcs));
        for (int layer = 0; layer < diagram.shape->layerCount(); ++layer) {
            hash = hashOfItems(diagram.shape->labels(layer), hash);
        }
        sum += hashOfItems(diagram.variables, hash);
    }
    return fmt::format("{:016x}", sum);
}

} // namespace tightrope
