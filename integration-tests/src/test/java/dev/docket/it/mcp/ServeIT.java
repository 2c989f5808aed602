package dev.docket.it.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.it.harness.LiveRun;
import dev.docket.it.harness.Running;
import dev.docket.it.harness.Sandbox;
import dev.docket.it.harness.StubServer;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServeIT {
  @Test
  void itsUrlsSurviveARestartAndStoppingWritesTheReceipt(@TempDir Path root) throws IOException {
    Sandbox box = new Sandbox(root);
    List<String> printed = new ArrayList<>();
    try (StubServer provider = StubServer.chat()) {
      Path policy = box.write("p.toml", Mcp.remote("docs", provider.url() + "/mcp"));
      for (int start = 0; start < 2; start++) {
        try (Running serve =
            box.start(Sandbox.command("serve", "-p", policy, provider.as("openai")))) {
          String url = serve.firstLine().replace("DOCKET_PROXY_URL=", "");
          HttpRequest chat =
              HttpRequest.newBuilder(URI.create(url + LiveRun.CHAT))
                  .POST(HttpRequest.BodyPublishers.ofString(LiveRun.chat("")))
                  .build();
          assertThat(
                  LiveRun.HTTP
                      .sendAsync(chat, HttpResponse.BodyHandlers.discarding())
                      .join()
                      .statusCode())
              .isEqualTo(200);
          serve.process().toHandle().destroy();
          printed.add(serve.await().expect(0).out());
          assertThat(printed.get(start))
              .contains("OPENAI_BASE_URL=" + url + "openai/v1", url + "mcp/docs");
          assertThat(box.everythingStored())
              .doesNotContain(URI.create(url).getPath().replace("/", ""));
        }
      }
    }
    assertThat(printed.get(1)).isEqualTo(printed.get(0));
    assertThat(box.verifiedReceipt().get("totals").get("cost_usd").text()).isEqualTo("0.005500");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "mcp.servers.a = { url = 'http://127.0.0.1/hunter2', command = 'x' }|either a url or a"
            + " command",
        "mcp.servers.a = { url = 'http://127.0.0.1/', header = { k = 'hunter2' } }|unknown key"
            + " header",
        "mcp.servers.a = { url = 'http://127.0.0.1/', headers = { k = '${UNSET}' } }|${UNSET},"
            + " which is not set",
        "tools.deny_arguments = [{ match = '*' }]|unknown key match"
      })
  void aFaultyPolicyIsNamedWithoutItsSecrets(String policy, String complaint, @TempDir Path root)
      throws IOException {
    Sandbox box = new Sandbox(root);
    assertThat(box.docket("serve", "-p", box.write("p.toml", policy)).expect(43).err())
        .contains(complaint)
        .doesNotContain("hunter2");
  }
}
