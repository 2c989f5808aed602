package dev.docket.supervisor.policy;

import static java.util.Objects.requireNonNullElse;

import dev.docket.gateway.mcp.McpServerSpec;
import dev.docket.gateway.mcp.rule.ArgumentRule;
import dev.docket.gateway.provider.BaseUrl;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.text.BadInputException;
import dev.docket.ledger.text.Secrets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The kinds of the policy's keys for tools and MCP servers. */
public final class McpKinds {
  static final Kind<List<ArgumentRule>> ARGUMENT_RULES =
      new Kind<>(
          "a list of tables, each written [[tools.deny_arguments]]",
          value -> {
            List<Json> rules = value instanceof Json.Array ? value.items() : List.of(value);
            return rules.stream().allMatch(JsonObject.class::isInstance)
                ? rules.stream().map(ArgumentRule::parse).toList()
                : null;
          },
          rules -> Json.array(rules, ArgumentRule::toJson));

  static final Kind<JsonObject> SERVERS =
      new Kind<>(
          "tables, each written [mcp.servers.NAME]", McpKinds::check, McpKinds::withoutSecrets);

  private static final List<String> REMOTE_KEYS = List.of("url", "headers");
  private static final List<String> LOCAL_KEYS = List.of("command", "args", "env", "cwd");
  private static final Pattern VARIABLE = Pattern.compile("\\$\\{(\\w+)}");

  private McpKinds() {}

  /** Never gives null, since the usual message would quote the value, credentials and all. */
  private static JsonObject check(Json value) {
    if (!(value instanceof JsonObject servers)) {
      throw new BadInputException("must be tables, each written [mcp.servers.NAME]");
    }
    servers.forEach(
        (name, server) -> {
          String fault = fault(name, server);
          if (fault != null) {
            throw new BadInputException("has the server " + name + ", " + fault);
          }
        });
    return servers;
  }

  private static @Nullable String fault(String name, Json server) {
    boolean remote = server.get("url").exists();
    List<String> keys = remote ? REMOTE_KEYS : LOCAL_KEYS;
    JsonObject unknown = Json.object().putAll(server).without(keys.toArray(String[]::new));
    Json table = server.get(remote ? "headers" : "env").or(Json.object());
    if (!name.matches("\\w[\\w.-]{0,63}")) {
      return "whose name must be up to 64 letters, digits, dots, dashes or underscores";
    } else if (remote == server.get("command").exists()) {
      return "which needs either a url or a command";
    } else if (unknown.size() > 0) {
      return "with the unknown key "
          + unknown.name(0)
          + "; such a server takes "
          + String.join(", ", keys);
    } else if (!(table instanceof JsonObject pairs)
        || IntStream.range(0, pairs.size()).anyMatch(i -> pairs.value(i).text() == null)) {
      return "whose " + (remote ? "headers" : "env") + " must be a table of strings";
    } else if (remote) {
      return server.get("url").text() == null ? "whose url must be a string" : null;
    } else if (server.get("cwd").or(Json.of("")).text() == null) {
      return "whose cwd must be a string";
    }
    List<Json> words = words(server);
    return words.isEmpty()
            || words.get(0).textOr("").isBlank()
            || words.stream().anyMatch(word -> word.text() == null)
        ? "whose command and args must be strings, as in command = [\"node\", \"server.js\"]"
        : null;
  }

  private static List<Json> words(Json server) {
    return Stream.of(server.get("command"), server.get("args"))
        .filter(Json::exists)
        .flatMap(part -> part instanceof Json.Array ? part.items().stream() : Stream.of(part))
        .toList();
  }

  /** A URL's path and query, and the values of headers and variables, are where keys are put. */
  private static Json withoutSecrets(JsonObject servers) {
    JsonObject shown = Json.object();
    servers.forEach(
        (name, server) -> {
          boolean remote = server.get("url").exists();
          List<String> names = new ArrayList<>();
          Json.object()
              .putAll(server.get(remote ? "headers" : "env"))
              .forEach((key, value) -> names.add(key));
          shown.put(
              name,
              remote
                  ? Json.object()
                      .put("headers", Json.strings(names))
                      .put("origin", origin(server.get("url").textOr("")))
                  : Json.object()
                      .put("env", Json.strings(names))
                      .put(
                          "command",
                          Json.strings(
                              new Secrets()
                                  .maskArguments(
                                      words(server).stream()
                                          .map(word -> word.textOr(""))
                                          .toList()))));
        });
    return shown;
  }

  private static String origin(String url) {
    try {
      return BaseUrl.parse(url, "url").origin().toString();
    } catch (BadInputException e) {
      return Secrets.MASK;
    }
  }

  /**
   * The policy's servers, with each {@code ${VARIABLE}} filled in. The masking learns their
   * secrets.
   *
   * @throws BadInputException if a variable is not set, or a URL or header is malformed
   */
  public static List<McpServerSpec> servers(
      Policy policy, Map<String, String> environment, Secrets secrets) {
    List<McpServerSpec> specs = new ArrayList<>();
    requireNonNullElse(policy.find(Keys.MCP_SERVERS), Json.object())
        .forEach(
            (name, server) -> {
              Function<Json, String> fill =
                  text ->
                      VARIABLE
                          .matcher(text.textOr(""))
                          .replaceAll(
                              variable -> {
                                String value = environment.get(variable.group(1));
                                if (value == null) {
                                  throw new BadInputException(
                                      "mcp.servers."
                                          + name
                                          + " uses "
                                          + variable.group()
                                          + ", which is not set");
                                }
                                return Matcher.quoteReplacement(value);
                              });
              specs.add(
                  server.get("url").exists()
                      ? remote(name, server, fill, secrets)
                      : local(name, server, fill, secrets));
            });
    return specs;
  }

  private static McpServerSpec remote(
      String name, Json server, Function<Json, String> fill, Secrets secrets) {
    String text = fill.apply(server.get("url")).strip();
    BaseUrl url = BaseUrl.parse(text, "mcp.servers." + name + ".url");
    url.shareSecrets(secrets);
    Map<String, String> headers = new TreeMap<>();
    Json.object()
        .putAll(server.get("headers"))
        .forEach(
            (header, given) -> {
              String value = fill.apply(given).strip();
              if (!header.matches("(?i)(?!(content-length|transfer-encoding)$)[\\w-]+")
                  || !value.matches("[ -~]*")) {
                throw new BadInputException(
                    "mcp.servers."
                        + name
                        + ".headers cannot send "
                        + header
                        + "; names and values are plain ASCII on one line");
              }
              secrets.add(value.substring(value.indexOf(' ') + 1));
              headers.put(header, value);
            });
    boolean slash = url.path().isEmpty() || text.replaceFirst("[?#].*", "").endsWith("/");
    return new McpServerSpec.Remote(name, url, url.path() + (slash ? "/" : ""), headers);
  }

  private static McpServerSpec local(
      String name, Json server, Function<Json, String> fill, Secrets secrets) {
    List<String> command = words(server).stream().map(fill).toList();
    secrets.maskArguments(command);
    Map<String, String> variables = new TreeMap<>();
    Json.object()
        .putAll(server.get("env"))
        .forEach(
            (variable, value) -> {
              String filled = fill.apply(value);
              if (!variable.matches("[^=\\x00]+") || filled.contains("\0")) {
                throw new BadInputException("mcp.servers." + name + ".env cannot set " + variable);
              }
              variables.put(variable, filled);
              if (Secrets.isSecretName(variable)) {
                secrets.add(filled);
              }
            });
    return new McpServerSpec.Local(
        name,
        command,
        variables,
        server.get("cwd").exists() ? fill.apply(server.get("cwd")) : null);
  }
}
