#include "ui/support/actions.h"

#include "ui/support/theme.h"
#include "ui/support/translation.h"

#include <QAction>
#include <QWidget>

#include <algorithm>
#include <array>
#include <span>

namespace tightrope::ui {
namespace {

/// Where the keyboard focus must be for a shortcut to work.
enum class Scope { Window, Tree, Training, ModelPage, Canvas };

struct ActionEntry {
    ActionId id;
    QString text;
    const char* keys = ""; ///< Alternatives are separated by "; ".
    Scope scope = Scope::Window;
    QString help; ///< Completes a sentence that starts with the key.
    const char* icon = nullptr;
};

std::vector<ActionEntry> generalActionEntries() {
    using enum ActionId;
    using enum Scope;
    return {
        {NewModel, Tr::tr("&Model"), "Ctrl+N", Window, Tr::tr("starts an empty model"), "model"},
        {GenerateModel, Tr::tr("&Generated Model…"), "Ctrl+G", Window, Tr::tr("generates a model")},
        {ImportDataset, Tr::tr("&Dataset…"), "Ctrl+I", Window, Tr::tr("imports a dataset"),
         "dataset"},
        {GenerateDataset, Tr::tr("Generated D&ata…")},
        {NewProject, Tr::tr("Project"), "Ctrl+Shift+N", Window, Tr::tr("starts an empty project")},
        {Open, Tr::tr("&Open…"), "Ctrl+O", Window, Tr::tr("opens a project, a model or a dataset"),
         "open"},
        {Save, Tr::tr("&Save Project"), "Ctrl+S", Window, Tr::tr("saves the project"), "save"},
        {SaveAs, Tr::tr("Save Project &As…"), "Ctrl+Shift+S", Window,
         Tr::tr("saves it under another name")},
        {ExportView, Tr::tr("&Export View…"), "Ctrl+E", Window,
         Tr::tr("exports the picture or table on show"), "export"},
        {Quit, Tr::tr("&Quit"), "Ctrl+Q", Window, Tr::tr("closes the window")},
        {Undo, Tr::tr("&Undo"), "Ctrl+Z", Window, Tr::tr("undoes the last edit"), "undo"},
        {Redo, Tr::tr("&Redo"), "Ctrl+Shift+Z; Ctrl+Y", Window, Tr::tr("redoes it"), "redo"},
        {MergeShards, Tr::tr("&Merge Shards…")},
        {BoundCalculator, Tr::tr("&Bound Calculator")},
        {SlidesTable, Tr::tr("&Random Outputs: the Slides' Table")},
        {Survey, Tr::tr("&Survey"), "Ctrl+Shift+U", Window,
         Tr::tr("shows the survey of a folder of models")},
        {Gallery, Tr::tr("&Gallery"), "Alt+Home", Window, Tr::tr("shows the gallery"), "gallery"},
        {FullScreen, Tr::tr("&Full Screen"), "F11", Window, Tr::tr("toggles full screen")},
        {Present, Tr::tr("&Presentation"), "F9", Window,
         Tr::tr("leaves only the picture and its verdict, in large type, or brings the rest back")},
        {Help, Tr::tr("&Terms and Shortcuts"), "F1", Window, Tr::tr("opens this help")},
        {About, Tr::tr("&About Tightrope")},
        {RenameItem, Tr::tr("Rename"), "F2", Tree, Tr::tr("renames the chosen item")},
        {DeleteItem, Tr::tr("Delete"), "Del", Tree, Tr::tr("deletes it")},
        {StartOrPause, Tr::tr("Start"), "F5", Training, Tr::tr("starts, pauses or resumes it")},
    };
}

std::vector<ActionEntry> modelActionEntries() {
    using enum ActionId;
    using enum Scope;
    return {
        {ShowRelaxed, Tr::tr("Relaxed"), "Ctrl+1", ModelPage,
         Tr::tr("shows the marginals that solve the relaxation")},
        {ShowRounded, Tr::tr("Rounded"), "Ctrl+2", ModelPage,
         Tr::tr("shows each variable at its largest marginal")},
        {ShowExact, Tr::tr("Exact"), "Ctrl+3", ModelPage, Tr::tr("shows a best assignment")},
        {ShowDifference, Tr::tr("Difference"), "Ctrl+4", ModelPage,
         Tr::tr("shows how much of each marginal misses the exact state")},
        {ShowAll, Tr::tr("All"), "Ctrl+5", ModelPage, Tr::tr("shows all four answers")},
        {ShowTrust, Tr::tr("Trust"), "Ctrl+6", ModelPage,
         Tr::tr("marks each variable settled, tied or open")},
        {ShowProbability, Tr::tr("Probability"), "Ctrl+7", ModelPage,
         Tr::tr("shows how likely each state is, given the evidence")},
        {ZoomIn, Tr::tr("Zoom &In"), "Ctrl++", ModelPage, Tr::tr("zooms in")},
        {ZoomOut, Tr::tr("Zoom &Out"), "Ctrl+-", ModelPage, Tr::tr("zooms out")},
        {Fit, Tr::tr("&Fit"), "Ctrl+0", ModelPage, Tr::tr("fits the model to the canvas"), "fit"},
        {Find, Tr::tr("&Find"), "Ctrl+F", ModelPage, Tr::tr("finds variables and factors by name"),
         "find"},
        {Why, Tr::tr("&Why Is It Loose or Infeasible?"), "Ctrl+/", ModelPage,
         Tr::tr("shows what makes the relaxation fractional, or the model infeasible")},
        {RankLosses, Tr::tr("Where Do the Points &Go?"), "Alt+G", ModelPage,
         Tr::tr("ranks the factors by what they lose in the answer on show")},
        {PinBaseline, Tr::tr("P&in as the Baseline"), "Ctrl+B", ModelPage,
         Tr::tr("compares later answers with this one, or stops doing so")},
        {KeepTrials, Tr::tr("&Keep Trials as Evidence"), "Ctrl+K", ModelPage,
         Tr::tr("turns the trial clamps into evidence")},
        {DropTrials, Tr::tr("&Drop Trials"), "Ctrl+Shift+K", ModelPage,
         Tr::tr("takes the trial clamps away, and leaves the evidence")},
        {DuplicateModel, Tr::tr("D&uplicate Model"), "Ctrl+Shift+D", ModelPage,
         Tr::tr("adds a copy of the model to the project")},
        {Tighten, Tr::tr("&Tighten"), "Ctrl+T", ModelPage, Tr::tr("adds the best cluster")},
        {TightenAll, Tr::tr("Tighten &All"), "Ctrl+Shift+T", ModelPage,
         Tr::tr("adds clusters until none is violated")},
        {Prove, Tr::tr("&Prove"), "Ctrl+Shift+P", ModelPage,
         Tr::tr("writes a proof of the answer, and checks it in exact arithmetic")},
        {FocusCanvas, Tr::tr("&Canvas"), "Alt+0", ModelPage, Tr::tr("goes to the canvas")},
        {VariablesPanel, Tr::tr("Variables"), "Alt+1", ModelPage,
         Tr::tr("goes to the Variables panel")},
        {WhyPanel, Tr::tr("Why"), "Alt+2", ModelPage, Tr::tr("goes to the Why panel")},
        {ReplayPanel, Tr::tr("Replay"), "Alt+3", ModelPage, Tr::tr("goes to the Replay panel")},
        {RoundingPanel, Tr::tr("Rounding"), "Alt+4", ModelPage,
         Tr::tr("goes to the Rounding panel")},
        {SweepPanel, Tr::tr("Sweep"), "Alt+5", ModelPage, Tr::tr("goes to the Sweep panel")},
        {PolytopePanel, Tr::tr("Polytope"), "Alt+6", ModelPage,
         Tr::tr("goes to the Polytope panel")},
        {BestPanel, Tr::tr("K best"), "Alt+7", ModelPage, Tr::tr("goes to the K best panel")},
        {SolversPanel, Tr::tr("Solvers"), "Alt+8", ModelPage, Tr::tr("goes to the Solvers panel")},
        {IslandsPanel, Tr::tr("Islands"), "Alt+9", ModelPage, Tr::tr("goes to the Islands panel")},
        {RulesPanel, Tr::tr("Rules"), "Alt+R", ModelPage, Tr::tr("goes to the Rules panel")},
        {FormulasPanel, Tr::tr("LP"), "Alt+L", ModelPage, Tr::tr("goes to the LP panel")},
        {WhatIfPanel, Tr::tr("What if"), "Alt+I", ModelPage, Tr::tr("goes to the What if panel")},
        {WhyNotPanel, Tr::tr("Why not"), "Alt+N", ModelPage, Tr::tr("goes to the Why not panel")},
        {HowLikelyPanel, Tr::tr("How likely"), "Alt+P", ModelPage,
         Tr::tr("goes to the How likely panel")},
        {ShowWhole, Tr::tr("Show the &Whole Model"), "Ctrl+Shift+L", ModelPage,
         Tr::tr("shows every variable again")},

        {ShowAlone, Tr::tr("Show the Selection A&lone"), "Ctrl+L", Canvas,
         Tr::tr("hides all but the selected variables")},
        {AddNeighbours, Tr::tr("Add &Neighbours"), "N", Canvas,
         Tr::tr("also selects the variables that share a factor with the selected ones")},
        {Extract, Tr::tr("Extract the &Selection"), "Ctrl+Shift+X", Canvas,
         Tr::tr("makes a model of the selected variables, with the others held at their relaxed "
                "states")},
        {PasteNames, Tr::tr("Paste Na&mes"), "Ctrl+Shift+V", Canvas,
         Tr::tr("names the selected variables, or all, from a copied list")},
        {AddVariable, Tr::tr("Add &Variable"), "V", Canvas, Tr::tr("adds a variable"), "variable"},
        {AddFactor, Tr::tr("Like the Last"), "F", Canvas,
         Tr::tr("adds a factor like the last one over the selected variables")},
        {SwitchOff, Tr::tr("Switch &Off or On"), "O", Canvas,
         Tr::tr("leaves the selected factors out of the model, or brings them back")},
        {Cut, Tr::tr("Cu&t"), "Ctrl+X", Canvas, Tr::tr("cuts the selection")},
        {Copy, Tr::tr("&Copy"), "Ctrl+C", Canvas, Tr::tr("copies it")},
        {Paste, Tr::tr("&Paste"), "Ctrl+V", Canvas,
         Tr::tr("pastes it, or pastes copied numbers into every selected table")},
        {Duplicate, Tr::tr("D&uplicate"), "Ctrl+D", Canvas, Tr::tr("duplicates the selection")},
        {Delete, Tr::tr("&Delete"), "Del; Backspace", Canvas, Tr::tr("deletes it")},
        {SelectAll, Tr::tr("Select &All"), "Ctrl+A", Canvas, Tr::tr("selects everything")},
        {SelectFractional, Tr::tr("Select F&ractional Variables"), "Ctrl+Shift+A", Canvas,
         Tr::tr("selects the fractional variables")},
        {SelectFactors, Tr::tr("Select Their Fact&ors"), "E", Canvas,
         Tr::tr("selects the factors of the selected variables")},
    };
}

std::span<const ActionEntry> actionEntries() {
    static const std::vector<ActionEntry> entries = [] {
        std::vector<ActionEntry> all = generalActionEntries();
        std::ranges::move(modelActionEntries(), std::back_inserter(all));
        return all;
    }();
    return entries;
}

const ActionEntry& actionEntry(ActionId id) {
    return *std::ranges::find(actionEntries(), id, &ActionEntry::id);
}

} // namespace

QString actionText(ActionId id) {
    return actionEntry(id).text;
}

QString actionHelp(ActionId id) {
    const QString& help = actionEntry(id).help;
    return help.left(1).toUpper() + help.mid(1);
}

QList<QKeySequence> actionShortcuts(ActionId id) {
    const QString keys = actionEntry(id).keys;
    return keys.isEmpty() ? QList<QKeySequence>() : QKeySequence::listFromString(keys);
}

QAction* addActionTo(QWidget& owner, ActionId id, QObject* receiver, std::function<void()> run) {
    return dressAction(owner.addAction(actionText(id), receiver, std::move(run)), id);
}

QAction* dressAction(QAction* action, ActionId id) {
    const ActionEntry& entry = actionEntry(id);
    action->setIcon(entry.icon != nullptr ? namedIcon(entry.icon) : QIcon());
    action->setShortcuts(actionShortcuts(id));
    action->setToolTip(actionHelp(id));
    // Keys without a modifier must not fire while the user types elsewhere.
    action->setShortcutContext(entry.scope == Scope::Canvas ? Qt::WidgetWithChildrenShortcut
                               : entry.scope == Scope::Tree ? Qt::WidgetShortcut
                                                            : Qt::WindowShortcut);
    return action;
}

QString shortcutsHelp() {
    QString page = Tr::tr("# Shortcuts\n");
    for (const auto& [scope, heading] :
         {std::pair(Scope::Window, Tr::tr("Anywhere")),
          std::pair(Scope::Tree, Tr::tr("In the project's tree")),
          std::pair(Scope::Training, Tr::tr("On the page of a run or an experiment")),
          std::pair(Scope::ModelPage, Tr::tr("On a model's page")),
          std::pair(Scope::Canvas, Tr::tr("On the canvas"))}) {
        page += Tr::tr("\n## %1\n\n| Key | Does |\n|---|---|\n").arg(heading);
        for (const ActionEntry& entry : actionEntries()) {
            if (entry.scope == scope && *entry.keys != 0) {
                page += QString("| %1 | %2 |\n")
                            .arg(QString(entry.keys).replace("; ", " or "), entry.help);
            }
        }
    }
    return page;
}

} // namespace tightrope::ui
