package dev.docket.it.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.it.harness.Sandbox;
import dev.docket.it.verify.Browser;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HtmlReportIT {
  @TempDir private static Path root;
  private static Sandbox box;
  private static String page;

  @BeforeAll
  static void report() throws IOException {
    box = new Sandbox(root);
    HostileRun.record(box);
    box.docket("report", "--html", "--out", "report.html").expect(0);
    page = Sandbox.read(box.work.resolve("report.html"));
  }

  /** What the browser shows: the page's body without its scripts. */
  private static String shown(String html) throws IOException {
    String dom = Browser.dom(box, box.write("shown.html", html));
    return dom.substring(dom.indexOf("<main>"), dom.indexOf("</main>"));
  }

  @Test
  void itVerifiesItselfAndDrawsWhatItVerified() throws IOException {
    assertThat(shown(page))
        .contains(
            "id=\"verdict\" role=\"status\" class=\"pass\">VERIFIED in this browser",
            "$0.0385",
            "of a $1.00 cap")
        .contains(
            "Input $0.0175", "Output $0.021", "Model calls: 7", "Tool calls: 1", "runaway-loop")
        .contains("&lt;img src=x", "&lt;/script&gt;&lt;b&gt;@all", "&lt;u&gt;")
        .doesNotContain("<img", "<u>", "\033");
  }

  @Test
  void itCanFetchNothing() {
    assertThat(page).contains("default-src 'none'").doesNotContainPattern("(src|href)=\"(?!data:)");
  }

  @ParameterizedTest
  @CsvSource({"receipt,0.038500,0.000100", "ledger,gpt-5.4,gpt-5.5"})
  void changedEvidenceShowsNoFigure(String part, String from, String to) throws IOException {
    Matcher embedded = Pattern.compile("id=\"" + part + "\">([^<]+)<").matcher(page);
    assertThat(embedded.find()).isTrue();
    String changed =
        new String(Base64.getDecoder().decode(embedded.group(1)), UTF_8).replace(from, to);

    assertThat(
            shown(
                page.replace(
                    embedded.group(1),
                    Base64.getEncoder().encodeToString(changed.getBytes(UTF_8)))))
        .contains("class=\"fail\">NOT VERIFIED")
        .doesNotContain("Spend over time", "class=\"tile\"");
  }

  @Test
  void outNeverOverwritesTheEvidence() throws IOException {
    box.docket("report", "--html", "--out", box.ledger()).expect(43);
    box.docket("report", "--out", box.directory().latestReceipt()).expect(43);
    box.verifiedReceipt();
  }
}
