package dev.docket.ledger.json;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class BytesTest {
  private static final List<String> PIECES =
      List.of("a", "abc", "\\\"", "\\\\", "\\n", "é", "\u00a2", "\u0722");

  @Property(seed = "5", tries = 3000)
  void aStringEndsAtItsFirstQuoteThatIsNotEscaped(@ForAll long seed) {
    Random random = new Random(seed);
    String before = "\\".repeat(random.nextInt(9));
    String open =
        before
            + '"'
            + random
                .ints(random.nextInt(30), 0, PIECES.size())
                .mapToObj(PIECES::get)
                .collect(Collectors.joining());
    byte[] bytes =
        (open + '"' + ",\"more\"".repeat(random.nextInt(3))).getBytes(StandardCharsets.UTF_8);
    int close = open.getBytes(StandardCharsets.UTF_8).length;

    assertThat(Bytes.closingQuote(bytes, before.length(), bytes.length)).isEqualTo(close);
    assertThat(Bytes.closingQuote(bytes, before.length(), close)).isEqualTo(close);
  }
}
