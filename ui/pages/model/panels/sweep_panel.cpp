#include "ui/pages/model/panels/sweep_panel.h"

#include "ui/pages/model/panels/sweep_plots.h"
#include "ui/views/charts/chart_view.h"
#include "ui/views/export_dialog.h"

#include <tightrope/io/tables/exploration_csv.h>

#include <QScopedValueRollback>
#include <QSlider>

#include <cmath>

namespace tightrope::ui {

constexpr int ticksPerUnit = 100;

SweepPanel::SweepPanel(ModelSession& session)
    : Panel(session), charts_{new ChartView, new ChartView} {
    QFormLayout* form = arrangeBeside(rowOf({charts_[0], charts_[1]}));
    addParameter(form, 0);
    addParameter(form, 1);
    QPushButton* numbers = pushButton("CSV…", Tr::tr("Export the sweep's numbers"), this, [this] {
        askToExport(this, {.title = Tr::tr("Sweep"), .csv = [this] {
                               return QString::fromStdString(scaleSweepCsv(axes(), points_));
                           }});
    });
    compute_->setToolTip(Tr::tr("Solve the model at every scale"));
    reach_->setPrefix(Tr::tr("to "));
    reach_->setSingleStep(1);
    reach_->setDecimals(1);
    reach_->setToolTip(Tr::tr("The largest scale"));
    form->addRow(rowOf({reach_, compute_, numbers}));
    charts_[0]->setAccessibleName(Tr::tr("Gap against scale"));
    charts_[1]->setAccessibleName(Tr::tr("Distance against scale"));
    ChartView::link({charts_[0], charts_[1]});

    redraw_.setSingleShot(true);
    redraw_.setInterval(100);
    connect(&redraw_, &QTimer::timeout, this, &SweepPanel::plot);
    connect(reach_, &QDoubleSpinBox::valueChanged, this, &SweepPanel::invalidate);
    connect(compute_, &QPushButton::clicked, this, &SweepPanel::startSweep);
    for (ChartView* chart : charts_) {
        connect(chart, &ChartView::clicked, this, [this](double x, double y) {
            gesture_ = session_.workspace().document().newGesture();
            parameters_[0].scale->setValue(x);
            if (axes().size() == 2) {
                parameters_[1].scale->setValue(y);
            }
        });
    }
    connect(&session_, &ModelSession::problemChanged, this, [this] {
        if (!applying_) {
            lastingJob_.cancel();
            isNewModel_ = true;
            invalidate();
        }
    });
    connect(&session_, &ModelSession::selectionChanged, this, &SweepPanel::followSelection);
    followSelection();
}

void SweepPanel::addParameter(QFormLayout* form, int index) {
    const QString name = index == 0 ? Tr::tr("First") : Tr::tr("Second");
    Parameter& parameter = parameters_[index];
    parameter = {choiceBox(Tr::tr("%1 factors to scale").arg(name)), new QSlider(Qt::Horizontal),
                 decimalBox(Tr::tr("%1 scale").arg(name), 0, 2, 1)};
    for (const auto& [text, target] :
         {std::pair(Tr::tr("nothing else"), Target::Nothing),
          std::pair(Tr::tr("all couplings"), Target::Joint),
          std::pair(Tr::tr("variables' own scores"), Target::Unary),
          std::pair(Tr::tr("the selected factors"), Target::Selected)}) {
        if (index == 1 || target != Target::Nothing) {
            parameter.target->addItem(text, static_cast<int>(target));
        }
    }
    parameter.slider->setAccessibleName(Tr::tr("%1 scale slider").arg(name));
    parameter.slider->setSingleStep(5);
    parameter.slider->setPageStep(25);
    parameter.scale->setPrefix("× ");
    form->addRow(index == 0 ? Tr::tr("Scale") : "and", parameter.target);
    form->addRow(rowOf({parameter.slider, parameter.scale}));

    connect(parameter.target, &QComboBox::currentIndexChanged, this, &SweepPanel::invalidate);
    connect(parameter.slider, &QSlider::sliderPressed, this,
            [this] { gesture_ = session_.workspace().document().newGesture(); });
    connect(parameter.slider, &QSlider::valueChanged, this, [&parameter](int ticks) {
        parameter.scale->setValue(static_cast<double>(ticks) / ticksPerUnit);
    });
    connect(parameter.scale, &QDoubleSpinBox::valueChanged, this, [this, &parameter](double scale) {
        const QSignalBlocker quiet(parameter.slider);
        parameter.slider->setValue(static_cast<int>(std::lround(scale * ticksPerUnit)));
        applyScales();
    });
}

SweepPanel::Target SweepPanel::targetOf(const Parameter& parameter) const {
    return static_cast<Target>(parameter.target->currentData().toInt());
}

std::vector<ScaleAxis> SweepPanel::axes() const {
    if (parameters_[1].factors.empty()) {
        return {{parameters_[0].factors, 0, reach_->value(), 81}};
    }
    return {{parameters_[0].factors, 0, reach_->value(), 31},
            {parameters_[1].factors, 0, reach_->value(), 21}};
}

void SweepPanel::followSelection() {
    const std::vector<int>& selected = session_.selection().factors;
    const bool second = targetOf(parameters_[1]) == Target::Selected;
    if (applying_ || selected == parameters_[second ? 1 : 0].factors) {
        return;
    }
    if (second) {
        invalidate();
    } else if (!selected.empty() || targetOf(parameters_[0]) == Target::Selected) {
        QComboBox* target = parameters_[0].target;
        const QSignalBlocker quiet(target);
        target->setCurrentIndex(target->findData(
            static_cast<int>(selected.empty() ? Target::Joint : Target::Selected)));
        invalidate();
    }
}

std::vector<int> SweepPanel::factorsOf(Target target) const {
    return target == Target::Joint      ? jointFactors(*base_.graph)
           : target == Target::Unary    ? unaryFactors(*base_.graph)
           : target == Target::Selected ? session_.selection().factors
                                        : std::vector<int>();
}

void SweepPanel::refresh() {
    lastingJob_.cancel();
    points_.clear();
    base_ = session_.model();
    gesture_ = session_.workspace().document().newGesture();
    for (Parameter& parameter : parameters_) {
        parameter.factors = factorsOf(targetOf(parameter));
    }
    resetSliders();
    if (std::exchange(isNewModel_, false) && base_.results.contains(SavedSweep::name)) {
        lastingJob_.start(
            {}, [model = base_](const JobContext&) { return SavedSweep::in(model); },
            [this](std::optional<SavedSweep> saved) {
                if (!saved || !restore(*std::move(saved))) {
                    offerSweep();
                }
            });
    } else {
        offerSweep();
    }
}

bool SweepPanel::restore(SavedSweep saved) {
    const QSignalBlocker quietReach(reach_);
    reach_->setValue(saved.axes[0].to);
    for (std::size_t index = 0; index < parameters_.size(); ++index) {
        Parameter& parameter = parameters_[index];
        parameter.factors =
            index < saved.axes.size() ? saved.axes[index].factors : std::vector<int>();
        Target target = Target::Selected;
        for (const Target each : {Target::Unary, Target::Joint, Target::Nothing}) {
            target = factorsOf(each) == parameter.factors ? each : target;
        }
        const QSignalBlocker quiet(parameter.target);
        parameter.target->setCurrentIndex(
            std::max(0, parameter.target->findData(static_cast<int>(target))));
    }
    resetSliders();
    if (!std::ranges::equal(axes(), saved.axes, [](const ScaleAxis& a, const ScaleAxis& b) {
            return a.from == b.from && a.to == b.to && a.steps == b.steps;
        })) {
        return false;
    }
    points_ = std::move(saved.points);
    setNote(Tr::tr("As saved in the project. Drag a slider, or click a plot, to set the model to "
                   "that scale."));
    plot();
    if (sweepsQuickly(*base_.graph)) {
        session_.prepareForDragging();
    }
    return true;
}

void SweepPanel::resetSliders() {
    for (Parameter& parameter : parameters_) {
        const QSignalBlocker quietSlider(parameter.slider);
        const QSignalBlocker quietBox(parameter.scale);
        parameter.slider->setRange(0, static_cast<int>(reach_->value() * ticksPerUnit));
        parameter.slider->setValue(ticksPerUnit);
        parameter.scale->setMaximum(reach_->value());
        parameter.scale->setValue(1);
        parameter.slider->parentWidget()->setEnabled(!parameter.factors.empty());
    }
    compute_->setEnabled(!parameters_[0].factors.empty());
    plot();
}

void SweepPanel::offerSweep() {
    const bool possible = !parameters_[0].factors.empty();
    setNote(!possible ? Tr::tr("There are no such factors to scale.")
            : sweepsQuickly(*base_.graph)
                ? Tr::tr("Drag a slider, or click a plot, to set the model to that scale.")
                : Tr::tr("This model is large: press Plot to solve it at every scale."));
    if (possible && sweepsQuickly(*base_.graph)) {
        session_.prepareForDragging();
        startSweep();
    }
}

void SweepPanel::startSweep() {
    points_.clear();
    lastingJob_.start(
        Tr::tr("Sweeping"),
        [this, base = base_, swept = axes()](const JobContext& job) {
            // One core stays free for the answer that follows the slider.
            RunControl control = job.control;
            control.threads = std::max(1, control.threadCount() - 1);
            const auto onPoint = [&](const ScalePoint& point) {
                job.post([this, point] {
                    points_.push_back(point);
                    if (!redraw_.isActive()) {
                        redraw_.start();
                    }
                });
            };
            SavedSweep sweep{swept,
                             sweepScales(*base.graph, optionsOf(base), swept, control, onPoint)};
            std::string bytes = sweep.encodeFor(base);
            return std::pair(std::move(sweep.points), std::move(bytes));
        },
        [this](std::pair<std::vector<ScalePoint>, std::string> swept) {
            points_ = std::move(swept.first);
            session_.keepResult(base_, SavedSweep::name, std::move(swept.second));
            plot();
        });
}

void SweepPanel::applyScales() {
    const QScopedValueRollback own(applying_, true);
    session_.edit(
        Tr::tr("Scale factors"),
        [this](ProjectModel& model) {
            auto graph = std::make_shared<FactorGraph>(*base_.graph);
            for (const Parameter& parameter : parameters_) {
                scaleFactors(*graph, parameter.factors, parameter.scale->value());
            }
            model.graph = std::move(graph);
        },
        gesture_);
    axes().size() == 2 ? plot() : markScale();
}

void SweepPanel::plot() {
    redraw_.stop();
    auto plots =
        sweepPlots(axes(), points_, {parameters_[0].scale->value(), parameters_[1].scale->value()});
    for (std::size_t index = 0; index < charts_.size(); ++index) {
        charts_[index]->setPlot(std::move(plots[index]));
    }
    markScale();
}

void SweepPanel::markScale() {
    for (ChartView* chart : charts_) {
        chart->setCursorAt(points_.empty() ? std::nullopt
                                           : std::optional(parameters_[0].scale->value()));
    }
}

} // namespace tightrope::ui
