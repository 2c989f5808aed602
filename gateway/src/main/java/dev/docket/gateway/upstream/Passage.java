package dev.docket.gateway.upstream;

import dev.docket.gateway.provider.BaseUrl;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.netty.handler.codec.http.QueryStringEncoder;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * How a call's own client would have reached its server: the proxy, the JVM's key stores and any
 * certificate pins. The Java agent sends it as a query string in a header.
 *
 * @param exact whether it is all there is to know, so that with no proxy here, none is used
 */
public record Passage(Map<String, String> fields, boolean exact) {
  public static final String HEADER = "x-docket-passage";
  public static final Passage NONE = new Passage(Map.of(), false);

  public static Passage parse(@Nullable String header, boolean exact) {
    return new Passage(header == null ? Map.of() : form(header), exact);
  }

  /** The fields of a query string. A malformed one has none. */
  public static Map<String, String> form(String query) {
    Map<String, String> fields = new TreeMap<>();
    try {
      new QueryStringDecoder(query, false)
          .parameters()
          .forEach((name, values) -> fields.put(name, values.get(0)));
    } catch (IllegalArgumentException e) {
      fields.clear();
    }
    return fields;
  }

  /** The value of its header. */
  public String encode() {
    QueryStringEncoder query = new QueryStringEncoder("");
    fields.forEach(query::addParam);
    return query.toString().replaceFirst("^\\?", "");
  }

  public String get(String name) {
    return fields.getOrDefault(name, "");
  }

  /** This passage with a field set, or removed if the value is empty. */
  public Passage with(String name, String value) {
    Map<String, String> changed = new TreeMap<>(fields);
    changed.compute(name, (key, before) -> value.isEmpty() ? null : value);
    return new Passage(changed, exact);
  }

  boolean isSocks() {
    return get("proxy").startsWith("socks");
  }

  /**
   * Its proxy, if it has one.
   *
   * @throws BadInputException if that is not a URL
   */
  @Nullable BaseUrl proxy() {
    return get("proxy").isEmpty()
        ? null
        : new BaseUrl(
            BaseUrl.parse(get("proxy").replaceFirst("^socks", "http"), "the client's proxy")
                .origin(),
            "",
            null,
            fields.get("proxyLogin"));
  }

  /** Leaves out the values, among which are passwords. */
  @Override
  public String toString() {
    return "Passage" + fields.keySet();
  }
}
