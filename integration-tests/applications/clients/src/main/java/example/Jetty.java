package example;

import java.util.concurrent.TimeUnit;
import org.eclipse.jetty.client.HttpClient;
import org.eclipse.jetty.client.HttpProxy;
import org.eclipse.jetty.client.InputStreamResponseListener;
import org.eclipse.jetty.client.StringRequestContent;

final class Jetty implements Contract.Client {
  @Override
  public void post(Contract.Call call) throws Exception {
    HttpClient client = new HttpClient();
    if (call.proxy != null) {
      client.getProxyConfiguration().addProxy(new HttpProxy("127.0.0.1", call.proxy.getPort()));
    }
    client.start();
    InputStreamResponseListener listener = new InputStreamResponseListener();
    client.POST(call.url).body(new StringRequestContent(call.body)).send(listener);
    call.status = listener.get(1, TimeUnit.MINUTES).getStatus();
    call.read(listener.getInputStream());
    client.stop();
  }
}
