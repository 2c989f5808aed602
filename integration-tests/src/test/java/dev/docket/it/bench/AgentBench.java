package dev.docket.it.bench;

import dev.docket.it.agent.Jvm;
import dev.docket.it.harness.Launcher;
import dev.docket.it.harness.Running;
import dev.docket.it.harness.Sandbox;
import dev.docket.it.harness.StubServer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What the agent adds to a JVM that makes one model call, beside the OpenTelemetry Java agent. */
public final class AgentBench {
  private static final int ROUNDS = 3;

  private AgentBench() {}

  public static void main(String[] args) throws Exception {
    Sandbox box = Bench.sandbox();
    box.environment.putAll(
        Map.of(
            "OTEL_TRACES_EXPORTER",
            "none",
            "OTEL_METRICS_EXPORTER",
            "none",
            "OTEL_LOGS_EXPORTER",
            "none"));
    List<String> names = List.of("No agent", "Docket, side-car included", "OpenTelemetry");
    List<List<String>> flags =
        List.of(List.of(), List.of(Jvm.agent()), List.of(Jvm.openTelemetry()));
    List<List<Double>> millis = Stream.<List<Double>>generate(ArrayList::new).limit(3).toList();
    List<List<Double>> memory = Stream.<List<Double>>generate(ArrayList::new).limit(3).toList();
    try (StubServer provider = StubServer.chat()) {
      // The first use makes the side-car's class archive.
      Bench.run(
          box,
          Sandbox.words(
              Sandbox.JAVA,
              Jvm.agent(),
              Jvm.plain("post", provider.url() + "/v1/chat/completions")));
      Launcher.awaitClassArchives(box, 2);
      for (int round = 0; round < ROUNDS * names.size(); round++) {
        int i = round % names.size();
        long start = System.nanoTime();
        Running app =
            box.start(
                Sandbox.words(
                    Sandbox.JAVA,
                    flags.get(i),
                    Jvm.plain("post", provider.url() + "/v1/chat/completions", "wait")));
        if (!app.firstLine().equals("200")) {
          throw new IllegalStateException(app.out() + app.err());
        }
        millis.get(i).add((System.nanoTime() - start) / 1e6);
        memory.get(i).add(Bench.peakMib(app.process().toHandle()));
        app.finish();
        if (flags.get(i).contains(Jvm.agent())) {
          Bench.requireCounted(box, 1);
        }
      }
    }
    Bench.row(
        "| JVM with | ms to the first answer | Added ms | Peak MiB | Added MiB |%n| --- | --- | ---"
            + " | --- | --- |");
    for (int i = 0; i < names.size(); i++) {
      double time = Bench.median(millis.get(i));
      double mib = Bench.median(memory.get(i));
      Bench.row(
          "| %s | %.0f | %.0f | %.0f | %.0f |",
          names.get(i),
          time,
          time - Bench.median(millis.get(0)),
          mib,
          mib - Bench.median(memory.get(0)));
    }
  }
}
