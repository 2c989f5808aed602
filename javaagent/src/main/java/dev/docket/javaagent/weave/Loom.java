package dev.docket.javaagent.weave;

import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.ClassFileVersion;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.asm.AsmVisitorWrapper;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.dynamic.ClassFileLocator;
import net.bytebuddy.dynamic.scaffold.TypeValidation;
import net.bytebuddy.implementation.Implementation;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.matcher.ElementMatchers;
import net.bytebuddy.pool.TypePool;
import org.jspecify.annotations.Nullable;

/** All use of Byte Buddy, which is loaded only once a class has matched. */
final class Loom {
  /** In {@code java.lang}, which every loader and module sees, with no change to the boot path. */
  private static final String BRIDGE = "java/lang/DocketBridge";

  private static final String FIELD = "hooks";

  private final ByteBuddy buddy =
      new ByteBuddy(ClassFileVersion.JAVA_V17)
          .with(TypeValidation.DISABLED)
          .with(Implementation.Context.Disabled.Factory.INSTANCE);
  private final Map<Class<?>, Advice> advices = new ConcurrentHashMap<>();
  private final Map<ClassLoader, TypePool.CacheProvider> descriptions =
      Collections.synchronizedMap(new WeakHashMap<>());

  Loom(Consumer<Object[]> hooks) throws ReflectiveOperationException {
    ClassWriter bridge = new ClassWriter(0);
    bridge.visit(
        Opcodes.V17,
        Opcodes.ACC_PUBLIC | Opcodes.ACC_FINAL,
        BRIDGE,
        null,
        "java/lang/Object",
        null);
    bridge.visitField(
        Opcodes.ACC_PUBLIC | Opcodes.ACC_STATIC | Opcodes.ACC_VOLATILE,
        FIELD,
        "Ljava/util/function/Consumer;",
        null,
        null);
    Live.open(Object.class);
    MethodHandles.privateLookupIn(Object.class, MethodHandles.lookup())
        .defineClass(bridge.toByteArray())
        .getField(FIELD)
        .set(null, hooks);
  }

  /** Whether a loader's copy of a library has a point's method. */
  boolean has(@Nullable ClassLoader loader, String prefix, Point point) {
    TypePool.Resolution type =
        pool(loader, ClassFileLocator.ForClassLoader.of(loader)).describe(prefix + point.type());
    return type.isResolved() && !methods(type.resolve(), point).isEmpty();
  }

  /**
   * A class with its points hooked.
   *
   * @param hooked hears of each method, by the name that its advice will give
   */
  byte[] weave(
      @Nullable ClassLoader loader,
      String name,
      byte[] bytes,
      List<Point> points,
      BiConsumer<String, Point> hooked) {
    ClassFileLocator locator =
        new ClassFileLocator.Compound(
            ClassFileLocator.Simple.of(name, bytes), ClassFileLocator.ForClassLoader.of(loader));
    TypePool pool = pool(loader, locator);
    TypeDescription type = pool.describe(name).resolve();
    AsmVisitorWrapper.ForDeclaredMethods visitor = new AsmVisitorWrapper.ForDeclaredMethods();
    for (Point point : points) {
      for (MethodDescription method : methods(type, point)) {
        hooked.accept(name + "." + method.getInternalName() + method.getDescriptor(), point);
        visitor =
            visitor.invokable(
                ElementMatchers.<MethodDescription>hasMethodName(method.getInternalName())
                    .and(ElementMatchers.hasDescriptor(method.getDescriptor())),
                (owner, advised, next, context, types, writing, reading) -> new ToBridge(next),
                advice(point));
      }
    }
    return buddy.decorate(type, locator).visit(visitor).make(pool).getBytes();
  }

  private TypePool pool(@Nullable ClassLoader loader, ClassFileLocator locator) {
    // Descriptions refer to their loader, so they are held softly.
    TypePool.CacheProvider cache =
        descriptions.computeIfAbsent(
            loader, first -> new TypePool.CacheProvider.Simple.UsingSoftReference());
    return new TypePool.Default(cache, locator, TypePool.Default.ReaderMode.FAST);
  }

  private static List<MethodDescription> methods(TypeDescription type, Point point) {
    List<MethodDescription> found = new ArrayList<>();
    for (MethodDescription method : type.getDeclaredMethods()) {
      if (method.getInternalName().equals(point.method())
          && !method.isSynthetic()
          && !method.isAbstract()
          && (point.arity() == Point.ANY || point.arity() == method.getParameters().size())) {
        found.add(method);
      }
    }
    return found;
  }

  private Advice advice(Point point) {
    Class<?> exit =
        point.after() == null
            ? Advices.Enter.class
            : point.seesFailure() ? Advices.ReturnOrThrow.class : Advices.Return.class;
    Advice advice = advices.get(exit);
    if (advice == null) {
      advice = point.after() == null ? Advice.to(exit) : Advice.to(Advices.Enter.class, exit);
      advices.put(exit, advice);
    }
    return advice;
  }

  /** Points the advice at the bridge, which does not exist when the advice is compiled. */
  private static final class ToBridge extends MethodVisitor {
    private static final String STAND_IN = Advices.class.getName().replace('.', '/');

    ToBridge(MethodVisitor next) {
      super(Opcodes.ASM9, next);
    }

    @Override
    public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
      super.visitFieldInsn(opcode, owner.equals(STAND_IN) ? BRIDGE : owner, name, descriptor);
    }
  }
}
