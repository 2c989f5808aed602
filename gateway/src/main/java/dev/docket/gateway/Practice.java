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
import dev.docket.gateway.provider.Route;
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
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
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
public final class Practice {
  /** The JVM compiles a method at its 200th call, or several times later if it has a backlog. */
  static final int ROUNDS = 1200;

  private static final int LARGE_EVERY = 7;
  private static final Duration QUIET = Duration.ofMillis(100);

  /** A command that is over by then has no use for a practice. */
  private static final Duration BRIEF_RUN = Duration.ofMillis(200);

  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final List<String> TEXTS =
      List.of("only some plain words ", "A \\\"quoted\\\" line.\\n", "a/path/to/a café.txt ");
  private static final String NAME = "practice";
  private static final String POLICY =
      "{\"tools\":{\"deny\":[\"rm*\"],\"deny_arguments\":[{\"matches\":[\"*/.ssh/*\"]}]}}";
  private static final String HEADERS =
      """
      content-type: application/json\r
      accept-encoding: gzip, deflate, br\r
      authorization: Bearer practice\r
      user-agent: practice\r
      mcp-method: tools/call\r
      """;

  /** What is compiled stays so for any later run in this JVM. */
  private static final Set<Subject> BEGUN = ConcurrentHashMap.newKeySet();

  /** A path through the gateway. */
  enum Subject {
    /** Only enough model calls to load their classes, before the run is known to make any. */
    FIRST_CALL,
    MODEL,
    SERVED_TOOL,
    WRAPPED_TOOL
  }

  /** Makes one call, with this text in it. */
  private interface Round {
    void play(int number, String words) throws IOException;
  }

  private final Journal run;
  private final PriceTable prices;
  private final DocketDirectory user;
  private long eventsSeen = -1;

  /** Watches a run's journal, to tell when the run is quiet. */
  Practice(Journal run, PriceTable prices, DocketDirectory user) {
    this.run = run;
    this.prices = prices;
    this.user = user;
  }

  /** Begins in the background, unless it has begun. */
  void start(Subject subject) {
    if (BEGUN.add(subject)) {
      Thread thread = new Thread(() -> tryToPractise(subject), "docket-practice");
      thread.setDaemon(true);
      thread.start();
    }
  }

  /** Loads the classes of a model call, for the launcher to archive. */
  public static void rehearse(DocketDirectory user) {
    new Practice(new NullJournal(), PriceTable.bundled(), user).tryToPractise(Subject.FIRST_CALL);
  }

  private void tryToPractise(Subject subject) {
    try {
      if (subject == Subject.FIRST_CALL) {
        LockSupport.parkNanos(BRIEF_RUN.toNanos());
      }
      practise(subject, new NullJournal());
    } catch (IOException | GeneralSecurityException | BadInputException e) {
      // The run's first calls are slower, and nothing else is lost.
    }
  }

  /** Makes the calls, unless the run makes as many by itself first. */
  void practise(Subject subject, Journal journal) throws IOException, GeneralSecurityException {
    practiseInTurn(subject, journal, run.events() + 2 * ROUNDS);
  }

  private synchronized void practiseInTurn(Subject subject, Journal journal, long enough)
      throws IOException, GeneralSecurityException {
    if (!awaitQuiet(enough)) {
      return;
    }
    switch (subject) {
      case FIRST_CALL -> callModels(journal, PracticeProvider.APIS.size(), enough);
      case MODEL -> callModels(journal, ROUNDS, enough);
      case SERVED_TOOL, WRAPPED_TOOL -> callTools(journal, subject == Subject.WRAPPED_TOOL, enough);
    }
  }

  private void callModels(Journal journal, int rounds, long enough)
      throws IOException, GeneralSecurityException {
    try (PracticeProvider provider = new PracticeProvider()) {
      BaseUrl upstream = BaseUrl.parse(provider.url(), NAME);
      Map<String, Route> routes = new HashMap<>();
      PracticeProvider.APIS.forEach(
          api -> routes.put(api.provider().name(), Route.to(api.provider(), upstream, true)));
      try (Gateway gateway = open(routes, List.of(provider.certificate()), journal);
          GatewayLink link = new GatewayLink(gateway.url(), HEADERS)) {
        repeat(
            rounds,
            enough,
            (number, words) -> {
              PracticeProvider.Api api =
                  PracticeProvider.APIS.get(number % PracticeProvider.APIS.size());
              link.post(
                  api.provider().name() + api.path(),
                  String.format(
                          Locale.ROOT,
                          "{\"model\":\"%s\",\"max_tokens\":%d,\"stream\":%b,\"tools\":[{\"name\":\"read\",\"type\":\"function\"}],\"messages\":[{\"role\":\"user\",\"content\":\"%s\"}]}",
                          api.model(),
                          number,
                          api.streams(),
                          words)
                      .getBytes(UTF_8));
              if (api.streams()) {
                link.skipStream();
              }
            });
      }
    }
  }

  /** The tool server is no process. */
  private void callTools(Journal journal, boolean wrapped, long enough) throws IOException {
    String wrapper = Wrappers.ROUTE + "/" + randomHex();
    try (Gateway gateway = open(Map.of(), List.of(), journal);
        GatewayLink lifeline = new GatewayLink(gateway.url());
        GatewayLink link = new GatewayLink(gateway.url(), HEADERS)) {
      gateway.serveTools(
          new McpProxy.Settings(
              ToolRules.of(JsonReader.parse(POLICY)),
              Json.NULL,
              List.of(new McpServerSpec.Local(NAME, List.of(), Map.of(), null)),
              user,
              new EchoServer.Starter(),
              null));
      lifeline.post(wrapper + "/open", "{}".getBytes(UTF_8));
      repeat(
          ROUNDS,
          enough,
          (number, words) -> {
            byte[] call =
                String.format(
                        Locale.ROOT,
                        "{\"jsonrpc\":\"2.0\",\"id\":%d,\"method\":\"tools/call\",\"params\":{\"name\":\"echo\",\"arguments\":{\"text\":\"%s\",\"n\":1}}}\n",
                        number,
                        words)
                    .getBytes(UTF_8);
            if (wrapped) {
              link.post(wrapper + "/client", call);
              link.post(wrapper + "/server", EchoServer.answer(call));
            } else {
              link.post(McpProxy.ROUTE + "/" + NAME, call);
            }
          });
    }
  }

  private void repeat(int rounds, long enough, Round round) throws IOException {
    for (int number = 1; number <= rounds && awaitQuiet(enough); number++) {
      // Compiled code is thrown away when it meets a kind of text that it has not seen.
      round.play(
          number, TEXTS.get(number % TEXTS.size()).repeat(number % LARGE_EVERY == 0 ? 1000 : 1));
    }
  }

  private Gateway open(Map<String, Route> routes, List<X509Certificate> trusted, Journal journal) {
    Gateway gateway = new Gateway(settings(routes, trusted), 0, new Secrets());
    gateway.open(journal, Clock.systemUTC(), () -> NAME, user.root());
    return gateway;
  }

  private static String randomHex() {
    return UUID.randomUUID().toString().replace("-", "");
  }

  private GatewaySettings settings(Map<String, Route> routes, List<X509Certificate> trusted) {
    return new GatewaySettings(
        randomHex(),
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
        new HostFiles(List.of(), List.of(), "", trusted),
        new Custody(Boundary.COOPERATIVE, HeldKeys.none()),
        Map.of());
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
