package dev.docket.ledger.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SecretsTest {
  @Test
  void aSecretIsMaskedInANameThatWasSeenBeforeItWasKnown() {
    Secrets secrets = new Secrets();
    assertThat(secrets.maskName("ft:abcdefgh")).isEqualTo("ft:abcdefgh");

    secrets.add("abcdefgh");

    assertThat(secrets.maskName("ft:abcdefgh")).isEqualTo("ft:[redacted]");
  }

  @Test
  void theValueOfASecretFlagIsMaskedWhereverItComesAgain() {
    Secrets secrets = new Secrets();

    secrets.maskArguments(List.of("--password", "first-value", "--token=other-value"));

    assertThat(secrets.mask("first-value other-value")).isEqualTo("[redacted] [redacted]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--api-key|hush", "--token=hush", "OPENAI_API_KEY=hush hush", "-Ddb.password=hush",
            "-H|Authorization: Bearer hushhush", "-H|x-api-key: hush",
        "https://me:hush@host/x", "https://host/x?a=1&key=hush", "sk-proj-hushhushhush",
            "-u|me:hush", "-c|agent --secret hush; echo", "{\"apiKey\": \"hush\"}"
      })
  void secretLookingArgumentsAreMasked(String arguments) {
    assertThat(String.join(" ", new Secrets().maskArguments(List.of(arguments.split("\\|")))))
        .doesNotContain("hush")
        .contains(Secrets.MASK);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--max-tokens|4096",
        "--task|fix the token parser",
        "--model=gpt-5.4",
        "monkey=banana",
        "task-list-of-things.md",
        "https://host/a@b",
        "--author|Someone"
      })
  void ordinaryArgumentsAreLeft(String arguments) {
    List<String> argv = List.of(arguments.split("\\|"));
    assertThat(new Secrets().maskArguments(argv)).isEqualTo(argv);
  }
}
