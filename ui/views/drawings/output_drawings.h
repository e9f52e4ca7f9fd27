#pragma once

#include "ui/views/charts/picture.h"

#include <tightrope/experiment/run/output_inspector.h>

namespace tightrope::ui {

/// What an output's elements are drawn on.
struct OutputFrame {
    OutputCanvas::Kind kind = OutputCanvas::Kind::Tree;
    QStringList names;               ///< Of the nodes, items, words or variables.
    std::vector<QStringList> states; ///< A labelling's names for each variable's states.
    /// The tree whose shape places the nodes of a large one; if empty, the elements drawn.
    std::vector<Element> skeleton;
};

struct DrawnElement {
    Element element;
    bool wrong = false; ///< Not in the truth: dashed and crossed.
    bool fresh = false; ///< Just added by a local change: given a halo.
    /// How often it is decoded; if given, it sets the weight of the stroke and is written out.
    std::optional<double> frequency;
};

/// Marks what is not in `truth`, unless that is empty, and what is not in `before`, if given.
std::vector<DrawnElement> markedElements(const std::vector<Element>& output,
                                         const std::vector<Element>& truth,
                                         const std::vector<Element>* before = nullptr);

/// Arrows among nodes, a sentence's arcs, or the chosen items or states, over a caption.
Picture::Drawing outputDrawing(OutputFrame frame, std::vector<DrawnElement> elements,
                               QString caption);

} // namespace tightrope::ui
