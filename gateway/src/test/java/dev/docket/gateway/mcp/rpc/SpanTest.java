package dev.docket.gateway.mcp.rpc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.ledger.json.JsonReader;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class SpanTest {
  private static final List<String> SCALARS =
      List.of(
          "0",
          "-1.50e+3",
          "true",
          "null",
          "\"\"",
          "\"é😀\\\\\"",
          "\"a\\\"],}\\u00e9\"",
          "123456789012345678901234567890");

  /** A value as it is spelled, and the values inside it. */
  private record Sample(String text, List<Sample> parts) {}

  @Property(seed = "4", tries = 300)
  void everyValueIsFoundAsItWasSpelled(@ForAll long seed) {
    Sample sample = sample(new Random(seed), 5);
    check(Span.strict((" " + sample.text() + "\r").getBytes(UTF_8)), sample);
  }

  private static void check(Span span, Sample sample) {
    assertThat(span.toString()).isEqualTo(sample.text());
    List<Span> parts = span.isArray() ? span.items() : List.copyOf(span.members().values());
    assertThat(parts).hasSameSizeAs(sample.parts());
    for (int i = 0; i < parts.size(); i++) {
      check(parts.get(i), sample.parts().get(i));
    }
    if (span.isString()) {
      assertThat(span.text()).isEqualTo(JsonReader.parse(sample.text()).text());
    }
  }

  private static Sample sample(Random random, int depth) {
    if (depth == 0 || random.nextInt(4) == 0) {
      return new Sample(SCALARS.get(random.nextInt(SCALARS.size())), List.of());
    }
    boolean object = random.nextBoolean();
    String space = List.of("", " ", "\n\t").get(random.nextInt(3));
    StringJoiner text =
        new StringJoiner(
            space + "," + space, (object ? "{" : "[") + space, space + (object ? "}" : "]"));
    List<Sample> parts =
        Stream.generate(() -> sample(random, depth - 1)).limit(random.nextInt(4)).toList();
    for (int i = 0; i < parts.size(); i++) {
      text.add((object ? "\"é" + i + "\"" + space + ":" + space : "") + parts.get(i).text());
    }
    return new Sample(text.toString(), parts);
  }
}
