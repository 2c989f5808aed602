package dev.docket.supervisor.cli;

import dev.docket.gateway.provider.Provider;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonReader;
import dev.docket.ledger.json.MalformedJsonException;
import dev.docket.ledger.price.Catalogue;
import dev.docket.ledger.price.ModelPrices;
import dev.docket.ledger.price.PriceTable;
import dev.docket.ledger.price.Service;
import dev.docket.ledger.price.Tariff;
import dev.docket.ledger.text.BadInputException;
import dev.docket.ledger.text.UserFile;
import dev.docket.supervisor.report.PriceList;
import dev.docket.supervisor.run.ExitCode;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "prices",
    header = "Show the price table, or what applies to one model.",
    subcommands = PricesCommand.Import.class,
    footer = "%nExample:%n  docket prices claude-sonnet-5")
final class PricesCommand implements Runnable {
  @Parameters(
      arity = "0..1",
      paramLabel = "MODEL",
      description = "A model's name, as its provider gives it.")
  private @Nullable String model;

  @Option(
      names = "--provider",
      paramLabel = "NAME",
      description = "The route that the model is called on. Default: any.")
  private @Nullable String provider;

  @Option(
      names = {"--path", "--prices"},
      paramLabel = "FILE",
      description = "A table in place of the bundled one.")
  private @Nullable Path path;

  @Option(
      names = "--json",
      description = "Print JSON. Without a model, that is a table that --prices takes.")
  private boolean json;

  @Override
  public void run() {
    PriceTable table = path == null ? PriceTable.bundled() : PriceTable.load(path);
    if (model == null) {
      Console.out(
          json
              ? Catalogue.format(
                  Json.object().putAll(table.document()).put("digest", table.digest()))
              : PriceList.of(table));
      return;
    }
    List<String> lists =
        provider != null
            ? Provider.named(provider).priceLists()
            : Provider.KNOWN.stream()
                .flatMap(known -> known.priceLists().stream())
                .distinct()
                .toList();
    ModelPrices prices = table.find(lists, model);
    if (json) {
      Tariff now = prices.tariff(Instant.now(), Service.STANDARD, 0);
      Console.json(
          Json.object()
              .put("assumed", prices.isAssumed())
              .put("family", prices.family().json())
              .put("model", model)
              .put("rates", now.rates().toJson()));
    } else {
      Console.out(PriceList.of(table, model, prices));
    }
  }

  @Command(
      name = "import",
      header = "Build a price table from a genai-prices catalogue, on standard output.",
      footer = "%nExample:%n  docket prices import data.json > prices.json")
  static final class Import implements Callable<Integer> {
    @Parameters(paramLabel = "FILE", description = "The catalogue: a JSON list of providers.")
    private Path file = Path.of("");

    @Option(
        names = "--as-of",
        paramLabel = "DATE",
        description = "The catalogue's date, as 2027-01-31. Default: today.")
    private String asOf = LocalDate.now(ZoneOffset.UTC).toString();

    @Override
    public Integer call() {
      try {
        Console.out(
            Catalogue.format(
                Catalogue.toTable(JsonReader.parse(UserFile.read(file)), LocalDate.parse(asOf))));
        return ExitCode.OK;
      } catch (MalformedJsonException e) {
        throw new BadInputException(file + ": not valid JSON: " + e.reason());
      } catch (DateTimeParseException e) {
        throw new BadInputException("--as-of must be a date such as 2027-01-31");
      }
    }
  }
}
