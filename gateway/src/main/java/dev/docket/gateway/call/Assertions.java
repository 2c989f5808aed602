package dev.docket.gateway.call;

import static java.util.Objects.requireNonNull;

import dev.docket.gateway.admission.Spend;
import dev.docket.gateway.provider.Provider;
import dev.docket.gateway.provider.Route;
import dev.docket.ledger.chain.Journal;
import dev.docket.ledger.event.Asserted;
import dev.docket.ledger.event.ModelResponse;
import dev.docket.ledger.json.Integers;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.price.Item;
import dev.docket.ledger.price.Money;
import dev.docket.ledger.price.Service;
import dev.docket.ledger.price.Usage;
import dev.docket.ledger.receipt.CacheHits;
import dev.docket.ledger.text.BadInputException;
import java.math.BigDecimal;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Records what an agent says of itself. Its claims are marked as its own, and can only add to the
 * spend.
 */
public final class Assertions {
  private static final Pattern ALLOWED =
      Pattern.compile(
          "note|model\\.(?:request|response|error)|(?:tool\\.|x-(?!(?i)docket\\b))[\\w.-]{1,100}");
  private static final long MOST_TOKENS = 10_000_000_000L;

  /** Members by which Docket's own events are tied together and priced. */
  private static final String[] RESERVED = {
    "cache",
    "call",
    "cost_usd",
    "estimate",
    "hold_usd",
    "parts",
    "service_tier",
    "stated_cost_usd",
    "tariff",
    "tool_requests"
  };

  private final Calls run;
  private final Map<String, Route> routes;

  public Assertions(Calls run, Map<String, Route> routes) {
    this.run = run;
    this.routes = routes;
  }

  /**
   * Records one event.
   *
   * @throws BadInputException if the agent may not assert it
   */
  public Journal.Position record(String type, Json data) {
    if (!ALLOWED.matcher(type).matches() || !run.secrets.mask(type).equals(type)) {
      throw new BadInputException(
          "an agent can assert only tool.*, note, model.request, model.response, model.error and x-"
              + " types of its own");
    }
    if (!(run.secrets.mask(data) instanceof JsonObject claim)) {
      throw new BadInputException("the event's data must be a JSON object");
    }
    if (claim.get("event").is(CacheHits.CEILING_NOTE)) {
      throw new BadInputException("only Docket can record " + CacheHits.CEILING_NOTE);
    }
    if (type.equals(ModelResponse.TYPE)) {
      return response(claim.without(RESERVED));
    }
    if (!run.bounded(type).equals(type)) {
      throw new BadInputException("this run has seen too many distinct names");
    }
    if (type.startsWith("tool.") && claim.get("name") instanceof Json.Text name) {
      claim.put("name", run.name(name.value()));
    }
    return run.journal.append(
        new Asserted(type, type.startsWith("model.") ? claim.without(RESERVED) : claim));
  }

  private Journal.Position response(JsonObject claim) {
    Usage usage = usage(claim.get("usage"));
    String model = run.name(claim.get("model").text());
    String provider = run.name(claim.get("provider").text());
    Route route = requireNonNull(routes.getOrDefault(provider, routes.get(Provider.OPENAI.name())));
    Pricing.Priced priced =
        run.pricing.price(
            run.pricing.of(route, model, model), run.pricing.now(), Service.STANDARD, usage);
    if (priced.cost().exceeds(Money.MOST)) {
      throw new BadInputException("that usage costs more than a receipt can hold");
    }
    BigDecimal millis = claim.get("latency_ms").decimal();
    boolean timed =
        millis != null
            && millis.signum() >= 0
            && millis.compareTo(BigDecimal.valueOf(Integer.MAX_VALUE)) < 0;
    claim.put("latency_ms", timed ? Json.of(requireNonNull(millis).longValue()) : Json.ABSENT);
    ModelResponse.Guess guess =
        claim.get("usage_source").is("estimated")
            ? new ModelResponse.Guess("the agent's own estimate", null)
            : null;
    ModelResponse response =
        new ModelResponse(
            provider,
            model,
            priced.bill(),
            priced.cost(),
            run.admission.spent().usd().plus(priced.cost()),
            guess,
            claim);
    Journal.Position position =
        run.journal.append(new Asserted(ModelResponse.TYPE, response.data()));
    run.admission.charge(new Spend(priced.cost(), usage.tokens()));
    return position;
  }

  private static Usage usage(Json stated) {
    JsonObject counts =
        Json.object()
            .put("input_tokens", stated.get("prompt_tokens"))
            .put("output_tokens", stated.get("completion_tokens"))
            .putAll(stated);
    if (counts.get("input_tokens").isNothing() && counts.get("output_tokens").isNothing()) {
      throw new BadInputException(
          "a model.response needs usage with input_tokens and output_tokens");
    }
    Usage usage = Usage.NONE;
    for (Item item : Item.ALL) {
      Long count = Integers.loose(counts.get(item.countName()).or(Json.of(0)));
      if (count == null || count < 0 || count > MOST_TOKENS) {
        throw new BadInputException(
            "usage." + item.countName() + " must be a whole number from 0 to " + MOST_TOKENS);
      }
      usage = usage.with(item, count);
    }
    return usage;
  }
}
