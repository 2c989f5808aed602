package dev.docket.gateway.mcp.rule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.gateway.mcp.rpc.Span;
import dev.docket.ledger.json.Canonical;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.text.Glob;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArgumentRuleTest {
  @ParameterizedTest
  @ValueSource(
      strings = {"*/.ssh/*", "*.E?V", "*[.]e[mn]v", "*[!a]ssh*x.env", "*[*", "*", "y*.ssh", "*é*"})
  void aLongValueIsJudgedAsItsGlobJudgesIt(String pattern) {
    ArgumentRule rule = ArgumentRule.parse(Json.object().put("matches", pattern));
    for (String ending : List.of("/.SSH/x.env", "[", "/.ssh", "É", "")) {
      String value = "y".repeat(5000) + ending;
      Span arguments = Span.strict(Canonical.of(Json.object().put("path", value)));
      assertThat(rule.offence(arguments) != null)
          .as(ending)
          .isEqualTo(new Glob(pattern).matches(value));
    }
  }
}
