#include <tightrope/experiment/report/tables.h>

#include <tightrope/core/words.h>
#include <tightrope/experiment/sweep/result_queries.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace tightrope {
namespace {

std::string estimateText(std::string_view name, const std::optional<MeanEstimate>& estimate) {
    if (!estimate) {
        return "-";
    }
    const FigureInfo* info = findFigure(name);
    if (info != nullptr && info->unit == FigureUnit::Plain && estimate->margin > 1e-6) {
        // To the margin's second digit, since further ones say nothing.
        const int decimals =
            std::max(0, 1 - static_cast<int>(std::floor(std::log10(*estimate->margin))));
        return fmt::format("{0:.{2}f} ± {1:.{2}f}", estimate->mean, *estimate->margin, decimals);
    }
    return figureText(name, estimate->mean) +
           (estimate->margin ? " ± " + figureText(name, estimate->margin) : "");
}

std::string labelOfFigure(std::string_view name) {
    const FigureInfo* info = findFigure(name);
    return std::string(info != nullptr ? info->label : name);
}

std::vector<std::string> contrastCells(const ExperimentResults& results,
                                       const Comparison& comparison, int group) {
    const auto& contrast = comparison.contrasts[group];
    if (!contrast) {
        return {group == comparison.best ? "best" : "-", "-"};
    }
    const std::optional<double> p = contrast->adjustedP;
    MeanEstimate shortfall = contrast->difference;
    shortfall.mean *= comparison.criterion->higherIsBetter ? -1 : 1;
    return {estimateText(results.columns[*comparison.column].name, shortfall),
            !p           ? "-"
            : *p < 0.001 ? "<0.001"
                         : fmt::format("{:.3f}", *p)};
}

std::string_view intervalNote(Variation variation) {
    switch (variation) {
    case Variation::Folds:
        return "± is a 95% interval over folds. Folds share training data, so it is widened by "
               "Nadeau and Bengio's correction.";
    case Variation::Splits:
        return "± is a 95% interval over random splits. They share data, so it is widened by "
               "Nadeau and Bengio's correction.";
    case Variation::FreshData:
        return "± is a 95% interval over seeds, each with data of its own.";
    case Variation::Seeds:
        break;
    }
    return "± is a 95% interval over seeds. All use the same data, so it shows only the trainer's "
           "chance and says nothing of other samples; use folds for that.";
}

std::vector<std::string> comparisonNotes(const ExperimentResults& results,
                                         const Comparison& comparison) {
    std::vector<std::string> notes;
    if (std::ranges::count(results.rows, RunStatus::Unfinished, &ResultRow::status) > 0) {
        notes.emplace_back("Some runs are unfinished, so these figures may change.");
    }
    const bool repeated = std::ranges::any_of(
        results.groups, [](const ResultGroup& group) { return group.rows.size() > 1; });
    notes.emplace_back(repeated ? intervalNote(results.variation)
                                : "Each setting ran once, so there are no intervals or tests.");
    if (!comparison.best) {
        notes.push_back(fmt::format("No run has {} on held-out data, so none is marked best.",
                                    phraseOfFigure(comparison.criterion->name)));
    } else if (results.groups.size() > 1) {
        notes.push_back(fmt::format("The best row was chosen by its held-out {}, which therefore "
                                    "flatters it; tune on the training data for a fair figure.",
                                    phraseOfFigure(comparison.criterion->name)));
        if (repeated) {
            notes.push_back(
                fmt::format("p is from a paired t-test against the best, adjusted for {} "
                            "of settings (Bonferroni).",
                            counted(results.settings * (results.settings - 1) / 2, "pair")));
        }
    }
    return notes;
}

} // namespace

std::string figureText(std::string_view name, std::optional<double> value) {
    constexpr double roundingError = 1e-12;
    const FigureInfo* info = findFigure(name);
    const FigureUnit unit = info != nullptr ? info->unit : FigureUnit::Plain;
    if (!value) {
        return "-";
    }
    const double number = std::abs(*value) < roundingError ? 0 : *value;
    if (unit == FigureUnit::Share) {
        // One that is only close to 0% or 100% is not rounded to it.
        const double near = std::min(std::abs(number), std::abs(1 - number));
        const int decimals =
            near < roundingError ? 2 : std::max(2, static_cast<int>(-std::log10(near)) - 1);
        return fmt::format("{:.{}f}%", 100 * number, decimals);
    }
    if (unit == FigureUnit::YesOrNo) {
        return number > 0 ? "yes" : "no";
    }
    return unit == FigureUnit::Count ? fmt::format("{:.10g}", number)
                                     : fmt::format("{:.4g}", number);
}

std::string phraseOfFigure(std::string_view name) {
    const std::string label = labelOfFigure(name);
    const bool isSymbol = label.size() > 1 && isDigit(label[1]); // As in "L1 loss".
    return isSymbol ? label : asciiLowerCase(label.substr(0, 1)) + label.substr(1);
}

std::string boundText(double value) {
    const double step = std::pow(10.0, std::floor(std::log10(value)) - 3);
    return fmt::format("{:.4g}",
                       std::isnormal(step) ? step * std::ceil(value / step - 1e-9) : value);
}

std::vector<int> headlineColumns(const ExperimentResults& results, const Comparison& comparison) {
    std::vector<int> shown;
    if (comparison.column) {
        shown.push_back(*comparison.column);
    }
    for (const std::string name : {"hamming", "distance_upper", "integral_share"}) {
        const std::optional<int> heldOut = results.column("test." + name);
        const std::optional<int> column = heldOut ? heldOut : results.column("train." + name);
        if (column && column != comparison.column) {
            shown.push_back(*column);
        }
    }
    return shown;
}

TextTable comparisonTable(const ExperimentResults& results, const Comparison& comparison,
                          std::string caption) {
    const std::vector<int> columns = headlineColumns(results, comparison);
    const bool contrasts = comparison.best && results.groups.size() > 1;
    const bool controls = std::ranges::count(results.groups, true, &ResultGroup::control) > 0;
    TextTable table{.caption = std::move(caption),
                    .headings = results.swept,
                    .boldRow = contrasts ? comparison.best : std::nullopt,
                    .notes = comparisonNotes(results, comparison)};
    if (controls) {
        table.headings.emplace_back("Labels");
    }
    table.headings.emplace_back("Runs");
    for (const int column : columns) {
        table.headings.push_back(results.columns[column].label);
        if (contrasts && column == comparison.column) {
            table.headings.insert(table.headings.end(), {"Worse than the best by", "p"});
        }
    }
    for (int index = 0; index < std::ssize(results.groups); ++index) {
        const ResultGroup& group = results.groups[index];
        std::vector<std::string>& cells = table.rows.emplace_back(group.values);
        if (controls) {
            cells.emplace_back(group.control ? "shuffled" : "real");
        }
        const auto finished = finishedRuns(results, group);
        cells.push_back(finished < group.runs ? fmt::format("{} of {}", finished, group.runs)
                                              : std::to_string(finished));
        for (const int column : columns) {
            cells.push_back(
                estimateText(results.columns[column].name, estimateOf(results, index, column)));
            if (contrasts && column == comparison.column) {
                std::ranges::move(contrastCells(results, comparison, index),
                                  std::back_inserter(cells));
            }
        }
    }
    return table;
}

TextTable tuningTable(const Tuning& tuning) {
    TextTable table{.caption =
                        fmt::format("Tuning, by {}-fold cross-validation on the training data",
                                    tuning.request.tuneFolds),
                    .headings = tuning.options};
    table.headings.insert(table.headings.end(),
                          {tuning.figure.empty() ? "Score" : labelOfFigure(tuning.figure),
                           "Deviation", tuning.finished ? "Choice" : "Folds done"});
    const int best = tuning.finished ? *tuning.best() : -1;
    for (int index = 0; index < std::ssize(tuning.trials); ++index) {
        const TuningTrial& trial = tuning.trials[index];
        if (!trial.wanted) {
            continue;
        }
        const bool chosen = index == best;
        table.boldRow = chosen ? std::optional<int>(table.rows.size()) : table.boldRow;
        const std::vector<double> scores = trial.measured();
        std::vector<std::string>& cells = table.rows.emplace_back(trial.values);
        cells.push_back(scores.empty() ? "-"
                                       : figureText(tuning.figure, estimateFrom(scores).mean));
        cells.push_back(figureText(tuning.figure, trial.deviation()));
        cells.push_back(tuning.finished
                            ? (chosen ? "best" : "")
                            : fmt::format("{} of {}", scores.size(), trial.scores.size()));
    }
    const auto [done, total] = tuning.progress();
    table.notes.push_back(
        tuning.finished
            ? "The run takes the best, and trains on all the training data. Tuning saw no held-out "
              "example."
            : fmt::format("Tuning is unfinished, with {} of {} fits done.", done, total));
    return table;
}

} // namespace tightrope
