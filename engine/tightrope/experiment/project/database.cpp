#include <tightrope/experiment/project/database.h>

#include <tightrope/core/error.h>

#include <sqlite3.h>

#include <cerrno>

namespace tightrope {

Database::Database(const std::filesystem::path& file, std::string shownAs, Purpose purpose)
    : shownAs_(std::move(shownAs)), purpose_(purpose), connection_(nullptr, sqlite3_close) {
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
    constexpr int patienceMilliseconds = 30'000;
    sqlite3_busy_timeout(opened, patienceMilliseconds);
    execute("PRAGMA cell_size_check = ON");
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
    std::string cause = sqlite3_errmsg(connection_.get());
    switch (code) {
    case SQLITE_NOMEM:
        throw std::bad_alloc();
    case SQLITE_NOTADB:
        throw Error(shownAs_, 0, "this is not a Tightrope project");
    case SQLITE_CORRUPT:
    case SQLITE_ERROR:
        throw Error(shownAs_, 0, "the project is damaged: " + cause);
    case SQLITE_FULL:
        cause = "the disk is full";
        break;
    case SQLITE_READONLY:
        cause = "the file or its folder is read-only";
        break;
    case SQLITE_BUSY:
        cause = "another program has locked the file";
        break;
    default:
        if (const int system = sqlite3_system_errno(connection_.get()); system + lastErrno != 0) {
            cause += " (" + std::generic_category().message(system != 0 ? system : lastErrno) + ")";
        }
    }
    if (purpose_ == Purpose::Reading) {
        throw Error(shownAs_, 0, "cannot read the project: " + cause);
    }
    throw Error(shownAs_, 0,
                "cannot save the project: " + cause + "; what was saved before is whole",
                Error::Kind::Failure);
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
