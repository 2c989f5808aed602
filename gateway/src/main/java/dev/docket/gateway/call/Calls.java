package dev.docket.gateway.call;

import dev.docket.gateway.admission.Admission;
import dev.docket.gateway.admission.ModelRules;
import dev.docket.gateway.admission.Refusal;
import dev.docket.gateway.admission.Spend;
import dev.docket.gateway.admission.Throttle;
import dev.docket.gateway.dialect.Reading;
import dev.docket.gateway.dialect.RequestBody;
import dev.docket.ledger.chain.Journal;
import dev.docket.ledger.event.Disclosure;
import dev.docket.ledger.event.ModelDenied;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.text.Printable;
import dev.docket.ledger.text.Secrets;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What all of a run's model calls share. */
public final class Calls {
  /** The kind of disclosure that marks a run's dollars as list-price equivalents. */
  public static final String SUBSCRIPTION = "subscription";

  private static final int MOST_NAMES = 5000;
  private static final Pattern POLLED =
      Pattern.compile(".*/(?:responses|interactions)/([^/]+)(?:/cancel)?");

  /** Calls that go on after their exchange, by route and the provider's id for them. */
  final Map<String, Call> background = new LinkedHashMap<>();

  final Admission admission;
  final Throttle throttle;
  final Pricing pricing;
  final Journal journal;
  final Secrets secrets;
  final boolean recordBodies;
  private final ModelRules rules;

  /** For each model that has cost more than its hold, the most that it cost. */
  private final Map<String, Spend> overruns = new HashMap<>();

  private final Set<String> names = new HashSet<>();
  private long started;
  private boolean subscription;

  public Calls(
      Admission admission,
      Throttle throttle,
      ModelRules rules,
      Pricing pricing,
      Journal journal,
      Secrets secrets,
      boolean recordBodies) {
    this.admission = admission;
    this.throttle = throttle;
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
    return request.method() + " " + request.route().name() + name(request.path());
  }

  /** Records a refusal, and gives it with its message fit to send. */
  public Refusal deny(String provider, @Nullable String model, Refusal refusal) {
    String reason = Printable.shorten(secrets.mask(refusal.message()), 600);
    journal.append(
        new ModelDenied(
            provider, name(model), refusal.status(), refusal.code(), refusal.cap(), reason));
    return new Refusal(refusal.status(), refusal.code(), reason, refusal.retryAfterSeconds());
  }

  /** A model's or a tool's name as events hold it. */
  public String name(@Nullable String model) {
    return model == null || model.isBlank() ? "unknown" : bounded(secrets.maskName(model));
  }

  /**
   * A receipt lists every distinct name, so an agent must not be able to make it too large to read.
   */
  public String bounded(String name) {
    return names.contains(name) || (names.size() < MOST_NAMES && names.add(name))
        ? name
        : "(too many names)";
  }

  /** The background call that a request for this path would report on, if this run started one. */
  public @Nullable Call background(String route, String path) {
    if (background.isEmpty()) {
      return null;
    }
    Matcher id = POLLED.matcher(path);
    return id.matches() ? background.get(route + " " + id.group(1)) : null;
  }

  /** Bills, by estimate, the background calls whose end this run never saw. */
  public void endBackground() {
    List.copyOf(background.values())
        .forEach(
            call ->
                call.answered(
                    Reading.none("the run ended before this background call was seen to finish"),
                    new Call.Delivery(null, 0)));
  }

  /** Says, once, that calls are paid for by a subscription and not by the token. */
  public void underSubscription() {
    if (!subscription) {
      subscription = true;
      journal.append(
          new Disclosure(
              SUBSCRIPTION,
              "Calls were made under a subscription login. Their dollars are list-price"
                  + " equivalents, not a bill."));
    }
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
