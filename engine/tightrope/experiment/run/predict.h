#pragma once

#include <tightrope/core/run_control.h>
#include <tightrope/experiment/run/inspector.h>

namespace tightrope {

inline constexpr int mostBestLabellings = 1000;

struct ScoredPredictions : Predictions {
    /// The examples that a stop left with their rounding, but not with all that was asked for.
    int incomplete = 0;

    /// The rest is empty unless the data has labels that were not kept, and nothing was stopped.
    Figures figures;            ///< As those of a held-out split.
    LabelScores scores;         ///< Of labellings only.
    std::vector<double> errors; ///< Each example's share of wrong labels; NaN if it has none.
};

/// Labels data with a run's last weights; it needs none of the training data. If it is stopped,
/// the remaining examples get a quick answer, marked as not finished, with distance bounds of 0
/// and 1. Throws Error if the run has no weights yet, the data is of another kind, the model cannot
/// give what is asked, or it is stopped while it is still making the features of a large dataset.
ScoredPredictions predict(const RunRecord& record, const Dataset& data,
                          const RunControl& control = {}, const PredictionRequest& request = {});

/// The same from answers that predict() gave earlier. Throws Error if they do not fit the data.
Predictions withAnswers(const RunRecord& record, const Dataset& data,
                        std::vector<Prediction> answers, const RunControl& control = {},
                        const PredictionRequest& request = {});

/// The model that predict() solves for one example. Labels that are kept are its evidence.
ExampleModel predictedModel(const RunRecord& record, const Dataset& data, int example,
                            bool keepsLabels, const RunControl& control = {});

} // namespace tightrope
