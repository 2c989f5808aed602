package dev.docket.gateway.key;

import dev.docket.gateway.provider.Origin;
import dev.docket.gateway.provider.Provider;
import dev.docket.gateway.provider.Route;
import dev.docket.ledger.text.BadInputException;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;

/** Swaps real keys for stand-ins on the way to the agent, and back on the way to the provider. */
public final class HeldKeys {
  /** A shorter key, such as the dummy {@code x}, is part of too many other values. */
  private static final int SHORTEST_SOUGHT = 8;

  private static final String GOOGLE_HEADER = "x-goog-api-key";
  private static final String BEARER = "Bearer ";
  private static final List<String> HEADERS =
      List.of("authorization", "x-api-key", "api-key", GOOGLE_HEADER);

  /** The variables that hold a provider's key, beside the {@code NAME_API_KEY} of every route. */
  private static final Map<String, List<String>> FURTHER_VARIABLES =
      Map.of(
          "openai", List.of("CODEX_API_KEY", "AIDER_OPENAI_API_KEY"),
          "anthropic",
              List.of("ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN", "AIDER_ANTHROPIC_API_KEY"),
          "gemini", List.of("GOOGLE_API_KEY", "GOOGLE_GENERATIVE_AI_API_KEY"),
          "vertex", List.of("GOOGLE_API_KEY"),
          "azure", List.of("AZURE_OPENAI_API_KEY", "AZURE_OPENAI_KEY", "AZURE_OPENAI_AD_TOKEN"),
          "bedrock", List.of("AWS_BEARER_TOKEN_BEDROCK"));

  private final Map<String, HeldKey> byVariable = new TreeMap<>();
  private final Map<String, HeldKey> byStandIn = new HashMap<>();

  /** What became of a request's credentials. */
  public enum Fit {
    NO_STAND_IN,
    /** It now carries a real key. */
    REAL_KEY,
    /** It carries a stand-in for a key that belongs elsewhere, and is unchanged. */
    WITHHELD
  }

  private HeldKeys() {}

  public static HeldKeys none() {
    return new HeldKeys();
  }

  /**
   * Takes the providers' keys out of an environment.
   *
   * @param routes those whose upstreams the user chose, or left at the vendor's
   * @throws BadInputException if a key could not go in a header
   */
  public static HeldKeys in(Map<String, String> environment, Collection<Route> routes) {
    HeldKeys keys = new HeldKeys();
    Provider.KNOWN.forEach(provider -> keys.take(provider, environment, List.of()));
    for (Route route : routes) {
      keys.take(route.provider(), environment, List.of(route));
      keys.take(route.vendor(), environment, List.of(route));
    }
    return keys;
  }

  private void take(Provider provider, Map<String, String> environment, List<Route> routes) {
    List<String> variables =
        new ArrayList<>(FURTHER_VARIABLES.getOrDefault(provider.name(), List.of()));
    variables.add(provider.name().toUpperCase(Locale.ROOT).replaceAll("\\W", "_") + "_API_KEY");
    for (String variable : variables) {
      String real = environment.getOrDefault(variable, "").strip();
      if (real.isEmpty()) {
        continue;
      }
      if (!real.matches("[ -~]+")) {
        throw new BadInputException(variable + " has a line break or a character outside ASCII");
      }
      HeldKey key =
          byVariable.values().stream()
              .filter(known -> known.real().equals(real))
              .findFirst()
              .orElseGet(() -> HeldKey.of(real));
      key.routes().addAll(routes);
      byVariable.put(variable, key);
      byStandIn.put(key.standIn(), key);
    }
  }

  /** The names of the variables whose keys are held. */
  public Set<String> variables() {
    return Collections.unmodifiableSet(byVariable.keySet());
  }

  /** A text with a stand-in wherever it had a real key. */
  public String hide(String text) {
    String hidden = text;
    for (HeldKey key : byStandIn.values()) {
      if (key.real().length() >= SHORTEST_SOUGHT) {
        hidden = hidden.replace(key.real(), key.standIn());
      }
    }
    return hidden;
  }

  /** Puts stand-ins into an environment, also where another variable has a copy of a key. */
  public void hide(Map<String, String> environment) {
    for (Map.Entry<String, String> variable : environment.entrySet()) {
      HeldKey key = byVariable.get(variable.getKey());
      String hidden = key != null ? key.standIn() : hide(variable.getValue());
      if (!hidden.equals(variable.getValue())) {
        variable.setValue(hidden);
      }
    }
  }

  /**
   * Puts the real key on a request that is bound for that key's own upstream. It goes only into a
   * header that carries keys, since a server may repeat any other part in its answer.
   */
  public Fit fit(HttpRequest request, Origin origin) {
    if (byStandIn.isEmpty() || request.method().equals(HttpMethod.TRACE)) {
      return Fit.NO_STAND_IN;
    }
    moveOutOfQuery(request, origin);
    Fit fit = Fit.NO_STAND_IN;
    for (String name : HEADERS) {
      String value = request.headers().get(name, "");
      String scheme = value.regionMatches(true, 0, BEARER, 0, BEARER.length()) ? BEARER : "";
      HeldKey key = byStandIn.get(value.substring(scheme.length()));
      if (key != null && key.belongsAt(origin, request.uri())) {
        request.headers().set(name, scheme + key.real());
        fit = Fit.REAL_KEY;
      } else if (key != null && fit == Fit.NO_STAND_IN) {
        fit = Fit.WITHHELD;
      }
    }
    return fit;
  }

  /** Google takes a key as {@code ?key=} or in a header, and a redirect would repeat the first. */
  private void moveOutOfQuery(HttpRequest request, Origin origin) {
    String uri = request.uri();
    int query = uri.indexOf('?');
    if (query < 0) {
      return;
    }
    StringJoiner rest = new StringJoiner("&", "?", "").setEmptyValue("");
    for (String pair : uri.substring(query + 1).split("&", -1)) {
      HeldKey key = pair.startsWith("key=") ? byStandIn.get(pair.substring(4)) : null;
      if (key != null && key.belongsAt(origin, uri)) {
        request.headers().set(GOOGLE_HEADER, key.standIn());
      } else {
        rest.add(pair);
      }
    }
    request.setUri(uri.substring(0, query) + rest);
  }
}
