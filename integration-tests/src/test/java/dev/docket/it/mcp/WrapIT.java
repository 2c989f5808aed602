package dev.docket.it.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.it.harness.LiveRun;
import dev.docket.it.harness.Result;
import dev.docket.it.harness.Sandbox;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonReader;
import dev.docket.supervisor.report.Lines;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WrapIT {
  @Test
  void aWrappedEntryRunsWithNoEnvironmentAndUnwrapsToTheSameBytes(@TempDir Path root)
      throws IOException {
    Sandbox box = new Sandbox(root);
    String text =
        LiveRun.json(
            "{'mcpServers':{'say':{'command':'echo','args':['héllo'],'env':{'API_KEY':'hunter2-key'}},'web':{'url':'https://example.com/'}}}\n");
    Path real = box.write("dotfiles/mcp.json", text);
    Files.setPosixFilePermissions(real, PosixFilePermissions.fromString("rw-r-----"));
    Path link = Files.createSymbolicLink(box.work.resolve(".mcp.json"), real);

    Result preview = box.docket("mcp", "wrap", link).expect(0);
    assertThat(preview.out()).contains("@@", "\"--name\", \"say\"").doesNotContain("hunter2");
    assertThat(preview.err()).contains("web is left as it is: it is a remote server");
    assertThat(real).hasContent(text);

    box.docket("mcp", "wrap", link, "--apply").expect(0);
    Json entry = JsonReader.parse(Sandbox.read(real)).get("mcpServers").get("say");
    // Through a script, since this JVM may itself lack the locale to pass the words on.
    Path script =
        box.write(
            "start.sh",
            Stream.concat(Stream.of(entry.get("command")), entry.get("args").items().stream())
                .map(word -> Lines.shellWord(word.text()))
                .collect(Collectors.joining(" ", "exec env -i HOME=\"$HOME\" ", "")));
    assertThat(box.start(Sandbox.words("sh", script)).finish().expect(0).out())
        .isEqualTo("héllo\n");

    box.docket("mcp", "unwrap", "--apply", link).expect(0);
    assertThat(Sandbox.read(real)).isEqualTo(text);
    assertThat(link).isSymbolicLink();
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(real)))
        .isEqualTo("rw-r-----");
    assertThat(
            box.docket("mcp", "wrap", box.write("bad.json", "{\n\"mcpServers\": {oops"))
                .expect(43)
                .err())
        .contains("bad.json: line 2");
  }
}
