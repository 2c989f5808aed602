package dev.docket.supervisor.cli;

import dev.docket.gateway.Practice;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.receipt.DocketDirectory;
import dev.docket.supervisor.drill.Demo;
import dev.docket.supervisor.drill.Scratch;
import dev.docket.supervisor.policy.Keys;
import dev.docket.supervisor.policy.Policy;
import dev.docket.supervisor.process.ClassArchiver;
import dev.docket.supervisor.run.ExitCode;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Loads the classes that the common commands need, for the launcher to archive. */
@Command(name = "rehearse", hidden = true)
final class RehearseCommand implements Callable<Integer> {
  @Parameters(arity = "0..1", description = "Make this archive, from a rehearsal in another JVM.")
  private @Nullable Path archive;

  @Override
  public Integer call() throws IOException {
    if (archive != null) {
      ClassArchiver.make(archive);
      return ExitCode.OK;
    }
    // A side-car's owner leaves at once.
    System.setIn(InputStream.nullInputStream());
    try (Scratch scratch = new Scratch(false)) {
      String root = scratch.root().toString();
      String records = "--docket-dir=" + scratch.root().resolve(DocketDirectory.DEFAULT);
      Path policy =
          Files.writeString(scratch.root().resolve("policy.toml"), "[caps]\nmax_usd = 1.5\n");
      Path receipt =
          Demo.run(scratch, Policy.DEFAULT.with(Keys.MAX_USD, Json.of("0.2")), false)
              .run()
              .receiptFile();
      Practice.rehearse(new DocketDirectory(scratch.root()));
      return Stream.of(
              List.of("--help"),
              List.of("verify", records),
              List.of("report", records),
              List.of("report", records, "--html"),
              List.of("report", records, "--markdown"),
              List.of("explain", records),
              List.of("diff", receipt.toString(), receipt.toString()),
              List.of(
                  "run",
                  records,
                  "--cwd",
                  root,
                  "-p",
                  policy.toString(),
                  "--",
                  "sh",
                  "-c",
                  "echo >new"),
              List.of("side-car", records, "--owner=" + ProcessHandle.current().pid()),
              List.of("ls", records))
          .mapToInt(words -> Docket.execute(words.toArray(String[]::new)))
          .max()
          .orElseThrow();
    }
  }
}
