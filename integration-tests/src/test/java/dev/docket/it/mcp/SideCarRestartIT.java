package dev.docket.it.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.it.harness.Await;
import dev.docket.it.harness.Sandbox;
import dev.docket.it.harness.SandboxTest;
import dev.docket.ledger.json.JsonText;
import dev.docket.ledger.receipt.Series;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A client's side-car that dies comes back with what it had used. */
class SideCarRestartIT extends SandboxTest {
  @Test
  void theNextWrapperGoesOnWithTheRunAndItsCap() throws IOException {
    List<String> wrapper =
        Sandbox.command(
            "mcp", "--docket-dir", ".docket", "--max-tool-calls=2", "--", Mcp.fixture("stdio"));
    try (StdioClient first = new StdioClient(box, wrapper)) {
      first.ask(Mcp.INITIALIZE);
      assertThat(first.ask(Mcp.call(1, "echo", "{}")).get("result").exists()).isTrue();
      first.server.process().children().forEach(ProcessHandle::destroyForcibly);
    }
    Path dead = box.ledger();
    Await.until(
        "the side-car to die",
        () ->
            !Series.isGoing(
                box.directory().runs(), dead.getFileName().toString().replace(".jsonl", "")));
    try (StdioClient second = new StdioClient(box, wrapper)) {
      second.ask(Mcp.INITIALIZE);
      assertThat(JsonText.compact(second.ask(Mcp.call(1, "echo", "{}"))))
          .doesNotContain("max_tool_calls");
      assertThat(JsonText.compact(second.ask(Mcp.call(2, "echo", "{}"))))
          .contains("max_tool_calls");
      second.leave();
    }
    assertThat(Series.of(box.verifiedReceipt()).number()).isEqualTo(2);
    box.docket("verify", ".docket").expect(0);
  }
}
