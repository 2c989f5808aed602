package dev.docket.gateway.dialect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.ledger.json.Sha256;
import dev.docket.ledger.price.Item;
import dev.docket.ledger.price.Money;
import dev.docket.ledger.price.Service;
import dev.docket.ledger.price.Usage;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MeterTest {
  private static final String CHAT = "/v1/chat/completions";

  private static Meter meter(String path, Map<String, String> headers) {
    return new Meter(Operation.of("POST", path).dialect(), headers::get, null);
  }

  private static Reading read(String path, String body) {
    return read(meter(path, Map.of()), body.replace('\'', '"').getBytes(UTF_8));
  }

  private static Reading read(Meter meter, byte[] bytes) {
    for (int i = 0; i < bytes.length; i += 3) {
      meter.feed(bytes, i, Math.min(3, bytes.length - i));
    }
    meter.endOfBody();
    return meter.read(null);
  }

  private static String events(String... payloads) {
    return Stream.of(payloads)
        .map(payload -> "data: " + payload + "\n\n")
        .collect(Collectors.joining());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'prompt_tokens':-5,'completion_tokens':9}",
        "{'prompt_tokens':100,'completion_tokens':1e30}",
        "{'prompt_tokens':'many','completion_tokens':9}",
        "{'prompt_tokens':0,'completion_tokens':0}",
        "{'prompt_tokens':100}",
        "{'prompt_tokens':100,'completion_tokens':9,'prompt_tokens_details':{'cached_tokens':5000}}",
        "[}"
      })
  void countsThatMakeNoSenseAreDoubtedAndEarnNoDiscount(String usage) {
    Reading reading =
        read(CHAT, "{'choices':[{'message':{'content':'hi'}}],'usage':" + usage + "}");
    assertThat(reading.doubt()).isNotNull();
    assertThat(reading.usage().get(Item.CACHED_INPUT)).isZero();
  }

  @Test
  void aFractionIsRoundedUpAndANegativeChargeIsIgnored() {
    Reading reading =
        read(
            CHAT,
            "{'usage':{'prompt_tokens':10.2,'completion_tokens':3,'cost':-1,'is_byok':false}}");
    assertThat(reading.usage()).isEqualTo(Usage.of(11, 0, 3));
    assertThat(reading.stated()).isNull();
  }

  @Test
  void withTheUsersOwnKeyOpenRoutersFeeIsAddedToTheUpstreamsCharge() {
    String usage =
        "{'usage':{'prompt_tokens':1,'completion_tokens':1,'cost':0.01,'is_byok':true%s}}";
    assertThat(
            read(CHAT, usage.formatted(",'cost_details':{'upstream_inference_cost':0.2}")).stated())
        .isEqualTo(Money.of("0.21"));
    assertThat(read(CHAT, usage.formatted("")).stated()).isNull();
  }

  @Test
  void groqsUsageIsCountedOnce() {
    String counts = "{'prompt_tokens':10,'completion_tokens':4}";
    Reading reading =
        read(
            CHAT,
            events(
                "{'choices':[{'delta':{},'finish_reason':'stop'}],'x_groq':{'usage':"
                    + counts
                    + "}}",
                "{'choices':[],'usage':" + counts + "}",
                "[DONE]"));
    assertThat(reading.usage()).isEqualTo(Usage.of(10, 0, 4));
    assertThat(reading.doubt()).isNull();
  }

  @Test
  void aToolCallHasOneDigestWhetherItComesWholeOrInPieces() {
    Reading whole =
        read(
            CHAT,
            "{'choices':[{'message':{'tool_calls':[{'function':{'name':'ls','arguments':'[1,2]'}}]}}]}");
    String piece = "{'choices':[{'delta':{'tool_calls':[{'index':0,'function':{%s}}]}}]}";
    Reading streamed =
        read(
            CHAT,
            events(
                piece.formatted("'name':'ls','arguments':'[1'"),
                piece.formatted("'arguments':',2]'")));
    assertThat(streamed.tools())
        .isEqualTo(whole.tools())
        .containsExactly(new Reading.ToolRequest("ls", Sha256.hex("[1,2]".getBytes(UTF_8))));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "/v1/messages|{'content':[{'type':'tool_use','name':'ls','input':%s}]}",
        "/v1/models/m:generateContent|{'candidates':[{'content':{'parts':[{'functionCall':{'name':'ls','args':%s}}]}}]}",
        "/model/m/converse|{'output':{'message':{'content':[{'toolUse':{'name':'ls','input':%s}}]}}}",
        "/api/chat|{'message':{'tool_calls':[{'function':{'name':'ls','arguments':%s}}]}}"
      })
  void aToolsDigestCoversArgumentsOfAnyName(String path, String answer) {
    String arguments = "{'context':{'result':1},'instructions':'go'}";

    assertThat(read(path, answer.formatted(arguments)).tools())
        .containsExactly(
            new Reading.ToolRequest(
                "ls", Sha256.hex(arguments.replace('\'', '"').getBytes(UTF_8))));
  }

  @Test
  void geminisArrayStreamIsReadElementByElementWithItsSearchesAndTier() {
    Reading reading =
        read(
            "/v1/models/m:streamGenerateContent",
            "[{'candidates':[{'content':{'parts':[{'text':'}]\\''}]}}],'usageMetadata':{'promptTokenCount':9},'modelVersion':'models/gemini-3.5-flash'}\n"
                + ",{'candidates':[{'finishReason':'STOP','groundingMetadata':{'webSearchQueries':['a','b','a','']}}],"
                + "'usageMetadata':{'candidatesTokenCount':2,'toolUsePromptTokenCount':1,'trafficType':'ON_DEMAND_FLEX'}}]");
    assertThat(reading.usage()).isEqualTo(Usage.of(10, 0, 2).with(Item.WEB_SEARCH, 2));
    assertThat(reading.model()).isEqualTo("gemini-3.5-flash");
    assertThat(reading.service().tier()).isEqualTo("flex");
  }

  @Test
  void aGeminiStreamThatNeverFinishesIsDoubted() {
    assertThat(
            read(
                    "/v1/models/m:streamGenerateContent",
                    events("{'usageMetadata':{'promptTokenCount':9,'candidatesTokenCount':1}}"))
                .doubt())
        .isNotNull();
  }

  @Test
  void aDeclinedAttemptIsBilledAtItsOwnModelAndSpeedAndRegionAreKept() {
    Reading reading =
        read(
            "/v1/messages",
            "{'type':'message','model':'b','usage':{'input_tokens':10,'output_tokens':5,'speed':'fast','inference_geo':'us','iterations':["
                + "{'type':'message','model':'a','input_tokens':10,'output_tokens':2},{'type':'message','model':'c','input_tokens':10,'output_tokens':0},"
                + "{'type':'fallback_message','model':'b','input_tokens':10,'output_tokens':5}]}}");
    assertThat(reading.usage()).isEqualTo(Usage.of(20, 0, 7));
    assertThat(reading.shares()).containsExactly(new Answer.Share("a", Usage.of(10, 0, 2)));
    assertThat(reading.service()).isEqualTo(new Service("fast", "us"));
  }

  @Test
  void hostedToolsInAStreamAreCountedOnce() {
    String search = "{'id':'w','type':'web_search_call','action':{'type':'search'}}";
    Reading reading =
        read(
            "/v1/responses",
            events(
                "{'type':'response.output_item.done','output_index':0,'item':" + search + "}",
                "{'type':'response.failed','response':{'status':'failed','output':["
                    + search
                    + ",{'id':'o','type':'web_search_call','action':{'type':'open_page'}},{'id':'f','type':'file_search_call'},{'id':'c','type':'code_interpreter_call'}],"
                    + "'usage':{'input_tokens':5,'output_tokens':1}}}"));
    assertThat(reading.usage())
        .isEqualTo(Usage.of(5, 0, 1).with(Item.WEB_SEARCH, 1).with(Item.FILE_SEARCH, 1));
    assertThat(reading.unpriced()).containsExactly("code_interpreter");
  }

  @Test
  void ollamasLinesAndMediaAnswersAreRead() {
    assertThat(
            read(
                    "/api/chat",
                    """
                    {'message':{'content':'a'},'done':false}
                    {'done':true,'prompt_eval_count':7,'eval_count':2}
                    """)
                .usage())
        .isEqualTo(Usage.of(7, 0, 2));
    assertThat(
            read(
                    "/v1/audio/transcriptions",
                    "{'text':'a','usage':{'type':'duration','seconds':8.5}}")
                .usage())
        .isEqualTo(Usage.NONE.with(Item.AUDIO_SECOND, 9));
    assertThat(
            read(
                    "/v1/images/edits",
                    "{'usage':{'input_tokens':50,'input_tokens_details':{'image_tokens':40},'output_tokens':9}}")
                .usage())
        .isEqualTo(Usage.of(50, 0, 9).with(Item.INPUT_IMAGE, 40).with(Item.OUTPUT_IMAGE, 9));
  }

  @Test
  void bedrocksInvokeIsReadFromHeadersOrFromItsBinaryStream() {
    Meter plain =
        meter(
            "/model/m/invoke",
            Map.of(
                "x-amzn-bedrock-input-token-count",
                "12",
                "x-amzn-bedrock-output-token-count",
                "3"));
    assertThat(read(plain, "{}".getBytes(UTF_8)).usage()).isEqualTo(Usage.of(12, 0, 3));

    ByteBuffer stream = ByteBuffer.allocate(1024);
    for (String event :
        List.of(
            "{'type':'message_start','message':{'model':'x','usage':{'input_tokens':4,'cache_read_input_tokens':6}}}",
            "{'type':'message_delta','usage':{'output_tokens':2}}")) {
      byte[] payload =
          ("{\"bytes\":\""
                  + Base64.getEncoder().encodeToString(event.replace('\'', '"').getBytes(UTF_8))
                  + "\"}")
              .getBytes(UTF_8);
      stream
          .putInt(payload.length + 21)
          .putInt(5)
          .putInt(0)
          .put(new byte[5])
          .put(payload)
          .putInt(0);
    }
    Reading streamed =
        read(
            meter(
                "/model/m/invoke-with-response-stream",
                Map.of("content-type", "application/vnd.amazon.eventstream")),
            Arrays.copyOf(stream.array(), stream.position()));
    assertThat(streamed.usage()).isEqualTo(Usage.of(10, 6, 2));
    assertThat(streamed.doubt()).isNull();
    assertThat(streamed.model()).isNull();
  }

  @Property(seed = "9", tries = 200)
  void hidingTheUsageEventKeepsEveryOtherByteHoweverTheStreamIsCutUp(@ForAll long seed) {
    Random random = new Random(seed);
    String end = List.of("\n", "\r\n", "\r").get(random.nextInt(3));
    String before =
        ": hello\n\ndata: {\"choices\":\ndata: [{\"delta\":{\"content\":\"é\"}}]}\n\n"
            .replace("\n", end);
    String after = "data: [DONE]" + end + end;
    byte[] bytes =
        (before
                + "data: {\"choices\":[],\"usage\":{\"prompt_tokens\":3,\"completion_tokens\":1}}"
                + end
                + end
                + after)
            .getBytes(UTF_8);
    ByteArrayOutputStream passed = new ByteArrayOutputStream();
    Meter meter =
        new Meter(
            new ChatCompletions(true),
            Map.of("content-type", "text/event-stream")::get,
            passed::write);
    for (int at = 0, step; at < bytes.length; at += step) {
      step = Math.min(1 + random.nextInt(9), bytes.length - at);
      meter.feed(bytes, at, step);
    }
    meter.endOfBody();
    assertThat(passed.toString(UTF_8)).isEqualTo(before + after);
    assertThat(meter.read(null).usage()).isEqualTo(Usage.of(3, 0, 1));
    assertThat(meter.read(null).textChars()).isEqualTo(1);
  }

  @Test
  void runningCountsAreTakenFromEachOfManyLikeEvents() {
    Meter meter = new Meter(new ChatCompletions(true), name -> null, null);
    for (int cached : new int[] {1, 2, 3, 7, 2}) {
      byte[] event =
          ("data: {\"usage\":{\"prompt_tokens\":9,\"completion_tokens\":1,"
                  + (cached == 1
                      ? ""
                      : "\"prompt_tokens_details\":{\"cached_tokens\":" + cached + "},")
                  + "\"total_tokens\":10}}\n\n")
              .getBytes(UTF_8);
      meter.feed(event, 0, event.length);
    }
    assertThat(meter.read(null).usage()).isEqualTo(Usage.of(9, 2, 1));
  }

  @Test
  void borrowedBytesAreLetGoEvenIfAnEventFails() {
    List<String> seen = new ArrayList<>();
    SseFrames frames =
        new SseFrames(
            frame -> {
              seen.add(
                  new String(frame.payload(), frame.payloadOffset(), frame.payloadLength(), UTF_8));
              if (seen.size() == 1) {
                throw new IllegalStateException();
              }
            });
    byte[] borrowed = "data: a\n\ndata: b".getBytes(UTF_8);

    assertThatThrownBy(() -> frames.feed(borrowed, 0, borrowed.length))
        .isInstanceOf(IllegalStateException.class);
    Arrays.fill(borrowed, (byte) 'x');
    frames.feed("\n\n".getBytes(UTF_8), 0, 2);

    assertThat(seen).containsExactly("a", "b");
  }

  @Test
  void aLongStreamTakesMemoryForOneEvent() {
    byte[] event = events("x".repeat(1000)).getBytes(UTF_8);
    AtomicInteger seen = new AtomicInteger();
    SseFrames frames = new SseFrames(frame -> seen.incrementAndGet());
    for (int i = 0; i < 20_000; i++) {
      frames.feed(event, 0, 700);
      frames.feed(event, 700, event.length - 700);
    }
    assertThat(seen).hasValue(20_000);
    assertThat(frames.buffer.length).isLessThan(8 * event.length);
  }
}
