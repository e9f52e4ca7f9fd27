#include <tightrope/experiment/run/example_means.h>

#include <algorithm>
#include <numeric>

namespace tightrope {
namespace {

auto lossOf(std::optional<Losses> ExampleFigures::* losses, double Losses::* loss) {
    return [=](const ExampleFigures& example) {
        return example.*losses ? std::optional((*(example.*losses)).*loss) : std::nullopt;
    };
}

} // namespace

ExampleCounts countsOf(const MappedData& data, std::span<const int> examples) {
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

ExampleCounts countsOf(const MappedData& data) {
    std::vector<int> all(data.size());
    std::iota(all.begin(), all.end(), 0);
    return countsOf(data, all);
}

void addExampleCounts(const ExampleCounts& counts, Split split, Figures& figures) {
    const auto sumOf = [](const std::vector<double>& values) {
        return std::accumulate(values.begin(), values.end(), 0.0);
    };
    figures[{split, FigureId::Measured}] = static_cast<double>(counts.weighted.size());
    figures[FigureKey(split, FigureId::Measured).distinct()] = std::round(sumOf(counts.distinct));
    if (std::ranges::count(counts.weighted, 1.0) < std::ssize(counts.weighted)) {
        figures[{split, FigureId::Weight}] = sumOf(counts.weighted);
    }
}

void addExampleMeans(std::span<const ExampleFigures> examples, const ExampleCounts& counts,
                     Split split, Figures& figures) {
    using Of = ExampleFigures;
    const auto add = [&](FigureId id, auto get, bool partial = false) {
        addMean(figures, {split, id}, examples, counts, get, partial);
    };
    add(FigureId::DistanceLower, &Of::distanceLower);
    add(FigureId::DistanceUpper, &Of::distanceUpper);
    if (!std::ranges::all_of(examples, &Of::solved)) {
        return;
    }
    add(FigureId::IntegralShare, [](const Of& example) { return example.integral ? 1.0 : 0.0; });
    add(FigureId::Hamming, &Of::hamming, true);
    add(FigureId::L1, lossOf(&Of::againstTruth, &Losses::l1), true);
    add(FigureId::Ramp, lossOf(&Of::againstTruth, &Losses::ramp), true);
    add(FigureId::Hinge, lossOf(&Of::againstTruth, &Losses::hinge), true);
    add(FigureId::IntegralityDistance, &Of::integralityDistance);
    add(FigureId::IntegralityGap, &Of::integralityGap);
    add(FigureId::RoundingDistance, &Of::roundingDistance);
    add(FigureId::MapRamp, lossOf(&Of::againstExact, &Losses::ramp));
    add(FigureId::MapHinge, lossOf(&Of::againstExact, &Losses::hinge));
    if (figures.has({split, FigureId::IntegralityDistance})) {
        add(FigureId::MapHamming, &Of::exactHamming, true);
    }
}

void addSeenShare(const std::vector<bool>& seen, const ExampleCounts& counts, Figures& figures) {
    addMean(figures, {Split::Test, FigureId::SeenShare}, seen, counts,
            [](bool is) { return is ? 1.0 : 0.0; });
}

} // namespace tightrope
