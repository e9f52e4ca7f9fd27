#include <tightrope/experiment/survey/survey.h>

#include <tightrope/core/catalogue.h>
#include <tightrope/core/parallel.h>
#include <tightrope/experiment/survey/survey_row.h>
#include <tightrope/inference/exact/catalogue.h>
#include <tightrope/inference/relaxed/catalogue.h>
#include <tightrope/io/text/bytes.h>
#include <tightrope/io/text/digest.h>
#include <tightrope/io/text/encoding.h>

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <numeric>

namespace tightrope {
namespace {

constexpr const char* notReached = "the survey stopped before this model was read";

void checkSurveyOptions(const SurveyOptions& options) {
    if (options.relaxedSolver != "auto") {
        entryNamed(relaxedSolvers(), options.relaxedSolver, "relaxed solver");
    }
    exactSolverNamed(options.exactSolver);
    decodedLeniently({}, {}, options.encoding); // A mistyped name would fail every file.
    if (options.secondsEach && !(*options.secondsEach >= 0)) {
        throw Error(fmt::format("the time limit for each model must be at least 0, not {}",
                                *options.secondsEach));
    }
}

/// Machines may see the files in different folders, so only their own names count.
std::string digestOfSurvey(const std::vector<SurveyedModel>& models, const SurveyOptions& options) {
    std::string text =
        fmt::format("{} {} {}", options.tighten, options.appliesEvidence, options.relaxedSolver);
    for (const SurveyedModel& model : models) {
        text.append("/").append(std::filesystem::path(model.file).filename().native());
    }
    return digestOfBytes(text);
}

/// Works in rounds. The first gives every model a share of the time, and each later one gives what
/// is left to those that their share cut short.
class Surveyor {
public:
    Surveyor(const std::vector<SurveyedModel>& models, const SurveyOptions& options,
             const RunControl& control, const SurveyObserver& observer)
        : models_(models), options_(options), control_(control), observer_(observer),
          reading_(control.nested()), rows_(models.size()), allowances_(models.size(), -1) {
        // As in `solve`, a limit of 0 still reads small files and gives their quickest answers.
        if (reading_.deadline) {
            reading_.deadline =
                std::max(*reading_.deadline, RunControl::Clock::now() + std::chrono::seconds(1));
        }
    }

    std::vector<SurveyRow> run() {
        std::vector<int> waiting(models_.size());
        std::iota(waiting.begin(), waiting.end(), 0);
        do {
            const std::vector<double> before = allowances_;
            const auto count = static_cast<int>(waiting.size());
            parallelFor(count, control_.threadCount(), [&](int place, int /*worker*/) {
                attempt(waiting[place], count - 1 - place, count);
            });
            std::erase_if(waiting, [&](int model) {
                return rows_[model].outcome != SurveyRow::Outcome::Stopped ||
                       allowances_[model] == before[model];
            });
        } while (control_.deadline && !control_.shouldStop() && !waiting.empty());
        return std::move(rows_);
    }

private:
    /// The seconds that a model may take, with this many yet to start after it.
    double allowance(int behind) const {
        const double most = options_.secondsEach.value_or(std::numeric_limits<double>::infinity());
        if (!control_.deadline) {
            return most;
        }
        // Most models need far less than an equal share, so each may take several.
        const double shares = 4.0 * control_.threadCount();
        const std::chrono::duration<double> left = *control_.deadline - RunControl::Clock::now();
        return std::clamp(left.count() * shares / (shares + behind), 0.0, most);
    }

    void attempt(int model, int behind, int inRound) {
        const bool isFirst = allowances_[model] < 0;
        // Starting again with little more time would find little more.
        if (!isFirst && allowance(behind) <= 2 * allowances_[model]) {
            return;
        }
        SurveyRow row = rowOf(model, behind, inRound);
        if (isFirst || row.outcome != SurveyRow::Outcome::Stopped ||
            (row.error.empty() && row.countedDistance() <= rows_[model].countedDistance())) {
            rows_[model] = std::move(row);
        }
        finished_ += isFirst ? 1 : 0;
        if (isFirst && observer_) {
            const std::scoped_lock lock(reporting_);
            observer_(rows_[model]);
        }
        reportProgress();
    }

    SurveyRow rowOf(int model, int behind, int inRound) {
        using enum SurveyRow::Outcome;
        const auto& [file, graph] = models_[model];
        allowances_[model] = 0;
        if (reading_.shouldStop()) {
            return rowWithoutAnswer(file, Stopped, notReached);
        }
        try {
            const LoadedModel loaded =
                graph ? LoadedModel{*graph} : readForSurvey(file, options_, reading_);
            allowances_[model] = allowance(behind);
            RunControl control =
                std::isfinite(allowances_[model]) ? control_.within(allowances_[model]) : control_;
            control.threads = std::max(1, control_.threadCount() / inRound);
            control.onProgress = [this](const Progress&) { reportProgress(); };
            return solvedRow(file, loaded, options_, control);
        } catch (const ReadingStopped&) {
            return rowWithoutAnswer(file, Stopped, notReached);
        } catch (const std::bad_alloc&) {
            return rowWithoutAnswer(file, Failed, "out of memory");
        } catch (const std::exception& error) {
            return rowWithoutAnswer(file, Failed, error.what());
        }
    }

    void reportProgress() {
        if (const std::unique_lock lock(reporting_, std::try_to_lock); lock) {
            control_.report({"survey", 1.0 * finished_ / static_cast<double>(models_.size())});
        }
    }

    const std::vector<SurveyedModel>& models_;
    const SurveyOptions& options_;
    const RunControl& control_;
    const SurveyObserver& observer_;
    RunControl reading_;
    std::vector<SurveyRow> rows_;
    std::vector<double> allowances_; ///< Of each model's last attempt; negative before its first.
    std::atomic<int> finished_ = 0;
    std::mutex reporting_;
};

} // namespace

LoadedModel readForSurvey(const std::filesystem::path& file, const SurveyOptions& options,
                          const RunControl& control) {
    LoadedModel loaded = readModel(file, control, options.encoding);
    const auto evidence = evidenceBeside(file);
    if (evidence && options.appliesEvidence) {
        std::ranges::move(readEvidence(*evidence, loaded.graph, control, options.encoding),
                          std::back_inserter(loaded.warnings));
    } else if (evidence) {
        loaded.warnings.push_back("the evidence in " + evidence->string() + " is not used");
    }
    return loaded;
}

Survey surveyModels(std::vector<SurveyedModel> models, const SurveyOptions& options,
                    const RunControl& control, const SurveyObserver& observer) {
    checkSurveyOptions(options);
    Survey survey{.shard = options.shard,
                  .listed = std::ssize(models),
                  .digest = digestOfSurvey(models, options),
                  .isTightened = options.tighten};
    std::vector<SurveyedModel> own;
    for (std::int64_t place = 0; place < survey.listed; ++place) {
        if (options.shard.value_or(Shard()).holds(place)) {
            own.push_back(std::move(models[place]));
        }
    }
    survey.rows = Surveyor(own, options, control, observer).run();
    return survey;
}

} // namespace tightrope
