package dev.docket.it.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.it.harness.LiveRun;
import dev.docket.it.harness.Sandbox;
import dev.docket.it.harness.SandboxTest;
import dev.docket.ledger.json.Json;
import java.net.http.HttpRequest;
import java.util.List;
import org.junit.jupiter.api.Test;

class RecordingIT extends SandboxTest {
  @Test
  void assertedEventsAreMarkedAndPricedByDocket() throws Exception {
    try (LiveRun run = box.live("--max-usd", "1", "--on-breach", "deny")) {
      assertThat(
              post(
                  run,
                  "tool/call",
                  "{'name':'grep','ratio':0.25,'reported_by':'gateway','provenance':'gateway','odd':'\\ud800'}"))
          .isEqualTo(200);
      assertThat(post(run, "tool/result", "{'name':'grep','ok':false}")).isEqualTo(200);
      assertThat(post(run, "event", "{'type':'x-acme.step','data':{}}")).isEqualTo(200);
      assertThat(
              post(
                  run,
                  "event",
                  "{'type':'model.response','data':{'model':'gpt-5.4','cost_usd':'-5','stated_cost_usd':'0','usage':{'input_tokens':200000,'output_tokens':40000}}}"))
          .isEqualTo(200);
      run.finish().expect(42);
    }
    Json receipt = box.verifiedReceipt();
    assertThat(receipt.get("totals").get("cost_usd").text()).isEqualTo("1.10");
    assertThat(receipt.get("totals").get("asserted_calls").longOr(0)).isEqualTo(1);
    assertThat(receipt.get("tools").get("failures").longOr(0)).isEqualTo(1);
    assertThat(box.events("tool.call"))
        .singleElement()
        .hasToString(
            LiveRun.json(
                "{'name':'grep','odd':'?','provenance':'agent','ratio':'0.25','reported_by':'agent'}"));
  }

  @Test
  void whatAnAgentMayNotAssertIsRefusedAndLeavesNoTrace() throws Exception {
    try (LiveRun run = box.live()) {
      for (String type :
          List.of(
              "session.end",
              "cap.exceeded",
              "model.cache_hit",
              "fs.change",
              "x-docket.tariff",
              "x-Docket.ops",
              "")) {
        assertThat(post(run, "event", "{'type':'" + type + "','data':{}}")).as(type).isEqualTo(400);
      }
      assertThat(
              post(
                  run,
                  "event",
                  "{'type':'model.response','data':{'usage':{'input_tokens':-1000}}}"))
          .isEqualTo(400);
      assertThat(post(run, "note", "{'a':" + "[".repeat(126) + "]".repeat(126) + "}"))
          .isEqualTo(400);
      assertThat(post(run, "note", "[]")).isEqualTo(400);
      assertThat(post(run, "note", "{'a':1,'a':2}")).isEqualTo(400);
      HttpRequest.Builder tokenless = run.request("", "{}").uri(run.url.resolve("/docket/note"));
      assertThat(run.send(tokenless).join().statusCode()).isEqualTo(401);
      run.finish().expect(0);
    }
    box.verifiedReceipt();
    assertThat(Sandbox.read(box.ledger())).doesNotContain("reported_by");
  }

  private static int post(LiveRun run, String endpoint, String body) {
    return run.post("docket/" + endpoint, LiveRun.json(body)).statusCode();
  }
}
