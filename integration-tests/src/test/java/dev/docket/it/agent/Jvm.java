package dev.docket.it.agent;

import dev.docket.it.harness.Needs;
import dev.docket.it.harness.PrivateCa;
import dev.docket.it.harness.Sandbox;
import dev.docket.it.programs.PlainProgram;
import dev.docket.ledger.json.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Command lines of JVMs with the packaged jar as their agent. */
public final class Jvm {
  private Jvm() {}

  public static String agent(String... options) {
    return "-javaagent:"
        + Sandbox.JAR
        + (options.length == 0 ? "" : "=" + String.join(",", options));
  }

  /** A JVM that resolves no name but localhost, so that nothing can leave this machine. */
  static List<String> command(Sandbox box, int release, Object... arguments) throws IOException {
    return Sandbox.words(
        Needs.java(release),
        "-XX:+UseSerialGC",
        "-XX:TieredStopAtLevel=1",
        "-Djdk.net.hosts.file=" + box.write("hosts", "127.0.0.1 localhost\n"),
        List.of(arguments));
  }

  /** The arguments that run {@link PlainProgram}. */
  public static List<String> plain(Object... steps) {
    return Sandbox.words(
        "-cp",
        Needs.ROOT.resolve("integration-tests/target/test-classes"),
        PlainProgram.class.getName(),
        List.of(steps));
  }

  public static Path application(String file) {
    return Needs.tool("applications/" + file);
  }

  static String libraries(String application) {
    return application(application + "/dependency") + "/*";
  }

  public static String openTelemetry() {
    return "-javaagent:"
        + application(
            "opentelemetry/dependency/io.opentelemetry.javaagent.opentelemetry-javaagent.jar");
  }

  static List<String> trusting(PrivateCa ca) {
    return List.of(
        "-Djavax.net.ssl.trustStore=" + ca.keyStore(),
        "-Djavax.net.ssl.trustStorePassword=" + PrivateCa.PASSWORD);
  }

  static long total(Json receipt, String name) {
    return receipt.get("totals").get(name).longOr(-1);
  }
}
