package dev.docket.javaagent.bootstrap;

import dev.docket.javaagent.join.Ticket;
import dev.docket.javaagent.join.ToolOptions;
import dev.docket.javaagent.link.Link;
import dev.docket.javaagent.weave.Invocation;
import dev.docket.javaagent.weave.Library;
import dev.docket.javaagent.weave.Point;
import java.util.List;
import java.util.Map;

/** Gives the processes that an application starts what {@code docket run} would have given them. */
final class ChildProcesses {
  private final Link link;
  private final boolean attach;

  ChildProcesses(Link link, boolean attach) {
    this.link = link;
    this.attach = attach;
  }

  Library library() {
    return Library.unlisted(
        "child-processes", Point.before("java.lang.ProcessImpl", "start", 5, this::start));
  }

  private void start(Invocation call) {
    if (call.argument(0).as(String[].class).length > 0
        && List.of(call.argument(0).as(String[].class)).contains("side-car")) {
      return;
    }
    // A copy of the JDK's own kind, which keeps values that are not text in this locale.
    Map<String, String> environment = new ProcessBuilder().environment();
    if (!call.argument(1).isNull()) {
      Map<?, ?> given = call.argument(1).as(Map.class);
      environment.keySet().retainAll(given.keySet());
      given.forEach(
          (name, value) -> {
            if (!value.equals(environment.get(name.toString()))) {
              environment.put(name.toString(), value.toString());
            }
          });
    }
    link.ticket()
        .variables()
        .forEach(
            (name, value) -> {
              // What the application chose for this child stays.
              if (!environment.containsKey(name)
                  || environment.get(name).equals(System.getenv(name))) {
                environment.put(name, value);
              }
            });
    if (attach) {
      ToolOptions.attach(environment);
    }
    environment.remove(Ticket.POOL_PASSWORD_VARIABLE);
    call.replace(1, environment);
  }
}
