package dev.docket.javaagent.weave;

import java.util.function.Consumer;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.implementation.bytecode.assign.Assigner.Typing;

/** The code that Byte Buddy copies into hooked methods. It may name nothing but JDK types. */
@SuppressWarnings({"NullAway", "UnusedVariable"}) // Assigning to a parameter is how advice writes.
final class Advices {
  /** Stands for the field of the bridge class, which every class loader can see. */
  static Consumer<Object[]> hooks;

  private Advices() {}

  static final class Enter {
    private Enter() {}

    @Advice.OnMethodEnter
    static Object[] enter(
        @Advice.Origin("#t.#m#d") String method,
        @Advice.Origin Class<?> owner,
        @Advice.This(optional = true) Object self,
        @Advice.AllArguments(readOnly = false, typing = Typing.DYNAMIC) Object[] arguments)
        throws Throwable {
      Object[] frame = new Object[Invocation.SLOTS];
      frame[Invocation.METHOD] = method;
      frame[Invocation.OWNER] = owner;
      frame[Invocation.SELF] = self;
      frame[Invocation.ARGUMENTS] = arguments;
      hooks.accept(frame);
      if (frame[Invocation.THROWN] != null) {
        throw (Throwable) frame[Invocation.THROWN];
      }
      arguments = (Object[]) frame[Invocation.ARGUMENTS];
      return frame;
    }
  }

  static final class Return {
    private Return() {}

    @Advice.OnMethodExit
    static void exit(
        @Advice.Enter Object[] frame,
        @Advice.Return(readOnly = false, typing = Typing.DYNAMIC) Object result) {
      frame[Invocation.RESULT] = result;
      hooks.accept(frame);
      result = frame[Invocation.RESULT];
    }
  }

  static final class ReturnOrThrow {
    private ReturnOrThrow() {}

    @Advice.OnMethodExit(onThrowable = Throwable.class)
    static void exit(
        @Advice.Enter Object[] frame,
        @Advice.Return(typing = Typing.DYNAMIC) Object result,
        @Advice.Thrown Throwable thrown) {
      frame[Invocation.RESULT] = result;
      frame[Invocation.THROWN] = thrown;
      hooks.accept(frame);
    }
  }
}
