#include "ui/pages/model/model_summary.h"

#include "ui/pages/model/model_edits.h"
#include "ui/support/controls.h"
#include "ui/support/labels.h"
#include "ui/support/numbers.h"

#include <QFormLayout>
#include <QLabel>
#include <QPlainTextEdit>

#include <array>

namespace tightrope::ui {
namespace {

struct SummaryFigure {
    const char* name;
    const char* definition;
    QString (*text)(const Analysis&);
};

QString provenOr(const std::optional<double>& value, QString (*format)(double)) {
    return value ? format(*value) : "unproven";
}

constexpr std::array<SummaryFigure, 5> summaryFigures{{
    {"Integrality gap", "The relaxed score minus the exact score.",
     [](const Analysis& a) {
         return a.tight == true ? "0" : provenOr(a.integralityGap, formatScore);
     }},
    {"Distance",
     "The integrality distance: the mean share of a variable's marginal that misses its exact "
     "state.",
     [](const Analysis& a) { return provenOr(a.integralityDistance, formatDistance); }},
    {"Proven range",
     "F to U: where the distance to every best assignment lies, found without exact search.",
     [](const Analysis& a) {
         return a.distanceBounds
                    ? formatDistanceRange(a.distanceBounds->lower, a.distanceBounds->upper)
                    : "–";
     }},
    {"Full distance", "The L1 distance over all marginals, the factors' included, not normalised.",
     [](const Analysis& a) { return provenOr(a.fullIntegralityDistance, formatDistance); }},
    {"Rounding error",
     "The share of variables at which the rounded answer differs from the exact one.",
     [](const Analysis& a) { return provenOr(a.roundingDistance, formatDistance); }},
}};

} // namespace

ModelSummary::ModelSummary(ModelSession& session)
    : session_(session), name_(headingLabel({}, 1.15)), size_(hintLabel()), toBeat_(plainLabel()),
      notes_(new QPlainTextEdit), typing_(session.workspace().document().newGesture()) {
    name_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    size_->setObjectName("modelSize");
    notes_->setAccessibleName("Notes");
    notes_->setPlaceholderText(
        "Your notes on this model.\n\nSelect a variable or a factor to edit its table here.");
    notes_->setTabChangesFocus(true);
    auto* form = new QFormLayout;
    form->setVerticalSpacing(3);
    for (const SummaryFigure& figure : summaryFigures) {
        QLabel* name = plainLabel(figure.name);
        figures_.push_back(plainLabel());
        figures_.back()->setAlignment(Qt::AlignRight);
        name->setToolTip(plainToolTip(figure.definition));
        figures_.back()->setToolTip(name->toolTip());
        form->addRow(name, figures_.back());
    }
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->addWidget(name_);
    column->addWidget(size_);
    toBeat_->setObjectName("scoreToBeat");
    toBeat_->setWordWrap(true);
    toBeat_->setToolTip(plainToolTip(
        "Only assignments that score more are allowed. A CFN file calls this mustbe."));
    column->addWidget(
        rowOf({{toBeat_, 1}, pushButton("Remove", "Allows assignments of any score.", this, [this] {
                   removeScoreToBeat(session_);
               })}));
    column->addWidget(notes_, 1);
    column->addLayout(form);

    connect(notes_, &QPlainTextEdit::textChanged, this, [this] {
        const std::string notes = notes_->toPlainText().toStdString();
        session_.edit("Edit the notes", [&](ProjectModel& model) { model.notes = notes; }, typing_);
    });
    connect(&session_, &ModelSession::notesChanged, this, &ModelSummary::showModel);
    connect(&session_, &ModelSession::problemChanged, this, &ModelSummary::showModel);
    connect(&session_, &ModelSession::answerChanged, this, &ModelSummary::showFigures);
    showModel();
}

void ModelSummary::showModel() {
    const FactorGraph& graph = session_.graph();
    name_->setText(toQt(session_.model().name));
    QString size = countOf(graph.variableCount(), "variable") + ", " +
                   countOf(graph.factorCount(), "factor") + '.';
    if (graph.factorCount() > 0) {
        size += " At most " + countOf(graph.maxStates(), "state") + ", and " +
                countOf(graph.maxArity(), "variable") + " in a factor.";
    }
    if (!graph.ruledOut().empty()) {
        size += " Evidence rules out " + countOf(std::ssize(graph.ruledOut()), "state") + '.';
    }
    size_->setText(size);
    toBeat_->setText("Score to beat: " + formatScore(graph.scoreToBeat().value_or(0)));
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
    const bool exists =
        answer && !answer->marginals().empty() &&
        !(answer->analysis.exact && answer->analysis.exact->status == Status::Infeasible);
    for (std::size_t index = 0; index < figures_.size(); ++index) {
        figures_[index]->setText(exists ? summaryFigures[index].text(answer->analysis) : "–");
        figures_[index]->setEnabled(!session_.looksStale());
    }
}

} // namespace tightrope::ui
