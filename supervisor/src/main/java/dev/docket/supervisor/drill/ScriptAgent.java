package dev.docket.supervisor.drill;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.text.BadInputException;
import dev.docket.supervisor.policy.Kind;
import java.io.IOException;
import java.net.ConnectException;
import java.time.Duration;
import java.util.Map;
import java.util.Random;

/** The reference agent: it makes model calls through its run's gateway, as its variables say. */
public final class ScriptAgent {
  private static final Duration RUNAWAY_PAUSE = Duration.ofMillis(50);
  private static final int MOST_RETRIES = 8;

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
    this.gateway = GatewayClient.of(environment, Duration.ofMinutes(10));
    this.mode = setting("MODE", Kind.oneOf("bounded", "runaway", "backoff", "idle"), "bounded");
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

  /** Whether it is only to keep a run open, while a drill makes the calls. */
  public boolean isIdle() {
    return mode.equals("idle");
  }

  /**
   * Makes its calls, and gives its own count of them. A runaway agent goes on while the gateway
   * does.
   */
  public Tally run() throws IOException, InterruptedException {
    boolean runaway = mode.equals("runaway");
    Tally tally = new Tally();
    tally.report(environment);
    long step = 0;
    int retries = 0;
    while (runaway || step < calls) {
      GatewayClient.Answer answer =
          gateway.chat(
              GatewayClient.CHAT,
              runaway ? "Fix the failing test." : "Do step " + (step + 1) + ".");
      if (answer.status() < 0) {
        throw new ConnectException("the gateway has gone");
      }
      tally.add(answer);
      tally.report(environment);
      if (mode.equals("backoff")
          && (answer.status() == 0 || answer.status() == 429 || answer.status() >= 500)
          && retries < MOST_RETRIES) {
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
    return tally;
  }
}
