package dev.docket.gateway.admission;

import dev.docket.ledger.text.Glob;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which models may be called. A glob fits a model's name, or its provider, a slash and its name.
 */
public record ModelRules(List<Glob> allow, List<Glob> deny) {
  public static boolean fits(List<Glob> globs, String provider, String model) {
    return !globs.isEmpty()
        && (Glob.anyMatches(globs, model) || Glob.anyMatches(globs, provider + "/" + model));
  }

  /**
   * The refusal for a model, if there is one.
   *
   * @param model null if the request names none that could be read, which no rule can clear
   */
  public @Nullable Refusal judge(String provider, @Nullable String model) {
    if (allow.isEmpty() && deny.isEmpty()) {
      return null;
    } else if (model == null) {
      return refusal(
          "the request names no model that the policy's model rules could be held against");
    } else if (fits(deny, provider, model)) {
      return refusal("the model " + model + " is on the policy's models.deny list");
    }
    return allow.isEmpty() || fits(allow, provider, model)
        ? null
        : refusal("the model " + model + " is not on the policy's models.allow list");
  }

  private static Refusal refusal(String why) {
    return Refusal.lasting(403, "model_policy", why);
  }
}
