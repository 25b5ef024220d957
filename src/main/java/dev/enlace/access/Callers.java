package dev.enlace.access;

import dev.enlace.agent.Proxies;
import dev.enlace.link.Actor;
import dev.enlace.link.Role;
import dev.enlace.postgres.Heartbeat;
import dev.enlace.problem.ErrorCode;
import dev.enlace.problem.Problem;
import jakarta.servlet.http.HttpServletRequest;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.security.authentication.AnonymousAuthenticationToken;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.authority.AuthorityUtils;
import org.springframework.security.web.authentication.preauth.PreAuthenticatedAuthenticationToken;
import org.springframework.stereotype.Component;

/** Says who sent a request, and holds them to their rate limit. Refusals are {@link Problem}s. */
@Component
public class Callers {
  private final Keyring keyring;
  private final RateLimits limits;
  private final LocalRequests local;
  private final Proxies proxies;
  private final Heartbeat heartbeat;
  private final @Nullable Boolean anonymousCreation;

  /**
   * Whether links can be made without a key.
   *
   * @param anonymous if unset, only by the requests that local mode trusts
   */
  @ConfigurationProperties("enlace.access")
  record Settings(@Nullable Boolean anonymous) {}

  Callers(
      Settings settings,
      Keyring keyring,
      RateLimits limits,
      LocalRequests local,
      Proxies proxies,
      Heartbeat heartbeat) {
    this.keyring = keyring;
    this.limits = limits;
    this.local = local;
    this.proxies = proxies;
    this.heartbeat = heartbeat;
    this.anonymousCreation = settings.anonymous();
  }

  /** Checks a key, and returns the digest by which {@link #resume} knows it. */
  public String signIn(String key, HttpServletRequest request) {
    String digest = Keyring.digest(key);
    if (keyring.use(digest) == null) {
      limits.failedAuthentication(request);
      // Another node may have issued it since the last heartbeat.
      if (!heartbeat.isFailing()) {
        heartbeat.catchUp();
      }
      if (keyring.use(digest) == null) {
        throw wrongKey();
      }
    }
    return digest;
  }

  /** The holder of a key that was checked earlier, or null if it has stopped working. */
  public @Nullable Actor resume(String digest) {
    Keyring.Holder holder = keyring.use(digest);
    if (holder == null) {
      return null;
    }
    limits.request(holder);
    return holder.actor();
  }

  Actor withKey(String key, HttpServletRequest request) {
    Actor actor = resume(signIn(key, request));
    if (actor == null) {
      throw wrongKey();
    }
    return actor;
  }

  public Actor withoutKey(HttpServletRequest request) {
    return new Actor(proxies.networkOf(request), Role.ANONYMOUS);
  }

  public boolean mayCreateWithoutKey(HttpServletRequest request) {
    return anonymousCreation == null ? local.includes(request) : anonymousCreation;
  }

  /** Whether this request may make a link without a key. If so, it counts against the limit. */
  public boolean admitCreationWithoutKey(HttpServletRequest request) {
    boolean allowed = mayCreateWithoutKey(request);
    if (allowed && !local.includes(request)) {
      limits.anonymousCreation(request);
    }
    return allowed;
  }

  /** The caller as Spring Security holds it. Controllers get the {@link Actor} as the principal. */
  public static Authentication authentication(Actor actor) {
    var authorities = AuthorityUtils.createAuthorityList("ROLE_" + actor.role().name());
    return actor.role() == Role.ANONYMOUS
        ? new AnonymousAuthenticationToken("enlace", actor, authorities)
        : new PreAuthenticatedAuthenticationToken(actor, "", authorities);
  }

  private static Problem wrongKey() {
    return new Problem(
        ErrorCode.UNAUTHORIZED,
        "The key is unknown, revoked or expired. Ask an admin for a new one.");
  }
}
