package dev.docket.supervisor.launch;

import static java.util.Objects.requireNonNullElse;

import dev.docket.gateway.provider.BaseUrl;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.text.BadInputException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tomlj.Toml;
import org.tomlj.TomlParseResult;
import org.tomlj.TomlTable;

/** Codex. It reads no base-URL variable, so its provider's URL is overridden with {@code -c}. */
final class Codex implements Adapter {
  private static final String BUILT_IN = "openai";
  private static final String SUBSCRIPTION = "https://chatgpt.com/backend-api/codex";

  private final Invocation call;
  private final TomlParseResult config;
  private final List<String> overrides;
  private final Json login;
  private final String key;
  private final String route;

  Codex(Invocation call) {
    this.call = call;
    Path home = call.directory("CODEX_HOME", ".codex");
    this.login = SettingsFiles.json(home.resolve("auth.json"));
    // Where -c is repeated at two levels of the command, one level is dropped; so all move
    // together.
    this.overrides = call.take(value -> true, "-c", "--config");
    this.config = parse(home.resolve("config.toml"));
    List<String> profiles = call.take(value -> false, "-p", "--profile");
    String profile = profiles.isEmpty() ? setting("profile", null, null) : profiles.get(0);
    TomlParseResult layer = profile == null ? null : parse(home.resolve(profile + ".config.toml"));
    String provider = requireNonNullElse(setting("model_provider", profile, layer), BUILT_IN);
    this.key =
        provider.equals(BUILT_IN) ? "openai_base_url" : "model_providers." + provider + ".base_url";
    String configured = setting(key, profile, layer);
    if (configured == null && provider.equals(BUILT_IN) && hasSubscription()) {
      configured = SUBSCRIPTION;
    }
    // A route of its own, so that other programs' OpenAI calls do not follow Codex's settings.
    this.route =
        configured == null || call.isFlagged(BUILT_IN)
            ? BUILT_IN
            : Invocation.routeFor("codex", provider);
    call.adopt(route, configured, key + " in Codex's settings");
    if (configured == null && !provider.equals(BUILT_IN)) {
      throw new BadInputException(
          "Codex's provider "
              + provider
              + " has no base_url in its settings, so Docket cannot meter it; set one");
    }
  }

  private static TomlParseResult parse(Path file) {
    TomlParseResult toml = Toml.parse(SettingsFiles.text(file));
    if (toml.hasErrors()) {
      throw new BadInputException(
          file
              + ":"
              + toml.errors().get(0).position().line()
              + ": not valid TOML, so Docket cannot tell which endpoint Codex uses");
    }
    return toml;
  }

  /** A setting from the command line, or else the profile, or else the file. */
  private @Nullable String setting(
      String dotted, @Nullable String profile, @Nullable TomlTable layer) {
    List<String> path = List.of(dotted.split("\\.", -1));
    Object value = config.get(path);
    if (profile != null) {
      value =
          requireNonNullElse(
              config.get(Stream.concat(Stream.of("profiles", profile), path.stream()).toList()),
              requireNonNullElse(value, ""));
    }
    if (layer != null && layer.get(path) != null) {
      value = layer.get(path);
    }
    for (String override : overrides) {
      TomlParseResult parsed = Toml.parse(override);
      if (!parsed.hasErrors() && parsed.get(path) != null) {
        value = parsed.get(path);
      } else if (override.startsWith(dotted + "=")) {
        value = override.substring(dotted.length() + 1);
      }
    }
    return value instanceof String text && !text.isEmpty() ? text : null;
  }

  /**
   * A login kept in the system's keyring leaves no file, and with no key at hand it is the likely
   * one.
   */
  private boolean hasSubscription() {
    boolean inKeyring =
        config.get("cli_auth_credentials_store") instanceof String store
            && !store.equals("file")
            && !login.isTruthy();
    return !call.environment.containsKey("CODEX_API_KEY")
        && (inKeyring
            || (login.get("tokens").isTruthy()
                && !login.get("auth_mode").textOr("").equalsIgnoreCase("apikey")));
  }

  @Override
  public Map<String, BaseUrl> upstreams() {
    return call.upstreams();
  }

  @Override
  public List<String> redirect(Map<String, String> variables, Folder folder) {
    String apiKey = variables.get("OPENAI_API_KEY");
    if (apiKey != null && !login.isTruthy() && !hasSubscription()) {
      variables.putIfAbsent("CODEX_API_KEY", apiKey);
    }
    Stream<String> all =
        Stream.concat(
            overrides.stream(),
            Stream.of(key + "=\"" + Invocation.route(variables, route) + "/v1\""));
    return call.with(all.flatMap(override -> Stream.of("-c", override)).toList());
  }
}
