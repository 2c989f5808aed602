package dev.docket.javaagent;

import java.io.File;
import java.lang.instrument.Instrumentation;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.HashMap;
import java.util.Map;

/**
 * The Java agent's entry point, and the only class of it that the application's loader defines. It
 * is compiled for Java 8, so that an old JVM can load it and go on.
 */
public final class Premain {
  private static final int BAD_INPUT = 43;
  private static final Map<String, Class<?>> LOADED = new HashMap<>();

  private Premain() {}

  public static void premain(String given, Instrumentation instrumentation)
      throws ReflectiveOperationException {
    String options = given == null ? "" : given;
    URL jar = Premain.class.getProtectionDomain().getCodeSource().getLocation();
    String version = System.getProperty("java.specification.version");
    if (version.startsWith("1.") || Integer.parseInt(version) < 17) {
      boolean insideRun = options.isEmpty() && System.getenv("DOCKET_PROXY_URL") != null;
      System.err.println(
          "docket: the Java agent needs Java 17 or later, and this is "
              + version
              + (insideRun ? "; only calls to the base URLs in the environment are metered" : ""));
      if (!insideRun) {
        System.exit(BAD_INPUT);
      }
    } else if (!isDocketItself(jar)) {
      String name = "dev.docket.javaagent.bootstrap.Agent";
      // The agent may be named twice: on the command line, and in JAVA_TOOL_OPTIONS.
      Class<?> agent = LOADED.get(name);
      if (agent == null) {
        agent = new URLClassLoader(new URL[] {jar}, null).loadClass(name);
        LOADED.put(name, agent);
      }
      agent
          .getMethod("start", String.class, Instrumentation.class)
          .invoke(null, options, instrumentation);
    }
  }

  private static boolean isDocketItself(URL jar) {
    String command = System.getProperty("sun.java.command", "");
    String classPath = System.getProperty("java.class.path", "");
    File own = new File(URI.create(jar.toString()));
    return command.startsWith("dev.docket.supervisor.cli.Docket")
        || (command.startsWith(classPath)
            && new File(classPath).getName().equals(own.getName())
            && new File(classPath).length() == own.length());
  }
}
