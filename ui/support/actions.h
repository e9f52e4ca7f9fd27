#pragma once

#include <QKeySequence>

#include <functional>

class QAction;
class QWidget;

/// The commands that have a shortcut, or that a page asks the shell to carry out. Their texts and
/// keys are in one table, from which the menus and the help are both made.
namespace tightrope::ui {

enum class ActionId {
    NewModel,
    GenerateModel,
    ImportDataset,
    GenerateDataset,
    NewProject,
    Open,
    Save,
    SaveAs,
    ExportView,
    Quit,
    Undo,
    Redo,
    MergeShards,
    BoundCalculator,
    SlidesTable,
    Survey,
    Gallery,
    FullScreen,
    Present,
    Help,
    About,
    RenameItem,
    DeleteItem,
    StartOrPause,
    ShowRelaxed,
    ShowRounded,
    ShowExact,
    ShowDifference,
    ShowAll,
    ShowTrust,
    ShowProbability,
    ZoomIn,
    ZoomOut,
    Fit,
    Find,
    Why,
    Tighten,
    TightenAll,
    Prove,
    FocusCanvas,
    VariablesPanel,
    WhyPanel,
    ReplayPanel,
    RoundingPanel,
    SweepPanel,
    PolytopePanel,
    BestPanel,
    SolversPanel,
    IslandsPanel,
    RulesPanel,
    FormulasPanel,
    WhatIfPanel,
    WhyNotPanel,
    HowLikelyPanel,
    RankLosses,
    PinBaseline,
    KeepTrials,
    DropTrials,
    DuplicateModel,
    SwitchOff,
    ShowAlone,
    AddNeighbours,
    ShowWhole,
    Extract,
    PasteNames,
    AddVariable,
    AddFactor,
    Cut,
    Copy,
    Paste,
    Duplicate,
    Delete,
    SelectAll,
    SelectFractional,
    SelectFactors,
};

/// As a menu shows it, with "&" before the mnemonic.
QString actionText(ActionId id);
/// What it does, for a tooltip.
QString actionHelp(ActionId id);
QList<QKeySequence> actionShortcuts(ActionId id);
/// Gives an action that Qt made, such as Undo, its keys, its tooltip and its icon.
QAction* dressAction(QAction* action, ActionId id);
/// Adds the action to a menu or another widget. It calls `run` for as long as `receiver` lives.
QAction* addActionTo(QWidget& owner, ActionId id, QObject* receiver, std::function<void()> run);
/// The help's page of shortcuts, as Markdown.
QString shortcutsHelp();

} // namespace tightrope::ui
