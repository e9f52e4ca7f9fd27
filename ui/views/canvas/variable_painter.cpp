#include "ui/views/canvas/variable_painter.h"

#include "ui/support/labels.h"
#include "ui/support/numbers.h"

#include <tightrope/model/marginals.h>

#include <QPainter>
#include <QPainterPath>

#include <algorithm>
#include <cmath>

namespace tightrope::ui {

double cornerRadius(const GraphPicture& picture, const QRectF& node) {
    return picture.detail == GraphPicture::Detail::Discs   ? node.width() / 2
           : picture.detail == GraphPicture::Detail::Cards ? 0.8 * picture.lettering()
                                                           : 0.4 * picture.lettering();
}

VariablePainter::VariablePainter(QPainter& painter, Stamper& stamper, const GraphPicture& picture,
                                 const Inks& inks)
    : painter_(painter), stamper_(stamper), picture_(picture), graph_(picture.scene.graph()),
      inks_(inks), colours_(inks.theme), em_(picture.lettering()) {}

void VariablePainter::paint(std::span<const Placed> nodes) {
    using enum GraphPicture::Detail;
    const QRectF screen({}, picture_.viewport.size);
    painter_.setRenderHint(QPainter::Antialiasing);
    for (const Placed& node : nodes) {
        const int variable = node.index;
        const QRectF& box = node.box;
        const double rim = 1 + (picture_.detail == Discs ? box.width() / 22 : 0.15 * em_);
        if (!screen.intersects(box.adjusted(-em_, -em_, em_, em_))) {
            continue;
        }
        painter_.setOpacity(picture_.spotlight.dims(variable) ? dimmedOpacity : 1);
        stamper_.place(lookOf(variable, box), box.adjusted(-rim, -rim, rim, rim),
                       [this, &node](QPainter& on) {
                           picture_.detail == Discs   ? paintDisc(on, node.index, node.box)
                           : picture_.detail == Cards ? paintCard(on, node.index, node.box)
                                                      : paintTag(on, node.index, node.box);
                       });
        if (picture_.detail != Discs) {
            placeName(variable, box);
        }
        paintBadge(variable, picture_.badgeBox(variable, box));
    }
    painter_.setOpacity(1);
}

QString VariablePainter::stateName(int variable, int state) const {
    return toQt(graph_.stateName(variable, state));
}

QString VariablePainter::weightText(double weight) const {
    const QString text = picture_.weightInBrief(weight);
    return text.size() == 1 ? text + ".00" : text;
}

std::vector<int> VariablePainter::weightedStates(int variable) const {
    const auto weights = picture_.distribution(variable);
    std::vector<int> states;
    for (int state = 0; state < std::ssize(weights); ++state) {
        if (weights[state] > integralTolerance) {
            states.push_back(state);
        }
    }
    return states;
}

bool VariablePainter::nameShares(QPainter& painter, int variable, QRectF band) const {
    const auto weights = picture_.distribution(variable);
    const std::vector<int> states = weightedStates(variable);
    const double whole = band.width();
    const bool fits = std::ranges::all_of(states, [&](int state) {
        return em_ * (TextBlock(stateName(variable, state)).width + 0.2) <= weights[state] * whole;
    });
    for (const int state : fits ? states : std::vector<int>()) {
        band.setWidth(weights[state] * whole);
        TextBlock(stateName(variable, state)).draw(painter, band, em_);
        band.moveLeft(band.right());
    }
    return fits;
}

std::size_t VariablePainter::lookOf(int variable, const QRectF& box) const {
    const auto weights = picture_.distribution(variable);
    const bool isDisc = picture_.detail == GraphPicture::Detail::Discs;
    // Discs of nearly one size share a stamp, so that zooming seldom draws them again.
    std::size_t look =
        qHashMulti(1, qRound(2 * box.width()), qRound(2 * box.height()), graph_.states(variable),
                   picture_.isFractional(variable), static_cast<int>(picture_.mark(variable)),
                   picture_.shading.areProbabilities,
                   picture_.showsHeat() ? picture_.shading.heat[variable] : -1);
    for (int state = 0; state < std::ssize(weights); ++state) {
        if (weights[state] > 0) {
            look =
                qHashMulti(look, state, isDisc ? std::round(200 * weights[state]) : weights[state],
                           picture_.scene.stateColours().seriesOf(variable, state));
        }
    }
    const bool named = graph_.hasStateNames(variable);
    if (picture_.detail == GraphPicture::Detail::Cards) {
        for (const int state : picture_.listedStates(variable)) {
            look = qHashMulti(look, named ? graph_.stateName(variable, state) : std::string(),
                              graph_.isAllowed(variable, state));
        }
    } else if (named) {
        for (int state = 0; state < std::ssize(weights); ++state) {
            look = weights[state] > 0 ? qHashMulti(look, graph_.stateName(variable, state)) : look;
        }
    }
    return isDisc ? look : qHashMulti(look, picture_.scene.shape(variable).name.height());
}

QPen VariablePainter::outlineOf(int variable) const {
    return picture_.standsOut(variable)
               ? QPen(inks_.toned(picture_.shading.showsConflict ? colours_.danger
                                                                 : colours_.relaxed),
                      std::max(2.0, 0.22 * em_))
               : QPen(blend(colours_.mutedText, colours_.background, 0.25),
                      std::max(1.0, 0.07 * em_));
}

void VariablePainter::paintDisc(QPainter& painter, int variable, const QRectF& box) const {
    const auto weights = picture_.distribution(variable);
    const bool fractional = !picture_.showsHeat() && picture_.isFractional(variable);
    painter.setPen(Qt::NoPen);
    painter.setBrush(picture_.showsHeat() ? QColor(inks_.dot(variable))
                     : weights.empty() || fractional
                         ? colours_.background
                         : inks_.state(variable, picture_.likeliestState(variable)));
    if (fractional) {
        painter.drawRoundedRect(box, box.width() / 2, box.width() / 2);
        double turned = 0;
        for (int state = 0; state < std::ssize(weights); ++state) {
            if (weights[state] > 1e-3) {
                painter.setBrush(inks_.state(variable, state));
                painter.drawPie(box, static_cast<int>(1440 + 5760 * turned),
                                static_cast<int>(std::ceil(5760 * weights[state])));
            }
            turned += weights[state];
        }
        painter.setBrush(Qt::NoBrush);
    }
    painter.setPen(!picture_.showsHeat() && picture_.standsOut(variable)
                       ? QPen(inks_.toned(colours_.text), std::max(1.4, box.width() / 13))
                       : QPen(blend(colours_.mutedText, colours_.background, 0.35), 1));
    painter.drawEllipse(box);
    if (!weights.empty()) {
        labelDisc(painter, variable, box);
    }
}

void VariablePainter::labelDisc(QPainter& painter, int variable, const QRectF& box) const {
    const int state = picture_.likeliestState(variable);
    const bool fractional = picture_.isFractional(variable);
    const auto sizeFor = [&](const TextBlock& words) {
        return (fractional ? 0.8 : 1) * box.width() / std::hypot(words.width + 0.2, words.height());
    };
    TextBlock text(picture_.showsHeat() ? formatMarginal(picture_.shading.heat[variable])
                   : fractional ? picture_.weightInBrief(picture_.distribution(variable)[state])
                                : stateName(variable, state));
    if (!picture_.showsHeat() && picture_.standsOut(variable) && graph_.states(variable) > 2) {
        QStringList names;
        for (const int each : weightedStates(variable)) {
            names << stateName(variable, each);
        }
        if (TextBlock all(names.join('|')); sizeFor(all) >= smallestLettering) {
            text = std::move(all);
        }
    }
    const double fitting = sizeFor(text);
    if (fitting >= smallestLettering) {
        painter.setPen(picture_.showsHeat() ? inkOn(inks_.dot(variable))
                                            : inks_.toned(colours_.text));
        text.draw(painter, box,
                  std::clamp(box.width() / 2.4, smallestLettering, std::min(fitting, 13.0)));
    }
}

void VariablePainter::paintTag(QPainter& painter, int variable, const QRectF& box) const {
    const bool withState = picture_.detail == GraphPicture::Detail::Tags;
    const auto weights = picture_.distribution(variable);
    const double corner = cornerRadius(picture_, box);
    const double nameHeight = em_ * (picture_.scene.shape(variable).name.height() + 0.15);
    const QRectF band = withState ? box.adjusted(0, nameHeight, 0, 0) : box;
    QPainterPath outline;
    outline.addRoundedRect(box, corner, corner);
    painter.fillPath(outline,
                     picture_.showsHeat() ? QColor(inks_.dot(variable)) : colours_.background);
    // The band is divided among the states, by weight.
    double left = band.left();
    for (int state = 0; !picture_.showsHeat() && state < std::ssize(weights); ++state) {
        if (weights[state] > 1e-3) {
            QPainterPath share;
            share.addRect(left, band.top(), weights[state] * band.width(), band.height());
            painter.fillPath(share & outline, inks_.state(variable, state));
        }
        left += weights[state] * band.width();
    }
    painter.strokePath(outline, outlineOf(variable));
    if (!withState || weights.empty()) {
        return;
    }
    const int state = picture_.likeliestState(variable);
    painter.setPen(picture_.showsHeat() ? inkOn(inks_.dot(variable)) : inks_.toned(colours_.text));
    if (picture_.shading.areProbabilities) {
        // A bare percentage would not say which state it is of.
        const TextBlock both(stateName(variable, state) + ' ' + weightText(weights[state]));
        const bool fits =
            em_ * (both.width + 0.2) <= band.width() && em_ * both.height() <= band.height();
        (fits ? both : TextBlock(stateName(variable, state))).draw(painter, band, em_);
        return;
    }
    if (!picture_.showsHeat() && picture_.isFractional(variable) &&
        nameShares(painter, variable, band)) {
        return;
    }
    TextBlock(picture_.showsHeat()              ? weightText(picture_.shading.heat[variable])
              : picture_.isFractional(variable) ? weightText(weights[state])
                                                : stateName(variable, state))
        .draw(painter, band, em_);
}

void VariablePainter::paintCard(QPainter& painter, int variable, const QRectF& box) const {
    const double corner = cornerRadius(picture_, box);
    painter.setPen(outlineOf(variable));
    painter.setBrush(picture_.showsHeat() ? QColor(inks_.dot(variable))
                     : picture_.standsOut(variable)
                         ? blend(colours_.background, outlineOf(variable).color(), 0.1)
                         : colours_.background);
    painter.drawRoundedRect(box, corner, corner);
    if (picture_.showsHeat()) {
        painter.setPen(inkOn(inks_.dot(variable)));
        TextBlock(weightText(picture_.shading.heat[variable]))
            .draw(painter, picture_.cardRow(variable, box, 0), em_);
        return;
    }
    const auto weights = picture_.distribution(variable);
    const std::vector<int> listed = picture_.listedStates(variable);
    const int rows = static_cast<int>(listed.size());
    double rest = 1;
    for (int row = 0; row < rows; ++row) {
        paintStateRow(painter, variable, listed[row], picture_.cardRow(variable, box, row));
        rest -= weights.empty() ? 0 : weights[listed[row]];
    }
    if (rows < graph_.states(variable)) {
        const double inset = NodeShape::rowInset * em_;
        const QRectF words = picture_.cardRow(variable, box, rows).adjusted(inset, 0, -inset, 0);
        painter.setPen(colours_.mutedText);
        TextBlock(moreStatesText(graph_.states(variable) - rows))
            .draw(painter, words, em_, Qt::AlignLeft);
        if (!weights.empty() && rest > NodeShape::mostRows * integralTolerance) {
            TextBlock(weightText(rest)).draw(painter, words, em_, Qt::AlignRight);
        }
    }
}

void VariablePainter::paintStateRow(QPainter& painter, int variable, int state,
                                    const QRectF& row) const {
    const auto weights = picture_.distribution(variable);
    const double inset = NodeShape::rowInset * em_;
    const QRectF track = row.adjusted(0, 0.08 * em_, 0, -0.08 * em_);
    painter.setPen(Qt::NoPen);
    painter.setBrush(blend(colours_.background, colours_.grid, 0.4));
    painter.drawRoundedRect(track, inset, inset);
    if (!weights.empty() && weights[state] > 1e-3) {
        painter.setBrush(inks_.state(variable, state));
        painter.drawRoundedRect(track.adjusted(0, 0, (weights[state] - 1) * track.width(), 0),
                                inset, inset);
    }
    const QRectF words = track.adjusted(inset, 0, -inset, 0);
    const bool allowed = graph_.isAllowed(variable, state);
    painter.setPen(allowed ? inks_.toned(colours_.text) : colours_.mutedText);
    TextBlock(stateName(variable, state)).draw(painter, words, em_, Qt::AlignLeft);
    if (!weights.empty()) {
        TextBlock(weightText(weights[state])).draw(painter, words, em_, Qt::AlignRight);
    }
    if (!allowed) {
        painter.drawLine(
            QLineF(words.left(), words.center().y(), words.right(), words.center().y()));
    }
}

void VariablePainter::placeName(int variable, const QRectF& box) {
    const NodeShape& shape = picture_.scene.shape(variable);
    QRectF room = box;
    if (picture_.detail != GraphPicture::Detail::Names) {
        room.setHeight(em_ * (picture_.detail == GraphPicture::Detail::Cards
                                  ? shape.headingHeight()
                                  : shape.name.height() + 0.2));
    }
    const QColor ink = picture_.showsHeat() ? inkOn(inks_.dot(variable)) : colours_.text;
    const std::string name = graph_.variableName(variable);
    stamper_.place(qHashMulti(2, name, ink.rgb(), qRound(room.width())), room, [&](QPainter& on) {
        on.setPen(ink);
        TextBlock(toQt(name), true).draw(on, room, em_);
    });
}

void VariablePainter::paintBadge(int variable, const QRectF& box) {
    if (box.isEmpty()) {
        return;
    }
    const Shading::Mark mark = picture_.mark(variable);
    const bool isHollow = mark == Shading::Mark::None && picture_.isOnTrial(variable);
    painter_.setPen(isHollow ? QPen(colours_.accent, 1.5) : QPen(colours_.background, 1));
    painter_.setBrush(isHollow ? colours_.background : inks_.mark(mark));
    painter_.drawEllipse(box);
    if (box.width() >= smallestLettering) {
        painter_.setPen(isHollow ? colours_.accent : inkOn(inks_.mark(mark)));
        TextBlock(mark != Shading::Mark::None     ? Shading::signOf(mark)
                  : graph_.clampedState(variable) ? "="
                                                  : "−",
                  true)
            .draw(painter_, box.translated(0, -0.03 * box.height()), 0.8 * box.width());
    }
}

} // namespace tightrope::ui
