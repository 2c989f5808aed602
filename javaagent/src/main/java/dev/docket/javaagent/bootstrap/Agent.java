package dev.docket.javaagent.bootstrap;

import dev.docket.javaagent.client.Clients;
import dev.docket.javaagent.join.JoinException;
import dev.docket.javaagent.join.LiveRuns;
import dev.docket.javaagent.join.SideCar;
import dev.docket.javaagent.join.Ticket;
import dev.docket.javaagent.link.Link;
import dev.docket.javaagent.link.Traffic;
import dev.docket.javaagent.tool.Frameworks;
import dev.docket.javaagent.weave.Live;
import dev.docket.javaagent.weave.Weaver;
import java.lang.instrument.Instrumentation;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Starts the agent. It runs in a class loader of its own, to which alone the JDK is opened. */
public final class Agent {
  private static final String NO_ATTACH = "--no-java-agent";
  private static @Nullable Agent attached;

  private final Link link = new Link();
  private final Departure departure = new Departure(link);
  private final Weaver weaver;
  private boolean owning;

  private Agent(Instrumentation instrumentation) {
    Live.openWith(instrumentation);
    weaver = new Weaver(instrumentation, link);
    departure.register();
    Traffic traffic = new Traffic(link);
    weaver.add(Clients.all(link, traffic));
    weaver.add(Frameworks.all(link, traffic));
  }

  /** Joins or starts a run, or else ends the JVM. Called once for each {@code -javaagent}. */
  public static void start(String options, Instrumentation instrumentation) {
    List<String> flags = flags(options);
    Ticket found = attached == null ? LiveRuns.find(System.getenv()) : attached.link.ticket();
    try {
      if (found != null && found.covers(flags)) {
        if (attached == null) {
          attached = new Agent(instrumentation);
          attached.link.join(found, null);
        }
      } else {
        // It boots while the hooks are being made.
        SideCar sideCar = SideCar.owned(flags, command(), found);
        attached = attached == null ? new Agent(instrumentation) : attached;
        attached.own(sideCar, found, !flags.contains(NO_ATTACH));
      }
    } catch (JoinException e) {
      Link.tell("docket: error: in the options of -javaagent: " + e.getMessage());
      Runtime.getRuntime().halt(e.exitCode());
    }
  }

  private void own(SideCar sideCar, @Nullable Ticket outer, boolean attachChildren) {
    if (!owning) {
      owning = true;
      weaver.add(
          List.of(departure.exitCodes(), new ChildProcesses(link, attachChildren).library()));
    }
    Ticket ticket = sideCar.await(Link::tell);
    link.join(ticket, outer);
    departure.follow(new Keeper(sideCar, ticket));
  }

  /**
   * {@code max-usd=5,hard-cap} as flags. A comma that no option's name follows is part of a value.
   */
  static List<String> flags(String options) {
    List<String> flags = new ArrayList<>();
    for (String option : options.split(",(?= *[\\w-]* *(=|,|$))", -1)) {
      if (!option.isBlank()) {
        flags.add(
            "--"
                .concat(
                    option.strip().replaceFirst("^-+", "").replaceFirst("^([\\w-]+) *= *", "$1=")));
      }
    }
    return flags;
  }

  /**
   * The command for the receipt. The JVM's own flags are left out, since they often hold passwords.
   */
  private static List<String> command() {
    List<String> command = new ArrayList<>(List.of("java"));
    command.addAll(List.of(System.getProperty("sun.java.command", "").split(" ", -1)));
    return command;
  }
}
