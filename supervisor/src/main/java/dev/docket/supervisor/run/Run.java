package dev.docket.supervisor.run;

import dev.docket.gateway.Gateway;
import dev.docket.gateway.GatewaySettings;
import dev.docket.gateway.admission.ModelRules;
import dev.docket.gateway.endpoint.Custody;
import dev.docket.gateway.mcp.McpProxy;
import dev.docket.gateway.mcp.McpServerSpec;
import dev.docket.gateway.mcp.rule.ToolRules;
import dev.docket.gateway.provider.Route;
import dev.docket.ledger.chain.Journal;
import dev.docket.ledger.event.Disclosure;
import dev.docket.ledger.event.Note;
import dev.docket.ledger.event.PolicyApplied;
import dev.docket.ledger.event.PricesApplied;
import dev.docket.ledger.event.SessionEnd;
import dev.docket.ledger.event.SessionStart;
import dev.docket.ledger.json.Canonical;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.price.PriceTable;
import dev.docket.ledger.receipt.DocketDirectory;
import dev.docket.ledger.text.BadInputException;
import dev.docket.ledger.text.Secrets;
import dev.docket.supervisor.policy.Keys;
import dev.docket.supervisor.policy.McpKinds;
import dev.docket.supervisor.policy.Policy;
import dev.docket.supervisor.policy.PoolSettings;
import dev.docket.supervisor.policy.ResilienceSettings;
import dev.docket.supervisor.pool.Drawing;
import dev.docket.supervisor.process.McpProcesses;
import dev.docket.supervisor.process.ProcessTree;
import dev.docket.supervisor.workspace.Site;
import dev.docket.supervisor.workspace.Workspace;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A run in progress: its gateway, its caps and its ledger. What uses the gateway is not its
 * concern.
 */
public final class Run {
  private final RunOptions options;
  private final Map<String, String> environment;
  private final Secrets secrets;
  private final Map<String, Route> routes;
  private final Gateway gateway;
  private final Rotation rotation;
  private final JsonObject policyDocument;
  private final McpProcesses mcpProcesses;
  private final Workspace workspace;
  private final Confinement confinement;
  private final @Nullable Drawing pool;
  private final long startNanos = System.nanoTime();

  /** Starts a run that watches no files. */
  public Run(RunOptions options, List<String> argv, Map<String, String> environment) {

    this(options, argv, environment, Watching.NEVER);
  }

  /**
   * Starts a run. All input is checked, and the port bound, before anything is written.
   *
   * @param argv the command that it is for, as the user gave it
   * @throws BadInputException if it cannot start
   */
  public Run(
      RunOptions options, List<String> argv, Map<String, String> environment, Watching watching) {
    this(options, argv, environment, watching, null);
  }

  /** Starts a run, or goes on with one whose supervisor died. */
  public Run(
      RunOptions options,
      List<String> argv,
      Map<String, String> environment,
      Watching watching,
      Recovery.@Nullable Orphan orphan) {
    this(options, argv, environment, watching, orphan, Confinement.cooperative(options.policy()));
  }

  Run(
      RunOptions options,
      List<String> argv,
      Map<String, String> environment,
      Watching watching,
      Recovery.@Nullable Orphan orphan,
      Confinement confinement) {
    Preload.await();
    this.confinement = confinement;
    this.options = options;
    this.environment = environment;
    this.secrets = Secrets.inEnvironment(environment);
    this.routes = Routes.resolve(options.upstreams(), environment);
    routes.values().forEach(route -> route.upstream().shareSecrets(secrets));
    Policy policy = options.policy();
    List<McpServerSpec> mcpServers = McpKinds.servers(policy, environment, secrets);
    this.pool = PoolSettings.drawing(policy, options.directory(), environment, secrets);
    this.mcpProcesses = new McpProcesses(options.cwd(), confinement.keys());
    Site site = new Site(options.cwd(), options.directory(), options.signingKey(), environment);
    this.workspace = watching.open(site, policy, secrets);
    this.policyDocument = (JsonObject) secrets.mask(workspace.effective(policy).document());
    GatewaySettings settings =
        new GatewaySettings(
            token(),
            routes,
            policy.caps(),
            ResilienceSettings.of(policy),
            new ModelRules(policy.globs(Keys.MODELS_ALLOW), policy.globs(Keys.MODELS_DENY)),
            options.prices(),
            policy.globs(Keys.MODELS_FREE),
            options.recordBodies(),
            options.syncAlways(),
            policy.duration(Keys.UPSTREAM_TIMEOUT),
            JvmSupport.hostFiles(policy, environment),
            new Custody(confinement.boundary(), confinement.keys()),
            environment);
    Clock clock = Clock.systemUTC();
    this.gateway = new Gateway(settings, options.port(), secrets);
    this.rotation = new Rotation(options, orphan, DocketDirectory.ofUser(environment), clock);
    rotation.begin(() -> introduce(secrets.maskArguments(argv)), gateway);
    workspace.begin(journal());
    if (pool != null) {
      // Not the run's name: a supervisor that resumes a run must not share the dead one's lease.
      pool.begin(segment().sessionId(), journal());
      gateway.drawOn(pool);
    }
    gateway.practiseWhenQuiet(journal(), DocketDirectory.ofUser(environment));
    gateway.open(journal(), clock, this::sessionId, options.directory().root());
    serveTools(mcpServers);
    EgressSupport.mount(gateway, options, routes, secrets, new OuterEgress(environment));
    watchWallClock();
    rotation.start(gateway);
    // After the command has been started, and before most can make a call.
    PriceTable.readAhead(Duration.ofMillis(100));
  }

  private void serveTools(List<McpServerSpec> servers) {
    Policy policy = options.policy();
    Instant deadline = policy.isSet(Keys.MAX_WALL_SECONDS) ? Instant.now().plus(timeLeft()) : null;
    gateway.serveTools(
        new McpProxy.Settings(
            ToolRules.of(policy.document()),
            policyDocument,
            servers,
            DocketDirectory.ofUser(environment),
            mcpProcesses,
            deadline));
  }

  private String token() {
    String token = environment.getOrDefault("DOCKET_TOKEN", "");
    if (token.isEmpty()) {
      token = Segment.randomHex(16);
    } else if (!token.matches("[\\w-]{16,200}")) {
      throw new BadInputException(
          "DOCKET_TOKEN must be 16 to 200 letters, digits, dashes or underscores");
    }
    secrets.add(token);
    // A run inside another has the outer one's token in its upstreams.
    secrets.add(
        environment
            .getOrDefault("DOCKET_PROXY_URL", "")
            .replaceFirst("^.*//[^/]*/([^/]*).*", "$1"));
    return token;
  }

  private void introduce(List<String> argv) {
    JsonObject upstreams = Json.object();
    routes.values().stream()
        .filter(Route::chosen)
        .forEach(route -> upstreams.put(route.name(), secrets.mask(route.upstream().toString())));
    JsonObject settings =
        Json.object()
            .put(
                "boundary",
                Json.object().put("host", "127.0.0.1").put("requested_port", options.port()))
            .put("host", confinement.boundary().describe(confinement.keys().variables()))
            .put("http_proxy", options.policy().get(Keys.HTTP_PROXY))
            .put("profile", options.minimalProfile() ? "minimal" : "full")
            .put("record_bodies", options.recordBodies())
            .put("upstream_overrides", upstreams)
            .put("variables", Json.strings(variables().keySet()));
    String label = options.label() == null ? null : secrets.mask(options.label());
    Path source = options.policyFile();
    PriceTable prices = options.prices();
    journal()
        .append(
            new SessionStart(
                segment().sessionId(),
                segment().docketNumber(),
                label,
                argv,
                secrets.mask(options.cwd().toString()),
                Version.CURRENT,
                settings));
    journal()
        .append(
            new PolicyApplied(
                policyDocument, source == null ? null : secrets.mask(source.toString())));
    journal()
        .append(new PricesApplied(secrets.mask(prices.origin()), prices.asOf(), prices.digest()));
    if (options.policy().caps().limitUsd() && prices.isStale(LocalDate.now(ZoneOffset.UTC))) {
      journal()
          .append(
              new Disclosure(
                  "stale-prices",
                  "The dollar cap rests on prices as of "
                      + prices.asOf()
                      + ", over 90 days old. `docket prices import` builds a newer table."));
    }
    journal()
        .append(new Note("the gateway is listening", Json.object().put("port", gateway.port())));
  }

  private void watchWallClock() {
    if (options.policy().isSet(Keys.MAX_WALL_SECONDS)) {
      gateway.breachAfter(timeLeft(), options.policy().duration(Keys.MAX_WALL_SECONDS));
    }
  }

  private Duration timeLeft() {
    return options.policy().duration(Keys.MAX_WALL_SECONDS).minus(rotation.inherited());
  }

  private Segment segment() {
    return rotation.segments().current();
  }

  public RunOptions options() {
    return options;
  }

  public Gateway gateway() {
    return gateway;
  }

  public Journal journal() {
    return rotation.segments();
  }

  Workspace workspace() {
    return workspace;
  }

  Confinement confinement() {
    return confinement;
  }

  public Secrets secrets() {
    return secrets;
  }

  public String sessionId() {
    return rotation.run();
  }

  /** The variables that make a process part of this run. */
  public Map<String, String> variables() {
    Map<String, String> variables =
        ChildVariables.of(gateway.url(), routes.values(), options.minimalProfile(), environment);
    variables.putAll(JvmSupport.variables(options.policy(), routes.values(), environment));
    variables.putAll(EgressSupport.variables(options.policy(), gateway));
    variables.put("DOCKET_SESSION", sessionId());
    variables.put(
        "DOCKET_DOCKET_DIR", options.directory().root().toAbsolutePath().normalize().toString());
    variables.put("DOCKET_POLICY_DIGEST", Canonical.digest(policyDocument));
    variables.put("DOCKET_TOOL_VERSION", Version.CURRENT);
    if (pool != null) {
      variables.put(Drawing.VARIABLE, options.policy().get(Keys.POOL));
    }
    variables.put(ProcessTree.variable(sessionId()), "1");
    return variables;
  }

  /** Completes when a cap is crossed at which the policy stops the run's processes. */
  CompletableFuture<Boolean> mustStop() {
    return gateway.stopped().thenApply(cap -> true);
  }

  void discloseSurvivors(ProcessTree tree) {
    List<ProcessHandle> survivors = tree.alive();
    if (!survivors.isEmpty()) {
      String names =
          survivors.stream().limit(20).map(ProcessTree::describe).collect(Collectors.joining(", "));
      journal()
          .append(
              new Disclosure(
                  "survivors",
                  secrets.mask(
                      "Still running after the command ended, and no longer recorded: "
                          + names
                          + (survivors.size() > 20 ? " and more." : "."))));
    }
  }

  /** The cap that has been crossed, if one has. */
  public @Nullable String breached() {
    return gateway.breach().getNow(null);
  }

  /**
   * Closes the gateway and the ledger, and writes the receipt.
   *
   * @param exitCode what the run exits with unless a cap was crossed
   */
  public Segment.Closed finish(int exitCode, boolean interrupted) throws IOException {
    gateway.close();
    if (pool != null) {
      pool.end(journal());
    }
    rotation.stop();
    mcpProcesses.awaitStopped();
    workspace.finish(journal(), segment().docketNumber(), breached() != null);
    long code = breached() == null ? exitCode : ExitCode.CAP_CROSSED;
    return rotation.close(
        rotation.hasTurned()
            ? rotation.end(code, breached(), interrupted)
            : new SessionEnd(
                code,
                Duration.ofNanos(System.nanoTime() - startNanos),
                breached(),
                interrupted,
                gateway.spent(),
                false));
  }
}
