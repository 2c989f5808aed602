package dev.docket.javaagent.join;

import java.util.Map;

/** Puts the Java agent into every JVM that starts with an environment. */
public final class ToolOptions {
  private static final String VARIABLE = "JAVA_TOOL_OPTIONS";

  private ToolOptions() {}

  public static void attach(Map<String, String> environment) {
    String jar = SideCar.jar().toString();
    String before = environment.getOrDefault(VARIABLE, "").strip();
    // The JVM would take an equals sign for the start of the agent's options, and fail to start.
    if (jar.endsWith(".jar") && !jar.contains("=") && !before.contains("-javaagent:" + jar)) {
      String quote = jar.contains("\"") ? "'" : jar.matches(".*[\\s'].*") ? "\"" : "";
      environment.put(VARIABLE, (before + " " + quote + "-javaagent:" + jar + quote).strip());
    }
  }
}
