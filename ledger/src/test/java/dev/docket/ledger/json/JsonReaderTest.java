package dev.docket.ledger.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonReaderTest {
  private static JsonReader.Spelled spelled(String text) {
    byte[] padded = ("xx" + text + "é").getBytes(UTF_8);
    return JsonReader.spelled(padded, 2, padded.length - 4);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "0",
        "-10",
        "999",
        "true",
        "false",
        "null",
        "\"a b\"",
        "[]",
        "{}",
        "[1,[2],{}]",
        "{\"a\":1,\"bc\":{\"d\":[]}}"
      })
  void canonicalAsciiIsSpelledPlainly(String text) {
    assertThat(spelled(text)).isEqualTo(new JsonReader.Spelled(JsonReader.parse(text), true));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-0",
        "1e2",
        "[ ]",
        "1 ",
        "\"\\n\"",
        "\"é\"",
        "{\"b\":1,\"a\":2}",
        "[{\"b\":1,\"a\":2}]"
      })
  void anythingElseIsNot(String text) {
    assertThat(spelled(text)).isEqualTo(new JsonReader.Spelled(JsonReader.parse(text), false));
  }

  /** An overlong slash, at each place within and after the words that are read at once. */
  @Test
  void aBadByteIsFoundWhereverItStands() {
    for (int at = 1; at < 18; at++) {
      byte[] text = ("\"" + "a".repeat(18) + "\"").getBytes(UTF_8);
      text[at] = (byte) 0xc0;
      text[at + 1] = (byte) 0xaf;
      assertThatThrownBy(() -> JsonReader.parse(text)).hasMessageContaining("UTF-8");
      assertThatThrownBy(() -> JsonReader.spelled(text, 0, text.length))
          .hasMessageContaining("UTF-8");
    }
  }

  @Test
  void aNameRepeatedInALargeUnsortedObjectIsFound() {
    String members =
        IntStream.range(0, 200)
            .mapToObj(i -> "\"" + (999 - i) + "\":0,")
            .collect(Collectors.joining());

    assertThatThrownBy(() -> JsonReader.parse("{" + members + "\"801\":0}"))
        .hasMessageContaining("\"801\" is repeated");
  }

  @Test
  void aMillionValuesAreReadAndOneMoreIsRefused() {
    String most = "[" + "0,".repeat(JsonReader.MAX_VALUES - 2);

    assertThat(JsonReader.parse(most + "0]").items().size()).isEqualTo(JsonReader.MAX_VALUES - 1);
    assertThatThrownBy(() -> JsonReader.parse(most + "0,0]"))
        .hasMessageContaining("over the limit");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"0|-1", "0.0|0.5", "\"\"|\"0\"", "[]|[0]", "{}|{\"a\":0}", "false|true", "null|1"})
  void whatIsEmptyOrZeroIsNotTruthy(String empty, String full) {
    assertThat(JsonReader.parse(empty).isTruthy()).isFalse();
    assertThat(JsonReader.parse(full).isTruthy()).isTrue();
  }

  @Test
  void onlyAsciiAmountsOfASafeSizeAreDecimals() {
    assertThat(Json.of("1e200").decimal()).isEqualByComparingTo("1e200");
    assertThat(Json.of("1".repeat(200)).decimal()).isNotNull();
    assertThat(Stream.of("1e201", "1".repeat(201), "\u0663").map(text -> Json.of(text).decimal()))
        .containsOnlyNulls();
  }
}
