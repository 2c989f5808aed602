package dev.docket.supervisor.workspace.scan;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URI;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Spells file names as text and back, without loss and whatever the locale. In a name that is not
 * UTF-8, each byte above 127 is U+FFFD and two hex digits. Java shows a name's bytes only in a URI.
 */
public final class Names {
  private static final char ESCAPE = '\uFFFD';
  private static final Pattern ESCAPED = Pattern.compile("%EF%BF%BD([89a-f][0-9a-f])");

  private Names() {}

  /** The path as text; a relative one stays relative. */
  public static String spell(Path path) {
    String plain = path.toString();
    if (isAscii(plain)) {
      return plain;
    }
    String raw = Path.of("/").resolve(path).toUri().getRawPath().replaceFirst("/$", "");
    String bytes =
        URLDecoder.decode(raw.substring(path.isAbsolute() ? 0 : 1).replace("+", "%2B"), ISO_8859_1);
    return Stream.of(bytes.split("/", -1)).map(Names::decode).collect(Collectors.joining("/"));
  }

  private static String decode(String bytes) {
    String text = new String(bytes.getBytes(ISO_8859_1), UTF_8);
    return text.indexOf(ESCAPE) < 0
        ? text
        : bytes
            .chars()
            .mapToObj(b -> b < 128 ? Character.toString(b) : ESCAPE + Integer.toHexString(b))
            .collect(Collectors.joining());
  }

  /** The path that a text spells. */
  public static Path path(String spelled) {
    if (isAscii(spelled)) {
      return Path.of(spelled);
    }
    String encoded = URLEncoder.encode(spelled, UTF_8).replace("+", "%20").replace("%2F", "/");
    boolean absolute = spelled.startsWith("/");
    Path path =
        Path.of(
            URI.create(
                (absolute ? "file://" : "file:///") + ESCAPED.matcher(encoded).replaceAll("%$1")));
    return absolute ? path : path.subpath(0, path.getNameCount());
  }

  /** The directory that holds a relative path; empty at the top. */
  public static String parent(String path) {
    return path.substring(0, Math.max(0, path.lastIndexOf('/')));
  }

  /** Whether a path is the other or lies in it. Everything lies in the empty path. */
  public static boolean isWithin(String path, String directory) {
    return directory.isEmpty() || path.equals(directory) || path.startsWith(directory + "/");
  }

  /** Whether a relative path leads out of its tree. */
  public static boolean isOutside(String path) {
    return isWithin(path, "..");
  }

  /** A path with the links in the part of it that exists resolved. */
  public static Path resolved(Path path) {
    Path absolute = path.toAbsolutePath();
    try {
      return absolute.toRealPath();
    } catch (IOException e) {
      Path parent = absolute.getParent();
      return parent == null
          ? absolute
          : resolved(parent).resolve(absolute.getFileName()).normalize();
    }
  }

  private static boolean isAscii(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) > 127) {
        return false;
      }
    }
    return true;
  }
}
