package dev.docket.ledger.chain;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.ledger.json.Canonical;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.json.JsonReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class LedgerReaderTest {
  private static final List<String> VALUES =
      List.of(
          "0",
          "-0",
          "10",
          "-10",
          "9223372036854775807",
          "-9223372036854775808",
          "99999999999999999999",
          "1e2",
          "100.0",
          "true",
          "false",
          "null",
          "{}",
          "[]",
          "{ }",
          "[1,[2,{}]]",
          "[1, 2]",
          "\"\"",
          "\"a\"",
          "\"\\u0061\"",
          "\"\\/\"",
          "\"\\n\"",
          "\"\\u000a\"",
          "\"\\u001F\"",
          "\"é\"",
          "\"\u007f\"",
          "\",\\\"hash\\\":\"",
          "{\"a\":1,\"b\":2}",
          "{\"b\":1,\"a\":2}",
          "{\"hash\":\"x\"}",
          "{\"\\u0061\":1}");

  private static String any(Random random) {
    return VALUES.get(random.nextInt(VALUES.size()));
  }

  /** A plainly spelled line is hashed as it stands, and any other by way of its canonical form. */
  @Property(seed = "2", tries = 5000)
  void anEventsHashIsThatOfItsCanonicalFormHoweverItIsSpelled(@ForAll long seed)
      throws IOException {
    Random random = new Random(seed);
    List<String> members =
        new ArrayList<>(
            List.of(
                "\"data\":"
                    + (random.nextInt(4) == 0 ? any(random) : "{\"k\":" + any(random) + "}"),
                "\"hash\":" + (random.nextInt(4) == 0 ? any(random) : "\"ab\""),
                "\"prev\":\"cd\"",
                "\"seq\":" + List.of("0", "0", "0", "-0", "0.0", "\"0\"").get(random.nextInt(6)),
                "\"ts\":\"t\"",
                "\"type\":" + (random.nextInt(4) == 0 ? any(random) : "\"note\"")));
    switch (random.nextInt(12)) {
      case 0 -> Collections.shuffle(members, random);
      case 1 -> members.remove(random.nextInt(2));
      case 2 -> members.set(1, "\"hidden\":1");
      case 3 -> members.add("\"x\":1");
      default -> {}
    }
    String line = "{" + String.join(",", members) + "}" + (random.nextInt(12) == 0 ? "\r\n" : "\n");
    List<Entry> read = new ArrayList<>();

    LedgerFacts facts =
        LedgerReader.read(new ByteArrayInputStream(line.getBytes(UTF_8)), read::add);

    JsonObject event = (JsonObject) JsonReader.parse(line);
    Json hashed =
        event
            .without("hash", "hidden", "x")
            .put("seq", 0)
            .put("data", event.get("data").isTruthy() ? event.get("data") : Json.object());
    assertThat(facts.head()).as(line).isEqualTo(Canonical.digest(hashed));
    assertThat(read).singleElement().extracting(Entry::data).isEqualTo(hashed.get("data"));
  }
}
