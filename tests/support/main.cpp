#include "tests/support/test.h"

#ifdef QT_WIDGETS_LIB
#include <QApplication>
using Application = QApplication;
#else
#include <QCoreApplication>
using Application = QCoreApplication;
#endif
#include <QTemporaryDir>

#include <cstdio>
#include <map>

namespace {

std::map<std::string, tightrope::test::Factory>& registry() {
    static std::map<std::string, tightrope::test::Factory> tests;
    return tests;
}

} // namespace

bool tightrope::test::registerTest(const char* sourceFile, Factory factory) {
    return registry().emplace(std::filesystem::path(sourceFile).stem().string(), factory).second;
}

/// The first argument names the test; Qt Test reads the rest.
int main(int argc, char** argv) {
    const Application application(argc, argv);
    // Tests run side by side, and windows keep their layout and recovery copies in these folders.
    const QTemporaryDir home;
    qputenv("XDG_CONFIG_HOME", home.filePath("config").toLocal8Bit());
    qputenv("XDG_DATA_HOME", home.filePath("data").toLocal8Bit());
    const auto found = argc > 1 ? registry().find(argv[1]) : registry().end();
    if (found == registry().end()) {
        std::puts("Name one of these tests:");
        for (const auto& [name, factory] : registry()) {
            std::printf("  %s\n", name.c_str());
        }
        return 2;
    }
    QStringList arguments = Application::arguments();
    arguments.removeAt(1);
    return QTest::qExec(found->second().get(), arguments) == 0 ? 0 : 1;
}
