package dev.docket.ledger.text;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;

/** Something that the user gave cannot be used. The message says what, where, and what to do. */
public final class BadInputException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public BadInputException(String message) {
    super(message);
  }

  /** Why a file operation failed, in words; the JDK often gives only the path. */
  public static String cause(IOException e) {
    if (e instanceof NoSuchFileException) {
      return "no such file or directory";
    } else if (e instanceof AccessDeniedException) {
      return "permission denied";
    } else if (e instanceof FileAlreadyExistsException) {
      return "a file is already there";
    }
    String reason = e instanceof FileSystemException failure ? failure.getReason() : e.getMessage();
    return requireNonNullElse(reason, e.getClass().getSimpleName());
  }
}
