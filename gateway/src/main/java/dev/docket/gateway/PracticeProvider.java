package dev.docket.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.gateway.dialect.ScriptedAnswer;
import dev.docket.gateway.mcp.Wire;
import dev.docket.gateway.net.Channels;
import dev.docket.gateway.net.Loop;
import dev.docket.gateway.provider.Provider;
import dev.docket.ledger.json.JsonText;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;

/**
 * The provider of a {@link Practice}. As real ones do, it speaks TLS and mostly streams. Its key is
 * made for the occasion, and only the practice's own gateway trusts it.
 */
final class PracticeProvider implements AutoCloseable {
  /** The APIs that agents use most, which the calls take in turn. */
  static final List<Api> APIS =
      List.of(
          new Api(Provider.ANTHROPIC, "/v1/messages", "claude-sonnet-4-5", true),
          new Api(Provider.OPENAI, "/v1/chat/completions", "gpt-4o", true),
          new Api(Provider.OPENAI, "/v1/responses", "gpt-4o", true),
          new Api(Provider.OPENAI, "/v1/completions", "gpt-4o", false));

  private static final String MARK = "WORDS";
  private static final List<String> WORDS = List.of(" a", " word", "\\n", " café");

  private final Loop loop = new Loop();
  private final Map<String, List<byte[]>> answers = new HashMap<>();
  private final SelfSigned identity = SelfSigned.forLoopback();
  private final Channel socket;

  record Api(Provider provider, String path, String model, boolean streams) {}

  PracticeProvider() throws GeneralSecurityException, IOException {
    APIS.forEach(api -> answers.put(api.path(), answer(api)));
    SSLContext context = identity.serverContext();
    ChannelFuture bound =
        new ServerBootstrap()
            .group(loop.events())
            .channel(NioServerSocketChannel.class)
            .childHandler(
                new ChannelInitializer<Channel>() {
                  @Override
                  protected void initChannel(Channel client) {
                    SSLEngine engine = context.createSSLEngine();
                    engine.setUseClientMode(false);
                    loop.configure(client);
                    client
                        .pipeline()
                        .addLast(new SslHandler(engine), new HttpServerCodec(), new Answerer());
                  }
                })
            .bind(NetUtil.LOCALHOST4, 0)
            .awaitUninterruptibly();
    socket = bound.channel();
    if (!bound.isSuccess()) {
      loop.close();
      throw new IOException(bound.cause());
    }
  }

  /** The pieces of an answer. A stream's text comes in several events. */
  private static List<byte[]> answer(Api api) {
    ScriptedAnswer answer = new ScriptedAnswer(api.path(), api.model(), MARK, 9, 4);
    return (api.streams() ? answer.events(true) : List.of(JsonText.compact(answer.whole())))
        .stream()
            .flatMap(
                event ->
                    api.streams() && event.contains(MARK) && !event.contains("usage")
                        ? WORDS.stream().map(word -> event.replace(MARK, word))
                        : Stream.of(event))
            .map(piece -> piece.getBytes(UTF_8))
            .toList();
  }

  String url() {
    return "https://127.0.0.1:" + ((InetSocketAddress) socket.localAddress()).getPort();
  }

  X509Certificate certificate() {
    return identity.certificate();
  }

  private final class Answerer extends SimpleChannelInboundHandler<HttpObject> {
    private List<byte[]> answer = List.of();

    @Override
    protected void channelRead0(ChannelHandlerContext context, HttpObject part) {
      if (part instanceof HttpRequest head) {
        answer = answers.getOrDefault(head.uri(), List.of());
      }
      if (part instanceof LastHttpContent) {
        answer(context.channel());
      }
    }

    private void answer(Channel client) {
      HttpResponse head = new DefaultHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.OK);
      if (answer.size() == 1) {
        HttpUtil.setContentLength(head, answer.get(0).length);
      } else {
        head = Wire.streamHead();
      }
      Channels.write(client, head);
      for (byte[] piece : answer) {
        Channels.write(client, new DefaultHttpContent(Unpooled.wrappedBuffer(piece)));
      }
      Channels.write(client, LastHttpContent.EMPTY_LAST_CONTENT);
      client.flush();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
      Channels.close(context.channel());
    }
  }

  @Override
  public void close() {
    loop.close();
  }
}
