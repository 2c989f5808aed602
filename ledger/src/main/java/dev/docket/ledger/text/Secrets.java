package dev.docket.ledger.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.regex.Pattern;

/**
 * Keeps secrets out of events and messages. All foreign text passes through here on its way to the
 * ledger. It masks the values that it has been told of, and anything shaped like a credential.
 */
public final class Secrets {
  public static final String MASK = "[redacted]";

  /** Shorter values, such as the dummy key {@code x}, would mask ordinary words. */
  private static final int SHORTEST = 8;

  private static final int MOST_KNOWN = 1024;
  private static final int LONGEST_NAME = 256;

  private static final String SECRET_WORD =
      "(?:api[-_]?key|(?<![a-z])key|token|secret|passw(?:or)?d|passphrase|(?<![a-z])(?:pass|pwd|auth|sig|pat)|credentials?|authorization|cookie|signature)";
  private static final Pattern SECRET_NAME =
      Pattern.compile("(?i).*" + SECRET_WORD + "(?:[-_]?(?:key|id|bedrock|\\d+))?");
  private static final Pattern KEY_SHAPE =
      Pattern.compile(
          "(?<![A-Za-z0-9])(?:sk-[\\w-]{8,}+|(?:gsk_|xai-|hf_|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|AIza|ya29\\.|ABSK|[sr]k_(?:live|test)_)[\\w.=+/-]{16,}+"
              + "|(?:AKIA|ASIA)[A-Z0-9]{16}|eyJ[\\w-]{8,2000}+\\.[\\w-]{8,}+\\.[\\w-]*+)");

  /** Each keeps its first group, the context that gives the secret away. */
  private static final List<Pattern> IN_CONTEXT =
      List.of(
          Pattern.compile("(://)[^/\\s\"']{1,512}(?=@)"),
          Pattern.compile("(?i)((?<![a-z])(?:bearer|(?<=: )basic) )[\\w.~+/=-]{6,}+"),
          Pattern.compile(
              "(?i)("
                  + SECRET_WORD
                  + "\\\\?[\"']?(?:=|: ?)\\\\?[\"']?)(?!bearer |basic"
                  + " |\\[redacted)[^\\s&\"'\\\\,;{\\[]++"),
          Pattern.compile(
              "(?i)((?<![\\w-])--?[\\w-]{0,40}"
                  + SECRET_WORD
                  + " [\"']?)(?!\\[redacted)[^\\s\"'-][^\\s\"']*+"),
          Pattern.compile("((?<![\\w-])(?:-u|--user) ?[\"']?[^\\s:\"']{1,100}:)[^\\s\"']++"));

  private final Set<String> known = new CopyOnWriteArraySet<>();
  private final Map<String, String> maskedNames = new ConcurrentHashMap<>();

  /** Knows the value of every variable whose name suggests a secret. */
  public static Secrets inEnvironment(Map<String, String> environment) {
    Secrets secrets = new Secrets();
    environment.forEach(
        (name, value) -> {
          if (isSecretName(name)) {
            secrets.add(value);
          }
        });
    return secrets;
  }

  /** Whether a flag, variable, header or member of this name is likely to hold a secret. */
  public static boolean isSecretName(String name) {
    return name.length() <= LONGEST_NAME && SECRET_NAME.matcher(name).matches();
  }

  public void add(String secret) {
    if (secret.length() >= SHORTEST && known.size() < MOST_KNOWN && known.add(secret)) {
      maskedNames.clear();
    }
  }

  /** The text without its secrets, and without unpaired surrogates, which no event can hold. */
  public String mask(String text) {
    String masked = new String(text.getBytes(UTF_8), UTF_8);
    for (String secret : known) {
      masked = masked.replace(secret, MASK);
    }
    masked = KEY_SHAPE.matcher(masked).replaceAll(MASK);
    for (Pattern pattern : IN_CONTEXT) {
      masked = pattern.matcher(masked).replaceAll("$1" + MASK);
    }
    return masked;
  }

  /** Masks and shortens a name that comes again and again, such as a model or a path. */
  public String maskName(String name) {
    String masked = maskedNames.get(name);
    if (masked == null) {
      masked = Printable.shorten(mask(name), LONGEST_NAME);
      if (name.length() <= LONGEST_NAME && maskedNames.size() < MOST_KNOWN) {
        maskedNames.put(name, masked);
      }
    }
    return masked;
  }

  /** Masks a command line, and learns the values of its secret flags. */
  @CanIgnoreReturnValue
  public List<String> maskArguments(List<String> argv) {
    List<String> masked = new ArrayList<>();
    String flag = "";
    for (String argument : argv) {
      boolean secret =
          flag.startsWith("-")
              && !flag.contains("=")
              && isSecretName(flag)
              && !argument.startsWith("--");
      int equals = argument.indexOf('=');
      if (secret || (flag.matches("-u|--user") && argument.contains(":"))) {
        add(argument);
        masked.add(MASK);
      } else if (equals > 0
          && argument.matches("(?s)[\\w.-]+=.*")
          && isSecretName(argument.substring(0, equals))) {
        add(argument.substring(equals + 1));
        masked.add(argument.substring(0, equals + 1) + MASK);
      } else {
        masked.add(argument);
      }
      flag = argument;
    }
    return masked.stream().map(this::mask).toList();
  }

  /** A foreign value as an event can hold it: secrets masked, and fractions turned into strings. */
  public Json mask(Json value) {
    if (value instanceof JsonObject object) {
      SortedMap<String, Json> members = new TreeMap<>(JsonObject.CODE_POINT_ORDER);
      object.forEach(
          (name, member) ->
              members.put(
                  mask(name),
                  member instanceof Json.Text && isSecretName(name)
                      ? Json.of(MASK)
                      : mask(member)));
      JsonObject masked = Json.object();
      members.forEach(masked::put);
      return masked;
    } else if (value instanceof Json.Array array) {
      return Json.array(array.values(), this::mask);
    } else if (value instanceof Json.Text text) {
      return Json.of(mask(text.value()));
    } else if (value instanceof Json.Numeral numeral) {
      return Json.of(numeral.spelling());
    }
    // JavaScript readers cannot hold larger integers exactly.
    long whole = value.longOr(0);
    return whole > 1L << 53 || whole < -(1L << 53) ? Json.of(Long.toString(whole)) : value;
  }
}
