// A bank's schema under a test tree, on a real PostgreSQL. Each branch gets a database of its own,
// cloned from its parent's as a template, so the schema is made once and nothing is rolled back.
//
//   TWAY_POSTGRES_BIN=... examples/trees/with_postgres build/examples/postgres_tree
#include <libpq-fe.h>

#include <atomic>
#include <cstdlib>
#include <iostream>
#include <memory>
#include <stdexcept>
#include <string>
#include <tway/test_tree.hpp>
#include <utility>
#include <vector>

namespace {

const char* socket_folder() { return std::getenv("TWAY_POSTGRES_SOCKET"); }

struct SqlError : std::runtime_error {
  SqlError(const char* message, const char* sql_state)
      : std::runtime_error(message), state(sql_state == nullptr ? "" : sql_state) {}
  std::string state;
};

class Connection {
 public:
  explicit Connection(const std::string& database)
      : link_(PQsetdbLogin(socket_folder(), nullptr, nullptr, nullptr, database.c_str(), "tway",
                           nullptr),
              PQfinish) {
    if (PQstatus(link_.get()) != CONNECTION_OK) throw SqlError(PQerrorMessage(link_.get()), "");
  }

  /// The first cell of the result, if there is one. Values travel apart from the SQL, as $1, $2...
  std::string ask(const std::string& sql, const std::vector<std::string>& values = {}) {
    std::vector<const char*> texts;
    for (const std::string& value : values) texts.push_back(value.c_str());
    const std::unique_ptr<PGresult, void (*)(PGresult*)> result(
        PQexecParams(link_.get(), sql.c_str(), static_cast<int>(texts.size()), nullptr,
                     texts.data(), nullptr, nullptr, 0),
        PQclear);
    const ExecStatusType status = PQresultStatus(result.get());
    if (status != PGRES_COMMAND_OK && status != PGRES_TUPLES_OK)
      throw SqlError(PQerrorMessage(link_.get()),
                     PQresultErrorField(result.get(), PG_DIAG_SQLSTATE));
    return PQntuples(result.get()) > 0 ? PQgetvalue(result.get(), 0, 0) : "";
  }

 private:
  std::unique_ptr<PGconn, void (*)(PGconn*)> link_;
};

/// The environment: a database that lasts as long as this object.
class Database {
 public:
  // [clone]
  explicit Database(const std::string& original = "template0") : name_(fresh_name()) {
    Connection("postgres").ask("CREATE DATABASE " + name_ + " TEMPLATE " + original);
  }

  Database clone() {
    connection_.reset();  // PostgreSQL copies only a database that nobody is connected to
    return Database(name_);
  }
  // [/clone]

  ~Database() {
    connection_.reset();
    try {
      Connection("postgres").ask("DROP DATABASE " + name_);
    } catch (const std::exception& error) {
      std::cerr << error.what() << '\n';
    }
  }

  std::string ask(const std::string& sql, const std::vector<std::string>& values = {}) {
    if (!connection_) connection_ = std::make_unique<Connection>(name_);
    return connection_->ask(sql, values);
  }

  int number(const std::string& sql, const std::vector<std::string>& values = {}) {
    return std::stoi(ask(sql, values));
  }

  /// The SQLSTATE of a statement that the database refuses, or "" if it does not.
  std::string refusal(const std::string& sql, const std::vector<std::string>& values) try {
    ask(sql, values);
    return "";
  } catch (const SqlError& error) {
    return error.state;
  }

 private:
  static std::string fresh_name() {
    static std::atomic<int> count = 0;
    return "branch_" + std::to_string(++count);
  }

  std::string name_;
  std::unique_ptr<Connection> connection_;
};

/// The state: the ids that the database gave out, which hold in its clones too.
struct Accounts {
  std::string payer;
  std::string payee;
};

constexpr const char* kTransfer = R"(
    WITH moved AS (UPDATE account
                   SET balance = balance + CASE id WHEN $1 THEN -$3::int ELSE $3::int END
                   WHERE id IN ($1, $2))
    INSERT INTO transfer VALUES ($1, $2, $3))";
constexpr const char* kOpen = "INSERT INTO account (owner, balance) VALUES ($1, $2) RETURNING id";
constexpr const char* kClose = "DELETE FROM account WHERE id = $1";
constexpr const char* kBalance = "SELECT balance FROM account WHERE id = $1";
constexpr const char* kTransfers = "SELECT count(*) FROM transfer";
constexpr const char* kCheckViolation = "23514";
constexpr const char* kForeignKeyViolation = "23503";

void define(tway::TestSuite& suite) {
  using tway::Checks;
  const auto bank = suite.given("a bank with two accounts", [](Checks& then, Database& db) {
    db.ask(R"(CREATE TABLE account (id serial PRIMARY KEY, owner text NOT NULL,
                                    balance int NOT NULL CHECK (balance >= 0)))");
    db.ask(R"(CREATE TABLE transfer (payer int REFERENCES account, payee int REFERENCES account,
                                     amount int CHECK (amount > 0)))");
    Accounts accounts{db.ask(kOpen, {"Ada", "100"}), db.ask(kOpen, {"O'Neil", "0"})};
    then("the payee", db.ask("SELECT owner FROM account WHERE id = $1", {accounts.payee}))
        .eq("O'Neil");
    return accounts;
  });
  bank.cloneable();

  const auto paid = bank.when(
      "money is sent", tway::test_rows("amount", {30, 100}),
      [](Checks& then, Accounts accounts, Database& db, int amount) {
        db.ask(kTransfer, {accounts.payer, accounts.payee, std::to_string(amount)});
        then("the payer's balance", db.number(kBalance, {accounts.payer})).eq(100 - amount);
        then("the payee's balance", db.number(kBalance, {accounts.payee})).eq(amount);
        return accounts;
      });
  paid.cloneable();

  paid.when("it is sent back", [](Checks& then, const Accounts& accounts, Database& db) {
    db.ask(kTransfer, {accounts.payee, accounts.payer, db.ask(kBalance, {accounts.payee})});
    then("the payer's balance", db.number(kBalance, {accounts.payer})).eq(100);
    then("the number of transfers", db.number(kTransfers)).eq(2);
  });
  paid.when("bad amounts are sent", [](Checks& then, const Accounts& accounts, Database& db) {
    then.matrix("each is refused", tway::test_rows("amount", {-5, 0, 71}), [&](int amount) {
      return db.refusal(kTransfer, {accounts.payer, accounts.payee, std::to_string(amount)}) ==
             kCheckViolation;
    });
    then("the number of transfers", db.number(kTransfers)).eq(1);
  });
  paid.when("the payee's account is closed",
            [](Checks& then, const Accounts& accounts, Database& db) {
              then("the refusal", db.refusal(kClose, {accounts.payee})).eq(kForeignKeyViolation);
            });
  bank.when("an unused account is closed",
            [](Checks& then, const Accounts& accounts, Database& db) {
              db.ask(kClose, {accounts.payee});
              then("the number of accounts", db.number("SELECT count(*) FROM account")).eq(1);
              then("the number of databases left by other branches",
                   db.number("SELECT count(*) - 1 FROM pg_database WHERE datname LIKE 'branch%'"))
                  .eq(0);
            });
}

}  // namespace

int main(int argc, char** argv) {
  if (socket_folder() == nullptr) {
    std::cerr << "skipped: run this program through examples/trees/with_postgres\n";
    return 77;
  }
  tway::TestSuite suite;
  define(suite);
  return suite.main(argc, argv);
}
