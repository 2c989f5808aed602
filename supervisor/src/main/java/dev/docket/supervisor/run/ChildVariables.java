package dev.docket.supervisor.run;

import dev.docket.gateway.provider.Provider;
import dev.docket.gateway.provider.Route;
import dev.docket.gateway.upstream.Proxies;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The environment variables that point a process at a run's gateway. */
final class ChildVariables {
  private ChildVariables() {}

  static Map<String, String> of(
      String gatewayUrl,
      Collection<Route> routes,
      boolean minimal,
      Map<String, String> environment) {
    Map<String, String> variables = new TreeMap<>();
    for (Route route : routes) {
      Provider provider = route.provider();
      boolean wanted =
          !minimal || provider.equals(Provider.OPENAI) || provider.equals(Provider.ANTHROPIC);
      if (wanted && !divertsAzure(route, environment)) {
        provider
            .variables()
            .forEach(name -> variables.put(name, gatewayUrl + route.name() + provider.sdkPath()));
      }
    }
    Set<String> direct = new LinkedHashSet<>(Proxies.exemptions(environment));
    direct.add("127.0.0.1");
    // A star means "everything" only when it stands alone.
    String noProxy = direct.contains("*") ? "*" : String.join(",", direct);
    variables.put("NO_PROXY", noProxy);
    variables.put("no_proxy", noProxy);
    variables.put("DOCKET_PROXY_URL", gatewayUrl);
    return variables;
  }

  /**
   * Azure clients prefer OPENAI_BASE_URL to their own endpoint, so it is set only if it is needed.
   */
  private static boolean divertsAzure(Route route, Map<String, String> environment) {
    return route.provider().equals(Provider.OPENAI)
        && !route.chosen()
        && environment.containsKey("AZURE_OPENAI_ENDPOINT")
        && !environment.containsKey("OPENAI_API_KEY");
  }
}
