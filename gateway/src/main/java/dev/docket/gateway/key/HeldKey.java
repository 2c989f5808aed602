package dev.docket.gateway.key;

import dev.docket.gateway.provider.Origin;
import dev.docket.gateway.provider.Route;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A real key, what the agent has in its place, and the routes whose upstreams may see it. */
record HeldKey(String real, String standIn, List<Route> routes) {
  /** Some clients tell the kind of a key by how it begins. */
  private static final Pattern KIND =
      Pattern.compile("sk-(?:ant-[a-z]{3}\\d\\d-|proj-|or-v1-)?|gsk_|xai-|AIza");

  /** The end never changes, since Claude Code remembers an approved key by its last characters. */
  static HeldKey of(String real) {
    Matcher kind = KIND.matcher(real);
    String standIn =
        (kind.lookingAt() ? kind.group() : "")
            + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong())
            + "-stand-in-held-by-docket";
    return new HeldKey(real, standIn, new ArrayList<>());
  }

  /** The path counts too, since one host can serve many customers' endpoints. */
  boolean belongsAt(Origin origin, String target) {
    for (Route route : routes) {
      if (route.origin(target).equals(origin) && target.startsWith(route.upstream().path() + "/")) {
        return true;
      }
    }
    return false;
  }

  @Override
  public String toString() {
    return standIn;
  }
}
