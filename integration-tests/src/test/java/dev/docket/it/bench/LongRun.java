package dev.docket.it.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.ledger.chain.LedgerWriter;
import dev.docket.ledger.event.ModelRequest;
import dev.docket.ledger.event.ModelResponse;
import dev.docket.ledger.event.PolicyApplied;
import dev.docket.ledger.event.PricesApplied;
import dev.docket.ledger.event.SessionEnd;
import dev.docket.ledger.event.SessionStart;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.json.Sha256;
import dev.docket.ledger.price.Bill;
import dev.docket.ledger.price.Money;
import dev.docket.ledger.price.PriceTable;
import dev.docket.ledger.price.Service;
import dev.docket.ledger.price.Tariff;
import dev.docket.ledger.price.Usage;
import dev.docket.ledger.receipt.DocketDirectory;
import dev.docket.ledger.receipt.ReceiptWriter;
import dev.docket.ledger.signing.Attester;
import dev.docket.supervisor.policy.Keys;
import dev.docket.supervisor.policy.Policy;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;

/** Writes the ledger and receipt of a long run without making its calls. */
final class LongRun {
  private LongRun() {}

  /** Gives the receipt's path. Each call is two events, shaped as the gateway writes them. */
  static Path write(DocketDirectory directory, String number, int calls, Attester attester)
      throws IOException {
    Random random = new Random(calls);
    String session = Sha256.hex(number.getBytes(UTF_8)).substring(0, 12);
    PriceTable table = Tables.BUNDLED;
    Money spent = Money.ZERO;
    String head;
    try (LedgerWriter ledger =
        LedgerWriter.create(directory.ledger(session), directory::prepare, Clock.systemUTC())) {
      ledger.append(
          new SessionStart(
              session, number, "bench", List.of("agent"), "/srv/agent", "bench", Json.object()));
      ledger.append(
          new PolicyApplied(
              Policy.DEFAULT.with(Keys.MAX_USD, Json.of(1_000_000)).document(), null));
      ledger.append(new PricesApplied(table.origin(), table.asOf(), Tables.DIGEST));
      for (int call = 1; call <= calls; call++) {
        String model = Tables.MODELS.get(random.nextInt(Tables.MODELS.size()));
        Usage usage =
            Usage.of(2000 + random.nextInt(50_000), random.nextInt(2000), random.nextInt(2000));
        Tariff tariff = Tables.TARIFFS.get(model);
        Bill bill = new Bill(usage, ledger.tariffId(tariff));
        Money cost = tariff.rates().cost(usage);
        spent = spent.plus(cost);
        String digest = Sha256.hex(Integer.toString(call).getBytes(UTF_8));
        ModelRequest.Wire wire =
            new ModelRequest.Wire(
                "POST",
                "/v1/chat/completions",
                false,
                digest.substring(0, 16),
                digest,
                usage.input() * 4,
                null);
        ledger.append(
            new ModelRequest(call, "openai", model, wire, bill, cost.times(9), List.of()));
        JsonObject seen =
            Json.object()
                .put("call", call)
                .put("latency_ms", 200 + random.nextInt(9000))
                .put("response_bytes", usage.output() * 4)
                .put("status", 200)
                .put("streaming", false);
        ledger.append(new ModelResponse("openai", model, bill, cost, spent, null, seen));
      }
      ledger.append(new SessionEnd(0L, Duration.ofSeconds(60), null, false, spent, false));
      head = ledger.head();
    }
    ReceiptWriter.write(directory.ledger(session), head, directory.receipt(number), attester);
    return directory.receipt(number);
  }

  private static final class Tables {
    static final PriceTable BUNDLED = PriceTable.bundled();
    static final String DIGEST = BUNDLED.digest();
    static final List<String> MODELS = List.of("gpt-5.4", "gpt-5.4-mini", "gpt-4o-mini");
    static final Map<String, Tariff> TARIFFS =
        MODELS.stream()
            .collect(
                Collectors.toMap(
                    model -> model,
                    model ->
                        BUNDLED
                            .find(List.of("openai"), model)
                            .tariff(Instant.now(), Service.STANDARD, 0)));
  }
}
