package dev.docket.javaagent.weave;

import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;
import org.jspecify.annotations.Nullable;

/**
 * One class file, to look into and to hook. It uses only Byte Buddy's ASM: all hooks have one
 * shape, and loading {@code Advice} for it would cost each application half a second.
 */
final class Loom {
  private static final int NOT_HOOKED =
      Opcodes.ACC_SYNTHETIC | Opcodes.ACC_ABSTRACT | Opcodes.ACC_NATIVE;

  /** Where a class file has its major version. */
  private static final int VERSION_OFFSET = 6;

  private final ClassReader reader;

  Loom(byte[] bytes) {
    reader = new ClassReader(bytes);
  }

  /** A loader's copy of a class, which is not loaded for this; null if it has none. */
  static @Nullable Loom find(@Nullable ClassLoader loader, String name) throws IOException {
    ClassLoader source = loader == null ? ClassLoader.getPlatformClassLoader() : loader;
    try (InputStream in = source.getResourceAsStream(name.replace('.', '/') + ".class")) {
      return in == null ? null : new Loom(in.readAllBytes());
    }
  }

  boolean has(Point point) {
    return !survey(List.of(point), ClassReader.SKIP_CODE).isEmpty();
  }

  /**
   * The class with its points hooked.
   *
   * @param bridge the internal name of the class that has {@link Bridge#FIELD}
   * @param hooked hears of each method, by the name that it will give when it is called
   */
  byte[] weave(List<Point> points, String bridge, BiConsumer<String, Point> hooked) {
    if (reader.readUnsignedShort(VERSION_OFFSET) < Opcodes.V1_5) {
      throw new IllegalArgumentException("its classes are older than Java 5");
    }
    Map<String, Outline> outlines =
        survey(points, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
    ClassWriter writer = new ClassWriter(reader, 0);
    reader.accept(
        new ClassVisitor(Opcodes.ASM9, writer) {
          @Override
          public MethodVisitor visitMethod(
              int access, String name, String descriptor, String signature, String[] exceptions) {
            MethodVisitor next = super.visitMethod(access, name, descriptor, signature, exceptions);
            Outline outline = outlines.get(name + descriptor);
            if (outline == null) {
              return next;
            }
            hooked.accept(outline.id(), outline.point);
            return new HookedMethod(next, outline, bridge);
          }
        },
        ClassReader.EXPAND_FRAMES);
    return writer.toByteArray();
  }

  /** The methods that the points name, by their names and descriptors. */
  private Map<String, Outline> survey(List<Point> points, int skipped) {
    Map<String, Outline> found = new HashMap<>();
    reader.accept(
        new ClassVisitor(Opcodes.ASM9) {
          @Override
          public @Nullable MethodVisitor visitMethod(
              int access, String name, String descriptor, String signature, String[] exceptions) {
            for (Point point : points) {
              if (name.equals(point.method())
                  && (access & NOT_HOOKED) == 0
                  && (point.arity() == Point.ANY
                      || point.arity() == Type.getArgumentCount(descriptor))) {
                Outline outline = new Outline(point, reader.getClassName(), access, descriptor);
                found.put(name + descriptor, outline);
                return outline;
              }
            }
            return null;
          }
        },
        skipped);
    return found;
  }
}
