#include "ui/pages/common/figure_names.h"

#include "ui/support/labels.h"

#include <tightrope/experiment/run/figure_catalogue.h>

#include <algorithm>
#include <array>

namespace tightrope::ui {

QString figureLabel(std::string_view name) {
    const FigureInfo* info = findFigure(name);
    const QString label =
        toQt(info != nullptr ? info->label : name) + (name == "seconds" ? " (s)" : "");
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
    constexpr std::array endings{"hamming",  "_share", "distortion", "_failures", "attachment",
                                 "accuracy", "gibbs",  "max_random", "max_all"};
    return name == "gap" ||
           std::ranges::any_of(endings, [&](const char* ending) { return name.ends_with(ending); });
}

} // namespace tightrope::ui
