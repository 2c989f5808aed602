package dev.docket.it.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.it.harness.Await;
import dev.docket.it.harness.LiveRun;
import dev.docket.it.harness.Needs;
import dev.docket.it.harness.Sandbox;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonText;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;

/** The MCP programs that {@code .ci/run} installs, and messages to send them. */
public final class Mcp {
  static final String INITIALIZE =
      request(
          0,
          "initialize",
          "{'protocolVersion':'2025-11-25','capabilities':{},'clientInfo':{'name':'test','version':'1'}}");
  static final String META =
      "'_meta':{'io.modelcontextprotocol/protocolVersion':'2026-07-28','io.modelcontextprotocol/clientCapabilities':{}}";

  private Mcp() {}

  public static Path node() {
    return Needs.tool("mcp/node/bin/node");
  }

  /** The command line of an installed package's program. */
  public static List<String> installed(String program, Object... arguments) {
    return Sandbox.words(
        node(), Needs.tool("mcp/node_modules/.bin/" + program), List.of(arguments));
  }

  public static List<String> fixture(Object... arguments) {
    return Sandbox.words(
        node(),
        Needs.ROOT.resolve("integration-tests/src/test/resources/mcp/fixture.mjs"),
        List.of(arguments));
  }

  /** A policy's table for a server that the gateway starts. */
  public static String local(String name, List<String> command) {
    return "[mcp.servers."
        + name
        + "]\ncommand = "
        + JsonText.compact(Json.strings(command))
        + "\n";
  }

  /** A server's entry in a client's configuration. */
  public static Json entry(List<String> command) {
    return Json.object()
        .put("command", command.get(0))
        .put("args", Json.strings(command.subList(1, command.size())));
  }

  public static String remote(String name, String url) {
    return "[mcp.servers." + name + "]\nurl = \"" + url + "\"\n";
  }

  /** A request, whose id and params are JSON written with single quotes. */
  public static String request(Object id, String method, String params) {
    return LiveRun.json(
        "{'jsonrpc':'2.0','id':" + id + ",'method':'" + method + "','params':" + params + "}");
  }

  public static String call(Object id, String tool, String arguments) {
    return request(id, "tools/call", "{'name':'" + tool + "','arguments':" + arguments + "}");
  }

  static String text(Json response) {
    assertThat(response.get("result").get("content").items()).as("%s", response).isNotEmpty();
    return response.get("result").get("content").items().get(0).get("text").textOr("");
  }

  static List<String> tools(Json response) {
    return column(response.get("result").get("tools").items(), "name");
  }

  static List<String> column(List<Json> rows, String member) {
    return rows.stream().map(row -> row.get(member).textOr("")).toList();
  }

  /** Waits until something listens on a loopback port. */
  public static void awaitPort(int port) {
    Await.until(
        "port " + port,
        () -> {
          try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            return socket.isConnected();
          } catch (IOException e) {
            return false;
          }
        });
  }
}
