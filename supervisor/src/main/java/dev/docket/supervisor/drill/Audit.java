package dev.docket.supervisor.drill;

import dev.docket.gateway.admission.LedgerGuard;
import dev.docket.ledger.chain.LedgerReader;
import dev.docket.ledger.event.ModelDenied;
import dev.docket.ledger.event.ModelError;
import dev.docket.ledger.event.ModelRequest;
import dev.docket.ledger.event.ModelResponse;
import dev.docket.ledger.json.Json;
import dev.docket.verify.Report;
import dev.docket.verify.Trust;
import dev.docket.verify.Verifier;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Holds a finished run's record against the counts of those on either side of the gateway. */
public final class Audit {
  private static final Set<String> NEVER_SENT =
      Set.of("injected_fault", "client_left", "upstream_unreachable");
  private static final Set<String> UNRECORDED_REFUSALS =
      Set.of(LedgerGuard.EVENTS, LedgerGuard.BYTES, LedgerGuard.EVIDENCE);

  private Audit() {}

  /**
   * What every run must satisfy.
   *
   * @param client the client's own count; absent if it kept none
   * @param providerCalls the provider's; null if it is not ours to ask
   */
  public static List<Finding> of(Path receiptFile, Json client, @Nullable Long providerCalls)
      throws IOException {
    Report report = Verifier.verify(receiptFile, Trust.NOTHING);
    List<Finding> findings = new ArrayList<>();
    findings.add(
        Finding.equal(
            "the receipt verifies against its ledger",
            "yes",
            report.ledger() == null
                ? "no ledger"
                : report.ok() ? "yes" : report.failures().get(0).name() + " fails"));
    if (report.ledger() == null) {
      return findings;
    }
    long[] unsent = new long[1];
    LedgerReader.read(
        report.ledger(),
        event ->
            unsent[0] +=
                event.is(ModelError.TYPE)
                        && NEVER_SENT.contains(event.data().get("code").textOr(""))
                    ? 1
                    : 0);
    Json events = report.receipt().get("event_counts");
    long requests = events.get(ModelRequest.TYPE).longOr(0);
    long hits = events.get(ModelResponse.REPLAYED).longOr(0);
    long delivered = events.get(ModelResponse.TYPE).longOr(0) + hits;
    // When a connection breaks, neither side can know how far the call got.
    long broken = client.get("errors").get("broken").longOr(0);
    boolean recovered = report.receipt().get("session").get("recovered").isTrue();
    if (providerCalls != null) {
      findings.add(
          Finding.between(
              "calls that the ledger says were sent",
              providerCalls,
              providerCalls + (recovered ? broken : 0),
              requests - unsent[0]));
    }
    if (client.exists()) {
      long recordable =
          client.get("attempts").longOr(0)
              - client.get("errors").get("unreachable").longOr(0)
              - UNRECORDED_REFUSALS.stream()
                  .mapToLong(code -> client.get("refusals").get(code).longOr(0))
                  .sum();
      // An agent that was stopped may not have counted its last call.
      long uncounted = client.get("stopped").isTrue() ? 1 : 0;
      long answered = client.get("answered").longOr(0);
      findings.add(
          Finding.between(
              "attempts in the ledger",
              recordable - (recovered ? broken : 0),
              recordable + uncounted,
              requests + hits + events.get(ModelDenied.TYPE).longOr(0)));
      findings.add(
          Finding.between(
              "answers billed or replayed", answered, answered + broken + uncounted, delivered));
    }
    return findings;
  }
}
