package dev.docket.supervisor.cli;

import static java.util.Objects.requireNonNull;

import dev.docket.ledger.json.Json;
import dev.docket.supervisor.policy.Keys;
import dev.docket.supervisor.pool.StoreAddress;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The flag that says where pools are kept. */
final class PoolStoreFlag extends KeySetter {
  @Option(
      names = "--pool-store",
      paramLabel = "URL",
      order = 19,
      description = "Keep pools in PostgreSQL. Its password goes in DOCKET_POOL_PASSWORD.")
  void store(String url) {
    set("--pool-store", Keys.POOL_STORE, Json.of(url));
    if (policy().get(Keys.POOL_STORE).hasPassword()) {
      throw new ParameterException(
          requireNonNull(command).commandLine(),
          "--pool-store takes no password, since every process can read a command line; put it in "
              + StoreAddress.PASSWORD_VARIABLE);
    }
  }
}
