#include <tightrope/experiment/guarantees/held_out_error.h>

#include <tightrope/experiment/run/example_means.h>

#include <algorithm>
#include <numeric>

namespace tightrope {

std::vector<std::optional<double>> errorsOf(const MappedData& data, std::span<const int> chosen,
                                            std::span<const ExampleFigures> found) {
    const GraphSet& graphs = data.graphs();
    std::vector<std::optional<double>> errors;
    errors.reserve(chosen.size());
    for (std::size_t at = 0; at < chosen.size(); ++at) {
        const Assignment& labels = graphs.labels(chosen[at]);
        const bool labelled = std::ranges::count(labels, unknownLabel) < std::ssize(labels) ||
                              graphs.unseenLabels(chosen[at]).known > 0;
        errors.push_back(labelled ? std::optional(found[at].hamming.value_or(1)) : std::nullopt);
    }
    return errors;
}

void addHeldOutError(const MappedData& data, std::span<const int> chosen,
                     std::span<const std::optional<double>> errors, const std::vector<bool>& stale,
                     Figures& figures) {
    std::vector<int> labelled;
    std::vector<double> counted;
    for (std::size_t at = 0; at < chosen.size(); ++at) {
        if (errors[at] && data.data->examples[chosen[at]].weight > 0) {
            labelled.push_back(chosen[at]);
            counted.push_back(stale[chosen[at]] ? 1 : *errors[at]);
        }
    }
    if (labelled.empty()) {
        return;
    }
    const ExampleCounts counts = countsOf(data, labelled);
    const FigureKey count(Split::Test, FigureId::Labelled);
    figures[count] = std::max(static_cast<double>(labelled.size()),
                              std::reduce(counts.weighted.begin(), counts.weighted.end()));
    figures[count.distinct()] =
        std::round(std::reduce(counts.distinct.begin(), counts.distinct.end()));
    addMean(figures, {Split::Test, FigureId::CountedError}, counted, counts, std::identity());
}

} // namespace tightrope
