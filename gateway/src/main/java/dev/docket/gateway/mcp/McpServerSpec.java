package dev.docket.gateway.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.gateway.provider.BaseUrl;
import dev.docket.ledger.json.Sha256;
import dev.docket.ledger.text.Secrets;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A server that the policy names. Its text form holds no secret. */
public sealed interface McpServerSpec {
  String name();

  /** What its pins are kept under, beside its name. */
  String source();

  /**
   * One that is reached over HTTP.
   *
   * @param path as it was given, since a trailing slash matters to many servers
   */
  record Remote(String name, BaseUrl url, String path, Map<String, String> headers)
      implements McpServerSpec {
    @Override
    public String source() {
      // Some services put the key in the path.
      return url.origin() + " " + Sha256.hex(url.path().getBytes(UTF_8)).substring(0, 12);
    }

    @Override
    public String toString() {
      return name;
    }
  }

  /** One that the gateway starts, and speaks to over stdio. */
  record Local(
      String name, List<String> command, Map<String, String> variables, @Nullable String directory)
      implements McpServerSpec {
    @Override
    public String source() {
      return sourceOf(command);
    }

    @Override
    public String toString() {
      return name;
    }
  }

  /** A command as its pins know it, so that a new key in its arguments keeps them. */
  static String sourceOf(List<String> command) {
    return String.join(" ", new Secrets().maskArguments(command));
  }
}
