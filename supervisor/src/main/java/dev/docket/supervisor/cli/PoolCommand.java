package dev.docket.supervisor.cli;

import static java.util.Objects.requireNonNull;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.price.Money;
import dev.docket.ledger.text.Secrets;
import dev.docket.supervisor.policy.Keys;
import dev.docket.supervisor.policy.Kind;
import dev.docket.supervisor.policy.Policy;
import dev.docket.supervisor.policy.PolicyFile;
import dev.docket.supervisor.policy.PoolSettings;
import dev.docket.supervisor.pool.PoolTerms;
import dev.docket.supervisor.pool.Pools;
import dev.docket.supervisor.report.PoolText;
import dev.docket.supervisor.run.ExitCode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "pool",
    header = "Show, create or change a budget that many runs share.",
    footer =
        "%nExamples:%n  docket pool team --max-usd 50 --period day%n  docket pool -p docket.toml")
final class PoolCommand implements Callable<Integer> {
  @Spec private @Nullable CommandSpec command;

  @Parameters(
      arity = "0..1",
      paramLabel = "NAME",
      description = "Default: the policy's pool, or else every pool.")
  private @Nullable String name;

  @Option(
      names = {"-p", "--policy"},
      paramLabel = "FILE",
      description = "Take the pool's name and store from a policy.")
  private @Nullable Path policyFile;

  @Option(names = "--max-usd", paramLabel = "AMOUNT", description = "Set the dollars for a period.")
  private @Nullable String max;

  @Option(
      names = "--period",
      paramLabel = "day|week|month",
      description = "Set the period, in UTC.")
  private @Nullable String period;

  @Option(
      names = "--settle",
      paramLabel = "RUN",
      description = "End the lease of a run whose ledger is lost.")
  private @Nullable String settle;

  @Option(
      names = "--spent",
      paramLabel = "AMOUNT",
      description = "With --settle, all that the run spent. Default: all that it had leased.")
  private @Nullable String spent;

  @Option(names = "--json", description = "Print JSON.")
  private boolean json;

  @Mixin private PoolStoreFlag store = new PoolStoreFlag();

  @Override
  public Integer call() throws IOException {
    Policy policy =
        (policyFile == null ? Policy.DEFAULT : PolicyFile.load(policyFile))
            .overriddenBy(store.policy());
    String chosen = name == null ? policy.find(Keys.POOL) : parse("NAME", PoolSettings.NAME, name);
    if (spent != null && settle == null) {
      throw usage("--spent needs --settle RUN");
    } else if (chosen == null && (max != null || period != null || settle != null)) {
      throw usage("name the pool to change");
    }
    List<JsonObject> shown = new ArrayList<>();
    try (Pools pools = new Pools(policy.find(Keys.POOL_STORE), System.getenv(), new Secrets())) {
      if (chosen != null) {
        change(pools, chosen);
      }
      for (String each : chosen == null ? pools.names() : List.of(chosen)) {
        shown.add(pools.describe(each));
      }
    }
    if (json) {
      Console.json(chosen == null ? Json.array(shown, pool -> pool) : shown.get(0));
    } else {
      Console.out(PoolText.of(shown));
    }
    return ExitCode.OK;
  }

  private void change(Pools pools, String pool) throws IOException {
    Money total = parse("--spent", Kind.MONEY, spent);
    if (max != null || period != null) {
      pools.define(
          new PoolTerms(
              pool,
              parse("--max-usd", Kind.MONEY, max),
              parse("--period", PoolSettings.PERIOD, period)));
    }
    if (settle != null) {
      pools.settle(pool, settle, total);
    }
  }

  private <T> @Nullable T parse(String flag, Kind<T> kind, @Nullable String value) {
    return value == null ? null : Flags.parse(command, flag, kind, value);
  }

  private ParameterException usage(String message) {
    return new ParameterException(requireNonNull(command).commandLine(), message);
  }
}
