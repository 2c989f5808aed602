package dev.docket.javaagent.link;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.docket.javaagent.join.Form;
import dev.docket.javaagent.join.JoinException;
import dev.docket.javaagent.join.Ticket;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The agent's own line to its run. It uses bare sockets, which no hook sees. */
public final class Link {
  private static final int PATIENCE_MILLIS = 30_000;
  private static final int FLUSH_SECONDS = 5;

  private final Queue<Runnable> queued = new ConcurrentLinkedQueue<>();
  private final Semaphore unsent = new Semaphore(0);
  private final Set<String> said = ConcurrentHashMap.newKeySet();
  private volatile @Nullable Address run;
  private volatile @Nullable Address outer;

  /** A run's gateway. */
  record Address(
      Ticket ticket, String host, int port, String token, Map<String, String> upstreams) {
    static Address of(Ticket ticket) {
      Target url = Target.parse(ticket.url());
      if (url == null) {
        throw new JoinException(Ticket.URL_VARIABLE + " is not a URL that Docket set; unset it");
      }
      return new Address(
          ticket,
          url.host(),
          url.port(),
          url.path().replace("/", ""),
          Form.decode(ticket.variables().getOrDefault(Ticket.UPSTREAMS_VARIABLE, "")));
    }

    boolean is(String otherHost, int otherPort) {
      return port == otherPort && host.equals(otherHost);
    }

    /** The server behind the route that a path here names, if it names one. */
    @Nullable Target upstreamOf(Target target) {
      String[] segments = target.path().split("/+", 4);
      return segments.length < 3 ? null : Target.parse(upstreams.getOrDefault(segments[2], ""));
    }

    @Override
    public String toString() {
      return host + ":" + port;
    }
  }

  /** Sends all that follows to a run, which may lie inside another. */
  public void join(Ticket ticket, @Nullable Ticket around) {
    boolean first = run == null;
    outer = around == null ? null : Address.of(around);
    run = Address.of(ticket);
    if (first) {
      background(
          "docket-notes",
          () -> {
            while (true) {
              unsent.acquireUninterruptibly();
              queued.remove().run();
            }
          });
    }
  }

  public Ticket ticket() {
    return run().ticket();
  }

  Address run() {
    return requireNonNull(run);
  }

  @Nullable Address outer() {
    return outer;
  }

  public void hookApplied(String name) {
    note("hook", Map.of("name", name));
  }

  /** Discloses, and warns once, that a library's calls are not seen. */
  public void gap(String name, String why) {
    if (said.add(name)) {
      tell(
          "docket: warning: what goes through " + name + " may not be metered or recorded: " + why);
      note("gap", Map.of("name", name, "why", why));
    }
  }

  /** Tells the run something once, off the calling thread. */
  void note(String subject, Map<String, String> fields) {
    if (said.add(subject + fields)) {
      later(() -> post(subject, fields));
    }
  }

  private void later(Runnable work) {
    queued.add(work);
    unsent.release();
  }

  /** Waits until the notes so far have been sent. */
  public void flush() {
    CompletableFuture<Boolean> sent = new CompletableFuture<>();
    later(() -> sent.complete(true));
    sent.completeOnTimeout(false, FLUSH_SECONDS, TimeUnit.SECONDS).join();
  }

  /**
   * Tells the run something, and waits until it is recorded. Gives the status, or zero if none
   * came.
   */
  @CanIgnoreReturnValue
  public int post(String subject, Map<String, String> fields) {
    Address gateway = run();
    String body = Form.encode(fields);
    try (Socket socket = new Socket(java.net.Proxy.NO_PROXY)) {
      socket.connect(new InetSocketAddress(gateway.host(), gateway.port()), PATIENCE_MILLIS);
      socket.setSoTimeout(PATIENCE_MILLIS);
      socket
          .getOutputStream()
          .write(
              ("POST /"
                      + gateway.token()
                      + "/jvm/"
                      + subject
                      + " HTTP/1.0\r\ncontent-length: "
                      + body.length()
                      + "\r\n\r\n"
                      + body)
                  .getBytes(US_ASCII));
      String answer = new String(socket.getInputStream().readAllBytes(), US_ASCII);
      return answer.matches("(?s)HTTP/1.. \\d{3}.*")
          ? Integer.parseInt(answer.substring(9, 12))
          : 0;
    } catch (IOException e) {
      return 0;
    }
  }

  /**
   * Writes a line to the real standard error, which the application may have replaced or closed.
   */
  public static void tell(String line) {
    try {
      new FileOutputStream(FileDescriptor.err).write((line + "\n").getBytes(UTF_8));
    } catch (IOException e) {
      // There is nowhere else to say it.
    }
  }

  public static void background(String name, Runnable work) {
    // Outside the application's group, whose threads launchers wait for or interrupt.
    ThreadGroup group = Thread.currentThread().getThreadGroup();
    Thread thread = new Thread(requireNonNullElse(group.getParent(), group), work, name);
    thread.setDaemon(true);
    thread.start();
  }
}
