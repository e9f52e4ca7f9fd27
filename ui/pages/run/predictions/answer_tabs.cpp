#include "ui/pages/run/predictions/answer_tabs.h"

#include "ui/pages/run/predictions/prediction_tables.h"
#include "ui/pages/run/scores/score_tables.h"
#include "ui/support/labels.h"
#include "ui/views/drawings/output_drawings.h"
#include "ui/views/drawings/sentence_drawing.h"

namespace tightrope::ui {
namespace {

std::vector<Element> arcsOf(std::span<const int> heads) {
    std::vector<Element> arcs;
    arcs.reserve(heads.size());
    for (int word = 0; word < std::ssize(heads); ++word) {
        arcs.push_back({heads[word] - 1, word});
    }
    return arcs;
}

Picture::Drawing answerDrawing(const SavedPredictions& predictions, int example,
                               const Dataset& data) {
    const Example& source = data.examples[example];
    const Prediction& prediction = predictions.examples[example];
    if (!prediction.heads.empty()) {
        OutputFrame frame{.kind = OutputKind::Parse};
        for (const Token& token : source.tokens) {
            frame.names << toQt(token.form);
        }
        return outputDrawing(std::move(frame),
                             markedElements(arcsOf(prediction.heads), arcsOf(source.heads)), {});
    }
    const std::vector<std::string> tags = predictions.answerOf(prediction);
    const bool judged = !predictions.errors.empty() && !source.labels.empty();
    std::vector<TaggedWord> words;
    for (std::size_t item = 0; item < std::min(tags.size(), source.tokens.size()); ++item) {
        const int truth = judged ? source.labels[item] : unknownLabel;
        words.push_back({.word = toQt(source.tokens[item].form),
                         .truth = truth < 0 ? QString() : toQt(data.labelNames[truth]),
                         .predicted = toQt(tags[item])});
    }
    return sentenceDrawing(std::move(words));
}

} // namespace

AnswerTabs::AnswerTabs() {
    setObjectName("answerTabs");
    setAccessibleName(Tr::tr("Results in detail"));
    sentence_->setObjectName("answerSentence");
    margins_->setObjectName("margins");
    best_->setObjectName("bestLabellings");
    figures_->setObjectName("predictionFigures");
    labels_->setObjectName("predictionLabels");
    addHidden(sentence_, Tr::tr("Sentence"));
    addHidden(margins_, Tr::tr("Margins"));
    addHidden(best_, Tr::tr("Best"));
    addHidden(figures_, Tr::tr("Measures"));
    addHidden(labels_, Tr::tr("By label"));
}

void AnswerTabs::addHidden(QWidget* page, const QString& title) {
    addTab(page, title);
    offer(page, false);
}

void AnswerTabs::bringUp(QWidget* page) {
    offer(page, true);
    setCurrentWidget(page);
}

void AnswerTabs::leave(QWidget* page) {
    if (currentWidget() == page) {
        setCurrentIndex(firstOffered());
    }
}

int AnswerTabs::firstOffered() const {
    int first = 0;
    while (first < count() && !isTabVisible(first)) {
        ++first;
    }
    return first;
}

void AnswerTabs::offer(QWidget* page, bool offered) {
    setTabVisible(indexOf(page), offered);
    const int first = firstOffered();
    if (first < count() && !isTabVisible(currentIndex())) {
        setCurrentIndex(first);
    }
    setVisible(first < count());
}

void AnswerTabs::showScores(const SavedPredictions& predictions, const LabelScores& scores) {
    figures_->setResults(predictionFigures(predictions));
    labels_->setResults(labelResults(scores));
    offer(figures_, !predictions.figures.empty());
    offer(labels_, !scores.labels.empty());
}

void AnswerTabs::showExample(const SavedPredictions& predictions, int example,
                             const Dataset* data) {
    const Example* source = data != nullptr ? &data->examples[example] : nullptr;
    const bool worded = source != nullptr && !source->tokens.empty();
    if (worded) {
        sentence_->setDrawing(Tr::tr("Example %1").arg(example + 1),
                              answerDrawing(predictions, example, *data));
    }
    margins_->setResults(marginResults(predictions, example, source));
    best_->setResults(bestResults(predictions, example));
    offer(sentence_, worded);
    offer(margins_, predictions.request.scores);
    offer(best_, predictions.request.best > 0);
}

} // namespace tightrope::ui
