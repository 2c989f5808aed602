package dev.docket.javaagent.join;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;

/** Names and values on one line of ASCII, as in a query string. */
public final class Form {
  private Form() {}

  public static String encode(Map<String, String> fields) {
    StringJoiner line = new StringJoiner("&");
    for (Map.Entry<String, String> field : fields.entrySet()) {
      line.add(
          URLEncoder.encode(field.getKey(), UTF_8)
              + "="
              + URLEncoder.encode(field.getValue(), UTF_8));
    }
    return line.toString();
  }

  public static Map<String, String> decode(String line) {
    Map<String, String> fields = new TreeMap<>();
    for (String field : line.strip().split("&", -1)) {
      String[] halves = field.split("=", 2);
      if (halves.length == 2) {
        fields.put(URLDecoder.decode(halves[0], UTF_8), URLDecoder.decode(halves[1], UTF_8));
      }
    }
    return fields;
  }
}
