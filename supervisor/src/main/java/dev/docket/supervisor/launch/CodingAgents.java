package dev.docket.supervisor.launch;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Recognises the coding agents on a command line, also behind npx, node or python. */
public final class CodingAgents {
  private static final Set<String> RUNNERS =
      Set.of("npx", "bunx", "pnpx", "node", "bun", "uvx", "python", "python3");

  private static final Map<String, Function<Invocation, Adapter>> ADAPTERS =
      Map.of(
          "claude", ClaudeCode::new,
          "claude-code", ClaudeCode::new,
          "codex", Codex::new,
          "gemini", GeminiCli::new,
          "gemini-cli", GeminiCli::new,
          "opencode", OpenCode::new,
          "opencode-ai", OpenCode::new,
          "aider", Aider::new,
          "aider-chat", Aider::new);

  private CodingAgents() {}

  public static boolean isKnown(List<String> argv) {
    return position(argv) >= 0;
  }

  /**
   * The adapter for a command; one that changes nothing if it is no known agent.
   *
   * @param flagged the routes for which the user gave {@code --upstream}
   * @throws BadInputException if the agent's settings cannot be read, so that its endpoint is
   *     unknown
   */
  public static Adapter adapt(
      List<String> argv, Path cwd, Map<String, String> environment, Set<String> flagged) {
    int at = position(argv);
    if (at < 0) {
      return (variables, scratch) -> argv;
    }
    return requireNonNull(ADAPTERS.get(name(argv.get(at))))
        .apply(new Invocation(argv, at, cwd, environment, flagged));
  }

  private static int position(List<String> argv) {
    int at = 0;
    if (!argv.isEmpty() && RUNNERS.contains(name(argv.get(0)))) {
      do {
        at++;
      } while (at < argv.size() && argv.get(at).startsWith("-"));
    }
    return at < argv.size() && ADAPTERS.containsKey(name(argv.get(at))) ? at : -1;
  }

  private static String name(String word) {
    return word.replaceFirst("^.*[/\\\\]", "").replaceFirst("(@.*|\\.(exe|cmd|js))$", "");
  }
}
