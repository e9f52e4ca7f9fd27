#include "ui/pages/model/model_menus.h"

#include "ui/pages/model/answer_views.h"
#include "ui/pages/model/loose_part.h"
#include "ui/pages/model/model_edits.h"
#include "ui/pages/model/model_files.h"
#include "ui/pages/model/panels/panel_tabs.h"
#include "ui/pages/model/panels/rules_panel.h"
#include "ui/pages/model/panels/why_panel.h"
#include "ui/pages/model/questions/case_edits.h"
#include "ui/pages/model/questions/change_tracker.h"
#include "ui/pages/model/selection_inspector.h"
#include "ui/pages/model/trust_session.h"
#include "ui/support/file_dialogs.h"
#include "ui/support/labels.h"
#include "ui/views/canvas/graph_editor.h"
#include "ui/views/export_dialog.h"

#include <QActionGroup>
#include <QApplication>
#include <QClipboard>
#include <QLineEdit>
#include <QMenu>
#include <QToolButton>

#include <cmath>
#include <numeric>
#include <ranges>

namespace tightrope::ui {

/// These are in the Ask menu, and the other panels in View.
constexpr std::array questionPanels{ActionId::WhatIfPanel, ActionId::WhyNotPanel,
                                    ActionId::HowLikelyPanel};

ModelMenus::ModelMenus(Parts parts, QWidget* page)
    : QObject(page), parts_(parts), session_(parts.session), page_(page), edit_(new QMenu(page)),
      model_(new QMenu(Tr::tr("&Model"), page)), ask_(new QMenu(Tr::tr("&Ask"), page)),
      view_(new QMenu(Tr::tr("&View"), page)), factors_(new QMenu(Tr::tr("Add &Factor"), page)) {
    toolBar_->setAccessibleName(Tr::tr("Model tools"));
    toolBar_->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    toolBar_->setIconSize({16, 16});
    fillViewMenu();
    fillEditMenu();
    fillModelMenu();
    fillAskMenu();
    addFindBox();
    for (QToolButton* button : toolBar_->findChildren<QToolButton*>()) {
        button->setFocusPolicy(Qt::TabFocus);
        button->setPopupMode(QToolButton::InstantPopup);
        if (button->text().isEmpty()) {
            button->setAccessibleName(Tr::tr("More tools"));
        }
    }
    connect(&parts_.views, &AnswerViews::menuRequested, this, &ModelMenus::showContextMenu);
    connect(&session_, &ModelSession::problemChanged, &layoutJob_, &JobRunner::cancel);
}

QList<QAction*> ModelMenus::editActions() const {
    return edit_->actions();
}

QAction* ModelMenus::canvasAction(QMenu* menu, ActionId id, Needs needs,
                                  std::function<void()> run) {
    return onCanvas(addActionTo(*menu, id, this, std::move(run)), needs);
}

QAction* ModelMenus::onCanvas(QAction* action, Needs needs) {
    parts_.views.addAction(action);
    const auto enable = [this, action, needs] {
        const Selection& selection = session_.selection();
        action->setEnabled(
            needs == Needs::Nothing ||
            !(needs == Needs::Variables ? selection.variables.empty() : selection.empty()));
    };
    connect(&session_, &ModelSession::selectionChanged, action, enable);
    enable();
    return action;
}

void ModelMenus::fillEditMenu() {
    using enum Needs;
    canvasAction(edit_, ActionId::Cut, Anything, [this] {
        copySelection(session_);
        deleteSelection(session_);
    });
    canvasAction(edit_, ActionId::Copy, Anything, [this] { copySelection(session_); });
    QAction* paste = canvasAction(edit_, ActionId::Paste, Nothing, [this] {
        if (pasteGraph(session_)) {
            parts_.views.mainView().fit();
        } else {
            parts_.inspector.pasteTable(QApplication::clipboard()->text());
        }
    });
    parts_.inspector.addAction(paste); // So that it works straight after choosing the unit.
    canvasAction(edit_, ActionId::PasteNames, Nothing, [this] {
        nameVariables(session_, Tr::tr("Paste names"),
                      QApplication::clipboard()->text().toStdString());
    });
    canvasAction(edit_, ActionId::Duplicate, Anything, [this] {
        duplicateSelection(session_);
        parts_.views.mainView().fit();
    });
    canvasAction(edit_, ActionId::Delete, Anything, [this] { deleteSelection(session_); });
    canvasAction(edit_, ActionId::SwitchOff, Anything,
                 [this] { toggleSwitchedOff(session_, session_.selection().factors); });
    edit_->addSeparator();
    canvasAction(edit_, ActionId::SelectAll, Nothing, [this] {
        std::vector<int> variables(session_.graph().variableCount());
        std::iota(variables.begin(), variables.end(), 0);
        session_.select({variables, jointFactors(session_.graph())});
    });
    canvasAction(edit_, ActionId::SelectFractional, Nothing, [this] { selectFractional(); });
    canvasAction(edit_, ActionId::AddNeighbours, Variables, [this] { addNeighbours(session_); });
    canvasAction(edit_, ActionId::SelectFactors, Variables, [this] {
        session_.select({{}, factorsAround(session_.graph(), session_.selection().variables)});
    });
}

void ModelMenus::fillFactorMenu() {
    QAction* again = canvasAction(factors_, ActionId::AddFactor, Needs::Variables, [this] {
        addFactor(session_, session_.selection().variables, session_.lastRule());
    });
    connect(factors_, &QMenu::aboutToShow, again, [this, again] {
        again->setText(Tr::tr("Like the Last (%1)").arg(toQt(session_.lastRule().preset)));
    });
    factors_->addSeparator();
    for (const FactorPreset& preset : factorPresets()) {
        const RuleChoice rule = usualChoice(preset);
        const auto add = [this, rule] {
            addFactor(session_, session_.selection().variables, rule);
        };
        QAction* action = nullptr;
        if (preset.countsVariables) {
            QMenu* states = factors_->addMenu(toQt(preset.name));
            connect(states, &QMenu::aboutToShow, this,
                    [this, states, rule] { offerStates(*states, rule); });
            action = states->menuAction();
        } else {
            action = factors_->addAction(toQt(preset.name), this, add);
        }
        onCanvas(action, Needs::Variables)->setToolTip(toQt(preset.description));
    }
    factors_->addSeparator();
    const auto addZeros = [this] { addFactor(session_, session_.selection().variables, {}); };
    onCanvas(factors_->addAction(Tr::tr("Table of Zeros"), this, addZeros), Needs::Variables);
    factors_->setToolTipsVisible(true);
    factors_->menuAction()->setIconText(Tr::tr("Factor"));
    factors_->setIcon(namedIcon("factor"));
    factors_->menuAction()->setToolTip(Tr::tr("Add a factor over the selected variables"));
}

void ModelMenus::offerStates(QMenu& menu, RuleChoice rule) {
    constexpr std::size_t mostOffered = 30; // The inspector offers them all.
    const std::vector<int> scope = session_.selection().variables;
    const auto offer = [&](const QString& text) {
        menu.addAction(withoutMnemonics(text), this,
                       [this, scope, rule] { addFactor(session_, scope, rule); });
    };
    menu.clear();
    for (const std::string& state :
         sharedStateNames(session_.graph(), scope) | std::views::take(mostOffered)) {
        rule.state = state;
        offer(Tr::tr("in state %1").arg(toQt(state)));
    }
    rule.state.reset();
    offer(Tr::tr("in any state but the first"));
}

void ModelMenus::fillModelMenu() {
    QAction* variable = canvasAction(model_, ActionId::AddVariable, Needs::Nothing, [this] {
        addVariableAt(session_, parts_.views.mainView().freeSpot());
        parts_.views.revealSelection();
    });
    variable->setIconText(Tr::tr("Variable"));
    fillFactorMenu();
    building_ = {variable, model_->addMenu(factors_)};
    toolBar_->addSeparator();
    toolBar_->addActions(building_);
    addLayoutMenu();

    model_->addSeparator();
    model_->addAction(Tr::tr("Load &Names…"), this, [this] {
        askForFileToOpen(page_, Tr::tr("Load the variables' names, one to a line"), {},
                         [this](const QString& path) { loadNames(session_, path); });
    });
    model_->addAction(Tr::tr("Load &Evidence…"), this, [this] {
        askForFileToOpen(page_, Tr::tr("Load evidence"), {FileKind::Evidence},
                         [this](const QString& path) { loadEvidence(session_, path); });
    });
    model_->addAction(Tr::tr("&Clear Evidence"), this, [this] { clearEvidence(session_); });
    QAction* toBeat = model_->addAction(Tr::tr("Remove Score to &Beat"), this,
                                        [this] { removeScoreToBeat(session_); });
    connect(model_, &QMenu::aboutToShow, toBeat,
            [this, toBeat] { toBeat->setEnabled(session_.graph().scoreToBeat().has_value()); });
    model_->addSeparator();
    canvasAction(model_, ActionId::ShowAlone, Needs::Variables,
                 [this] { showSelectionAlone(session_); });
    addActionTo(*model_, ActionId::ShowWhole, this, [this] { session_.setSpotlight({}); });
    canvasAction(model_, ActionId::Extract, Needs::Variables,
                 [this] { extractSelection(session_); });
    model_->addSeparator();
    addActionTo(*model_, ActionId::Tighten, this, [this] { tighten(); });
    addActionTo(*model_, ActionId::TightenAll, this,
                [this] { parts_.panels.showWhy().tightenAll(); });
    model_->addAction(Tr::tr("&Remove Tightening"), this, [this] { removeTightening(session_); });
    addProofActions();
    model_->addSeparator();
    addActionTo(*model_, ActionId::DuplicateModel, this, [this] { duplicateModel(session_); });
    model_->addAction(Tr::tr("Train on this graph"), this, [this] { trainOnGraph(); });
    model_->addAction(Tr::tr("E&xport Model…"), this, [this] {
        askForFileToWrite(page_, Tr::tr("Export the model"), FileKind::Model,
                          toQt(session_.model().name),
                          [this](const QString& path) { exportModel(session_, path); });
    });
}

void ModelMenus::fillAskMenu() {
    addActionTo(*ask_, ActionId::Why, this, [this] { explain(); });
    addActionTo(*ask_, ActionId::RankLosses, this, [this] {
        using Mode = AnswerViews::Mode;
        const Mode mode = parts_.views.mode();
        parts_.panels.showRules().rankBy(mode == Mode::Relaxed   ? RulesPanel::Ranking::Relaxed
                                         : mode == Mode::Rounded ? RulesPanel::Ranking::Rounded
                                                                 : RulesPanel::Ranking::Exact);
    });
    for (const ActionId id : questionPanels) {
        addPanelAction(*ask_, id);
    }
    ask_->addSeparator();
    ChangeTracker* changes = &session_.changes();
    QAction* pin = addActionTo(*ask_, ActionId::PinBaseline, this,
                               [changes] { changes->setPinned(!changes->isPinned()); });
    pin->setCheckable(true);
    QAction* keep =
        addActionTo(*ask_, ActionId::KeepTrials, this, [this] { keepTrials(session_); });
    QAction* drop =
        addActionTo(*ask_, ActionId::DropTrials, this, [this] { dropTrials(session_); });
    ask_->addSeparator();
    QAction* save = ask_->addAction(Tr::tr("&Save Answer…"), this, [this] {
        askForFileToWrite(page_, Tr::tr("Save the answer"), {Tr::tr("JSON (*.json)")},
                          toQt(session_.model().name),
                          [this](const QString& path) { saveAnswer(session_, path); });
    });
    const auto enable = [=, this] {
        pin->setChecked(changes->isPinned());
        pin->setEnabled(changes->isPinned() || changes->latest());
        keep->setEnabled(session_.model().evidenceUnderTrial.has_value());
        drop->setEnabled(keep->isEnabled());
        save->setEnabled(changes->latest() && changes->latest()->answer->finished);
    };
    connect(changes, &ChangeTracker::changed, this, enable);
    connect(&session_, &ModelSession::casesChanged, this, enable);
    enable();
}

void ModelMenus::addPanelAction(QMenu& menu, ActionId id) {
    addActionTo(menu, id, this, [this, id] {
        parts_.panels.showPanel(id);
        parts_.panels.setFocus();
    });
}

void ModelMenus::addLayoutMenu() {
    QMenu* menu = model_->addMenu(namedIcon("layout"), Tr::tr("&Layout"));
    menu->addAction(Tr::tr("&Automatic"), this, [this] { arrange(automaticLayout); });
    menu->addAction(Tr::tr("&Force-Directed"), this, [this] { arrange(forceLayout); });
    menu->addAction(Tr::tr("&Circle"), this, [this] {
        arrange([](const FactorGraph& graph, const RunControl&) {
            return circleLayout(graph.variableCount());
        });
    });
    menu->addAction(Tr::tr("&Grid"), this, [this] {
        arrange([](const FactorGraph& graph, const RunControl&) {
            const int count = graph.variableCount();
            return recogniseGrid(graph).value_or(
                rowLayout(count, static_cast<int>(std::ceil(std::sqrt(count)))));
        });
    });
    menu->addSeparator();
    using Form = GraphScene::Form;
    auto* forms = new QActionGroup(menu);
    for (const auto& [text, form] : {std::pair(Tr::tr("As a Gra&ph"), Form::Graph),
                                     std::pair(Tr::tr("Variables by &States"), Form::States),
                                     std::pair(Tr::tr("Variables by &Variables"), Form::Pairs)}) {
        QAction* action = menu->addAction(text, this, [this, form = form] {
            session_.edit(Tr::tr("Change the picture"),
                          [form](ProjectModel& model) { model.form = GraphScene::nameOf(form); });
            parts_.views.mainView().fit();
        });
        forms->addAction(action)->setCheckable(true);
        connect(menu, &QMenu::aboutToShow, action, [this, action, form = form] {
            action->setChecked(session_.scene()->form() == form);
            action->setEnabled(form != Form::Pairs ||
                               session_.graph().variableCount() <= PairFactors::mostVariables);
        });
    }
    toolBar_->addAction(menu->menuAction());
}

void ModelMenus::addProofActions() {
    TrustSession* trust = &parts_.trust;
    model_->addSeparator();
    QAction* prove = addActionTo(*model_, ActionId::Prove, this, [trust] { trust->prove(); });
    QAction* save = model_->addAction(Tr::tr("Save Proof…"), this, [this, trust] {
        askForFileToWrite(page_, Tr::tr("Save the proof"), {Tr::tr("Proof (*.proof)")},
                          toQt(session_.model().name),
                          [trust](const QString& path) { trust->saveProof(path); });
    });
    const auto enable = [trust, prove, save] {
        prove->setEnabled(trust->canProve() && !trust->isProving());
        save->setEnabled(trust->proof().has_value());
    };
    connect(trust, &TrustSession::changed, this, enable);
    enable();
}

void ModelMenus::fillViewMenu() {
    using Mode = AnswerViews::Mode;
    auto* group = new QActionGroup(this);
    for (const auto& [id, mode] :
         {std::pair(ActionId::ShowRelaxed, Mode::Relaxed),
          std::pair(ActionId::ShowRounded, Mode::Rounded),
          std::pair(ActionId::ShowExact, Mode::Exact),
          std::pair(ActionId::ShowDifference, Mode::Difference),
          std::pair(ActionId::ShowAll, Mode::All), std::pair(ActionId::ShowTrust, Mode::Trust),
          std::pair(ActionId::ShowProbability, Mode::Probability)}) {
        QAction* action = addActionTo(*view_, id, this, [this, mode = mode] {
            session_.setPreview({});
            session_.setSideBySide({});
            parts_.views.setMode(mode);
        });
        action->setCheckable(true);
        action->setChecked(mode == Mode::Relaxed);
        connect(&session_, &ModelSession::viewRequested, action,
                [action, id = id](ActionId wanted) {
                    if (wanted == id) {
                        action->trigger();
                    }
                });
        toolBar_->addAction(group->addAction(action));
    }
    view_->addSeparator();
    addActionTo(*view_, ActionId::ZoomIn, this, [this] { parts_.views.mainView().zoomBy(1.25); });
    addActionTo(*view_, ActionId::ZoomOut, this, [this] { parts_.views.mainView().zoomBy(0.8); });
    toolBar_->addSeparator();
    toolBar_->addAction(
        addActionTo(*view_, ActionId::Fit, this, [this] { parts_.views.mainView().fit(); }));
    view_->addSeparator();
    for (const ActionId id : PanelTabs::actionIds()) {
        if (std::ranges::count(questionPanels, id) == 0) {
            addPanelAction(*view_, id);
        }
    }
    addActionTo(*view_, ActionId::FocusCanvas, this, [this] { parts_.views.setFocus(); });
    view_->addSeparator();
}

void ModelMenus::addFindBox() {
    auto* spacer = new QWidget;
    spacer->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    auto* box = new QLineEdit;
    box->setAccessibleName(Tr::tr("Find by name"));
    box->setPlaceholderText(Tr::tr("Find by name"));
    box->setMaximumWidth(150);
    toolBar_->addWidget(spacer);
    toolBar_->addWidget(box);
    connect(box, &QLineEdit::textEdited, this, [this](const QString& text) {
        session_.select(findByName(session_.graph(), text.trimmed().toStdString()));
        const Selection& found = session_.selection();
        session_.workspace().showStatus(
            Tr::tr("Found %1 and %2.")
                .arg(Tr::tr("%Ln variable(s)", "", std::ssize(found.variables)),
                     Tr::tr("%Ln factor(s)", "", std::ssize(found.factors))));
    });
    connect(box, &QLineEdit::returnPressed, this, [this] {
        parts_.views.revealSelection();
        parts_.views.setFocus();
    });
    addActionTo(*edit_, ActionId::Find, box, [box] {
        box->setFocus();
        box->selectAll();
    });
}

void ModelMenus::explain() {
    parts_.panels.showWhy().highlightChosen();
}

void ModelMenus::tighten() {
    parts_.panels.showWhy().tightenOne();
}

void ModelMenus::arrange(
    const std::function<Layout(const FactorGraph&, const RunControl&)>& layOut) {
    layoutJob_.start(
        Tr::tr("Laying out"),
        [layOut, graph = session_.model().graph](const JobContext& job) {
            return layOut(*graph, job.control);
        },
        [this](Layout layout) {
            session_.edit(Tr::tr("Lay out"), [&](ProjectModel& model) {
                model.positions = std::make_shared<const Layout>(std::move(layout));
                model.form = GraphScene::nameOf(GraphScene::Form::Graph);
            });
            parts_.views.mainView().fit();
        });
}

void ModelMenus::trainOnGraph() {
    Workspace& workspace = session_.workspace();
    const ProjectModel model = session_.model();
    if (model.graph->variableCount() == 0) {
        workspace.reportError(
            Tr::tr("Draw some variables first: there is nothing to sample from yet."));
        return;
    }
    const ProjectDataset samples{
        .name = "samples of " + model.name, .synthetic = "drawn-graph", .graph = model.graph};
    startNewRun(workspace,
                workspace.document().add(Tr::tr("Sample %1").arg(toQt(model.name)), samples), {});
}

void ModelMenus::selectFractional() {
    const auto answer = session_.currentAnswer();
    session_.select(answer ? fractionalPart(*answer->problem->coordinates, answer->marginals())
                           : Selection());
}

void ModelMenus::showContextMenu(QPoint globalPosition) {
    auto* menu = new QMenu(page_);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addActions(building_);
    if (const std::vector<int> variables = session_.selection().variables; !variables.empty()) {
        QMenu* clamp = menu->addMenu(Tr::tr("Clamp To"));
        QMenu* observed = menu->addMenu(Tr::tr("Observe"));
        for (int state = 0; state < std::min(session_.graph().states(variables[0]), 30); ++state) {
            const QString name =
                withoutMnemonics(toQt(session_.graph().stateName(variables[0], state)));
            QAction* action = clamp->addAction(
                name, this, [this, variables, state] { toggleClamps(session_, variables, state); });
            action->setCheckable(true);
            action->setChecked(session_.graph().clampedState(variables[0]) == state);
            observed->addAction(
                name, this, [this, variables, state] { addEvidence(session_, variables, state); });
        }
    }
    menu->addSeparator();
    menu->addActions(edit_->actions());
    menu->addSeparator();
    addExportActions(*menu, page_, parts_.views.exportable());
    menu->popup(globalPosition);
}

} // namespace tightrope::ui
