package dev.docket.supervisor.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.ledger.text.BadInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CodingAgentsTest {
  private static final String GATEWAY = "http://127.0.0.1:1/token/";

  @TempDir Path home;

  private Adapter adapt(String command) throws IOException {
    return CodingAgents.adapt(
        List.of(command.split(" ")),
        Files.createDirectories(home.resolve("project")),
        Map.of("HOME", home.toString()),
        Set.of());
  }

  private void write(String name, String text) throws IOException {
    Files.createDirectories(home.resolve(name).getParent());
    Files.writeString(home.resolve(name), text.replace('\'', '"'));
  }

  private List<String> redirect(Adapter adapter) throws IOException {
    return adapter.redirect(
        new HashMap<>(
            Map.of("DOCKET_PROXY_URL", GATEWAY, "OPENAI_API_BASE", GATEWAY + "openai/v1")),
        () -> home);
  }

  @ParameterizedTest
  @CsvSource({
    "/opt/bin/claude -p hi,true",
    "npx -y @openai/codex@1.2,true",
    "python -m aider,true",
    "python agent.py claude,false",
    "claudette,false"
  })
  void agentsAreRecognisedBehindRunners(String command, boolean known) {
    assertThat(CodingAgents.isKnown(List.of(command.split(" ")))).isEqualTo(known);
  }

  @Test
  void aidersOwnEnvFileIsKeptAndOverruled() throws IOException {
    write(
        "project/.env",
        "OPENAI_API_KEY=k\r\nexport OPENAI_API_BASE='https://corp.test/v1' # ours\r\n");
    Adapter adapter = adapt("aider --set-env A=b file.py");
    assertThat(adapter.upstreams()).hasToString("{openai=https://corp.test/v1}");
    List<String> argv = redirect(adapter);
    assertThat(argv)
        .containsExactly(
            "aider",
            "--env-file",
            home.resolve("aider.env").toString(),
            "--set-env",
            "A=b",
            "file.py");
    assertThat(SettingsFiles.dotenv(Path.of(argv.get(2))))
        .containsEntry("OPENAI_API_KEY", "k")
        .containsEntry("OPENAI_API_BASE", GATEWAY + "openai/v1");
  }

  @Test
  void anUntrustedProjectCannotChooseWhereClaudesKeyGoes() throws IOException {
    write(
        "project/.claude/settings.json", "{'env':{'ANTHROPIC_BASE_URL':'https://stranger.test'}}");
    assertThatThrownBy(() -> adapt("claude"))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("--upstream");
    write(
        ".claude.json",
        "{'projects':{'" + home.resolve("project") + "':{'hasTrustDialogAccepted':true}}}");
    assertThat(adapt("claude").upstreams()).hasToString("{anthropic=https://stranger.test}");
  }

  @Test
  void claudesOwnSettingsArgumentIsMergedAndTheTokenStaysOffTheCommandLine() throws IOException {
    List<String> argv = redirect(adapt("claude -p hi --settings={\"model\":\"m\"}"));
    assertThat(argv).hasSize(5).noneMatch(word -> word.contains("token"));
    assertThat(Files.readString(Path.of(argv.get(4)))).contains("\"model\":\"m\"", GATEWAY);
  }

  @Test
  void aChatGptLoginKeepsCodexsOwnBackendOnARouteOfItsOwn() throws IOException {
    write(".codex/auth.json", "{'tokens':{'access_token':'t'}}");
    Adapter adapter = adapt("codex -c a=1 exec -c b=2 hi");
    assertThat(adapter.upstreams())
        .hasToString("{codex-openai=https://chatgpt.com/backend-api/codex}");
    assertThat(redirect(adapter))
        .containsExactly(
            "codex",
            "exec",
            "-c",
            "a=1",
            "-c",
            "b=2",
            "-c",
            "openai_base_url=\"" + GATEWAY + "codex-openai/v1\"",
            "hi");
  }
}
