package dev.docket.supervisor.process;

import dev.docket.ledger.text.BadInputException;
import dev.docket.verify.Bundled;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Runs the JavaScript verifier that travels in the jar. */
public final class NodeVerifier {
  private NodeVerifier() {}

  /**
   * The command that starts it, from a copy in the given folder.
   *
   * @throws BadInputException if there is no Node
   */
  public static List<String> command(Path folder) throws IOException {
    Path node = Executables.find("node", Path.of(""), System.getenv());
    if (node == null) {
      throw new BadInputException("--impl node needs Node.js 20 or newer on PATH");
    }
    return List.of(
        node.toString(),
        Files.writeString(folder.resolve("verify.mjs"), Bundled.text("verify.mjs")).toString());
  }
}
