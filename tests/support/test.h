#pragma once

#include "tests/support/locations.h"

#include <QTest>

#include <cmath>
#include <memory>

namespace tightrope::test {

using Factory = std::unique_ptr<QObject> (*)();

/// Makes a test class runnable under its source file's name.
bool registerTest(const char* sourceFile, Factory factory);

} // namespace tightrope::test

#define TIGHTROPE_TEST(Class)                                                                      \
    static const bool registered##Class = tightrope::test::registerTest(                           \
        __FILE__, []() -> std::unique_ptr<QObject> { return std::make_unique<Class>(); });

/// Equal infinities count as near.
#define VERIFY_NEAR(actual, expected, tolerance)                                                   \
    do {                                                                                           \
        const double nearActual = (actual);                                                        \
        const double nearExpected = (expected);                                                    \
        QVERIFY2(nearActual == nearExpected || std::abs(nearActual - nearExpected) <= (tolerance), \
                 qPrintable(QStringLiteral("%1 is %2, expected %3")                                \
                                .arg(QStringLiteral(#actual))                                      \
                                .arg(nearActual, 0, 'g', 14)                                       \
                                .arg(nearExpected, 0, 'g', 14)));                                  \
    } while (false)

/// Skips the test function, visibly, where the reference data is not beside the checkout.
#define REQUIRE_REFERENCE_DATA()                                                                   \
    do {                                                                                           \
        if (!std::filesystem::exists(tightrope::test::referenceFile("models"))) {                  \
            QSKIP("the reference models and datasets are not present");                            \
        }                                                                                          \
    } while (false)
