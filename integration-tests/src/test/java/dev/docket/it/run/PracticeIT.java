package dev.docket.it.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.docket.it.harness.Await;
import dev.docket.it.harness.LiveRun;
import dev.docket.it.harness.Sandbox;
import dev.docket.it.harness.SandboxTest;
import dev.docket.it.harness.StubServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PracticeIT extends SandboxTest {
  @BeforeEach
  void threadsCanBeListed() {
    assumeTrue(Files.isDirectory(Path.of("/proc/self/task")));
  }

  @Test
  void aPracticeReachesNeitherTheProviderNorTheLedger() throws Exception {
    box.environment.remove(Sandbox.NO_PRACTICE);
    try (StubServer provider = StubServer.chat();
        LiveRun run = box.live(provider.as("openai"))) {
      run.post(LiveRun.CHAT, LiveRun.chat(""));
      Await.until("the practice", () -> isPractising(run));
      Await.until("its end", () -> !isPractising(run));
      run.post(LiveRun.CHAT, LiveRun.chat(""));

      assertThat(run.finish().expect(0).err()).doesNotContain("Exception", "Error", "practice");
      assertThat(provider.requests).hasSize(2);
    }
    assertThat(box.verifiedReceipt().get("totals").get("usage_reported_calls").longOr(0))
        .isEqualTo(2);
  }

  @Test
  void aVariableTurnsItOff() throws Exception {
    try (StubServer provider = StubServer.chat();
        LiveRun run = box.live(provider.as("openai"))) {
      run.post(LiveRun.CHAT, LiveRun.chat(""));

      assertThat(isPractising(run)).isFalse();
    }
  }

  private static boolean isPractising(LiveRun run) {
    try (Stream<Path> threads =
        Files.list(Path.of("/proc/" + run.supervisor.process().pid() + "/task"))) {
      return threads.anyMatch(thread -> name(thread).startsWith("docket-practice"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String name(Path thread) {
    try {
      return Files.readString(thread.resolve("comm"));
    } catch (IOException e) {
      return "ended";
    }
  }
}
