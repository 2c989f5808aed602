package dev.docket.supervisor.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.ledger.chain.PrivateFiles;
import dev.docket.ledger.receipt.DocketDirectory;
import dev.docket.ledger.receipt.HeldFile;
import dev.docket.ledger.text.BadInputException;
import dev.docket.supervisor.report.HtmlReport;
import dev.docket.supervisor.report.Page;
import dev.docket.supervisor.report.RunReport;
import dev.docket.supervisor.run.ExitCode;
import dev.docket.verify.Examined;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "report",
    header = "Show what a run cost, what it did and what to change.",
    footer = "%nExample:%n  docket report --html --out report.html")
final class ReportCommand implements Callable<Integer> {
  @Mixin private RunArgument run = new RunArgument();

  @CommandLine.ArgGroup private Format format = new Format();

  @Option(
      names = "--out",
      paramLabel = "FILE",
      description = "Write there, and not to standard output.")
  private @Nullable Path out;

  static final class Format {
    @Option(names = "--markdown", description = "For a pull request or a ticket.")
    boolean markdown;

    @Option(
        names = "--html",
        description = "One page that carries the evidence and verifies it in the browser.")
    boolean html;
  }

  @Override
  public Integer call() throws IOException {
    try (HeldFile receipt = run.open()) {
      write(run.examine(receipt), receipt);
    }
    return ExitCode.OK;
  }

  private void write(Examined examined, HeldFile receipt) throws IOException {
    if (format.html || out != null) {
      Console.warn(examined);
    }
    PrivateFiles.Content content =
        format.html
            ? sink -> HtmlReport.write(examined, receipt, sink)
            : sink ->
                sink.write(
                    RunReport.of(examined, format.markdown ? Page.markdown() : Page.terminal())
                        .toString()
                        .getBytes(UTF_8));
    if (out == null) {
      content.writeTo(new FileOutputStream(FileDescriptor.out));
    } else if (Files.exists(out)
        && (Files.isSameFile(out, examined.file())
            || out.toString().endsWith(DocketDirectory.LEDGER_SUFFIX))) {
      throw new BadInputException("--out " + out + " is evidence, and is not overwritten");
    } else {
      try (OutputStream file = Files.newOutputStream(out)) {
        content.writeTo(file);
      }
    }
  }
}
