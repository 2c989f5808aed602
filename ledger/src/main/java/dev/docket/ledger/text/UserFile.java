package dev.docket.ledger.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads a small text file that a person wrote, such as a policy or a price table. */
public final class UserFile {
  private static final int LIMIT = 16 << 20;

  private UserFile() {}

  /** The file's text, less a byte-order mark. Windows tools mark UTF-16 that way, too. */
  public static String read(Path file) {
    byte[] bytes;
    try (InputStream in = Files.newInputStream(file)) {
      bytes = in.readNBytes(LIMIT + 1);
    } catch (IOException e) {
      throw new BadInputException("cannot read " + file + ": " + BadInputException.cause(e));
    }
    if (bytes.length > LIMIT) {
      throw new BadInputException(file + ": the file is larger than 16 MiB");
    }
    try {
      Charset charset =
          bytes.length > 0 && (bytes[0] & 0xfe) == 0xfe ? StandardCharsets.UTF_16 : UTF_8;
      return charset
          .newDecoder()
          .decode(ByteBuffer.wrap(bytes))
          .toString()
          .replaceFirst("^\uFEFF", "");
    } catch (CharacterCodingException e) {
      throw new BadInputException(file + ": the file is not UTF-8 text; save it as UTF-8");
    }
  }
}
