package dev.docket.it.harness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.ledger.chain.PrivateFiles;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;

/** A PostgreSQL server of a test's own, on loopback, in a scratch folder, with a password. */
public final class Postgres implements AutoCloseable {
  public static final String PASSWORD = "s3cr@t/Pa55+w:rd";

  private static final int NOBODY = 65534;

  private final Path bin;
  private final Path folder;
  private final Sandbox box;
  private final List<String> unprivileged;
  private final int port;
  private Running server;

  public Postgres() throws IOException {
    File[] versions =
        new File("/usr/lib/postgresql").listFiles(home -> new File(home, "bin/postgres").exists());
    Needs.that(versions != null && versions.length > 0, "Debian's PostgreSQL");
    bin = Collections.max(List.of(versions)).toPath().resolve("bin");
    folder = Files.createTempDirectory("docket-postgres");
    box = new Sandbox(folder);
    Path password = box.write("password", PASSWORD);
    unprivileged = unprivileged(List.of(folder, box.work, password));
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    run("initdb", "-D", "data", "-U", "docket", "-A", "scram-sha-256", "--pwfile", password, "-N");
    start();
  }

  /** PostgreSQL does not run as root. A benchmark's namespace has no other user to become. */
  private List<String> unprivileged(List<Path> needed) throws IOException {
    if (!Files.getAttribute(folder, "unix:uid").equals(0)) {
      return List.of();
    } else if (Sandbox.read(Path.of("/proc/self/uid_map")).strip().endsWith(" 1")) {
      return Sandbox.words(
          Needs.program("unshare"), "--map-user=" + NOBODY, "--map-group=" + NOBODY);
    }
    for (Path path : needed) {
      Files.setAttribute(path, "unix:uid", NOBODY);
    }
    return Sandbox.words(
        Needs.program("setpriv"), "--reuid=" + NOBODY, "--regid=" + NOBODY, "--clear-groups");
  }

  private Running launch(String program, Object... arguments) throws IOException {
    return box.start(Sandbox.words(unprivileged, bin.resolve(program), List.of(arguments)));
  }

  private void run(String program, Object... arguments) throws IOException {
    launch(program, arguments).finish().expect(0);
  }

  /** Its URL, without the password. */
  public String url() {
    return "postgresql://docket@127.0.0.1:" + port + "/postgres";
  }

  public void start() throws IOException {
    server = launch("postgres", "-D", "data", "-h", "127.0.0.1", "-p", port, "-k", "");
    Await.until(
        "PostgreSQL",
        () -> server.err().contains("ready to accept") || !server.process().isAlive());
    assertThat(server.err()).contains("ready to accept");
  }

  /** Stops it as a crash would, so that the next start replays its log. */
  public void crash() throws IOException {
    run("pg_ctl", "-D", "data", "-m", "immediate", "stop");
    server.await();
  }

  public void execute(String sql) throws IOException {
    box.environment.put("PGPASSWORD", PASSWORD);
    run("psql", "-X", "-v", "ON_ERROR_STOP=1", "-c", sql, url());
  }

  @Override
  public void close() throws IOException {
    if (server.process().isAlive()) {
      crash();
    }
    PrivateFiles.deleteTree(folder);
  }
}
