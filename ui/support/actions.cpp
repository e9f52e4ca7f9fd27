#include "ui/support/actions.h"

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
    const char* text;
    const char* keys = ""; ///< Alternatives are separated by "; ".
    Scope scope = Scope::Window;
    const char* help = "";
};

std::span<const ActionEntry> actionEntries() {
    using enum ActionId;
    using enum Scope;
    static constexpr auto entries = std::to_array<ActionEntry>({
        {NewModel, "&Model", "Ctrl+N", Window, "starts an empty model"},
        {GenerateModel, "&Generated Model…", "Ctrl+G", Window, "generates a model"},
        {ImportDataset, "&Dataset…", "Ctrl+I", Window, "imports a dataset"},
        {GenerateDataset, "Generated D&ata…"},
        {NewProject, "Project", "Ctrl+Shift+N", Window, "starts an empty project"},
        {Open, "&Open…", "Ctrl+O", Window, "opens a project, a model or a dataset"},
        {Save, "&Save Project", "Ctrl+S", Window, "saves the project"},
        {SaveAs, "Save Project &As…", "Ctrl+Shift+S", Window, "saves it under another name"},
        {ExportFigure, "&Export Figure…", "Ctrl+E", Window, "exports the figure on show"},
        {Quit, "&Quit", "Ctrl+Q", Window, "closes the window"},
        {Undo, "&Undo", "Ctrl+Z", Window, "undoes the last edit"},
        {Redo, "&Redo", "Ctrl+Shift+Z; Ctrl+Y", Window, "redoes it"},
        {MergeShards, "&Merge Shards…"},
        {BoundCalculator, "&Bound Calculator"},
        {SlidesTable, "&Random Outputs: the Slides' Table"},
        {Gallery, "&Gallery", "Alt+Home", Window, "shows the gallery"},
        {FullScreen, "&Full Screen", "F11", Window, "fills the screen, or leaves it"},
        {Help, "&Terms and Shortcuts", "F1", Window, "opens this help"},
        {About, "&About Tightrope"},
        {RenameItem, "Rename", "F2", Tree, "renames the chosen item"},
        {DeleteItem, "Delete", "Del", Tree, "deletes it"},
        {StartOrPause, "Start", "F5", Training, "starts, pauses or resumes it"},
        {ShowRelaxed, "Relaxed", "Ctrl+1", ModelPage,
         "shows the marginals that solve the relaxation"},
        {ShowRounded, "Rounded", "Ctrl+2", ModelPage,
         "shows each variable at its largest marginal"},
        {ShowExact, "Exact", "Ctrl+3", ModelPage, "shows a best assignment"},
        {ShowDifference, "Difference", "Ctrl+4", ModelPage,
         "shows how much of each marginal misses the exact state"},
        {ShowAll, "All", "Ctrl+5", ModelPage, "shows the four answers side by side"},
        {ZoomIn, "Zoom &In", "Ctrl++", ModelPage, "zooms in"},
        {ZoomOut, "Zoom &Out", "Ctrl+-", ModelPage, "zooms out"},
        {Fit, "&Fit", "Ctrl+0", ModelPage, "fits the model to the canvas"},
        {Find, "&Find", "Ctrl+F", ModelPage, "finds variables and factors by name"},
        {Why, "&Why Is It Loose?", "Ctrl+/", ModelPage,
         "shows what makes the relaxation fractional"},
        {Tighten, "&Tighten", "Ctrl+T", ModelPage, "adds the most promising cluster"},
        {TightenAll, "Tighten &All", "Ctrl+Shift+T", ModelPage,
         "adds clusters until none is violated"},
        {FocusCanvas, "&Canvas", "Alt+0", ModelPage, "goes to the canvas"},
        {VariablesPanel, "Variables", "Alt+1", ModelPage, "goes to the Variables panel"},
        {WhyPanel, "Why", "Alt+2", ModelPage, "goes to the Why panel"},
        {ReplayPanel, "Solver replay", "Alt+3", ModelPage, "goes to the Solver replay panel"},
        {RoundingPanel, "Rounding", "Alt+4", ModelPage, "goes to the Rounding panel"},
        {SweepPanel, "Sweep", "Alt+5", ModelPage, "goes to the Sweep panel"},
        {PolytopePanel, "Polytope", "Alt+6", ModelPage, "goes to the Polytope panel"},
        {BestPanel, "K best", "Alt+7", ModelPage, "goes to the K best panel"},
        {SolversPanel, "Solvers", "Alt+8", ModelPage, "goes to the Solvers panel"},
        {AddVariable, "Add &Variable", "V", Canvas, "adds a variable"},
        {AddFactor, "Agree", "F", Canvas, "adds a factor over the selected variables"},
        {Cut, "Cu&t", "Ctrl+X", Canvas, "cuts the selection"},
        {Copy, "&Copy", "Ctrl+C", Canvas, "copies it"},
        {Paste, "&Paste", "Ctrl+V", Canvas,
         "pastes it, or pastes copied numbers into every selected table"},
        {Duplicate, "D&uplicate", "Ctrl+D", Canvas, "duplicates the selection"},
        {Delete, "&Delete", "Del; Backspace", Canvas, "deletes it"},
        {SelectAll, "Select &All", "Ctrl+A", Canvas, "selects everything"},
        {SelectFractional, "Select F&ractional Variables", "Ctrl+Shift+A", Canvas,
         "selects the fractional variables"},
        {SelectFactors, "Select Their Fact&ors", "E", Canvas,
         "selects the factors of the selected variables"},
    });
    return entries;
}

const ActionEntry& actionEntry(ActionId id) {
    return *std::ranges::find(actionEntries(), id, &ActionEntry::id);
}

} // namespace

QString actionText(ActionId id) {
    return actionEntry(id).text;
}

QList<QKeySequence> actionShortcuts(ActionId id) {
    const QString keys = actionEntry(id).keys;
    return keys.isEmpty() ? QList<QKeySequence>() : QKeySequence::listFromString(keys);
}

QAction* addActionTo(QWidget& owner, ActionId id, QObject* receiver, std::function<void()> run) {
    const ActionEntry& entry = actionEntry(id);
    QAction* action = owner.addAction(entry.text, receiver, std::move(run));
    action->setShortcuts(actionShortcuts(id));
    const QString help = entry.help;
    action->setToolTip(help.left(1).toUpper() + help.mid(1));
    // Keys without a modifier must not fire while the user types elsewhere.
    action->setShortcutContext(entry.scope == Scope::Canvas ? Qt::WidgetWithChildrenShortcut
                               : entry.scope == Scope::Tree ? Qt::WidgetShortcut
                                                            : Qt::WindowShortcut);
    return action;
}

QString shortcutsHelp() {
    QString page = "# Shortcuts\n";
    for (const auto& [scope, heading] :
         {std::pair(Scope::Window, "Anywhere"), std::pair(Scope::Tree, "In the project's tree"),
          std::pair(Scope::Training, "On the page of a run or an experiment"),
          std::pair(Scope::ModelPage, "On a model's page"),
          std::pair(Scope::Canvas, "On the canvas")}) {
        page += QString("\n## %1\n\n| Key | Does |\n|---|---|\n").arg(heading);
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
