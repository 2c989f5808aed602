package dev.docket.it.launch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.it.harness.LiveRun;
import dev.docket.it.harness.Loopback;
import dev.docket.it.harness.Result;
import dev.docket.it.harness.Sandbox;
import dev.docket.it.harness.SandboxTest;
import dev.docket.it.programs.ToolCallingProvider;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.price.Money;
import java.io.IOException;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CodingAgentsIT extends SandboxTest {
  @BeforeEach
  void install() {
    CodingAgent.install(box);
  }

  private Result run(String mode, CodingAgent agent, Object... flags) throws IOException {
    return box.start(
            Loopback.only(
                Sandbox.program(
                    ToolCallingProvider.class,
                    mode,
                    temp.resolve("calls"),
                    Sandbox.command("run", List.of(flags), "--", agent.command()))))
        .finish();
  }

  private List<String> providerCalls() {
    return Sandbox.read(temp.resolve("calls")).lines().toList();
  }

  @ParameterizedTest
  @EnumSource(CodingAgent.class)
  void aTurnWithAToolCallIsMeteredAtTheUsersOwnEndpoint(CodingAgent agent) throws Exception {
    agent.configure(box);
    assertThat(run("once", agent, "--max-usd", "5").expect(0).out()).contains("All done.");
    Json receipt = box.verifiedReceipt();
    assertThat(box.work.resolve(ToolCallingProvider.PROOF)).exists();
    assertThat(providerCalls()).hasSize(2).allMatch(call -> call.startsWith("/own/v1"));
    assertThat(Money.from(receipt.get("totals").get("cost_usd")))
        .isEqualTo(Money.of(agent.costOfOneCall).times(2));
    assertThat(receipt.get("totals").get("usage_reported_calls").longOr(0)).isEqualTo(2);
    assertThat(receipt.get("tools").get("requested_by_models"))
        .isEqualTo(Json.object().put(agent.shellTool, 1));
    assertThat(receipt.get("tools").get("calls").longOr(-1)).isZero();
    assertThat(Sandbox.read(box.home.resolve(agent.settingsFile))).startsWith(agent.settings());
    assertThat(box.everythingStored()).doesNotContain(CodingAgent.KEY);
  }

  /** Under deny nothing stops the agent but the refusal itself, so a retry storm would show. */
  @ParameterizedTest
  @EnumSource(CodingAgent.class)
  void aSpentCapEndsItWithNoRetryStorm(CodingAgent agent) throws Exception {
    agent.configure(box);
    run("forever", agent, "--max-usd", agent.cap(), "--on-breach", "deny").expect(42);
    assertThat(providerCalls()).hasSize(2);
    assertThat(box.verifiedReceipt().get("model_calls").get("denied").longOr(0)).isBetween(1L, 3L);
  }

  @ParameterizedTest
  @EnumSource(CodingAgent.class)
  void withNoSettingsItIsStoppedAtTheCap(CodingAgent agent) throws Exception {
    box.environment.put(agent.keyVariable, CodingAgent.KEY);
    run(
            "forever",
            agent,
            "--max-usd",
            agent.cap(),
            Stream.of("openai", "anthropic", "gemini")
                .map(name -> "--upstream=" + name + "=" + ToolCallingProvider.URL)
                .toList())
        .expect(42);
    assertThat(providerCalls()).hasSize(2);
    assertThat(box.verifiedReceipt().get("totals").get("calls").longOr(0)).isEqualTo(2);
  }

  @Test
  void claudesSubscriptionDollarsAreLabelled() throws Exception {
    box.environment.put("CLAUDE_CODE_OAUTH_TOKEN", CodingAgent.KEY);
    assertSubscription(
        run("once", CodingAgent.CLAUDE, "--upstream=anthropic=" + ToolCallingProvider.URL));
  }

  @Test
  void codexsSubscriptionDollarsAreLabelled() throws Exception {
    String claims =
        LiveRun.json(
            "{'exp':4000000000,'https://api.openai.com/auth':{'chatgpt_plan_type':'plus','chatgpt_account_id':'account'}}");
    String token =
        "e30."
            + Base64.getUrlEncoder().withoutPadding().encodeToString(claims.getBytes(UTF_8))
            + ".c2ln";
    box.write(
        "../home/.codex/auth.json",
        LiveRun.json(
                "{'auth_mode':'chatgpt','last_refresh':'"
                    + Instant.now()
                    + "','tokens':{'id_token':'$t','access_token':'$t','refresh_token':'none','account_id':'account'}}")
            .replace("$t", token));
    assertSubscription(
        run("once", CodingAgent.CODEX, "--upstream=openai=" + ToolCallingProvider.URL));
  }

  private void assertSubscription(Result result) throws IOException {
    assertThat(result.expect(0).err()).contains("(list-price equivalent)");
    assertThat(box.verifiedReceipt().get("totals").get("usage_reported_calls").longOr(0))
        .isEqualTo(providerCalls().size())
        .isEqualTo(2);
  }
}
