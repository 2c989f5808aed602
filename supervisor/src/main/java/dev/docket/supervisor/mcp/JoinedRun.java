package dev.docket.supervisor.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.gateway.mcp.GatewayLink;
import dev.docket.gateway.mcp.Wrappers;
import dev.docket.javaagent.join.SharedSideCar;
import dev.docket.javaagent.join.Ticket;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonReader;
import dev.docket.ledger.json.JsonText;
import dev.docket.mcpserver.LiveRun;
import java.io.IOException;
import java.net.ConnectException;
import org.jspecify.annotations.Nullable;

/**
 * The run that Docket's own MCP server is inside, reached as any agent could reach it.
 *
 * @param enclosing null for the run that its client's wrappers share
 */
public record JoinedRun(@Nullable Ticket enclosing) implements LiveRun {
  @Override
  public Json budget() throws IOException {
    return post(Wrappers.ROUTE + "/budget", Json.object());
  }

  @Override
  public Json note(String message) throws IOException {
    return post("docket/note", Json.object().put("message", message));
  }

  Json post(String route, Json body) throws IOException {
    Ticket ticket = enclosing == null ? SharedSideCar.find() : enclosing;
    try (GatewayLink link = new GatewayLink(ticket.url())) {
      return JsonReader.parse(link.post(route, JsonText.compact(body).getBytes(UTF_8)));
    } catch (ConnectException e) {
      throw new IOException("the run has ended", e);
    }
  }
}
