#include "ui/pages/run/outputs/output_panel.h"

#include <tightrope/experiment/run/resolve.h>

namespace tightrope::ui {

OutputPanel::OutputPanel(RunFocus& focus) : RunPanel(focus) {
    QLabel* working = hintLabel();
    working->setFixedWidth(fontMetrics().horizontalAdvance("Updating… 100% "));
    connect(&job_, &JobRunner::busyChanged, working,
            [working](bool busy) { working->setText(busy ? Tr::tr("Updating…") : ""); });
    connect(&job_, &JobRunner::progressed, working, [this, working] {
        if (const std::optional<double> share = job_.progress().share) {
            working->setText(Tr::tr("Updating… %1%").arg(qRound(100 * *share)));
        }
    });
    setLayout(down({across({{controls_, 1}, working}), waiting_, {views_, 1}}));
    connect(&job_, &JobRunner::failed, waiting_, &Notice::say);
}

void OutputPanel::addExampleChooser() {
    example_ = wholeBox(Tr::tr("Example"), 1, 99, 1);
    QPushButton* worst =
        pushButton(Tr::tr("Worst"), Tr::tr("Goes to the example with the highest distortion."),
                   this, [this] { chooseWorst(); });
    controls_->addLayout(across({plainLabel(Tr::tr("Example")), example_, worst, Gap{12}}));
    connect(example_, &QSpinBox::valueChanged, this,
            [this](int number) { focus().chooseExample(number - 1); });
}

void OutputPanel::chooseWorst() {
    if (!focus().inspector() || focus().weighted() == nullptr) {
        return;
    }
    search_.start(
        Tr::tr("Finding the worst example"),
        [inspector = OutputInspector(*focus().inspector()), checkpoint = *focus().weighted(),
         split = focus().split()](const JobContext& job) {
            const auto distortions = inspector.distortions(checkpoint, split, job.control);
            return static_cast<int>(std::ranges::max_element(distortions) - distortions.begin());
        },
        [this](int worst) { focus().chooseExample(worst); });
}

void OutputPanel::suspend() {
    if (job_.busy()) {
        requested_ = {};
    }
}

void OutputPanel::recompute() {
    requested_ = {};
    refresh();
}

void OutputPanel::refresh() {
    const auto inspector = focus().inspector();
    if (!inspector || focus().weighted() == nullptr) {
        waiting_->say(focus().waitingHint());
        return;
    }
    if (example_ != nullptr) {
        const QSignalBlocker blocker(example_);
        example_->setMaximum(inspector->exampleCount(focus().split()));
        if (example_->value() != focus().example() + 1) {
            example_->setValue(focus().example() + 1);
        }
        const bool sentences = trainsParser(focus().record().spec);
        views_->setDirection(sentences ? QBoxLayout::TopToBottom : QBoxLayout::LeftToRight);
    }
    const std::tuple wanted(focus().weighted()->weights, focus().split(),
                            example_ != nullptr ? focus().example() : 0);
    // A running training would otherwise supersede every job before it could finish.
    if (wanted == requested_ || (job_.busy() && !focus().record().finished())) {
        return;
    }
    requested_ = wanted;
    waiting_->say({});
    const Subject subject{inspector, OutputInspector(*inspector), *focus().weighted(),
                          focus().split(), std::get<int>(wanted)};
    job_.start(
        {}, [subject, job = makeJob()](const JobContext& context) { return job(subject, context); },
        [this](const Show& show) {
            show();
            invalidate();
        });
}

} // namespace tightrope::ui
