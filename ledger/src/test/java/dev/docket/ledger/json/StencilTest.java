package dev.docket.ledger.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class StencilTest {
  private static final Skim SKIM = new Skim(Set.of("pad"), Set.of("args"));
  private static final String SHAPE =
      "{\"z\":%s,\"pad\":[%s,{\"x\":%s}], \"a\":[{\"b\" : %s},%s],\"args\":{\"pad\":%s},\"e\":[]}";
  private static final List<String> ALIKE =
      List.of(
          "\"\"",
          "\"a\"",
          "\"ab\"",
          "\"a\\\"\"",
          "\"\\\\\"",
          "\"é\\n\"",
          "\"\\u0041\"",
          "\"}],\"",
          "0",
          "1",
          "12",
          "999999999999999999",
          "9999999999999999999");
  private static final List<String> ODD =
      List.of(
          "",
          "-1",
          "1.5",
          "1e3",
          "01",
          "null",
          "true",
          "{}",
          "[1]",
          "\"a",
          "\"\\x\"",
          "\"\t\"",
          "\"a\\\"",
          "1,\"z\":2",
          "\"a\"\"b\"",
          "1 ");

  @Property(seed = "3", tries = 2000)
  void aTextThatDiffersInStringsAndCountsIsReadAsTheParserReadsIt(@ForAll long seed) {
    Random random = new Random(seed);
    byte[] first = text(random, 0);
    Stencil stencil = stencil(first);
    for (int i = 0; i < 5; i++) {
      byte[] later = text(random, 0);
      assertThat(read(stencil, later)).isEqualTo(parse(later));
    }
    assertThat(read(stencil, first)).isEqualTo(parse(first));
  }

  @Property(seed = "4", tries = 20_000)
  void noTextIsReadOtherwiseThanByTheParser(@ForAll long seed) {
    Random random = new Random(seed);
    byte[] first = text(random, 1);
    byte[] later = text(random, 1);
    if (random.nextBoolean()) {
      later[random.nextInt(later.length)] = (byte) random.nextInt(256);
    }
    later =
        Arrays.copyOf(
            later, random.nextInt(9) == 0 ? random.nextInt(later.length + 2) : later.length);
    Stencil stencil = stencil(parse(first) == null ? text(random, 0) : first);
    assertThat(read(stencil, later)).isIn(null, parse(later));
  }

  /** So many in ten of its values are neither strings nor counts. */
  private static byte[] text(Random random, int odd) {
    return SHAPE
        .formatted(
            Stream.generate(() -> random.nextInt(10) < odd ? ODD : ALIKE)
                .limit(6)
                .map(kind -> kind.get(random.nextInt(kind.size())))
                .toArray())
        .getBytes(UTF_8);
  }

  private static Stencil stencil(byte[] text) {
    return new Stencil(padded(text), 1, text.length, parse(text));
  }

  private static Json read(Stencil stencil, byte[] text) {
    return stencil.read(padded(text), 1, text.length);
  }

  private static byte[] padded(byte[] text) {
    return ByteBuffer.allocate(text.length + 2).put((byte) '"').put(text).put((byte) '"').array();
  }

  private static Json parse(byte[] text) {
    try {
      return JsonReader.skim(text, 0, text.length, SKIM);
    } catch (MalformedJsonException e) {
      return null;
    }
  }
}
