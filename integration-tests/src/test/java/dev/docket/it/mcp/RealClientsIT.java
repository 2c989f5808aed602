package dev.docket.it.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.it.harness.Loopback;
import dev.docket.it.harness.Needs;
import dev.docket.it.harness.Sandbox;
import dev.docket.ledger.json.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RealClientsIT {
  @Test
  void modelCallsAndRealServersLandInOneVerifyingReceipt(@TempDir Path root) throws IOException {
    Sandbox box = new Sandbox(root);
    Path policy =
        box.write(
            "p.toml",
            "[tools]\ndeny = 'get-env'\n"
                + Mcp.remote("http", "http://127.0.0.1:3001/mcp")
                + Mcp.remote("sse", "http://127.0.0.1:3002/sse")
                + Mcp.local("local", Mcp.installed("mcp-server-everything", "stdio")));
    List<String> agent = new ArrayList<>(Sandbox.program(SdkDriver.class, root));
    agent.add(1, "-Ddocket.root=" + Needs.ROOT);
    box.start(
            Loopback.only(
                Sandbox.command(
                    "run",
                    "-p",
                    policy,
                    "--upstream",
                    "openai=http://127.0.0.1:3003",
                    "--",
                    agent)))
        .finish()
        .expect(0);

    Json receipt = box.verifiedReceipt();
    assertThat(receipt.get("totals").get("calls").longOr(0)).isEqualTo(1);
    assertThat(receipt.get("tools").get("by_provenance").toString())
        .isEqualTo("{\"gateway\":21,\"wrapper\":10}");
    assertThat(receipt.get("tools").get("denied").longOr(0)).isEqualTo(4);
    assertThat(Mcp.column(box.events("tool.call"), "server"))
        .contains("everything", "files", "http", "sse", "local");
    assertThat(Mcp.column(box.events("tool.result"), "outcome"))
        .hasSize(31)
        .containsOnly("result", "tool_error");
    assertThat(Mcp.column(box.events("x-docket.mcp-result"), "method"))
        .hasSize(20)
        .containsOnly("sampling/createMessage", "elicitation/create", "resources/read");
    assertThat(box.home.resolve(".docket/runs")).doesNotExist();
  }
}
