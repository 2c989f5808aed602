package dev.docket.supervisor.cli;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonText;
import dev.docket.ledger.text.BadInputException;
import dev.docket.supervisor.drill.FakeUpstream;
import dev.docket.supervisor.policy.Kind;
import dev.docket.supervisor.run.ExitCode;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "fake-upstream",
    header = "Serve scripted OpenAI, Anthropic and Gemini answers, for tests.",
    exitCodeOnExecutionException = ExitCode.USAGE,
    footer = "%nExample:%n  docket fake-upstream --port 9100 --input-tokens 1000")
final class FakeUpstreamCommand implements Callable<Integer> {
  @Spec private @Nullable CommandSpec command;

  @Option(names = "--host", paramLabel = "ADDRESS", description = "Default: 127.0.0.1")
  private String host = "127.0.0.1";

  @Option(
      names = "--port",
      paramLabel = "N",
      description = "Default: 9100. Zero takes any free one.")
  private int port = 9100;

  @Option(
      names = "--steps",
      paramLabel = "N",
      description = "Different answers to give; the last repeats.")
  private String steps = "1";

  @Option(names = "--input-tokens", paramLabel = "N", description = "Default: 1000")
  private String inputTokens = "1000";

  @Option(names = "--output-tokens", paramLabel = "N", description = "Default: 200")
  private String outputTokens = "200";

  @Option(
      names = "--delay-ms",
      paramLabel = "N",
      description = "Wait this long before each answer.")
  private String delay = "0";

  @Option(
      names = "--model",
      paramLabel = "NAME",
      description = "The model to name. Default: the one asked for.")
  private @Nullable String model;

  @Override
  public Integer call() throws InterruptedException {
    FakeUpstream.Script script =
        new FakeUpstream.Script(
            Flags.parse(command, "--steps", Kind.count(1), steps),
            Flags.parse(command, "--input-tokens", Kind.count(0), inputTokens),
            Flags.parse(command, "--output-tokens", Kind.count(0), outputTokens),
            Duration.ofMillis(Flags.parse(command, "--delay-ms", Kind.count(0), delay)),
            model);
    try {
      InetAddress address = InetAddress.getAllByName(host)[0];
      if (!address.isLoopbackAddress()) {
        Console.note(
            "warning: "
                + host
                + " is not a loopback address, so other machines can reach this provider");
      }
      try (FakeUpstream provider = new FakeUpstream(new InetSocketAddress(address, port), script)) {
        Console.out(
            JsonText.compact(
                    Json.object()
                        .put("listening", provider.url())
                        .put("pid", ProcessHandle.current().pid()))
                + "\n");
        Thread.currentThread().join();
      }
    } catch (IOException | IllegalArgumentException e) {
      throw new BadInputException("cannot listen on " + host + ":" + port + ": " + e.getMessage());
    }
    return ExitCode.OK;
  }
}
