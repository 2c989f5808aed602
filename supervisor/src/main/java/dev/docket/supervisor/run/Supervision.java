package dev.docket.supervisor.run;

import dev.docket.javaagent.join.LiveRuns;
import dev.docket.javaagent.join.Ticket;
import dev.docket.ledger.event.ProcessExited;
import dev.docket.ledger.event.ProcessSpawned;
import dev.docket.ledger.text.BadInputException;
import dev.docket.ledger.text.Secrets;
import dev.docket.supervisor.launch.Adapter;
import dev.docket.supervisor.launch.CodingAgents;
import dev.docket.supervisor.launch.LaunchFolder;
import dev.docket.supervisor.policy.Keys;
import dev.docket.supervisor.policy.Policy;
import dev.docket.supervisor.process.Executables;
import dev.docket.supervisor.process.ProcessTree;
import dev.docket.supervisor.process.Signals;
import dev.docket.supervisor.process.Terminal;
import dev.docket.supervisor.process.UserLocale;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Runs a command inside a run, and stops its whole process tree if a cap is crossed. */
public final class Supervision {

  private final Run run;
  private final List<String> argv;
  private final Adapter adapter;
  private final LaunchFolder folder;
  private final ProcessTree tree;
  private final CompletableFuture<Process> started = new CompletableFuture<>();
  private volatile @Nullable String signal;

  private Supervision(Run run, List<String> argv, Adapter adapter, LaunchFolder folder) {
    this.adapter = adapter;
    this.folder = folder;
    this.run = run;
    this.argv = argv;
    this.tree = new ProcessTree(run.sessionId());
  }

  /**
   * Runs a command from start to receipt.
   *
   * @param output where its standard output goes
   * @throws BadInputException if it cannot be started
   */
  public static Segment.Closed run(
      RunOptions options,
      List<String> argv,
      Map<String, String> environment,
      ProcessBuilder.Redirect output)
      throws IOException {
    UserLocale.requireIntact(argv);
    if (Executables.find(argv.get(0), options.cwd(), environment) == null) {
      String name = Secrets.inEnvironment(environment).maskArguments(argv).get(0);
      throw new BadInputException(
          "cannot run " + name + ": no such command, or it is not executable");
    }
    Adapter adapter =
        CodingAgents.adapt(argv, options.cwd(), environment, options.upstreams().keySet());
    try (LaunchFolder folder = new LaunchFolder();
        Confinement confinement = Confinement.of(options, environment)) {
      Run run =
          new Run(
              options.withUpstreams(adapter.upstreams()),
              argv,
              environment,
              Watching.ALWAYS,
              null,
              confinement);
      return new Supervision(run, argv, adapter, folder).supervise(environment, output);
    }
  }

  private Segment.Closed supervise(Map<String, String> environment, ProcessBuilder.Redirect output)
      throws IOException {
    Terminal terminal = new Terminal();
    Signals.handle(List.of("INT", "TERM", "HUP"), this::forward);
    Runnable withdraw = LiveRuns.publish(ProcessHandle.current(), new Ticket(run.variables()));
    Process child = spawn(environment, output);
    run.gateway().expectModelCalls();
    Policy policy = run.options().policy();
    Duration grace = policy.duration(Keys.GRACE_SECONDS);
    CompletableFuture<Boolean> stop = run.mustStop();
    CompletableFuture.anyOf(child.onExit(), stop).join();
    String stoppedBy = child.isAlive() ? run.breached() : null;
    if (stop.isDone()) {
      tree.alive();
      run.gateway().drain(grace);
    }
    if (stop.isDone() || (signal != null && !signal.equals("INT"))) {
      tree.stop(grace);
    }
    int exitCode = child.onExit().join().exitValue();
    run.confinement().empty(tree);
    if (stop.isDone() || exitCode > 128) {
      terminal.restore();
    }
    run.journal().append(new ProcessExited(exitCode, stoppedBy));
    run.discloseSurvivors(tree);
    withdraw.run();
    return run.finish(exitCode, "INT".equals(signal) && exitCode != ExitCode.OK);
  }

  private Process spawn(Map<String, String> environment, ProcessBuilder.Redirect output)
      throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(argv)
            .directory(run.options().cwd().toFile())
            .inheritIO()
            .redirectOutput(output);
    // Changed in place, since a copy would spoil values that are not text in this locale.
    Map<String, String> variables = builder.environment();
    variables.keySet().retainAll(environment.keySet());
    environment.forEach(
        (name, value) -> {
          if (!value.equals(variables.get(name))) {
            variables.put(name, value);
          }
        });
    variables.remove(Ticket.POOL_PASSWORD_VARIABLE);
    run.confinement().keys().hide(variables);
    variables.putAll(run.variables());
    JvmSupport.attach(run.options().policy(), argv, variables);
    UserLocale.restore(variables);
    run.journal()
        .append(
            new ProcessSpawned(
                run.secrets().maskArguments(argv),
                run.secrets().mask(run.options().cwd().toString())));
    run.journal().flush();
    try {
      Process child =
          run.confinement().start(builder.command(adapter.redirect(variables, folder)), run, tree);
      tree.add(child.toHandle());
      started.complete(child);
      return child;
    } catch (IOException e) {
      run.finish(ExitCode.BAD_INPUT, false);
      throw new BadInputException(run.secrets().mask(String.valueOf(e.getMessage())));
    }
  }

  /** A terminal gives Ctrl-C to the child itself, so passing it on would deliver it twice. */
  private void forward(String name) {
    signal = name;
    boolean early = !started.isDone();
    Process child = started.join();
    if (!name.equals("INT")) {
      tree.alive();
    }
    if (child.isAlive() && (early || !name.equals("INT") || !Terminal.isForeground())) {
      run.confinement().command(child).ifPresent(command -> Signals.send(name, command));
    }
  }
}
