#include "ui/pages/run/outputs/output_tabs.h"

#include "ui/pages/common/figure_names.h"
#include "ui/pages/run/outputs/output_panel.h"
#include "ui/support/controls.h"
#include "ui/support/numbers.h"
#include "ui/views/charts/chart_view.h"
#include "ui/views/playback_bar.h"

#include <QSlider>

#include <set>

namespace tightrope::ui {

namespace {

OutputFrame frameOf(const OutputCanvas& canvas, const FactorGraph& graph) {
    OutputFrame frame{canvas.kind};
    std::ranges::transform(canvas.nodes, std::back_inserter(frame.names), toQt);
    for (int variable = 0; variable < graph.variableCount(); ++variable) {
        QStringList& states = frame.states.emplace_back();
        for (int state = 0; state < graph.states(variable); ++state) {
            states.append(toQt(graph.stateName(variable, state)));
        }
    }
    return frame;
}

/// An example's decoding, ready to draw.
struct DecodedExample {
    Decoding decoding;
    OutputFrame frame;
    std::vector<Element> truth;

    Picture::Drawing draw(const ShownOutput& output, const ShownOutput* before = nullptr) const {
        QString caption = Tr::tr("Score %1").arg(formatFigure(output.score));
        if (output.distortion > 0) {
            caption += Tr::tr(", distortion %1. ✗ is not in the truth.")
                           .arg(formatPercent(output.distortion));
        }
        return outputDrawing(
            frame,
            markedElements(output.elements, truth, before != nullptr ? &before->elements : nullptr),
            caption);
    }

    void drawTruthOn(Picture& picture) const {
        decoding.truth ? picture.setDrawing(Tr::tr("Truth"), draw(*decoding.truth))
                       : picture.setHint(Tr::tr("Truth"), Tr::tr("This example has no labels."));
    }
};

/// The tabs that show one example.
class ExampleOutputPanel : public OutputPanel {
protected:
    explicit ExampleOutputPanel(RunFocus& focus) : OutputPanel(focus) { addExampleChooser(); }

    static DecodedExample decodeExample(const Subject& at, const RunControl& control) {
        DecodedExample example{at.outputs.decode(at.checkpoint, at.split, at.example, control)};
        const bool labelling = example.decoding.canvas.kind == OutputCanvas::Kind::Labelling;
        example.frame = frameOf(example.decoding.canvas,
                                labelling ? at.run->model(at.checkpoint, at.split, at.example).graph
                                          : FactorGraph());
        example.truth = example.decoding.truth.value_or(ShownOutput()).elements;
        return example;
    }

    Picture* addPicture(const QString& name) {
        auto* picture = new Picture;
        picture->setObjectName(name);
        picture->setHint(Tr::tr("Decoding…"), {});
        views().addWidget(picture, 1);
        return picture;
    }
};

class DecodedPanel : public ExampleOutputPanel {
public:
    explicit DecodedPanel(RunFocus& focus)
        : ExampleOutputPanel(focus), truth_(addPicture("truth")), decoded_(addPicture("decoded")) {
        controls().addStretch();
    }

private:
    Job makeJob() override {
        const QString title =
            Tr::tr("Decoded (%1 decoder)").arg(toQt(focus().record().spec.decoder));
        return [this, title](const Subject& at, const JobContext& job) -> Show {
            return [this, title, example = decodeExample(at, job.control)] {
                example.drawTruthOn(*truth_);
                decoded_->setDrawing(title, example.draw(example.decoding.decoded));
            };
        };
    }

    Picture* truth_;
    Picture* decoded_;
};

/// The members of T by score and distortion, and one of them climbing from its random start.
class ProposalsPanel : public ExampleOutputPanel {
public:
    explicit ProposalsPanel(RunFocus& focus)
        : ExampleOutputPanel(focus), climb_(addPicture("climb")), members_(new ChartView),
          step_(new PlaybackBar(PlaybackBar::Shape::Row, Tr::tr("Local changes made"),
                                Tr::tr("Climb"))) {
        step_->setToolTip(Tr::tr("Replays the local changes from the random start."));
        QPushButton* next =
            pushButton(Tr::tr("Next proposal"), {}, this, [this] { choose(shown_ + 1); });
        members_->setObjectName("proposals");
        members_->setPlot({.title = Tr::tr("The members of T")});
        controls().addLayout(
            across({{step_, 1}, next, plainLabel(Tr::tr("or click one in the chart"))}), 1);
        views().addWidget(members_, 1);

        connect(step_, &PlaybackBar::moved, this, &ProposalsPanel::showStep);
        connect(members_, &ChartView::pointClicked, this, [this](int series, int index) {
            if (series < 2) {
                choose(series == 0 ? index : example_.decoding.violator.value_or(0));
            }
        });
    }

private:
    void choose(int proposal) {
        chosen_ = proposal;
        recompute();
    }

    Job makeJob() override {
        return [this, chosen = std::exchange(chosen_, {})](const Subject& at,
                                                           const JobContext& job) -> Show {
            const DecodedExample example = decodeExample(at, job.control);
            const int count = std::max(1, static_cast<int>(example.decoding.proposals.size()));
            const int proposal = chosen.value_or(example.decoding.violator.value_or(0)) % count;
            return
                [=, this, path = at.outputs.climb(at.checkpoint, at.split, at.example, proposal)] {
                    example_ = example;
                    example_.frame.skeleton = path.back().elements; // So that the nodes hold still.
                    path_ = path;
                    shown_ = proposal;
                    step_->setFrames(static_cast<int>(path.size()), 0);
                    step_->setPlaying(true);
                    showStep();
                };
        };
    }

    void showStep() {
        const int step = step_->frame();
        if (step >= std::ssize(path_)) {
            return;
        }
        const QString stage = step == 0 ? Tr::tr("its random start")
                                        : Tr::tr("change %1 of %2").arg(step).arg(path_.size() - 1);
        climb_->setDrawing(Tr::tr("Proposal %1: %2").arg(shown_ + 1).arg(stage),
                           example_.draw(path_[step], step > 0 ? &path_[step - 1] : nullptr));
        const Decoding& decoding = example_.decoding;
        Series members{.name = Tr::tr("Proposals"), .kind = Series::Kind::Points, .style = 0};
        Series violator{
            .name = Tr::tr("Violator"),
            .kind = Series::Kind::Points,
            .style = 5,
            .definition =
                Tr::tr("The proposal with the largest hinge, which training moves away from.")};
        Series climbed{.name = Tr::tr("This climb"), .style = 6, .dashes = 2};
        std::set<std::vector<Element>> distinct;
        for (const ShownOutput& proposal : decoding.proposals) {
            distinct.insert(proposal.elements);
            members.add(proposal.score, proposal.distortion);
        }
        if (decoding.violator) {
            violator.add(members.x[*decoding.violator], members.y[*decoding.violator]);
        } else {
            violator.name = Tr::tr("No violator");
        }
        for (int index = 0; index <= step; ++index) {
            climbed.add(path_[index].score, path_[index].distortion);
        }
        Plot plot{.title = Tr::tr("The %1 members of T, %2 distinct")
                               .arg(decoding.proposals.size())
                               .arg(distinct.size()),
                  .x = {.title = Tr::tr("Score")},
                  .y = {.title = Tr::tr("Distortion"), .from = -0.03, .to = 1.05, .percent = true},
                  .series = {members, violator, climbed}};
        if (decoding.truth) {
            plot.references.push_back(
                {Tr::tr("the truth's score"), decoding.truth->score, Qt::Vertical});
        }
        members_->setPlot(std::move(plot));
    }

    Picture* climb_;
    ChartView* members_;
    PlaybackBar* step_;
    DecodedExample example_;
    std::vector<ShownOutput> path_;
    int shown_ = 0;
    std::optional<int> chosen_;
};

/// How often each element is decoded under weights drawn as alpha w + noise.
class PerturbationPanel : public ExampleOutputPanel {
public:
    explicit PerturbationPanel(RunFocus& focus)
        : ExampleOutputPanel(focus), truth_(addPicture("truth")),
          frequencies_(addPicture("frequencies")), slider_(new QSlider(Qt::Horizontal)),
          value_(plainLabel()), theorem_(new QPushButton(Tr::tr("The theorem's alpha"))) {
        slider_->setObjectName("alpha");
        slider_->setAccessibleName(Tr::tr("Alpha"));
        slider_->setToolTip(
            Tr::tr("At 0 the weights are pure noise; far to the right the noise vanishes."));
        slider_->setRange(0, 100);
        value_->setMinimumWidth(fontMetrics().horizontalAdvance("alpha = 00.000"));
        controls().addLayout(across({value_, {slider_, 1}, theorem_}), 1);
        connect(slider_, &QSlider::valueChanged, this, [this](int position) {
            alpha_ = std::pow(1 + mostAlpha, position / 100.0) - 1;
            recompute();
        });
        connect(theorem_, &QPushButton::clicked, this, [this] {
            alpha_.reset();
            recompute();
        });
    }

private:
    static constexpr double mostAlpha = 1000;

    static QString alphaText(double alpha) {
        return QString::number(alpha, 'g', alpha < 999 ? 3 : 4);
    }

    Job makeJob() override {
        const std::optional<double> theorem = figure(focus().weighted()->figures, "alpha");
        const double alpha = alpha_.value_or(theorem.value_or(1));
        value_->setText(Tr::tr("alpha = %1").arg(alphaText(alpha)));
        theorem_->setEnabled(theorem && alpha_);
        if (!alpha_) {
            const QSignalBlocker blocker(slider_);
            slider_->setValue(qRound(100 * std::log1p(alpha) / std::log1p(mostAlpha)));
        }
        return [this, alpha](const Subject& at, const JobContext& job) -> Show {
            const DecodedExample example = decodeExample(at, job.control);
            const auto over = [&](int draws) -> Show {
                return [=, this,
                        found = at.outputs.frequencies(at.checkpoint, at.split, at.example, alpha,
                                                       draws, job.control)] {
                    showFrequencies(example, found, alpha, draws);
                };
            };
            // In a large space the full count takes many seconds.
            if (example.frame.names.size() > 12) {
                job.post(over(16));
            }
            return over(200);
        };
    }

    void showFrequencies(const DecodedExample& example, const std::vector<ElementFrequency>& found,
                         double alpha, int draws) {
        OutputFrame frame = example.frame;
        frame.skeleton = example.truth.empty() ? example.decoding.decoded.elements : example.truth;
        std::vector<DrawnElement> elements;
        elements.reserve(found.size());
        for (const ElementFrequency& each : found) {
            elements.push_back({.element = each.element,
                                .wrong = !each.inTruth && !example.truth.empty(),
                                .frequency = each.share});
        }
        QString caption =
            Tr::tr("Over %1 weights drawn as alpha w + %2 noise. Dashed is not in the truth.")
                .arg(draws)
                .arg(toQt(focus().record().spec.noise));
        const auto most = std::max<std::ptrdiff_t>(30, frame.names.size());
        const auto wrong =
            std::ranges::stable_partition(elements, std::logical_not(), &DrawnElement::wrong);
        const bool arcs =
            frame.kind != OutputCanvas::Kind::Set && frame.kind != OutputCanvas::Kind::Labelling;
        if (arcs && std::ssize(wrong) > most) {
            caption += Tr::tr(" Only the %1 commonest of those are drawn.").arg(most);
            std::ranges::stable_sort(wrong, std::greater(), &DrawnElement::frequency);
            elements.erase(wrong.begin() + most, elements.end());
        }
        if (std::ranges::all_of(found, [](const auto& each) { return each.share < 0.15; })) {
            caption += Tr::tr(" Nothing is decoded often: try a larger alpha.");
        }
        example.drawTruthOn(*truth_);
        frequencies_->setDrawing(
            Tr::tr("How often each is decoded, at alpha = %1").arg(alphaText(alpha)),
            outputDrawing(frame, elements, caption));
    }

    Picture* truth_;
    Picture* frequencies_;
    QSlider* slider_;
    QLabel* value_;
    QPushButton* theorem_;
    std::optional<double> alpha_; ///< Until the slider moves, the theorem's.
};

/// The approximate decoder's accuracy and time against |T|.
class ProposalCountPanel : public OutputPanel {
public:
    explicit ProposalCountPanel(RunFocus& focus)
        : OutputPanel(focus), accuracy_(new ChartView), time_(new ChartView) {
        accuracy_->setObjectName("accuracyAgainstProposals");
        controls().addWidget(
            hintLabel(Tr::tr("T is the set of proposals that the decoder chooses among. "
                             "To vary its size in training, sweep Proposals in an experiment.")));
        views().addWidget(accuracy_);
        views().addWidget(time_);
        ChartView::link({accuracy_, time_});
        showCurve({});
    }

private:
    Job makeJob() override {
        return [this](const Subject& at, const JobContext& job) -> Show {
            constexpr std::array counts{1, 2, 4, 8, 16, 32, 64};
            const auto show = [this](const ProposalCurve& curve) -> Show {
                return [this, curve] { showCurve(curve); };
            };
            return show(at.outputs.proposalCurve(
                at.checkpoint, at.split, counts, job.control,
                [&](const ProposalCurve& partial) { job.post(show(partial)); }));
        };
    }

    void showCurve(const ProposalCurve& curve) {
        const Axis proposals{.title = Tr::tr("Proposals, |T|"), .logarithmic = true, .whole = true};
        const Series blank{.name = Tr::tr("Approximate decoder"), .kind = Series::Kind::MarkedLine};
        Plot accuracy{.title = Tr::tr("%1%2, with its 95% interval")
                                   .arg(withSplit(Tr::tr("Accuracy"), focus().split()))
                                   .arg(curve.examples > 0
                                            ? Tr::tr(", on %Ln example(s)", "", curve.examples)
                                            : ""),
                      .x = proposals,
                      .y = {.title = Tr::tr("1 − distortion"), .percent = true},
                      .series = {blank},
                      .hint = Tr::tr("Decoding…")};
        Plot time{.title = Tr::tr("Time to decode an example"),
                  .x = proposals,
                  .y = {.title = Tr::tr("Milliseconds"), .logarithmic = true},
                  .series = {blank},
                  .hint = Tr::tr("Decoding…")};
        for (const ProposalTrial& trial : curve.trials) {
            const double right = 1 - trial.distortion;
            accuracy.series[0].add(trial.proposals, right, right - trial.interval,
                                   right + trial.interval);
            time.series[0].add(trial.proposals, 1000 * trial.secondsEach);
        }
        if (curve.exact) {
            accuracy.references.push_back({Tr::tr("exact decoder"), 1 - curve.exact->distortion});
            time.references.push_back({Tr::tr("exact decoder"), 1000 * curve.exact->secondsEach});
        }
        accuracy_->setPlot(std::move(accuracy));
        time_->setPlot(std::move(time));
    }

    ChartView* accuracy_;
    ChartView* time_;
};

} // namespace

RunPanel* makeOutputPanel(RunTab tab, RunFocus& focus) {
    switch (tab) {
    case RunTab::Proposals:
        return new ProposalsPanel(focus);
    case RunTab::Perturbation:
        return new PerturbationPanel(focus);
    case RunTab::ProposalCount:
        return new ProposalCountPanel(focus);
    default:
        return new DecodedPanel(focus);
    }
}

} // namespace tightrope::ui
