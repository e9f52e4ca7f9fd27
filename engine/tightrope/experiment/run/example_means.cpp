#include <tightrope/experiment/run/example_means.h>

#include <tightrope/bounds/catalogue.h>

#include <algorithm>
#include <numeric>

namespace tightrope {
namespace {

auto lossOf(std::optional<Losses> ExampleFigures::* losses, double Losses::* loss) {
    return [=](const ExampleFigures& example) {
        return example.*losses ? std::optional((*(example.*losses)).*loss) : std::nullopt;
    };
}

void addAccuracy(std::span<const ExampleFigures> examples, const ExampleCounts& counts,
                 const std::string& prefix, Figures& figures) {
    double known = 0;
    double wrong = 0;
    for (std::size_t at = 0; at < examples.size(); ++at) {
        const int labels = examples[at].knownLabels;
        known += counts.weighted[at] * labels;
        wrong += counts.weighted[at] * std::round(examples[at].hamming.value_or(0) * labels);
    }
    if (known > 0) {
        figures[prefix + "accuracy"] = 1 - wrong / known;
    }
}

} // namespace

ExampleCounts countsOf(const EncodedData& data, std::span<const int> examples) {
    ExampleCounts counts;
    Hashes inputs;
    for (const int example : examples) {
        counts.weighted.push_back(data.data->examples[example].weight);
        inputs.push_back(data.inputs[example]);
    }
    for (const int copies : copyCounts(inputs)) {
        counts.distinct.push_back(1.0 / copies);
    }
    return counts;
}

ExampleCounts countsOf(const EncodedData& data) {
    std::vector<int> all(data.size());
    std::iota(all.begin(), all.end(), 0);
    return countsOf(data, all);
}

bool isBoundTerm(std::string_view name) {
    return name == "test.seen_share" ||
           std::ranges::count(boundCatalogue(), name, &BoundEntry::figure) > 0;
}

void addExampleCounts(const ExampleCounts& counts, const std::string& prefix, Figures& figures) {
    const auto sumOf = [](const std::vector<double>& values) {
        return std::accumulate(values.begin(), values.end(), 0.0);
    };
    figures[prefix + "measured"] = static_cast<double>(counts.weighted.size());
    figures[distinctPrefix + prefix + "measured"] = std::round(sumOf(counts.distinct));
    if (std::ranges::count(counts.weighted, 1.0) < std::ssize(counts.weighted)) {
        figures[prefix + "weight"] = sumOf(counts.weighted);
    }
}

void addExampleMeans(std::span<const ExampleFigures> examples, const ExampleCounts& counts,
                     const std::string& prefix, Figures& figures) {
    using Of = ExampleFigures;
    const auto add = [&](const char* name, auto get, bool partial = false) {
        addMean(figures, prefix + name, examples, counts, get, partial);
    };
    add("distance_lower", &Of::distanceLower);
    add("distance_upper", &Of::distanceUpper);
    if (!std::ranges::all_of(examples, &Of::solved)) {
        return;
    }
    add("integral_share", [](const Of& example) { return example.integral ? 1.0 : 0.0; });
    add("hamming", &Of::hamming, true);
    add("l1", lossOf(&Of::againstTruth, &Losses::l1), true);
    add("ramp", lossOf(&Of::againstTruth, &Losses::ramp), true);
    add("hinge", lossOf(&Of::againstTruth, &Losses::hinge), true);
    add("integrality_distance", &Of::integralityDistance);
    add("integrality_gap", &Of::integralityGap);
    add("rounding_distance", &Of::roundingDistance);
    add("map_ramp", lossOf(&Of::againstExact, &Losses::ramp));
    add("map_hinge", lossOf(&Of::againstExact, &Losses::hinge));
    if (figures.contains(prefix + "integrality_distance")) {
        add("map_hamming", &Of::exactHamming, true);
    }
    addAccuracy(examples, counts, prefix, figures);
}

void addSeenShare(const std::vector<bool>& seen, const ExampleCounts& counts, Figures& figures) {
    addMean(figures, "test.seen_share", seen, counts, [](bool is) { return is ? 1.0 : 0.0; });
}

} // namespace tightrope
