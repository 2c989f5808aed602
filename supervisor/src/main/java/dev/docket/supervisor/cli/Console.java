package dev.docket.supervisor.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonText;
import dev.docket.ledger.text.Secrets;
import dev.docket.supervisor.process.Terminal;
import dev.docket.supervisor.report.Lines;
import dev.docket.supervisor.report.RunSummary;
import dev.docket.supervisor.run.Segment;
import dev.docket.verify.Examined;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;

/** Standard output and error, in UTF-8 whatever the locale. */
final class Console {
  private static final PrintStream OUT =
      new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8);
  private static final PrintStream ERR =
      new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8);

  private Console() {}

  /** Prints text that is already safe for a terminal. */
  static void out(Object text) {
    OUT.print(
        isTerminal() && System.getenv().getOrDefault("NO_COLOR", "").isEmpty()
            ? colour(text.toString())
            : text);
  }

  /** Whether standard output is a terminal that can draw. */
  static boolean isTerminal() {
    return !"dumb".equals(System.getenv("TERM")) && Terminal.isStandardOutput();
  }

  /** Foreign text cannot start a line, so a verdict there is Docket's own. */
  private static String colour(String text) {
    return text.replaceAll("(?m)^( *)(PASS|VERIFIED)\\b", "$1\033[32m$2\033[0m")
        .replaceAll("(?m)^( *)(FAIL|NOT VERIFIED)\\b", "$1\033[1;31m$2\033[0m")
        .replaceAll("(?m)^( *)(SKIP)\\b", "$1\033[2m$2\033[0m");
  }

  /** Says on standard error that a run does not verify, if it does not. */
  static void warn(Examined run) {
    String warning = run.warning();
    if (warning != null) {
      note(warning);
    }
  }

  static void json(Json value) {
    OUT.print(JsonText.pretty(value) + "\n");
  }

  /** Prints, on standard error, text that is already safe for a terminal. */
  static void err(Object text) {
    ERR.print(text);
  }

  static void error(String message) {
    note("error: " + message);
  }

  static void note(String message) {
    err(new Lines().add("docket: " + Secrets.inEnvironment(System.getenv()).mask(message)));
  }

  static String summary(Segment.Closed run) {
    return RunSummary.of(run.receipt(), run.receiptFile(), run.ledgerFile());
  }
}
