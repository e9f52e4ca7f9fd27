#include "tests/support/test.h"
#include "tests/ui/driver.h"
#include "ui/views/charts/chart_view.h"
#include "ui/views/charts/picture.h"
#include "ui/views/drawings/output_drawings.h"
#include "ui/views/drawings/sentence_drawing.h"

#include <QDialog>
#include <QLabel>
#include <QLineEdit>
#include <QRegularExpression>
#include <QTemporaryDir>
#include <QXmlStreamReader>

using namespace tightrope::test;
using namespace tightrope::ui;

/// A chart's words are whole and apart, can be edited, and reach the export.
class ChartWordsTest : public QObject {
    Q_OBJECT

    static Plot barsNamed(int count, const QString& pattern) {
        Plot plot{.title = "How often each of the many labels occurs in the training data of 2026",
                  .x = {.title = "The label, as the people who collected the data have spelled it"},
                  .y = {.title = "Examples in which it is on, with every copy counted only once"},
                  .series = {{.name = "a series whose name is far too long for a single line of "
                                      "any legend that a small chart could have",
                              .kind = Series::Kind::Bars}}};
        for (int bar = 0; bar < count; ++bar) {
            plot.x.categories << pattern.arg(bar);
            plot.series[0].add(bar, 1 + bar % 7);
        }
        return plot;
    }

    static QString withoutBlanks(QString text) { return text.remove(QRegularExpression("\\s")); }

    QString svgOf(const Exportable& figure) const {
        exportTo(figure, folder_.filePath("figure.svg"));
        return readText(folder_.filePath("figure.svg"));
    }

    /// All the text of an export, without blanks, so that wrapping makes no difference.
    QString wordsIn(const Exportable& figure) const {
        QXmlStreamReader svg(svgOf(figure));
        QString words;
        while (!svg.atEnd()) {
            if (svg.readNext() == QXmlStreamReader::StartElement && svg.name() == u"text") {
                words += svg.readElementText();
            }
        }
        return withoutBlanks(words);
    }

    static Plot shares() {
        return {.title = "Error",
                .x = {.title = "Passes"},
                .y = {.percent = true},
                .series = {{.name = "test", .x = {0, 5, 10}, .y = {0.9, 0.3, 0.1}}}};
    }

    QTemporaryDir folder_;

private slots:
    void namesAreWholeAndApartAtEverySize() {
        for (const int bars : {1, 3, 14, 60, 400}) {
            for (const QString pattern : {"L%1", "Economics and history %1",
                                          "B-creative_work_of_an_unusually_long_kind_%1"}) {
                const Plot plot = barsNamed(bars, pattern);
                QStringList known = plot.x.categories;
                known << plot.title << plot.x.title << plot.y.title;
                std::ranges::transform(known, known.begin(), withoutBlanks);
                for (const QSizeF size : {QSizeF(330, 300), QSizeF(640, 400), QSizeF(1200, 260)}) {
                    const PlotFrame frame(PlotGeometry(plot), size, 13);
                    const auto& texts = frame.texts();
                    QCOMPARE(withoutBlanks(texts[0].block.lines.join("")),
                             withoutBlanks(plot.title));
                    for (auto text = texts.begin(); text != texts.end(); ++text) {
                        const QString words = withoutBlanks(text->block.lines.join(""));
                        const QByteArray which = QString("%1 of %2 bars at width %3")
                                                     .arg(words)
                                                     .arg(bars)
                                                     .arg(size.width())
                                                     .toUtf8();
                        QVERIFY2(known.contains(words) || words[0].isDigit(), which);
                        QVERIFY2(QRectF({}, size).contains(text->box), which);
                        const QRectF inner = text->box.adjusted(0.1, 0.1, -0.1, -0.1);
                        QVERIFY2(!inner.intersects(frame.area()), which);
                        QVERIFY2(std::none_of(texts.begin(), text,
                                              [&](const PlotFrame::Text& other) {
                                                  return other.box.intersects(inner);
                                              }),
                                 which);
                    }
                }
            }
        }
    }

    void anExportHoldsEveryName() {
        const Plot plot = barsNamed(300, "B-creative work of an unusually long kind, number %1.");
        ChartView chart;
        chart.setPlot(plot);
        chart.resize(400, 300);
        const QString words = wordsIn(chart.exportable());
        for (const QString& name :
             plot.x.categories +
                 QStringList{plot.title, plot.x.title, plot.y.title, plot.series[0].name}) {
            QVERIFY2(words.contains(withoutBlanks(name)), qPrintable(name));
        }
    }

    void anExportedDrawingHoldsEveryName() {
        std::vector<TaggedWord> words;
        words.reserve(200);
        for (int index = 0; index < 200; ++index) {
            words.push_back({QString("word%1.").arg(index), "B-person", "O"});
        }
        Picture picture;
        picture.resize(300, 200);
        picture.setDrawing("A sentence", sentenceDrawing(words));
        QCOMPARE(wordsIn(picture.exportable()).count("word"), 200);

        OutputFrame frame{tightrope::OutputCanvas::Kind::Labelling};
        std::vector<DrawnElement> elements;
        for (int index = 0; index < 90; ++index) {
            frame.names << QString("a label with a rather long name, number %1").arg(index);
            frame.states.push_back({"absent", "present"});
            elements.push_back({.element = {1, index}, .wrong = true});
        }
        picture.setDrawing("Tiles", outputDrawing(frame, elements, {}));
        QCOMPARE(wordsIn(picture.exportable()).count("number"), 90);
        QCOMPARE(wordsIn(picture.exportable()).count("present"), 90);
    }

    void editsShowOutlastNewDataAndAreExported() {
        ChartView chart;
        chart.setPlot(shares());
        chart.show();
        QTest::keyClick(&chart, Qt::Key_F2);
        auto& dialog = shown<QDialog>(chart);
        typeInto(shown<QLineEdit>(dialog, "Title"), "My <title>");
        typeInto(shown<QLineEdit>(dialog, "Label of y"), "Mistakes");
        typeInto(shown<QLineEdit>(dialog, "Series 1"), "Unseen");
        typeInto(shown<QLineEdit>(dialog, "y from"), "20");
        for (const auto& [end, complaint] : {std::pair("ten", "not a number"), {"10", "above"}}) {
            typeInto(shown<QLineEdit>(dialog, "y to"), end);
            press(dialog, "Apply");
            QVERIFY(shown<QLabel>(dialog, "problem").text().contains(complaint));
        }
        typeInto(shown<QLineEdit>(dialog, "y to"), "40");
        press(dialog, "Apply");

        chart.setPlot(shares());
        QCOMPARE(chart.plot().y.to, 0.4);
        const QString words = wordsIn(chart.exportable());
        for (const char* wanted : {"My<title>", "Mistakes", "Unseen", "Passes", "20%", "40%"}) {
            QVERIFY2(words.contains(wanted), wanted);
        }
        QVERIFY(!words.contains("Error") && !words.contains("60%"));

        Plot other = shares();
        other.title = "Something else";
        chart.setPlot(other);
        QCOMPARE(chart.plot().title, other.title);
        QVERIFY(!chart.plot().y.to);
    }

    void aLineThatLeavesTheRangeNeedsNoClipping() {
        const QList<QPointF> line = confinedTo({0, 0, 10, 10}, {{0, -1000}, {10, 1000}, {50, 5}});
        QCOMPARE(line.mid(0, 3), QList<QPointF>({{0, 0}, {5, 0}, {5.05, 10}}));
        QVERIFY(std::ranges::all_of(line,
                                    [](QPointF at) { return QRectF(0, 0, 10, 10).contains(at); }));
    }

    void roundingNoiseIsFlat() {
        for (const bool logarithmic : {false, true}) {
            for (const std::vector<double>& values :
                 {std::vector{0.0, 3e-17, 2e-16}, std::vector{1.0, 1 + 3e-16, 1 - 2e-16}}) {
                PlotGeometry geometry({.y = {.logarithmic = logarithmic, .noise = 1e-9},
                                       .series = {{.x = {0, 1, 2}, .y = values}}});
                geometry.setArea({0, 0, 100, 100});
                const Series& drawn = geometry.placed()[0].series;
                for (const QPointF point : geometry.trace(drawn, drawn.y)) {
                    VERIFY_NEAR(point.y(), geometry.toPixels(0, drawn.y[0]).y(), 0.01);
                }
            }
        }
    }

    void samplesAreMarked() {
        Plot plot = shares();
        ChartView chart;
        chart.setPlot(plot);
        QVERIFY(!wordsIn(chart.exportable()).contains("sample"));
        plot.series[0].sampled = {false, true, false};
        chart.setPlot(plot);
        QVERIFY(wordsIn(chart.exportable()).contains("onasample"));
        QVERIFY(chart.exportable().csv().contains("test,5,0.3,1\ntest,10,0.1,0\n"));
        const QImage image = chart.grab().toImage(); // The ring's middle covers the line.
        QCOMPARE(image.pixelColor(qFloor(chart.positionOf(5, 0.3).x()),
                                  qFloor(chart.positionOf(5, 0.3).y())),
                 theme().background);
    }
};

TIGHTROPE_TEST(ChartWordsTest)
#include "chart_words_test.moc"
