#pragma once

#include <tightrope/experiment/run/run_record.h>
#include <tightrope/experiment/sweep/experiment_spec.h>

/// What a tuned run asks for, and what it has found.
namespace tightrope {

struct Dataset;

/// Reads RunSpec::tune. An option named alone has no values. Throws Error if it is malformed.
std::vector<SweptOption> parseTuning(std::string_view text);
/// The text with what its files say in place of their names, as typedValue() gives.
std::string typedTuning(std::string_view text);
/// The same spec, but that `option` keeps the value that it has.
RunSpec withoutTuningOf(RunSpec spec, std::string_view option);
bool isTuned(const RunSpec& spec);
bool isTuned(const RunSpec& spec, std::string_view option);

struct TuningTrial {
    std::vector<std::string> values; ///< One for each tuned option.
    std::vector<double> scores;      ///< One for each fold; NaN until it has been measured.
    /// False for a lambda far from the default, until the trials before it point that way.
    bool wanted = true;

    /// The scores of the folds that have been measured.
    std::vector<double> measured() const;
    /// Nothing until every fold has been measured.
    std::optional<double> mean() const;
    std::optional<double> deviation() const;
};

struct Tuning {
    RunSpec request; ///< The options as they were given.
    std::string dataDigest;
    std::vector<std::string> options; ///< The names of those tuned.
    std::string figure;               ///< Empty until a trial shows what "auto" comes to.
    /// Every setting that may be chosen. Those that differ only in lambda follow each other, the
    /// largest first, and make a path.
    std::vector<TuningTrial> trials;
    int pathLength = 1;
    bool finished = false;

    /// The best of the trials that have every fold; among equals, the first.
    std::optional<int> best() const;
    /// The request with a trial's values.
    RunSpec specOf(int trial) const;
    /// Such as "lambda 0.1, structure none".
    std::string describe(int trial) const;
    /// How many fits of the wanted trials are done, and how many there are.
    std::pair<int, int> progress() const;
    /// Whether a lambda beyond those tried might have done better.
    bool bestIsAtAnEnd() const;
};

/// With no trial measured. Throws Error if a setting does not suit the data, or there are over
/// 1,000.
Tuning planTuning(const RunSpec& request, const Dataset& data);

/// Whether training or tuning has begun, so that train() would carry on and not start.
bool hasBegun(const RunRecord& record);
/// Nothing if the run is not tuned, or has not begun to be. Throws Error if it is damaged.
std::optional<Tuning> tuningOf(const RunRecord& record);
void storeTuning(RunRecord& record, const Tuning& tuning);

} // namespace tightrope
