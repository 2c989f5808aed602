package dev.docket.supervisor.cli;

import dev.docket.supervisor.drill.Doctor;
import dev.docket.supervisor.report.Lines;
import dev.docket.supervisor.run.ExitCode;
import dev.docket.verify.Verdict;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "doctor",
    header = "Check that this machine can run, record and verify.",
    footer = "%nExample:%n  docket doctor")
final class DoctorCommand implements Callable<Integer> {
  @Mixin private DirectoryFlag directory = new DirectoryFlag();

  @Override
  public Integer call() {
    List<Verdict> verdicts = new Doctor(directory.get(), System.getenv()).examine();
    Lines lines = new Lines();
    verdicts.forEach(
        verdict ->
            lines.format("%s  %-16s %s", verdict.status(), verdict.name(), verdict.detail()));
    Console.out(lines);
    return verdicts.stream().anyMatch(verdict -> verdict.status() == Verdict.Status.FAIL)
        ? ExitCode.FAILED
        : ExitCode.OK;
  }
}
