package dev.docket.supervisor.mcp;

import dev.docket.ledger.text.Secrets;
import java.util.List;
import java.util.regex.Pattern;

/** A name for a server that was given none, taken from its command. */
public final class ServerName {
  private static final Pattern LAUNCHER =
      Pattern.compile(
          "npx|bunx|uvx|pipx|uv|pnpm|yarn|dlx|node|deno|bun|python[\\d.]*|java|docker|env|sh|bash|run|exec");
  private static final Pattern BLAND =
      Pattern.compile("index|main|server|cli|dist|build|src|bin|target|\\.*");

  private ServerName() {}

  public static String of(List<String> command) {
    for (String word : new Secrets().maskArguments(command)) {
      List<String> parts = List.of(word.split("[/\\\\]", -1));
      for (int i = parts.size() - 1; i >= 0 && !word.startsWith("-"); i--) {
        String name =
            parts.get(i).replaceFirst("(?<=.)[@:].*|\\.(?:[cm]?[jt]s|py|jar|exe|cmd|sh)$", "");
        if (!BLAND.matcher(name).matches()) {
          if (name.matches("\\w[\\w.-]*") && !LAUNCHER.matcher(name).matches()) {
            return name;
          }
          break;
        }
      }
    }
    return "server";
  }
}
