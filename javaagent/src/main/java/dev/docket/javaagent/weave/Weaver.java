package dev.docket.javaagent.weave;

import static java.util.Objects.requireNonNull;

import dev.docket.javaagent.link.Link;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.ArrayList;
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
  private @Nullable Loom loom;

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
      List<Point> release = fitting(library, loader, prefix);
      if (release == null) {
        link.gap(library.name(), "Docket has no hook that fits this release");
        return null;
      }
      List<Point> points = new ArrayList<>(release);
      points.removeIf(point -> !point.type().equals(site.type()));
      if (points.isEmpty()) {
        return null;
      }
      byte[] woven =
          loom()
              .weave(
                  loader,
                  name,
                  bytes,
                  points,
                  (method, point) -> hooked.put(method, new Hooked(library, point, prefix)));
      if (library.listed()) {
        link.hookApplied(library.name());
      }
      return woven;
    } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
      link.gap(library.name(), e.toString());
      return null;
    }
  }

  private @Nullable List<Point> fitting(
      Library library, @Nullable ClassLoader loader, String prefix)
      throws ReflectiveOperationException {
    for (List<Point> release : library.releases()) {

      boolean fits = true;
      for (Point point : release) {

        fits = fits && (!point.required() || loom().has(loader, prefix, point));
      }
      if (fits) {
        return release;
      }
    }
    return null;
  }

  private synchronized Loom loom() throws ReflectiveOperationException {
    if (loom == null) {
      loom = new Loom(this::dispatch);
    }
    return loom;
  }

  /** Called by the advice: on entry, and with the same frame on exit. */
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
  }
}
