#include "tests/engine/project/full_project.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"
#include "tests/support/wide_models.h"

#include <tightrope/core/cbor.h>
#include <tightrope/core/random.h>
#include <tightrope/experiment/project/arrays.h>
#include <tightrope/experiment/project/compression.h>
#include <tightrope/experiment/project/database.h>
#include <tightrope/experiment/project/parts.h>
#include <tightrope/experiment/project/project_data.h>
#include <tightrope/experiment/project/project_store.h>
#include <tightrope/io/text/bytes.h>
#include <tightrope/io/text/output_file.h>

#include <QScopeGuard>
#include <nlohmann/json.hpp>

#include <csignal>

#include <sys/resource.h>
#include <unistd.h>

namespace tightrope::test {
namespace {

namespace fs = std::filesystem;

/// The count is in the notes and seeds every weight, so a mixture of two saves would show.
Project countingProject(int count, int weights = 20'000) {
    Project project;
    project.add(ProjectModel{.notes = std::to_string(count)});
    const ItemId dataset = project.add(ProjectDataset{.synthetic = "planted-clique"});
    std::vector<double> noise(weights); // It does not compress.
    std::ranges::generate(noise, [random = Random(count)]() mutable { return random.normal(); });
    const Checkpoint checkpoint{{}, std::make_shared<const std::vector<double>>(std::move(noise))};
    project.add(ProjectRun{
        .dataset = dataset,
        .record = std::make_shared<const RunRecord>(RunRecord{.checkpoints = {checkpoint}})});
    return project;
}

/// The sample project's parts, as a forger would see them.
std::map<PartKey, std::string> sampleParts() {
    std::map<PartKey, std::string> parts;
    forEachPart(
        fullProjectOfVersionTwo("/a"), "/a",
        [&](const PartKey& key, const auto&, const auto& encode) { parts[key] = encode(); });
    return parts;
}

Project projectOf(const std::map<PartKey, std::string>& parts) {
    PartSource source{"a", "/a", {}, [&](const PartKey& key) { return parts.at(key); }};
    for (const auto& [key, content] : parts) {
        source.keys.insert(key);
    }
    return projectFromParts(source);
}

std::ptrdiff_t filesIn(const fs::path& folder) {
    return std::distance(fs::directory_iterator(folder), fs::directory_iterator());
}

} // namespace

class ProjectStoreTest : public QObject {
    Q_OBJECT
    std::unique_ptr<Scratch> scratch_;
    std::string file_;

private slots:
    void init() {
        scratch_ = std::make_unique<Scratch>();
        file_ = scratch_->path("a.tightrope");
    }

    void everythingComesBackFromOneFile() {
        const Project project = fullProject(fs::path(file_).parent_path());
        ProjectStore store(file_);
        store.save(project);
        QVERIFY(ProjectStore(file_).load() == project);
        Project edited = project;
        edited.remove(project.datasets[0].id);
        std::ranges::reverse(edited.models);
        QVERIFY(edited.experiments.empty() && edited.runs.size() == 2 && edited != project);
        store.save(edited);
        QVERIFY(ProjectStore(file_).load() == edited);
        QCOMPARE(filesIn(scratch_->path("")), 1);
    }

    void theSampleOfVersionTwoOpens() {
        const Project expected = fullProjectOfVersionTwo(fs::path(file_).parent_path());
        ProjectStore(file_).save(expected);
        QVERIFY(ProjectStore(file_).load() == expected);
        const std::string sample = scratch_->path("sample.tightrope");
        fs::copy_file(sourceFile("tests/data/projects/version-2.tightrope"), sample);
        QVERIFY(ProjectStore(sample).load() == expected);
    }

    void wideSharedAndSwitchedOffFactorsComeBack() {
        Project project;
        for (int seed = 0; seed < 40; ++seed) {
            FactorGraph graph = wideModel(seed);
            for (int factor = 0, count = graph.factorCount(); factor < count; factor += 2) {
                const std::vector scope(graph.scope(factor).begin(), graph.scope(factor).end());
                graph.setSwitchedOff(graph.addFactorLike(scope, factor), factor % 4 == 0);
            }
            project.add(ProjectModel{.graph = std::make_shared<const FactorGraph>(graph)});
        }
        ProjectStore(file_).save(project);
        const Project found = ProjectStore(file_).load();
        QVERIFY(found == project);
        // Equality overlooks how storage is shared, so each factor names the first that has its
        // own.
        const auto owners = [](const FactorGraph& graph) {
            std::map<const void*, int> first;
            std::vector<int> result(graph.factorCount());
            for (int factor = 0; factor < graph.factorCount(); ++factor) {
                const void* storage = graph.isWide(factor)
                                          ? static_cast<const void*>(&graph.wideRule(factor))
                                          : graph.scores(factor).data();
                result[factor] = first.try_emplace(storage, factor).first->second;
            }
            return result;
        };
        for (const ProjectModel& model : project.models) {
            const FactorGraph& graph = *found.model(model.id)->graph;
            QCOMPARE(owners(graph), owners(*model.graph));
            QCOMPARE(graph.switchedOff(), model.graph->switchedOff());
        }
    }

    void theSampleOfVersionOneOpens() {
        // A copy, because the checkout may be read-only.
        fs::copy_file(sourceFile("tests/data/projects/version-1.tightrope"), file_);
        const Project expected = fullProject(fs::path(file_).parent_path());
        const std::string before = readBytes(file_);
        ProjectStore store(file_);
        const Project project =
            loadForWriting(store, [](const Project&) { return std::vector<ItemId>(); });
        QVERIFY(project == expected && readBytes(file_) == before);
        store.save(project);
        QCOMPARE(Database(file_, file_, Database::Purpose::Reading).value("PRAGMA user_version"),
                 "2");
        QVERIFY(ProjectStore(file_).load() == expected);
    }

    void aSaveWritesOnlyWhatChanged() {
        ProjectStore(file_).save(countingProject(1, 500'000));
        ProjectStore store(file_);
        Project project = store.load();
        const std::string before = readBytes(file_);
        store.save(project);
        QVERIFY(readBytes(file_) == before);
        const auto rows = [&] {
            return Database(file_, file_, Database::Purpose::Reading)
                .value("SELECT max(rowid) FROM parts");
        };
        const int rowsBefore = std::stoi(rows());
        RunRecord record = *project.runs[0].record;
        record.checkpoints.push_back({{}, std::make_shared<const std::vector<double>>(500'000)});
        project.runs[0].record = std::make_shared<const RunRecord>(record);
        store.save(project);
        QCOMPARE(std::stoi(rows()),
                 rowsBefore + 3); // The record, the new figures and the new weights.
        QVERIFY(fs::file_size(file_) < before.size() + 20'000);
    }

    void storesNoticeEachOther() {
        ProjectStore(file_).save(countingProject(1));
        ProjectStore second(file_);
        second.load();
        {
            ProjectStore first(file_);
            loadForWriting(first);
            QVERIFY(!second.tryHold() && !second.changedElsewhere());
            QVERIFY_THROWS_EXCEPTION(ProjectConflict, second.overwrite(countingProject(3)));
            first.save(countingProject(2));
            QVERIFY(second.changedElsewhere() && !first.changedElsewhere());
        }
        QVERIFY_THROWS_EXCEPTION(ProjectConflict, second.save(countingProject(3)));
        QVERIFY(ProjectStore(file_).load() == countingProject(2));
        second.overwrite(countingProject(3));
        QVERIFY(!ProjectStore(file_).tryHold());
        fs::remove(file_);
        second.save(countingProject(3));
        QVERIFY(ProjectStore(file_).load() == countingProject(3));
    }

    void aFailedWriteLeavesTheOldFile() {
        ProjectStore store(file_);
        store.save(countingProject(1));
        const std::string text = scratch_->write("old.txt", "old");
        rlimit limit{};
        getrlimit(RLIMIT_FSIZE, &limit);
        {
            const rlimit small{fs::file_size(file_) + 100'000, limit.rlim_max};
            std::signal(SIGXFSZ, SIG_IGN);
            setrlimit(RLIMIT_FSIZE, &small);
            const auto restore = qScopeGuard([&] { setrlimit(RLIMIT_FSIZE, &limit); });
            VERIFY_REFUSED(store.save(countingProject(2, 200'000)), "0: cannot save", "too large");
            VERIFY_REFUSED(store.overwrite(countingProject(2, 200'000)), "0: cannot save",
                           "too large");
            VERIFY_REFUSED(writeFile(text, std::string(1'000'000, 'x')), "0: cannot write",
                           "too large");
        }
        QVERIFY(ProjectStore(file_).load() == countingProject(1));
        QCOMPARE(readBytes(text), "old");
        QCOMPARE(filesIn(scratch_->path("")), 2);
        store.save(countingProject(2, 200'000));
        QVERIFY(ProjectStore(file_).load() == countingProject(2, 200'000));
    }

    void aReadOnlyFolderIsReportedAndStillOpens() {
        ProjectStore(file_).save(countingProject(1));
        const std::string killed = scratch_->write("killed", readBytes(file_));
        scratch_->write("killed-journal", std::string(512, 'x'));
        fs::permissions(file_, fs::perms(0666));
        fs::permissions(scratch_->path(""), fs::perms(0555));
        const uid_t user = geteuid();
        const auto restore = qScopeGuard([&] {
            QCOMPARE(seteuid(user), 0);
            fs::permissions(scratch_->path(""), fs::perms(0700));
        });
        if (user == 0 && (seteuid(65534) != 0 || !QFile(file_.c_str()).open(QFile::ReadOnly))) {
            QSKIP("permissions do not bind root, and no other user can reach the folder");
        }
        ProjectStore store(file_);
        QVERIFY(store.load() == countingProject(1));
        VERIFY_REFUSED(store.save(countingProject(2)), "0: cannot save", "read-only");
        VERIFY_REFUSED(store.overwrite(countingProject(2)), "0: cannot write", "denied");
        VERIFY_REFUSED(ProjectStore(killed).load(), "0:", "together with killed-journal");
        QVERIFY(store.load() == countingProject(1));
    }

    void theSecondToMakeAProjectIsRefused() {
        ProjectStore second(file_);
        loadForWriting(second);
        {
            ProjectStore first(file_);
            loadForWriting(first);
            first.save(countingProject(1));
            QVERIFY_THROWS_EXCEPTION(ProjectConflict, second.save(countingProject(2)));
        }
        QVERIFY_THROWS_EXCEPTION(ProjectConflict, second.save(countingProject(2)));
        QVERIFY(ProjectStore(file_).load() == countingProject(1));
    }

    void aReaderPutsASaveOffAndCannotPreventTheLast() {
        ProjectStore store(file_);
        store.save(countingProject(1));
        Database reader(file_, file_, Database::Purpose::Reading);
        reader.execute("BEGIN; SELECT count(*) FROM parts");
        QVERIFY(!store.trySave(countingProject(2)));
        QVERIFY(ProjectStore(file_).load() == countingProject(1));
        store.save(countingProject(3));
        QVERIFY(ProjectStore(file_).load() == countingProject(3));
        QVERIFY(!ProjectStore(file_).tryHold() && store.trySave(countingProject(4)));
        QCOMPARE(Database(file_, file_, Database::Purpose::Reading).value("PRAGMA auto_vacuum"),
                 "1");
        QCOMPARE(filesIn(scratch_->path("")), 1);
    }

    void runsThatAreNotAskedForStayInTheFile() {
        Project whole = fullProject(fs::path(file_).parent_path());
        ProjectStore(file_).save(whole);
        const RunChooser first = [](const Project& outline) {
            return std::vector{outline.runs[0].id};
        };
        const Project read = readProject(file_, first, OutlineBlobs::Skip);
        QVERIFY(!readProject(file_, first).runs[1].record->blobs.empty());
        QVERIFY(read.runs[0].record->checkpoints[2].weights && !read.runs[0].record->blobs.empty());
        const RunRecord& outline = *read.runs[1].record;
        QVERIFY(!outline.checkpoints[2].weights && outline.blobs.empty());
        QVERIFY(outline.checkpoints[2].figures == whole.runs[1].record->checkpoints[2].figures);

        ProjectStore store(file_);
        Project edited = loadForWriting(store, first);
        for (Project* project : {&whole, &edited}) {
            project->add(project->runs[0]);
            project->remove(project->runs[2].id);
        }
        store.save(edited);
        QVERIFY(ProjectStore(file_).load() == whole);
    }

    void whatIsRemovedLeavesNoTrace() {
        std::string secret;
        for (Random random(4); secret.size() < 300;) {
            secret += static_cast<char>(random.below(256)); // Noise is stored as it is.
        }
        Project project = countingProject(1);
        const ItemId model = project.add(ProjectModel{.notes = secret});
        ProjectStore store(file_);
        store.save(project);
        QVERIFY(readBytes(file_).find(secret) != std::string::npos);
        project.remove(model);
        store.save(project);
        QVERIFY(readBytes(file_).find(secret.substr(100, 20)) == std::string::npos);
    }

    void dataWhoseNameIsNotUtf8IsFoundAgain() {
        Project project;
        project.add(importData(scratch_->write("d\xe4ten/caf\xe9.arff",
                                               readBytes(sampleFile("fruit.arff"))))
                        .entry);
        ProjectStore(file_).save(project);
        const Project found = ProjectStore(file_).load();
        QVERIFY(found == project);
        QCOMPARE(loadRunData(found.datasets[0], {}).train->size(), 4);
        VERIFY_REFUSED(ProjectStore(found.datasets[0].train.path).save(found), "0:", "input");
        fs::remove_all(scratch_->path("") + "/d\xe4ten"); // Qt cannot name it.
    }

    void aProjectThatCannotBeOpenedSaysWhatToDo() {
        std::string deep;
        while (deep.size() < 600) {
            deep += "a-folder-with-a-long-name/";
        }
        ProjectStore(file_).save(countingProject(1));
        ProjectStore far(scratch_->write(deep + "a.tightrope", readBytes(file_)));
        VERIFY_REFUSED(far.load(), "0:", "shorter path");
        VERIFY_REFUSED(far.overwrite({}), "0:", "shorter path");
        VERIFY_REFUSED(ProjectStore(scratch_->path(std::string(250, 'a'))).save({}),
                       "0:", "shorten");
        VERIFY_REFUSED(ProjectStore(scratch_->write("empty", "")).load(), "0:", "is empty");
        VERIFY_REFUSED(ProjectStore(scratch_->path("")).load(), "0:", "folder");
    }

    void otherFilesAreRefusedAndLeftAlone() {
        VERIFY_REFUSED(ProjectStore(file_).load(), "0:", "No such file");
        VERIFY_REFUSED(ProjectStore(sampleFile("garden.bif")).load(),
                       "0:", "not a Tightrope project");
        for (const auto& [sql, cause] : std::map<std::string, const char*>{
                 {"PRAGMA user_version = 3", "version 3"},
                 {"PRAGMA application_id = 7", "not a Tightrope project"},
                 {"UPDATE parts SET content = '{}' WHERE name = 'model'", "digest"},
                 {"DELETE FROM parts WHERE name = 'weights/0'", "lost"},
                 {"DROP TABLE parts; CREATE VIEW parts AS SELECT 1", "its tables"}}) {
            ProjectStore(file_).save(countingProject(1));
            Database(file_, file_, Database::Purpose::Writing).execute(sql);
            const std::string before = readBytes(file_);
            ProjectStore store(file_);
            VERIFY_REFUSED(loadForWriting(store), "0:", cause);
            QVERIFY(readBytes(file_) == before);
        }
    }

    void damageIsNeverMisread() {
        const Project project = fullProject(fs::path(file_).parent_path());
        ProjectStore(file_).save(project);
        const std::string whole = readBytes(file_);
        Random random(2);
        for (int trial = 0; trial < 300; ++trial) {
            std::string bytes = whole;
            const int at = random.below(static_cast<int>(bytes.size()));
            bytes[at] = static_cast<char>(random.below(256));
            scratch_->write("a.tightrope", trial % 10 == 0 ? bytes.substr(0, at) : bytes);
            std::optional<Project> found;
            refusalOf([&] { found = ProjectStore(file_).load(); });
            QVERIFY(!found || *found == project);
        }
    }

    /// Digests stop damage, but a forged file has the right ones.
    void forgedPartsAreCheckedToo() {
        const auto parts = sampleParts();
        Random random(3);
        int refused = 0;
        for (int trial = 0; trial < 1500; ++trial) {
            auto forged = parts;
            auto& [key, content] =
                *std::next(forged.begin(), random.below(static_cast<int>(parts.size())));
            const int at = random.below(static_cast<int>(content.size()) + 1);
            // The high bytes of a count would only ask for gigabytes, which the limits allow.
            if (at > 3 || at < 2) {
                content.replace(at, 1, 1, static_cast<char>(random.below(256)));
            }
            refused += refusalOf([&] { projectOf(forged); }) != "no error";
        }
        QVERIFY(refused > 500);
    }

    void whatALaterReleaseAddedIsRefusedByName() {
        auto parts = sampleParts();
        parts[{2, "scenarios"}] = "";
        VERIFY_REFUSED(projectOf(parts), "0:", "the part 'scenarios'");
        parts = sampleParts();
        nlohmann::json graph = fromCbor(parts.at({2, "graph"}));
        graph["scenarios"] = {1, 2};
        parts[{2, "graph"}] = toCbor(graph);
        VERIFY_REFUSED(projectOf(parts), "0:", "the field 'scenarios'");
    }

    void deepNestingIsRefused() {
        // Arrays of one item, arrays and strings of indefinite length, and tags.
        for (const char opening : {'\x81', '\x9f', '\x7f', '\xc1'}) {
            VERIFY_REFUSED(fromCbor(std::string(1'000'000, opening)), "0:", "not valid");
        }
    }

    void aFewBytesCannotAskForVastMemory() {
        const std::string dull(1'000'000, 'x');
        const std::string stored = compressPart(dull);
        QVERIFY(stored.size() < 20'000 && expandPart(stored) == dull);
        VERIFY_REFUSED(expandPart(stored.substr(0, 1000)), "0:", "cannot be decompressed");
        const std::vector<double> zeros(1'000'000);
        const std::string bytes = encodeNumbers(zeros);
        QVERIFY(bytes.size() < 130'000 && decodeNumbers(bytes) == zeros);
        QVERIFY_THROWS_EXCEPTION(Error, decodeNumbers(bytes.substr(0, 8)));
    }

    void aFinishedRunNeedsItsResult() {
        Project project = countingProject(1);
        project.runs[0].record =
            std::make_shared<const RunRecord>(RunRecord{.status = RunStatus::Completed});
        ProjectStore(file_).save(project);
        QVERIFY_THROWS_EXCEPTION(Error, ProjectStore(file_).load());
    }

    void aMovedProjectFindsOrRelinksItsData() {
        const std::string text = readBytes(sampleFile("fruit.arff"));
        Project project;
        const ImportedData imported = importData(scratch_->write("old/data/fruit.arff", text));
        project.add(imported.entry);
        ProjectStore(scratch_->path("old/a.tightrope")).save(project);
        fs::rename(scratch_->path("old"), scratch_->path("new"));
        ProjectDataset dataset = ProjectStore(scratch_->path("new/a.tightrope")).load().datasets[0];
        const RunData moved = loadRunData(dataset, {});
        QVERIFY(moved.train->examples == imported.data.train->examples);
        QVERIFY(moved.train->features == imported.data.train->features);

        scratch_->write("new/data/fruit.arff", text + "{}\n");
        QCOMPARE(checkData(dataset.train, {}), DataState::Changed);
        VERIFY_REFUSED(loadRunData(dataset, {}), "0:", "changed");
        fs::remove(dataset.train.path);
        QCOMPARE(checkData(dataset.train, {}), DataState::Missing);
        VERIFY_REFUSED(loadRunData(dataset, {}), "0:", "missing");
        QVERIFY(!relink(dataset, sampleFile("fruit.csv")));
        writeFile(scratch_->path("packed.arff.gz"), text);
        QVERIFY(relink(dataset, scratch_->path("packed.arff.gz")));
        QCOMPARE(loadRunData(dataset, {}).train->size(), 4);
        QCOMPARE(addOrRelink(project, dataset), project.datasets[0].id);
        QCOMPARE(project.datasets.size(), 1U);
    }
};

TIGHTROPE_TEST(ProjectStoreTest)

} // namespace tightrope::test

#include "project_store_test.moc"
