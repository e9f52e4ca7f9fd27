#include "ui/pages/common/figure_names.h"

#include "ui/support/labels.h"

#include <tightrope/bounds/catalogue.h>

namespace tightrope::ui {

namespace {

/// For the figures and bounds whose own names come from a paper; otherwise empty.
QString plainNameOf(std::string_view name) {
    static const std::map<std::string_view, QString> names{
        {"dual", Tr::tr("Lowest possible")},
        {"l1", Tr::tr("Distance to truth")},
        {"ramp", Tr::tr("Ramp to truth")},
        {"hinge", Tr::tr("Hinge to truth")},
        {"map_ramp", Tr::tr("Ramp to exact")},
        {"map_hinge", Tr::tr("Hinge to exact")},
        {"integrality_gap", Tr::tr("Score gap")},
        {"gibbs", Tr::tr("Error under noise")},
        {"max_random", Tr::tr("Worst rival proposed")},
        {"max_all", Tr::tr("Worst rival of all")},
        {"full_distortion", Tr::tr("Proposals wholly wrong")},
        {"beta_failures", Tr::tr("Examples where it fails")},
        {"held-out", Tr::tr("Held-out bound")},
        {"held-out-error", Tr::tr("Error bound")},
        {"anytime", Tr::tr("Anytime bound")},
        {"pac-bayes-kl", Tr::tr("Sharper all-outputs bound")},
        {"sampled-gibbs", Tr::tr("Sampled-noise bound")},
        {"corollary-1", Tr::tr("Training-loss bound")},
        {"covering", Tr::tr("Capped-loss bound")},
        {"theorem-1-ramp", Tr::tr("Ramp bound")},
        {"theorem-1-hinge", Tr::tr("Hinge bound")},
        {"risk", Tr::tr("Bound on the distance to truth")},
        {"rounding", Tr::tr("Bound on the rounding")},
        {"mcallester", Tr::tr("All-outputs bound")},
        {"honorio-jaakkola", Tr::tr("Random-outputs bound")},
    };
    const auto found = names.find(name);
    return found != names.end() ? found->second : QString();
}

} // namespace

QString figureLabel(std::string_view name) {
    const FigureInfo* info = findFigure(name);
    if (info == nullptr) {
        return toQt(name);
    }
    const QString plain = plainNameOf(info->name);
    const QString label = (plain.isEmpty() ? toQt(info->label) : plain) +
                          (info->unit == FigureUnit::Duration ? " (s)" : "");
    return name.starts_with("train.")  ? withSplit(label, Split::Train)
           : name.starts_with("test.") ? withSplit(label, Split::Test)
                                       : label;
}

QString figureDefinition(std::string_view name) {
    const FigureInfo* info = findFigure(name);
    if (info == nullptr) {
        return {};
    }
    return plainNameOf(info->name).isEmpty()
               ? toQt(info->definition)
               : Tr::tr("%1 In the papers: %2.").arg(toQt(info->definition), toQt(info->label));
}

QString withSplit(const QString& title, Split split) {
    return (split == Split::Test ? Tr::tr("%1, held out") : Tr::tr("%1, training")).arg(title);
}

QString boundLabel(std::string_view name) {
    const QString plain = plainNameOf(name);
    return plain.isEmpty() ? toQt(name) : plain;
}

QString boundDefinition(std::string_view name) {
    const BoundEntry& entry = findBound(name);
    return Tr::tr("It bounds %1, by %2. The manual and the command line call it %3.")
        .arg(toQt(entry.quantity), toQt(entry.formula), toQt(name));
}

bool isShare(std::string_view name) {
    const FigureInfo* info = findFigure(name);
    return info != nullptr && info->unit == FigureUnit::Share;
}

} // namespace tightrope::ui
