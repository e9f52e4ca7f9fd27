#include "ui/pages/model/panels/why_panel.h"

#include "ui/pages/model/model_edits.h"
#include "ui/pages/model/questions/conflict_view.h"
#include "ui/support/numbers.h"

namespace tightrope::ui {

namespace {

QString lawAsHtml(const std::optional<BrokenLaw>& broken) {
    if (!broken) {
        return Tr::tr("No mixture of assignments has these marginals, though no single inequality "
                      "of the kinds that are tried shows it.");
    }
    QString html = toQt(broken->law).toHtmlEscaped() + "<table cellpadding=1>";
    for (const auto& [words, probability] : broken->events) {
        html += QString("<tr><td align=right><b>%1</b>&nbsp;&nbsp;</td><td>%2</td></tr>")
                    .arg(formatMarginal(probability), toQt(words).toHtmlEscaped());
    }
    return html + (broken->events.empty() ? "</table><br><br><b>" : "</table><b>") +
           toQt(broken->breach).toHtmlEscaped() + "</b>";
}

} // namespace

WhyPanel::WhyPanel(ModelSession& session) : Panel(session), history_(session) {
    law_->setAccessibleName(Tr::tr("What the relaxed solution breaks"));
    law_->setTabChangesFocus(true);
    list_->setAccessibleName(Tr::tr("What holds the fractions up"));
    list_->setWordWrap(true);
    list_->setSpacing(2);
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list_->setTextElideMode(Qt::ElideNone);
    list_->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn); // Its coming would cut wrapped lines.
    list_->setVerticalScrollMode(QListView::ScrollPerPixel);
    list_->setResizeMode(QListView::Adjust);
    chart_->setAccessibleName(Tr::tr("The bound as it is tightened"));
    one_->setToolTip(
        Tr::tr("Require that these variables' marginals come from one joint distribution"));
    all_->setToolTip(
        Tr::tr("Go on adding clusters until the solution is integral or none is left"));
    QBoxLayout* choices = down({list_, across({one_, all_, none_})});
    looseness_ = widgetOf(across({{choices, 1}, {law_, 1}, {chart_, 1}}));
    conflict_ = new ConflictView(session);
    conflict_->hide();
    setLayout(inset(across({looseness_, conflict_}), {8, 6, 4, 4}));

    connect(list_, &QListWidget::currentRowChanged, this, &WhyPanel::showChosen);
    // Only the user's own choice moves the view.
    for (const auto chosen : {&QListWidget::clicked, &QListWidget::activated}) {
        connect(list_, chosen, this, [this](const QModelIndex& index) { zoomTo(index.row()); });
    }
    connect(one_, &QPushButton::clicked, this, &WhyPanel::tightenOne);
    connect(all_, &QPushButton::clicked, this, &WhyPanel::tightenAll);
    connect(none_, &QPushButton::clicked, this, [this] { removeTightening(session_); });
    connect(&tightenJob_, &JobRunner::busyChanged, this, &WhyPanel::enableButtons);
    connect(&job_, &JobRunner::failed, this, [this](const QString& message) {
        list_->clear();
        list_->addItem(Tr::tr("The search failed: %1").arg(message));
    });
    connect(&session_, &ModelSession::problemChanged, this, [this] {
        job_.cancel();
        tightenJob_.cancel();
        obstructions_.clear();
        mixed_.clear();
        searched_ = tightenWhenFound_ = false;
        invalidate();
    });
    connect(&session_, &ModelSession::answerChanged, this, &WhyPanel::invalidate);
    connect(&history_, &BoundHistory::changed, this, &WhyPanel::invalidate);
}

void WhyPanel::showEvent(QShowEvent* event) {
    Panel::showEvent(event);
    QTimer::singleShot(0, this, &WhyPanel::highlightChosen);
}

void WhyPanel::refresh() {
    plotBounds();
    enableButtons();
    const auto answer = session_.currentAnswer();
    if (answer) {
        conflict_->setVisible(answer->isInfeasible());
        looseness_->setVisible(!answer->isInfeasible() || answer->isFractional());
    }
    if (searched_ || job_.busy()) {
        return;
    }
    const bool fractional = answer && answer->isFractional();
    list_->clear();
    list_->addItem(
        fractional ? Tr::tr("Looking for frustrated cycles and clusters…")
        : !answer
            ? Tr::tr("Whatever makes the relaxation fractional is listed here, once it is solved.")
        : answer->marginals().empty() ? Tr::tr("There is no relaxed solution to explain.")
                                      : Tr::tr("Nothing is wrong. The relaxed solution is "
                                               "integral, so it is a best assignment."));
    list_->item(0)->setFlags(Qt::ItemIsEnabled);
    if (fractional) {
        job_.start(
            Tr::tr("Looking for frustration"),
            [answer](const JobContext& job) {
                constexpr int mostListed = 50;
                return std::pair(findObstructions(*answer->problem, answer->marginals(), mostListed,
                                                  job.control),
                                 rulesToBlame(*answer, mostListed, job.control));
            },
            [this](auto found) { list(std::move(found.first), std::move(found.second)); });
    }
}

void WhyPanel::zoomTo(int row) {
    const auto rule = row - std::ssize(obstructions_);
    if (rule < 0) {
        session_.setSpotlight({obstructions_[row].cluster.variables, session_.spotlight().alone});
    } else if (rule < std::ssize(mixed_)) {
        session_.select({{}, mixed_[rule].factors});
        session_.setSpotlight({mixed_[rule].variables, session_.spotlight().alone});
    }
}

void WhyPanel::list(std::vector<Obstruction> obstructions, std::vector<MixedRule> mixed) {
    list_->clear();
    obstructions_ = std::move(obstructions);
    mixed_ = std::move(mixed);
    searched_ = true;
    for (const Obstruction& obstruction : obstructions_) {
        list_->addItem(toQt(describe(obstruction, session_.graph())));
    }
    for (const MixedRule& rule : mixed_) {
        list_->addItem(toQt(rule.sentence));
    }
    list_->setCurrentRow(0);
    if (obstructions_.empty()) {
        const QString advice = Tr::tr("Try the Exact view, clamp a fractional variable, or extract "
                                      "an island to study it alone.");
        const QString cause =
            mixed_.empty() ? Tr::tr("No violated cycle or cluster is left to add. The fractions "
                                    "come from assignments that tie, or from a larger group of "
                                    "variables than the search looks at. A rule over the whole "
                                    "group, such as All different, may be tighter than its pairs.")
                           : Tr::tr("Tightening joins only tables, so it cannot help with rules "
                                    "over many variables.");
        list_->addItem(cause + ' ' + advice);
        list_->item(list_->count() - 1)->setFlags(Qt::ItemIsEnabled);
        if (tightenWhenFound_) {
            session_.workspace().showStatus(cause);
        }
    }
    enableButtons();
    if (std::exchange(tightenWhenFound_, false)) {
        tightenOne();
    }
}

void WhyPanel::showChosen() {
    highlightChosen();
    lawJob_.cancel();
    law_->clear();
    const int row = list_->currentRow();
    if (const auto answer = session_.currentAnswer();
        answer && row >= 0 && row < std::ssize(obstructions_)) {
        lawJob_.start(
            {},
            [answer, cluster = obstructions_[row].cluster](const JobContext&) {
                return lawAsHtml(findBrokenLaw(cluster, *answer->graph,
                                               *answer->problem->coordinates, answer->marginals()));
            },
            [this](const QString& html) { law_->setHtml(html); });
    } else if (const auto rule = row - std::ssize(obstructions_);
               rule >= 0 && rule < std::ssize(mixed_)) {
        law_->setHtml(lawAsHtml(mixed_[rule].law));
    }
}

void WhyPanel::highlightChosen() {
    const int row = list_->currentRow();
    if (isVisible() && row >= 0 && row < std::ssize(obstructions_)) {
        session_.highlight({obstructions_[row].cluster});
    }
}

void WhyPanel::tightenOne() {
    tightenWhenFound_ = !searched_;
    if (!obstructions_.empty()) {
        const Cluster cluster = obstructions_[list_->currentRow() < std::ssize(obstructions_)
                                                  ? std::max(0, list_->currentRow())
                                                  : 0]
                                    .cluster;
        session_.edit(Tr::tr("Tighten"),
                      [&](ProjectModel& model) { model.clusters.push_back(cluster); });
    }
}

void WhyPanel::tightenAll() {
    tightenJob_.start(
        Tr::tr("Tightening"),
        [model = session_.model()](const JobContext& job) {
            return tightenFully(withoutOffset(compile(*model.graph)).problem,
                                {.clusters = model.clusters},
                                job.control.within(model.solvers.seconds));
        },
        [this](const TighteningResult& result) {
            if (result.clusters == session_.model().clusters) {
                session_.workspace().showStatus(Tr::tr("There was nothing to add."));
                return;
            }
            history_.addRounds(result.clusters.size(), std::span(result.bounds).subspan(1));
            session_.edit(Tr::tr("Tighten all"),
                          [&](ProjectModel& model) { model.clusters = result.clusters; });
        });
}

void WhyPanel::plotBounds() {
    Plot plot = history_.plot();
    chart_->setVisible(!plot.series.empty());
    chart_->setPlot(std::move(plot));
}

void WhyPanel::enableButtons() {
    law_->setVisible(!obstructions_.empty() || !mixed_.empty());
    one_->setEnabled(!obstructions_.empty() && !tightenJob_.busy());
    all_->setEnabled(one_->isEnabled());
    none_->setEnabled(!session_.model().clusters.empty());
}

} // namespace tightrope::ui
