package dev.docket.supervisor.launch;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.docket.gateway.provider.BaseUrl;
import dev.docket.gateway.provider.Provider;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** An agent's command line and surroundings, which its adapter reads and rewrites. */
final class Invocation {
  final Path cwd;
  final Map<String, String> environment;
  private final List<String> argv;
  private final int agent;
  private final Set<String> flagged;
  private final Map<String, BaseUrl> upstreams = new TreeMap<>();

  /**
   * Where the adapter's arguments go: after the agent's name, or where the user had the same flag.
   */
  private int insertAt;

  Invocation(
      List<String> argv,
      int agent,
      Path cwd,
      Map<String, String> environment,
      Set<String> flagged) {
    this.argv = new ArrayList<>(argv);
    this.agent = agent;
    this.insertAt = agent + 1;
    this.cwd = cwd;
    this.environment = environment;
    this.flagged = flagged;
  }

  Path home() {
    return Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")));
  }

  /** The directory that a variable names, or else one under the home directory. */
  Path directory(String variable, String underHome) {
    String named = environment.getOrDefault(variable, "");
    return named.isEmpty() ? home().resolve(underHome) : cwd.resolve(named);
  }

  /** The working directory and those above it, outermost first, as far as the repository's root. */
  List<Path> projectFolders() {
    Deque<Path> folders = new ArrayDeque<>();
    for (Path folder = cwd; folder != null; folder = folder.getParent()) {
      folders.addFirst(folder);
      if (Files.exists(folder.resolve(".git"))) {
        return List.copyOf(folders);
      }
    }
    return List.of(cwd);
  }

  boolean has(String... flags) {
    return argv.stream().skip(agent + 1L).anyMatch(List.of(flags)::contains);
  }

  /**
   * The values of a flag, in either spelling; those that the test accepts are taken off the line.
   */
  @CanIgnoreReturnValue
  List<String> take(Predicate<String> removed, String... flags) {
    List<String> values = new ArrayList<>();
    int at = agent + 1;
    while (at < argv.size() && !argv.get(at).equals("--")) {
      String[] parts = argv.get(at).split("=", 2);
      int words = parts.length == 2 ? 1 : 2;
      if (!List.of(flags).contains(parts[0]) || at + words > argv.size()) {
        at++;
        continue;
      }
      String value = words == 1 ? parts[1] : argv.get(at + 1);
      values.add(value);
      if (removed.test(value)) {
        argv.subList(at, at + words).clear();
        insertAt = at;
      } else {
        at += words;
      }
    }
    return values;
  }

  /** The command line with the adapter's arguments in it. */
  List<String> with(List<String> arguments) {
    List<String> changed = new ArrayList<>(argv);
    changed.addAll(Math.min(insertAt, changed.size()), arguments);
    return changed;
  }

  boolean isFlagged(String route) {
    return flagged.contains(route);
  }

  /** Makes a configured URL the upstream of a route, unless a flag has settled that. */
  void adopt(String route, @Nullable String url, String place) {
    if (url != null && !url.isBlank() && !isFlagged(route)) {
      upstreams.put(route, BaseUrl.parse(url, place));
    }
  }

  /** Adopts the base URLs among some variables that the agent would have set for itself. */
  void adoptVariables(Function<String, @Nullable String> variables, Object place) {
    for (Provider provider : Provider.KNOWN) {
      List<String> names = provider.variables();
      for (int i = names.size() - 1; i >= 0; i--) {
        adopt(provider.name(), variables.apply(names.get(i)), names.get(i) + " in " + place);
      }
    }
  }

  Map<String, BaseUrl> upstreams() {
    return upstreams;
  }

  /** A route's name for a provider that an agent's settings define. */
  static String routeFor(String agent, String provider) {
    return agent + "-" + provider.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9_.-]", "-");
  }

  /** The variables that point at the gateway, which the agent's own settings must not override. */
  static Map<String, String> routing(Map<String, String> variables) {
    String gateway = requireNonNull(variables.get("DOCKET_PROXY_URL"));
    Map<String, String> routing = new TreeMap<>(variables);
    routing
        .entrySet()
        .removeIf(
            variable ->
                !variable.getValue().startsWith(gateway)
                    && !variable.getKey().equalsIgnoreCase("no_proxy"));
    return routing;
  }

  static String route(Map<String, String> variables, String name) {
    return variables.get("DOCKET_PROXY_URL") + name;
  }
}
