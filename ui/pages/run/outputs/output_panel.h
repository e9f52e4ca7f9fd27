#pragma once

#include "ui/pages/run/panels/run_panel.h"
#include "ui/support/controls.h"
#include "ui/support/notice.h"
#include "ui/views/drawings/output_drawings.h"

namespace tightrope::ui {

/// A tab that looks into a run of max-all or max-random: a row of controls over its views.
class OutputPanel : public RunPanel {
protected:
    /// What to look at, for a job on another thread.
    struct Subject {
        std::shared_ptr<const RunInspector> run;
        OutputInspector outputs;
        Checkpoint checkpoint;
        Split split;
        int example;
    };
    /// A job returns the step that shows its result, which runs on the GUI thread.
    using Show = std::function<void()>;
    using Job = std::function<Show(const Subject&, const JobContext&)>;

    explicit OutputPanel(RunFocus& focus);

    /// Asked for whenever the example or the checkpoint changes, and after recompute().
    virtual Job makeJob() = 0;
    void recompute();
    /// Adds the controls that pick the example, which all these tabs share.
    void addExampleChooser();
    QBoxLayout& controls() const { return *controls_; }
    /// Side by side, or for sentences one above the other.
    QBoxLayout& views() const { return *views_; }

private:
    void refresh() override;
    void suspend() override;
    void chooseWorst();

    QBoxLayout* controls_ = new QHBoxLayout;
    QBoxLayout* views_ = new QHBoxLayout;
    Notice* waiting_ = new Notice(Notice::Tone::Plain);
    QSpinBox* example_ = nullptr;
    std::tuple<std::shared_ptr<const std::vector<double>>, Split, int> requested_;
    JobRunner search_;
};

} // namespace tightrope::ui
