package dev.docket.gateway.mcp;

import dev.docket.gateway.admission.Admission;
import dev.docket.gateway.endpoint.Services;
import dev.docket.gateway.mcp.inspect.Inspector;
import dev.docket.gateway.mcp.inspect.Oversight;
import dev.docket.gateway.mcp.rule.ToolRules;
import dev.docket.gateway.server.Endpoint;
import dev.docket.gateway.server.Exchange;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.receipt.DocketDirectory;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Serves the policy's servers at {@code mcp/NAME}, and the run's wrappers. */
public final class McpProxy implements Endpoint {
  public static final String ROUTE = "mcp";

  private static final Pattern TARGET = Pattern.compile("/([^/?]*)/?(.*)");
  private static final Pattern LOCAL =
      Pattern.compile("(?i)(https?://)?(localhost|127\\.0\\.0\\.1|\\[::1])(:\\d+)?");

  private final Map<String, Endpoint> servers = new TreeMap<>();
  private final List<Runnable> closers = new ArrayList<>();
  private final Wrappers wrappers;

  /**
   * What a run says about tools.
   *
   * @param policy the policy as the ledger has it
   * @param user where pins are kept
   * @param deadline when the wall-clock cap is reached, if there is one
   */
  public record Settings(
      ToolRules rules,
      Json policy,
      List<McpServerSpec> servers,
      DocketDirectory user,
      ServerProcesses processes,
      @Nullable Instant deadline) {}

  public McpProxy(
      Settings settings,
      Services services,
      Admission admission,
      boolean recordBodies,
      long earlierCalls,
      Runnable wrapperOpened) {
    Oversight run =
        new Oversight(
            settings.rules(),
            admission,
            services.journal(),
            () -> services.guard().refusal() != null,
            services.secrets(),
            services.calls()::name,
            settings.user(),
            recordBodies);
    run.resumeFrom(earlierCalls);
    for (McpServerSpec server : settings.servers()) {
      Inspector inspector = Inspector.ofPolicy(run, server.name(), server.source());
      if (server instanceof McpServerSpec.Remote remote) {
        servers.put(server.name(), new RemoteServer(remote, inspector, services));
      } else if (server instanceof McpServerSpec.Local local) {
        LocalServer bridge =
            new LocalServer(local, inspector, services.commits(), settings.processes());
        servers.put(server.name(), bridge);
        closers.add(bridge::close);
      }
      closers.add(inspector::close);
    }

    this.wrappers =
        new Wrappers(
            run,
            services.commits(),
            settings.processes(),
            new BudgetStatement(admission, run, settings.rules(), settings.deadline()),
            settings.policy(),
            wrapperOpened);
    closers.add(wrappers::close);
  }

  /** What {@code docket mcp} and {@code docket mcp-server} speak to. */
  public Wrappers wrappers() {
    return wrappers;
  }

  @Override
  public void serve(Exchange exchange, String target) {
    HttpHeaders headers = exchange.request().headers();
    Matcher path = TARGET.matcher(target);
    Endpoint server = path.matches() ? servers.get(path.group(1)) : null;
    // The upstream sees another Host, so its own defence against DNS rebinding is blind.
    if (!LOCAL.matcher(headers.get(HttpHeaderNames.HOST, "")).matches()
        || !LOCAL.matcher(headers.get(HttpHeaderNames.ORIGIN, "localhost")).matches()) {
      exchange.reply(Wire.error(403, "the Host and any Origin must be localhost or 127.0.0.1"));
    } else if (server == null) {
      exchange.reply(
          Wire.error(
              404,
              "the policy has no such server under [mcp.servers]; it has " + servers.keySet()));
    } else {
      headers.remove(HttpHeaderNames.ORIGIN);
      server.serve(exchange, path.group(2));
    }
  }

  /** Ends open calls, and stops the servers. Call on the gateway's thread. */
  public void close() {
    closers.forEach(Runnable::run);
  }
}
