package example;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/** Makes the same calls with each named client, and prints how they went. */
public final class Contract {
  private Contract() {}

  /** One HTTP client. It follows redirects if it can. */
  public interface Client {
    void post(Call call) throws Exception;
  }

  /** One POST, and what came of it. */
  public static final class Call {
    final String url;
    final String body;
    final boolean async;
    final @Nullable InetSocketAddress proxy;
    final StringBuilder answer = new StringBuilder();
    volatile int status;
    volatile @Nullable String location;

    Call(String url, String body, boolean async, @Nullable InetSocketAddress proxy) {
      this.url = url;
      this.body = body;
      this.async = async;
      this.proxy = proxy;
    }

    /** The provider holds back the rest of a stream until this file shows that its start came. */
    void piece(String text) {
      answer.append(text);
      if (answer.indexOf("first") >= 0 && answer.indexOf("[DONE]") < 0) {
        Path.of("seen").toFile().mkdir();
      }
    }

    void read(InputStream in) throws IOException {
      try (in) {
        byte[] buffer = new byte[4096];
        for (int size = in.read(buffer); size >= 0; size = in.read(buffer)) {
          piece(new String(buffer, 0, size, UTF_8));
        }
      }
    }

    /** For a client with no asynchronous form, that is a call on another thread. */
    void run(Callable<?> work) throws Exception {
      FutureTask<?> task = new FutureTask<>(work);
      if (async) {
        new Thread(task).start();
      } else {
        task.run();
      }
      task.get();
    }
  }

  public static void main(String[] args) throws Exception {
    String base = args[0];
    InetSocketAddress proxy =
        new InetSocketAddress(
            InetAddress.getByAddress("127.0.0.1", new byte[] {127, 0, 0, 1}),
            Integer.parseInt(args[1]));
    String chat = "/v1/chat/completions";
    String body = "{\"model\":\"gpt-5.4\"}";
    for (String name : List.of(args).subList(2, args.length)) {
      Client client =
          Class.forName("example." + name)
              .asSubclass(Client.class)
              .getDeclaredConstructor()
              .newInstance();
      Files.deleteIfExists(Path.of("seen"));
      System.out.println(
          String.join(
              " ",
              name,
              "plain=" + outcome(client, new Call(base + chat + "?q=a%2Fb", body, false, null)),
              "streaming="
                  + outcome(
                      client,
                      new Call(base + chat, body.replace("}", ",\"stream\":true}"), false, null)),
              "async=" + outcome(client, new Call(base + chat, body, true, null)),
              "redirect=" + outcome(client, new Call(base + "/moved" + chat, body, false, null)),
              "redirect-in=" + outcome(client, new Call(base + "/moved/other", body, false, null)),
              "redirect-out=" + outcome(client, new Call(base + "/away" + chat, body, false, null)),
              "proxy=" + outcome(client, new Call("https://model.test" + chat, body, false, proxy)),
              "refused="
                  + outcome(client, new Call(base + chat, "{\"model\":\"banned\"}", false, null)),
              "egress="
                  + outcome(client, new Call("https://denied.test/page", body, false, proxy))));
    }
    System.exit(0);
  }

  private static String outcome(Client client, Call call) {
    try {
      client.post(call);
      String location = call.location;
      if (call.status / 100 == 3 && location != null) {
        return outcome(
            client,
            new Call(URI.create(call.url).resolve(location).toString(), call.body, false, null));
      }
      return call.status + (call.answer.length() > 0 ? "" : "-empty");
    } catch (Exception e) {
      e.printStackTrace(System.err);
      return e.getClass().getSimpleName();
    }
  }
}
