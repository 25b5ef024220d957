package dev.enlace.http.server;

import dev.enlace.platform.client.Sender;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Tells the requests of the {@link WarmUp} from clients', by a token that ends with it. */
@Component
public class WarmUpRequests {
  /** Takes a new link as POST /urls does, and stores nothing. */
  public static final String PATH = "/api/warm-up";

  static final String HEADER = "Enlace-Warm-Up";

  private volatile @Nullable String token;

  public boolean include(Sender sender) {
    String present = token;
    return present != null && present.equals(sender.headers().first(HEADER));
  }

  String begin() {
    String fresh = UUID.randomUUID().toString();
    token = fresh;
    return fresh;
  }

  void end() {
    token = null;
  }
}
