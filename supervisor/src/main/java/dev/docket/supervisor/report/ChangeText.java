package dev.docket.supervisor.report;

import java.util.List;
import java.util.function.UnaryOperator;

/** A change to a small text, as a unified diff that is safe for a terminal. */
public final class ChangeText {
  private ChangeText() {}

  public static String of(
      String name, String before, String after, int context, UnaryOperator<String> mask) {
    List<String> old = before.lines().toList();

    Lines lines = new Lines();
    com.github.difflib.UnifiedDiffUtils.generateUnifiedDiff(
            name,
            name,
            old,
            com.github.difflib.DiffUtils.diff(old, after.lines().toList()),
            context)
        .forEach(line -> lines.add(mask.apply(line).replace('\t', ' ')));
    return lines.toString();
  }
}
