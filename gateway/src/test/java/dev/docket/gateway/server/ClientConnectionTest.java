package dev.docket.gateway.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.DefaultHttpRequest;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpVersion;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class ClientConnectionTest {
  private static final String TOKEN = "0123456789abcdef";

  @Test
  void aBodyThatStopsArrivingGivesItsMemoryBack() {
    BodyMemory memory = new BodyMemory();
    EmbeddedChannel channel = new EmbeddedChannel(new ClientConnection(new Router(TOKEN), memory));
    channel.freezeTime();
    channel.writeInbound(
        new DefaultHttpRequest(HttpVersion.HTTP_1_1, HttpMethod.POST, "/" + TOKEN + "/x"));
    Runnable pause =
        () -> {
          channel.advanceTimeBy(ClientConnection.PATIENCE.toSeconds(), TimeUnit.SECONDS);
          channel.runPendingTasks();
        };

    for (int piece = 0; piece < 3; piece++) {
      channel.writeInbound(new DefaultHttpContent(Unpooled.wrappedBuffer(new byte[10])));
      pause.run();
    }
    assertThat(memory.held()).isEqualTo(30);

    pause.run();
    assertThat(channel.<HttpResponse>readOutbound().status().code()).isEqualTo(408);
    assertThat(memory.held()).isZero();
    channel.finishAndReleaseAll();
  }
}
