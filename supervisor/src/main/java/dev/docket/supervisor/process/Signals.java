package dev.docket.supervisor.process;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.function.Consumer;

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
