#include "ui/pages/run/panels/example_list.h"

#include "ui/pages/common/figure_names.h"
#include "ui/pages/common/workspace.h"
#include "ui/support/numbers.h"

#include <tightrope/experiment/guarantees/advice.h>

#include <algorithm>
#include <numeric>

namespace tightrope::ui {

struct ExampleList::Listing {
    std::vector<int> examples;
    Results results;
};

namespace {

Cell distanceCell(const ExampleFigures& example) {
    if (example.againstExact) {
        return numberCell(withoutNoise(example.againstExact->l1));
    }
    if (example.distanceLower == example.distanceUpper) {
        return numberCell(withoutNoise(example.distanceUpper));
    }
    return {Tr::tr("%1 to %2")
                .arg(formatFigure(example.distanceLower), formatFigure(example.distanceUpper)),
            example.distanceUpper,
            Tr::tr("Unproven: without an exact answer, only this range is known.")};
}

QString firstWords(const Example& example) {
    constexpr int longest = 22;
    QString words;
    for (auto token = example.tokens.begin();
         token != example.tokens.end() && words.size() <= longest + 1; ++token) {
        words += toQt(token->form) + ' ';
    }
    words.chop(1);
    return words.size() > longest ? words.left(longest - 1) + "…" : words;
}

/// Those of the filter's examples whose number is `wanted`, or whose text holds it.
std::vector<int> matchingExamples(const Evaluation& evaluation, const RunInspector& inspector,
                                  Split split, const ExampleFilter& filter, const QString& wanted) {
    std::vector<int> examples(evaluation.examples.size());
    std::iota(examples.begin(), examples.end(), 0);
    if (filter.examples) {
        examples = filter.examples(evaluation);
    }
    std::erase_if(examples, [&](int index) {
        return !wanted.isEmpty() && wanted.toInt() != index + 1 &&
               !toQt(inspector.textOf(split, index)).contains(wanted, Qt::CaseInsensitive);
    });
    return examples;
}

/// A row for each of these examples, in their order.
Results exampleResults(const Evaluation& evaluation, const RunInspector& inspector, Split split,
                       std::span<const int> examples, Ranking ranking) {
    Results results{
        .title = Tr::tr("Examples"),
        .columns =
            {{Tr::tr("Rank"),
              Tr::tr("Worst first. Ties go by integrality distance, then error, then hinge.")},
             {Tr::tr("Example"), Tr::tr("Its name, or its place in this split.")},
             {Tr::tr("Distance"),
              Tr::tr("The integrality distance: from the relaxed solution to the exact one.")},
             {Tr::tr("Error"), figureDefinition("hamming")},
             {Tr::tr("Hinge"), figureDefinition("hinge")},
             {Tr::tr("Score gap"), figureDefinition("integrality_gap")},
             {Tr::tr("Line"), Tr::tr("Where it starts in its file.")}},
        .hint = Tr::tr("No example matches.")};
    const bool worded = !examples.empty() && !inspector.example(split, examples[0]).tokens.empty();
    if (worded) {
        results.columns.push_back({Tr::tr("First words")});
    }
    for (const int index : examples) {
        const ExampleFigures& figures = evaluation.examples[index];
        const Example& example = inspector.example(split, index);
        results.rows.push_back(
            {{},
             example.name.empty() ? countCell(index + 1) : Cell{toQt(example.name)},
             distanceCell(figures),
             percentCell(figures.hamming),
             figures.againstTruth ? numberCell(withoutNoise(figures.againstTruth->hinge))
                                  : numberCell({}),
             numberCell(withoutNoise(figures.integralityGap)),
             example.line > 0 ? countCell(example.line) : numberCell({})});
        if (worded) {
            results.rows.back().push_back({firstWords(example)});
        }
    }
    std::vector<int> order(results.rows.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](int index) {
        const std::vector<Cell>& row = results.rows[index];
        return std::tuple(row[2 + static_cast<int>(ranking)].number, row[2].number, row[3].number,
                          row[4].number);
    });
    for (int rank = 0; rank < std::ssize(order); ++rank) {
        results.rows[order[rank]].front() = countCell(rank + 1);
    }
    return results;
}

} // namespace

ExampleList::ExampleList(RunFocus& focus, Workspace& workspace)
    : RunPanel(focus), workspace_(workspace) {
    table_->setObjectName("examples");
    table_->setAccessibleName(Tr::tr("Examples"));
    table_->setSelectionMode(QAbstractItemView::SingleSelection);
    table_->sortByColumn(0, Qt::AscendingOrder);
    open_->setObjectName("openExample");
    open_->setToolTip(
        Tr::tr("Adds the example, under this checkpoint's weights and with its truth, to the "
               "project's models. A double-click does the same."));
    title_->setObjectName("examplesTitle");
    showAll_->setObjectName("showAllExamples");
    search_->setAccessibleName(Tr::tr("Search the examples"));
    search_->setPlaceholderText(Tr::tr("Search names, words and true labels"));
    search_->setClearButtonEnabled(true);
    setLayout(inset(down({title_, across({{search_, 1}, showAll_, open_}), {table_, 1}})));
    connect(search_, &QLineEdit::textChanged, this, &ExampleList::invalidate);
    connect(showAll_, &QPushButton::clicked, this, [&focus] { focus.lookAt({}, focus.ranking()); });
    connect(table_, &ResultTable::rowChosen, this, &ExampleList::choiceChanged);
    connect(table_, &ResultTable::rowActivated, this,
            [this](int row) { openAsModel(examples_[row]); });
    connect(open_, &QPushButton::clicked, this, [this] { openAsModel(chosen().value_or(0)); });
}

std::optional<int> ExampleList::chosen() const {
    const std::optional<int> row = table_->chosenRow();
    return row ? std::optional(examples_[*row]) : std::nullopt;
}

void ExampleList::refresh() {
    if (listedLook_ != focus().looksBehind()) { // An earlier search would hide what was asked for.
        const QSignalBlocker blocker(search_);
        search_->clear();
    }
    const std::shared_ptr<const Evaluation> evaluation = focus().evaluation();
    if (!evaluation) {
        listing_.cancel();
        table_->setResults({.title = Tr::tr("Examples"), .hint = focus().waitingHint()});
    } else if (evaluation != listed_ || listedLook_ != focus().looksBehind() ||
               searched_ != search_->text().simplified() ||
               (lookedBehind_ != focus().looksBehind() && focus().evaluationIsCurrent() &&
                !listing_.busy())) {
        startListing(evaluation);
    }
    listed_ = evaluation;
    const bool current = focus().evaluationIsCurrent() && !listing_.busy();
    title_->setText(current ? heading()
                            : (evaluation ? Tr::tr("Stale: updating…") : Tr::tr("Examples")));
    showAll_->setVisible(focus().filter().examples != nullptr);
    open_->setEnabled(chosen().has_value());
}

void ExampleList::startListing(const std::shared_ptr<const Evaluation>& evaluation) {
    listedLook_ = focus().looksBehind();
    searched_ = search_->text().simplified();
    listing_.start(
        {},
        [evaluation, inspector = focus().inspector(), split = focus().split(),
         filter = focus().filter(), ranking = focus().ranking(),
         wanted = searched_](const JobContext&) {
            Listing listing{matchingExamples(*evaluation, *inspector, split, filter, wanted)};
            listing.results =
                exampleResults(*evaluation, *inspector, split, listing.examples, ranking);
            return listing;
        },
        [this](Listing listing) { showListing(std::move(listing)); });
}

void ExampleList::showListing(Listing listing) {
    const std::optional<int> earlier = chosen();
    examples_ = std::move(listing.examples);
    table_->setResults(std::move(listing.results));
    for (const int ofLooseness : {2, 5}) {
        table_->setColumnHidden(ofLooseness, tightByStructure(focus().record()).has_value());
    }
    const bool asked = focus().evaluationIsCurrent() &&
                       std::exchange(lookedBehind_, focus().looksBehind()) != focus().looksBehind();
    if (asked) {
        table_->sortByColumn(0, Qt::AscendingOrder);
    }
    if (const auto kept = std::ranges::find(examples_, earlier.value_or(-1));
        !asked && kept != examples_.end()) {
        table_->chooseRow(static_cast<int>(kept - examples_.begin()));
    } else if (table_->topRow()) {
        table_->chooseRow(*table_->topRow());
    }
    refresh();
    emit choiceChanged();
}

QString ExampleList::heading() const {
    const std::array orders{Tr::tr("loosest first"), Tr::tr("highest error first"),
                            Tr::tr("highest hinge first")};
    QString words = focus().examplesInWords(std::ssize(listed_->examples));
    if (focus().filter().examples || !searched_.isEmpty()) {
        words = Tr::tr("%Ln example(s) at pass %1 %2", "", std::ssize(examples_))
                    .arg(formatFigure(timeOf(*focus().weighted(), TimeAxis::Passes)),
                         focus().filter().words)
                    .trimmed();
    }
    // Where no example is loose, their errors decide.
    const bool byError =
        focus().ranking() == Ranking::Distance && tightByStructure(focus().record());
    words += ", " + orders[static_cast<int>(byError ? Ranking::Error : focus().ranking())];
    if (focus().usesNeighbour()) {
        words += Tr::tr(". The weights of pass %1 were not recovered")
                     .arg(formatFigure(timeOf(focus().record().checkpoints[*focus().checkpoint()],
                                              TimeAxis::Passes)));
    }
    return words;
}

void ExampleList::openAsModel(int example) {
    const auto inspector = focus().inspector();
    if (!inspector || focus().weighted() == nullptr) {
        return;
    }
    const QString pass = formatFigure(timeOf(*focus().weighted(), TimeAxis::Passes));
    opening_.start(
        {},
        [inspector, checkpoint = *focus().weighted(), split = focus().split(),
         example](const JobContext&) { return inspector->model(checkpoint, split, example); },
        [this, pass](ExampleModel model) {
            workspace_.addModel(
                {.name = model.name + " at pass " + pass.toStdString(),
                 .notes = "An example of the run \"" + focus().run().name +
                          "\", scored by the weights at pass " + pass.toStdString() + '.',
                 .graph = std::make_shared<const FactorGraph>(std::move(model.graph)),
                 .gridWidth = model.gridWidth,
                 .truth = std::move(model.truth)});
        });
}

} // namespace tightrope::ui
