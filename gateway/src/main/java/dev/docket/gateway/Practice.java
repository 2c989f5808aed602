package dev.docket.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.gateway.admission.Breaker;
import dev.docket.gateway.admission.Caps;
import dev.docket.gateway.admission.LedgerGuard;
import dev.docket.gateway.admission.ModelRules;
import dev.docket.gateway.endpoint.Custody;
import dev.docket.gateway.key.HeldKeys;
import dev.docket.gateway.mcp.GatewayLink;
import dev.docket.gateway.mcp.McpProxy;
import dev.docket.gateway.mcp.McpServerSpec;
import dev.docket.gateway.mcp.Wrappers;
import dev.docket.gateway.mcp.rule.ToolRules;
import dev.docket.gateway.provider.BaseUrl;
import dev.docket.gateway.provider.Provider;
import dev.docket.gateway.provider.Route;
import dev.docket.gateway.server.Reply;
import dev.docket.gateway.upstream.HostFiles;
import dev.docket.ledger.chain.Journal;
import dev.docket.ledger.event.Boundary;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonReader;
import dev.docket.ledger.price.Money;
import dev.docket.ledger.price.PriceTable;
import dev.docket.ledger.receipt.DocketDirectory;
import dev.docket.ledger.text.BadInputException;
import dev.docket.ledger.text.Secrets;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;

/**
 * Has the JVM compile the path of a call while the model is still thinking. Agents make too few
 * calls for that to happen by itself, and an interpreted call takes several times as long. Made-up
 * calls go through a gateway that shares nothing with the run but its code and its prices, and only
 * while the run is quiet.
 */
final class Practice {
  /** The JVM compiles a method at its 200th call, or several times later if it has a backlog. */
  static final int ROUNDS = 1200;

  private static final int LARGE_EVERY = 10;
  private static final Duration QUIET = Duration.ofMillis(100);
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final List<String> TEXTS =
      List.of("only some plain words ", "A \\\"quoted\\\" line.\\n", "a/path/to/a café.txt ");
  private static final String NAME = "practice";
  private static final String POLICY =
      "{\"tools\":{\"deny\":[\"rm*\"],\"deny_arguments\":[{\"matches\":[\"*/.ssh/*\"]}]}}";
  private static final String HEADERS =
      "content-type: application/json\r\nmcp-method: tools/call\r\n";
  private static final String TOOL_CALL =
      "{\"jsonrpc\":\"2.0\",\"id\":%d,\"method\":\"tools/call\",\"params\":{\"name\":\"echo\",\"arguments\":{\"text\":\"%s\",\"n\":1}}}\n";
  private static final String CHAT =
      "{\"model\":\"gpt-4o\",\"max_tokens\":%d,\"messages\":[{\"role\":\"user\",\"content\":\"%s\"}]}";
  private static final String ANSWER =
      "{\"model\":\"gpt-4o\",\"choices\":[{\"index\":0,\"message\":{\"content\":\"ok\"},\"finish_reason\":\"stop\"}],\"usage\":{\"prompt_tokens\":9,\"completion_tokens\":1}}";

  /** A path through the gateway. */
  enum Subject {
    MODEL,
    SERVED_TOOL,
    WRAPPED_TOOL
  }

  private final Journal run;
  private final PriceTable prices;
  private final DocketDirectory user;
  private final Set<Subject> begun = ConcurrentHashMap.newKeySet();
  private long eventsSeen = -1;

  /** Watches a run's journal, to tell when the run is quiet. */
  Practice(Journal run, PriceTable prices, DocketDirectory user) {
    this.run = run;
    this.prices = prices;
    this.user = user;
  }

  /** Begins in the background, unless it has begun. */
  void start(Subject subject) {
    if (begun.add(subject)) {
      Thread thread = new Thread(() -> tryToPractise(subject), "docket-practice");
      thread.setDaemon(true);
      thread.start();
    }
  }

  private void tryToPractise(Subject subject) {
    try {
      practise(subject, new NullJournal());
    } catch (IOException | BadInputException e) {
      // The run's first calls are slower, and nothing else is lost.
    }
  }

  /** Makes the calls, unless the run makes as many by itself first. */
  synchronized void practise(Subject subject, Journal journal) throws IOException {
    long enough = run.events() + 2 * ROUNDS;
    if (!awaitQuiet(enough)) {
      return;
    }
    String token = UUID.randomUUID().toString().replace("-", "");
    Map<String, Route> routes = new HashMap<>();
    try (Gateway gateway = new Gateway(settings(token, routes), 0, new Secrets())) {
      routes.put(
          "openai", Route.to(Provider.OPENAI, BaseUrl.parse(gateway.url() + NAME, NAME), true));
      open(gateway, journal);
      String wrapper = Wrappers.ROUTE + "/" + token;
      String base = "http://127.0.0.1:" + gateway.port() + "/" + token;
      try (GatewayLink lifeline = new GatewayLink(base);
          GatewayLink link = new GatewayLink(base, HEADERS)) {
        lifeline.post(wrapper + "/open", "{}".getBytes(UTF_8));
        for (int round = 1; round <= ROUNDS && awaitQuiet(enough); round++) {
          // Compiled code is thrown away when it meets a kind of text that it has not seen.
          String words =
              TEXTS.get(round % TEXTS.size()).repeat(round % LARGE_EVERY == 0 ? 1000 : 1);
          byte[] call =
              String.format(Locale.ROOT, subject == Subject.MODEL ? CHAT : TOOL_CALL, round, words)
                  .getBytes(UTF_8);
          switch (subject) {
            case MODEL -> link.post("openai/v1/chat/completions", call);
            case SERVED_TOOL -> link.post(McpProxy.ROUTE + "/" + NAME, call);
            case WRAPPED_TOOL -> {
              link.post(wrapper + "/client", call);
              link.post(wrapper + "/server", EchoServer.answer(call));
            }
          }
        }
      }
    }
  }

  private GatewaySettings settings(String token, Map<String, Route> routes) {
    return new GatewaySettings(
        token,
        routes,
        new Caps(Money.MOST, null, null, BigDecimal.ONE, false, false, false),
        new Resilience(
            null,
            null,
            new Breaker.Settings(ROUNDS, PATIENCE, PATIENCE),
            new LedgerGuard.Settings(null, Long.MAX_VALUE, false),
            0,
            null,
            null),
        new ModelRules(List.of(), List.of()),
        prices,
        List.of(),
        false,
        false,
        PATIENCE,
        new HostFiles(List.of(), List.of(), ""),
        new Custody(Boundary.COOPERATIVE, HeldKeys.none()),
        Map.of());
  }

  /** The gateway is its own provider, and its tool server is no process. */
  private void open(Gateway gateway, Journal journal) {
    gateway.open(journal, Clock.systemUTC(), () -> NAME, user.root());
    gateway.mount(
        NAME,
        services ->
            (exchange, target) ->
                exchange.reply(new Reply(200, Map.of(), "application/json", ANSWER)));
    gateway.serveTools(
        new McpProxy.Settings(
            ToolRules.of(JsonReader.parse(POLICY)),
            Json.NULL,
            List.of(new McpServerSpec.Local(NAME, List.of(), Map.of(), null)),
            user,
            new EchoServer.Starter(),
            null));
  }

  /** False if the run has come to have so many events first. */
  private boolean awaitQuiet(long enough) {
    while (eventsSeen != run.events()) {
      eventsSeen = run.events();
      LockSupport.parkNanos(QUIET.toNanos());
    }
    return eventsSeen < enough;
  }
}
