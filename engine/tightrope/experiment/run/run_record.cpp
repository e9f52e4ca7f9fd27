#include <tightrope/experiment/run/run_record.h>

#include <tightrope/core/words.h>

namespace tightrope {

std::optional<double> figure(const Figures& figures, std::string_view name) {
    const auto found = figures.find(name);
    return found == figures.end() ? std::nullopt : std::optional(found->second);
}

std::optional<int> RunRecord::lastMeasured() const {
    for (int index = static_cast<int>(checkpoints.size()) - 1; index >= 0; --index) {
        if (checkpoints[index].measured()) {
            return index;
        }
    }
    return std::nullopt;
}

std::vector<std::string> runWarnings(const RunRecord& record) {
    std::vector<std::string> warnings;
    const auto warnOf = [&](const char* fact, const char* start, const char* noun) {
        if (const auto count = figure(record.facts, fact)) {
            warnings.push_back(start + counted(static_cast<std::int64_t>(*count), noun));
        }
    };
    warnOf("unlabelled_examples", "left out for lack of labels: ", "example");
    warnOf("unseen_labels",
           "in the test data but never seen in training, and so counted as errors: ", "label");
    if (!record.checkpoints.empty() &&
        figure(record.checkpoints.back().figures, "weight_norm") == 0) {
        warnings.emplace_back("the weights are all zero, which ties every answer, so these figures "
                              "say nothing about a trained model");
    }
    return warnings;
}

} // namespace tightrope
