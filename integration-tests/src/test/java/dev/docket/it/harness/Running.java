package dev.docket.it.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** A process that a test started. Closing it ends it, and whatever it started, by id. */
public final class Running implements AutoCloseable {
  private final Process process;
  private final Path out;
  private final Path err;

  Running(Process process, Path out, Path err) {
    this.process = process;
    this.out = out;
    this.err = err;
  }

  public Process process() {
    return process;
  }

  public String out() {
    return Sandbox.read(out);
  }

  public String err() {
    return Sandbox.read(err);
  }

  /** Waits for its first line of output. */
  public String firstLine() {
    Await.until("a line of output", () -> out().contains("\n") || !process.isAlive());
    assertThat(out()).as("stderr: %s", err()).contains("\n");
    return out().lines().findFirst().orElseThrow();
  }

  /** Closes its input, and waits for it to end. */
  public Result finish() throws IOException {
    process.getOutputStream().close();
    return await();
  }

  public Result await() {
    try {
      Await.until("the process to end", () -> !process.isAlive());
      return new Result(process.exitValue(), out(), err());
    } catch (AssertionError e) {
      close();
      throw new AssertionError("it did not end; stdout:\n" + out() + "\nstderr:\n" + err(), e);
    }
  }

  /** Kills it and its descendants at once, the parent first, as a power cut would. */
  public void kill() {
    List<ProcessHandle> children = process.descendants().toList();
    process.destroyForcibly().onExit().join();
    children.forEach(ProcessHandle::destroyForcibly);
  }

  @Override
  public void close() {
    kill();
  }
}
