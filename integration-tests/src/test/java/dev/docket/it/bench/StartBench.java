package dev.docket.it.bench;

import dev.docket.it.harness.Sandbox;
import java.io.IOException;
import java.util.List;

/** Short commands from start to exit. */
public final class StartBench {
  private StartBench() {}

  public static void main(String[] args) throws IOException {
    Sandbox box = Bench.sandbox();
    Bench.row("| Command | Median s |%n|---|--:|");
    for (List<String> command :
        List.of(List.of("run", "--", "true"), List.of("verify"), List.of("--help"))) {
      Bench.row(
          "| `docket %s` | %.2f |",
          String.join(" ", command), Bench.seconds(box, 9, Bench.docket(command)));
    }
  }
}
