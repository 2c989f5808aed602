package dev.docket.javaagent.weave;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A method to hook.
 *
 * @param type its class, as named before any relocation
 * @param arity its number of parameters, or {@link #ANY}
 * @param required whether a release without it is one that the hooks do not fit
 */
public record Point(
    String type,
    String method,
    int arity,
    boolean required,
    @Nullable Consumer<Invocation> before,
    @Nullable Consumer<Invocation> after,
    boolean seesFailure) {
  public static final int ANY = -1;
  public static final String CONSTRUCTOR = "<init>";

  public Point {
    type = original(type);
  }

  /**
   * Building the jar relocates the libraries that Docket uses too, even where strings name them.
   */
  static String original(String name) {
    return name.replace("dev.docket.shaded.", "");
  }

  public static Point before(String type, String method, int arity, Consumer<Invocation> hook) {
    return new Point(type, method, arity, true, hook, null, false);
  }

  public static Point after(String type, String method, int arity, Consumer<Invocation> hook) {
    return new Point(type, method, arity, true, null, hook, false);
  }

  /** Also runs a hook when the method returns. */
  public Point then(Consumer<Invocation> hook) {
    return new Point(type, method, arity, required, before, hook, false);
  }

  /** Also runs a hook when the method returns or throws. */
  public Point eventually(Consumer<Invocation> hook) {
    return new Point(type, method, arity, required, before, hook, true);
  }

  public Point optional() {
    return new Point(type, method, arity, false, before, after, seesFailure);
  }
}
