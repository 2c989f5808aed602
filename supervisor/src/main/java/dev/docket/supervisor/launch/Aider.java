package dev.docket.supervisor.launch;

import dev.docket.gateway.provider.BaseUrl;
import dev.docket.gateway.provider.Provider;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * aider. Its {@code .env} files beat the environment, and the one named by {@code --env-file} is
 * read last.
 */
final class Aider implements Adapter {
  private static final String BASE_VARIABLE = "AIDER_OPENAI_API_BASE";
  private static final Pattern CONFIGURED_BASE =
      Pattern.compile("(?m)^openai-api-base:\\s*[\"']?([^\\s\"']+)");

  private final Invocation call;
  private final Path envFile;

  Aider(Invocation call) {
    this.call = call;
    List<Path> folders = List.of(call.home(), call.projectFolders().get(0), call.cwd);
    List<String> named = call.take(value -> true, "--env-file");
    this.envFile =
        call.cwd.resolve(
            named.isEmpty()
                ? call.environment.getOrDefault("AIDER_ENV_FILE", ".env")
                : named.get(named.size() - 1));
    Map<String, String> variables = new HashMap<>();
    Stream.concat(folders.stream().map(folder -> folder.resolve(".env")), Stream.of(envFile))
        .forEach(file -> variables.putAll(SettingsFiles.dotenv(file)));
    for (String assignment : call.take(Aider::setsBaseUrl, "--set-env")) {
      variables.put(assignment.split("=", 2)[0], assignment.substring(assignment.indexOf('=') + 1));
    }
    call.adoptVariables(variables::get, "aider's .env or --set-env");
    for (Path folder : folders) {
      Matcher base = CONFIGURED_BASE.matcher(SettingsFiles.text(folder.resolve(".aider.conf.yml")));
      call.adopt(
          "openai",
          base.find() ? base.group(1) : null,
          "openai-api-base in " + folder.resolve(".aider.conf.yml"));
    }
    call.adopt(
        "openai",
        variables.getOrDefault(BASE_VARIABLE, call.environment.get(BASE_VARIABLE)),
        BASE_VARIABLE);
    call.take(value -> true, "--openai-api-base")
        .forEach(url -> call.adopt("openai", url, "--openai-api-base"));
  }

  private static boolean setsBaseUrl(String assignment) {
    return Provider.KNOWN.stream()
        .flatMap(provider -> provider.variables().stream())
        .anyMatch(name -> assignment.startsWith(name + "="));
  }

  @Override
  public Map<String, BaseUrl> upstreams() {
    return call.upstreams();
  }

  @Override
  public List<String> redirect(Map<String, String> variables, Folder folder) throws IOException {
    Map<String, String> routing = Invocation.routing(variables);
    routing.put(BASE_VARIABLE, Invocation.route(variables, "openai/v1"));
    StringBuilder text = new StringBuilder(SettingsFiles.text(envFile)).append('\n');
    routing.forEach((name, value) -> text.append(name).append("='").append(value).append("'\n"));
    return call.with(
        List.of(
            "--env-file",
            SettingsFiles.write(folder.get().resolve("aider.env"), text.toString()).toString()));
  }
}
