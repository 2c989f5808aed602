package dev.docket.it.mcp;

import static dev.docket.it.mcp.Mcp.call;
import static dev.docket.it.mcp.Mcp.request;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.it.harness.LiveRun;
import dev.docket.it.harness.Sandbox;
import dev.docket.it.harness.StubServer;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OwnServerIT {
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void itReadsTheRunAndItsRecordsInEitherEra(boolean modern, @TempDir Path root)
      throws IOException {
    Sandbox box = new Sandbox(root);
    String meta = modern ? "," + Mcp.META : "";
    try (StubServer provider = StubServer.chat();
        LiveRun run =
            box.live(
                "--max-usd", 1, "--max-tool-calls", 9, "--label", "first", provider.as("openai"))) {
      run.post(LiveRun.CHAT, LiveRun.chat(""));
      box.environment.put("DOCKET_PROXY_URL", run.url.toString());
      try (StdioClient client = new StdioClient(box, Sandbox.command("mcp-server"))) {
        Json hello =
            client
                .ask(modern ? request(0, "server/discover", "{" + Mcp.META + "}") : Mcp.INITIALIZE)
                .get("result");
        assertThat(hello.toString())
            .contains(modern ? "2026-07-28" : "2025-11-25", "docket")
            .doesNotContain("shaded");
        Json listed = client.ask(request(1, "tools/list", modern ? "{" + Mcp.META + "}" : "{}"));
        assertThat(Mcp.tools(listed))
            .contains("get_budget", "add_note", "list_runs", "verify_receipt");
        Map<String, Json> schemas =
            listed.get("result").get("tools").items().stream()
                .collect(
                    Collectors.toMap(
                        tool -> tool.get("name").text(), tool -> tool.get("outputSchema")));
        Session tools = new Session(client, meta, schemas);

        Json budget = tools.use("get_budget", "{}");
        assertThat(budget.get("remaining_usd").text()).isEqualTo("0.994500");
        assertThat(budget.get("remaining_tool_calls").longOr(0)).isEqualTo(9);
        assertThat(tools.use("add_note", "{'message':'half way'}").get("seq").longOr(0))
            .isPositive();
        assertThat(box.events("note"))
            .anyMatch(
                note -> note.get("message").is("half way") && note.get("reported_by").is("agent"));
        assertThat(tools.fail("add_note", "{'message':'x','reported_by':'docket'}"))
            .contains("no argument reported_by");
        run.finish().expect(0);
        assertThat(tools.fail("get_budget", "{}")).contains("the run has ended");

        Path outside =
            Files.copy(box.directory().latestReceipt(), root.resolve("outside.receipt.json"));
        Files.createSymbolicLink(box.directory().receipt("LINK"), outside);
        assertThat(Mcp.column(tools.use("list_runs", "{}").get("runs").items(), "label"))
            .containsExactly("first");
        assertThat(tools.fail("verify_receipt", "{'docket_number':'LINK'}"))
            .contains("no such finished run");
        assertThat(tools.fail("verify_receipt", "{'docket_number':'../../../outside'}"))
            .contains("no such finished run");
        assertThat(tools.use("verify_receipt", "{}").get("ok").isTrue()).isTrue();
        assertThat(tools.use("explain_run", "{}").get("cost_usd").text()).isEqualTo("0.005500");
        assertThat(
                tools
                    .use("compare_runs", "{'earlier':'latest'}")
                    .get("models")
                    .items()
                    .get(0)
                    .get("later")
                    .text())
            .contains("0.0055");
        Files.writeString(box.ledger(), Sandbox.read(box.ledger()).replace("half way", "all done"));
        assertThat(tools.use("verify_receipt", "{}").get("ok")).isEqualTo(Json.FALSE);
        assertThat(tools.use("explain_run", "{}").get("verified")).isEqualTo(Json.FALSE);
        assertThat(client.ask("{oops").get("error").get("code").longOr(0)).isEqualTo(-32700);
        assertThat(
                client
                    .ask(request(9, "no/such", "{'a':1" + meta + "}"))
                    .get("error")
                    .get("code")
                    .longOr(0))
            .isEqualTo(-32601);
        assertThat(client.leave().expect(0).err()).isEmpty();
      }
    }
  }

  @Test
  void itFindsTheRunThatItsClientsWrappersShare(@TempDir Path root) throws IOException {
    Sandbox box = new Sandbox(root);
    try (StdioClient own = new StdioClient(box, Sandbox.command("mcp-server"));
        StdioClient wrapped = StdioClient.wrapped(box, "--max-tool-calls", 9)) {
      own.ask(Mcp.INITIALIZE);
      assertThat(Mcp.text(own.ask(call(1, "get_budget", "{}")))).contains("not inside a run");
      wrapped.ask(call(1, "echo", "{}"));
      assertThat(
              own.ask(call(2, "get_budget", "{}"))
                  .get("result")
                  .get("structuredContent")
                  .get("remaining_tool_calls")
                  .longOr(0))
          .isEqualTo(8);
      own.ask(call(3, "add_note", "{'message':'shared'}"));
      assertThat(box.events("note")).anyMatch(note -> note.get("message").is("shared"));

      try (StdioClient other = StdioClient.wrapped(box)) {
        other.ask(call(1, "echo", "{}"));
        assertThat(Mcp.text(own.ask(call(4, "get_budget", "{}")))).contains("are in 2 runs");
        other.leave().expect(0);
      }
      assertThat(wrapped.leave().expect(0).err())
          .contains("the receipt goes to " + box.directory().receipts());
      assertThat(Mcp.text(own.ask(call(5, "get_budget", "{}")))).contains("not inside a run");
    }
  }

  private record Session(StdioClient client, String meta, Map<String, Json> schemas) {
    /** The structured result, once it has been held against the tool's output schema. */
    Json use(String tool, String arguments) throws IOException {
      Json answer = client.ask(call(2, tool, arguments + meta));
      JsonObject result = Json.object().putAll(answer.get("result").get("structuredContent"));
      assertThat(result.size()).as("%s", answer).isPositive();
      assertThat(schemas.get(tool).get("required").items())
          .allMatch(name -> result.get(name.text()).exists());
      result.forEach(
          (name, value) ->
              assertThat(schemas.get(tool).get("properties").get(name).get("type").text())
                  .as(name)
                  .isEqualTo(
                      value instanceof Json.Text
                          ? "string"
                          : value instanceof Json.Whole
                              ? "integer"
                              : value instanceof Json.Array ? "array" : "boolean"));
      return result;
    }

    String fail(String tool, String arguments) throws IOException {
      Json answer = client.ask(call(2, tool, arguments + meta));
      assertThat(answer.get("result").get("isError").isTrue()).as("%s", answer).isTrue();
      return Mcp.text(answer);
    }
  }
}
