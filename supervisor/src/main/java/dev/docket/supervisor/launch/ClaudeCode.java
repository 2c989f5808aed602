package dev.docket.supervisor.launch;

import dev.docket.gateway.provider.BaseUrl;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.json.JsonText;
import dev.docket.ledger.text.BadInputException;
import dev.docket.ledger.text.UserFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Claude Code. The {@code env} of its settings beats the environment, and {@code --settings} beats
 * both.
 */
final class ClaudeCode implements Adapter {
  private final Invocation call;
  private JsonObject given = Json.object();

  ClaudeCode(Invocation call) {
    this.call = call;
    Path config = call.directory("CLAUDE_CONFIG_DIR", ".claude");
    adopt(SettingsFiles.json(config.resolve("settings.json")), config.resolve("settings.json"));
    for (String name : List.of("settings.json", "settings.local.json")) {
      Path file = call.cwd.resolve(".claude").resolve(name);
      Map<String, BaseUrl> before = Map.copyOf(call.upstreams());
      adopt(SettingsFiles.json(file), file);
      if (!call.upstreams().equals(before) && !trustsProject()) {
        throw new BadInputException(
            file
                + " sends calls to an endpoint of its own, and Claude Code has not been told to"
                + " trust this folder; name the endpoint with --upstream");
      }
    }
    for (String settings : call.take(value -> true, "--settings")) {
      given =
          settings.strip().startsWith("{")
              ? SettingsFiles.json(settings, "--settings")
              : SettingsFiles.json(UserFile.read(call.cwd.resolve(settings)), settings);
      adopt(given, "--settings");
    }
  }

  private void adopt(Json settings, Object place) {
    call.adoptVariables(name -> settings.get("env").get(name).text(), place);
  }

  /** A cloned repository must not get the user's key before Claude Code itself would give it. */
  private boolean trustsProject() {
    Json projects =
        SettingsFiles.json(call.directory("CLAUDE_CONFIG_DIR", "").resolve(".claude.json"))
            .get("projects");
    return call.has("-p", "--print")
        || Stream.iterate(call.cwd, Objects::nonNull, Path::getParent)
            .anyMatch(
                folder -> projects.get(folder.toString()).get("hasTrustDialogAccepted").isTrue());
  }

  @Override
  public Map<String, BaseUrl> upstreams() {
    return call.upstreams();
  }

  @Override
  public List<String> redirect(Map<String, String> variables, Folder folder) throws IOException {
    JsonObject env = Json.object();
    Invocation.routing(variables).forEach(env::put);
    if (!call.isFlagged("anthropic")
        && !call.upstreams().containsKey("anthropic")
        && !call.environment.containsKey("ANTHROPIC_BASE_URL")) {
      // On any other URL it turns features off, prompt caching's wider scope among them.
      env.put("_CLAUDE_CODE_ASSUME_FIRST_PARTY_BASE_URL", "1");
    }
    Json settings = SettingsFiles.merge(given, SettingsFiles.nest(env, "env"));
    return call.with(
        List.of(
            "--settings",
            SettingsFiles.write(
                    folder.get().resolve("claude-settings.json"), JsonText.compact(settings))
                .toString()));
  }
}
