package dev.docket.ledger.json;

import java.io.StringWriter;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.PrettyPrinter;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.core.util.DefaultIndenter;
import tools.jackson.core.util.DefaultPrettyPrinter;
import tools.jackson.core.util.Separators;

/** Writes JSON for people and programs to read. Nothing written here is hashed. */
public final class JsonText {
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
          .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
          .build();

  private static final ObjectWriteContext INDENTED =
      new ObjectWriteContext.Base() {
        @Override
        public PrettyPrinter getPrettyPrinter() {
          DefaultIndenter indenter = new DefaultIndenter("  ", "\n");
          return new DefaultPrettyPrinter(
                  Separators.createDefaultInstance()
                      .withObjectNameValueSpacing(Separators.Spacing.AFTER)
                      .withArrayEmptySeparator("")
                      .withObjectEmptySeparator(""))
              .withObjectIndenter(indenter)
              .withArrayIndenter(indenter);
        }
      };

  private JsonText() {}

  /** One line of ASCII. */
  public static String compact(Json value) {
    return text(value, ObjectWriteContext.empty());
  }

  /** ASCII, indented by two. */
  public static String pretty(Json value) {
    return text(value, INDENTED);
  }

  private static String text(Json value, ObjectWriteContext layout) {
    StringWriter text = new StringWriter();
    try (JsonGenerator out = FACTORY.createGenerator(layout, text)) {
      write(out, value);
    }
    return text.toString();
  }

  private static void write(JsonGenerator out, Json value) {
    if (value instanceof JsonObject object) {
      out.writeStartObject();
      object.forEach(
          (name, member) -> {
            out.writeName(name);
            write(out, member);
          });
      out.writeEndObject();
    } else if (value instanceof Json.Array array) {
      out.writeStartArray();
      array.values().forEach(item -> write(out, item));
      out.writeEndArray();
    } else if (value instanceof Json.Text text) {
      out.writeString(text.value());
    } else if (value instanceof Json.Whole whole) {
      out.writeNumber(whole.value());
    } else if (value instanceof Json.Numeral numeral) {
      out.writeNumber(numeral.spelling());
    } else if (value.isNothing()) {
      out.writeNull();
    } else {
      out.writeBoolean(value.isTrue());
    }
  }
}
