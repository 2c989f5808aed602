package dev.docket.supervisor.policy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.ledger.json.Canonical;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.price.Money;
import dev.docket.ledger.text.BadInputException;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PolicyFileTest {
  private static final String CLEAN =
      """
      [policy]
      name = "café"
      [caps]
      max_usd = 0.1
      warn_at = 75
      [models]
      deny = ["*opus*"]
      """;

  @TempDir Path folder;

  private Policy load(String text, Charset charset) throws IOException {
    return PolicyFile.load(Files.writeString(folder.resolve("p.toml"), text, charset));
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void aFileSavedOnWindowsLoadsLikeACleanOne(String charset) throws IOException {
    Policy windows = load("\uFEFF" + CLEAN.replace("\n", "\r\n"), Charset.forName(charset));
    assertThat(windows.document()).isEqualTo(load(CLEAN, UTF_8).document());
    assertThat(windows.caps().maxUsd()).isEqualTo(Money.of("0.1"));
    assertThat(windows.caps().warnAt()).isEqualByComparingTo("0.75");
  }

  @Test
  void theDocumentIsTheOneThatThePythonDocketEmbeds() throws IOException {
    Policy policy = load("[policy]\nname = 'vector'\n[caps]\nmax_usd = 5\n", UTF_8);
    assertThat(Canonical.digest(policy.document()))
        .isEqualTo("4bf46ae751e5d7a9c3f29f2fd054a5e6626b6672b8c4fd0f2c399b4d834b3b7c");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "[cap];max_usd = 1|p.toml:1: unknown section [cap]; did you mean caps?",
        "max_usd = 1|did you mean max_usd under [caps]?",
        "[budget];;max_usd = 1|p.toml:3: unknown key budget.max_usd; did you mean max_usd under"
            + " [caps]?",
        "[caps];max_usd = nan|p.toml:2: caps.max_usd must be an amount",
        "[caps];max_usd = '1,50'|must be an amount",
        "[caps];max_tokens = 1.5|must be a whole number",
        "[caps];on_breach = 'stop'|must be kill or deny",
        "[caps];max_usd = 1;max_usd = 2|p.toml:3: not valid TOML",
        ";|p.toml is empty",
        "[[caps]]|must be a section"
      })
  void aFaultIsNamedWithItsLine(String lines, String message) {
    assertThatThrownBy(() -> load(lines.replace(';', '\n'), UTF_8))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(message);
  }

  @Test
  void aTuningKeyTurnsTheCacheOnUnlessItIsOffByName() throws IOException {
    assertThat(load("[cache]\nttl_seconds = 60", UTF_8).document().get("cache").get("enabled"))
        .isEqualTo(Json.TRUE);
    assertThat(
            load("[cache]\nttl_seconds = 60\nenabled = false", UTF_8)
                .document()
                .get("cache")
                .exists())
        .isFalse();
  }
}
