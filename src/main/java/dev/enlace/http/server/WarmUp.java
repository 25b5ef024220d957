package dev.enlace.http.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.enlace.identity.account.Actor;
import dev.enlace.link.LinkService;
import dev.enlace.link.cache.LinkKey;
import dev.enlace.link.model.LinkView;
import dev.enlace.link.search.LinkSearch;
import dev.enlace.platform.limit.MemoryBudget;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.ApplicationArguments;
import org.springframework.boot.ApplicationRunner;
import org.springframework.boot.web.server.Ssl;
import org.springframework.boot.web.server.autoconfigure.ServerProperties;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.env.Environment;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import org.springframework.stereotype.Component;

/**
 * Has the node send itself requests before it says that it is ready. Until classes are loaded and
 * the JIT compiler has seen them run, a request takes ten times as long, and a busy pool's share
 * would swamp it.
 *
 * <p>Nothing is stored: the visits are HEADs of the newest links, and the creations go to a route
 * that keeps none. The node serves its clients meanwhile.
 */
@Component
class WarmUp implements ApplicationRunner {
  private static final Logger log = LoggerFactory.getLogger(WarmUp.class);
  private static final int LINKS = 1000;
  private static final int ROUNDS = 3000;
  private static final int VISITS_IN_A_ROUND = 8;

  /** As many connections as HttpURLConnection keeps open. */
  private static final int SENDERS = 5;

  private static final int TIMEOUT_MILLIS = 5000;
  private static final Actor NODE = Actor.inTheBackground("/warm-up");

  private final WarmUpRequests requests;
  private final LinkSearch search;
  private final LinkService links;
  private final MemoryBudget memory;
  private final ServerProperties server;
  private final Environment environment;
  private final Duration limit;

  WarmUp(
      WarmUpRequests requests,
      LinkSearch search,
      LinkService links,
      MemoryBudget memory,
      ServerProperties server,
      Environment environment,
      ServerSettings settings) {
    this.requests = requests;
    this.search = search;
    this.links = links;
    this.memory = memory;
    this.server = server;
    this.environment = environment;
    this.limit = settings.warmUp();
  }

  @Override
  public void run(ApplicationArguments arguments) throws InterruptedException {
    // Its certificate would not name the address that the node has for itself.
    if (limit.isZero() || Ssl.isEnabled(server.getSsl())) {
      return;
    }

    ExecutorService senders =
        Executors.newFixedThreadPool(SENDERS + 1, new CustomizableThreadFactory("enlace-warm-up-"));
    String token = requests.begin();
    try {
      List<LinkKey> newest = newestLinks();
      List<String> codes =
          Stream.concat(newest.stream().map(LinkKey::code), Stream.of("no-such-link")).toList();
      var rounds = new AtomicInteger();
      Callable<Boolean> sender =
          () -> {
            for (int n = rounds.getAndIncrement();
                n < ROUNDS && !senders.isShutdown();
                n = rounds.getAndIncrement()) {
              sendRound(n, codes, token, senders::isShutdown);
            }
            return true;
          };
      var sending = new ArrayList<Future<?>>();
      Stream.generate(() -> senders.submit(sender)).limit(SENDERS).forEach(sending::add);
      // Reading a link waits for Hibernate, whose start would take a core from the clients.
      newest.stream()
          .limit(1)
          .forEach(key -> sending.add(senders.submit(() -> links.get(NODE, key))));
      long deadline = System.nanoTime() + limit.toNanos();
      for (Future<?> sent : sending) {
        sent.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
      }
    } catch (TimeoutException e) {
      log.debug("The warm-up has had its time");
    } catch (ExecutionException | RuntimeException e) {
      log.info(
          "The warm-up ended early: {}", NestedExceptionUtils.getMostSpecificCause(e).toString());
    } finally {
      // Not interrupted, since one of them may be making Hibernate's beans.
      senders.shutdown();
      senders.awaitTermination(1, TimeUnit.SECONDS);
      requests.end();
    }
  }

  private List<LinkKey> newestLinks() {
    try {
      return search.latest(NODE, LINKS).stream().map(LinkView::key).toList();
    } finally {
      memory.release();
    }
  }

  private void sendRound(int round, List<String> codes, String token, BooleanSupplier over)
      throws IOException, URISyntaxException {
    HttpURLConnection creation = open("POST", WarmUpRequests.PATH, token);
    creation.setRequestProperty(HttpHeaders.CONTENT_TYPE, MediaType.APPLICATION_JSON_VALUE);
    creation.setDoOutput(true);
    creation
        .getOutputStream()
        .write(("{\"long_url\": \"https://example.com/?n=" + round + "\"}").getBytes(UTF_8));
    try (InputStream answer =
        creation.getResponseCode() < 400 ? creation.getInputStream() : creation.getErrorStream()) {
      answer.readAllBytes();
    }
    for (int i = 0; i < VISITS_IN_A_ROUND && !over.getAsBoolean(); i++) {
      String code = codes.get((round * VISITS_IN_A_ROUND + i) % codes.size());
      open("HEAD", "/" + code, token).getResponseCode();
    }
  }

  private HttpURLConnection open(String method, String path, String token)
      throws IOException, URISyntaxException {
    InetAddress bound = server.getAddress();
    InetAddress host =
        bound == null || bound.isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : bound;
    int port = environment.getRequiredProperty("local.server.port", Integer.class);
    var address = new URI("http", null, host.getHostAddress(), port, path, null, null);
    var request =
        (HttpURLConnection)
            URI.create(address.toASCIIString()).toURL().openConnection(Proxy.NO_PROXY);
    request.setRequestMethod(method);
    request.setInstanceFollowRedirects(false);
    request.setConnectTimeout(TIMEOUT_MILLIS);
    request.setReadTimeout(TIMEOUT_MILLIS);
    request.setRequestProperty(WarmUpRequests.HEADER, token);
    return request;
  }
}
