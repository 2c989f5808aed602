package dev.docket.ledger.receipt;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.ledger.chain.LedgerWriter;
import dev.docket.ledger.event.ModelResponse;
import dev.docket.ledger.event.SessionStart;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonReader;
import dev.docket.ledger.price.Bill;
import dev.docket.ledger.price.Item;
import dev.docket.ledger.price.Money;
import dev.docket.ledger.price.Rates;
import dev.docket.ledger.price.Tariff;
import dev.docket.ledger.price.Usage;
import dev.docket.ledger.signing.Attester;
import dev.docket.ledger.text.BadInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReceiptWriterTest {
  private static final Tariff TARIFF =
      new Tariff(
          "m",
          Rates.from(
              Json.object().put("input", "1").put("cache_write", "2").put("output", "5"), Item.ALL),
          "test");

  @TempDir Path folder;

  private Json receipt(int calls, Usage usage) throws IOException {
    Path path = folder.resolve("l.jsonl");
    String head;
    try (LedgerWriter ledger = LedgerWriter.create(path, () -> {}, Clock.systemUTC())) {
      ledger.append(new SessionStart("s", "DKT-1", null, List.of(), "/", "0", Json.object()));
      Bill bill = new Bill(usage, ledger.tariffId(TARIFF));
      for (int i = 0; i < calls; i++) {
        ledger.append(
            new ModelResponse(
                "p", "m", bill, TARIFF.rates().cost(usage), Money.ZERO, null, Json.object()));
      }
      head = ledger.head();
    }
    ReceiptWriter.write(path, head, folder.resolve("r.json"), Attester.NONE);
    return JsonReader.parse(Files.readAllBytes(folder.resolve("r.json")));
  }

  @ParameterizedTest
  @CsvSource({"0,false", "3998,true", "3999,false", "4100,false"})
  void rowsHaveProofsUpTo4000Events(int calls, boolean proofs) throws IOException {
    Json appendix = receipt(calls, Usage.of(10, 0, 2)).get("appendix");
    assertThat(appendix.get("proof_included").isTrue()).isEqualTo(proofs);
    assertThat(appendix.get("usage").items())
        .hasSize(calls)
        .allMatch(row -> row.get("merkle_path").exists() == proofs);
  }

  @ParameterizedTest
  @CsvSource({"0,docket/receipt/v1,0.000020", "4,docket/receipt/v1+itemized,0.000024"})
  void theTagIsPlainOnlyWhenV1ReproducesEveryRow(long written, String tag, String cost)
      throws IOException {
    Json receipt =
        receipt(1, Usage.of(10, 0, 2).with(Item.CACHE_WRITE, written).with(Item.REASONING, 1));
    assertThat(receipt.get("format").text()).isEqualTo(tag);
    assertThat(receipt.get("totals").get("cost_usd").text()).isEqualTo(cost);
  }

  @Test
  void aLedgerThatEndsInAnotherHashGetsNoReceipt() throws IOException {
    receipt(1, Usage.of(1, 0, 1));
    assertThatThrownBy(
            () ->
                ReceiptWriter.write(
                    folder.resolve("l.jsonl"),
                    "0".repeat(64),
                    folder.resolve("other.json"),
                    Attester.NONE))
        .isInstanceOf(BadInputException.class);
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("l.jsonl", "r.json");
  }
}
