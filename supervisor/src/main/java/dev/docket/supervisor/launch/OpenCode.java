package dev.docket.supervisor.launch;

import dev.docket.gateway.provider.BaseUrl;
import dev.docket.gateway.provider.Provider;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.json.JsonText;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * opencode. Its config files beat the variables, and {@code OPENCODE_CONFIG_CONTENT} beats them.
 */
final class OpenCode implements Adapter {
  private static final String INLINE = "OPENCODE_CONFIG_CONTENT";
  private static final Pattern PLACEHOLDER = Pattern.compile("\\{env:(\\w+)}");

  /**
   * Its names for the providers that Docket has routes for, and the variable that turns each on.
   */
  private static final Map<String, String> KEYS =
      Map.of(
          "anthropic", "ANTHROPIC_API_KEY",
          "openai", "OPENAI_API_KEY",
          "google", "(GEMINI|GOOGLE_GENERATIVE_AI|GOOGLE)_API_KEY",
          "deepseek", "DEEPSEEK_API_KEY",
          "mistral", "MISTRAL_API_KEY",
          "groq", "GROQ_API_KEY",
          "openrouter", "OPENROUTER_API_KEY",
          "xai", "XAI_API_KEY");

  private final Invocation call;
  private final JsonObject inline;

  /** For each provider in use, its route and the path that opencode expects in a base URL. */
  private final Map<String, String> routes = new TreeMap<>();

  OpenCode(Invocation call) {
    this.call = call;
    this.inline = SettingsFiles.json(call.environment.getOrDefault(INLINE, ""), INLINE);
    JsonObject config = Json.object();
    for (Path file : files()) {
      config = SettingsFiles.merge(config, SettingsFiles.json(file));
    }
    JsonObject providers =
        Json.object().putAll(SettingsFiles.merge(config, inline).get("provider"));
    Json logins =
        SettingsFiles.json(
            call.directory("XDG_DATA_HOME", ".local/share").resolve("opencode/auth.json"));
    // Naming a provider that is not in use would turn it on.
    KEYS.forEach(
        (id, key) -> {
          if (providers.get(id).exists()
              || logins.get(id).exists()
              || call.environment.keySet().stream().anyMatch(name -> name.matches(key))) {
            routes.put(id, known(id).name() + known(id).sdkPath());
          }
        });
    providers.forEach(this::adopt);
  }

  private static Provider known(String id) {
    return Provider.named(id.equals("google") ? "gemini" : id);
  }

  private void adopt(String id, Json provider) {
    if (provider.get("options").get("baseURL").or(provider.get("api")) instanceof Json.Text url) {
      String route = KEYS.containsKey(id) ? known(id).name() : Invocation.routeFor("opencode", id);
      String expanded =
          PLACEHOLDER
              .matcher(url.value())
              .replaceAll(
                  name ->
                      Matcher.quoteReplacement(call.environment.getOrDefault(name.group(1), "")));
      call.adopt(route, expanded, "the baseURL of " + id + " in opencode's settings");
      if (!expanded.isBlank()) {
        routes.putIfAbsent(id, route + "/v1");
      }
    }
  }

  private List<Path> files() {
    Path global = call.directory("XDG_CONFIG_HOME", ".config").resolve("opencode");
    List<Path> files = new ArrayList<>(List.of(global.resolve("config.json")));
    Consumer<Path> both =
        folder ->
            files.addAll(
                List.of(folder.resolve("opencode.json"), folder.resolve("opencode.jsonc")));
    both.accept(global);
    files.add(call.directory("OPENCODE_CONFIG", ""));
    call.projectFolders().forEach(both);
    call.projectFolders().forEach(folder -> both.accept(folder.resolve(".opencode")));
    both.accept(call.directory("OPENCODE_CONFIG_DIR", ".opencode"));
    return files;
  }

  @Override
  public Map<String, BaseUrl> upstreams() {
    return call.upstreams();
  }

  @Override
  public List<String> redirect(Map<String, String> variables, Folder folder) {
    JsonObject providers = Json.object();
    routes.forEach(
        (id, route) ->
            providers.put(
                id,
                SettingsFiles.nest(
                    Json.of(Invocation.route(variables, route)), "options", "baseURL")));
    variables.put(
        INLINE,
        JsonText.compact(SettingsFiles.merge(inline, SettingsFiles.nest(providers, "provider"))));
    return call.with(List.of());
  }
}
