#include <tightrope/experiment/project/database.h>

#include <tightrope/experiment/project/parts.h>

#include <fmt/format.h>
#include <sqlite3.h>

#include <cerrno>
#include <climits>

#include <fcntl.h>
#include <unistd.h>

namespace tightrope {
namespace {

constexpr std::string_view journalSuffix = "-journal";
constexpr int usualPatienceMilliseconds = 30'000;

bool permits(const std::filesystem::path& path, int mode) {
    return ::faccessat(AT_FDCWD, path.c_str(), mode, AT_EACCESS) == 0;
}

} // namespace

void Database::checkPath(const std::filesystem::path& file, const std::string& shownAs,
                         Purpose purpose) {
    // The journal's name is the file's with a suffix, and must fit too.
    const std::size_t longestPath = sqlite3_vfs_find(nullptr)->mxPathname - journalSuffix.size();
    if (file.native().size() > longestPath) {
        throw Error(shownAs, 0,
                    fmt::format("the project's full path is too long for SQLite, whose limit is {} "
                                "bytes; keep the project in a folder with a shorter path",
                                longestPath));
    }
    const std::size_t longestName = NAME_MAX - journalSuffix.size();
    if (purpose == Purpose::Writing && file.filename().native().size() > longestName) {
        throw Error(shownAs, 0,
                    fmt::format("the project's name is over the limit of {} bytes; shorten it",
                                longestName));
    }
}

Database::Database(const std::filesystem::path& file, std::string shownAs, Purpose purpose)
    : file_(file), shownAs_(std::move(shownAs)), purpose_(purpose),
      connection_(nullptr, sqlite3_close) {
    checkPath(file, shownAs_, purpose);
    // Even a reader asks to write, so that it can undo a save that was killed half way.
    sqlite3* opened = nullptr;
    const int code = sqlite3_open_v2(file.c_str(), &opened, SQLITE_OPEN_READWRITE, nullptr);
    connection_.reset(opened);
    check(code);
    sqlite3_db_config(opened, SQLITE_DBCONFIG_DEFENSIVE, 1, nullptr);
    for (const int feature : {SQLITE_DBCONFIG_TRUSTED_SCHEMA, SQLITE_DBCONFIG_ENABLE_TRIGGER,
                              SQLITE_DBCONFIG_ENABLE_VIEW}) {
        sqlite3_db_config(opened, feature, 0, nullptr);
    }
    sqlite3_busy_timeout(opened, usualPatienceMilliseconds);
    // What is deleted from a project must not linger in the unused room of its pages.
    execute("PRAGMA cell_size_check = ON; PRAGMA secure_delete = ON");
}

bool Database::tryBeginExclusive(std::chrono::milliseconds patience) {
    sqlite3_busy_timeout(connection_.get(), static_cast<int>(patience.count()));
    const int code = sqlite3_exec(connection_.get(), "BEGIN EXCLUSIVE", nullptr, nullptr, nullptr);
    sqlite3_busy_timeout(connection_.get(), usualPatienceMilliseconds);
    if (code != SQLITE_BUSY) {
        check(code);
    }
    return code != SQLITE_BUSY;
}

void Database::execute(const std::string& sql) {
    check(sqlite3_exec(connection_.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

std::string Database::value(const std::string& sql) {
    Statement query(*this, sql);
    return std::string(query.step() ? query.bytes(0) : "");
}

void Database::check(int code) const {
    const int lastErrno = errno;
    if (code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE) {
        return;
    }
    switch (code) {
    case SQLITE_NOMEM:
        throw std::bad_alloc();
    case SQLITE_NOTADB:
        throw Error(shownAs_, 0, "this is not a Tightrope project");
    case SQLITE_CORRUPT:
    case SQLITE_ERROR:
        throw damagedProject(shownAs_, sqlite3_errmsg(connection_.get()));
    default:
        break;
    }
    const int system = sqlite3_system_errno(connection_.get());
    const std::string cause = explanation(code, system != 0 ? system : lastErrno);
    if (purpose_ == Purpose::Reading) {
        throw Error(shownAs_, 0, "cannot read the project: " + cause);
    }
    throw Error(shownAs_, 0,
                "cannot save the project: " + cause + "; what was saved before is whole",
                Error::Kind::Failure);
}

std::string Database::explanation(int code, int systemError) const {
    if (code == SQLITE_FULL) {
        return "the disk is full";
    }
    if (code == SQLITE_BUSY) {
        return "another program has locked the file; close it there and try again";
    }
    if (permits(file_, F_OK) && !permits(file_, R_OK)) {
        return "you have no permission to read the file; ask its owner for it";
    }
    const std::filesystem::path journal = std::filesystem::path(file_) += journalSuffix;
    const bool writable = permits(file_, W_OK) && permits(file_.parent_path(), W_OK);
    if (permits(journal, F_OK) && !(writable && permits(journal, R_OK | W_OK))) {
        return fmt::format("a save was cut short, and cannot be undone where the files are "
                           "read-only; copy the project together with {} to a folder that you can "
                           "write in, make both writable, and open the copy",
                           journal.filename().string());
    }
    if (code == SQLITE_READONLY ||
        (code == SQLITE_CANTOPEN && !writable && systemError == EACCES)) {
        return "the file or its folder is read-only; use a copy in a folder that you can write in";
    }
    const std::string cause = sqlite3_errmsg(connection_.get());
    return systemError == 0
               ? cause
               : fmt::format("{} ({})", cause, std::generic_category().message(systemError));
}

Database::Statement::Statement(Database& database, const std::string& sql)
    : database_(database), statement_(nullptr, sqlite3_finalize) {
    sqlite3_stmt* prepared = nullptr;
    database.check(
        sqlite3_prepare_v2(database.connection_.get(), sql.c_str(), -1, &prepared, nullptr));
    statement_.reset(prepared);
}

Database::Statement& Database::Statement::bind(std::int64_t number) {
    database_.check(sqlite3_bind_int64(statement_.get(), ++bound_, number));
    return *this;
}

Database::Statement& Database::Statement::bindText(std::string_view text) {
    database_.check(sqlite3_bind_text64(statement_.get(), ++bound_, text.data(), text.size(),
                                        SQLITE_STATIC, SQLITE_UTF8));
    return *this;
}

Database::Statement& Database::Statement::bindBlob(std::string_view bytes) {
    database_.check(
        sqlite3_bind_blob64(statement_.get(), ++bound_, bytes.data(), bytes.size(), SQLITE_STATIC));
    return *this;
}

bool Database::Statement::step() {
    const int code = sqlite3_step(statement_.get());
    database_.check(code);
    if (code == SQLITE_DONE) {
        sqlite3_reset(statement_.get());
        bound_ = 0;
    }
    return code == SQLITE_ROW;
}

std::int64_t Database::Statement::integer(int column) const {
    return sqlite3_column_int64(statement_.get(), column);
}

std::string_view Database::Statement::bytes(int column) const {
    const auto* data = static_cast<const char*>(sqlite3_column_blob(statement_.get(), column));
    return {data, static_cast<std::size_t>(sqlite3_column_bytes(statement_.get(), column))};
}

} // namespace tightrope
