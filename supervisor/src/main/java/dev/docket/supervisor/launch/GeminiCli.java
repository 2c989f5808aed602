package dev.docket.supervisor.launch;

import dev.docket.gateway.provider.BaseUrl;
import dev.docket.ledger.chain.PrivateFiles;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.json.JsonText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Gemini CLI. It follows its base-URL variable only if a way of signing in has been saved, so
 * without one it gets a home directory that mirrors the user's and has one.
 */
final class GeminiCli implements Adapter {
  private static final String LOGIN_ROUTE = "gemini-code-assist";
  private static final String LOGIN_VARIABLE = "CODE_ASSIST_ENDPOINT";

  private final Invocation call;
  private final Path own;
  private final JsonObject settings;
  private final Map<String, String> effective = new HashMap<>();

  GeminiCli(Invocation call) {
    this.call = call;
    this.own = call.directory("GEMINI_CLI_HOME", "").resolve(".gemini");
    this.settings = SettingsFiles.json(own.resolve("settings.json"));
    // It reads the nearest such file, and what is in the environment beats it.
    Stream<Path> folders =
        Stream.concat(
            trustsProject()
                ? Stream.iterate(call.cwd, Objects::nonNull, Path::getParent)
                : Stream.empty(),
            Stream.of(own.resolveSibling("")));
    Optional<Path> file =
        folders
            .flatMap(folder -> Stream.of(folder.resolve(".gemini/.env"), folder.resolve(".env")))
            .filter(Files::isRegularFile)
            .findFirst();
    file.ifPresent(found -> effective.putAll(SettingsFiles.dotenv(found)));
    effective.putAll(call.environment);
    call.adoptVariables(
        name ->
            name.startsWith("GOOGLE_") && !call.environment.containsKey(name)
                ? effective.get(name)
                : null,
        file.orElse(own));
    call.adopt(
        LOGIN_ROUTE,
        effective.getOrDefault(LOGIN_VARIABLE, "https://cloudcode-pa.googleapis.com"),
        LOGIN_VARIABLE);
  }

  private boolean trustsProject() {
    Json trusted = SettingsFiles.json(own.resolve("trustedFolders.json"));
    return call.has("--skip-trust")
        || "true".equals(call.environment.get("GEMINI_CLI_TRUST_WORKSPACE"))
        || Stream.iterate(call.cwd, Objects::nonNull, Path::getParent)
            .map(folder -> trusted.get(folder.toString()).textOr(""))
            .filter(level -> !level.isEmpty())
            .findFirst()
            .orElse("")
            .startsWith("TRUST");
  }

  @Override
  public Map<String, BaseUrl> upstreams() {
    return call.upstreams();
  }

  @Override
  public List<String> redirect(Map<String, String> variables, Folder folder) throws IOException {
    variables.put(LOGIN_VARIABLE, Invocation.route(variables, LOGIN_ROUTE));
    variables.put("GOOGLE_GEMINI_BASE_URL", Invocation.route(variables, "gemini"));
    if (settings.get("security").get("auth").get("selectedType").isNothing()) {
      variables.put("GEMINI_CLI_HOME", mirror(folder.get()).toString());
    }
    return call.with(List.of());
  }

  private Path mirror(Path home) throws IOException {
    Path mirror = Files.createDirectory(home.resolve(".gemini"));
    // Its sessions are kept there, and must outlive the mirror.
    PrivateFiles.createDirectories(own.resolve("tmp"));
    try (Stream<Path> entries = Files.list(own)) {
      for (Path entry : entries.filter(path -> !path.endsWith("settings.json")).toList()) {
        Files.createSymbolicLink(mirror.resolve(entry.getFileName()), entry);
      }
    }
    Files.createSymbolicLink(home.resolve(".env"), own.resolveSibling(".env"));
    String way =
        "true".equals(effective.get("GOOGLE_GENAI_USE_GCA"))
            ? "oauth-personal"
            : "true".equals(effective.get("GOOGLE_GENAI_USE_VERTEXAI"))
                ? "vertex-ai"
                : "gemini-api-key";
    SettingsFiles.write(
        mirror.resolve("settings.json"),
        JsonText.pretty(
            SettingsFiles.merge(
                settings, SettingsFiles.nest(Json.of(way), "security", "auth", "selectedType"))));
    return home;
  }
}
