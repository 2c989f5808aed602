package dev.docket.ledger.finding;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.ledger.chain.Entry;
import dev.docket.ledger.event.ModelDenied;
import dev.docket.ledger.event.ModelError;
import dev.docket.ledger.event.ModelRequest;
import dev.docket.ledger.event.ModelResponse;
import dev.docket.ledger.event.TariffUsed;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonReader;
import dev.docket.ledger.price.Money;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FindingsTest {
  /** A run's events, one to a word; the numbers in a word follow its colon. */
  private static Findings run(String script) {
    Findings findings = new Findings();
    AtomicLong seq = new AtomicLong();
    BiConsumer<String, String> emit =
        (type, data) ->
            findings.accept(
                new Entry(
                    seq.getAndIncrement(),
                    "",
                    type,
                    JsonReader.parse(data.replace('\'', '"')),
                    ""));
    emit.accept(
        TariffUsed.TYPE, "{'id':0,'pattern':'m','input':'2','cached_input':'0.2','output':'10'}");
    emit.accept(TariffUsed.TYPE, "{'id':1,'pattern':'m','input':'5','output':'25'}");
    emit.accept(TariffUsed.TYPE, "{'id':2,'pattern':'*','input':'20','output':'100'}");
    Deque<Long> open = new ArrayDeque<>();
    for (String word : script.split(" ", -1)) {
      String[] p = (word + "::::::").split(":", -1);
      for (int i = 0; i < (p[6].isEmpty() ? 1 : Integer.parseInt(p[6])); i++) {
        switch (p[0]) {
          case "ask" -> {
            open.push(seq.get());
            emit.accept(
                ModelRequest.TYPE, "{'call':" + seq.get() + ",'fingerprint':'" + p[1] + "'}");
          }
          case "error" -> emit.accept(ModelError.TYPE, "{}");
          case "denied" -> emit.accept(ModelDenied.TYPE, "{'code':'max_usd'}");
          case "result" -> emit.accept("tool.result", "{'result_bytes':" + p[1] + "}");
          case "violation" -> emit.accept("policy.violation", "{'rule':'" + p[1] + "'}");
          case "reported", "estimated" ->
              emit.accept(
                  ModelResponse.TYPE,
                  "{'call':%d,'usage_source':'%s','usage':{'input_tokens':%s,'cached_input_tokens':%s,'output_tokens':%s},'tariff':%s,'cost_usd':'%s'}"
                      .formatted(
                          open.isEmpty() ? 0 : open.pop(), p[0], p[1], p[2], p[3], p[4], p[5]));
          default -> emit.accept(p[0], "{}");
        }
      }
    }
    return findings;
  }

  private static List<String> rules(String script) {
    return run(script).toJson().items().stream()
        .map(finding -> finding.get("rule").text())
        .toList();
  }

  @Test
  void failuresOnBothSidesOfAnAnswerAreNoStorm() {
    assertThat(rules("error error reported:1:0:1:0:1 error error")).doesNotContain("retry-storm");
  }

  @Test
  void aCacheMissAccountsForWhatReadsWouldHaveSaved() {
    assertThat(run("reported:1024:0:1:0:1:4").attributed()).isEqualTo(Money.of("0.005529"));
  }

  /** An answer is source:input:cached:output:tariff:cost:times. */
  @ParameterizedTest
  @CsvSource({
    "runaway-loop,ask:a ask:b ask:a ask:b ask:a ask:a ask:c ask:a ask:a,ask:a ask:b ask:a ask:b"
        + " ask:a ask:a ask:b ask:a",
    "write-scope,violation:files.deny_write,violation:other fs.change",
    "tool-changed,x-docket.tool-changed,tool.call",
    "retry-storm,error ask:a error error,error error reported:1:0:1:0:1 error error",
    "cache-miss,reported:2000:0:9:0:1:4,reported:2000:0:9:0:1:3 reported:2000:1024:9:0:1:5"
        + " reported:1000:0:9:0:1:5",
    "fat-context,reported:100000:0:1:0:1,reported:99999:0:1:0:1",
    "fat-tool-payload,result:32768,result:32767",
    "policy-denials,denied,error",
    "estimated-usage,estimated:1:0:1:0:1,reported:1:0:1:0:1",
    "estimated-usage,reported:1:0:1:2:1,reported:1:0:1:1:1",
    "premium-for-small-calls,reported:1999:0:499:1:1,reported:2000:0:1:1:1 reported:1:0:500:1:1"
        + " reported:1:0:1:0:1",
    "concentration,reported:1:0:1:0:1:6,reported:1:0:1:0:1:7",
    "concentration,reported:1:0:1:0:1:4 reported:1:0:1:0:9,reported:1:0:1:0:1:3 reported:1:0:1:0:9"
  })
  void eachRuleFiresAtItsThresholdAndNotBelow(String rule, String fires, String quiet) {
    assertThat(rules(fires)).contains(rule);
    assertThat(rules(quiet)).doesNotContain(rule);
  }

  @Test
  void aLoopIsChargedItsOwnRepeatsWhenAnswersComeOutOfOrder() {
    Json loop =
        run("ask:a ask:b reported:1:0:1:0:100 reported:1:0:1:0:1 ".repeat(5)
                + "ask:a reported:1:0:1:0:1")
            .toJson()
            .items()
            .get(0);
    assertThat(loop.get("usd_impact").text()).isEqualTo("$5.00");
    assertThat(loop.get("evidence").items()).hasSize(6);
  }

  @Test
  void aCallThatSeveralFindingsBlameCountsOnce() {
    Findings findings = run("ask:a estimated:100000:0:1:0:2 ".repeat(6) + "reported:5:0:1:0:3");
    assertThat(findings.toJson().items())
        .extracting(finding -> finding.get("usd_impact").text())
        .startsWith("$10.00", "$12.00", "$12.00");
    assertThat(findings.attributed()).isEqualTo(Money.of("12"));
  }
}
