package example;

import org.apache.http.HttpHost;
import org.apache.http.HttpResponse;
import org.apache.http.client.methods.HttpPost;
import org.apache.http.entity.StringEntity;
import org.apache.http.impl.client.HttpClients;
import org.apache.http.impl.client.LaxRedirectStrategy;
import org.apache.http.impl.nio.client.HttpAsyncClients;

final class Apache4 implements Contract.Client {
  @Override
  public void post(Contract.Call call) throws Exception {
    HttpPost request = new HttpPost(call.url);
    request.setEntity(new StringEntity(call.body));
    HttpHost proxy = call.proxy == null ? null : new HttpHost("127.0.0.1", call.proxy.getPort());
    try (var blocking =
            HttpClients.custom()
                .setProxy(proxy)
                .setRedirectStrategy(new LaxRedirectStrategy())
                .build();
        var async = HttpAsyncClients.custom().setProxy(proxy).build()) {
      async.start();
      HttpResponse response =
          call.async ? async.execute(request, null).get() : blocking.execute(request);
      call.status = response.getStatusLine().getStatusCode();
      call.read(response.getEntity().getContent());
    }
  }
}
