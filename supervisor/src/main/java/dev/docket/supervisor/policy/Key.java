package dev.docket.supervisor.policy;

import org.jspecify.annotations.Nullable;

/**
 * One policy setting. The file, the flags and the Java agent's options all set it through its kind.
 *
 * @param fallback its value when nothing sets it; null for none
 * @param standard whether v1's policy document always lists it; ours appear only when they are set
 */
public record Key<T>(
    String section, String name, Kind<T> kind, @Nullable T fallback, boolean standard) {
  public static <T> Key<T> of(String section, String name, Kind<T> kind, @Nullable T fallback) {
    return new Key<>(section, name, kind, fallback, true);
  }

  public static <T> Key<T> extra(String section, String name, Kind<T> kind, @Nullable T fallback) {
    return new Key<>(section, name, kind, fallback, false);
  }

  @Override
  public String toString() {
    return section + "." + name;
  }
}
