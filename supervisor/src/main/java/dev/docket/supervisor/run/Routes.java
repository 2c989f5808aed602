package dev.docket.supervisor.run;

import dev.docket.gateway.mcp.Wrappers;
import dev.docket.gateway.provider.BaseUrl;
import dev.docket.gateway.provider.Provider;
import dev.docket.gateway.provider.Route;
import dev.docket.ledger.text.BadInputException;
import dev.docket.ledger.text.Spelling;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Settles where each provider's calls go: a flag, else a base URL the user had set, else the
 * vendor.
 */
public final class Routes {
  private static final Set<String> RESERVED = Set.of("docket", Wrappers.ROUTE, "jvm", "mcp", "via");

  private Routes() {}

  /**
   * Parses one {@code NAME=URL}.
   *
   * @throws BadInputException if it is malformed, or the name looks like a slip
   */
  public static Map.Entry<String, BaseUrl> parse(String override) {
    int equals = override.indexOf('=');
    String name = override.substring(0, Math.max(equals, 0)).strip().toLowerCase(Locale.ROOT);
    if (!name.matches("[a-z0-9][a-z0-9_.-]{0,39}") || RESERVED.contains(name)) {
      throw new BadInputException(
          "--upstream takes NAME=URL, such as openai=http://127.0.0.1:9100; a name has letters,"
              + " digits and dashes, and is not docket, jvm, mcp or via");
    }
    for (Provider known : Provider.KNOWN) {
      // Such a route would go unused, while the real provider got the calls.
      if (known.name().length() > 4
          && Spelling.distance(name, known.name()) == 1
          && !name.startsWith(known.name())) {
        throw new BadInputException(
            "--upstream " + name + " is not a provider; did you mean " + known.name() + "?");
      }
    }
    return Map.entry(name, BaseUrl.parse(override.substring(equals + 1), "--upstream " + name));
  }

  public static Map<String, Route> resolve(
      Map<String, BaseUrl> overrides, Map<String, String> environment) {
    Map<String, Route> routes = new TreeMap<>();
    overrides.forEach((name, url) -> routes.put(name, Route.to(Provider.named(name), url, true)));
    for (Provider provider : Provider.KNOWN) {
      if (!routes.containsKey(provider.name())) {
        BaseUrl configured = configured(provider, environment);
        String usual = usualOrigin(provider, environment);
        if (configured != null) {
          routes.put(provider.name(), Route.to(provider, configured, true));
        } else if (usual != null) {
          routes.put(
              provider.name(),
              Route.to(provider, BaseUrl.parse(usual, "the address of " + provider.name()), false));
        }
      }
    }
    return routes;
  }

  private static @Nullable BaseUrl configured(Provider provider, Map<String, String> environment) {
    BaseUrl first = null;
    String firstVariable = "";
    for (String variable : provider.variables()) {
      String value = environment.getOrDefault(variable, "");
      BaseUrl url = value.isBlank() ? null : BaseUrl.parse(value, variable);
      if (first == null) {
        first = url;
        firstVariable = variable;
      } else if (url != null && !url.origin().equals(first.origin())) {
        throw new BadInputException(
            firstVariable
                + " and "
                + variable
                + " name different hosts; unset one, or choose with --upstream "
                + provider.name()
                + "=URL");
      }
    }
    return first;
  }

  private static @Nullable String usualOrigin(Provider provider, Map<String, String> environment) {
    String region =
        environment.getOrDefault("AWS_REGION", environment.getOrDefault("AWS_DEFAULT_REGION", ""));
    String ollama = environment.getOrDefault("OLLAMA_HOST", "").strip();
    if (provider.equals(Provider.BEDROCK) && region.matches("[a-z0-9-]+")) {
      return "https://bedrock-runtime." + region + ".amazonaws.com";
    } else if (provider.equals(Provider.OLLAMA) && !ollama.isEmpty()) {
      String host = ollama.startsWith(":") ? "127.0.0.1" + ollama : ollama;
      return host.contains("://")
          ? host
          : "http://" + host + (host.matches(".*:\\d+") ? "" : ":11434");
    }
    return provider.origin();
  }
}
