package dev.docket.it.launch;

import dev.docket.it.harness.LiveRun;
import dev.docket.it.harness.Needs;
import dev.docket.it.harness.Sandbox;
import dev.docket.it.programs.ToolCallingProvider;
import dev.docket.ledger.price.Money;
import java.io.IOException;
import java.util.List;

/** A real coding agent, set up as a user would have it, with its endpoint in its own settings. */
public enum CodingAgent {
  CLAUDE(
      "ANTHROPIC_API_KEY",
      "0.003",
      "Bash",
      "claude -p go --model claude-sonnet-5 --allowedTools Bash",
      ".claude/settings.json",
      "{'env':{'ANTHROPIC_BASE_URL':'$url/own'}}"),
  CODEX(
      "OPENAI_API_KEY",
      "0.004",
      "exec_command",
      "codex exec --skip-git-repo-check -m gpt-5.4 -c sandbox_mode=danger-full-access go",
      ".codex/config.toml",
      """
      model_provider = 'corp'
      [model_providers.corp]
      name = 'corp'
      base_url = '$url/own/v1'
      env_key = 'OPENAI_API_KEY'
      wire_api = 'responses'
      """),
  GEMINI(
      "GEMINI_API_KEY",
      "0.00225",
      "run_shell_command",
      "gemini --skip-trust --yolo -m gemini-3.8-flash -p go",
      ".gemini/.env",
      "GOOGLE_GEMINI_BASE_URL=$url/own\n"),
  OPENCODE(
      "ANTHROPIC_API_KEY",
      "0.0045",
      "bash",
      "opencode run --title t -m anthropic/claude-sonnet-4-5 go",
      ".config/opencode/opencode.jsonc",
      "// Mine.\n{'provider':{'anthropic':{'options':{'baseURL':'$url/own/v1'}}},}");

  public static final String KEY = "dummy-key-0123456789";

  final String keyVariable;
  final String costOfOneCall;
  final String shellTool;
  final String settingsFile;
  private final String command;
  private final String settings;

  CodingAgent(
      String keyVariable,
      String costOfOneCall,
      String shellTool,
      String command,
      String settingsFile,
      String settings) {
    this.keyVariable = keyVariable;
    this.costOfOneCall = costOfOneCall;
    this.shellTool = shellTool;
    this.command = command;
    this.settingsFile = settingsFile;
    this.settings = settings;
  }

  /** Puts the pinned builds, and nothing else of this machine's, on a sandbox's PATH. */
  public static void install(Sandbox box) {
    box.environment.put(
        "PATH",
        Needs.tool("agents/node_modules/.bin")
            + ":"
            + Needs.tool("node22/bin")
            + ":"
            + box.environment.get("PATH"));
  }

  public String settings() {
    return LiveRun.json(settings).replace("$url", ToolCallingProvider.URL);
  }

  /** Gives it a dummy key, and settings that name the test's provider. */
  public void configure(Sandbox box) throws IOException {
    box.environment.put(keyVariable, KEY);
    box.write("../home/" + settingsFile, settings());
  }

  /** A cap that its second call crosses. */
  String cap() {
    return Money.of(costOfOneCall).plus(Money.of("0.001")).spelled();
  }

  public List<String> command() {
    return List.of(command.split(" "));
  }
}
