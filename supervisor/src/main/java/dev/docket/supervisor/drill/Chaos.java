package dev.docket.supervisor.drill;

import dev.docket.gateway.provider.BaseUrl;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.json.JsonReader;
import dev.docket.ledger.json.MalformedJsonException;
import dev.docket.ledger.text.BadInputException;
import dev.docket.ledger.text.UserFile;
import dev.docket.supervisor.process.Executables;
import dev.docket.supervisor.run.RunOptions;
import dev.docket.supervisor.run.Segment;
import dev.docket.supervisor.run.Supervision;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A command run under injected faults, and the audit of its record.
 *
 * @param counted whether the command kept a count of its own to compare
 */
public record Chaos(Segment.Closed run, List<Finding> audit, boolean counted) {
  public static final String USUAL_FAULTS =
      "delay=100ms:0.3,status=503:0.2,drop:0.1,truncate=0.5:0.1";

  /**
   * Runs a command, or else the scripted agent. That gets the scripted provider, unless a flag
   * names one.
   *
   * @param agent the scripted agent's variables
   */
  public static Chaos run(
      RunOptions options,
      List<String> command,
      Map<String, String> environment,
      Map<String, String> agent)
      throws IOException {
    boolean scripted = command.isEmpty() && !options.upstreams().containsKey("openai");
    try (Scratch scratch = new Scratch(false);
        FakeUpstream provider = FakeUpstream.onLoopback(1000, 200)) {
      Path report = scratch.root().resolve("count.json");
      Map<String, String> variables = new HashMap<>(environment);
      variables.put(Tally.FILE_VARIABLE, report.toString());
      variables.putAll(command.isEmpty() ? agent : Map.of());
      if (scripted) {
        variables.remove("OPENAI_API_KEY");
      }
      RunOptions routed =
          scripted
              ? options.withUpstreams(
                  Map.of("openai", BaseUrl.parse(provider.url(), "the scripted provider")))
              : options;
      Segment.Closed run =
          command.isEmpty()
              ? Supervision.run(
                  routed,
                  Executables.docket("script-agent"),
                  variables,
                  ProcessBuilder.Redirect.DISCARD)
              : Supervision.run(routed, command, variables, ProcessBuilder.Redirect.INHERIT);
      Json count =
          Files.exists(report)
              ? read(report).put("stopped", run.receipt().get("session").get("breached").isTruthy())
              : Json.ABSENT;
      return new Chaos(
          run,
          Audit.of(run.receiptFile(), count, scripted ? provider.calls() : null),
          count.exists());
    }
  }

  private static JsonObject read(Path report) {
    try {
      return Json.object().putAll(JsonReader.parse(UserFile.read(report)));
    } catch (MalformedJsonException e) {
      throw new BadInputException(
          "the count in $" + Tally.FILE_VARIABLE + " is not JSON: " + e.reason());
    }
  }
}
