#include <tightrope/model/generators/parts.h>

#include <tightrope/core/error.h>
#include <tightrope/core/limits.h>

#include <fmt/format.h>

namespace tightrope::generators {

void checkSize(double variables, double factors, double entries) {
    // The largest model that these allow is built and written within 4 GB.
    constexpr int mostFactors = 10'000'000;
    constexpr int mostEntries = 100'000'000;
    if (variables > limits::variables || factors > mostFactors || entries > mostEntries) {
        throw Error(fmt::format("a generated model of that size would pass the limit of {} "
                                "variables, {} factors or {} table entries",
                                limits::variables, mostFactors, mostEntries));
    }
}

std::vector<double> pottsTable(int states, double same, double different) {
    std::vector<double> table(static_cast<std::size_t>(states) * states, different);
    for (int state = 0; state < states; ++state) {
        table[state * (states + 1)] = same;
    }
    return table;
}

void checkOptions(const GeneratorOptions& options) {
    const auto require = [](bool holds, const char* rule) {
        if (!holds) {
            throw Error(rule);
        }
    };
    require(options.size >= 1, "the size must be at least 1");
    require(options.states >= 2, "a generated variable needs at least 2 states");
    require(options.strength >= 0 && options.field >= 0 && options.degree >= 0,
            "the strength, the field and the degree cannot be negative");
    require(options.noise >= 0 && options.noise < 1,
            "the noise must be at least 0 and less than 1");
}

} // namespace tightrope::generators
