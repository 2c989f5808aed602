package dev.docket.supervisor.process;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Catches and sends signals, for which Java has no supported API. */
public final class Signals {
  private Signals() {}

  /**
   * Handles the named signals from now on. A handler, unlike ignoring, is not inherited by
   * children. {@code sun.misc.Signal} is reached by reflection since javac's warning on it cannot
   * be silenced.
   */
  public static void handle(List<String> names, Consumer<String> handler) {
    try {
      Class<?> signal = Class.forName("sun.misc.Signal");
      Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
      for (String name : names) {
        Object proxy =
            Proxy.newProxyInstance(
                Signals.class.getClassLoader(),
                new Class<?>[] {handlerType},
                (self, method, arguments) -> {
                  handler.accept(name);
                  return null;
                });
        try {
          signal
              .getMethod("handle", signal, handlerType)
              .invoke(null, signal.getConstructor(String.class).newInstance(name), proxy);
        } catch (InvocationTargetException e) {
          // This system has no such signal, or the JVM was told to leave it alone.
        }
      }
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("this Java runtime lacks the jdk.unsupported module", e);
    }
  }

  /**
   * The numbers of HUP, INT, QUIT and TERM, less any that Docket was started to ignore. Linux only.
   */
  public static List<String> notIgnored() {
    String status = ProcessTree.read(ProcessHandle.current(), "status");
    long ignored =
        Long.parseUnsignedLong(status.replaceFirst("(?s).*SigIgn:\\s*(\\w+).*", "$1"), 16);
    return Stream.of(1, 2, 3, 15)
        .filter(number -> (ignored & (1L << (number - 1))) == 0)
        .map(String::valueOf)
        .toList();
  }

  /**
   * Sends a signal such as {@code INT}. Where there is no shell to send it, the process is ended.
   */
  public static void send(String name, ProcessHandle process) {
    try {
      new ProcessBuilder(
              "/bin/sh", "-c", "kill -s \"$0\" \"$1\"", name, Long.toString(process.pid()))
          .redirectError(ProcessBuilder.Redirect.DISCARD)
          .start();
    } catch (IOException e) {
      process.destroy();
    }
  }
}
