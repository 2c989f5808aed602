package dev.docket.supervisor.pool;

import dev.docket.supervisor.workspace.scan.Change;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;

/** Pools as rows in PostgreSQL. It keeps nothing in the session, and is for one thread. */
final class PostgresStore implements PoolStore {
  /** The statements that lead from each version of the schema to the next. Only add to them. */
  private static final List<String> MIGRATIONS =
      List.of(
          "CREATE TABLE docket_schema (version integer NOT NULL);"
              + " INSERT INTO docket_schema VALUES (0);"
              + " CREATE TABLE docket_pools (name text PRIMARY KEY, state text NOT NULL)");

  /** A client that freezes must not keep the lock, and a grant must outlive a crash. */
  private static final String LOCK =
      "SET TRANSACTION ISOLATION LEVEL READ COMMITTED; SET LOCAL synchronous_commit = on; SET LOCAL"
          + " idle_in_transaction_session_timeout = '10s'; SET LOCAL lock_timeout = '12s'; SELECT"
          + " pg_advisory_xact_lock(1685021556, ?)";

  private final StoreAddress address;
  private final @Nullable String password;
  private @Nullable Connection connection;

  @FunctionalInterface
  private interface Work {
    void in(Connection transaction) throws SQLException, IOException;
  }

  PostgresStore(StoreAddress address, @Nullable String password) {
    this.address = address;
    this.password = password;
  }

  @Override
  public void change(String name, Change change) throws IOException {
    transact(
        open -> {
          lock(open, name);
          String changed;
          try (PreparedStatement read =
              open.prepareStatement(
                  "SELECT (SELECT state FROM docket_pools WHERE name = ?), clock_timestamp()")) {
            read.setString(1, name);
            try (ResultSet row = read.executeQuery()) {
              row.next();
              changed =
                  change.apply(
                      row.getString(1), row.getObject(2, OffsetDateTime.class).toInstant());
            }
          }
          if (changed != null) {
            try (PreparedStatement write =
                open.prepareStatement(
                    "INSERT INTO docket_pools VALUES (?, ?)"
                        + " ON CONFLICT (name) DO UPDATE SET state = excluded.state")) {
              write.setString(1, name);
              write.setString(2, changed);
              write.executeUpdate();
            }
          }
        });
  }

  @Override
  public List<String> names() throws IOException {
    SortedSet<String> names = new TreeSet<>();
    transact(
        open -> {
          try (Statement query = open.createStatement();
              ResultSet rows = query.executeQuery("SELECT name FROM docket_pools")) {
            while (rows.next()) {
              names.add(rows.getString(1));
            }
          }
        });
    return List.copyOf(names);
  }

  /** A connection that was kept may have died meanwhile, so a fresh one gets a second try. */
  private void transact(Work work) throws IOException {
    boolean kept = connection != null;
    try {
      Connection open = connection == null ? connect() : connection;
      work.in(open);
      open.commit();
    } catch (SQLException e) {
      rest();
      if (!kept) {
        String reason = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
        throw new IOException(
            reason.replaceFirst("\\.$", "")
                + (reason.contains("password")
                    ? "; give the password in " + StoreAddress.PASSWORD_VARIABLE
                    : ""),
            e);
      }
      transact(work);
    } catch (IOException | RuntimeException e) {
      rest();
      throw e;
    }
  }

  private Connection connect() throws SQLException, IOException {
    Properties properties = new Properties();
    properties.putAll(
        Map.of(
            "ApplicationName", "docket",
            "connectTimeout", "5",
            "socketTimeout", "15",
            "prepareThreshold", "0"));
    properties.putAll(address.settings());
    if (password != null) {
      properties.put("password", password);
    }
    Connection open = new Driver().connect(address.jdbcUrl(), properties);
    connection = open;
    open.setAutoCommit(false);
    migrate(open);
    open.commit();
    return open;
  }

  private static void migrate(Connection open) throws SQLException, IOException {
    lock(open, "");
    try (Statement statement = open.createStatement()) {
      int version =
          number(statement, "SELECT count(to_regclass('docket_schema'))") == 0
              ? 0
              : number(statement, "SELECT max(version) FROM docket_schema");
      if (version > MIGRATIONS.size()) {
        throw new IOException("its tables were made by a newer Docket; upgrade this one");
      }
      for (; version < MIGRATIONS.size(); version++) {
        statement.execute(MIGRATIONS.get(version));
        statement.execute("UPDATE docket_schema SET version = version + 1");
      }
    }
  }

  private static int number(Statement statement, String query) throws SQLException {
    try (ResultSet row = statement.executeQuery(query)) {
      row.next();
      return row.getInt(1);
    }
  }

  private static void lock(Connection open, String name) throws SQLException {
    try (PreparedStatement lock = open.prepareStatement(LOCK)) {
      lock.setInt(1, name.hashCode());
      lock.execute();
    }
  }

  @Override
  public void rest() {
    Connection open = connection;
    connection = null;
    try {
      if (open != null) {
        open.close();
      }
    } catch (SQLException e) {
      // The server undoes whatever was not committed.
    }
  }
}
