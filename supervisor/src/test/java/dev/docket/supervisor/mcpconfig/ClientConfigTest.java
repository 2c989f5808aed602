package dev.docket.supervisor.mcpconfig;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.ledger.json.JsonReader;
import dev.docket.ledger.json.JsonText;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ClientConfigTest {
  private static final List<String> DOCKET =
      List.of("C:\\Program Files\\java", "-jar", "/opt/docket.jar");

  static Stream<Arguments> files() {
    return Stream.of(
        Arguments.of(
            "claude.json",
            3,
            """
            {"numStartups": 1.50, "mcpServers": {"a": {"command": "npx", "args": ["-y", "${PKG}"]}},
             "projects": {"/p": {"mcpServers": {"b": {"type":"stdio","command":"b\\u00e9", "args": []},
               "é😀": {"args": [
                 "--", "x"
               ], "command": "c"}}}}}
            """),
        Arguments.of(
            "vscode.json",
            2,
            """
            // My servers.
            {"inputs": [], "servers": {
            \t"a": {"command": "a" /* why */, "args": [ // first
            \t\t"${input:id}",
            \t],},
            \t"b": {"command": "b" // last
            \t},
            \t"web": {"type": "http", "url": "https://example.com/mcp"},
            }}\
            """),
        Arguments.of(
            "settings.json",
            1,
            "{\"mcp\": {\"servers\": {\"a\": {\"command\": \"a\", \"args\": [ ]}, \"bad\":"
                + " {\"command\": \"a\", \"args\": \"b\"}}}}"),
        Arguments.of(
            "config.toml",
            5,
            """
            model = "m" # 😀
            [mcp_servers]
            inline = { env = { A = "😀" }, command = "i" }
            dotted.command = \"""d\"""
            [mcp_servers.a]
            command = 'C:\\tools\\a.exe' # why
            args = [
              # first
              'x',
            ]
            [mcp_servers.a.env]
            command = "not this"
            [mcp_servers."b c"]
              "command"='b'
            [mcp_servers.empty]
            command = "e"
            args = []
            [mcp_servers.web]
            url = "https://example.com/mcp"
            """));
  }

  @ParameterizedTest
  @MethodSource("files")
  void unwrappingRestoresEveryByte(String name, int servers, String text, @TempDir Path folder)
      throws IOException {
    for (byte[] original :
        List.of(
            text.getBytes(UTF_8),
            ("\uFEFF" + text.replace("\n", "\r\n")).getBytes(UTF_8),
            ("\uFEFF" + text).getBytes(StandardCharsets.UTF_16LE))) {
      Path file = Files.write(folder.resolve(name), original);
      ClientConfig.Plan wrap = new ClientConfig(file).wrap(DOCKET, List.of("--policy", "/p.toml"));
      assertThat(wrap.changed()).hasSize(servers);
      new ClientConfig(file).write(wrap);
      assertThat(new ClientConfig(file).wrap(DOCKET, List.of()).changed()).isEmpty();
      ClientConfig.Plan unwrap = new ClientConfig(file).unwrap();
      assertThat(unwrap.changed()).isEqualTo(wrap.changed());
      new ClientConfig(file).write(unwrap);
      assertThat(file).hasBinaryContent(original);
    }
  }

  @Test
  void anEntryUnwrapsAfterItsClientHasLaidTheFileOutAnew(@TempDir Path folder) throws IOException {
    String text = "{\"mcpServers\":{\"a\":{\"args\":[\"x\"],\"command\":\"a\"}}}";
    Path file = Files.writeString(folder.resolve("a.json"), text);
    Files.writeString(
        file,
        JsonText.pretty(JsonReader.parse(new ClientConfig(file).wrap(DOCKET, List.of()).after())));
    assertThat(JsonReader.parse(new ClientConfig(file).unwrap().after()))
        .isEqualTo(JsonReader.parse(text));
  }
}
