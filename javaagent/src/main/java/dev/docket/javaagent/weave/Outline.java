package dev.docket.javaagent.weave;

import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;

/** What must be known of a method before its first instruction is rewritten. */
final class Outline extends MethodVisitor {
  final Point point;
  final String owner;
  final boolean isStatic;
  final String descriptor;
  int locals;
  int returns;

  Outline(Point point, String owner, int access, String descriptor) {
    super(Opcodes.ASM9);
    this.point = point;
    this.owner = owner;
    this.isStatic = (access & Opcodes.ACC_STATIC) != 0;
    this.descriptor = descriptor;
  }

  static boolean isReturn(int opcode) {
    return opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN;
  }

  String id() {
    return owner + "." + point.method() + descriptor;
  }

  @Override
  public void visitInsn(int opcode) {
    if (isReturn(opcode)) {
      returns++;
    }
  }

  @Override
  public void visitMaxs(int maxStack, int maxLocals) {
    locals = maxLocals;
  }
}
