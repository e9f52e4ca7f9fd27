#include "ui/pages/model/model_summary.h"

#include "ui/pages/model/model_edits.h"
#include "ui/support/numbers.h"

#include <tightrope/experiment/project/scenarios.h>

#include <array>

namespace tightrope::ui {
namespace {

struct SummaryFigure {
    QString name;
    QString definition;
    QString (*text)(const Analysis&);
};

QString provenOr(const std::optional<double>& value, QString (*format)(double)) {
    return value ? format(*value) : Tr::tr("unproven");
}

std::array<SummaryFigure, 5> summaryFigures() {
    return {{
        {Tr::tr("Score overstated by"),
         Tr::tr("The integrality gap: the relaxed score minus the exact score."),
         [](const Analysis& a) {
             return a.tight == true ? "0" : provenOr(a.integralityGap, formatScore);
         }},
        {Tr::tr("Distance from exact"),
         Tr::tr("The integrality distance: the mean share of a variable's marginal that misses its "
                "exact state."),
         [](const Analysis& a) { return provenOr(a.integralityDistance, formatDistance); }},
        {Tr::tr("Its proven range"),
         Tr::tr("F to U: where the distance to every best assignment lies, found without exact "
                "search."),
         [](const Analysis& a) {
             return a.distanceBounds
                        ? formatDistanceRange(a.distanceBounds->lower, a.distanceBounds->upper)
                        : "–";
         }},
        {Tr::tr("Total distance, with factors"),
         Tr::tr("The full integrality distance: the L1 distance over all marginals, the factors' "
                "included, not normalised."),
         [](const Analysis& a) { return provenOr(a.fullIntegralityDistance, formatDistance); }},
        {Tr::tr("Share wrong after rounding"),
         Tr::tr("The rounding distance: the share of variables at which the rounded answer differs "
                "from the exact one."),
         [](const Analysis& a) { return provenOr(a.roundingDistance, formatDistance); }},
    }};
}

} // namespace

ModelSummary::ModelSummary(ModelSession& session)
    : session_(session), typing_(session.workspace().document().newGesture()) {
    notes_->setAccessibleName(Tr::tr("Notes"));
    notes_->setPlaceholderText(Tr::tr(
        "Your notes on this model.\n\nSelect a variable or a factor to edit its table here."));
    notes_->setTabChangesFocus(true);
    auto* form = new QFormLayout;
    form->setVerticalSpacing(3);
    for (const SummaryFigure& figure : summaryFigures()) {
        QLabel* name = plainLabel(figure.name);
        figures_.push_back(plainLabel());
        figures_.back()->setAlignment(Qt::AlignRight);
        name->setToolTip(plainToolTip(figure.definition));
        figures_.back()->setToolTip(name->toolTip());
        form->addRow(name, figures_.back());
    }
    name_->setWordWrap(true);
    name_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    size_->setObjectName("modelSize");
    toBeat_->setObjectName("scoreToBeat");
    toBeat_->setWordWrap(true);
    toBeat_->setToolTip(plainToolTip(
        Tr::tr("Only assignments that score more are allowed. A CFN file calls this mustbe.")));
    QPushButton* remove = pushButton(Tr::tr("Remove"), Tr::tr("Allows assignments of any score."),
                                     this, [this] { removeScoreToBeat(session_); });
    setLayout(inset(down({name_, size_, rowOf({{toBeat_, 1}, remove}), {notes_, 1}, form})));

    connect(notes_, &QPlainTextEdit::textChanged, this, [this] {
        const std::string notes = notes_->toPlainText().toStdString();
        session_.edit(
            Tr::tr("Edit the notes"), [&](ProjectModel& model) { model.notes = notes; }, typing_);
    });
    connect(&session_, &ModelSession::notesChanged, this, &ModelSummary::showModel);
    connect(&session_, &ModelSession::casesChanged, this, &ModelSummary::showModel);
    connect(&session_, &ModelSession::problemChanged, this, &ModelSummary::showModel);
    connect(&session_, &ModelSession::answerChanged, this, &ModelSummary::showFigures);
    showModel();
}

void ModelSummary::showModel() {
    const FactorGraph& graph = session_.graph();
    name_->setText(toQt(session_.model().name));
    QString size = Tr::tr("%Ln variable(s)", "", graph.variableCount()) + ", " +
                   Tr::tr("%Ln factor(s)", "", graph.factorCount()) + '.';
    if (graph.factorCount() > 0) {
        size += Tr::tr(" At most %1, and %2 in a factor.")
                    .arg(Tr::tr("%Ln state(s)", "", graph.maxStates()),
                         Tr::tr("%Ln variable(s)", "", graph.maxArity()));
    }
    if (const StatesRuledOut& evidence = evidenceOf(session_.model()); !evidence.empty()) {
        size += Tr::tr(" Evidence rules out %Ln state(s).", "", std::ssize(evidence));
    }
    if (const std::vector<int> tried = variablesOnTrial(session_.model()); !tried.empty()) {
        size += Tr::tr(" On trial: %Ln variable(s).", "", std::ssize(tried));
    }
    if (!graph.switchedOff().empty()) {
        size += Tr::tr(" Switched off: %Ln factor(s).", "", std::ssize(graph.switchedOff()));
    }
    if (session_.isNetwork()) {
        size += Tr::tr("\n\nThis is a Bayesian network, and the answer is its most probable "
                       "assignment. The relaxed marginals are not the variables' probabilities: "
                       "the Probability view has those.");
    }
    size_->setText(size);
    toBeat_->setText(Tr::tr("Score to beat: %1").arg(formatScore(graph.scoreToBeat().value_or(0))));
    toBeat_->parentWidget()->setVisible(graph.scoreToBeat().has_value());
    if (const QString notes = QString::fromStdString(session_.model().notes);
        notes != notes_->toPlainText()) {
        const QSignalBlocker quiet(notes_);
        notes_->setPlainText(notes);
    }
    showFigures();
}

void ModelSummary::showFigures() {
    const auto& answer = session_.latestAnswer();
    const bool exists = answer && !answer->marginals().empty() && !answer->isInfeasible();
    for (std::size_t index = 0; index < figures_.size(); ++index) {
        figures_[index]->setText(exists ? summaryFigures()[index].text(answer->analysis) : "–");
        figures_[index]->setEnabled(!session_.looksStale());
    }
}

} // namespace tightrope::ui
