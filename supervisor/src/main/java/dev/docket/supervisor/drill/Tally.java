package dev.docket.supervisor.drill;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.ledger.chain.PrivateFiles;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.receipt.Latencies;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;

/** A client's own count of what it saw on the wire, to hold against the ledger. */
public final class Tally {
  /** The variable that names a file in which a bundled agent leaves its count. */
  public static final String FILE_VARIABLE = "DOCKET_CHAOS_REPORT";

  private final Map<String, Long> refusals = new TreeMap<>();
  private final Map<String, Long> errors = new TreeMap<>();
  private final Latencies latencies = new Latencies();
  private long attempts;
  private long answered;

  synchronized void add(GatewayClient.Answer answer) {
    attempts++;
    if (answer.status() == 200) {
      answered++;
      latencies.add(Json.of(answer.millis()));
    } else if (answer.refusal() != null) {
      refusals.merge(answer.refusal(), 1L, Long::sum);
    } else {
      errors.merge(
          answer.status() > 0
              ? Integer.toString(answer.status())
              : answer.status() == 0 ? "broken" : "unreachable",
          1L,
          Long::sum);
    }
  }

  public synchronized boolean hasErrors() {
    return !errors.isEmpty();
  }

  public synchronized JsonObject toJson() {
    JsonObject refused = Json.object();
    JsonObject failed = Json.object();
    refusals.forEach(refused::put);
    errors.forEach(failed::put);
    return Json.object()
        .put("answered", answered)
        .put("attempts", attempts)
        .put("errors", failed)
        .put("latency", latencies.toJson())
        .put("refusals", refused);
  }

  /** Leaves the count where a drill has asked for it, if one has. */
  void report(Map<String, String> environment) throws IOException {
    String file = environment.get(FILE_VARIABLE);
    if (file != null) {
      PrivateFiles.replace(Path.of(file), out -> out.write(toJson().toString().getBytes(UTF_8)));
    }
  }
}
