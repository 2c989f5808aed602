package dev.docket.supervisor.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.ledger.json.JsonText;
import dev.docket.ledger.json.Sha256;
import dev.docket.ledger.receipt.HeldFile;
import dev.docket.verify.Bundled;
import dev.docket.verify.Examined;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One self-contained page. It carries the evidence and the verifier, and draws what it has
 * verified.
 */
public final class HtmlReport {
  /** A larger ledger is left out, and the page then verifies the receipt alone. */
  public static final long MOST_LEDGER_BYTES = 16 << 20;

  private static final Pattern SLOT = Pattern.compile("\\{\\{(\\w+)}}");

  private HtmlReport() {}

  public static void write(Examined run, HeldFile receipt, OutputStream out) throws IOException {
    String script = Bundled.text("verify.mjs") + "\n" + Bundled.text("report.mjs");
    String template = Bundled.text("report.html");
    Path ledger = run.report().ledger();
    Matcher slot = SLOT.matcher(template);
    int done = 0;
    while (slot.find()) {
      out.write(template.substring(done, slot.start()).getBytes(UTF_8));
      done = slot.end();
      switch (slot.group(1)) {
        case "script" -> out.write(script.getBytes(UTF_8));
        case "scriptHash" ->
            out.write(
                Base64.getEncoder().encode(Sha256.newDigest().digest(script.getBytes(UTF_8))));
        case "receipt" -> embed(receipt.stream(), out);
        case "ledger" -> {
          if (ledger != null && Files.size(ledger) <= MOST_LEDGER_BYTES) {
            embed(Files.newInputStream(ledger), out);
          }
        }
        default ->
            out.write(
                Base64.getEncoder().encode(JsonText.compact(run.explanation()).getBytes(UTF_8)));
      }
    }
    out.write(template.substring(done).getBytes(UTF_8));
    out.flush();
  }

  /** In base64 the bytes survive any change of line ends, and none of them can be markup. */
  private static void embed(InputStream in, OutputStream out) throws IOException {
    try (in) {
      for (byte[] block = in.readNBytes(3 << 16);
          block.length > 0;
          block = in.readNBytes(3 << 16)) {
        out.write(Base64.getEncoder().encode(block));
      }
    }
  }
}
