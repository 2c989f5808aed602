package dev.docket.supervisor.drill;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonText;
import dev.docket.ledger.price.Money;
import dev.docket.ledger.receipt.DocketDirectory;
import dev.docket.ledger.receipt.ReceiptFile;
import dev.docket.ledger.text.Printable;
import dev.docket.supervisor.process.Executables;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where one scenario plays: a real supervisor in a process of its own, a provider, and the drill
 * itself as the agent, each keeping its own count.
 */
public final class Stage implements AutoCloseable {
  private final Setting setting;
  private final Path folder;
  private final @Nullable FakeUpstream provider;
  private final Tally tally = new Tally();
  private final List<Finding> findings = new ArrayList<>();
  private @Nullable Process supervisor;
  private @Nullable GatewayClient gateway;
  private List<ProcessHandle> children = List.of();
  private int prompts;

  /**
   * What all scenarios of a drill share.
   *
   * @param docket the command that starts Docket
   * @param agent the command of the scripted agent, which keeps each run open
   * @param online the environment in which to use the real provider; null for the scripted one
   * @param cap the most that one scenario may spend; null for no limit
   */
  public record Setting(
      List<String> docket,
      List<String> agent,
      @Nullable Map<String, String> online,
      @Nullable Money cap) {
    public static Setting offline() {
      return of(null, null);
    }

    public static Setting of(@Nullable Map<String, String> online, @Nullable Money cap) {
      return new Setting(Executables.docket(), Executables.docket("script-agent"), online, cap);
    }
  }

  Stage(Setting setting, Path folder) throws IOException {
    this.setting = setting;
    this.folder = folder.toAbsolutePath();
    Files.createDirectories(work());
    this.provider = setting.online() == null ? FakeUpstream.onLoopback(1000, 200) : null;
  }

  /** The directory in which the agent works. */
  Path work() {
    return folder.resolve("work");
  }

  /** Starts a run under a policy. */
  void start(String policy, String... flags) throws IOException {
    start(List.of(), policy, flags);
  }

  /** The same, with a command in front that sets the supervisor's surroundings. */
  void start(List<String> prefix, String policy, String... flags) throws IOException {
    Path file = Files.writeString(folder.resolve("policy.toml"), "# A drill's policy.\n" + policy);
    List<String> run = new ArrayList<>(List.of("run", "-p", file.toString()));
    run.addAll(provider == null ? List.of() : List.of("--upstream", "openai=" + provider.url()));
    run.addAll(
        setting.cap() == null
            ? List.of()
            : List.of("--hard-cap", "--max-usd", setting.cap().usd().toPlainString()));
    run.addAll(List.of(flags));
    run.add("--");
    run.addAll(setting.agent());
    Process started = docket(prefix, run);
    supervisor = started;
    String url = started.inputReader().readLine();
    if (url == null) {
      throw new IOException("the run did not start: " + Printable.shorten(log().strip(), 300));
    }
    children = started.descendants().toList();
    Map<String, String> environment = new HashMap<>(requireNonNullElse(setting.online(), Map.of()));
    environment.put("DOCKET_PROXY_URL", url);
    gateway = GatewayClient.of(environment, Duration.ofMinutes(2));
  }

  private Process docket(List<String> prefix, List<String> arguments) throws IOException {
    List<String> command =
        Stream.of(prefix, setting.docket(), arguments).flatMap(List::stream).toList();
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(work().toFile())
            .redirectError(ProcessBuilder.Redirect.appendTo(folder.resolve("docket.log").toFile()));
    builder.environment().clear();
    builder
        .environment()
        .putAll(requireNonNullElse(setting.online(), Map.of("PATH", "/usr/bin:/bin")));
    builder
        .environment()
        .putAll(
            Map.of("DOCKET_HOME", folder.resolve("home").toString(), "DOCKET_AGENT_MODE", "idle"));
    return builder.start();
  }

  /**
   * Makes calls, each with a new prompt, and gives what came of each: a status, or a refusal's
   * code.
   */
  @CanIgnoreReturnValue
  List<String> call(int times) {
    return IntStream.range(0, times)
        .mapToObj(i -> outcome(ask("Reply with the number " + ++prompts + ".")))
        .toList();
  }

  GatewayClient.Answer ask(String prompt) {
    GatewayClient.Answer answer = requireNonNull(gateway).chat(GatewayClient.CHAT, prompt);
    tally.add(answer);
    return answer;
  }

  static String outcome(GatewayClient.Answer answer) {
    return requireNonNullElse(
        answer.refusal(), answer.status() > 0 ? Integer.toString(answer.status()) : "broken");
  }

  int readiness() {
    return requireNonNull(gateway).exchange("docket/readyz", Json.ABSENT).status();
  }

  /** Has the child exit with a code, and gives the supervisor's. */
  @CanIgnoreReturnValue
  int finish(int childExit) {
    Process running = requireNonNull(supervisor);
    try (OutputStream child = running.getOutputStream()) {
      child.write(childExit);
    } catch (IOException e) {
      // It has been stopped already.
    }
    return running.onExit().join().exitValue();
  }

  /**
   * Waits for the supervisor to stop the run by itself, and gives its exit code; -1 if it does not.
   */
  int awaitStop() {
    int exit =
        requireNonNull(supervisor)
            .onExit()
            .thenApply(Process::exitValue)
            .completeOnTimeout(-1, 15, TimeUnit.SECONDS)
            .join();
    if (exit < 0) {
      finish(0);
    }
    return exit;
  }

  /** Kills the supervisor outright. */
  void kill() {
    requireNonNull(supervisor).destroyForcibly().onExit().join();
  }

  int recover() throws IOException {
    Process recovery = docket(List.of(), List.of("recover"));
    recovery.getInputStream().transferTo(OutputStream.nullOutputStream());
    return recovery.onExit().join().exitValue();
  }

  String log() throws IOException {
    return new String(Files.readAllBytes(folder.resolve("docket.log")), UTF_8);
  }

  Path receiptFile() {
    return new DocketDirectory(work().resolve(DocketDirectory.DEFAULT)).latestReceipt();
  }

  /** A member of the receipt, by its dotted path. */
  Json receipt(String path) throws IOException {
    Json value = ReceiptFile.summaryOf(receiptFile());
    for (String name : path.split("\\.", -1)) {
      value = value.get(name);
    }
    return value;
  }

  void expect(String what, Object expected, Object actual) {
    findings.add(
        Finding.equal(
            what,
            expected,
            actual instanceof Json json
                ? json.textOr(json.exists() ? JsonText.compact(json) : "nothing")
                : actual));
  }

  void expectBetween(String what, long least, long most, long actual) {
    findings.add(Finding.between(what, least, most, actual));
  }

  /** The scenario's own findings. */
  List<Finding> findings() {
    return findings;
  }

  List<Finding> audit() throws IOException {
    return Audit.of(receiptFile(), tally.toJson(), provider == null ? null : provider.calls());
  }

  @Override
  public void close() {
    if (supervisor != null) {
      supervisor.destroyForcibly();
    }
    children.forEach(ProcessHandle::destroyForcibly);
    if (provider != null) {
      provider.close();
    }
  }
}
