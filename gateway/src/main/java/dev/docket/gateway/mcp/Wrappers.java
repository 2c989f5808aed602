package dev.docket.gateway.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.gateway.mcp.inspect.Inspector;
import dev.docket.gateway.mcp.inspect.Leg;
import dev.docket.gateway.mcp.inspect.Outcome;
import dev.docket.gateway.mcp.inspect.Oversight;
import dev.docket.gateway.mcp.inspect.Verdict;
import dev.docket.gateway.mcp.rpc.LineReader;
import dev.docket.gateway.mcp.rpc.Rpc;
import dev.docket.gateway.mcp.rule.ToolRules;
import dev.docket.gateway.relay.Commits;
import dev.docket.gateway.server.Endpoint;
import dev.docket.gateway.server.Exchange;
import dev.docket.gateway.server.Reply;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonReader;
import dev.docket.ledger.json.MalformedJsonException;
import dev.docket.ledger.text.BadInputException;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import java.io.ByteArrayOutputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The gateway's side of {@code docket mcp}. A wrapper keeps {@code MARK/open} open while it lives,
 * and posts the lines that it reads to {@code MARK/client} or {@code MARK/server}. The answer is
 * empty if they go on as they are; else it has the lines to write, each behind a sign for where.
 * {@code MARK/lost} gives up the requests in flight, for the reason in its body.
 */
public final class Wrappers implements Endpoint {
  public static final String ROUTE = "docket-mcp";
  public static final byte TO_SERVER = '>';
  public static final byte TO_CLIENT = '<';

  private static final Pattern MARK = Pattern.compile("[0-9a-f]{32}");

  private final Oversight run;
  private final Commits commits;
  private final ServerProcesses processes;
  private final BudgetStatement budget;
  private final Json policy;
  private final Runnable onOpen;
  private final Map<String, Wrapper> wrappers = new HashMap<>();

  private record Wrapper(Inspector inspector, Leg leg) {}

  Wrappers(
      Oversight run,
      Commits commits,
      ServerProcesses processes,
      BudgetStatement budget,
      Json policy,
      Runnable onOpen) {
    this.onOpen = onOpen;
    this.policy = policy;
    this.run = run;
    this.commits = commits;
    this.processes = processes;
    this.budget = budget;
  }

  @Override
  public void serve(Exchange exchange, String target) {
    int slash = target.lastIndexOf('/');
    String mark = target.substring(Math.min(1, slash), slash);
    String action = target.substring(slash + 1);
    Wrapper wrapper = wrappers.get(mark);
    byte[] body = ByteBufUtil.getBytes(exchange.body());
    if (wrapper != null) {
      byte[] orders = orders(wrapper, action, body);
      FullHttpResponse answer =
          new DefaultFullHttpResponse(
              HttpVersion.HTTP_1_1, HttpResponseStatus.OK, Unpooled.wrappedBuffer(orders));
      answer.headers().setInt(HttpHeaderNames.CONTENT_LENGTH, orders.length);
      commits.then(() -> exchange.send(answer));
    } else if (action.equals("budget")) {
      exchange.reply(Reply.json(200, budget.toJson()));
    } else if (action.equals("policy")) {
      exchange.reply(Reply.json(200, policy));
    } else if (action.equals("open") && MARK.matcher(mark).matches()) {
      open(exchange, mark, body);
    } else {
      exchange.reply(Wire.error(404, "no such wrapper"));
    }
  }

  private void open(Exchange lifeline, String mark, byte[] body) {
    Inspector inspector;
    try {
      Json hello = JsonReader.parse(body);
      inspector =
          Inspector.ofWrapper(
              run,
              hello.get("name").textOr("unnamed").replace('/', '_'),
              hello.get("source").textOr(""),
              ToolRules.of(hello.get("policy")));
    } catch (MalformedJsonException | BadInputException e) {
      lifeline.reply(Wire.error(400, "the wrapper's greeting cannot be read"));
      return;
    }
    wrappers.put(mark, new Wrapper(inspector, new Leg(mark)));
    lifeline.onClientGone(
        () -> {
          if (wrappers.remove(mark) != null) {
            inspector.close();
            commits.then(() -> {});
            // A wrapper that was killed could not stop its server.
            processes.stop(mark);
          }
        });
    lifeline.send(Wire.streamHead());
    lifeline.flush();
    onOpen.run();
  }

  private static byte[] orders(Wrapper wrapper, String action, byte[] body) {
    ByteArrayOutputStream orders = new ByteArrayOutputStream();
    if (action.equals("lost")) {
      wrapper
          .inspector()
          .abandon(wrapper.leg(), Outcome.UNKNOWN, new String(body, UTF_8))
          .forEach(error -> order(orders, TO_CLIENT, error.getBytes(UTF_8)));
    } else if (action.equals("client") && body.length == 0) {
      order(
          orders,
          TO_CLIENT,
          wrapper
              .inspector()
              .refuse(body, "null", Rpc.INVALID_REQUEST, LineReader.TOO_LARGE)
              .answer()
              .getBytes(UTF_8));
    } else {
      boolean fromClient = action.equals("client");
      byte onward = fromClient ? TO_SERVER : TO_CLIENT;
      List<byte[]> lines = LineReader.split(body);
      int written = 0;
      for (int i = 0; i < lines.size(); i++) {
        byte[] line = lines.get(i);
        byte[] instead =
            LineReader.isBlank(line)
                ? null
                : fromClient
                    ? refusal(wrapper, line)
                    : wrapper.inspector().fromServer(line, wrapper.leg());
        if (instead != null) {
          lines.subList(written, i).forEach(earlier -> order(orders, onward, earlier));
          order(orders, TO_CLIENT, instead);
          written = i + 1;
        }
      }
      if (written > 0) {
        lines.subList(written, lines.size()).forEach(later -> order(orders, onward, later));
      }
    }
    return orders.toByteArray();
  }

  private static byte @Nullable [] refusal(Wrapper wrapper, byte[] line) {
    Inspector inspector = wrapper.inspector();
    Verdict verdict =
        LineReader.hasInnerBreak(line)
            ? inspector.refuse(line, "null", Rpc.PARSE_ERROR, "it has a carriage return inside it")
            : inspector.fromClient(line, wrapper.leg(), message -> null);
    return verdict instanceof Verdict.Refuse refuse ? refuse.answer().getBytes(UTF_8) : null;
  }

  private static void order(ByteArrayOutputStream orders, byte where, byte[] line) {
    orders.write(where);
    orders.writeBytes(line);
    orders.write('\n');
  }

  public boolean isEmpty() {
    return wrappers.isEmpty();
  }

  void close() {
    wrappers.values().forEach(wrapper -> wrapper.inspector().close());
    wrappers.clear();
  }
}
