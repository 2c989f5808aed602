package dev.docket.supervisor.run;

import dev.docket.gateway.provider.Provider;
import dev.docket.gateway.provider.Route;
import dev.docket.gateway.upstream.HostFiles;
import dev.docket.javaagent.join.Form;
import dev.docket.javaagent.join.SideCar;
import dev.docket.javaagent.join.Ticket;
import dev.docket.javaagent.join.ToolOptions;
import dev.docket.supervisor.launch.CodingAgents;
import dev.docket.supervisor.policy.Keys;
import dev.docket.supervisor.policy.Policy;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What a run sets up for the JVMs among its processes. */
final class JvmSupport {
  private JvmSupport() {}

  /**
   * The user's per-host TLS files.
   *
   * @throws BadInputException if one is unusable
   */
  static HostFiles hostFiles(Policy policy, Map<String, String> environment) {
    HostFiles files =
        new HostFiles(
            policy.get(Keys.TLS_CA),
            policy.get(Keys.TLS_KEY),
            environment.getOrDefault(HostFiles.PASSWORD_VARIABLE, ""));
    files.check();
    return files;
  }

  /** What the Java agent must know before it has spoken to the gateway. */
  static Map<String, String> variables(
      Policy policy, Collection<Route> routes, Map<String, String> environment) {
    Map<String, String> variables = new TreeMap<>();
    Map<String, String> servers =
        Form.decode(environment.getOrDefault(Ticket.UPSTREAMS_VARIABLE, ""));
    String outer = environment.getOrDefault(Ticket.URL_VARIABLE, "");
    for (Route route : routes) {
      // For a route that leads to an outer run, what that run said still holds.
      if (outer.isBlank() || !route.upstream().toString().startsWith(outer)) {
        servers.put(route.name(), route.upstream().origin().toString());
        if (route.chosen() && route.provider().equals(Provider.BEDROCK)) {
          variables.put(Ticket.BEDROCK_VARIABLE, route.upstream().toString());
        }
      }
    }
    variables.put(Ticket.UPSTREAMS_VARIABLE, Form.encode(servers));
    variables.putAll(new OuterEgress(environment).variables(policy));
    return variables;
  }

  /**
   * Puts the Java agent into a command's JVMs. A coding agent's are builds and tests, and Docket's
   * own need none.
   */
  static void attach(Policy policy, List<String> argv, Map<String, String> variables) {
    if (policy.get(Keys.JAVA_AGENT) && !isDocket(argv) && !CodingAgents.isKnown(argv)) {
      ToolOptions.attach(variables);
    }
  }

  /** Whether the program is Docket, and not one that merely has Docket among its arguments. */
  private static boolean isDocket(List<String> argv) {
    if (argv.get(0).matches("(.*/)?docket")) {
      return true;
    }
    int at = 1;
    while (at < argv.size() && argv.get(at).startsWith("-")) {
      at += List.of("-cp", "-classpath", "--class-path").contains(argv.get(at)) ? 2 : 1;
    }
    return at < argv.size()
        && argv.get(0).matches("(.*/)?java")
        && List.of(SideCar.jar().toString(), "dev.docket.supervisor.cli.Docket")
            .contains(argv.get(at));
  }
}
