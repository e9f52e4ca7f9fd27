#include "ui/pages/run/panels/weights_panel.h"

#include "ui/support/labels.h"
#include "ui/support/layouts.h"

#include <algorithm>

namespace tightrope::ui {

struct WeightsPanel::Views {
    Results table;
    Plot paths;
    Plot spread;
};

WeightsPanel::WeightsPanel(RunFocus& focus) : RunPanel(focus) {
    table_->setObjectName("weights");
    showNothing();
    search_->setAccessibleName(Tr::tr("Search the weights"));
    search_->setPlaceholderText(Tr::tr("Search by label, feature or both"));
    search_->setClearButtonEnabled(true);
    setLayout(across({{down({search_, {table_, 1}}), 1}, {down({paths_, spread_}), 1}}));
    connect(search_, &QLineEdit::textChanged, this, [this] {
        table_->setEnabled(false);
        invalidate();
    });
    connect(paths_, &ChartView::clicked, &focus, &RunFocus::chooseCheckpointAt);
}

WeightsPanel::Views WeightsPanel::describe(const RunInspector& inspector, const RunRecord& record,
                                           const Checkpoint& checkpoint, TimeAxis time,
                                           const QString& wanted, const RunControl& control) {
    constexpr int listed = 500;
    constexpr int traced = 6;
    const std::vector<double>& weights = *checkpoint.weights;
    Views views{.table = {.title = Tr::tr("Largest weights"),
                          .columns = {{Tr::tr("Weight"), Tr::tr("The 500 largest in size.")},
                                      {Tr::tr("Value")}},
                          .hint = Tr::tr("No weight that differs from 0 has such a name.")},
                .paths = {.title = Tr::tr("The largest weights over the run"), .x = axisOf(time)},
                .spread = {.title = Tr::tr("All %Ln weight(s)", "", std::ssize(weights)),
                           .x = {.title = Tr::tr("Value")},
                           .y = {.title = Tr::tr("Weights"),
                                 .logarithmic = weights.size() > 10000,
                                 .whole = true}}};
    // A line between the few checkpoints that kept their weights would be an invented path.
    const auto kept = std::ranges::count_if(
        record.checkpoints, [](const Checkpoint& each) { return each.weights != nullptr; });
    const bool thinned = 2 * kept < std::ssize(record.checkpoints);
    if (thinned) {
        views.paths.title = Tr::tr("The largest weights, at the checkpoints that kept them");
    }
    std::function<bool(const std::string&)> matches;
    if (const QStringList words = wanted.split(' ', Qt::SkipEmptyParts); !words.isEmpty()) {
        matches = [words](const std::string& name) {
            const QString text = QString::fromStdString(name);
            return std::ranges::all_of(words, [&](const QString& word) {
                return text.contains(word, Qt::CaseInsensitive);
            });
        };
    }
    for (const NamedWeight& weight :
         inspector.largestWeights(checkpoint, listed, matches, control)) {
        views.table.rows.push_back({{toQt(weight.name)}, numberCell(weight.value)});
        if (views.paths.series.size() == traced) {
            continue;
        }
        Series& path = views.paths.series.emplace_back(
            Series{.name = toQt(weight.name),
                   .kind = thinned ? Series::Kind::Points : Series::Kind::Line});
        for (const Checkpoint& stored : record.checkpoints) {
            const bool chosen =
                timeOf(stored, TimeAxis::Passes) == timeOf(checkpoint, TimeAxis::Passes);
            const Checkpoint& each = chosen ? checkpoint : stored;
            if (each.weights && weight.index < std::ssize(*each.weights)) {
                path.add(timeOf(each, time), (*each.weights)[weight.index]);
            }
        }
    }
    if (!weights.empty() && !control.shouldStop()) {
        const auto [least, most] = std::ranges::minmax(weights);
        const double reach = std::max({-least, most, 1e-9});
        views.spread.series = {histogram({}, weights, -reach, reach, 41)};
    }
    return views;
}

void WeightsPanel::showNothing() {
    table_->setResults({.title = Tr::tr("Largest weights"), .hint = focus().waitingHint()});
    paths_->setPlot({.title = Tr::tr("The largest weights over the run")});
    spread_->setPlot({.title = Tr::tr("All weights")});
}

void WeightsPanel::refresh() {
    const auto inspector = focus().inspector();
    paths_->setCursorAt(focus().cursor());
    if (!inspector || focus().weighted() == nullptr) {
        job_.cancel();
        showNothing();
        return;
    }
    job_.start(
        {},
        [inspector, record = focus().run().record, checkpoint = *focus().weighted(),
         time = focus().time(), wanted = search_->text()](const JobContext& job) {
            return describe(*inspector, *record, checkpoint, time, wanted, job.control);
        },
        [this](Views views) {
            table_->setEnabled(true);
            table_->setResults(std::move(views.table));
            paths_->setPlot(std::move(views.paths));
            spread_->setPlot(std::move(views.spread));
        });
}

} // namespace tightrope::ui
