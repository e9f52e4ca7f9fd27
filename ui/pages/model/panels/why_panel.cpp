#include "ui/pages/model/panels/why_panel.h"

#include "ui/support/numbers.h"

#include <tightrope/inference/explore/broken_law.h>

namespace tightrope::ui {

namespace {

QString lawAsHtml(const std::optional<BrokenLaw>& broken) {
    if (!broken) {
        return Tr::tr("No mixture of assignments has these marginals, though no single inequality "
                      "over one state of each variable shows it.");
    }
    QString html = toQt(broken->law).toHtmlEscaped() + "<table cellpadding=1>";
    for (const auto& [words, probability] : broken->events) {
        html += QString("<tr><td align=right><b>%1</b>&nbsp;&nbsp;</td><td>%2</td></tr>")
                    .arg(formatMarginal(probability), toQt(words).toHtmlEscaped());
    }
    return html + "</table><b>" + toQt(broken->breach).toHtmlEscaped() + "</b>";
}

} // namespace

WhyPanel::WhyPanel(ModelSession& session) : Panel(session) {
    law_->setAccessibleName(Tr::tr("What the relaxed solution breaks"));
    law_->setTabChangesFocus(true);
    list_->setAccessibleName(Tr::tr("What holds the fractions up"));
    list_->setWordWrap(true);
    list_->setSpacing(2);
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list_->setResizeMode(QListView::Adjust);
    chart_->setAccessibleName(Tr::tr("The bound as it is tightened"));
    one_->setToolTip(
        Tr::tr("Require that these variables' marginals come from one joint distribution"));
    all_->setToolTip(
        Tr::tr("Go on adding clusters until the solution is integral or none is left"));
    QBoxLayout* choices = down({list_, across({one_, all_, none_})});
    setLayout(inset(across({{choices, 1}, {law_, 1}, {chart_, 1}}), {8, 6, 4, 4}));

    connect(list_, &QListWidget::currentRowChanged, this, &WhyPanel::showChosen);
    // Only the user's own choice moves the view.
    for (const auto chosen : {&QListWidget::clicked, &QListWidget::activated}) {
        connect(list_, chosen, this, [this](const QModelIndex& index) {
            if (index.row() < std::ssize(obstructions_)) {
                session_.setSpotlight(
                    {obstructions_[index.row()].cluster.variables, session_.spotlight().alone});
            }
        });
    }
    connect(one_, &QPushButton::clicked, this, &WhyPanel::tightenOne);
    connect(all_, &QPushButton::clicked, this, &WhyPanel::tightenAll);
    connect(none_, &QPushButton::clicked, this, &WhyPanel::removeTightening);
    connect(&tightenJob_, &JobRunner::busyChanged, this, &WhyPanel::enableButtons);
    connect(&job_, &JobRunner::failed, this, [this](const QString& message) {
        list_->clear();
        list_->addItem(Tr::tr("The search failed: %1").arg(message));
    });
    connect(&session_, &ModelSession::problemChanged, this, [this] {
        job_.cancel();
        tightenJob_.cancel();
        obstructions_.clear();
        searched_ = tightenWhenFound_ = false;
        invalidate();
    });
    connect(&session_, &ModelSession::answerChanged, this, [this] {
        noteBound();
        invalidate();
    });
}

void WhyPanel::showEvent(QShowEvent* event) {
    Panel::showEvent(event);
    QTimer::singleShot(0, this, &WhyPanel::highlightChosen);
}

void WhyPanel::refresh() {
    plotBounds();
    enableButtons();
    if (searched_ || job_.busy()) {
        return;
    }
    const auto answer = session_.currentAnswer();
    const bool fractional =
        answer && !answer->marginals().empty() && !answer->analysis.relaxed->integral();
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
                return findObstructions(*answer->problem, answer->marginals(), 50, job.control);
            },
            [this](std::vector<Obstruction> found) { list(std::move(found)); });
    }
}

void WhyPanel::list(std::vector<Obstruction> obstructions) {
    list_->clear();
    obstructions_ = std::move(obstructions);
    searched_ = true;
    for (const Obstruction& obstruction : obstructions_) {
        list_->addItem(toQt(describe(obstruction, session_.graph())));
    }
    if (obstructions_.empty()) {
        list_->addItem(
            Tr::tr("No violated cycle or cluster is left to add. The fractions come from "
                   "assignments that tie, or from a larger "
                   "group of variables than the search looks at. Try the Exact view, clamp a "
                   "fractional variable, or extract an island to study it alone."));
        list_->item(0)->setFlags(Qt::ItemIsEnabled);
    } else {
        list_->setCurrentRow(0);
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
        const Cluster cluster = obstructions_[std::max(0, list_->currentRow())].cluster;
        session_.edit(Tr::tr("Tighten"),
                      [&](ProjectModel& model) { model.clusters.push_back(cluster); });
    }
}

void WhyPanel::tightenAll() {
    tightenJob_.start(
        Tr::tr("Tightening"),
        [model = session_.model(), seconds = session_.solvers().seconds](const JobContext& job) {
            return tightenFully(compile(*model.graph), {.clusters = model.clusters},
                                job.control.within(seconds));
        },
        [this](const TighteningResult& result) {
            if (result.clusters == session_.model().clusters) {
                session_.workspace().showStatus(Tr::tr("There was nothing to add."));
                return;
            }
            for (std::size_t round = 1; round < result.bounds.size(); ++round) {
                steps_.push_back({result.clusters.size(), result.bounds[round]});
            }
            session_.edit(Tr::tr("Tighten all"),
                          [&](ProjectModel& model) { model.clusters = result.clusters; });
        });
}

void WhyPanel::removeTightening() {
    if (!session_.model().clusters.empty()) {
        session_.edit(Tr::tr("Remove the tightening"),
                      [](ProjectModel& model) { model.clusters.clear(); });
    }
}

void WhyPanel::noteBound() {
    const auto answer = session_.currentAnswer();
    if (!answer || !answer->analysis.relaxed) {
        return;
    }
    const std::size_t clusters = answer->analysis.clusters.size();
    if (std::exchange(stepsOf_, answer->graph) != answer->graph) {
        steps_.clear();
    }
    std::erase_if(steps_, [clusters](const Step& step) { return step.clusters > clusters; });
    if (steps_.empty() && answer->analysis.untightenedValue) {
        steps_.push_back({0, *answer->analysis.untightenedValue});
    }
    if (steps_.empty() || steps_.back().clusters < clusters) {
        steps_.push_back({clusters, answer->analysis.relaxed->upperBound});
    }
}

void WhyPanel::plotBounds() {
    Plot plot{.x = {.title = Tr::tr("Tightening step"), .from = 0, .whole = true},
              .y = {.title = Tr::tr("Score")},
              .hint = Tr::tr("The bound falls here as you tighten.")};
    if (stepsOf_ == session_.model().graph && steps_.size() > 1) {
        Series bound{.name = Tr::tr("Relaxed bound"),
                     .kind = Series::Kind::MarkedLine,
                     .style = 5,
                     .dashes = 0};
        for (const Step& step : steps_) {
            bound.add(static_cast<double>(bound.x.size()), step.bound);
        }
        plot.series = {bound};
        if (const auto& answer = session_.latestAnswer(); answer && answer->exactIsProven()) {
            plot.references = {{Tr::tr("exact"), answer->analysis.exact->value}};
        }
    }
    chart_->setVisible(!plot.series.empty());
    chart_->setPlot(std::move(plot));
}

void WhyPanel::enableButtons() {
    law_->setVisible(!obstructions_.empty());
    one_->setEnabled(!obstructions_.empty() && !tightenJob_.busy());
    all_->setEnabled(one_->isEnabled());
    none_->setEnabled(!session_.model().clusters.empty());
}

} // namespace tightrope::ui
