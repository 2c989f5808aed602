package dev.docket.supervisor.run;

import dev.docket.gateway.Gateway;
import dev.docket.gateway.egress.Egress;
import dev.docket.gateway.endpoint.ForwardProxy;
import dev.docket.gateway.endpoint.JvmEndpoint;
import dev.docket.gateway.endpoint.ViaEndpoint;
import dev.docket.gateway.provider.Route;
import dev.docket.ledger.text.Secrets;
import dev.docket.supervisor.policy.Keys;
import dev.docket.supervisor.policy.Policy;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** Opens the routes that lead to other servers than the run's own, all under {@code [egress]}. */
final class EgressSupport {
  private EgressSupport() {}

  static void mount(
      Gateway gateway,
      RunOptions options,
      Map<String, Route> routes,
      Secrets secrets,
      OuterEgress outer) {
    Policy policy = options.policy();
    Egress egress =
        new Egress(
            new Egress.Rules(policy.globs(Keys.EGRESS_ALLOW), deniesHosts(policy)),
            gateway.journal(),
            secrets);
    gateway.mount(
        "via",
        services ->
            new ViaEndpoint(
                routes, options.upstreams().keySet(), egress, Egress.IN_PROCESS, services));
    gateway.mount("jvm", services -> outer.before(new JvmEndpoint(egress, services)));
    if (policy.get(Keys.HTTP_PROXY)) {
      boolean providersClosed = policy.caps().needMetering() || policy.get(Keys.ISOLATE);
      gateway.mountProxy(services -> new ForwardProxy(routes, providersClosed, egress, services));
    }
  }

  static boolean deniesHosts(Policy policy) {
    return policy.has("egress") && policy.get(Keys.EGRESS_MODE).equals("deny");
  }

  /** With the proxy on, the user's own proxy and its exemptions are the gateway's to apply. */
  static Map<String, String> variables(Policy policy, Gateway gateway) {
    Map<String, String> variables = new TreeMap<>();
    if (policy.get(Keys.HTTP_PROXY)) {
      // An isolated command has a loopback of its own, with its own servers on it.
      String direct = policy.get(Keys.ISOLATE) ? "127.0.0.1,localhost,::1" : "127.0.0.1";
      for (String name : List.of("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY")) {
        String value = name.equals("NO_PROXY") ? direct : gateway.proxyUrl();
        variables.put(name, value);
        variables.put(name.toLowerCase(Locale.ROOT), value);
      }
      variables.put("NODE_USE_ENV_PROXY", "1");
    }
    return variables;
  }
}
