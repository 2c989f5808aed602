package dev.docket.javaagent.client;

import dev.docket.javaagent.link.Link;
import dev.docket.javaagent.link.Traffic;
import dev.docket.javaagent.weave.Library;
import dev.docket.javaagent.weave.Point;
import java.util.List;

/** The HTTP clients that the agent knows. */
public final class Clients {
  private Clients() {}

  public static List<Library> all(Link link, Traffic traffic) {
    Apache apache = new Apache(traffic);
    Aws aws = new Aws(traffic);
    return List.of(
        new JdkClient(traffic).library(),
        new UrlConnection(traffic).plain(),
        new UrlConnection(traffic).secure(),
        new OkHttp(traffic).library(),
        new ReactorNetty(traffic).library(),
        apache.classic4(),
        apache.async4(),
        apache.classic5(),
        apache.async5(),
        aws.netty(),
        aws.endpoint(),
        new Vertx(traffic).library(),
        new Jetty(traffic).library(),
        new KtorCio(traffic).library(),
        unhooked(link, "aws-crt", "software.amazon.awssdk.http.crt.AwsCrtHttpClientBase"),
        unhooked(
            link,
            "apache-httpclient-4-legacy",
            "org.apache.http.impl.client.DefaultRequestDirector"),
        unhooked(
            link, "apache-httpclient-4-minimal", "org.apache.http.impl.client.MinimalHttpClient"),
        unhooked(
            link,
            "apache-httpclient-5-minimal",
            "org.apache.hc.client5.http.impl.classic.MinimalHttpClient"),
        unhooked(
            link,
            "apache-httpclient-5-minimal-async",
            "org.apache.hc.client5.http.impl.async.AbstractMinimalHttpAsyncClientBase"),
        unhooked(link, "async-http-client", "org.asynchttpclient.DefaultAsyncHttpClient"),
        unhooked(link, "micronaut-http-client", "io.micronaut.http.client.netty.DefaultHttpClient"),
        unhooked(link, "vertx-websocket", "io.vertx.core.http.impl.WebSocketClientImpl"),
        unhooked(
            link,
            "vertex-ai-grpc",
            "com.google.cloud.vertexai.api.stub.GrpcPredictionServiceStub"));
  }

  /** A client that is a gap from the moment that one is made. */
  private static Library unhooked(Link link, String name, String type) {
    return Library.unlisted(
        name,
        Point.before(
            type,
            Point.CONSTRUCTOR,
            Point.ANY,
            call -> link.gap(name, "Docket has no hook for this client")));
  }
}
