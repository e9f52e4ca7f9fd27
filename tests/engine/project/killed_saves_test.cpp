#include "tests/engine/project/full_project.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <tightrope/experiment/project/project_data.h>
#include <tightrope/experiment/sweep/experiment.h>
#include <tightrope/experiment/sweep/stored_queue.h>

#include <sqlite3.h>

#include <csignal>

#include <sys/wait.h>
#include <unistd.h>

namespace tightrope::test {
namespace {

int changesLeft = 0;

template <auto change, class... Arguments>
auto unlessKilled(Arguments... arguments) {
    if (--changesLeft < 0) {
        std::raise(SIGKILL);
    }
    return change(arguments...);
}

/// Runs `work` in a process of its own, which is killed just before SQLite changes a file once more
/// than `changes` times. False if the work ended first.
bool killedAfter(int changes, const std::function<void()>& work) {
    const pid_t child = ::fork();
    if (child == 0) {
        changesLeft = changes;
        sqlite3_vfs* files = sqlite3_vfs_find(nullptr);
        const auto replace = [&](const char* name, auto* call) {
            files->xSetSystemCall(files, name, reinterpret_cast<sqlite3_syscall_ptr>(call));
        };
        replace("write", &unlessKilled<::write, int, const void*, size_t>);
        replace("pwrite", &unlessKilled<::pwrite, int, const void*, size_t, off_t>);
        replace("pwrite64", &unlessKilled<::pwrite64, int, const void*, size_t, off64_t>);
        replace("ftruncate", &unlessKilled<::ftruncate, int, off_t>);
        replace("unlink", &unlessKilled<::unlink, const char*>);
        std::_Exit(refusalOf(work) == "no error" ? 0 : 1);
    }
    int status = 0;
    ::waitpid(child, &status, 0);
    return WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL;
}

bool sameEnd(const ProjectRun& a, const ProjectRun& b) {
    const auto sameCheckpoint = [](Checkpoint x, Checkpoint y) {
        x.figures.erase("seconds");
        y.figures.erase("seconds");
        return x.figures == y.figures && *x.weights == *y.weights;
    };
    return a.record->finished() &&
           std::ranges::equal(a.record->checkpoints, b.record->checkpoints, sameCheckpoint);
}

} // namespace

class KilledSavesTest : public QObject {
    Q_OBJECT
private slots:
    void aKillAtAnyWriteLeavesTheLastSave_data() {
        QTest::addColumn<bool>("inPlace");
        QTest::newRow("save") << true;
        QTest::newRow("save as") << false;
    }
    void aKillAtAnyWriteLeavesTheLastSave() {
        QFETCH(bool, inPlace);
        const Scratch scratch;
        const std::string file = scratch.path("a.tightrope");
        const Project before = fullProject(std::filesystem::path(file).parent_path());
        Project after = before;
        after.remove(after.datasets[0].id);
        after.models[0].notes = "changed";
        ProjectStore(file).save(before);
        const auto save = [&] {
            ProjectStore store(file);
            store.load();
            inPlace ? store.save(after) : store.overwrite(after);
        };
        int kills = 0;
        int journals = 0;
        for (; killedAfter(kills, save); ++kills) {
            journals += std::filesystem::exists(file + "-journal") ? 1 : 0;
            const Project found = ProjectStore(file).load();
            // Cutting the file to its new length comes after the commit.
            QVERIFY(found == before || found == after);
            ProjectStore(file).save(before);
        }
        QVERIFY(kills > 3 && (journals > 0) == inPlace);
        QVERIFY(ProjectStore(file).load() == after);
        QCOMPARE(std::distance(std::filesystem::directory_iterator(scratch.path("")), {}), 1);
    }

    void anExperimentThatIsKilledAgainAndAgainEndsTheSame() {
        const Scratch scratch;
        const RunSpec spec{.passes = 6, .examples = 20, .checkpoints = 4};
        Project plan;
        findOrAddExperiment(plan, importData("synthetic:multi-label:3:2", {}, {}, spec),
                            {.base = spec, .seeds = 3});
        const auto finish = [](const std::string& file) {
            ProjectStore store(file);
            Project project = store.load();
            runAndStore(project, store, unfinishedRuns(project), {.threads = 1});
        };
        const std::string whole = scratch.path("whole.tightrope");
        const std::string killed = scratch.path("killed.tightrope");
        ProjectStore(whole).save(plan);
        ProjectStore(killed).save(plan);
        finish(whole);
        int kills = 0;
        while (killedAfter(3 * kills, [&] { finish(killed); })) {
            ++kills;
        }
        QVERIFY(kills > 3);
        QVERIFY(std::ranges::equal(ProjectStore(killed).load().runs,
                                   ProjectStore(whole).load().runs, sameEnd));
    }
};

TIGHTROPE_TEST(KilledSavesTest)

} // namespace tightrope::test

#include "killed_saves_test.moc"
