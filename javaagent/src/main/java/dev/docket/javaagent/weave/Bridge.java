package dev.docket.javaagent.weave;

import java.lang.invoke.MethodHandles;
import java.util.function.Consumer;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.Opcodes;

/** The class whose one field leads from hooked methods to the agent. */
final class Bridge {
  /** In {@code java.lang}, which every loader and module sees, with no change to the boot path. */
  static final String NAME = "java/lang/DocketBridge";

  static final String FIELD = "hooks";
  static final String FIELD_TYPE = "Ljava/util/function/Consumer;";

  private Bridge() {}

  static void define(Consumer<Object[]> hooks) throws ReflectiveOperationException {
    ClassWriter bridge = new ClassWriter(0);
    bridge.visit(
        Opcodes.V17, Opcodes.ACC_PUBLIC | Opcodes.ACC_FINAL, NAME, null, "java/lang/Object", null);
    bridge.visitField(
        Opcodes.ACC_PUBLIC | Opcodes.ACC_STATIC | Opcodes.ACC_VOLATILE,
        FIELD,
        FIELD_TYPE,
        null,
        null);
    Live.open(Object.class);
    MethodHandles.privateLookupIn(Object.class, MethodHandles.lookup())
        .defineClass(bridge.toByteArray())
        .getField(FIELD)
        .set(null, hooks);
  }
}
