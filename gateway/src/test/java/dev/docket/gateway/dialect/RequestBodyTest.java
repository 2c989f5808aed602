package dev.docket.gateway.dialect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.json.JsonReader;
import dev.docket.ledger.json.JsonText;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RequestBodyTest {
  private static RequestBody body(String json) {
    byte[] padded = ("xx" + json.replace('\'', '"') + "yy").getBytes(UTF_8);
    return new RequestBody(padded, 2, padded.length - 4);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "{}|{'a':{'b':1}}",
        "{ 'x' : 0.10 }|{ 'x' : 0.10 ,'a':{'b':1}}",
        "{'a' : null , 'x':'é,'}|{'a' : {'b':1} , 'x':'é,'}",
        "{'x':[1], 'a':{'c':2.50}}|{'x':[1], 'a':{'b':1,'c':2.50}}"
      })
  void anEditKeepsEveryOtherByte(String before, String after) {
    assertThat(UTF_8.decode(body(before).with(Map.of("a.b", Json.of(1)))).toString())
        .isEqualTo(after.replace('\'', '"'));
  }

  @Property(seed = "8", tries = 300)
  void membersAreFoundPastStringsOfAnyLengthAndContent(@ForAll long seed) {
    Random random = new Random(seed);
    JsonObject request = Json.object();
    for (String name : List.of("a", "model", "n", "z")) {
      String text =
          random
              .ints(random.nextInt(600), 0, 6)
              .mapToObj(i -> "\\\"x,}é".substring(i, i + 1))
              .collect(Collectors.joining());
      request.put(name, random.nextBoolean() ? Json.of(text) : Json.strings(List.of(text, text)));
    }
    RequestBody body = body(JsonText.pretty(request));

    request.forEach((name, value) -> assertThat(body.member(name)).isEqualTo(value));
    assertThat(JsonReader.parse(body.with(Map.of("n", Json.of(2), "o", Json.TRUE)).array()))
        .isEqualTo(request.put("n", 2).put("o", true));
  }

  @Test
  void theFingerprintIgnoresOnlyVolatileMembers() {
    String plain = body("{'model':'m','messages':['a']}").fingerprint("/p");
    assertThat(body("{'user':'u','model':'m','messages':['a'],'stream':true}").fingerprint("/p"))
        .isEqualTo(plain)
        .hasSize(16);
    assertThat(body("{'model':'m','messages':['b']}").fingerprint("/p")).isNotEqualTo(plain);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "{'tools':[{'type':'function','name':'web_search','parameters':{'url':'x','type':'mcp'}}]}|false|false",
        "{'tools':[{'type':'web_search_20250305'}]}|false|true",
        "{'tools':[{'googleSearch':{}}]}|false|true",
        "{'previous_response_id':'r'}|true|false",
        "{'previous_response_id':null}|false|false",
        "{'messages':[{'content':[{'image_url':{'url':'u'}}]}]}|true|false",
        "{'messages':[|true|false"
      })
  void inputBeyondTheRequestIsNoticed(String json, boolean refers, boolean hosted) {
    assertThat(body(json).refersElsewhere()).isEqualTo(refers);
    assertThat(body(json).usesHostedTools()).isEqualTo(hosted);
  }
}
