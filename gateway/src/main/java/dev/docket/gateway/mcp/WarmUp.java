package dev.docket.gateway.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.docket.gateway.admission.Admission;
import dev.docket.gateway.admission.Caps;
import dev.docket.gateway.admission.RunBudget;
import dev.docket.gateway.mcp.inspect.Inspector;
import dev.docket.gateway.mcp.inspect.Oversight;
import dev.docket.gateway.mcp.rule.ToolRules;
import dev.docket.gateway.net.Loop;
import dev.docket.gateway.relay.Commits;
import dev.docket.gateway.server.Listener;
import dev.docket.gateway.server.Router;
import dev.docket.ledger.chain.Journal;
import dev.docket.ledger.event.Event;
import dev.docket.ledger.json.Canonical;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonReader;
import dev.docket.ledger.price.Tariff;
import dev.docket.ledger.receipt.DocketDirectory;
import dev.docket.ledger.text.BadInputException;
import dev.docket.ledger.text.Secrets;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/**
 * Has the JVM compile the path of a tool call while the model is still thinking. Agents make too
 * few calls for that to happen by itself, and an interpreted call takes ten times as long. Made-up
 * calls go through a gateway that shares nothing with the run but its code, and only while the run
 * is quiet.
 */
final class WarmUp {
  /** The JVM compiles a method at its 200th call, or several times later if it has a backlog. */
  static final int ROUNDS = 1200;

  private static final int LARGE_EVERY = 10;
  private static final Duration QUIET = Duration.ofMillis(100);
  private static final List<String> TEXTS =
      List.of("only some plain words ", "A \\\"quoted\\\" line.\\n", "a/path/to/a café.txt ");
  private static final String NAME = "warm-up";
  private static final String POLICY =
      "{\"tools\":{\"deny\":[\"rm*\"],\"deny_arguments\":[{\"matches\":[\"*/.ssh/*\"]}]}}";
  private static final String HEADERS =
      "content-type: application/json\r\nmcp-method: tools/call\r\n";

  private final Journal run;
  private final DocketDirectory user;
  private boolean started;
  private long eventsSeen = -1;

  /** Watches a run's journal, to tell when the run is quiet. */
  WarmUp(Journal run, DocketDirectory user) {
    this.run = run;
    this.user = user;
  }

  /** Begins in the background, for a wrapper or a policy's server, unless it has begun. */
  synchronized void start(boolean wrapped) {
    if (!started) {
      started = true;
      Thread thread = new Thread(() -> tryToPractise(wrapped), "docket-warm-up");
      thread.setDaemon(true);
      thread.start();
    }
  }

  private void tryToPractise(boolean wrapped) {
    try {
      practise(wrapped);
    } catch (IOException | BadInputException e) {
      // The run's first calls are slower, and nothing else is lost.
    }
  }

  /** Makes the calls, and says how many went the whole way. */
  @CanIgnoreReturnValue
  long practise(boolean wrapped) throws IOException {
    awaitQuiet();
    try (Loop loop = new Loop()) {
      String token = Wire.randomId();
      Listener listener = new Listener(loop, 0);
      Router router = new Router(token);
      Journal nowhere = new Nowhere();
      Caps caps = new Caps(null, null, null, BigDecimal.ONE, false, false, false);
      Admission admission = new Admission(caps, new RunBudget(caps), nowhere);
      ToolRules rules = ToolRules.of(JsonReader.parse(POLICY));
      Oversight oversight =
          new Oversight(
              rules, admission, nowhere, () -> false, new Secrets(), name -> name, user, false);
      Commits commits = new Commits(nowhere, loop.events(), false, failure -> {});
      ServerProcesses echoes = new EchoServer.Starter();
      LocalServer local =
          new LocalServer(
              new McpServerSpec.Local(NAME, List.of(), Map.of(), null),
              Inspector.ofPolicy(oversight, NAME, NAME),
              commits,
              echoes);
      router.mount(McpProxy.ROUTE, (exchange, target) -> local.serve(exchange, ""));
      router.mount(
          Wrappers.ROUTE,
          new Wrappers(
              oversight,
              commits,
              echoes,
              new BudgetStatement(admission, oversight, rules, null),
              Json.NULL,
              () -> {}));
      loop.run(() -> listener.open(router));
      try {
        call("http://127.0.0.1:" + listener.port() + "/" + token, wrapped);
        return loop.call(oversight::calls);
      } finally {
        loop.run(local::close);
        loop.run(listener::close);
      }
    }
  }

  private void call(String url, boolean wrapped) throws IOException {
    String wrapper = Wrappers.ROUTE + "/" + Wire.randomId();
    try (GatewayLink lifeline = new GatewayLink(url);
        GatewayLink link = new GatewayLink(url, HEADERS)) {
      lifeline.post(wrapper + "/open", "{}".getBytes(UTF_8));
      for (int round = 0; round < ROUNDS; round++) {
        awaitQuiet();
        // Compiled code is thrown away when it meets a kind of text that it has not seen.
        String words = TEXTS.get(round % TEXTS.size()).repeat(round % LARGE_EVERY == 0 ? 1000 : 1);
        byte[] call =
            ("{\"jsonrpc\":\"2.0\",\"id\":"
                    + round
                    + ",\"method\":\"tools/call\",\"params\":{\"name\":\"echo\",\"arguments\":{\"text\":\""
                    + words
                    + "\",\"n\":1}}}\n")
                .getBytes(UTF_8);
        if (wrapped) {
          link.post(wrapper + "/client", call);
          link.post(wrapper + "/server", EchoServer.answer(call));
        } else {
          link.post(McpProxy.ROUTE, call);
        }
      }
    }
  }

  private void awaitQuiet() {
    while (eventsSeen != run.events()) {
      eventsSeen = run.events();
      LockSupport.parkNanos(QUIET.toNanos());
    }
  }

  /** Spells and hashes each event as a ledger would, and keeps nothing. */
  private static final class Nowhere implements Journal {
    @Override
    public Position append(Event event) {
      return new Position(0, Canonical.digest(event.data()));
    }

    @Override
    public long tariffId(Tariff tariff) {
      return 0;
    }

    @Override
    public void flush() {}

    @Override
    public void sync() {}

    @Override
    public long events() {
      return 0;
    }

    @Override
    public long bytes() {
      return 0;
    }
  }
}
