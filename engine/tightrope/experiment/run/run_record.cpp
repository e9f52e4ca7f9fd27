#include <tightrope/experiment/run/run_record.h>

#include <tightrope/core/words.h>
#include <tightrope/experiment/tuning/tuning.h>

namespace tightrope {

const std::string* RunRecord::findBlob(std::string_view name) const {
    const auto found = blobs.find(name);
    return found == blobs.end() ? nullptr : found->second.get();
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
    const auto warnOf = [&](FigureId fact, const char* start, const char* noun) {
        if (const auto count = figure(record.facts, fact)) {
            warnings.push_back(start + counted(static_cast<std::int64_t>(*count), noun));
        }
    };
    warnOf(FigureId::UnlabelledExamples, "left out for lack of labels: ", "example");
    warnOf(FigureId::IllegalTags,
           "illegal where they stand in the training data, and so left out of training: ", "tag");
    if (figure(record.facts, FigureId::ExamplesWithSkips) == 0) {
        warnings.emplace_back("no training example repeats a capitalised word, so this skip-chain "
                              "is a plain chain; --documents joins the sentences of a document");
    }
    warnOf(FigureId::UnseenLabels,
           "in the test data but never seen in training, and so counted as errors: ", "label");
    if (!record.checkpoints.empty() &&
        figure(record.checkpoints.back().figures, FigureId::WeightNorm) == 0) {
        warnings.emplace_back("the weights are all zero, which ties every answer, so these figures "
                              "say nothing about a trained model");
    }
    if (const auto tuning = tuningOf(record);
        tuning && tuning->finished && tuning->bestIsAtAnEnd()) {
        warnings.emplace_back("the best lambda is at an end of those tuned over, so one beyond "
                              "them may be better");
    }
    return warnings;
}

} // namespace tightrope
