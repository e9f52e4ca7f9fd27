#include "tests/support/test.h"
#include "ui/support/theme.h"
#include "ui/views/charts/chart_view.h"
#include "ui/views/charts/scale.h"

#include <tightrope/core/error.h>

#include <QFile>
#include <QPainter>
#include <QSignalSpy>
#include <QTemporaryDir>
#include <QXmlStreamReader>

using namespace tightrope::ui;

class ChartViewTest : public QObject {
    Q_OBJECT

    static Plot parabola() {
        Series series{.name = "=<b>square</b> & co"};
        for (int x = 0; x <= 10; ++x) {
            series.add(x, x * x);
        }
        return {.title = "a <title>", .x = {.title = "x"}, .series = {series}};
    }

    static void present(ChartView& chart, const Plot& plot) {
        chart.setPlot(plot);
        chart.resize(600, 400);
        chart.grab();
    }

    static bool drawsSeriesAt(ChartView& chart, double x, double y) {
        const QImage image = chart.grab().toImage();
        const QPoint at = (chart.positionOf(x, y) * image.devicePixelRatio()).toPoint();
        const int hue = theme().series(0).hue();
        for (const QPoint step : {QPoint(0, 0), QPoint(0, -1), QPoint(-1, 0)}) {
            const QColor colour = image.pixelColor(at + step);
            if (std::abs(colour.hue() - hue) < 8 && colour.saturation() > 30) {
                return true;
            }
        }
        return false;
    }

private slots:
    void drawsEachKindWhereItsValuesAre() {
        using Kind = Series::Kind;
        for (const Kind kind :
             {Kind::Line, Kind::Points, Kind::MarkedLine, Kind::Stack, Kind::Bars}) {
            Plot plot = parabola();
            plot.series[0].kind = kind;
            ChartView chart;
            present(chart, plot);
            QVERIFY(drawsSeriesAt(chart, 5, kind == Kind::Bars ? 20 : 25));
            QVERIFY(!drawsSeriesAt(chart, 5, 60));
            chart.resize(400, 500);
            QVERIFY(drawsSeriesAt(chart, 5, kind == Kind::Bars ? 20 : 25));
        }
    }

    void aZeroDoesNotHideALogarithmicSeries() {
        ChartView chart;
        present(chart, parabola());
        chart.setLogarithmic(Qt::Vertical, true);
        QVERIFY(drawsSeriesAt(chart, 5, 25));
        VERIFY_NEAR(chart.positionOf(0, 1).y() - chart.positionOf(0, 10).y(),
                    chart.positionOf(0, 10).y() - chart.positionOf(0, 100).y(), 1e-9);
        QVERIFY(chart.positionOf(0, 0).y() > chart.positionOf(0, 1).y());
    }

    void linkedChartsZoomAndResetTogether() {
        ChartView first;
        ChartView second;
        ChartView::link({&first, &second});
        present(first, parabola());
        present(second, parabola());
        const double left = second.positionOf(0, 0).x();
        const QPoint to = first.positionOf(8, 50).toPoint();
        QTest::mousePress(&first, Qt::LeftButton, {}, first.positionOf(4, 50).toPoint());
        QTest::mouseMove(&first, to);
        QTest::mouseRelease(&first, Qt::LeftButton, {}, to);
        VERIFY_NEAR(second.positionOf(4, 0).x(), left, 2);
        QTest::mouseDClick(&first, Qt::LeftButton);
        VERIFY_NEAR(second.positionOf(0, 0).x(), left, 1e-9);
    }

    void clicksAndKeysPickPoints() {
        ChartView chart;
        present(chart, parabola());
        const QSignalSpy picked(&chart, &ChartView::pointClicked);
        QTest::mouseClick(&chart, Qt::LeftButton, {}, chart.positionOf(3.2, 70).toPoint());
        chart.setCursorAt(7);
        QTest::keyClick(&chart, Qt::Key_Right);
        QCOMPARE(picked.size(), 2);
        QCOMPARE(picked[0][1].toInt(), 3);
        QCOMPARE(picked[1][1].toInt(), 8);
    }

    void aLegendWrapsAndItsEntriesHideTheirSeries() {
        Plot plot = parabola();
        for (const char* name : {"a long second name", "a long third name", "a long fourth name"}) {
            plot.series.push_back({.name = name, .x = {0, 10}, .y = {0, 0}});
        }
        QImage image(300, 300, QImage::Format_RGB32);
        QPainter painter(&image);
        PlotGeometry geometry(plot);
        PlotChart drawn;
        drawn.paint(painter, image.size(), {}, theme(), geometry);
        std::map<QString, QPoint> entries;
        for (int y = qRound(geometry.area().bottom()); y < image.height(); y += 4) {
            for (int x = 0; x < image.width(); x += 20) {
                entries[drawn.frame().legend().entryAt(QPoint(x, y))] = {x, y};
            }
        }
        for (const Series& series : plot.series) {
            QVERIFY2(entries.contains(series.name), qPrintable(series.name));
        }

        ChartView chart;
        chart.setPlot(plot);
        chart.resize(image.size());
        QVERIFY(drawsSeriesAt(chart, 5, 25));
        QTest::mouseClick(&chart, Qt::LeftButton, {}, entries[plot.series[0].name]);
        QVERIFY(!drawsSeriesAt(chart, 5, 25));
        QTest::mouseClick(&chart, Qt::LeftButton, {}, entries[plot.series[0].name]);
        QVERIFY(drawsSeriesAt(chart, 5, 25));
    }

    void reductionKeepsSpikes() {
        std::vector<double> values(100000, 1);
        values[31234] = 9;
        values[77777] = -9;
        const std::vector<int> kept = reducedIndices(values);
        QVERIFY(kept.size() <= 2000);
        for (const int index : {0, 31234, 77777, 99999}) {
            QVERIFY(std::ranges::binary_search(kept, index));
        }
    }

    void ticksAreRoundAndDistinct() {
        QStringList labels;
        for (const Tick& tick : Scale({}, std::vector{1000.001, 1000.004}, 0).ticks(4)) {
            labels.append(tick.label);
        }
        QCOMPARE(labels, QStringList({"1000.001", "1000.002", "1000.003", "1000.004"}));
    }

    void histogramCountsBothEnds() {
        QCOMPARE(histogram({}, std::vector{0.0, 0.1, 0.6, 1.0}, 0, 1, 2).y,
                 std::vector({2.0, 2.0}));
    }

    void exportsKeepNamesAsText() {
        ChartView chart;
        present(chart, parabola());
        const QTemporaryDir folder;
        const auto exported = [&](const QString& name) {
            exportTo(chart.exportable(), folder.filePath(name));
            QFile file(folder.filePath(name));
            return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
        };
        QXmlStreamReader svg(exported("a.svg"));
        QStringList texts;
        while (!svg.atEnd()) {
            svg.readNext();
            texts.append(svg.text().toString());
        }
        QVERIFY(!svg.hasError());
        QVERIFY(texts.contains("=<b>square</b> & co"));
        QVERIFY(exported("a.pdf").startsWith("%PDF"));
        QCOMPARE(QImage::fromData(exported("a.png")).width(), 3 * 640);
        QVERIFY(exported("a.csv").endsWith("'=<b>square</b> & co,10,100\n"));
        QVERIFY_THROWS_EXCEPTION(tightrope::Error, exported("a.doc"));
        QVERIFY_THROWS_EXCEPTION(tightrope::Error, exported("missing/a.svg"));
    }
};

TIGHTROPE_TEST(ChartViewTest)
#include "chart_view_test.moc"
