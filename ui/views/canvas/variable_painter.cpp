#include "ui/views/canvas/variable_painter.h"

#include "ui/support/labels.h"
#include "ui/support/numbers.h"

#include <tightrope/model/marginals.h>

#include <QPainter>

#include <algorithm>
#include <cmath>

namespace tightrope::ui {
namespace {

bool isFractional(std::span<const double> distribution) {
    return !distribution.empty() && fractionality(distribution) > integralTolerance;
}

int likeliestState(std::span<const double> distribution) {
    return static_cast<int>(std::ranges::max_element(distribution) - distribution.begin());
}

void useFont(QPainter& painter, double pixels, bool bold = false) {
    QFont font = painter.font();
    font.setPixelSize(std::max(1, static_cast<int>(std::lround(pixels))));
    font.setBold(bold);
    painter.setFont(font);
}

double discLettering(const QRectF& box) {
    return std::max(9.0, box.width() / 4.4);
}

int levelOf(double share) {
    return static_cast<int>(std::clamp(share, 0.0, 1.0) * 32 + 0.499);
}

} // namespace

VariablePainter::VariablePainter(QPainter& painter, Stamper& stamper, const GraphPicture& picture,
                                 const Theme& colours, Medium medium)
    : painter_(painter), stamper_(stamper), picture_(picture), graph_(picture.scene.graph()),
      colours_(colours), medium_(medium) {
    for (int level = 0; level <= 32; ++level) {
        heats_[level] = toned(colours_.heat(level / 32.0)).rgb();
        greys_[level] = toned(blend(QColor(0x323b48), QColor(0xdfe4ea), level / 32.0)).rgb();
    }
}

void VariablePainter::paint(std::span<const int> visible) {
    const auto detail = picture_.detail();
    painter_.setRenderHint(QPainter::Antialiasing);
    if (detail == GraphPicture::Detail::HeatMap) {
        picture_.scene.lattice().isEmpty() ? paintDots(visible) : paintLattice();
    } else {
        for (const int variable : visible) {
            detail == GraphPicture::Detail::Cards ? placeCard(variable) : placeDisc(variable);
        }
        for (const int variable : visible) {
            if (picture_.hasWords()) {
                placeName(variable);
            }
            paintBadge(variable);
        }
    }
    paintSelection();
}

QColor VariablePainter::toned(const QColor& colour) const {
    const int grey = qGray(colour.rgb());
    return picture_.shading.stale ? blend(QColor(grey, grey, grey), colours_.background, 0.45)
                                  : colour;
}

QRgb VariablePainter::heatMapColour(int variable) const {
    if (picture_.showsHeat()) {
        return heats_[levelOf(picture_.shading.heat[variable])];
    }
    if (picture_.mark(variable) != Shading::Mark::None) {
        return toned(picture_.mark(variable) == Shading::Mark::Differs ? colours_.series(3)
                                                                       : colours_.danger)
            .rgb();
    }
    const auto weights = picture_.distribution(variable);
    if (weights.empty()) {
        return colours_.grid.rgb();
    }
    const int last = static_cast<int>(weights.size()) - 1;
    const int state = likeliestState(weights);
    if (const double rest = 1 - weights[state]; rest > integralTolerance) {
        return heats_[levelOf(0.35 + 1.3 * rest)];
    }
    if (!picture_.scene.lattice().isEmpty()) {
        return greys_[32 * state / std::max(last, 1)];
    }
    return picture_.shading.statesInColour ? toned(colours_.series(state)).rgb()
                                           : greys_[colours_.dark ? 10 : 20];
}

void VariablePainter::paintLattice() {
    const GraphScene& scene = picture_.scene;
    QImage image(scene.lattice(), QImage::Format_RGB32);
    image.fill(colours_.background);
    auto* pixels = reinterpret_cast<QRgb*>(image.bits());
    for (int variable = 0; variable < graph_.variableCount(); ++variable) {
        const QPoint cell = (scene.variableAt(variable) - scene.bounds().topLeft()).toPoint();
        pixels[cell.y() * image.width() + cell.x()] = heatMapColour(variable);
    }
    const QRectF area(picture_.viewport.toScreen(scene.bounds().topLeft() - QPointF(0.5, 0.5)),
                      QSizeF(scene.lattice()) * picture_.viewport.scale);
    if (medium_ == Medium::Export) {
        // Viewers smooth an enlarged image, which would blur the cells.
        image = image.scaled(image.size() *
                             std::max(1, 1600 / std::max(image.width(), image.height())));
    }
    painter_.setRenderHint(QPainter::Antialiasing, false);
    painter_.setRenderHint(QPainter::SmoothPixmapTransform, picture_.viewport.scale < 1);
    painter_.drawImage(area, image);
}

void VariablePainter::paintDots(std::span<const int> variables) {
    painter_.setPen(Qt::NoPen);
    // Fractional ones go on top.
    for (const bool fractional : {false, true}) {
        for (const int variable : variables) {
            if (isFractional(picture_.distribution(variable)) != fractional) {
                continue;
            }
            const QRectF box = picture_.variableBox(variable);
            if (medium_ == Medium::Screen && variables.size() > 2000) {
                painter_.fillRect(box.toRect(), QColor(heatMapColour(variable)));
            } else {
                painter_.setBrush(QColor(heatMapColour(variable)));
                painter_.drawEllipse(fractional ? box.adjusted(-1, -1, 1, 1) : box);
            }
        }
    }
}

void VariablePainter::paintDisc(QPainter& painter, int variable, const QRectF& box) const {
    const auto weights = picture_.distribution(variable);
    const bool fractional = !picture_.showsHeat() && isFractional(weights);
    painter.setPen(Qt::NoPen);
    if (fractional) {
        painter.setBrush(colours_.background);
        painter.drawEllipse(box);
        double turned = 0;
        for (int state = 0; state < std::ssize(weights); ++state) {
            if (weights[state] > 1e-3) {
                painter.setBrush(toned(colours_.series(state)));
                painter.drawPie(box, static_cast<int>(1440 + 5760 * turned),
                                static_cast<int>(std::ceil(5760 * weights[state])));
            }
            turned += weights[state];
        }
        painter.setBrush(Qt::NoBrush);
    } else if (picture_.showsHeat()) {
        painter.setBrush(QColor(heatMapColour(variable)));
    } else if (weights.empty()) {
        painter.setBrush(colours_.background);
    } else {
        // Alternate states differ in lightness as well as in hue.
        const int state = likeliestState(weights);
        painter.setBrush(toned(blend(colours_.series(state), colours_.background,
                                     (state % 2 == 0) != colours_.dark ? 0.25 : 0.55)));
    }
    painter.setPen(fractional ? QPen(toned(colours_.text), std::max(1.2, box.width() / 11))
                              : QPen(blend(colours_.mutedText, colours_.background, 0.35), 1));
    painter.drawEllipse(box);
}

std::size_t VariablePainter::lookOf(int variable) const {
    const auto weights = picture_.distribution(variable);
    std::size_t look =
        qHashMulti(1, isFractional(weights), weights.empty() ? -1 : likeliestState(weights),
                   picture_.showsHeat() ? picture_.shading.heat[variable] : -1);
    if (!picture_.hasWords()) {
        for (const double weight : weights) {
            look = qHashMulti(look, levelOf(weight));
        }
        return look;
    }
    look = qHashRange(weights.begin(), weights.end(), look);
    for (const int state : picture_.listedStates(variable)) {
        look =
            qHashMulti(look, graph_.stateName(variable, state), graph_.isAllowed(variable, state));
    }
    return qHashMulti(look, graph_.states(variable), graph_.clampedState(variable).value_or(-1));
}

void VariablePainter::placeDisc(int variable) {
    const QRectF box = picture_.variableBox(variable);
    const double rim = 1 + box.width() / 22;
    stamper_.place(lookOf(variable), box.adjusted(-rim, -rim, rim, rim), [&](QPainter& painter) {
        paintDisc(painter, variable, box);
        if (picture_.hasWords()) {
            labelDisc(painter, variable, box);
        }
    });
}

void VariablePainter::placeCard(int variable) {
    const QRectF box = picture_.variableBox(variable);
    const double rim = 0.02 * picture_.viewport.scale;
    const bool hasFootnote = std::ssize(picture_.listedStates(variable)) < graph_.states(variable);
    stamper_.place(lookOf(variable), box.adjusted(-rim, -rim, rim, hasFootnote ? 7 * rim : rim),
                   [&](QPainter& painter) { paintCard(painter, variable, box); });
}

void VariablePainter::placeName(int variable) {
    const QRectF box = picture_.variableBox(variable);
    const bool onCard = picture_.detail() == GraphPicture::Detail::Cards;
    const double size = onCard ? 0.105 * picture_.viewport.scale : discLettering(box);
    QRectF room(box.right() - 0.1 * box.width(), box.bottom() - 0.5 * size, 1.25 * box.width(),
                1.3 * size);
    QColor ink = colours_.mutedText;
    if (onCard) {
        const QRectF firstRow = picture_.stateRow(variable, 0);
        room = QRectF(QPointF(firstRow.left(), box.top()), firstRow.topRight());
        ink = picture_.showsHeat() ? inkOn(heatMapColour(variable)) : colours_.text;
    }
    const std::string name = graph_.variableName(variable);
    stamper_.place(qHashMulti(2, name, ink.rgb()), room, [&](QPainter& painter) {
        useFont(painter, size, onCard);
        painter.setPen(ink);
        painter.drawText(room,
                         Qt::TextSingleLine | Qt::AlignVCenter |
                             (onCard ? Qt::AlignHCenter : Qt::AlignLeft),
                         painter.fontMetrics().elidedText(toQt(name), Qt::ElideMiddle,
                                                          static_cast<int>(room.width())));
    });
}

void VariablePainter::labelDisc(QPainter& painter, int variable, const QRectF& box) const {
    const auto weights = picture_.distribution(variable);
    useFont(painter, discLettering(box));
    const QFontMetrics metrics = painter.fontMetrics();
    const int room = static_cast<int>(box.width());
    if (weights.empty()) {
        return;
    }
    const int state = likeliestState(weights);
    QString text =
        metrics.elidedText(toQt(graph_.stateName(variable, state)), Qt::ElideRight, room);
    QColor ink = toned(colours_.text);
    if (picture_.showsHeat()) {
        text = formatMarginal(picture_.shading.heat[variable]);
        ink = inkOn(heatMapColour(variable));
    } else if (isFractional(weights)) {
        text = formatMarginal(weights[state]);
        QRectF plate(0, 0, metrics.horizontalAdvance(text) + 3, metrics.ascent() + 2);
        plate.moveCenter(box.center());
        painter.fillRect(plate, colours_.background);
    }
    painter.setPen(ink);
    painter.drawText(box, Qt::AlignCenter | Qt::TextSingleLine, text);
}

void VariablePainter::paintCard(QPainter& painter, int variable, const QRectF& box) const {
    const double unit = picture_.viewport.scale;
    const bool heated = picture_.showsHeat();
    const bool stands = heated ? picture_.shading.heat[variable] > integralTolerance
                               : isFractional(picture_.distribution(variable));
    painter.setPen(stands ? QPen(toned(colours_.relaxed), 0.024 * unit)
                          : QPen(colours_.mutedText, std::max(1.0, 0.007 * unit)));
    painter.setBrush(heated   ? QColor(heatMapColour(variable))
                     : stands ? toned(blend(colours_.background, colours_.relaxed, 0.1))
                              : colours_.background);
    painter.drawRoundedRect(box, 0.11 * unit, 0.11 * unit);

    if (heated) {
        const QRectF firstRow = picture_.stateRow(variable, 0);
        painter.setPen(inkOn(heatMapColour(variable)));
        useFont(painter, 0.15 * unit);
        painter.drawText(
            QRectF(firstRow.topLeft(), QPointF(firstRow.right(), box.bottom() - 0.06 * unit)),
            Qt::AlignCenter, formatMarginal(picture_.shading.heat[variable]));
        return;
    }
    const std::vector<int> states = picture_.listedStates(variable);
    for (int row = 0; row < std::ssize(states); ++row) {
        paintStateRow(painter, variable, states[row], picture_.stateRow(variable, row));
    }
    if (std::ssize(states) < graph_.states(variable)) {
        useFont(painter, 0.08 * unit);
        painter.setPen(colours_.mutedText);
        painter.drawText(box.translated(0, box.height() + 0.02 * unit), Qt::AlignHCenter,
                         Tr::tr("%1 of %2").arg(states.size()).arg(graph_.states(variable)));
    }
}

void VariablePainter::paintStateRow(QPainter& painter, int variable, int state,
                                    const QRectF& row) const {
    const auto weights = picture_.distribution(variable);
    const double inset = row.height() * 0.07;
    const QRectF track = row.adjusted(0, inset, 0, -inset);
    painter.setPen(Qt::NoPen);
    painter.setBrush(blend(colours_.background, colours_.grid, 0.4));
    painter.drawRoundedRect(track, 3 * inset, 3 * inset);
    if (!weights.empty() && weights[state] > 1e-3) {
        painter.setBrush(toned(blend(colours_.series(state), colours_.background, 0.5)));
        painter.drawRoundedRect(track.adjusted(0, 0, (weights[state] - 1) * track.width(), 0),
                                3 * inset, 3 * inset);
    }
    useFont(painter, row.height() * 0.68, graph_.clampedState(variable) == state);
    const QRectF words = track.adjusted(3 * inset, 0, -3 * inset, 0);
    QString number = weights.empty() ? "" : formatMarginal(weights[state]);
    number += number.size() == 1 ? ".00" : ""; // Or it would read like a state called 0 or 1.
    const int room =
        static_cast<int>(words.width()) - painter.fontMetrics().horizontalAdvance(number) - 2;
    const bool allowed = graph_.isAllowed(variable, state);
    painter.setPen(allowed ? toned(colours_.text) : colours_.mutedText);
    painter.drawText(words, Qt::AlignVCenter | Qt::TextSingleLine,
                     painter.fontMetrics().elidedText(toQt(graph_.stateName(variable, state)),
                                                      Qt::ElideRight, room));
    painter.drawText(words, Qt::AlignVCenter | Qt::AlignRight, number);
    if (!allowed) {
        painter.drawLine(
            QLineF(words.left(), words.center().y(), words.right(), words.center().y()));
    }
}

void VariablePainter::paintBadge(int variable) {
    const Shading::Mark mark = picture_.mark(variable);
    const auto evidence = graph_.ruledOut().lower_bound({variable, 0});
    const bool restricted = evidence != graph_.ruledOut().end() && evidence->first == variable;
    if (mark == Shading::Mark::None && !restricted) {
        return;
    }
    const QRectF box = picture_.variableBox(variable);
    const double radius =
        std::clamp(box.width() * 0.25, 3.0, 0.075 * std::max(120.0, picture_.viewport.scale));
    const QPointF centre = box.topRight() + QPointF(-radius, radius) * 0.45;
    const QColor fill = toned(mark == Shading::Mark::Forbidden ? colours_.danger
                              : mark == Shading::Mark::Differs ? colours_.series(3)
                                                               : colours_.text);
    painter_.setPen(QPen(colours_.background, 1));
    painter_.setBrush(fill);
    painter_.drawEllipse(centre, radius, radius);
    if (radius >= 4.5) {
        useFont(painter_, radius * 1.6, true);
        painter_.setPen(inkOn(fill));
        painter_.drawText(QRectF(centre, centre).adjusted(-20, -20, 20, 19), Qt::AlignCenter,
                          mark == Shading::Mark::Forbidden ? "×"
                          : mark == Shading::Mark::Differs ? "≠"
                          : graph_.clampedState(variable)  ? "="
                                                           : "−");
    }
}

void VariablePainter::paintSelection() {
    const auto detail = picture_.detail();
    const bool coarse = detail == GraphPicture::Detail::HeatMap;
    const QRectF visible = picture_.viewport.visible(0.6);
    painter_.setRenderHint(QPainter::Antialiasing, !coarse);
    painter_.setPen(QPen(colours_.accent, coarse ? 1 : 2));
    painter_.setBrush(Qt::NoBrush);
    for (const int variable : picture_.selection.variables) {
        if (!visible.contains(picture_.scene.variableAt(variable))) {
            continue;
        }
        const double gap = coarse ? 1 : 2 + 0.02 * picture_.viewport.scale;
        const QRectF box = picture_.variableBox(variable).adjusted(-gap, -gap, gap, gap);
        if (coarse) {
            painter_.drawRect(box);
        } else {
            const double corner = detail == GraphPicture::Detail::Cards
                                      ? 0.11 * picture_.viewport.scale + gap
                                      : box.width() / 2;
            painter_.drawRoundedRect(box, corner, corner);
        }
    }
}

} // namespace tightrope::ui
