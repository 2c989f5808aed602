package dev.docket.gateway.upstream;

import dev.docket.gateway.provider.BaseUrl;
import dev.docket.gateway.provider.Origin;
import dev.docket.ledger.text.BadInputException;
import dev.docket.ledger.text.Secrets;
import io.netty.util.NetUtil;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The user's proxy settings, read as curl and most SDKs read them. */
public final class Proxies {
  private final @Nullable BaseUrl forHttps;
  private final @Nullable BaseUrl forHttp;
  private final List<String> exempt;

  /**
   * Reads the settings.
   *
   * @throws BadInputException if a proxy's URL is unusable
   */
  public Proxies(Map<String, String> environment, Secrets secrets) {
    forHttps = proxy(environment, "HTTPS_PROXY", secrets);
    forHttp = proxy(environment, "HTTP_PROXY", secrets);
    exempt = exemptions(environment).stream().map(entry -> entry.toLowerCase(Locale.ROOT)).toList();
  }

  /** The entries of {@code NO_PROXY}, in either spelling. */
  public static List<String> exemptions(Map<String, String> environment) {
    return Stream.of("no_proxy", "NO_PROXY")
        .flatMap(name -> Arrays.stream(environment.getOrDefault(name, "").split("[,\\s]+")))
        .filter(entry -> !entry.isEmpty())
        .distinct()
        .toList();
  }

  private static @Nullable BaseUrl proxy(
      Map<String, String> environment, String variable, Secrets secrets) {
    for (String name : List.of(variable.toLowerCase(Locale.ROOT), variable)) {
      String value = environment.getOrDefault(name, "").strip();
      if (value.startsWith("socks")) {
        throw new BadInputException(
            name + " names a SOCKS proxy; Docket can use only an http:// or https:// one");
      }
      if (!value.isEmpty()) {
        BaseUrl url = BaseUrl.parse(value.contains("://") ? value : "http://" + value, name);
        url.shareSecrets(secrets);
        return url;
      }
    }
    return null;
  }

  /** The proxy for a server, if it has one. Plain HTTP to this machine never does. */
  public @Nullable BaseUrl forOrigin(Origin origin) {
    BaseUrl proxy = origin.tls() ? forHttps : forHttp;
    boolean direct =
        proxy == null
            || (!origin.tls() && origin.isLoopback())
            || exempt.stream().anyMatch(entry -> covers(entry, origin));
    return direct ? null : proxy;
  }

  private static boolean covers(String entry, Origin origin) {
    String host = origin.host();
    if (entry.matches(".+/\\d{1,3}")) {
      return inBlock(entry, host);
    }
    String name = entry.replaceFirst("^\\*?\\.", "").replaceFirst(":" + origin.port() + "$", "");
    return entry.equals("*")
        || host.equals(name)
        || host.endsWith("." + name)
        || host.equals("[" + entry + "]");
  }

  private static boolean inBlock(String block, String host) {
    int slash = block.lastIndexOf('/');
    byte[] network = NetUtil.createByteArrayFromIpAddressString(block.substring(0, slash));
    byte[] address = NetUtil.createByteArrayFromIpAddressString(host);
    if (network == null || address == null || network.length != address.length) {
      return false;
    }
    int free = Math.max(0, network.length * 8 - Integer.parseInt(block.substring(slash + 1)));
    return new BigInteger(1, network)
        .shiftRight(free)
        .equals(new BigInteger(1, address).shiftRight(free));
  }
}
