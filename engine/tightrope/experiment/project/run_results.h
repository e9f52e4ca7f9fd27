#pragma once

#include <tightrope/experiment/guarantees/certify.h>
#include <tightrope/experiment/project/project_data.h>
#include <tightrope/experiment/run/predict.h>
#include <tightrope/io/data_files.h>

/// What a run gave on new data, in the form in which `ProjectRun::results` keeps it. Like the rest
/// of a project, it says where the data is and holds none of it.
namespace tightrope {

struct ResultOrigin {
    NewData data;
    std::string digest; ///< As in LoadedData.
    double passes = 0;  ///< How far the run had trained.
    std::vector<std::string> warnings;
};

ResultOrigin originOf(const RunRecord& record, NewData wanted, const LoadedData& loaded);
/// Throws Error if the data is gone or has changed.
LoadedData loadAgain(const Project& project, const ProjectRun& run, const ResultOrigin& origin,
                     const RunControl& control = {});

struct SavedPredictions {
    static constexpr const char* name = "predictions";

    ResultOrigin origin;
    std::vector<Prediction> examples;
    std::vector<std::uint64_t> lines; ///< Where each example starts in its file, or 0.
    /// The label that each state asserts, or "", for each of LabelScheme::variables.
    std::vector<std::vector<std::string>> labelOfState;
    PredictionRequest request;
    /// As in ScoredPredictions.
    int incomplete = 0;
    Figures figures;
    std::vector<double> errors;

    static SavedPredictions of(ResultOrigin origin, const Dataset& data,
                               ScoredPredictions predictions);
    /// Throws Error if the bytes are damaged.
    static SavedPredictions decode(std::string_view bytes);
    std::string encode() const;

    /// An example's labels, or the numbers of its heads or elements.
    std::vector<std::string> answerOf(const Prediction& prediction) const;
    /// What the states of one variable assert. Throws Error if the answers are not labellings.
    const std::vector<std::string>& statesOf(std::size_t variable) const;
};

struct SavedCertificate {
    static constexpr const char* name = "certificate";

    ResultOrigin origin;
    Certificate certificate;

    /// Throws Error if the bytes are damaged.
    static SavedCertificate decode(std::string_view bytes);
    std::string encode() const;
};

} // namespace tightrope
