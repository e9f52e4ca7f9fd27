#include "ui/views/canvas/arrangement.h"

#include "ui/support/labels.h"

#include <tightrope/model/editing/rule_words.h>

#include <algorithm>
#include <array>

namespace tightrope::ui {
namespace {

using Detail = GraphPicture::Detail;

/// Hands out the screen's room: to the nodes, then the names that matter most, then the factors'
/// marks, and last the other names.
class Arranger {
public:
    Arranger(const GraphPicture& picture, Arrangement& result, std::size_t expected)
        : picture_(picture), scene_(picture.scene), result_(result),
          screen_({}, picture.viewport.size), em_(scene_.em() * picture.viewport.scale),
          taken_(std::max(24.0, 5 * em_), expected) {}

    void placeNodes(std::span<const int> variables) {
        result_.nodes.reserve(variables.size());
        for (const int variable : variables) {
            const QRectF box = picture_.variableBox(variable);
            result_.nodes.push_back({variable, box});
            taken_.add(boxOf(box));
            if (const QRectF badge = picture_.badgeBox(variable, box); !badge.isEmpty()) {
                taken_.add(boxOf(badge));
            }
        }
    }

    /// Among dots, only a few variables are named, and their names may cover the other dots.
    void labelDots(std::span<const int> variables) {
        constexpr int mostLabelled = 40;
        std::vector<Placed> notable;
        for (const int variable : variables) {
            if (isNotable(variable)) {
                notable.push_back({variable, picture_.variableBox(variable)});
                taken_.add(boxOf(notable.back().box));
            }
            if (std::ssize(notable) > mostLabelled) {
                return;
            }
        }
        std::ranges::for_each(notable, [this](const Placed& dot) { placeLabel(dot); });
    }

    void labelDiscs(bool notable) {
        constexpr std::size_t mostLabelled = 400;
        // A lattice's rows and columns say which variable is which.
        const double leastEm = !scene_.lattice().isEmpty()    ? 6
                               : scene_.hasNames() || notable ? 0
                                                              : 3;
        if (picture_.detail != Detail::Discs || result_.nodes.size() > mostLabelled ||
            em_ < leastEm || screen_.height() < 160) {
            return;
        }
        for (const Placed& node : result_.nodes) {
            if (isNotable(node.index) == notable && !picture_.spotlight.dims(node.index)) {
                placeLabel(node);
            }
        }
    }

    void placeMarks() {
        const double side = std::max(4.0, 1.25 * em_);
        const QRectF reach = screen_.adjusted(-side, -side, side, side);
        const bool roomy = picture_.detail != Detail::Discs || em_ >= 5;
        std::vector<int> owned;
        for (const int factor : result_.factors) {
            if (scene_.ownerOf(factor) < 0) {
                const QPointF at = picture_.viewport.toScreen(scene_.factorAt(factor));
                if (reach.contains(at)) {
                    claimMark(factor, rectAround(at, {side, side}));
                }
            } else if (roomy) {
                owned.push_back(factor);
            }
        }
        for (const int factor : owned) {
            const auto node =
                std::ranges::lower_bound(result_.nodes, scene_.ownerOf(factor), {}, &Placed::index);
            if (node != result_.nodes.end() && node->index == scene_.ownerOf(factor)) {
                placeOwnMark(factor, node->box);
            }
        }
    }

    void labelMarks(bool broken) {
        for (const auto& [factor, box] : result_.marks) {
            if (picture_.detail >= Detail::Names && scene_.isTitled(factor) &&
                picture_.isBroken(factor) == broken && !picture_.dimsFactor(factor)) {
                placeBeside({factor, box.adjusted(-3, -3, 3, 3)},
                            factorTitle(scene_.graph(), factor), picture_.factorLettering(),
                            result_.factorLabels);
            }
        }
    }

private:
    bool isNotable(int variable) const {
        return !picture_.spotlight.dims(variable) &&
               (!picture_.spotlight.variables.empty() || picture_.isSelected(variable) ||
                picture_.standsOut(variable));
    }

    bool claimMark(int factor, const QRectF& box) {
        const bool free = taken_.claim(boxOf(box));
        if (free) {
            result_.marks.push_back({factor, box});
        }
        return free;
    }

    /// Against the node's left side, or failing that along its top or bottom.
    void placeOwnMark(int factor, const QRectF& node) {
        const double side = std::max(5.0, 0.85 * em_);
        const double step = side + 2;
        const double away = side / 2 + std::max(1.0, 0.2 * em_);
        const QPointF top = node.topLeft() + QPointF(side, -away);
        const QPointF left(node.left() - away,
                           std::min(node.center().y(), node.top() + picture_.lettering()));
        for (const QPointF at :
             {left, top, left + QPointF(0, step), top + QPointF(step, 0),
              node.bottomLeft() + QPointF(side, away), node.bottomRight() + QPointF(-side, away),
              node.bottomRight() + QPointF(away, -side)}) {
            if (claimMark(factor, rectAround(at, {side, side}))) {
                return;
            }
        }
    }

    void placeLabel(const Placed& node) {
        placeBeside(node, scene_.graph().variableName(node.index), picture_.lettering(),
                    result_.labels);
    }

    void placeBeside(const Placed& node, const std::string& words, double lettering,
                     std::vector<Placed>& labels) {
        const TextBlock name(toQt(words));
        const QSizeF size = QSizeF(name.width + 0.3, name.height()) * lettering;
        const QSizeF reach = (node.box.size() + size) / 2 + QSizeF(1, 1);
        constexpr std::array<QPointF, 8> sides{
            {{0, 1}, {1, 0}, {0, -1}, {-1, 0}, {1, 0.7}, {1, -0.7}, {-1, 0.7}, {-1, -0.7}}};
        for (const QPointF side : sides) {
            const QRectF box = rectAround(
                node.box.center() + QPointF(side.x() * reach.width(), side.y() * reach.height()),
                size);
            if (screen_.adjusted(0, captionStrip, 0, -captionStrip).contains(box) &&
                taken_.claim(boxOf(box))) {
                labels.push_back({node.index, box});
                return;
            }
        }
    }

    const GraphPicture& picture_;
    const GraphScene& scene_;
    Arrangement& result_;
    QRectF screen_;
    double em_; ///< The size that the cards' lettering would have, in pixels.
    BoxIndex taken_;
};

} // namespace

Arrangement arrange(const GraphPicture& picture) {
    const GraphScene& scene = picture.scene;
    const FactorGraph& graph = scene.graph();
    const bool coarse = picture.detail == Detail::HeatMap;
    Arrangement result;
    if (coarse && !scene.lattice().isEmpty()) {
        return result;
    }
    const bool tagged = picture.detail == Detail::Tags || picture.detail == Detail::Names;
    const QRectF visible = picture.viewport.visible((tagged ? 100 : 12) / picture.viewport.scale);
    std::vector<int> variables = scene.variablesNear(visible);
    std::erase_if(variables, [&](int variable) { return picture.spotlight.hides(variable); });
    if (picture.detail != Detail::Matrix) {
        result.factors = scene.factorsNear(visible);
    }
    if (picture.spotlight.alone && !scene.isDirected()) {
        std::erase_if(result.factors, [&](int factor) { return picture.dimsFactor(factor); });
    }
    Arranger arranger(picture, result, coarse ? 100 : 4 * variables.size());
    if (coarse) {
        arranger.labelDots(variables);
        return result;
    }
    arranger.placeNodes(variables);
    arranger.labelDiscs(true);
    // In a dense graph the marks would bury the variables, until it is enlarged.
    result.showsMarks = scene.em() * picture.viewport.scale >= 5 ||
                        graph.factorCount() < 4 * graph.variableCount() ||
                        !picture.selection.factors.empty();
    if (result.showsMarks) {
        arranger.placeMarks();
        arranger.labelMarks(true);
        arranger.labelMarks(false);
    }
    arranger.labelDiscs(false);
    return result;
}

} // namespace tightrope::ui
