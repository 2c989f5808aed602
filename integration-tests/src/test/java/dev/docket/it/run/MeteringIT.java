package dev.docket.it.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.gateway.provider.Provider;
import dev.docket.it.harness.LiveRun;
import dev.docket.it.harness.MeteringCase;
import dev.docket.it.harness.SandboxTest;
import dev.docket.it.harness.StubServer;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.json.JsonText;
import dev.docket.ledger.receipt.ReceiptFormat;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class MeteringIT extends SandboxTest {
  @ParameterizedTest
  @EnumSource(MeteringCase.Delivery.class)
  void everyCaseComesToItsTokensAndCost(MeteringCase.Delivery delivery) throws Exception {
    List<MeteringCase> cases = MeteringCase.all();
    try (StubServer provider =
            new StubServer(
                (request, wire) ->
                    MeteringCase.named(request.headers().get("x-case")).answer(wire, delivery));
        LiveRun run =
            box.live(
                Provider.KNOWN.stream().map(known -> provider.as(known.name())).toList(),
                "--max-usd",
                "1000")) {
      for (MeteringCase each : cases) {
        Json request = each.json().get("request");
        HttpRequest.Builder call =
            HttpRequest.newBuilder(
                    URI.create(
                        run.url + each.json().get("provider").text() + request.get("path").text()))
                .header("x-case", each.name())
                .method(
                    request.get("method").text(),
                    HttpRequest.BodyPublishers.ofString(
                        request.get("body").isNothing()
                            ? ""
                            : JsonText.compact(request.get("body"))));
        ((JsonObject) request.get("headers"))
            .forEach((name, value) -> call.header(name, value.text()));
        HttpResponse<InputStream> answer =
            LiveRun.HTTP.send(call.build(), HttpResponse.BodyHandlers.ofInputStream());
        InputStream body =
            answer.headers().firstValue("content-encoding").isPresent()
                ? new GZIPInputStream(answer.body())
                : answer.body();
        assertThat(new String(body.readAllBytes(), UTF_8))
            .as(each.name())
            .isEqualTo(each.json().get("response").get("body").text());
        assertThat(provider.requests.get(provider.requests.size() - 1).target())
            .isEqualTo(request.get("path").text());
      }
      run.finish().expect(0);
    }
    Json receipt = box.verifiedReceipt();
    List<MeteringCase> metered =
        cases.stream().filter(each -> each.json().get("expect").get("metered").isTrue()).toList();
    List<Json> rows = receipt.get("appendix").get("usage").items();
    assertThat(rows).hasSameSizeAs(metered).hasSizeGreaterThan(20);
    for (int i = 0; i < rows.size(); i++) {
      metered.get(i).check(rows.get(i));
    }
    assertThat(receipt.get("format").text()).isEqualTo(ReceiptFormat.ITEMIZED);
    assertThat(receipt.get("totals").get("assumed_price_models").items()).isEmpty();
  }
}
