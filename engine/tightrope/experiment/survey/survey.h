#pragma once

#include <tightrope/experiment/sweep/shard.h>
#include <tightrope/inference/analysis.h>
#include <tightrope/io/model_files.h>

/// Solves many models, and keeps a short row about each. docs/surveys.md has the rules.
namespace tightrope {

struct SurveyedModel {
    std::string file;                         ///< Or just a name, if `graph` is given.
    std::shared_ptr<const FactorGraph> graph; ///< Null until the file is read.
};

struct SurveyOptions {
    bool solveExactly = true;
    bool tighten = false;
    std::string relaxedSolver = "auto";
    std::string exactSolver = "auto";
    std::optional<double> secondsEach; ///< For solving one model, once it is read.
    bool appliesEvidence = false;      ///< That of the file which evidenceBeside() finds.
    std::string encoding;
    std::optional<Shard> shard;
};

struct SurveyRow {
    enum class Outcome {
        Optimal,
        Infeasible,
        Stopped, ///< Perhaps before it was read, and then `error` says so.
        Failed,  ///< It could not be read or solved.
    };

    std::string file;
    Outcome outcome = Outcome::Stopped;
    std::string error; ///< If there is one, the rest is missing.
    std::vector<std::string> warnings;
    std::string fingerprint; ///< Equal for copies of one model.
    bool isBinaryPairwise = false;
    int variables = 0;
    int factors = 0;
    double seconds = 0;
    std::optional<double> exactValue; ///< The best found, which is proven if the row is optimal.

    /// These are present only when proven.
    std::optional<double> relaxedValue;
    std::optional<int> fractionalVariables;
    std::optional<bool> tight;
    std::optional<double> gap;
    std::optional<double> distance;
    std::optional<DistanceBounds> distanceBounds;

    std::string json; ///< The whole row as scripts get it. Text takes less memory than a tree.

    /// The error, less the name of the file.
    std::string cause() const;
    /// The least that the integrality distance is proven not to pass, and 1 if nothing is.
    double countedDistance() const {
        return distance ? *distance : distanceBounds.value_or(DistanceBounds()).upper;
    }
};

/// "optimal", "infeasible", "stopped" or "error".
const char* toString(SurveyRow::Outcome outcome);

struct Survey {
    std::vector<SurveyRow> rows; ///< In the order of the models.
    std::optional<Shard> shard;
    std::int64_t listed = 0; ///< The models of all shards together.
    std::string digest;      ///< Equal for the shards of one survey.
    bool isTightened = false;
};

/// Called with each model's first row. It runs on any of the working threads, but never at the same
/// time as itself or a report of progress.
using SurveyObserver = std::function<void(const SurveyRow& row)>;

/// Holds one model in memory for each thread. A deadline is shared out, so that a hard model leaves
/// time for the rest. Throws Error only for bad options: a model's trouble goes into its row.
Survey surveyModels(std::vector<SurveyedModel> models, const SurveyOptions& options = {},
                    const RunControl& control = {}, const SurveyObserver& observer = {});

/// A file's model as the survey solves it.
LoadedModel readForSurvey(const std::filesystem::path& file, const SurveyOptions& options,
                          const RunControl& control = {});

} // namespace tightrope
