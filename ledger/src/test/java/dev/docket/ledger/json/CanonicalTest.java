package dev.docket.ledger.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CanonicalTest {
  private static String canonical(String json) {
    return new String(Canonical.of(JsonReader.parse(json)), UTF_8);
  }

  @Test
  void namesSortByCodePointNotByUtf16Unit() {
    assertThat(canonical("{\"\\ud83d\\ude00\":1,\"\\uff21\":2,\"a\":3}"))
        .isEqualTo("{\"a\":3,\"\uff21\":2,\"\ud83d\ude00\":1}");
  }

  @Test
  void onlyQuotesBackslashesAndControlsAreEscaped() {
    assertThat(canonical("\"\\u001f\\b\\t\\n\\f\\r\\\"\\\\\\/\\u007f\\u2028\""))
        .isEqualTo("\"\\u001f\\b\\t\\n\\f\\r\\\"\\\\/\u007f\u2028\"");
  }

  @Test
  void wholeNumbersBecomeIntegersOfAnySize() {
    assertThat(canonical("[-0, 5.0, 4e0, 1e23, 123456789012345678901234567890]"))
        .isEqualTo("[0,5,4,99999999999999991611392,123456789012345678901234567890]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "0.5",
        "1e400",
        "\"\\ud800\"",
        "{\"a\":1,\"a\":1}",
        "NaN",
        "[1,]",
        "01",
        "{} {}",
        "",
        "\uFEFF{}",
        "\"\t\""
      })
  void whatHasNoCanonicalFormIsRefused(String json) {
    assertThatThrownBy(() -> canonical(json)).isInstanceOf(MalformedJsonException.class);
  }

  @ParameterizedTest
  @ValueSource(strings = {"22c0af22", "22eda08022", "22ff22", "fffe7b007d00"})
  void bytesThatAreNotUtf8AreRefused(String hex) {
    assertThatThrownBy(() -> JsonReader.parse(HexFormat.of().parseHex(hex)))
        .hasMessageContaining("UTF-8");
  }

  @Property(seed = "1", tries = 300)
  void theFormIsTheSameWhateverTheOrderAndLayoutAndReadsBack(@ForAll long seed) {
    Random random = new Random(seed);
    Map<String, Json> members = new HashMap<>();
    for (int i = random.nextInt(150); i > 0; i--) {
      members.put(
          text(random), random.nextBoolean() ? Json.of(text(random)) : Json.of(random.nextLong()));
    }
    List<String> names = new ArrayList<>(members.keySet());
    Collections.shuffle(names, random);
    String shuffled =
        names.stream()
            .map(
                name ->
                    JsonText.compact(Json.of(name)) + " : " + JsonText.compact(members.get(name)))
            .collect(Collectors.joining(",\n", "{ ", " }"));

    JsonObject read = (JsonObject) JsonReader.parse(Canonical.of(JsonReader.parse(shuffled)));

    names.sort((a, b) -> Arrays.compareUnsigned(a.getBytes(UTF_8), b.getBytes(UTF_8)));
    assertThat(IntStream.range(0, read.size()).mapToObj(read::name))
        .containsExactlyElementsOf(names);
    members.forEach((name, value) -> assertThat(read.get(name)).isEqualTo(value));
  }

  private static String text(Random random) {
    int[] alphabet = {
      0, 9, 0x1f, '"', '\\', 'a', 'b', 0x7f, 0xe9, 0x2028, 0xe000, 0xffff, 0x10000, 0x1f600
    };
    int[] chosen =
        random.ints(random.nextInt(5), 0, alphabet.length).map(i -> alphabet[i]).toArray();
    return new String(chosen, 0, chosen.length);
  }
}
