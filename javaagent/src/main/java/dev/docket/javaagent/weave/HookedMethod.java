package dev.docket.javaagent.weave;

import static net.bytebuddy.jar.asm.Opcodes.AALOAD;
import static net.bytebuddy.jar.asm.Opcodes.AASTORE;
import static net.bytebuddy.jar.asm.Opcodes.ALOAD;
import static net.bytebuddy.jar.asm.Opcodes.ANEWARRAY;
import static net.bytebuddy.jar.asm.Opcodes.ASTORE;
import static net.bytebuddy.jar.asm.Opcodes.ATHROW;
import static net.bytebuddy.jar.asm.Opcodes.CHECKCAST;
import static net.bytebuddy.jar.asm.Opcodes.DUP;
import static net.bytebuddy.jar.asm.Opcodes.SIPUSH;
import static net.bytebuddy.jar.asm.Opcodes.SWAP;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import net.bytebuddy.jar.asm.Label;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;

/**
 * Rewrites a method to hand an {@link Invocation}'s array to the bridge:
 *
 * <pre>
 * Object[] call = {id, Owner.class, this, arguments};
 * hooks.accept(call);  arguments = call[ARGUMENTS];
 * at each return:      call[RESULT] = result;  hooks.accept(call);  return call[RESULT];
 * on any throw:        call[THROWN] = thrown;  hooks.accept(call);  throw thrown;
 * </pre>
 *
 * The array is in a local after the method's own, and no branch is added, so no type need be looked
 * up to keep the stack map right.
 */
final class HookedMethod extends MethodVisitor {
  private static final String OBJECT = "java/lang/Object";
  private static final String ARRAY = "[Ljava/lang/Object;";
  private static final int EXTRA_STACK = 5;

  /** By {@link Type#getSort}. */
  private static final List<String> BOXES =
      List.of(
          "Void", "Boolean", "Character", "Byte", "Short", "Integer", "Float", "Long", "Double");

  private final Outline method;
  private final String bridge;
  private final Label body = new Label();
  private final Label rethrow = new Label();

  /** The start and the end of each exit hook that is still to be written. */
  private final Deque<Label> exits = new ArrayDeque<>();

  HookedMethod(MethodVisitor next, Outline method, String bridge) {
    super(Opcodes.ASM9, next);
    this.method = method;
    this.bridge = bridge;
  }

  @Override
  public void visitCode() {
    mv.visitCode();
    // First in the table, so that the method's own handlers cannot swallow a hook's refusal.
    for (int i = 0; method.point.after() != null && i < method.returns; i++) {
      Label start = new Label();
      Label end = new Label();
      mv.visitTryCatchBlock(start, end, rethrow, null);
      exits.add(start);
      exits.add(end);
    }
    newArray(Invocation.SLOTS);
    mv.visitVarInsn(ASTORE, method.locals);
    mv.visitLdcInsn(method.id());
    put(Invocation.METHOD);
    mv.visitLdcInsn(Type.getObjectType(method.owner));
    put(Invocation.OWNER);
    if (!method.isStatic && !method.point.method().equals(Point.CONSTRUCTOR)) {
      mv.visitVarInsn(ALOAD, 0);
      put(Invocation.SELF);
    }
    Type[] parameters = Type.getArgumentTypes(method.descriptor);
    packArguments(parameters);
    callHooks();
    unpackArguments(parameters);
    mv.visitLabel(body);
  }

  private void packArguments(Type[] parameters) {
    newArray(parameters.length);
    int local = method.isStatic ? 0 : 1;
    for (int i = 0; i < parameters.length; i++) {
      mv.visitInsn(DUP);
      mv.visitIntInsn(SIPUSH, i);
      mv.visitVarInsn(parameters[i].getOpcode(Opcodes.ILOAD), local);
      box(parameters[i]);
      mv.visitInsn(AASTORE);
      local += parameters[i].getSize();
    }
    put(Invocation.ARGUMENTS);
  }

  private void unpackArguments(Type[] parameters) {
    int local = method.isStatic ? 0 : 1;
    for (int i = 0; i < parameters.length; i++) {
      get(Invocation.ARGUMENTS);
      mv.visitTypeInsn(CHECKCAST, ARRAY);
      mv.visitIntInsn(SIPUSH, i);
      mv.visitInsn(AALOAD);
      unbox(parameters[i]);
      mv.visitVarInsn(parameters[i].getOpcode(Opcodes.ISTORE), local);
      local += parameters[i].getSize();
    }
  }

  @Override
  public void visitInsn(int opcode) {
    if (Outline.isReturn(opcode) && method.point.after() != null) {
      mv.visitLabel(exits.remove());
      if (opcode == Opcodes.RETURN) {
        callHooks();
      } else {
        Type result = Type.getReturnType(method.descriptor);
        box(result);
        put(Invocation.RESULT);
        callHooks();
        get(Invocation.RESULT);
        unbox(result);
      }
      mv.visitLabel(exits.remove());
    }
    mv.visitInsn(opcode);
  }

  @Override
  public void visitFrame(
      int kind, int localCount, Object[] locals, int stackCount, Object[] stack) {
    List<Object> all = new ArrayList<>(Arrays.asList(locals).subList(0, localCount));
    int used = 0;
    for (Object local : all) {
      used += Opcodes.LONG.equals(local) || Opcodes.DOUBLE.equals(local) ? 2 : 1;
    }
    for (; used < method.locals; used++) {
      all.add(Opcodes.TOP);
    }
    all.add(ARRAY);
    mv.visitFrame(kind, all.size(), all.toArray(), stackCount, stack);
  }

  @Override
  public void visitMaxs(int maxStack, int maxLocals) {
    if (method.point.seesFailure()) {
      Label failed = new Label();
      mv.visitTryCatchBlock(body, failed, failed, null);
      handler(failed);
      mv.visitInsn(DUP);
      put(Invocation.THROWN);
      callHooks();
      mv.visitInsn(ATHROW);
    }
    if (method.point.after() != null && method.returns > 0) {
      handler(rethrow);
      mv.visitInsn(ATHROW);
    }
    mv.visitMaxs(maxStack + EXTRA_STACK, maxLocals + 1);
  }

  private void handler(Label start) {
    mv.visitLabel(start);
    visitFrame(Opcodes.F_NEW, 0, new Object[0], 1, new Object[] {"java/lang/Throwable"});
  }

  private void callHooks() {
    mv.visitFieldInsn(Opcodes.GETSTATIC, bridge, Bridge.FIELD, Bridge.FIELD_TYPE);
    mv.visitVarInsn(ALOAD, method.locals);
    mv.visitMethodInsn(
        Opcodes.INVOKEINTERFACE,
        "java/util/function/Consumer",
        "accept",
        "(Ljava/lang/Object;)V",
        true);
  }

  private void newArray(int length) {
    mv.visitIntInsn(SIPUSH, length);
    mv.visitTypeInsn(ANEWARRAY, OBJECT);
  }

  /** Moves the top of the stack into the call's array. */
  private void put(int slot) {
    mv.visitVarInsn(ALOAD, method.locals);
    mv.visitInsn(SWAP);
    mv.visitIntInsn(SIPUSH, slot);
    mv.visitInsn(SWAP);
    mv.visitInsn(AASTORE);
  }

  private void get(int slot) {
    mv.visitVarInsn(ALOAD, method.locals);
    mv.visitIntInsn(SIPUSH, slot);
    mv.visitInsn(AALOAD);
  }

  private void box(Type type) {
    if (type.getSort() < Type.ARRAY) {
      String box = "java/lang/" + BOXES.get(type.getSort());
      mv.visitMethodInsn(
          Opcodes.INVOKESTATIC, box, "valueOf", "(" + type + ")L" + box + ";", false);
    }
  }

  private void unbox(Type type) {
    if (type.getSort() < Type.ARRAY) {
      String box = "java/lang/" + BOXES.get(type.getSort());
      mv.visitTypeInsn(CHECKCAST, box);
      mv.visitMethodInsn(
          Opcodes.INVOKEVIRTUAL, box, type.getClassName() + "Value", "()" + type, false);
    } else {
      mv.visitTypeInsn(CHECKCAST, type.getInternalName());
    }
  }
}
