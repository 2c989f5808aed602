package dev.docket.supervisor.cli;

import dev.docket.javaagent.join.LiveRuns;
import dev.docket.javaagent.join.Ticket;
import dev.docket.ledger.receipt.DocketDirectory;
import dev.docket.mcpserver.DocketServer;
import dev.docket.mcpserver.Records;
import dev.docket.supervisor.mcp.JoinedRun;
import dev.docket.supervisor.run.ExitCode;
import dev.docket.supervisor.run.Version;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "mcp-server",
    header = "Serve Docket's own MCP tools over stdio: budget, notes, runs and verification.",
    footer = "%nExample:%n  claude mcp add docket -- docket mcp-server")
final class McpServerCommand implements Callable<Integer> {
  @Mixin private DirectoryFlag directory = new DirectoryFlag();

  @Override
  public Integer call() throws IOException {
    Ticket ticket = LiveRuns.find(System.getenv());
    List<DocketDirectory> directories =
        new ArrayList<>(List.of(directory.get(), DocketDirectory.ofUser(System.getenv())));
    String ofRun = ticket == null ? null : ticket.variables().get("DOCKET_DOCKET_DIR");
    if (ofRun != null) {
      directories.add(new DocketDirectory(Path.of(ofRun)));
    }
    new DocketServer(Version.CURRENT, new Records(directories), new JoinedRun(ticket))
        .serve(System.in, new FileOutputStream(FileDescriptor.out));
    return ExitCode.OK;
  }
}
