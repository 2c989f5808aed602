package dev.docket.supervisor.run;

import dev.docket.gateway.key.HeldKeys;
import dev.docket.javaagent.join.Ticket;
import dev.docket.ledger.event.Boundary;
import dev.docket.ledger.event.Disclosure;
import dev.docket.ledger.text.BadInputException;
import dev.docket.supervisor.isolation.Isolation;
import dev.docket.supervisor.policy.Keys;
import dev.docket.supervisor.policy.Policy;
import dev.docket.supervisor.process.ProcessTree;
import dev.docket.supervisor.workspace.Site;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The boundary that a run's policy asks for, made ready.
 *
 * @param isolation null unless the run is isolated
 */
record Confinement(Boundary boundary, HeldKeys keys, @Nullable Isolation isolation)
    implements AutoCloseable {

  /**
   * For a run whose processes Docket does not start.
   *
   * @throws BadInputException if the policy asks for more
   */
  static Confinement cooperative(Policy policy) {
    if (policy.boundary() != Boundary.COOPERATIVE) {
      throw new BadInputException(
          "--hold-keys, --isolate and [boundary] need Docket to start the agent; use `docket run"
              + " -- COMMAND`");
    }
    return new Confinement(Boundary.COOPERATIVE, HeldKeys.none(), null);
  }

  /**
   * For a command that Docket starts.
   *
   * @param options without the upstreams from an agent's settings, which an agent can have written
   * @throws BadInputException if what the policy asks for cannot be had
   */
  static Confinement of(RunOptions options, Map<String, String> environment) {
    Boundary boundary = options.policy().boundary();
    if (boundary == Boundary.COOPERATIVE) {
      return cooperative(options.policy());
    }
    HeldKeys keys =
        HeldKeys.in(environment, Routes.resolve(options.upstreams(), environment).values());
    if (boundary == Boundary.ISOLATED) {
      Site site = new Site(options.cwd(), options.directory(), options.signingKey(), environment);
      return new Confinement(boundary, keys, new Isolation(site));
    }
    if (keys.variables().isEmpty()) {
      throw new BadInputException(
          "--hold-keys found no provider's key in the environment; export one, such as"
              + " OPENAI_API_KEY, or use --isolate");
    }
    return new Confinement(boundary, keys, null);
  }

  /** Starts the run's command within the boundary, and makes it known to the tree. */
  Process start(ProcessBuilder builder, Run run, ProcessTree tree) throws IOException {
    builder.command(builder.command().stream().map(keys::hide).toList());
    if (isolation == null) {
      return builder.start();
    }
    List<Path> readOnly = new ArrayList<>(run.workspace().denied());
    if (run.options().policyFile() != null) {
      readOnly.add(run.options().policyFile());
    }
    if (run.options().policy().isSet(Keys.MCP_SERVERS)) {
      run.journal()
          .append(
              new Disclosure(
                  "servers-outside",
                  "The MCP servers that the policy names ran outside the isolation."));
    }
    run.gateway().listenAlsoAt(isolation.socket());
    Process sandbox =
        isolation.start(builder, run.gateway().port(), new Ticket(run.variables()), readOnly);
    sandbox.children().forEach(tree::add);
    return sandbox;
  }

  /** The process that a signal for the command must go to. */
  Optional<ProcessHandle> command(Process started) {
    return isolation == null ? Optional.of(started.toHandle()) : Isolation.command(started);
  }

  /** Waits for the kernel to end what the command left in its sandbox. */
  void empty(ProcessTree tree) {
    if (isolation != null) {
      tree.stop(Duration.ZERO);
    }
  }

  @Override
  public void close() throws IOException {
    if (isolation != null) {
      isolation.close();
    }
  }
}
