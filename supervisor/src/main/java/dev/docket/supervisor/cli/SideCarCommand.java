package dev.docket.supervisor.cli;

import dev.docket.ledger.receipt.Series;
import dev.docket.ledger.text.BadInputException;
import dev.docket.supervisor.policy.Interval;
import dev.docket.supervisor.run.Attendance;
import dev.docket.supervisor.run.ExitCode;
import dev.docket.supervisor.run.Recovery;
import dev.docket.supervisor.run.Run;
import dev.docket.supervisor.run.RunOptions;
import dev.docket.supervisor.run.Segment;
import dev.docket.supervisor.run.Watching;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "side-car",
    hidden = true,
    header =
        "Supervise processes that are running already. The Java agent and docket mcp start this.")
final class SideCarCommand implements Callable<Integer>, RunsCommand {
  @Mixin private RunFlags flags = new RunFlags();

  @Option(names = "--owner", hidden = true)
  private long owner;

  @Option(names = "--shared", hidden = true)
  private @Nullable Path meetingPlace;

  @Option(names = "--resume", hidden = true)
  private @Nullable String resume;

  @Parameters(paramLabel = "COMMAND", hidden = true)
  private List<String> argv = new ArrayList<>();

  @Override
  public Integer call() throws IOException {
    if (owner <= 0 && meetingPlace == null) {
      throw new BadInputException("only the Java agent and docket mcp start a side-car");
    }
    flags.defaults = Interval.daily();
    RunOptions options = flags.options();
    Recovery.Orphan orphan =
        resume == null
            ? null
            : Recovery.adopt(options, start -> Series.runOf(start).equals(resume));
    if (resume != null && orphan == null && meetingPlace == null) {
      throw new BadInputException("its ledger is closed or gone, so the spend so far is unknown");
    }
    Attendance attendance =
        new Attendance(
            new Run(
                options,
                argv,
                System.getenv(),
                meetingPlace == null ? Watching.IF_POLICY_ASKS : Watching.NEVER,
                orphan),
            line -> Console.out(line + "\n"));
    Segment.Closed run =
        meetingPlace == null
            ? attendance.serveOwner(owner, System.in)
            : attendance.serveMembers(meetingPlace);
    Console.err(Console.summary(run));
    return run.receipt().get("session").get("exit_code").longOr(0) == ExitCode.CAP_CROSSED
        ? ExitCode.CAP_CROSSED
        : ExitCode.OK;
  }
}
