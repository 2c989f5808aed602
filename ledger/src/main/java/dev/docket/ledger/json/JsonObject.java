package dev.docket.ledger.json;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.Arrays;
import java.util.Comparator;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A JSON object. Its members are always in canonical order: by the code points of their names. */
public final class JsonObject implements Json {
  /** The order of names in the canonical form. */
  public static final Comparator<String> CODE_POINT_ORDER = JsonObject::compareCodePoints;

  private static final int ROOM = 12;
  private static final int SCAN_LIMIT = 24;

  private String[] names;
  private Json[] values;
  private int size;

  /** A bit for the hash of each name that was ever put, so that most misses need no search. */
  private long seen;

  JsonObject() {
    this(new String[ROOM], new Json[ROOM]);
  }

  private JsonObject(String[] names, Json[] values) {
    this.names = names;
    this.values = values;
  }

  public int size() {
    return size;
  }

  public String name(int index) {
    return names[index];
  }

  public Json value(int index) {
    return values[index];
  }

  public void forEach(BiConsumer<String, Json> action) {
    for (int i = 0; i < size; i++) {
      action.accept(names[i], values[i]);
    }
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // Parsed names are interned, as literals are.
  public Json get(String name) {
    if ((seen & 1L << name.hashCode()) == 0) {
      return ABSENT;
    }
    if (size > SCAN_LIMIT) {
      int index = search(name);
      return index < 0 ? ABSENT : values[index];
    }
    for (int i = 0; i < size; i++) {
      if (names[i] == name) {
        return values[i];
      }
    }
    for (int i = 0; i < size; i++) {
      if (names[i].hashCode() == name.hashCode() && names[i].equals(name)) {
        return values[i];
      }
    }
    return ABSENT;
  }

  /** Sets a member, or removes it if the value is {@link #ABSENT}. Cheapest in canonical order. */
  @CanIgnoreReturnValue
  public JsonObject put(String name, Json value) {
    int index = sortsLast(name) ? -size - 1 : search(name);
    if (index >= 0 && value.exists()) {
      values[index] = value;
    } else if (index >= 0) {
      size--;
      System.arraycopy(names, index + 1, names, index, size - index);
      System.arraycopy(values, index + 1, values, index, size - index);
    } else if (value.exists()) {
      insert(-index - 1, name, value);
    }
    return this;
  }

  @CanIgnoreReturnValue
  public JsonObject put(String name, @Nullable String text) {
    return put(name, Json.of(text));
  }

  @CanIgnoreReturnValue
  public JsonObject put(String name, long number) {
    return put(name, Json.of(number));
  }

  @CanIgnoreReturnValue
  public JsonObject put(String name, boolean flag) {
    return put(name, Json.of(flag));
  }

  /** Sets a member unless the text is null. */
  @CanIgnoreReturnValue
  public JsonObject putIfPresent(String name, @Nullable String text) {
    return text == null ? this : put(name, text);
  }

  /** Sets every member of the other value, if it is an object. */
  @CanIgnoreReturnValue
  public JsonObject putAll(Json other) {
    if (other instanceof JsonObject object) {
      object.forEach(this::put);
    }
    return this;
  }

  /** A shallow copy that lacks the given members. */
  public JsonObject without(String... dropped) {
    JsonObject copy = new JsonObject().putAll(this);
    for (String name : dropped) {
      copy.put(name, ABSENT);
    }
    return copy;
  }

  /** A shallow copy with another value for one member. */
  JsonObject with(int index, Json value) {
    JsonObject copy = new JsonObject(Arrays.copyOf(names, size), Arrays.copyOf(values, size));
    copy.size = size;
    copy.seen = seen;
    copy.values[index] = value;
    return copy;
  }

  boolean sortsLast(String name) {
    return size == 0 || compareCodePoints(names[size - 1], name) < 0;
  }

  void insert(int index, String name, Json value) {
    if (size == names.length) {
      names = Arrays.copyOf(names, size * 2);
      values = Arrays.copyOf(values, size * 2);
    }
    if (index < size) {
      System.arraycopy(names, index, names, index + 1, size - index);
      System.arraycopy(values, index, values, index + 1, size - index);
    }
    names[index] = name;
    values[index] = value;
    seen |= 1L << name.hashCode();
    size++;
  }

  int search(String name) {
    return Arrays.binarySearch(names, 0, size, name, CODE_POINT_ORDER);
  }

  /** Surrogates stand for code points above every other char, though their own values are lower. */
  private static int compareCodePoints(String a, String b) {
    int shared = Math.min(a.length(), b.length());
    for (int i = 0; i < shared; i++) {
      char x = a.charAt(i);
      char y = b.charAt(i);
      if (x != y) {
        return Character.isSurrogate(x) == Character.isSurrogate(y)
            ? x - y
            : Character.isSurrogate(x) ? 1 : -1;
      }
    }
    return a.length() - b.length();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof JsonObject that
        && Arrays.equals(names, 0, size, that.names, 0, that.size)
        && Arrays.equals(values, 0, size, that.values, 0, that.size);
  }

  @Override
  public int hashCode() {
    return Arrays.asList(values).subList(0, size).hashCode();
  }

  @Override
  public String toString() {
    return JsonText.compact(this);
  }
}
