package dev.docket.javaagent.weave;

import static java.util.Objects.requireNonNull;

import dev.docket.javaagent.link.Link;
import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Hooks classes as they load. For all but a few, that is one look-up of the simple name. */
public final class Weaver implements ClassFileTransformer {
  private final Instrumentation instrumentation;
  private final Link link;
  private final Map<String, List<Site>> sites = new ConcurrentHashMap<>();
  private final Map<String, Hooked> hooked = new ConcurrentHashMap<>();
  private boolean bridged;

  private record Site(String type, Library library) {}

  private record Hooked(Library library, Point point, String prefix) {}

  public Weaver(Instrumentation instrumentation, Link link) {
    this.instrumentation = instrumentation;
    this.link = link;
    instrumentation.addTransformer(this, true);
  }

  /** Hooks these libraries from now on, and those of their classes that are loaded already. */
  public void add(List<Library> libraries) {
    Set<String> added = new HashSet<>();
    for (Library library : libraries) {
      for (List<Point> release : library.releases()) {
        for (Point point : release) {
          if (added.add(point.type())) {
            sites.putIfAbsent(simpleName(point.type()), new CopyOnWriteArrayList<>());
            requireNonNull(sites.get(simpleName(point.type())))
                .add(new Site(point.type(), library));
          }
        }
      }
    }
    for (Class<?> loaded : instrumentation.getAllLoadedClasses()) {
      Site site = site(loaded.getName());
      if (site != null && added.contains(site.type())) {
        try {
          instrumentation.retransformClasses(loaded);
        } catch (UnmodifiableClassException | RuntimeException | LinkageError e) {
          link.gap(site.library().name(), e.toString());
        }
      }
    }
  }

  private static String simpleName(String name) {
    return name.substring(Math.max(name.lastIndexOf('/'), name.lastIndexOf('.')) + 1);
  }

  /** A relocated copy of a class has its name with something in front. */
  private @Nullable Site site(String name) {
    List<Site> candidates = sites.get(simpleName(name));
    if (candidates != null) {
      for (Site site : candidates) {
        if (name.replace('/', '.').endsWith(site.type())) {
          return site;
        }
      }
    }
    return null;
  }

  @Override
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String internalName,
      @Nullable Class<?> redefined,
      ProtectionDomain domain,
      byte[] bytes) {
    Site site = internalName == null ? null : site(internalName);
    if (site == null || internalName == null) {
      return null;
    }
    Library library = site.library();
    String name = internalName.replace('/', '.');
    String prefix = name.substring(0, name.length() - site.type().length());
    try {
      Loom loom = new Loom(bytes);
      List<Point> release = fitting(site, loom, loader, prefix);
      if (release == null) {
        link.gap(library.name(), "Docket has no hook that fits this release");
        return null;
      }
      List<Point> points = new ArrayList<>(release);
      points.removeIf(point -> !point.type().equals(site.type()));
      if (points.isEmpty()) {
        return null;
      }
      bridge();
      byte[] woven =
          loom.weave(
              points,
              Bridge.NAME,
              (method, point) -> hooked.put(method, new Hooked(library, point, prefix)));
      if (library.listed()) {
        link.hookApplied(library.name());
      }
      return woven;
    } catch (IOException | ReflectiveOperationException | RuntimeException | LinkageError e) {
      link.gap(library.name(), e.toString());
      return null;
    }
  }

  /** The first of a library's releases whose methods this loader's copy has. */
  private static @Nullable List<Point> fitting(
      Site site, Loom loading, @Nullable ClassLoader loader, String prefix) throws IOException {
    Map<String, @Nullable Loom> classes = new HashMap<>();
    classes.put(site.type(), loading);
    for (List<Point> release : site.library().releases()) {
      boolean fits = true;
      for (Point point : release) {
        if (fits && point.required()) {
          if (!classes.containsKey(point.type())) {
            classes.put(point.type(), Loom.find(loader, prefix + point.type()));
          }
          Loom type = classes.get(point.type());
          fits = type != null && type.has(point);
        }
      }
      if (fits) {
        return release;
      }
    }
    return null;
  }

  private synchronized void bridge() throws ReflectiveOperationException {
    if (!bridged) {
      Bridge.define(this::dispatch);
      bridged = true;
    }
  }

  /** Called by a hooked method: on entry, and with the same frame on exit. */
  private void dispatch(Object[] frame) {
    Hooked site = requireNonNull(hooked.get((String) frame[Invocation.METHOD]));
    boolean entering = frame[Invocation.INVOCATION] == null;
    if (entering) {
      frame[Invocation.INVOCATION] = new Invocation(frame, site.prefix());
    }
    Invocation call = (Invocation) frame[Invocation.INVOCATION];
    Consumer<Invocation> hook = entering ? site.point().before() : site.point().after();
    try {
      if (hook != null) {
        hook.accept(call);
      }
    } catch (RuntimeException | LinkageError e) {
      if (call.isCommitted()) {
        throw new IllegalStateException(
            "Docket could not route this call of " + site.library().name() + ", so it was not sent",
            e);
      }
      link.gap(site.library().name(), e.toString());
    }
    Throwable failure = call.thrown();
    if (entering && failure != null) {
      Weaver.<RuntimeException>raise(failure);
    }
  }

  /** Throws through the bridge what only the hooked method declares. */
  @SuppressWarnings("unchecked")
  private static <T extends Throwable> void raise(Throwable failure) throws T {
    throw (T) failure;
  }
}
