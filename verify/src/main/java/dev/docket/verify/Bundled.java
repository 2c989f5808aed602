package dev.docket.verify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Files that travel in the jar: the registry, the vectors and the JavaScript verifier. */
public final class Bundled {
  private static final String FOLDER = "dev/docket/verify/bundled";

  private Bundled() {}

  /** A bundled text, by its path under that folder. */
  public static String text(String name) {
    try (InputStream in =
        requireNonNull(Bundled.class.getResourceAsStream("bundled/" + name), name)) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The checks that the specification lists, each with its {@code id} and {@code assertion}. */
  public static List<Json> registry() {
    return JsonReader.parse(text("registry.json")).get("ids").items();
  }

  /** Copies the specification's vectors out of a jar, and gives their folder. */
  public static Path unpackVectors(Path jar, Path into) throws IOException {
    try (java.nio.file.FileSystem zip = FileSystems.newFileSystem(jar);
        Stream<Path> files = Files.walk(zip.getPath(FOLDER, "vectors"))) {
      for (Path file : files.toList()) {
        Files.copy(file, into.resolve(zip.getPath(FOLDER).relativize(file).toString()));
      }
    }
    return into.resolve("vectors");
  }
}
