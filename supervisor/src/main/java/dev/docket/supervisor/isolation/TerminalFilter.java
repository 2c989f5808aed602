package dev.docket.supervisor.isolation;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Set;

/**
 * A seccomp program that refuses the two ioctls with which a process can type into its terminal,
 * for the user's shell to run later. The usual cure, a new session, would cost the agent its
 * terminal.
 */
final class TerminalFilter {
  private static final int TIOCSTI = 0x5412;
  private static final int TIOCLINUX = 0x541C;

  /** Audit architecture and number of ioctl, for x86-64, x32, i386, AArch64 and Arm. */
  private static final int[][] IOCTL = {
    {0xC000003E, 16}, {0xC000003E, 0x40000202}, {0x40000003, 54}, {0xC00000B7, 29}, {0x40000028, 54}
  };

  private static final int LOAD = 0x20;
  private static final int JUMP_IF_EQUAL = 0x15;
  private static final int RETURN = 0x06;
  private static final int ALLOW = 0x7FFF0000;
  private static final int EPERM = 0x00050001;

  // Offsets in struct seccomp_data. The kernel reads only the low half of the request.
  private static final int NUMBER = 0;
  private static final int ARCHITECTURE = 4;
  private static final int REQUEST = 24;

  private final ByteBuffer program = ByteBuffer.allocate(256).order(ByteOrder.LITTLE_ENDIAN);

  private TerminalFilter() {}

  static boolean fitsThisMachine() {
    return Set.of("amd64", "aarch64").contains(System.getProperty("os.arch"));
  }

  static byte[] compile() {
    TerminalFilter filter = new TerminalFilter();
    for (int i = 0; i < IOCTL.length; i++) {
      int toRequestCheck = 4 * (IOCTL.length - 1 - i) + 1;
      filter.add(LOAD, ARCHITECTURE, 0, 0);
      filter.add(JUMP_IF_EQUAL, IOCTL[i][0], 0, 2);
      filter.add(LOAD, NUMBER, 0, 0);
      filter.add(JUMP_IF_EQUAL, IOCTL[i][1], toRequestCheck, 0);
    }
    filter.add(RETURN, ALLOW, 0, 0);
    filter.add(LOAD, REQUEST, 0, 0);
    filter.add(JUMP_IF_EQUAL, TIOCSTI, 2, 0);
    filter.add(JUMP_IF_EQUAL, TIOCLINUX, 1, 0);
    filter.add(RETURN, ALLOW, 0, 0);
    filter.add(RETURN, EPERM, 0, 0);
    return Arrays.copyOf(filter.program.array(), filter.program.position());
  }

  private void add(int code, int operand, int skipIfTrue, int skipIfFalse) {
    program.putShort((short) code).put((byte) skipIfTrue).put((byte) skipIfFalse).putInt(operand);
  }
}
