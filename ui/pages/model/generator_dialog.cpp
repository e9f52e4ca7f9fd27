#include "ui/pages/model/generator_dialog.h"

#include <tightrope/inference/relaxed/relaxed_solver.h>

namespace tightrope::ui {
namespace {

ProjectModel generatedEntry(const ModelGenerator& generator, const GeneratorOptions& options,
                            const RunControl& control) {
    GeneratedModel made = generateModel(generator.name, options);
    const std::string size = std::to_string(options.size);
    const bool isSquare = made.gridWidth > 1 && made.graph.variableCount() != options.size;
    ProjectModel model{
        .name = std::string(generator.name) +
                (generator.usualSize == 0 ? "" : ' ' + size + (isSquare ? "×" + size : "")),
        .gridWidth = made.gridWidth,
        .truth = std::move(made.truth)};
    model.positions = std::make_shared<const Layout>(
        made.gridWidth > 0 ? rowLayout(made.graph.variableCount(), made.gridWidth)
                           : automaticLayout(made.graph, control));
    model.graph = std::make_shared<const FactorGraph>(std::move(made.graph));
    return model;
}

} // namespace

GeneratorDialog::GeneratorDialog(Workspace& workspace)
    : QDialog(workspace.widget()),
      size_(wholeBox(Tr::tr("Size"), 1, 1'000'000, GeneratorOptions().size)),
      states_(wholeBox(Tr::tr("States"), 2, 1000, GeneratorOptions().states)),
      strength_(decimalBox(Tr::tr("Strength"), 0, 1000, GeneratorOptions().strength)),
      field_(decimalBox(Tr::tr("Field"), 0, 1000, GeneratorOptions().field)),
      degree_(decimalBox(Tr::tr("Mean degree"), 0, 1000, GeneratorOptions().degree)),
      noise_(decimalBox(Tr::tr("Noise"), 0, 0.99, GeneratorOptions().noise)) {
    setWindowTitle(Tr::tr("Generate a model"));
    fillForm();
    preview_->setAccessibleName(Tr::tr("Preview"));
    QDialogButtonBox* buttons = dialogButtons(*this, Tr::tr("Create"), [this] {
        createWhenReady_ = true;
        if (model_) {
            accept();
        }
    });
    create_ = buttons->button(QDialogButtonBox::Ok);

    setLayout(down({across({{form_, 1}, {preview_, 2}}), buttons}));
    resize(800, 500);
    create_->setDefault(true);
    kind_->setFocus();

    connect(this, &QDialog::accepted, this, [this, &workspace] { workspace.addModel(*model_); });
    connect(this, &QDialog::finished, &job_, &JobRunner::cancel);
    connect(&job_, &JobRunner::failed, this, [this](const QString& message) {
        summary_->setText(Tr::tr("Not possible: %1").arg(message));
        create_->setEnabled(model_.has_value());
    });
    regenerate();
}

void GeneratorDialog::fillForm() {
    for (const ModelGenerator& generator : modelGenerators()) {
        addChoice(*kind_, toQt(generator.name), toQt(generator.description));
    }
    kind_->setCurrentText("grid");
    coupling_->addItems(
        {Tr::tr("attractive"), Tr::tr("repulsive"), Tr::tr("mixed (spin glass)"), Tr::tr("Potts")});
    coupling_->setCurrentIndex(static_cast<int>(GeneratorOptions().coupling));
    size_->setToolTip(Tr::tr("The number of variables, or the side of a grid or an image"));
    strength_->setToolTip(Tr::tr("The largest coupling between neighbours"));
    field_->setToolTip(Tr::tr("The largest score that a state has on its own"));
    noise_->setToolTip(Tr::tr("The chance that a pixel is seen in a wrong state"));
    for (QWidget* field : QList<QWidget*>{kind_, size_, states_, coupling_, strength_, field_,
                                          degree_, noise_, seed_}) {
        form_->addRow(field->accessibleName(), field);
    }
    form_->addRow(summary_);
    connect(kind_, &QComboBox::currentIndexChanged, this,
            [this, before = kind_->currentIndex()](int index) mutable {
                const ModelGenerator& old = modelGenerators()[std::exchange(before, index)];
                const ModelGenerator& chosen = modelGenerators()[index];
                // What the user typed is kept among kinds that usually have the same.
                const std::array quiet{QSignalBlocker(size_), QSignalBlocker(states_)};
                size_->setValue(chosen.usualSize != old.usualSize ? chosen.usualSize
                                                                  : size_->value());
                states_->setValue(chosen.usualStates != old.usualStates ? chosen.usualStates
                                                                        : states_->value());
                regenerate();
            });
    connect(coupling_, &QComboBox::currentIndexChanged, this, &GeneratorDialog::regenerate);
    for (QSpinBox* box : {size_, states_, seed_}) {
        connect(box, &QSpinBox::valueChanged, this, &GeneratorDialog::regenerate);
    }
    for (QDoubleSpinBox* box : {strength_, field_, degree_, noise_}) {
        connect(box, &QDoubleSpinBox::valueChanged, this, &GeneratorDialog::regenerate);
    }
}

GeneratorOptions GeneratorDialog::options() const {
    return {.size = size_->value(),
            .states = states_->value(),
            .coupling = static_cast<Coupling>(coupling_->currentIndex()),
            .strength = strength_->value(),
            .field = field_->value(),
            .degree = degree_->value(),
            .noise = noise_->value(),
            .seed = static_cast<std::uint64_t>(seed_->value())};
}

void GeneratorDialog::regenerate() {
    const ModelGenerator& kind = modelGenerators()[kind_->currentIndex()];
    const auto reads = [&](std::string_view option) {
        return std::ranges::count(kind.options, option) > 0;
    };
    form_->setRowVisible(size_, kind.usualSize > 0);
    form_->setRowVisible(states_, kind.usualStates > 0);
    form_->setRowVisible(coupling_, reads("coupling"));
    form_->setRowVisible(strength_, reads("strength"));
    form_->setRowVisible(field_, reads("field"));
    form_->setRowVisible(degree_, reads("degree"));
    form_->setRowVisible(noise_, reads("noise"));
    model_.reset();
    createWhenReady_ = false;
    create_->setEnabled(true);
    Shading outdated = preview_->picture().shading;
    outdated.stale = true;
    preview_->setShading(std::move(outdated));

    const auto show = [this](const ProjectModel& model) {
        model_ = model;
        summary_->setText(Tr::tr("%Ln variable(s)", "", model.graph->variableCount()) + ", " +
                          Tr::tr("%Ln factor(s)", "", model.graph->factorCount()) + '.');
        preview_->setModel(model.graph, *model.positions);
        preview_->setMarginals({}, Tr::tr("Solving…"));
        if (createWhenReady_) {
            accept();
        }
    };
    job_.start(
        {},
        [kind, chosen = options(), show](const JobContext& job) {
            const ProjectModel model = generatedEntry(kind, chosen, job.control);
            job.post([show, model] { show(model); });
            return solveRelaxed(compile(*model.graph), {}, job.control.within(10));
        },
        [this](const RelaxedResult& relaxed) {
            preview_->setMarginals(
                relaxed.marginals,
                relaxed.status == Status::Optimal
                    ? Tr::tr("Relaxed · %1 fractional").arg(relaxed.fractionalVariables)
                : relaxed.status == Status::Stopped ? Tr::tr("Relaxed (unproven)")
                                                    : Tr::tr("Infeasible"));
        });
}

} // namespace tightrope::ui
