package example;

import org.springframework.ai.chat.client.ChatClient;
import org.springframework.ai.tool.annotation.Tool;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

/** Asks one question, with one tool. */
@SpringBootApplication
public class Application {
  /** The application's tools. */
  public static class Tools {
    @Tool(description = "The weather in a city")
    public String weather(String city) {
      return "Sunny in " + city;
    }
  }

  public static void main(String[] args) {
    var context = SpringApplication.run(Application.class, args);
    System.out.println(
        context
            .getBean(ChatClient.Builder.class)
            .build()
            .prompt("Weather?")
            .tools(new Tools())
            .call()
            .content());
    System.exit(SpringApplication.exit(context));
  }
}
