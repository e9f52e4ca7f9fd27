#include "ui/pages/model/verdict_bar.h"

#include "ui/pages/model/questions/change_tracker.h"
#include "ui/pages/model/questions/inquiry.h"
#include "ui/pages/model/trust_words.h"
#include "ui/support/theme.h"

#include <QEvent>
#include <QToolButton>

namespace tightrope::ui {

VerdictBar::VerdictBar(ModelSession& session, TrustSession& trust)
    : session_(session), trust_(trust) {
    headline_->setObjectName("verdictHeadline");
    headline_->setToolTip(plainToolTip(
        Tr::tr("The relaxation is tight when its score equals the best assignment's.")));
    detail_->setObjectName("verdictDetail");
    detail_->setWordWrap(true);
    detail_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    detail_->setToolTip(plainToolTip(Tr::tr(
        "Relaxed: the best score over the local polytope.\nExact: the best assignment's score.\n"
        "Rounded: the score after the scheme chosen under Rounding.\n"
        "Distance: the mean share of a variable's marginal that misses its exact state.")));
    advice_->setWordWrap(true);
    advice_->setFont(boldFont({}));
    // Room for most verdicts, so that the canvas seldom jumps as the words change.
    setMinimumHeight(4 * fontMetrics().lineSpacing() + 6);
    why_->setToolTip(
        Tr::tr("Show the cycles and clusters that hold the fractions up, or what conflicts"));
    tighten_->setToolTip(Tr::tr("Add the most promising cluster to the model"));

    trusted_->setObjectName("verdictTrust");
    trusted_->setWordWrap(true);
    trusted_->setToolTip(plainToolTip(
        Tr::tr("Proven right: every best assignment gives the variable this state.\n"
               "Tied: two best assignments differ on it.\nOpen: neither is known yet.\n"
               "The Trust view shows which is which.")));
    prove_->setToolTip(Tr::tr("Write a proof of the answer, and check it in exact arithmetic"));
    connect(prove_, &QPushButton::clicked, &trust_, &TrustSession::prove);
    connect(&trust_, &TrustSession::changed, this, &VerdictBar::showTrust);
    showTrust();

    advice_->setObjectName("verdictAdvice");
    QBoxLayout* words =
        inset(down({Gap{}, advice_, detail_, trusted_, makeChangeRow(), Gap{}}), {0, 2, 0, 2});
    words->setSpacing(0);
    QBoxLayout* buttons =
        down({Gap{}, across({why_, tighten_}), across({Gap{}, run_, pin_, prove_}), Gap{}});
    buttons->setSpacing(2);
    setLayout(inset(across({headline_, Gap{4}, {words, 1}, buttons}), {10, 0, 6, 0}));
    connect(why_, &QPushButton::clicked, this, &VerdictBar::whyRequested);
    connect(tighten_, &QPushButton::clicked, this, &VerdictBar::tightenRequested);
    connect(run_, &QPushButton::clicked, this, [this] {
        session_.solveJob().busy() ? session_.solveJob().stop() : session_.solveAgain();
        refresh();
    });

    // A partial answer is worth reading only if the whole one is slow to follow.
    settle_.setSingleShot(true);
    settle_.setInterval(60);
    connect(&settle_, &QTimer::timeout, this, &VerdictBar::refresh);
    const auto follow = [this] {
        const auto answer = session_.currentAnswer();
        if (answer && answer->finished) {
            refresh();
        } else if (!settle_.isActive()) {
            settle_.start();
        }
    };
    connect(&session_, &ModelSession::answerChanged, this, follow);
    connect(&session_, &ModelSession::problemChanged, this, follow);
    connect(&session_, &ModelSession::searchProgressed, this, follow);
    connect(&session_.solveJob(), &JobRunner::busyChanged, this, follow);
    connect(&session_.inquiry(), &Inquiry::conflictChanged, this, follow);
    refresh();
    showChange();
}

QWidget* VerdictBar::makeChangeRow() {
    ChangeTracker& changes = session_.changes();
    change_->setObjectName("verdictChange");
    change_->setWordWrap(true);
    change_->setToolTip(plainToolTip(Tr::tr("The What if panel lists every variable that moved.")));
    auto* forget = new QToolButton;
    forget->setText("×");
    forget->setAutoRaise(true);
    forget->setFixedHeight(fontMetrics().height());
    forget->setObjectName(Tr::tr("Forget the earlier answer"));
    forget->setAccessibleName(forget->objectName());
    forget->setToolTip(forget->objectName());
    pin_->setCheckable(true);
    pin_->setToolTip(actionHelp(ActionId::PinBaseline));
    connect(forget, &QToolButton::clicked, &changes, &ChangeTracker::forget);
    connect(pin_, &QPushButton::clicked, &changes, &ChangeTracker::setPinned);
    for (const auto changed : {&ChangeTracker::changed, &ChangeTracker::compared}) {
        connect(&changes, changed, this, &VerdictBar::showChange);
    }
    return rowOf({{change_, 1}, forget});
}

void VerdictBar::showChange() {
    const ChangeTracker& changes = session_.changes();
    change_->setText(changes.sentence());
    change_->parentWidget()->setVisible(changes.earlier().has_value());
    pin_->setChecked(changes.isPinned());
    pin_->setEnabled(changes.isPinned() || changes.latest());
}

Verdict VerdictBar::verdict() const {
    if (session_.graph().variableCount() == 0) {
        return {Tr::tr("Empty."), Tr::tr("The verdict appears here, and follows every edit.")};
    }
    if (!session_.failure().isEmpty()) {
        return {Tr::tr("Not solved."), session_.failure(), Verdict::Tone::Bad};
    }
    if (!session_.latestAnswer()) {
        return {Tr::tr("Solving…"), {}};
    }
    Verdict latest = verdictOn(*session_.latestAnswer(), session_.exactRange());
    if (const Inquiry& inquiry = session_.inquiry(); inquiry.conflict()) {
        latest.advice = toQt(conflictInWords(*inquiry.answer()->graph, *inquiry.conflict()));
    }
    return session_.currentAnswer()
               ? latest
               : Verdict{Tr::tr("Solving…"), Tr::tr("Out of date: %1").arg(latest.detail)};
}

void VerdictBar::refresh() {
    settle_.stop();
    const Verdict shown = verdict();
    const auto answer = session_.currentAnswer();
    headline_->setText(shown.headline);
    advice_->setText(shown.advice);
    advice_->setHidden(shown.advice.isEmpty());
    detail_->setText(shown.detail);
    detail_->setEnabled(answer || !session_.latestAnswer() || !session_.failure().isEmpty());
    QPalette tinted;
    tinted.setColor(QPalette::WindowText, shown.tone == Verdict::Tone::Good      ? theme().good
                                          : shown.tone == Verdict::Tone::Warning ? theme().warning
                                          : shown.tone == Verdict::Tone::Bad     ? theme().danger
                                                                             : theme().mutedText);
    headline_->setPalette(tinted);

    const bool fractional = answer && answer->isFractional();
    why_->setEnabled(fractional || (answer && answer->isInfeasible()));
    tighten_->setEnabled(fractional);
    const auto stopped = [](const auto& result) {
        return result && result->status == Status::Stopped;
    };
    const bool busy = session_.isSolving();
    pin_->setHidden(busy);
    run_->setText(busy ? Tr::tr("Stop") : Tr::tr("Solve again"));
    run_->setVisible(busy || !session_.failure().isEmpty() ||
                     (answer && (answer->wasSaved || stopped(answer->analysis.relaxed) ||
                                 stopped(answer->analysis.exact))));
}

void VerdictBar::showTrust() {
    const auto answer = session_.currentAnswer();
    trusted_->setText(answer ? trustSentences(trust_, *answer) : QString());
    trusted_->setHidden(answer && answer->isInfeasible() && trusted_->text().isEmpty());
    prove_->setEnabled(trust_.canProve() && !trust_.isProving());
}

void VerdictBar::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange) {
        refresh();
    }
}

} // namespace tightrope::ui
