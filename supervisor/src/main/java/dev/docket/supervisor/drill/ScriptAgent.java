package dev.docket.supervisor.drill;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.text.BadInputException;
import dev.docket.supervisor.policy.Kind;
import java.io.IOException;
import java.net.ConnectException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** The reference agent: it makes model calls through its run's gateway, as its variables say. */
public final class ScriptAgent {
  static final String USUAL_MODEL = "gpt-5.4";

  private static final Duration RUNAWAY_PAUSE = Duration.ofMillis(50);

  private final Map<String, String> environment;
  private final GatewayClient gateway;
  private final String mode;
  private final long calls;
  private final double longestSleep;
  private final Random jitter;

  /**
   * Reads its settings.
   *
   * @throws BadInputException if one is unusable, or it is not inside a run
   */
  public ScriptAgent(Map<String, String> environment) {
    this.environment = environment;
    this.gateway = GatewayClient.of(environment);
    this.mode = setting("MODE", Kind.oneOf("bounded", "runaway", "backoff"), "bounded");
    this.calls = setting("CALLS", Kind.count(0), "6");
    this.longestSleep = setting("MAX_SLEEP", Kind.SECONDS, "5").doubleValue();
    this.jitter =
        new Random(setting("SEED", Kind.count(0), Long.toString(ProcessHandle.current().pid())));
  }

  private <T> T setting(String name, Kind<T> kind, String fallback) {
    try {
      return kind.parse(Json.of(environment.getOrDefault("DOCKET_AGENT_" + name, fallback)));
    } catch (BadInputException e) {
      throw new BadInputException("DOCKET_AGENT_" + name + " " + e.getMessage());
    }
  }

  /** Makes its calls, and gives its own count of them. A runaway agent never returns. */
  public JsonObject run() throws IOException, InterruptedException {
    boolean runaway = mode.equals("runaway");
    long answered = 0;
    long attempts = 0;
    long step = 0;
    int retries = 0;
    while (runaway || step < calls) {
      attempts++;
      GatewayClient.Answer answer =
          call(runaway ? "Fix the failing test." : "Do step " + (step + 1) + ".");
      answered += answer.status() == 200 ? 1 : 0;
      if (mode.equals("backoff")
          && (answer.status() == 429 || answer.status() >= 500)
          && retries < 8) {
        double ceiling = Math.max((double) answer.retryAfter(), 0.1 * (1 << retries++));
        Thread.sleep((long) (jitter.nextDouble() * Math.min(ceiling, longestSleep) * 1000));
        continue;
      }
      retries = 0;
      step++;
      if (runaway && answer.status() != 200) {
        Thread.sleep(RUNAWAY_PAUSE.toMillis());
      }
    }
    return Json.object().put("answered", answered).put("attempts", attempts);
  }

  /** A broken connection counts as a 502, unless the gateway itself has gone. */
  private GatewayClient.Answer call(String prompt) throws ConnectException {
    Json request =
        Json.object()
            .put("model", setting("MODEL", Kind.TEXT, USUAL_MODEL))
            .put(
                "messages",
                new Json.Array(List.of(Json.object().put("role", "user").put("content", prompt))));
    try {
      return gateway.post("openai/v1/chat/completions", request);
    } catch (ConnectException e) {
      throw e;
    } catch (IOException e) {
      return new GatewayClient.Answer(502, "", null, 0);
    }
  }
}
