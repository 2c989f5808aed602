package dev.docket.supervisor.cli;

import dev.docket.ledger.json.Json;
import dev.docket.supervisor.policy.Keys;
import dev.docket.supervisor.policy.Kind;
import java.math.BigDecimal;
import java.util.List;
import picocli.CommandLine.Option;

/** The flags for the caps, the models and the files. */
final class PolicyFlags extends KeySetter {
  @Option(names = "--max-usd", paramLabel = "AMOUNT", order = 10, description = "Dollar cap.")
  void maxUsd(String value) {
    set("--max-usd", Keys.MAX_USD, Json.of(value));
  }

  @Option(
      names = "--max-tokens",
      paramLabel = "N",
      order = 11,
      description = "Cap on input plus output tokens.")
  void maxTokens(String value) {
    set("--max-tokens", Keys.MAX_TOKENS, Json.of(value));
  }

  @Option(names = "--max-calls", paramLabel = "N", order = 12, description = "Cap on model calls.")
  void maxCalls(String value) {
    set("--max-calls", Keys.MAX_CALLS, Json.of(value));
  }

  @Option(
      names = "--max-tool-calls",
      paramLabel = "N",
      order = 12,
      description = "Cap on MCP tool calls.")
  void maxToolCalls(String value) {
    set("--max-tool-calls", Keys.MAX_TOOL_CALLS, Json.of(value));
  }

  @Option(names = "--max-minutes", paramLabel = "M", order = 13, description = "Wall-clock cap.")
  void maxMinutes(String value) {
    BigDecimal minutes =
        Flags.parse(command, "--max-minutes", () -> Kind.POSITIVE.parse(Json.of(value)));
    set("--max-minutes", Keys.MAX_WALL_SECONDS, Json.of(minutes.multiply(BigDecimal.valueOf(60))));
  }

  @Option(
      names = "--on-breach",
      paramLabel = "kill|deny",
      order = 14,
      description = "Stop the agent at a cap (the default), or only refuse its calls.")
  void onBreach(String value) {
    set("--on-breach", Keys.ON_BREACH, Json.of(value));
  }

  @Option(
      names = "--hard-cap",
      order = 15,
      description = "Never cross a cap: a call goes only if its worst case fits.")
  void hardCap(boolean on) {
    set("--hard-cap", Keys.HARD, Json.of(on));
  }

  @Option(
      names = "--budget-mode",
      paramLabel = "usd|quota",
      order = 16,
      description = "With quota, count tokens and calls and claim no dollars.")
  void budgetMode(String value) {
    set("--budget-mode", Keys.BUDGET_MODE, Json.of(value));
  }

  @Option(
      names = "--free",
      paramLabel = "GLOB",
      order = 17,
      description = "Models that cost you nothing, as MODEL or UPSTREAM/MODEL. Repeatable.")
  void free(List<String> globs) {
    if (!globs.isEmpty()) {
      set("--free", Keys.MODELS_FREE, Json.strings(globs));
    }
  }

  @Option(
      names = "--pool",
      paramLabel = "NAME",
      order = 18,
      description = "Draw on a budget that runs share; see `docket pool`.")
  void pool(String value) {
    set("--pool", Keys.POOL, Json.of(value));
  }

  @Option(
      names = "--snapshot",
      order = 26,
      description = "Copy the watched files first, so that `docket restore` can undo the run.")
  void snapshot(boolean on) {
    set("--snapshot", Keys.SNAPSHOT, Json.of(on));
  }

  @Option(
      names = "--snapshot-max-bytes",
      paramLabel = "N",
      order = 27,
      description = "Refuse the run if its snapshot needs more new bytes. Default: 64 MiB.")
  void snapshotMaxBytes(String value) {
    set("--snapshot-max-bytes", Keys.SNAPSHOT_MAX_BYTES, Json.of(value));
  }

  @Option(
      names = "--rollback-on-breach",
      order = 28,
      description = "Take a snapshot, and put the files back if a cap is crossed.")
  void rollbackOnBreach(boolean on) {
    set("--rollback-on-breach", Keys.ROLLBACK_ON_BREACH, Json.of(on));
  }

  @Option(
      names = "--tls-ca",
      paramLabel = "HOST=FILE",
      order = 50,
      description = "A PEM file of CAs to trust for one host. Repeatable.")
  void tlsCa(List<String> entries) {
    if (!entries.isEmpty()) {
      set("--tls-ca", Keys.TLS_CA, Json.strings(entries));
    }
  }

  @Option(
      names = "--tls-key",
      paramLabel = "HOST=FILE",
      order = 51,
      description = "A PKCS#12 client certificate for one host. Repeatable.")
  void tlsKey(List<String> entries) {
    if (!entries.isEmpty()) {
      set("--tls-key", Keys.TLS_KEY, Json.strings(entries));
    }
  }

  @Option(
      names = "--no-java-agent",
      order = 52,
      description = "Do not put the Java agent into the JVMs that the command starts.")
  void noJavaAgent(boolean off) {
    set("--no-java-agent", Keys.JAVA_AGENT, Json.of(!off));
  }
}
