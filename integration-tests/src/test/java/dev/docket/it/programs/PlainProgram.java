package dev.docket.it.programs;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.WebSocket;
import java.net.http.WebSocketHandshakeException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;

/** An application on the JDK alone, which takes the steps that its arguments name. */
public final class PlainProgram {
  private PlainProgram() {}

  public static void main(String[] args) throws Exception {
    for (int i = 0; i < args.length; i++) {
      switch (args[i]) {
        case "post" -> post(args[++i]);
        case "post-at-exit" -> {
          String url = args[++i];
          Runtime.getRuntime().addShutdownHook(new Thread(() -> post(url)));
        }
        case "socket" -> socket(args[++i]);
        case "wait" -> System.in.read();
        case "exit" -> System.exit(Integer.parseInt(args[++i]));

        case "spawn" ->
            System.exit(
                new ProcessBuilder(List.of(args).subList(i + 1, args.length))
                    .inheritIO()
                    .start()
                    .waitFor());
        default -> throw new IllegalArgumentException(args[i]);
      }
    }
  }

  private static void post(String url) {
    HttpRequest request =
        HttpRequest.newBuilder(
                URI.create(url.startsWith("http") ? url : System.getenv(url) + "/chat/completions"))
            .POST(HttpRequest.BodyPublishers.ofString("{\"model\":\"gpt-5.4\"}"))
            .build();
    try {
      HttpResponse<String> response =
          HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString());
      System.out.println(
          response.statusCode() + (response.statusCode() == 502 ? response.body() : ""));
    } catch (IOException | InterruptedException e) {
      System.out.println("failed");
    }
  }

  private static void socket(String url) throws Exception {
    CompletableFuture<String> echo = new CompletableFuture<>();
    WebSocket.Listener listener =
        new WebSocket.Listener() {
          @Override
          public CompletionStage<?> onText(WebSocket socket, CharSequence text, boolean last) {
            echo.complete(text.toString());
            return echo;
          }
        };
    try {
      HttpClient.newHttpClient()
          .newWebSocketBuilder()
          .buildAsync(URI.create(url), listener)
          .get()
          .sendText("ping", true)
          .get();
      System.out.println(echo.get());
    } catch (ExecutionException e) {
      System.out.println(((WebSocketHandshakeException) e.getCause()).getResponse().statusCode());
    }
  }
}
