package dev.enlace.access;

import dev.enlace.domain.BaseUrl;
import dev.enlace.visitor.Sender;
import java.util.List;
import java.util.Locale;
import org.springframework.stereotype.Component;

/** Recognises the requests that local mode lets in without a key. */
@Component
public class LocalRequests {
  private static final List<String> FORWARDING =
      List.of(
          "Forwarded",
          "X-Forwarded-For",
          "X-Forwarded-Host",
          "X-Forwarded-Proto",
          "X-Real-IP",
          "Via",
          "CF-Connecting-IP",
          "True-Client-IP");

  private final BaseUrl baseUrl;

  LocalRequests(BaseUrl baseUrl) {
    this.baseUrl = baseUrl;
  }

  /** Another Host or a forwarding header means a proxy, a tunnel or a rebound DNS name. */
  public boolean includes(Sender sender) {
    return baseUrl.isLocalMode()
        && BaseUrl.isLoopback(sender.host().toLowerCase(Locale.ROOT))
        && FORWARDING.stream().allMatch(header -> sender.headers().first(header) == null);
  }
}
