package dev.docket.javaagent.join;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * What a process needs to take part in a run.
 *
 * @param variables the environment variables that the run gives its processes
 */
public record Ticket(Map<String, String> variables) {
  public static final String URL_VARIABLE = "DOCKET_PROXY_URL";

  /** Holds, as a {@link Form}, the server that each of the run's routes leads to. */
  public static final String UPSTREAMS_VARIABLE = "DOCKET_UPSTREAMS";

  /** Holds the Bedrock endpoint that the user chose, which calls must be signed for. */
  public static final String BEDROCK_VARIABLE = "DOCKET_BEDROCK_ENDPOINT";

  /**
   * Is set if this run or one around it can deny a host, so that a joiner must ask before it
   * connects.
   */
  public static final String EGRESS_VARIABLE = "DOCKET_EGRESS";

  /** Holds the password of a pool's store, which is for the supervisor alone. */
  public static final String POOL_PASSWORD_VARIABLE = "DOCKET_POOL_PASSWORD";

  /** Holds a fingerprint of the flags that a side-car was started with. */
  static final String FLAGS_VARIABLE = "DOCKET_SIDE_CAR_FLAGS";

  static @Nullable Ticket parse(String line) {
    Map<String, String> variables = Form.decode(line);
    return variables.containsKey(URL_VARIABLE) ? new Ticket(variables) : null;
  }

  /** The base of the gateway's routes, {@code http://HOST:PORT/TOKEN/}. */
  public String url() {
    String url = requireNonNull(variables.get(URL_VARIABLE)).strip();
    return url.endsWith("/") ? url : url + "/";
  }

  /** Whether a joiner with these flags loses nothing: it has none, or the run has the same. */
  public boolean covers(List<String> flags) {
    return flags.isEmpty() || fingerprint(flags).equals(variables.get(FLAGS_VARIABLE));
  }

  /**
   * Refuses to drop a joiner's own flags.
   *
   * @throws JoinException naming them, without their values, unless the run {@link #covers} them
   */
  public void requireCovers(List<String> flags) {
    if (!covers(flags)) {
      throw new JoinException(
          "this process is inside a run already, which would not apply its own "
              + flags.stream()
                  .filter(flag -> flag.startsWith("-"))
                  .map(flag -> flag.split("=", -1)[0])
                  .distinct()
                  .collect(Collectors.joining(", "))
              + "; give those to that run instead");
    }
  }

  /** This ticket, for a side-car that was started with the given flags. */
  Ticket startedWith(List<String> flags) {
    Map<String, String> more = new TreeMap<>(variables);
    more.put(FLAGS_VARIABLE, fingerprint(flags));
    return new Ticket(more);
  }

  /** Not a cryptographic digest: asking for one would fix an application's security providers. */
  static String fingerprint(List<String> words) {
    String text = String.join("\0", words);
    CRC32 sum = new CRC32();
    sum.update(text.getBytes(UTF_8));
    return Long.toHexString(sum.getValue() << 32 | Integer.toUnsignedLong(text.hashCode()));
  }

  /** Leaves out the URL, which holds the run's token. */
  @Override
  public String toString() {
    return "Ticket" + variables.keySet();
  }
}
