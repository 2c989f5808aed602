package dev.docket.gateway.call;

import dev.docket.gateway.admission.Admission;
import dev.docket.gateway.admission.ModelRules;
import dev.docket.gateway.admission.Refusal;
import dev.docket.gateway.admission.Spend;
import dev.docket.gateway.dialect.RequestBody;
import dev.docket.ledger.chain.Journal;
import dev.docket.ledger.event.Disclosure;
import dev.docket.ledger.event.ModelDenied;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.text.Printable;
import dev.docket.ledger.text.Secrets;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What all of a run's model calls share. */
public final class Calls {
  final Admission admission;
  final Pricing pricing;
  final Journal journal;
  final Secrets secrets;
  final boolean recordBodies;
  private final ModelRules rules;

  /** For each model that has cost more than its hold, the most that it cost. */
  private final Map<String, Spend> overruns = new HashMap<>();

  private long started;

  public Calls(
      Admission admission,
      ModelRules rules,
      Pricing pricing,
      Journal journal,
      Secrets secrets,
      boolean recordBodies) {
    this.admission = admission;
    this.rules = rules;
    this.pricing = pricing;
    this.journal = journal;
    this.secrets = secrets;
    this.recordBodies = recordBodies;
  }

  /** Why the policy forbids a request outright, if it does. */
  @Nullable Refusal screen(CallRequest request) {
    RequestBody body = request.body();
    if (body.repeated() != null) {
      return Refusal.lasting(
          400,
          "ambiguous_request",
          "the request has the member \"" + secrets.maskName(body.repeated()) + "\" twice");
    }
    if (request.operation().dialect() == null && admission.caps().needMetering()) {
      return Refusal.lasting(
          403,
          "unmeterable",
          "the cost of "
              + describe(request)
              + " cannot be metered, so it cannot be held to a dollar or token cap");
    }
    Refusal refusal = rules.judge(request.route().name(), request.model());
    // OpenRouter takes further models to fall back on.
    for (Json fallback : body.member("models").items()) {
      refusal = refusal != null ? refusal : rules.judge(request.route().name(), fallback.text());
    }
    return refusal;
  }

  String describe(CallRequest request) {
    return request.method() + " " + request.route().name() + secrets.maskName(request.path());
  }

  /** Records a refusal, and gives it with its message fit to send. */
  public Refusal deny(String provider, @Nullable String model, Refusal refusal) {
    String reason = Printable.shorten(secrets.mask(refusal.message()), 600);
    journal.append(
        new ModelDenied(
            provider, name(model), refusal.status(), refusal.code(), refusal.cap(), reason));
    return new Refusal(refusal.status(), refusal.code(), reason, refusal.retryAfterSeconds());
  }

  /** A model's name as events hold it. */
  String name(@Nullable String model) {
    return model == null || model.isBlank() ? "unknown" : secrets.maskName(model);
  }

  long nextId() {
    return ++started;
  }

  /** A hold, raised to what this model has been seen to cost beyond its bounds. */
  Spend withOverruns(String model, Spend hold) {
    Spend overrun = overruns.get(model);
    return overrun == null ? hold : larger(hold, overrun);
  }

  void overran(String model, Spend cost) {
    overruns.merge(model, cost, Calls::larger);
    journal.append(
        new Disclosure(
            "hold-exceeded",
            "A call to "
                + model
                + " used more than was held for it, so parallel calls may have passed a cap by more"
                + " than one call."));
  }

  private static Spend larger(Spend a, Spend b) {
    return new Spend(
        a.usd().exceeds(b.usd()) ? a.usd() : b.usd(), Math.max(a.tokens(), b.tokens()));
  }
}
