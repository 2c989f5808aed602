package dev.docket.gateway.dialect;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonReader;
import dev.docket.ledger.json.JsonText;
import java.util.List;
import java.util.stream.Stream;

/**
 * One made-up answer, in the shape of whichever API was called.
 *
 * @param path the request's path, which picks the shape
 */
public record ScriptedAnswer(String path, String model, String text, long input, long output) {
  /** The whole answer. */
  public Json whole() {
    if (path.endsWith("/messages")) {
      return anthropic("[{'type':'text','text':$text}]", "'end_turn'", "$out");
    } else if (path.endsWith("/responses")) {
      return fill(
          "{'id':'resp_1','object':'response','created_at':1,'status':'completed','model':$model,'output':[{'id':'msg_1','type':'message','status':'completed','role':'assistant','content':[{'type':'output_text','text':$text,'annotations':[]}]}],'usage':{'input_tokens':$in,'input_tokens_details':{'cached_tokens':0},'output_tokens':$out,'output_tokens_details':{'reasoning_tokens':0},'total_tokens':$all}}");
    } else if (isGemini()) {
      return fill(
          "{'candidates':[{'content':{'role':'model','parts':[{'text':$text}]},'finishReason':'STOP','index':0}],'usageMetadata':{'promptTokenCount':$in,'candidatesTokenCount':$out,'totalTokenCount':$all},'modelVersion':$model}");
    }
    return chat(
        "",
        "[{'index':0,'message':{'role':'assistant','content':$text},'finish_reason':'stop'}]",
        true);
  }

  /** The same answer as server-sent events. */
  public List<String> events(boolean chatUsage) {
    if (path.endsWith("/messages")) {
      return named(
          Json.object().put("type", "message_start").put("message", anthropic("[]", "null", "1")),
          fill(
              "{'type':'content_block_start','index':0,'content_block':{'type':'text','text':''}}"),
          fill(
              "{'type':'content_block_delta','index':0,'delta':{'type':'text_delta','text':$text}}"),
          fill("{'type':'content_block_stop','index':0}"),
          fill(
              "{'type':'message_delta','delta':{'stop_reason':'end_turn','stop_sequence':null},'usage':{'output_tokens':$out}}"),
          fill("{'type':'message_stop'}"));
    } else if (path.endsWith("/responses")) {
      return named(
          fill(
              "{'type':'response.output_text.delta','item_id':'msg_1','output_index':0,'content_index':0,'delta':$text,'logprobs':[],'sequence_number':0}"),
          Json.object()
              .put("type", "response.completed")
              .put("response", whole())
              .put("sequence_number", 1));
    } else if (isGemini()) {
      return List.of(data(whole()));
    }
    return List.of(
        data(
            chat(
                ".chunk",
                "[{'index':0,'delta':{'role':'assistant','content':$text},'finish_reason':null}]",
                false)),
        data(chat(".chunk", "[{'index':0,'delta':{},'finish_reason':'stop'}]", false)),
        (chatUsage ? data(chat(".chunk", "[]", true)) : "") + "data: [DONE]\n\n");
  }

  private boolean isGemini() {
    return path.endsWith("enerateContent");
  }

  private Json chat(String kind, String choices, boolean usage) {
    String counts =
        usage ? ",'usage':{'prompt_tokens':$in,'completion_tokens':$out,'total_tokens':$all}" : "";
    return fill(
        "{'id':'chatcmpl-1','object':'chat.completion"
            + kind
            + "','created':1,'model':$model,'choices':"
            + choices
            + counts
            + "}");
  }

  private Json anthropic(String content, String stop, String outputTokens) {
    return fill(
        "{'id':'msg_1','type':'message','role':'assistant','model':$model,'content':"
            + content
            + ",'stop_reason':"
            + stop
            + ",'stop_sequence':null,'usage':{'input_tokens':$in,'output_tokens':"
            + outputTokens
            + "}}");
  }

  /** Parses a template in single quotes. The model goes in last, as it is the caller's text. */
  private Json fill(String template) {
    return JsonReader.parse(
        template
            .replace('\'', '"')
            .replace("$in", Long.toString(input))
            .replace("$out", Long.toString(output))
            .replace("$all", Long.toString(input + output))
            .replace("$text", JsonText.compact(Json.of(text)))
            .replace("$model", JsonText.compact(Json.of(model))));
  }

  private static List<String> named(Json... events) {
    return Stream.of(events)
        .map(event -> "event: " + event.get("type").textOr("") + "\n" + data(event))
        .toList();
  }

  private static String data(Json event) {
    return "data: " + JsonText.compact(event) + "\n\n";
  }
}
