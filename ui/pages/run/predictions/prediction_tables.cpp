#include "ui/pages/run/predictions/prediction_tables.h"

#include "ui/pages/common/figure_names.h"
#include "ui/support/labels.h"
#include "ui/support/numbers.h"

#include <cmath>

namespace tightrope::ui {
namespace {

QString answerInWords(const std::vector<std::string>& answer) {
    QStringList words;
    std::ranges::transform(answer, std::back_inserter(words), toQt);
    return words.isEmpty() ? Tr::tr("(none)") : words.join(", ");
}

QString answerKind(const Prediction& prediction) {
    const std::array kinds{Tr::tr("integral"), Tr::tr("rounded"), Tr::tr("exact"),
                           Tr::tr("approximate")};
    return prediction.finished ? kinds[static_cast<int>(prediction.kind)] : Tr::tr("quick");
}

Cell marginCell(double margin) {
    if (std::isinf(margin)) {
        return {margin > 0 ? Tr::tr("certain") : Tr::tr("ruled out"), margin};
    }
    return numberCell(withoutNoise(margin));
}

bool areParses(const SavedPredictions& predictions) {
    return !predictions.examples.empty() && !predictions.examples.front().heads.empty();
}

QString figuresInWords(const SavedPredictions& predictions) {
    using enum FigureId;
    const auto share = [&](FigureId id) { return figure(predictions.figures, {Split::Test, id}); };
    if (predictions.figures.empty()) {
        return {};
    }
    QString words =
        areParses(predictions)
            ? Tr::tr(" Against its trees: attachment %1.").arg(formatPercent(share(Accuracy)))
            : Tr::tr(" Against its labels: mean error %1, %2 F1 %3.")
                  .arg(formatPercent(share(Hamming)),
                       share(EntityF1) ? Tr::tr("entity") : Tr::tr("micro"),
                       formatPercent(share(share(EntityF1) ? EntityF1 : MicroF1)));
    if (share(SeenShare) > 0) {
        words += Tr::tr(" Training saw %1 of them.").arg(formatPercent(share(SeenShare)));
    }
    return words;
}

} // namespace

Results predictionResults(const SavedPredictions& predictions, const Dataset* data) {
    const bool loose = std::ranges::any_of(predictions.examples, [](const Prediction& prediction) {
        return withoutNoise(prediction.distanceUpper) > 0;
    });
    Results results{
        .title = Tr::tr("Predictions"),
        .columns = {{Tr::tr("Example"), Tr::tr("Its name, or its place in the data.")},
                    {Tr::tr("Line"), Tr::tr("Where it starts in its file.")},
                    {Tr::tr("Answer"),
                     Tr::tr("No answer scores more than an integral or an exact one. A rounded one "
                            "comes from a fractional solution, an approximate one from proposals, "
                            "and a quick one follows a stop.")}}};
    if (loose) {
        results.columns.push_back(
            {Tr::tr("Distance"), Tr::tr("The integrality distance lies in this range, F to U.")});
    }
    if (!predictions.errors.empty()) {
        results.columns.push_back(
            {Tr::tr("Error"), Tr::tr("The share of its labels that are wrong.")});
    }
    results.columns.push_back({areParses(predictions) ? Tr::tr("Heads") : Tr::tr("Prediction")});
    for (int index = 0; index < std::ssize(predictions.examples); ++index) {
        const Prediction& prediction = predictions.examples[index];
        const std::string name = data != nullptr ? data->examples[index].name : "";
        const auto line = static_cast<qint64>(predictions.lines[index]);
        std::vector<Cell>& row = results.rows.emplace_back();
        row = {name.empty() ? countCell(index + 1) : Cell{toQt(name)},
               line > 0 ? countCell(line) : numberCell({}),
               {answerKind(prediction)}};
        if (loose) {
            const double upper = withoutNoise(prediction.distanceUpper).value_or(1);
            row.push_back({upper == 0
                               ? "0"
                               : formatDistanceRange(prediction.distanceLower.value_or(0), upper),
                           upper});
        }
        if (!predictions.errors.empty()) {
            const double error = predictions.errors[index];
            row.push_back(percentCell(std::isnan(error) ? std::nullopt : std::optional(error)));
        }
        row.push_back({answerInWords(predictions.answerOf(prediction))});
    }
    return results;
}

QString predictionsInWords(const SavedPredictions& predictions) {
    const auto count = [&](AnswerKind kind) {
        return std::ranges::count_if(predictions.examples, [kind](const Prediction& prediction) {
            return prediction.finished && prediction.kind == kind;
        });
    };
    QString words = predictions.request.keepsLabels
                        ? Tr::tr("Completed %Ln example(s)", "", std::ssize(predictions.examples))
                        : Tr::tr("Labelled %Ln example(s)", "", std::ssize(predictions.examples));
    if (const auto rounded = count(AnswerKind::Rounded); rounded > 0) {
        words += Tr::tr(", %1 by rounding").arg(rounded);
    }
    if (const auto exact = count(AnswerKind::Exact); exact > 0) {
        words += Tr::tr(", %1 by exact search").arg(exact);
    }
    words += '.';
    if (const auto quick = std::ranges::count(predictions.examples, false, &Prediction::finished);
        quick > 0) {
        words += Tr::tr(" Stopping left %Ln example(s) with only a quick answer, marked here and "
                        "in a saved file.",
                        "", quick);
    }
    if (predictions.incomplete > 0) {
        words += Tr::tr(" Stopping left %Ln example(s) without all that was asked for.", "",
                        predictions.incomplete);
    }
    return words + figuresInWords(predictions);
}

Results predictionFigures(const SavedPredictions& predictions) {
    Results results{.title = Tr::tr("Measures"),
                    .columns = {{Tr::tr("Measure")}, {Tr::tr("Value")}}};
    for (const FigureInfo& info : figureCatalogue()) {
        if (const auto value = figure(predictions.figures, {Split::Test, info.id})) {
            const bool attachment = info.id == FigureId::Accuracy && areParses(predictions);
            results.rows.push_back(
                {{attachment ? Tr::tr("Attachment score") : figureLabel(info.name),
                  {},
                  figureDefinition(info.name)},
                 isShare(info.name) ? percentCell(value) : numberCell(withoutNoise(value))});
        }
    }
    return results;
}

Results marginResults(const SavedPredictions& predictions, int example, const Example* source) {
    const Prediction& prediction = predictions.examples[example];
    // A table's variables each have labels of their own, which name them.
    const bool ofNodes = !prediction.margins.empty() && prediction.labels.size() > 1 &&
                         !predictions.statesOf(0).front().empty() &&
                         predictions.statesOf(0).front() == predictions.statesOf(1).front();
    Results results{.title = Tr::tr("Margins"),
                    .columns = {{Tr::tr("Label")},
                                {Tr::tr("Predicted")},
                                {Tr::tr("Margin"),
                                 Tr::tr("The best score with this label, less the best "
                                        "without it. Near 0, it was a close call. Margins are "
                                        "exact, so they can disagree with a rounded answer.")},
                                {Tr::tr("Marginal"), Tr::tr("Its share in the relaxed solution.")}},
                    .hint = Tr::tr("Stopping left this example without its margins.")};
    if (ofNodes) {
        results.columns.insert(results.columns.begin(), {Tr::tr("Item")});
    }
    std::size_t first = 0;
    for (int variable = 0; !prediction.margins.empty() && variable < std::ssize(prediction.labels);
         ++variable) {
        const std::vector<std::string>& labels = predictions.statesOf(variable);
        const int given = prediction.labels[variable];
        const auto margins = std::span(prediction.margins).subspan(first, labels.size());
        int rival = -1;
        for (int state = 0; state < std::ssize(labels); ++state) {
            rival =
                state != given && (rival < 0 || margins[state] > margins[rival]) ? state : rival;
        }
        const auto addRow = [&](int state) {
            std::vector<Cell>& row = results.rows.emplace_back();
            const double marginal = prediction.marginals[first + state];
            row = {{toQt(labels[state])},
                   {state == given ? Tr::tr("yes") : QString()},
                   marginCell(margins[state]),
                   {formatMarginal(marginal), marginal}};
            if (ofNodes) {
                const bool worded = source != nullptr && !source->tokens.empty();
                row.insert(row.begin(), worded ? Cell{QString("%1 %2")
                                                          .arg(variable + 1)
                                                          .arg(toQt(source->tokens[variable].form))}
                                               : countCell(variable + 1));
            }
        };
        if (ofNodes) { // An item has too many tags to list, and its closest call is what matters.
            addRow(given);
        }
        for (int state = 0; state < std::ssize(labels); ++state) {
            if (ofNodes ? state == rival : !labels[state].empty()) {
                addRow(state);
            }
        }
        first += labels.size();
    }
    return results;
}

Results bestResults(const SavedPredictions& predictions, int example) {
    Results results{.title = Tr::tr("The best labellings"),
                    .columns = {{Tr::tr("Rank")}, {Tr::tr("Score")}, {Tr::tr("Labels")}},
                    .hint = Tr::tr("Stopping left this example without its best labellings.")};
    for (const auto& [score, labels] : predictions.examples[example].best) {
        results.rows.push_back({countCell(std::ssize(results.rows) + 1),
                                numberCell(score),
                                {answerInWords(predictions.answerOf({.labels = labels}))}});
    }
    return results;
}

} // namespace tightrope::ui
