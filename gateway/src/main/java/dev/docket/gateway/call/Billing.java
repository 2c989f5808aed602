package dev.docket.gateway.call;

import static java.util.Objects.requireNonNullElse;

import dev.docket.gateway.admission.Caps;
import dev.docket.gateway.admission.Spend;
import dev.docket.gateway.dialect.Answer;
import dev.docket.gateway.dialect.Reading;
import dev.docket.ledger.chain.Journal;
import dev.docket.ledger.event.Disclosure;
import dev.docket.ledger.event.ModelResponse;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.price.Bill;
import dev.docket.ledger.price.Money;
import dev.docket.ledger.price.Usage;
import java.util.ArrayList;
import java.util.List;

/**
 * Turns the answer to one call into its price and its events.
 *
 * @param model the one that was asked for
 */
record Billing(Calls run, CallRequest request, String model, Call.Forwarded call, Spend hold) {
  /**
   * Records the answer, and gives what it cost.
   *
   * @param asAsked false if the output limit was lowered; such an answer is not cached, since it is
   *     not the answer to the agent's own request
   */
  Spend record(Reading reading, Usage usage, Call.Delivery delivery, boolean asAsked) {
    String served = reading.model() == null ? model : run.name(reading.model());
    discloseUnpriced(reading, served);
    Pricing.Priced priced = price(reading, served, usage);
    Spend cost = new Spend(priced.cost(), usage.tokens());
    JsonObject extras =
        Json.object()
            .put("call", call.id())
            .put("latency_ms", call.millis())
            .put("response_bytes", delivery.bytes())
            .putIfPresent(
                "service_tier",
                reading.service().tier() == null ? null : run.name(reading.service().tier()))
            .put("status", Json.ofNullable(delivery.status()))
            .put("streaming", call.streaming());
    if (!reading.tools().isEmpty()) {
      extras.put(
          "tool_requests",
          Json.array(
              reading.tools(),
              tool ->
                  Json.object()
                      .put("args_digest", tool.argumentsSha256())
                      .put("name", run.name(tool.name()))));
    }
    ModelResponse.Guess guess =
        reading.doubt() == null ? null : new ModelResponse.Guess(reading.doubt(), hold.usd());
    Call.Keeper keeper = guess == null && asAsked ? delivery.keeper() : null;
    if (keeper != null) {
      extras.put("cache", Json.object().put("key", keeper.key()).put("stored", true));
    }
    Journal.Position position =
        run.journal.append(
            new ModelResponse(
                request.route().name(),
                served,
                priced.bill(),
                priced.cost(),
                run.admission.spent().usd().plus(priced.cost()),
                guess,
                extras));
    if (keeper != null) {
      keeper.store().accept(hit(position, served, priced.bill(), call.streaming()));
    }
    Caps caps = run.admission.caps();
    if ((caps.limitUsd() && cost.usd().exceeds(hold.usd()))
        || (caps.maxTokens() != null && cost.tokens() > hold.tokens())) {
      run.overran(model, cost);
    }
    return cost;
  }

  private void discloseUnpriced(Reading reading, String served) {
    reading
        .unpriced()
        .forEach(
            tool ->
                run.journal.append(
                    new Disclosure(
                        "unpriced-tool",
                        "A call used the hosted tool "
                            + tool
                            + ", which may be billed by time. That fee is not in the totals.")));
    if (!run.pricing.of(request.route(), model, served).pricesTier(reading.service().tier())) {
      run.journal.append(
          new Disclosure(
              "unpriced-tier",
              "The table has no price for "
                  + served
                  + " on the tier "
                  + run.name(reading.service().tier())
                  + ", so a higher one was used."));
    }
  }

  private JsonObject hit(Journal.Position origin, String served, Bill bill, boolean streaming) {
    JsonObject hit =
        Json.object()
            .put("avoided_cost_usd", run.pricing.costAgain(bill).spelled())
            .put("model", served)
            .put("origin", Json.object().put("hash", origin.hash()).put("seq", origin.seq()))
            .put("provider", request.route().name())
            .put("requested_model", model)
            .put("streaming", streaming)
            .put("usage", bill.usage().toJson())
            .put("usage_source", "reported");
    bill.describe(hit);
    return hit;
  }

  private Pricing.Priced price(Reading reading, String served, Usage usage) {
    List<Bill.Part> parts = new ArrayList<>();
    Money cost = Money.ZERO;
    Usage rest = usage;
    for (Answer.Share share : reading.shares()) {
      String other = run.name(share.model());
      Pricing.Priced part =
          run.pricing.price(
              run.pricing.of(request.route(), model, other),
              call.at(),
              reading.service(),
              share.usage());
      parts.add(new Bill.Part(other, share.usage(), part.bill().tariff()));
      cost = cost.plus(part.cost());
      rest = rest.minus(share.usage());
    }
    Pricing.Priced own =
        run.pricing.price(
            run.pricing.of(request.route(), model, served), call.at(), reading.service(), rest);
    return new Pricing.Priced(
        new Bill(usage, own.bill().tariff(), parts, reading.stated()),
        requireNonNullElse(reading.stated(), cost.plus(own.cost())));
  }
}
