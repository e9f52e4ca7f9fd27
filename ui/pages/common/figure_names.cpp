#include "ui/pages/common/figure_names.h"

#include "ui/support/labels.h"

#include <tightrope/learning/figures.h>

namespace tightrope::ui {

QString figureLabel(std::string_view name) {
    const FigureInfo* info = findFigure(name);
    const QString label = toQt(info != nullptr ? info->label : name) +
                          (info != nullptr && info->unit == FigureUnit::Duration ? " (s)" : "");
    if (name.starts_with("train.")) {
        return Tr::tr("%1, training").arg(label);
    }
    return name.starts_with("test.") ? Tr::tr("%1, held out").arg(label) : label;
}

QString figureDefinition(std::string_view name) {
    const FigureInfo* info = findFigure(name);
    return info != nullptr ? toQt(info->definition) : QString();
}

bool isShare(std::string_view name) {
    const FigureInfo* info = findFigure(name);
    return info != nullptr && info->unit == FigureUnit::Share;
}

} // namespace tightrope::ui
