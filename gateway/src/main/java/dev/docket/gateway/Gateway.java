package dev.docket.gateway;

import static java.util.Objects.requireNonNull;

import dev.docket.gateway.admission.Admission;
import dev.docket.gateway.admission.LedgerGuard;
import dev.docket.gateway.admission.RateLimit;
import dev.docket.gateway.admission.Refusal;
import dev.docket.gateway.admission.RunBudget;
import dev.docket.gateway.admission.SharedBudget;
import dev.docket.gateway.admission.Spend;
import dev.docket.gateway.admission.Throttle;
import dev.docket.gateway.cache.ResponseCache;
import dev.docket.gateway.call.Assertions;
import dev.docket.gateway.call.Calls;
import dev.docket.gateway.call.Pricing;
import dev.docket.gateway.endpoint.ModelEndpoint;
import dev.docket.gateway.endpoint.RecordingEndpoint;
import dev.docket.gateway.endpoint.Services;
import dev.docket.gateway.fault.FaultPlan;
import dev.docket.gateway.mcp.McpProxy;
import dev.docket.gateway.mcp.Wrappers;
import dev.docket.gateway.net.Channels;
import dev.docket.gateway.net.Loop;
import dev.docket.gateway.ops.CountingJournal;
import dev.docket.gateway.ops.Probes;
import dev.docket.gateway.relay.Commits;
import dev.docket.gateway.server.Endpoint;
import dev.docket.gateway.server.Listener;
import dev.docket.gateway.server.Router;
import dev.docket.gateway.upstream.Proxies;
import dev.docket.gateway.upstream.Upstreams;
import dev.docket.ledger.chain.Journal;
import dev.docket.ledger.event.ModelRequest;
import dev.docket.ledger.event.Operations;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.price.Money;
import dev.docket.ledger.receipt.DocketDirectory;
import dev.docket.ledger.text.Secrets;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A run's gateway. It is bound first, so that a taken port is known before anything is recorded.
 */
public final class Gateway implements AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(5);

  private final GatewaySettings settings;
  private final Secrets secrets;
  private final Proxies proxies;
  private final Loop loop;
  private final Listener listener;
  private final Router router;
  private @Nullable Admission admission;
  private @Nullable SharedBudget pool;
  private @Nullable Throttle throttle;
  private @Nullable Services services;
  private @Nullable McpProxy tools;
  private final RunBudget budget;
  private long earlierToolCalls;
  private Consumer<Practice.Subject> practice = subject -> {};

  /**
   * Binds a loopback port, or any if it is zero.
   *
   * @throws BadInputException if the port is taken, or a proxy setting is unusable
   */
  public Gateway(GatewaySettings settings, int port, Secrets secrets) {
    this.settings = settings;
    this.secrets = secrets;
    this.budget = new RunBudget(settings.caps());
    this.proxies = new Proxies(settings.environment(), secrets);
    this.router = new Router(settings.token());
    this.loop = new Loop();
    this.listener = new Listener(loop, port);
  }

  /** Starts serving, and recording to the journal. */
  public void open(Journal ledger, Clock clock, Supplier<String> session, Path directory) {
    CountingJournal journal =
        new CountingJournal(
            ledger,
            type -> {
              if (type.equals(ModelRequest.TYPE)) {
                practice.accept(Practice.Subject.MODEL);
              }
            });
    Resilience resilience = settings.resilience();
    RateLimit rate =
        new RateLimit(resilience.callsPerMinute(), resilience.callsPerSecond(), System::nanoTime);
    throttle = new Throttle(rate, resilience.breaker(), journal, System::nanoTime);
    admission = new Admission(settings.caps(), budget, journal);
    Pricing pricing = new Pricing(settings.prices(), settings.free(), journal, clock);
    Calls calls =
        new Calls(
            admission,
            throttle,
            settings.models(),
            pricing,
            journal,
            secrets,
            settings.recordBodies());
    Upstreams upstreams =
        new Upstreams(
            loop, proxies, settings.hostFiles(), settings.environment(), settings.silence());
    LedgerGuard guard = new LedgerGuard(resilience.ledger(), journal, admission);
    new Probes(
            new Probes.Site(session, directory, resilience.minFreeBytes()),
            journal,
            admission,
            throttle,
            guard)
        .mount(router, listener);
    Services parts =
        new Services(
            calls,
            upstreams,
            new Commits(journal, loop.events(), settings.syncAlways(), guard::written),
            journal,
            secrets,
            guard,
            settings.custody(),
            resilience.cache() == null
                ? null
                : new ResponseCache(resilience.cache(), journal, System::nanoTime),
            resilience.faults() == null ? null : new FaultPlan(resilience.faults(), journal));
    services = parts;
    settings.routes().forEach((name, route) -> router.mount(name, new ModelEndpoint(route, parts)));
    router.mount("docket", new RecordingEndpoint(new Assertions(calls, settings.routes()), parts));
    SharedBudget shared = pool;
    if (shared != null) {
      loop.run(() -> admission().drawOn(shared, loop.events(), journal));
    }
    loop.run(() -> listener.open(router));
  }

  /** Makes every call draw on a pool too. Give it before the gateway is opened. */
  public void drawOn(SharedBudget shared) {
    pool = shared;
  }

  /** Has each path compiled once the run uses it. Give it before the gateway is opened. */
  public void practiseWhenQuiet(Journal run, DocketDirectory user) {
    if (!settings.environment().containsKey("DOCKET_NO_PRACTICE")) {
      practice = new Practice(run, settings.prices(), user)::start;
    }
  }

  /** Gets ready for a first model call while the agent starts. */
  public void expectModelCalls() {
    practice.accept(Practice.Subject.FIRST_CALL);
  }

  /** Counts what the run used under an earlier supervisor. Give it before the gateway is opened. */
  public void resumeFrom(Spend spent, long calls, long toolCalls) {
    budget.resumeFrom(spent, calls);
    earlierToolCalls = toolCalls;
  }

  /**
   * Lets the journal move to a new ledger, in place of stopping the run at a ceiling.
   *
   * @param turn makes the move on the gateway's thread, and says whether it could
   */
  public void rotateBy(BooleanSupplier turn) {
    Services parts = requireNonNull(services);
    ResponseCache cache = parts.cache();
    parts
        .guard()
        .relieveBy(
            () -> {
              if (turn.getAsBoolean() && cache != null) {
                cache.restart();
              }
            });
  }

  /** Moves to a new ledger now. */
  public void rotate() {
    loop.run(requireNonNull(services).guard()::relieve);
  }

  /** Serves MCP servers and wrappers, once the gateway is open. */
  public void serveTools(McpProxy.Settings mcp) {
    McpProxy proxy =
        new McpProxy(
            mcp,
            requireNonNull(services),
            admission(),
            settings.recordBodies(),
            earlierToolCalls,
            () -> practice.accept(Practice.Subject.WRAPPED_TOOL));
    if (!mcp.servers().isEmpty()) {
      practice.accept(Practice.Subject.SERVED_TOOL);
    }
    tools = proxy;
    router.mount(McpProxy.ROUTE, proxy);
    router.mount(Wrappers.ROUTE, proxy.wrappers());
  }

  /** Serves a further endpoint, once the gateway is open. */
  public void mount(String name, Function<Services, Endpoint> endpoint) {
    router.mount(name, endpoint.apply(requireNonNull(services)));
  }

  /** Serves as a forward proxy too, once the gateway is open. */
  public void mountProxy(Function<Services, Endpoint> endpoint) {
    router.mountProxy(endpoint.apply(requireNonNull(services)));
  }

  /** Serves on a Unix socket too, once the gateway is open. */
  public void listenAlsoAt(Path socket) throws IOException {
    listener.bindAlso(socket);
  }

  /** The value for {@code HTTP_PROXY}. It holds the run's token. */
  public String proxyUrl() {
    return "http://" + Router.PROXY_USER + ":" + settings.token() + "@127.0.0.1:" + port();
  }

  /** The journal in which the gateway counts what is recorded, once it is open. */
  public Journal journal() {
    return requireNonNull(services).journal();
  }

  public int port() {
    return listener.port();
  }

  /** The base of every route. It holds the run's token. */
  public String url() {
    return "http://127.0.0.1:" + port() + "/" + settings.token() + "/";
  }

  /** Completes with the first cap that is crossed. */
  public CompletableFuture<String> breach() {
    return admission().breach();
  }

  /** Completes when a cap is crossed at which the run's processes must be stopped. */
  public CompletableFuture<String> stopped() {
    return admission().stopped();
  }

  /** Starts the wall-clock cap. */
  public void breachAfter(Duration left, Duration limit) {
    JsonObject figures =
        Json.object().put("elapsed_seconds", Json.of(BigDecimal.valueOf(limit.toMillis(), 3)));
    Channels.later(loop.events(), left, () -> admission().timeUp(figures));
  }

  /** The exact cost of the calls that have settled. */
  public Money spent() {
    return admission().spent().usd();
  }

  /** Admits no more calls, and waits up to the grace period for those in flight to be delivered. */
  public void drain(Duration grace) {
    loop.run(() -> admission().close(Refusal.lasting(503, "run_ended", "the run has ended")));
    await(() -> admission().inFlight() == 0, grace);
    CompletableFuture<Boolean> delivered = new CompletableFuture<>();
    loop.run(() -> requireNonNull(services).commits().then(() -> delivered.complete(true)));
    delivered.completeOnTimeout(false, 1, TimeUnit.SECONDS).join();
  }

  /** Waits to hear of wrappers that are known to have gone, so that their servers are stopped. */
  public void awaitWrappersGone(Duration patience) {
    await(requireNonNull(tools).wrappers()::isEmpty, patience);
  }

  /** Waits until something holds on the gateway's thread, or patience ends. */
  private void await(BooleanSupplier condition, Duration patience) {
    long deadline = System.nanoTime() + patience.toNanos();
    while (!loop.call(condition::getAsBoolean) && System.nanoTime() < deadline) {
      LockSupport.parkNanos(POLL.toNanos());
    }
  }

  private Admission admission() {
    return requireNonNull(admission, "the gateway is not open");
  }

  /**
   * Cuts every connection. A call still in flight is recorded as an estimate before this returns.
   */
  @Override
  public void close() {
    if (admission != null) {
      drain(Duration.ZERO);
    }
    if (tools != null) {
      loop.run(tools::close);
    }
    loop.run(listener::close);
    if (services != null) {
      loop.run(services.calls()::endBackground);
      Journal journal = services.journal();
      Throttle used = requireNonNull(throttle);
      loop.run(
          () -> {
            JsonObject operations =
                Json.object()
                    .put("circuit_breaker", used.describeBreakers())
                    .put("rate_limiter", used.rate().describe());
            operations.forEach((name, value) -> journal.append(new Operations(name, value)));
          });
    }
    loop.close();
  }
}
