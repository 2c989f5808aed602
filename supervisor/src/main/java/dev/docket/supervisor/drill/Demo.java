package dev.docket.supervisor.drill;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.supervisor.policy.Policy;
import dev.docket.supervisor.run.Segment;
import dev.docket.verify.Report;
import dev.docket.verify.Trust;
import dev.docket.verify.Verifier;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A runaway agent meets its cap, and its receipt is verified.
 *
 * @param tampered the verdict after one byte of the ledger was changed; null if none was
 */
public record Demo(
    Segment.Closed run, long providerCalls, Report verified, @Nullable Report tampered) {
  public static Demo run(Scratch scratch, Policy policy, boolean tamper) throws IOException {
    try (FakeUpstream provider = FakeUpstream.onLoopback(12_000, 400)) {
      Segment.Closed run =
          scratch.run(policy, provider, "demo", Map.of("DOCKET_AGENT_MODE", "runaway"));
      Report verified = Verifier.verify(run.receiptFile(), Trust.NOTHING);
      if (!tamper) {
        return new Demo(run, provider.calls(), verified, null);
      }
      understate(run.ledgerFile());
      return new Demo(
          run, provider.calls(), verified, Verifier.verify(run.receiptFile(), Trust.NOTHING));
    }
  }

  /** Changes one digit: of the first call's cost, or of the cap's event if no call was made. */
  private static void understate(Path ledger) throws IOException {
    byte[] bytes = Files.readAllBytes(ledger);
    String marker = "\"cost_usd\":\"0.0";
    int digit = new String(bytes, ISO_8859_1).indexOf(marker) + marker.length();
    bytes[digit] = (byte) (bytes[digit] == '0' ? '1' : '0');
    Files.write(ledger, bytes);
  }

  /** Whether everything happened that the demonstration claims. */
  public boolean held() {
    return run.receipt().get("session").get("breached").isTruthy()
        && run.receipt().get("totals").get("calls").longOr(-1) == providerCalls
        && verified.ok()
        && (tampered == null || !tampered.ok());
  }

  public JsonObject toJson() {
    Json receipt = run.receipt();
    return Json.object()
        .put("breached", receipt.get("session").get("breached"))
        .put(
            "cache",
            receipt.get("cache") instanceof JsonObject cache
                ? cache.without("by_origin")
                : Json.ABSENT)
        .put("calls", receipt.get("totals").get("calls"))
        .put("cost_usd", receipt.get("totals").get("cost_usd"))
        .put("docket_number", receipt.get("docket_number"))
        .put("exit_code", receipt.get("session").get("exit_code"))
        .put("ok", held())
        .put("provider_calls", providerCalls)
        .put("tampered", tampered == null ? Json.ABSENT : tampered.toJson())
        .put("verified", verified.ok());
  }
}
