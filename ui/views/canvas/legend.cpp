#include "ui/views/canvas/legend.h"

#include "ui/support/translation.h"

#include <tightrope/model/marginals.h>

#include <QPainter>

#include <algorithm>

namespace tightrope::ui {
namespace {

// In pixels.
constexpr double legendLettering = 11;
constexpr double legendLine = 18;
constexpr double swatchSide = 10;
constexpr double rampWidth = 40;
constexpr double gapBetweenEntries = 12;

double swatchWidth(const Legend::Entry& entry) {
    return entry.colours.isEmpty() ? 0 : entry.colours.size() > 1 ? rampWidth : swatchSide;
}

double entryWidth(const Legend::Entry& entry) {
    return swatchWidth(entry) + 4 + legendLettering * textWidth(entry.text);
}

Legend::Entry rampEntry(const QString& text, const std::function<QRgb(double)>& colourAt) {
    constexpr int steps = 10;
    Legend::Entry entry{text};
    for (int step = 0; step < steps; ++step) {
        entry.colours << colourAt(step / (steps - 1.0));
    }
    return entry;
}

void addStateEntries(std::vector<Legend::Entry>& entries, const GraphPicture& picture,
                     const Inks& inks) {
    constexpr int mostGreysListed = 4;
    constexpr int mostListed = 200;
    const StateColours& states = picture.scene.stateColours();
    const int last = states.seriesCount() - 1;
    const bool coarse = picture.detail == GraphPicture::Detail::HeatMap;
    const bool grey = coarse && !picture.scene.lattice().isEmpty();
    if (grey && last >= mostGreysListed) {
        entries.push_back(
            rampEntry(Tr::tr("%1 to %2").arg(states.seriesName(0), states.seriesName(last)),
                      [&](double share) { return inks.grey(share); }));
    } else if (coarse && !grey && !picture.shading.statesInColour) {
        entries.push_back({Tr::tr("integral"), {inks.integral()}});
    } else {
        for (int series = 0; series <= last; ++series) {
            entries.push_back(
                {series < mostListed ? states.seriesName(series) : QString(),
                 {grey ? inks.grey(series / std::max<double>(last, 1)) : inks.series(series)}});
        }
    }
}

void addMarkEntries(std::vector<Legend::Entry>& entries, const GraphPicture& picture,
                    const Inks& inks) {
    const Shading& shading = picture.shading;
    const bool coarse = picture.detail == GraphPicture::Detail::HeatMap;
    if (const auto count = std::ssize(shading.broken); count > 0) {
        const QString text = shading.showsConflict
                                 ? Tr::tr("%Ln factor(s) in the conflict", "", count)
                                 : Tr::tr("%Ln broken rule(s)", "", count);
        entries.push_back(coarse && !picture.scene.lattice().isEmpty()
                              ? Legend::Entry{Tr::tr("%1 (zoom in)").arg(text)}
                          : picture.scene.form() == GraphScene::Form::States
                              ? Legend::Entry{Tr::tr("underlined: in %1").arg(text)}
                              : Legend::Entry{text, {inks.mark(Shading::Mark::Forbidden)}});
    }
    for (const auto& [mark, text] :
         {std::pair(Shading::Mark::Differs, Tr::tr("differs")),
          std::pair(Shading::Mark::Forbidden, Tr::tr("forbidden")),
          std::pair(Shading::Mark::Moved, Tr::tr("moved")),
          std::pair(Shading::Mark::Conflicts, Tr::tr("observation in the conflict")),
          std::pair(Shading::Mark::Settled, Tr::tr("settled")),
          std::pair(Shading::Mark::Tied, Tr::tr("tied")),
          std::pair(Shading::Mark::Open, Tr::tr("open")),
          std::pair(Shading::Mark::Misled, Tr::tr("relaxation integral, yet wrong"))}) {
        if (std::ranges::find(shading.marks, mark) != shading.marks.end()) {
            entries.push_back({Shading::signOf(mark) + ' ' + text, {inks.mark(mark)}});
        }
    }
    if (!shading.onTrial.empty() && !coarse && picture.scene.matrix() == nullptr) {
        entries.push_back({Tr::tr("on trial"), {inks.theme.accent}, true});
    }
}

std::vector<Legend::Entry> entriesFor(const GraphPicture& picture, const Inks& inks) {
    const Shading& shading = picture.shading;
    if (picture.showsHeat()) {
        return {rampEntry(Tr::tr("0 to 1"), [&](double share) { return inks.heat(share); })};
    }
    std::vector<Legend::Entry> entries;
    if (picture.scene.graph().variableCount() == 0 || picture.distribution(0).empty()) {
        addMarkEntries(entries, picture, inks);
        return entries;
    }
    if (shading.areProbabilities && picture.detail == GraphPicture::Detail::HeatMap) {
        return {rampEntry(Tr::tr("certain to evenly split"),
                          [&](double share) { return inks.doubt(share / 2); })};
    }
    if (picture.scene.pairs() != nullptr) {
        entries.push_back(rampEntry(Tr::tr("weak to strong factor"), [&](double share) {
            return inks.coupling(share, false).rgb();
        }));
    }
    const QColor outline =
        picture.detail == GraphPicture::Detail::Discs ? inks.theme.text : inks.theme.relaxed;
    const auto isBetween = [](double weight) {
        return weight > integralTolerance && weight < 1 - integralTolerance;
    };
    if (!shading.statesInColour && !shading.areProbabilities &&
        std::ranges::any_of(shading.marginals, isBetween)) {
        entries.push_back(
            picture.scene.pairs() != nullptr
                ? Legend::Entry{Tr::tr("between fractional variables"), {inks.coupling(1, true)}}
            : picture.detail == GraphPicture::Detail::HeatMap
                ? rampEntry(Tr::tr("fractional, 0+ to ½"),
                            [&](double share) { return inks.fractional(share / 2); })
                : Legend::Entry{Tr::tr("fractional"), {inks.toned(outline)}, true});
    }
    addMarkEntries(entries, picture, inks);
    if (picture.mark(0) >= Shading::Mark::Settled) {
        return entries; // The marks of trust take the place of the states' colours.
    }
    // Where a colour stands for no one name, and states are named in place, a key would only
    // puzzle.
    const bool namedInPlace = picture.detail >= GraphPicture::Detail::Tags;
    if (!namedInPlace || picture.scene.stateColours().isKeyedByName()) {
        addStateEntries(entries, picture, inks);
    }
    return entries;
}

} // namespace

Legend::Legend(const GraphPicture& picture, const Theme& colours, double width, int mostLines)
    : colours_(colours), entries_(entriesFor(picture, Inks(picture, colours))) {
    flow(width, mostLines);
}

void Legend::flow(double width, int mostLines) {
    QPointF at;
    for (std::size_t index = 0; index < entries_.size(); ++index) {
        const Entry rest{Tr::tr("%1 more").arg(entries_.size() - index)};
        const double needed = entryWidth(entries_[index]);
        if (at.x() > 0 && at.x() + needed > width && at.y() < (mostLines - 1) * legendLine) {
            at = {0, at.y() + legendLine};
        }
        const bool mustLeaveRoom =
            index + 1 < entries_.size() && at.y() >= (mostLines - 1) * legendLine;
        places_.push_back(at);
        if (at.x() + needed + (mustLeaveRoom ? gapBetweenEntries + entryWidth(rest) : 0) > width) {
            entries_.resize(index);
            entries_.push_back(rest);
            return;
        }
        at.rx() += needed + gapBetweenEntries;
    }
}

double Legend::height() const {
    return places_.empty() ? 0 : places_.back().y() + legendLine;
}

void Legend::paint(QPainter& painter, QPointF topLeft) const {
    painter.setRenderHint(QPainter::Antialiasing, false);
    painter.setFont(canvasFont(legendLettering));
    for (std::size_t index = 0; index < entries_.size(); ++index) {
        const Entry& entry = entries_[index];
        const QPoint at = (topLeft + places_[index]).toPoint();
        const double step = swatchWidth(entry) / std::max<double>(1, entry.colours.size());
        QRectF swatch(at.x(), at.y() + (legendLine - swatchSide) / 2, step, swatchSide);
        for (const QColor& colour : entry.colours) {
            painter.fillRect(swatch, colour);
            if (entry.hollow) {
                painter.fillRect(swatch.adjusted(2, 2, -2, -2), colours_.background);
            }
            swatch.translate(step, 0);
        }
        painter.setPen(colours_.mutedText);
        painter.drawText(QPointF(swatch.left() + 4, swatch.bottom() - 1), entry.text);
    }
}

QString captionOf(const GraphPicture& picture) {
    QStringList parts{picture.shading.stale ? Tr::tr("Out of date") : "", picture.shading.caption};
    if (const auto lit = std::ssize(picture.spotlight.variables); lit > 0) {
        parts << (picture.spotlight.alone ? Tr::tr("%L1 of %L2 variables shown")
                                          : Tr::tr("%L1 of %L2 variables in focus"))
                     .arg(lit)
                     .arg(picture.scene.graph().variableCount());
    }
    parts.removeAll(QString());
    return parts.join(" · ");
}

} // namespace tightrope::ui
