package dev.docket.it.bench;

import dev.docket.it.harness.Needs;
import dev.docket.it.harness.Sandbox;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.receipt.ReceiptFile;
import dev.docket.ledger.signing.Attester;
import dev.docket.ledger.signing.SigningKey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** Both verifiers on runs of growing length. The Java one has a heap of 256 MiB. */
public final class VerifyBench {
  private VerifyBench() {}

  public static void main(String[] args) throws IOException {
    Sandbox box = Bench.sandbox();
    box.environment.put("JDK_JAVA_OPTIONS", "-Xmx256m");
    Path node = Needs.program("node");
    Attester signer = new Attester(null, SigningKey.generate(box.home.resolve("key"), false));
    Bench.row("| Events | Ledger MiB | Java s | Node s |%n|--:|--:|--:|--:|");
    for (int calls : List.of(100, 50_000, 500_000, 500_001)) {
      boolean signed = calls % 2 == 1;
      Path receipt =
          LongRun.write(
              box.directory(), "DKT-20270101-" + calls, calls, signed ? signer : Attester.NONE);
      Json summary = ReceiptFile.summaryOf(receipt);
      Path ledger = box.directory().ledger(summary.get("session").get("id").text());
      double java =
          signed
              ? Bench.once(box, Bench.docket("verify", receipt))
              : Bench.seconds(box, 3, Bench.docket("verify", receipt));
      List<String> second =
          Sandbox.words(
              node,
              Needs.ROOT.resolve("verify/src/main/js/verify.mjs"),
              receipt,
              "--ledger",
              ledger);
      Bench.row(
          "| %,d%s | %.1f | %.2f | %s |",
          summary.get("ledger").get("events").longOr(0),
          signed ? ", signed" : "",
          Files.size(ledger) / 1048576.0,
          java,
          signed ? "not timed" : String.format(Locale.ROOT, "%.2f", Bench.once(box, second)));
    }
  }
}
