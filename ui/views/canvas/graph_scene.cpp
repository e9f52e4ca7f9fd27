#include "ui/views/canvas/graph_scene.h"

#include "ui/support/labels.h"

#include <tightrope/model/editing/rule_words.h>
#include <tightrope/model/layout/network.h>

#include <QVarLengthArray>

#include <algorithm>
#include <cmath>

namespace tightrope::ui {
namespace {

constexpr std::array<std::string_view, 3> formNames{"graph", "states", "pairs"};
// In ems.
constexpr double gapBetweenCards = 2.4;
constexpr double roomForMark = 1.6;

QRectF boundsOf(std::span<const Point> layout) {
    if (layout.empty()) {
        return {};
    }
    Point least = layout[0];
    Point most = layout[0];
    for (const Point& at : layout) {
        least = {std::min(least.x, at.x), std::min(least.y, at.y)};
        most = {std::max(most.x, at.x), std::max(most.y, at.y)};
    }
    return {QPointF(least.x, least.y), QPointF(most.x, most.y)};
}

QSize latticeOf(const Layout& layout, const QRectF& bounds) {
    const double columns = std::round(bounds.width()) + 1;
    const double rows = std::round(bounds.height()) + 1;
    if (columns < 3 || rows < 3 || columns * rows != std::ssize(layout)) {
        return {0, 0};
    }
    const QSize lattice(static_cast<int>(columns), static_cast<int>(rows));
    std::vector<char> filled(layout.size());
    for (const Point& point : layout) {
        const QPointF at = QPointF(point.x, point.y) - bounds.topLeft();
        const QPoint cell = at.toPoint();
        if ((at - cell).manhattanLength() > 1e-6 ||
            std::exchange(filled[cell.y() * lattice.width() + cell.x()], 1) != 0) {
            return {0, 0};
        }
    }
    return lattice;
}

/// Places to try for a mark, ever farther from its first choice. A pair's mark slides along the
/// line through its variables, and a wider factor's steps away from that line. After that comes a
/// spiral.
QPointF stepFromMiddle(int attempt, QPointF line, bool isPair, double stride) {
    constexpr int straightSteps = 11;
    if (line.isNull() || attempt >= straightSteps) {
        const int turn = line.isNull() ? attempt : attempt - straightSteps + 1;
        return QPointF(std::cos(2.4 * turn), std::sin(2.4 * turn)) * stride * std::sqrt(turn);
    }
    const int steps = (attempt + 1) / 2;
    return isPair ? line * 0.07 * (attempt % 2 == 0 ? steps : -steps)
                  : QPointF(line.y(), -line.x()) *
                        (0.75 * stride * attempt / std::hypot(line.x(), line.y()));
}

} // namespace

GraphScene::GraphScene(std::shared_ptr<const FactorGraph> graph,
                       std::shared_ptr<const Layout> layout, std::optional<Form> form)
    : graph_(std::move(graph)), layout_(std::move(layout)), shapes_(nodeShapes(*graph_)),
      stateColours_(*graph_), bounds_(boundsOf(*layout_)), children_(networkChildren(*graph_)) {
    offsets_.reserve(graph_->variableCount() + 1);
    for (int variable = 0; variable < graph_->variableCount(); ++variable) {
        offsets_.push_back(offsets_.back() + shapes_[variable].states);
        hasNames_ = hasNames_ || graph_->hasVariableName(variable);
    }
    if (shapes_.empty()) {
        extent_ = rectAround({}, {1, 1});
    } else if (form ? form != Form::Graph : isTooDenseToDraw(*graph_)) {
        if (form == Form::Pairs && graph_->variableCount() <= PairFactors::mostVariables) {
            pairs_.emplace(*graph_);
        }
        matrix_ = pairs_ ? MatrixGeometry::ofPairs(shapes_)
                         : MatrixGeometry(shapes_, stateColours_.statesAreShared());
        extent_ = {{}, matrix_->size() * em_};
        largestRoom_ = room(0).size();
    } else {
        makeRoom();
        measureTags();
        placeFactors();
    }
    variableIndex_ = RunIndex(graph_->variableCount(), [this](int first, int end) {
        return matrix_ ? extent_ : boundsOf(std::span(*layout_).subspan(first, end - first));
    });
}

std::string GraphScene::nameOf(Form form) {
    return std::string(formNames[static_cast<int>(form)]);
}

std::optional<GraphScene::Form> GraphScene::formNamed(std::string_view name) {
    const auto* const found = std::ranges::find(formNames, name);
    return found == formNames.end() ? std::nullopt
                                    : std::optional(static_cast<Form>(found - formNames.begin()));
}

std::shared_ptr<const GraphScene> GraphScene::empty() {
    return std::make_shared<const GraphScene>(std::make_shared<const FactorGraph>(),
                                              std::make_shared<const Layout>());
}

void GraphScene::makeRoom() {
    std::vector<Point> sizes;
    sizes.reserve(shapes_.size());
    QSizeF largest(0, 0);
    for (const NodeShape& shape : shapes_) {
        const QSizeF card = shape.largestCard();
        largest = largest.expandedTo(card);
        sizes.push_back(
            {em_ * (card.width() + gapBetweenCards), em_ * (card.height() + gapBetweenCards)});
    }
    lattice_ = isDirected() ? QSize(0, 0) : latticeOf(*layout_, bounds_);
    if (!lattice_.isEmpty()) {
        // A lattice keeps its cells, so its cards shrink to fit them.
        em_ = std::min(em_, 1 / (std::max(largest.width(), largest.height()) + gapBetweenCards));
        largestRoom_ = largest * em_;
        extent_ = bounds_.adjusted(-0.5, -0.5, 0.5, 0.5);
        return;
    }
    if (Layout spread = spreadApart(*layout_, sizes); spread != *layout_) {
        layout_ = std::make_shared<const Layout>(std::move(spread));
        bounds_ = boundsOf(*layout_);
    }
    largestRoom_ = largest * em_;
    spacing_ = std::numeric_limits<double>::infinity();
    for (int variable = 0; const Point& size : sizes) {
        spacing_ = std::min({spacing_, size.x, size.y});
        extent_ |= rectAround(variableAt(variable++), {size.x, size.y});
    }
}

void GraphScene::measureTags() {
    constexpr int mostTagged = 1000; // No screen holds more names, and every pair is compared.
    constexpr QSizeF gap(0.5, 0.9);
    if (!hasNames_ || !lattice_.isEmpty() || graph_->variableCount() > mostTagged) {
        return;
    }
    for (const bool withState : {false, true}) {
        std::vector<QSizeF> tags;
        double em = 1;
        for (int first = 0; first < graph_->variableCount(); ++first) {
            tags.push_back((shapes_[first].tag(withState) + gap) / 2);
            for (int second = 0; second < first; ++second) {
                const QPointF apart = variableAt(first) - variableAt(second);
                const QSizeF needed = tags[first] + tags[second];
                em = std::min(em, std::max(std::abs(apart.x()) / needed.width(),
                                           std::abs(apart.y()) / needed.height()));
            }
        }
        tagEms_[withState ? 1 : 0] = em;
    }
}

QRectF GraphScene::room(int variable) const {
    return rectAround(variableAt(variable), em_ * (matrix_ ? matrix_->row(variable).size()
                                                           : shapes_[variable].largestCard()));
}

QRectF GraphScene::extent(std::span<const int> variables) const {
    if (variables.empty() || matrix_) {
        return extent_;
    }
    const double margin = em_ * gapBetweenCards / 2;
    QRectF around;
    for (const int variable : variables) {
        around |= room(variable).adjusted(-margin, -margin, margin, margin);
    }
    return around;
}

std::vector<int> GraphScene::variablesNear(const QRectF& area) const {
    const QRectF reach = rectAround(area.center(), area.size() + largestRoom_);
    std::vector<int> found = variableIndex_.near(reach);
    std::erase_if(found, [&](int variable) {
        const QPointF at = variableAt(variable);
        return at.y() < reach.top() || at.y() > reach.bottom() || at.x() < reach.left() ||
               at.x() > reach.right();
    });
    return found;
}

int GraphScene::ownerOf(int factor) const {
    const auto scope = graph_->scope(factor);
    return isDirected() ? children_[factor] : scope.size() == 1 ? scope[0] : -1;
}

QPointF GraphScene::middleOf(int factor) const {
    if (const int owner = ownerOf(factor); owner >= 0) {
        return variableAt(owner);
    }
    const auto scope = graph_->scope(factor);
    QPointF sum;
    for (const int variable : scope) {
        sum += variableAt(variable);
    }
    return scope.empty() ? bounds_.topLeft() - QPointF(0.5, 0.5)
                         : sum / static_cast<double>(scope.size());
}

QPointF GraphScene::factorAt(int factor) const {
    return factors_.empty() ? middleOf(factor) : factors_[factor];
}

void GraphScene::chooseTitled() {
    constexpr std::size_t mostTitled = 12;
    for (int factor = 0; factor < graph_->factorCount() && titled_.size() <= mostTitled; ++factor) {
        if (ownerOf(factor) < 0 &&
            (graph_->hasFactorName(factor) || markOf(*graph_, factor).needsWords)) {
            titled_.push_back(factor);
        }
    }
    if (titled_.size() > mostTitled) {
        titled_.clear();
    }
}

QPointF GraphScene::placeToTry(int factor, QPointF middle, int attempt) const {
    if (const auto line = blocks_.lines.find(factor); line != blocks_.lines.end()) {
        // From afar a variable is a tag or a disc, which may be larger than its room.
        QSizeF reach = lattice_.isEmpty() ? QSizeF(0, 0) : QSizeF(0.65, 0.65);
        for (const int variable : graph_->scope(factor)) {
            reach =
                reach.expandedTo((shapes_[variable].tag(true) / 2 + QSizeF(2, 3)) * tagEm(true));
        }
        const double step = attempt * em_ / 2;
        return line->second.width() > 0
                   ? line->second.topRight() + QPointF(reach.width() + step, 0)
                   : line->second.topLeft() - QPointF(0, reach.height() + step);
    }
    if (const auto frame = blocks_.frames.find(factor); frame != blocks_.frames.end()) {
        return frame->second.topLeft() + QPointF(em_, 0) + stepFromMiddle(attempt, {}, false, em_);
    }
    const auto scope = graph_->scope(factor);
    const QPointF line =
        scope.empty() ? QPointF() : variableAt(scope.back()) - variableAt(scope[0]);
    return middle + stepFromMiddle(attempt, line, scope.size() == 2, em_);
}

void GraphScene::placeFactors() {
    constexpr int mostPlaced = 5000;
    const int count = graph_->factorCount();
    if (count > mostPlaced || graph_->variableCount() > mostPlaced) {
        return;
    }
    chooseTitled();
    if (!isDirected()) {
        blocks_ = findRuleBlocks(*graph_, *layout_, !lattice_.isEmpty());
        for (const auto& [factor, frame] : blocks_.frames) {
            extent_ |= frame;
        }
    }
    const int attempts = count < 500 ? 120 : 11;
    BoxIndex taken(4 * em_, 2 * graph_->variableCount() + count);
    for (int variable = 0; variable < graph_->variableCount(); ++variable) {
        taken.add(boxOf(room(variable)));
    }
    const QSizeF mark = QSizeF(em_, em_) * roomForMark;
    for (int factor = 0; factor < count; ++factor) {
        const QPointF middle = middleOf(factor);
        factors_.push_back(middle);
        QRectF needed = rectAround({}, mark);
        if (isTitled(factor) && lattice_.isEmpty()) {
            const TextBlock title(toQt(factorTitle(*graph_, factor)));
            needed |= rectAround({0, em_ * (1.1 + title.height() / 2)},
                                 em_ * QSizeF(title.width + 0.4, title.height()));
        }
        for (int attempt = 0;
             ownerOf(factor) < 0 && attempt < (isTitled(factor) ? 4 * attempts : attempts);
             ++attempt) {
            const QPointF at = placeToTry(factor, middle, attempt);
            if (const QRectF place = needed.translated(at); taken.claim(boxOf(place))) {
                factors_.back() = at;
                extent_ |= place;
                break;
            }
        }
    }
}

std::vector<int> GraphScene::factorsNear(const QRectF& area) const {
    std::call_once(factorsIndexed_, [this] {
        factorIndex_ =
            RunIndex(graph_->factorCount(), std::bind_front(&GraphScene::boundsOfFactors, this));
    });
    return factorIndex_.near(rectAround(area.center(), area.size() + largestRoom_));
}

QRectF GraphScene::boundsOfFactors(int first, int end) const {
    QVarLengthArray<Point, 32> corners;
    for (int factor = first; factor < end; ++factor) {
        const auto scope = graph_->scope(factor);
        for (const int variable : scope) {
            corners.push_back((*layout_)[variable]);
        }
        if (!factors_.empty() || scope.empty()) {
            corners.push_back({factorAt(factor).x(), factorAt(factor).y()});
        }
    }
    return boundsOf(corners);
}

QRectF Viewport::visible(double margin) const {
    return QRectF(toScene({0, 0}), toScene({size.width(), size.height()}))
        .adjusted(-margin, -margin, margin, margin);
}

Viewport Viewport::fitting(const GraphScene& scene, QSizeF size, std::span<const int> variables) {
    const QRectF extent = scene.extent(variables);
    const bool hasCaptions = size.height() > 160;
    const QSizeF room = size - (hasCaptions ? QSizeF(16, 2 * captionStrip + 2) : QSizeF(4, 4));
    const double largestLettering = scene.graph().variableCount() < 2 ? 15 : 21;
    const double scale = std::min(room.width() / extent.width(), room.height() / extent.height());
    // Tags are wider than their variables' rooms, so the outermost may need a margin.
    const double tagEm = std::min(scene.tagEm(false), largestTagLettering / std::max(scale, 1e-3));
    if (tagEm > scene.em() && scale * scene.em() < smallestLettering) {
        QRectF tagged = extent;
        for (int variable = 0; variable < scene.graph().variableCount(); ++variable) {
            if (variables.empty() || std::ranges::binary_search(variables, variable)) {
                tagged |=
                    rectAround(scene.variableAt(variable), scene.shape(variable).tag(true) * tagEm);
            }
        }
        return {tagged.center(),
                std::max(1e-3,
                         std::min(room.width() / tagged.width(), room.height() / tagged.height())),
                size};
    }
    return {extent.center(), std::clamp(scale, 1e-3, largestLettering / scene.em()), size};
}

} // namespace tightrope::ui
