package dev.docket.it.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.json.JsonReader;
import dev.docket.ledger.price.Item;
import dev.docket.ledger.price.Money;
import dev.docket.ledger.receipt.DocketDirectory;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;

/** An invented exchange with a provider, and the tokens and cost that it must come to. */
public record MeteringCase(String name, Json json) {
  private static final Path FOLDER =
      Needs.ROOT.resolve("integration-tests/src/test/resources/metering");

  /** How the provider's bytes arrive. */
  public enum Delivery {
    WHOLE,
    BYTE_BY_BYTE,
    GZIPPED
  }

  public static List<MeteringCase> all() {
    return DocketDirectory.list(FOLDER, ".json").stream()
        .map(file -> named(file.getFileName().toString().replace(".json", "")))
        .toList();
  }

  public static MeteringCase named(String name) {
    return new MeteringCase(name, JsonReader.parse(Sandbox.read(FOLDER.resolve(name + ".json"))));
  }

  public void answer(StubServer.Wire wire, Delivery delivery) throws IOException {
    Json response = json.get("response");
    Map<String, String> headers = new TreeMap<>();
    ((JsonObject) response.get("headers"))
        .forEach((header, value) -> headers.put(header, value.text()));
    byte[] body = response.get("body").text().getBytes(UTF_8);
    if (delivery == Delivery.GZIPPED) {
      body = gzip(body);
      headers.put("content-encoding", "gzip");
    }
    wire.head((int) response.get("status").longOr(0), headers);
    int step = delivery == Delivery.BYTE_BY_BYTE ? 1 : body.length;
    for (int at = 0; at < body.length; at += step) {
      wire.chunk(Arrays.copyOfRange(body, at, at + step));
    }
    wire.end();
  }

  public static byte[] gzip(byte[] bytes) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(bytes);
    }
    return packed.toByteArray();
  }

  /** Holds a receipt's row against the expected figures. */
  public void check(Json row) {
    Json expect = json.get("expect");
    assertThat(row.get("model")).as(name).isEqualTo(expect.get("model"));
    assertThat(row.get("usage_source")).as(name).isEqualTo(expect.get("usage_source"));
    for (Item item : Item.ALL) {
      if (expect.get(item.countName()) instanceof Json.Whole count) {
        assertThat(row.get(item.countName()).longOr(0))
            .as("%s: %s", name, item)
            .isEqualTo(count.value());
      }
    }
    if (expect.get("cost_usd").exists()) {
      assertThat(Money.from(row.get("cost_usd")))
          .as(name)
          .isEqualTo(Money.from(expect.get("cost_usd")).rounded());
    } else {
      assertThat(
              Stream.of("input_tokens", "output_tokens", "cost_usd")
                  .map(row::get)
                  .map(Json::decimal))
          .as(name)
          .allMatch(value -> value.signum() > 0);
    }
  }
}
