package dev.docket.it.harness;

import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A test with a sandbox of its own. */
public abstract class SandboxTest {
  @TempDir protected Path temp;
  protected Sandbox box;

  @BeforeEach
  void makeSandbox() {
    box = new Sandbox(temp);
  }
}
