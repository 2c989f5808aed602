package dev.docket.it.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.it.harness.LiveRun;
import dev.docket.it.harness.Needs;
import dev.docket.it.harness.Result;
import dev.docket.it.harness.Running;
import dev.docket.it.harness.Sandbox;
import dev.docket.it.harness.SandboxTest;
import dev.docket.ledger.json.Json;
import dev.docket.supervisor.report.Lines;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ProcessIT extends SandboxTest {
  @Test
  void theChildKeepsItsExitCodeItsStreamsAndItsArguments() throws Exception {
    Files.createDirectory(box.work.resolve("sub"));
    try (Running run =
        box.start(
            Sandbox.command(
                "run",
                "--cwd",
                "sub",
                "sh",
                "-c",
                "cat; basename $PWD; echo \"$@\"; exit 7",
                "-",
                "--max-usd",
                "é",
                "@x"))) {
      run.process().getOutputStream().write("in\n".getBytes(UTF_8));
      assertThat(run.finish().expect(7).out()).isEqualTo("in\nsub\n--max-usd é @x\n");
    }
    assertThat(box.verifiedReceipt().get("session").get("exit_code").longOr(0)).isEqualTo(7);
  }

  @Test
  void theChildGetsTheDocumentedVariables() throws Exception {
    assertThat(box.docket("run", "--", "env").expect(0).out())
        .containsPattern("OPENAI_BASE_URL=http://127.0.0.1:\\d+/\\w{32}/openai/v1\n")
        .contains(
            Stream.of(
                    "DOCKET_PROXY_URL",
                    "DOCKET_SESSION",
                    "DOCKET_DOCKET_DIR",
                    "DOCKET_TOOL_VERSION",
                    "OPENAI_API_BASE",
                    "ANTHROPIC_BASE_URL",
                    "GEMINI_API_BASE_URL",
                    "DEEPSEEK_BASE_URL",
                    "MISTRAL_BASE_URL",
                    "OPENROUTER_BASE_URL",
                    "GROQ_BASE_URL")
                .map(name -> name + "=")
                .toList())
        .contains(
            "DOCKET_POLICY_DIGEST=" + box.verifiedReceipt().get("policy").get("digest").text());
    assertThat(box.docket("run", "--profile", "minimal", "--", "env").out())
        .contains("ANTHROPIC_BASE_URL")
        .doesNotContain("GROQ");
  }

  @Test
  void aStopEndsDetachedAndStubbornProcessesToo() throws Exception {
    Needs.program("setsid");
    box.write("p.toml", "[caps]\nmax_wall_seconds = 2\ngrace_seconds = 0.3\n");
    String script =
        "(setsid sleep 100 & echo $!); env -i sleep 100 & echo $!; trap '' TERM; echo $$; while :;"
            + " do sleep 0.1; done";
    Result result = box.docket("run", "-p", "p.toml", "--", "sh", "-c", script).expect(42);
    assertThat(result.out().lines()).hasSize(3).noneMatch(ProcessIT::isRunning);
    assertThat(box.verifiedReceipt().get("session").get("breached").text())
        .isEqualTo("max_wall_seconds");
  }

  @Test
  void aProcessThatOutlivesANormalEndIsNamedAndLeft() throws Exception {
    Needs.that(Files.exists(Path.of("/proc/self/environ")), "Linux");
    Result result = box.docket("run", "--", "sh", "-c", "sleep 100 & echo $!; sleep 0.2").expect(0);
    String pid = result.out().strip();
    try {
      assertThat(result.err()).contains(pid + " (sleep)");
      assertThat(isRunning(pid)).isTrue();
    } finally {
      ProcessHandle.of(Long.parseLong(pid)).ifPresent(ProcessHandle::destroy);
    }
  }

  @Test
  void termIsPassedOnAndLeavesAReceipt() throws Exception {
    try (LiveRun run = box.live()) {
      run.supervisor.process().toHandle().destroy();
      run.supervisor.await().expect(143);
    }
    box.verifiedReceipt();
  }

  @Test
  void ctrlCAtATerminalReachesTheChildOnce() throws Exception {
    box.write(
        "agent.sh",
        "trap 'echo caught; n=1' INT; test -t 0 && echo ready; until [ -n \"$n\" ]; do sleep 0.1;"
            + " done; sleep 1; trap - INT; kill -INT $$");
    try (Running terminal = inTerminal("exec " + shell("run", "--", "sh", "agent.sh"))) {
      terminal.firstLine();
      terminal.process().getOutputStream().write(3);
      terminal.process().getOutputStream().flush();
      assertThat(terminal.await().expect(130).out())
          .containsOnlyOnce("caught")
          .contains("interrupted");
    }
    assertThat(box.verifiedReceipt().get("session").get("interrupted")).isEqualTo(Json.TRUE);
  }

  @Test
  void aStopPutsTheTerminalsModesBack() throws Exception {
    String run =
        shell(
            "run",
            "--max-minutes",
            "0.03",
            "--",
            "sh",
            "-c",
            "stty raw -echo; stty -g > during; sleep 100");
    try (Running terminal = inTerminal("stty -g > before; " + run + "; stty -g > after")) {
      terminal.await().expect(0);
    }
    assertThat(Sandbox.read(box.work.resolve("after")))
        .isEqualTo(Sandbox.read(box.work.resolve("before")))
        .isNotEqualTo(Sandbox.read(box.work.resolve("during")));
  }

  /** A test runner in the background passes on an ignored INT, which env undoes. */
  private Running inTerminal(String commands) throws IOException {
    Needs.that(Files.exists(Path.of("/proc/self/environ")), "Linux");
    return box.start(
        Sandbox.words(
            "env", "--default-signal=INT", Needs.program("script"), "-qec", commands, "/dev/null"));
  }

  private static String shell(Object... arguments) {
    return Sandbox.command(arguments).stream()
        .map(Lines::shellWord)
        .collect(Collectors.joining(" "));
  }

  private static boolean isRunning(String pid) {
    Path stat = Path.of("/proc", pid, "stat");
    return Files.exists(stat) && !Sandbox.read(stat).contains(") Z ");
  }
}
