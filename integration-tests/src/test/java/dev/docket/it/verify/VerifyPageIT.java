package dev.docket.it.verify;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.it.harness.Needs;
import dev.docket.it.harness.Sandbox;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonText;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VerifyPageIT {
  private static final Path SOURCES = Needs.ROOT.resolve("verify/src/main/js");

  @Test
  void thePageHoldsTheCurrentVerifier() {
    assertThat(
            Sandbox.read(SOURCES.resolve("verify.html"))
                .contains(
                    "// BEGIN verify.mjs\n"
                        + Sandbox.read(SOURCES.resolve("verify.mjs"))
                        + "// END verify.mjs"))
        .as("verify.html is current; `node embed.mjs` refreshes it")
        .isTrue();
  }

  @ParameterizedTest
  @CsvSource({"true,pass", "false,fail"})
  void droppedFilesAreJudged(boolean intact, String verdict, @TempDir Path root)
      throws IOException {
    Sandbox box = new Sandbox(root);
    box.docket("run", "--label", "first", "--", "true").expect(0);
    String ledger = Sandbox.read(box.ledger()).replace("first", intact ? "first" : "other");
    String drop =
        """
        <script type="module">
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([%s], 'run.receipt.json'));
        dataTransfer.items.add(new File([%s], 'run.jsonl'));
        document.dispatchEvent(new DragEvent('drop', { dataTransfer }));
        // Each read holds the browser's virtual time back until the page's own reads are done.
        while (!document.querySelector('#checks li')) await new Blob(['x']).text();
        </script></body>
        """
            .formatted(
                JsonText.compact(Json.of(Sandbox.read(box.directory().latestReceipt()))),
                JsonText.compact(Json.of(ledger)));

    assertThat(
            Browser.dom(
                box,
                box.write(
                    "page.html",
                    Sandbox.read(SOURCES.resolve("verify.html")).replace("</body>", drop))))
        .containsPattern(
            "<p id=\"verdict\"[^>]*class=\""
                + verdict
                + "\">"
                + (intact ? "VERIFIED" : "NOT VERIFIED"));
  }
}
