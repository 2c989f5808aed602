package dev.docket.it.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.it.harness.Await;
import dev.docket.it.harness.Needs;
import dev.docket.it.harness.Running;
import dev.docket.it.harness.Sandbox;
import dev.docket.it.harness.StubServer;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;

/** What {@code --isolate} adds to a run, and to a call, beside the same run without it. */
public final class IsolationBench {
  private static final int RUNS = 5;
  private static final int CALLS_IN_A_TURN = 25;

  private IsolationBench() {}

  public static void main(String[] args) throws IOException {
    Sandbox box = Bench.sandbox();
    box.environment.put("OPENAI_API_KEY", "dummy-key-0123456789");
    Bench.row("| Median | Plain | Isolated | Added |%n|---|--:|--:|--:|");
    runs(box, "A run of `true`, s");
    for (int i = 0; i < 50; i++) {
      box.write("service" + i + "/.env", "");
    }
    runs(
        box,
        "The same with 50 `deny_write` files, s",
        "-p",
        box.write("p.toml", "[files]\ndeny_write = ['.env']\n"));
    try (StubServer provider = StubServer.chat();
        Running plain = caller(box, provider.as("openai"));
        Running isolated = caller(box, provider.as("openai"), "--isolate")) {
      calls("The first 100 calls, 2 KB, ms", 4, 2_000, plain, isolated);
      calls("The next 2,000, ms", 80, 2_000, plain, isolated);
      calls("Then 500 of 100 KB, ms", 20, 100_000, plain, isolated);
      plain.finish().expect(0);
      isolated.finish().expect(0);
    }
    Bench.requireCounted(box, 2600);
  }

  private static void runs(Sandbox box, String name, Object... flags) throws IOException {
    List<Double> plain = new ArrayList<>();
    List<Double> isolated = new ArrayList<>();
    for (int run = 0; run < RUNS; run++) {
      plain.add(Bench.once(box, Bench.docket("run", List.of(flags), "--", "true")));
      isolated.add(Bench.once(box, Bench.docket("run", "--isolate", List.of(flags), "--", "true")));
    }
    row(name, plain, isolated);
  }

  private static Running caller(Sandbox box, Object... flags) throws IOException {
    // Without the Java agent, as a client in any other language would be.
    String classes =
        Needs.ROOT.resolve("integration-tests/target/test-classes") + ":" + Sandbox.classPath();
    List<String> client =
        Sandbox.words(
            "env", "-u", "JAVA_TOOL_OPTIONS", Sandbox.JAVA, "-cp", classes, Caller.class.getName());
    Running run = box.start(Bench.docket("run", List.of(flags), "--", client));
    run.firstLine();
    return run;
  }

  /** The two take turns, so that whatever else the machine does falls on both. */
  private static void calls(String name, int turns, int bytes, Running plain, Running isolated)
      throws IOException {
    List<Double> plainTimes = new ArrayList<>();
    List<Double> isolatedTimes = new ArrayList<>();
    for (int turn = 0; turn < turns; turn++) {
      plainTimes.add(turn(plain, bytes));
      isolatedTimes.add(turn(isolated, bytes));
    }
    row(name, plainTimes, isolatedTimes);
  }

  private static double turn(Running run, int bytes) throws IOException {
    int before = run.out().length();
    run.process().getOutputStream().write((bytes + "\n").getBytes(UTF_8));
    run.process().getOutputStream().flush();
    Await.until("a turn of calls", () -> run.out().indexOf('\n', before) > 0);
    return Double.parseDouble(run.out().substring(before));
  }

  private static void row(String name, List<Double> plain, List<Double> isolated) {
    double without = Bench.median(plain);
    double with = Bench.median(isolated);
    Bench.row("| %s | %.3f | %.3f | %.3f |", name, without, with, with - without);
  }

  /** For each size that it reads, makes a turn of calls and prints their median in milliseconds. */
  public static final class Caller {
    private Caller() {}

    public static void main(String[] args) throws IOException {
      URI url = URI.create(System.getenv("OPENAI_BASE_URL") + "/chat/completions");
      BufferedReader sizes = new BufferedReader(new InputStreamReader(System.in, UTF_8));
      try (Socket socket = new Socket(url.getHost(), url.getPort())) {
        socket.setTcpNoDelay(true);
        System.out.println("ready");
        for (String size = sizes.readLine(); size != null; size = sizes.readLine()) {
          String body = Load.request(Integer.parseInt(size), 4, "");
          byte[] request =
              "POST %s HTTP/1.1\r\nhost: localhost\r\nauthorization: Bearer %s\r\ncontent-length: %d\r\n\r\n%s"
                  .formatted(url.getPath(), System.getenv("OPENAI_API_KEY"), body.length(), body)
                  .getBytes(UTF_8);
          List<Double> times = new ArrayList<>();
          for (int call = 0; call < CALLS_IN_A_TURN; call++) {
            Await.pause(1);
            times.add(millis(socket, request));
          }
          System.out.println(Bench.median(times));
        }
      }
    }

    private static double millis(Socket socket, byte[] request) throws IOException {
      byte[] buffer = new byte[4096];
      long start = System.nanoTime();
      socket.getOutputStream().write(request);
      String answer = "";
      while (!answer.contains("1200}}")) {
        answer += new String(buffer, 0, socket.getInputStream().read(buffer), UTF_8);
      }
      return (System.nanoTime() - start) / 1e6;
    }
  }
}
