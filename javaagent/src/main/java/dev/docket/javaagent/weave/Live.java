package dev.docket.javaagent.weave;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.lang.instrument.Instrumentation;
import java.lang.invoke.MethodType;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An object or class of the application's, reached by reflection. The object may be null. */
public final class Live {
  private static final ClassValue<Map<List<Object>, Optional<AccessibleObject>>> MEMBERS =
      new ClassValue<>() {
        @Override
        protected Map<List<Object>, Optional<AccessibleObject>> computeValue(Class<?> type) {
          return new ConcurrentHashMap<>();
        }
      };

  private static @Nullable Instrumentation opener;

  private final @Nullable Object value;
  private final @Nullable Class<?> type;

  private Live(@Nullable Object value, @Nullable Class<?> type) {
    this.value = value;
    this.type = type;
  }

  /** Gives the means to open named modules to the agent. */
  public static void openWith(Instrumentation instrumentation) {
    opener = instrumentation;
  }

  public static Live of(@Nullable Object value) {
    return value instanceof Live live
        ? live
        : new Live(value, value == null ? null : value.getClass());
  }

  /** A class, for its constructors and static members. */
  public static Live type(String name, @Nullable ClassLoader loader) {
    try {
      return new Live(null, Class.forName(name, false, loader));
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException("no class " + name, e);
    }
  }

  static @Nullable Object unwrap(@Nullable Object value) {
    return value instanceof Live live ? live.value : value;
  }

  public boolean isNull() {
    return value == null;
  }

  public boolean isA(String simpleName) {
    return type != null && type.getName().endsWith("." + simpleName);
  }

  public <T> T as(Class<T> expected) {
    return expected.cast(requireNonNull(value));
  }

  public <T> @Nullable T orNull(Class<T> expected) {
    return expected.cast(value);
  }

  public int number() {
    return as(Integer.class);
  }

  public boolean isTrue() {
    return Boolean.TRUE.equals(value);
  }

  public String text() {
    return requireNonNull(value).toString();
  }

  public boolean hasField(String name) {
    return type != null && member(List.of(name), () -> findField(name)).isPresent();
  }

  public Live field(String name) {
    try {
      return of(requireField(name).get(value));
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  public void set(String name, @Nullable Object other) {
    try {
      requireField(name).set(value, unwrap(other));
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  /** A new instance of this class, or of this object's. */
  public Live create(@Nullable Object... arguments) {
    return call(Point.CONSTRUCTOR, arguments);
  }

  /** Calls the most specific method of that name that takes these arguments. */
  @CanIgnoreReturnValue
  public Live call(String name, @Nullable Object... arguments) {
    Object[] values = new Object[arguments.length];
    List<Object> key = new ArrayList<>(List.of(name, arguments.length));
    for (int i = 0; i < values.length; i++) {
      values[i] = unwrap(arguments[i]);
      key.add(values[i] == null ? "" : values[i].getClass().getName());
    }
    AccessibleObject found =
        member(key, () -> findExecutable(name, values)).orElseThrow(() -> missing(name));
    try {
      return of(
          found instanceof Method method
              ? method.invoke(value, values)
              : ((Constructor<?>) found).newInstance(values));
    } catch (ReflectiveOperationException e) {
      Throwable cause = requireNonNullElse(e.getCause(), e);
      throw new IllegalStateException(name + " failed with " + cause.getClass().getName(), cause);
    }
  }

  private Field requireField(String name) {
    return (Field) member(List.of(name), () -> findField(name)).orElseThrow(() -> missing(name));
  }

  private IllegalStateException missing(String name) {
    return new IllegalStateException(type + " has no fitting " + name);
  }

  private Optional<AccessibleObject> member(List<Object> key, Supplier<@Nullable Member> search) {
    Map<List<Object>, Optional<AccessibleObject>> known =
        MEMBERS.get(requireNonNull(type, "a value that a hook needs is null"));
    Optional<AccessibleObject> member = known.get(key);
    if (member == null) {
      Member found = search.get();
      if (found != null) {
        open(found.getDeclaringClass());
        ((AccessibleObject) found).setAccessible(true);
      }
      member = Optional.ofNullable((AccessibleObject) found);
      known.put(key, member);
    }
    return member;
  }

  private @Nullable Member findField(String name) {
    for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
      for (Field field : owner.getDeclaredFields()) {
        if (field.getName().equals(name)) {
          return field;
        }
      }
    }
    return null;
  }

  private @Nullable Member findExecutable(String name, Object[] values) {
    Class<?> start = requireNonNull(type);
    if (name.equals(Point.CONSTRUCTOR)) {
      return best(start.getDeclaredConstructors(), start.getName(), values);
    }
    Executable found = best(start.getMethods(), name, values);
    for (Class<?> owner = start; found == null && owner != null; owner = owner.getSuperclass()) {
      found = best(owner.getDeclaredMethods(), name, values);
    }
    return found;
  }

  private static @Nullable Executable best(Executable[] candidates, String name, Object[] values) {
    Executable best = null;
    for (Executable candidate : candidates) {
      if (candidate.getName().equals(name)
          && takes(candidate.getParameterTypes(), values)
          && (best == null || isNarrower(candidate, best))) {
        best = candidate;
      }
    }
    return best;
  }

  private static boolean takes(Class<?>[] parameters, Object[] values) {
    boolean takes = parameters.length == values.length;
    for (int i = 0; takes && i < values.length; i++) {
      takes =
          values[i] == null
              ? !parameters[i].isPrimitive()
              : MethodType.methodType(parameters[i]).wrap().returnType().isInstance(values[i]);
    }
    return takes;
  }

  private static boolean isNarrower(Executable one, Executable other) {
    for (int i = 0; i < one.getParameterCount(); i++) {
      if (!other.getParameterTypes()[i].isAssignableFrom(one.getParameterTypes()[i])) {
        return false;
      }
    }
    return true;
  }

  /** Opens a class's package to the agent's loader, and to nobody else. */
  static void open(Class<?> owner) {
    Module agent = Live.class.getModule();
    if (!owner.getModule().isOpen(owner.getPackageName(), agent)) {
      requireNonNull(opener)
          .redefineModule(
              owner.getModule(),
              Set.of(),
              Map.of(),
              Map.of(owner.getPackageName(), Set.of(agent)),
              Set.of(),
              Map.of());
    }
  }
}
