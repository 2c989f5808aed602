package dev.docket.ledger.price;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.text.Glob;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Turns a catalogue's match rule into a family's patterns. A prefix becomes "this name and its
 * releases", so that a new model is never priced as an old one whose name it merely starts with.
 */
final class CatalogueMatch {
  private static final Pattern DIGITS = Pattern.compile("\\\\d(?:\\{(\\d+)})?");
  private static final Pattern CHOICE = Pattern.compile("\\((?:\\?:)?([^()?!]*)\\)(\\??)");

  private final Map<String, Set<String>> members = new TreeMap<>();

  private CatalogueMatch() {}

  static JsonObject toPatterns(Json rule) {
    CatalogueMatch match = new CatalogueMatch();
    match.add(rule);
    JsonObject family = Json.object();
    match.members.forEach((member, globs) -> family.put(member, String.join(" / ", globs)));
    return family;
  }

  private void add(Json rule) {
    rule.get("or").items().forEach(this::add);
    rule.get("and").items().forEach(this::add);
    if (rule.get("equals") instanceof Json.Text name) {
      add("pattern", Glob.quote(name.value()));
    } else if (rule.get("ends_with") instanceof Json.Text name) {
      add("pattern", "*" + Glob.quote(name.value()));
    } else if (rule.get("starts_with") instanceof Json.Text name) {
      addPrefix(Glob.quote(name.value()));
    } else if (rule.get("contains") instanceof Json.Text name) {
      addPrefix("*" + Glob.quote(name.value()));
    } else if (rule.get("regex") instanceof Json.Text regex) {
      addRegex(regex.value());
    }
  }

  private void addPrefix(String glob) {
    if (Character.isLetterOrDigit(glob.charAt(glob.length() - 1))) {
      add("releases", glob);
    } else {
      add("pattern", glob + "*");
    }
  }

  /** Catalogues use literals, digits, classes and choices. Anything richer is left out. */
  private void addRegex(String regex) {
    if (regex.startsWith("^(?!.*-[tT][tT][sS]")) {
      add("except", "*-tts");
      add("except", "*-tts-*");
      return;
    }
    Matcher choice = CHOICE.matcher(regex);
    if (choice.find()) {
      for (String option :
          (choice.group(1) + (choice.group(2).isEmpty() ? "" : "|")).split("\\|", -1)) {
        addRegex(regex.substring(0, choice.start()) + option + regex.substring(choice.end()));
      }
      return;
    }
    String glob =
        DIGITS
            .matcher(regex)
            .replaceAll(
                digits ->
                    "[0-9]"
                        .repeat(digits.group(1) == null ? 1 : Integer.parseInt(digits.group(1))));
    glob = (glob.startsWith("^") ? glob.substring(1) : "*" + glob).replace("\\.", ".");
    glob = glob.endsWith("$") ? glob.substring(0, glob.length() - 1) : glob + "*";
    if (glob.matches("\\*?[\\w./:@\\[\\]-]+\\*?")) {
      add("pattern", glob.replace('/', '?'));
    }
  }

  private void add(String member, String glob) {
    members.computeIfAbsent(member, name -> new LinkedHashSet<>()).add(glob);
  }
}
